"""Reading the main table, the files that must match it, and related tables."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, partial
from pathlib import PurePath

import pandas as pd
import pyarrow as pa

from reportgen.columns import Decision, Origin, resolve_names
from reportgen.errors import InputError, suggestion
from reportgen.reading.cells import Cells
from reportgen.reading.delimited import extra_cells_message
from reportgen.reading.queries import for_sql, query_tables
from reportgen.reading.raw import Raw, Request
from reportgen.reading.roles import named, roles_of
from reportgen.reading.schema import Schema, Typed, learn_schema, match_names
from reportgen.reading.sources import Opened, open_source, plain_errors
from reportgen.reading.table import Table
from reportgen.settings import Settings, Source

BATCH_ROWS = 500_000


@contextmanager
def _system_memory() -> Iterator[None]:
    """Arrow's own pool hands pages back and claims them again, which makes a large file take half as long again."""
    usual = pa.default_memory_pool()
    pa.set_memory_pool(pa.system_memory_pool())
    try:
        yield
    finally:
        pa.set_memory_pool(usual)


@_system_memory()
def read_table(source: Source, settings: Settings) -> Table:
    wanted = () if settings.target_from is not None else settings.target
    request = Request(wanted, settings.sheet, query=settings.query, encoding=settings.encoding)
    with plain_errors(source):
        opened = open_source(source, request)
        if settings.query and not opened.queried:
            raw = _query(settings.query, opened, settings)
            settings = replace(settings, missing=_still_named(settings, raw))
        else:
            raw = _only(opened)
        raw = _spelled_as_listed(raw, settings) if settings.pin_columns else raw
        _check_rows(raw, opened.origin)
        _check_names(raw, settings)
        return _learn(raw, opened.origin, settings)


@_system_memory()
def read_like(source: Source, schema: Schema, settings: Settings) -> Table:
    """Read --test or --score rows with the main table's meanings. Columns that they lack are left out."""
    names = tuple(column.name for column in schema.columns)
    with plain_errors(source):
        opened = open_source(source, Request(names, settings.sheet, any_sheet=True, encoding=settings.encoding))
        raw = _only(opened)
        _check_rows(raw, opened.origin)
        table = _table(raw, opened.origin, schema, schema.replay(raw), settings)
    _check_readable(table, scored=source is settings.score)
    return table


def read_related(source: Source, settings: Settings) -> Table:
    with plain_errors(source):
        opened = open_source(source, Request(encoding=settings.encoding))
        return _learn(_only(opened), opened.origin, _for_related(settings))


def read_batches(source: Source, settings: Settings) -> Iterator[Table]:
    """A related table in parts, all typed as the first one is."""
    settings = _for_related(settings)
    with plain_errors(source):
        opened = open_source(source, Request(encoding=settings.encoding, batch_rows=BATCH_ROWS))
        schema = None
        for raw in opened.batches():
            if schema is None:
                table = _learn(raw, opened.origin, settings, partial=raw.rows >= BATCH_ROWS * 0.9)
            else:
                table = _table(raw, opened.origin, schema, schema.replay(raw), settings)
            schema = table.schema
            yield table


def _for_related(settings: Settings) -> Settings:
    return replace(settings, target=(), id=(), carry=(), predictions=None)


def _only(opened: Opened) -> Raw:
    (raw,) = opened.batches()
    return raw


def _spelled_as_listed(raw: Raw, settings: Settings) -> Raw:
    stored = match_names(dict.fromkeys([*settings.columns, *settings.target]), raw.names)
    listed = {header: name for name, header in stored.items() if header != name}
    if not listed:
        return raw
    return replace(
        raw,
        names=tuple(listed.get(header, header) for header in raw.names),
        column=lambda name: raw.column(stored.get(name, name)),
        units={listed.get(header, header): unit for header, unit in raw.units.items()},
    ).noting(Decision("respelled", values={"count": len(listed)}))


def _learn(raw: Raw, origin: Origin, settings: Settings, partial: bool = False) -> Table:
    roles = roles_of(raw.names, settings, raw.units, partial)
    schema, typed = learn_schema(raw, roles, settings.decimal, settings.date_order)
    return _table(raw, origin, schema, typed, settings)


