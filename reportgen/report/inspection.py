"""What `reportgen inspect` prints. Its sentences are the appendix's."""

import unicodedata
from collections.abc import Iterator
from gettext import NullTranslations
from typing import TYPE_CHECKING, Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from reportgen.columns import Column, Decision

if TYPE_CHECKING:
    from reportgen.reading import Table

_LONGEST_NAME = 40


def as_text(table: "Table") -> str:
    word = _sentences().decision
    size = f"{_printable(table.origin.name)}: {table.rows_read:,} rows, {len(table.columns):,} columns"
    decisions = [f"- {word(decision)}{_how_to_change(decision)}" for decision in table.decisions]
    blocks = [[size], list(_aligned([("column", "kind", "missing", "distinct", ""), *map(_row, table.columns)]))]
    return "\n\n".join("\n".join(lines) for lines in (*blocks, decisions) if lines)


def _sentences() -> Any:
    environment = Environment(
        loader=PackageLoader("reportgen_templates", ""), extensions=["jinja2.ext.i18n"], undefined=StrictUndefined
    )
    environment.install_gettext_translations(NullTranslations(), newstyle=True)  # type: ignore[attr-defined]
    environment.filters.update(count="{:,}".format, name=_quoted, quoted=_quoted)
    return environment.get_template("decisions.html").module


def _quoted(text: str) -> str:
    return f'"{_printable(text)}"'


def _how_to_change(decision: Decision) -> str:
    return f" (Change with {decision.option}.)" if decision.option else ""


def _row(column: Column) -> tuple[str, ...]:
    remarks = [
        column.unit and f"in {_printable(column.unit)}",
        column.private and "values never shown",
        column.reason and f"not used: {column.reason.replace('_', ' ')}",
    ]
    counts = f"{column.missing:,}", f"{column.distinct:,}"
    return _printable(column.name), column.kind, *counts, "; ".join(remark for remark in remarks if remark)


def _aligned(rows: list[tuple[str, ...]]) -> Iterator[str]:
    widths = [min(max(map(_width, cells)), _LONGEST_NAME) for cells in zip(*rows, strict=True)]
    for name, kind, missing, distinct, remarks in rows:
        padded = name + " " * (widths[0] - _width(name))
        yield f"{padded}  {kind:{widths[1]}}  {missing:>{widths[2]}}  {distinct:>{widths[3]}}  {remarks}".rstrip()


def _width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)


def _printable(text: str) -> str:
    """A control character in a header must not steer the terminal."""
    return "".join(" " if unicodedata.category(character) == "Cc" else character for character in text)
