"""Settings as a report may quote them: without the values of columns that it does not show."""

import re
from collections.abc import Iterable
from dataclasses import replace

from reportgen.columns import Column
from reportgen.reading.identifiers import named_like_id
from reportgen.reading.personal import personal_kind
from reportgen.reading.roles import named
from reportgen.settings import Settings

MASK = "***"
_TOKEN = re.compile(r"""'(?:[^']|'')*'|"[^"]*"|`[^`]*`|--[^\n]*|/\*.*?\*/|\d[\d.]*\b|\w+|.""", re.DOTALL)
_NEW_CLAUSE = ("select", "from", "where", "and", "or", "on", "having", "order", "group", "limit")


def masked(settings: Settings, columns: Iterable[Column]) -> Settings:
    hidden = {c.name for c in columns if c.private or c.kind in ("id", "text")}
    hidden |= {part.strip() for entry in settings.redact for part in (entry, *entry.split(","))}
    return replace(
        settings,
        query=settings.query and _masked_sql(settings.query, hidden),
        target_where=settings.target_where and _masked_sql(settings.target_where, hidden),
        positive=MASK if settings.positive and named(settings.target, hidden) else settings.positive,
        missing=tuple(_masked_marker(marker, hidden) for marker in settings.missing),
        columns={name: replace(one, order=()) if name in hidden else one for name, one in settings.columns.items()},
    )


def _masked_marker(marker: str, hidden: set[str]) -> str:
    name = next((name for name in sorted(hidden) if marker.startswith(f"{name}=")), None)
    return f"{name}={MASK}" if name else MASK if personal_kind("", [marker]) else marker


def _masked_sql(sql: str, hidden: set[str]) -> str:
    """Comments go, and so does each literal in a condition that names a hidden column or holds a personal value."""
    clauses: list[list[str]] = [[]]
    for token in _TOKEN.findall(sql):
        words = [word.casefold() for word in clauses[-1]] if token.casefold() == "and" else []
        ends_a_range = "between" in words and "and" not in words
        if token.casefold() in _NEW_CLAUSE and not ends_a_range:
            clauses.append([])
        clauses[-1].append(" " if token.startswith(("--", "/*")) else token)
    folded = {name.casefold() for name in hidden}
    return "".join(_masked_clause(clause, folded) for clause in clauses).strip()


def _masked_clause(tokens: list[str], hidden: set[str]) -> str:
    literals = {token for token in tokens if token[0] == "'" or token[0].isdigit()}
    names = [token.strip('"`') for token in tokens if token not in literals and token.strip()]
    private = any(name.casefold() in hidden or named_like_id(name) for name in names) or any(
        personal_kind(name, [literal.strip("'%")]) for name in names for literal in literals
    )
    return "".join(f"'{MASK}'" if private and token in literals else token for token in tokens)