def _table(raw: Raw, origin: Origin, schema: Schema, typed: Typed, settings: Settings) -> Table:
    frame = typed.frame()
    ids = [column.name for column in typed.columns if column.kind == "id"]
    known = list(dict.fromkeys([*(column.name for column in schema.columns), *raw.names]))
    copied = named((*settings.id, *settings.key, *settings.carry), known) | set(ids)
    found = match_names([name for name in known if name in copied], raw.names)
    as_typed = {
        name: frame[name] if name in ids and frame[name].dtype.kind == "i" else Cells(raw.column(stored)).as_typed()
        for name, stored in found.items()
    }
    copies = pd.DataFrame(as_typed, index=frame.index, copy=False)
    decisions = (*raw.decisions, *typed.decisions)
    return Table(frame, tuple(typed.columns), schema, origin, dict(raw.left_out), decisions, copies)


def _check_rows(raw: Raw, origin: Origin) -> None:
    if not raw.rows:
        queried = any(decision.code == "query" for decision in raw.decisions)
        cause, fix = ("The query on", "Loosen its conditions") if queried else ("The table in", "Export it again")
        raise InputError(f"{cause} {origin.name} has no rows. {fix}.")


def _check_names(raw: Raw, settings: Settings) -> None:
    """A mistyped --redact would show what it was meant to hide."""
    resolve_names(settings.id, raw.names, "--id")
    if settings.related or settings.target_from is not None:
        return
    resolve_names(settings.redact, raw.names, "--redact")
    for name, own in settings.columns.items():
        if name not in raw.names and (own.kind or own.order) and not settings.pin_columns:
            raise InputError(f"[columns] in the settings: there is no column {name!r}. {suggestion(name, raw.names)}")
    for entry in settings.missing:
        if "=" in entry[1:] and not any(entry.startswith(f"{name}=") for name in raw.names):
            resolve_names([entry.rpartition("=")[0]], raw.names, "--missing")


def _check_readable(table: Table, scored: bool) -> None:
    for decision in table.decisions:
        if decision.code == "long_rows" and scored:  # Leaving it out would shift the row numbers of the scores.
            raise InputError(extra_cells_message(table.origin.name, decision.values["line"]))
        if decision.code in ("stray", "stray_dates") and decision.values["count"] >= 5:
            column = next(column for column in table.columns if column.name == decision.column)
            if column.used and not column.marks and column.missing > 0.9 * len(table.frame):
                raise InputError(
                    f"{column.name!r} holds {column.kind}s in the main table, but something else in "
                    f"{table.origin.name}. Write it the same way in both, or leave it out with --drop."
                )


def _query(query: str, opened: Opened, settings: Settings) -> Raw:
    decisions: list[Decision] = []

    def typed(read: Callable[[], Raw]) -> pa.Table:
        raw = read()
        decisions.extend(decision for decision in raw.decisions if decision not in decisions)
        return for_sql(raw, roles_of(raw.names, settings, raw.units, partial=True), settings)

    def related(source: Source) -> Raw:
        with plain_errors(source):
            return _only(open_source(source, Request(encoding=settings.encoding)))

    files = [source for source in settings.related if isinstance(source, str)]
    main = cache(partial(typed, partial(_only, opened)))
    readers: dict[str, Callable[[], pa.Table]] = {"data": main, _stem(opened.origin.name): main}
    readers |= {_stem(source): partial(typed, partial(related, source)) for source in files}
    readers |= {_stem(part.name): partial(typed, part.read) for part in opened.parts}
    by_folded = {name.casefold(): name for name in readers}  # SQL names ignore case.
    result = query_tables(query, {name: readers[name] for name in by_folded.values()})
    return result.noting(*decisions, Decision("query", option="--query"))


def _still_named(settings: Settings, raw: Raw) -> tuple[str, ...]:
    """--missing may name a column that the query used and did not select."""
    return tuple(entry for entry in settings.missing if "=" not in entry or entry.rpartition("=")[0] in raw.names)


def _stem(name: str) -> str:
    return PurePath(name).name.split(".")[0] or name
