"""The related tables in DuckDB. Queries use made-up column names, so users' text is never SQL."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import chain
from tempfile import TemporaryDirectory
from typing import Any

import duckdb
import pandas as pd

from reportgen.columns import Column, Origin
from reportgen.errors import QueryError
from reportgen.reading import hints
from reportgen.reading.periods import first_days
from reportgen.reading.roles import named
from reportgen.reading.table import Table
from reportgen.related.keys import is_code, key_text
from reportgen.settings import Settings

Database = duckdb.DuckDBPyConnection
Key = tuple[str, ...]

SEALED: dict[str, Any] = {
    "enable_external_access": False,
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "python_enable_replacements": False,
    "threads": 1,  # parallel sums of floats differ from run to run
}


@dataclass(frozen=True)
class Field:
    column: Column
    sql: str
    source: str
    levels: tuple[str, ...] = ()
    #: The columns that spell it, if it is a date that the table holds as 202403 or as a year, a month and a day.
    parts: tuple[str, ...] = ()

    @property
    def names(self) -> tuple[str, ...]:
        return self.parts or (self.column.name,)

    @property
    def storage(self) -> str:
        return {"number": "DOUBLE", "date": "TIMESTAMP"}.get(self.column.kind, "VARCHAR")


@dataclass(frozen=True)
class Stored:
    origin: Origin
    #: What built columns call it, from one export to the next.
    source: str
    relation: str
    fields: tuple[Field, ...]
    #: The date fields, or else the periods.
    dates: tuple[Field, ...]
    #: The stored column that spells each key.
    keys: dict[Key, str]
    #: SQL that is true for the rows that meet --target-where.
    wanted: str


@contextmanager
def database() -> Iterator[Database]:
    """What exceeds the memory limit goes to a private folder, removed at the end."""
    with TemporaryDirectory(prefix="reportgen-") as spill, duckdb.connect(config={"temp_directory": spill}) as db:
        for name, value in {**SEALED, "memory_limit": "600MB", "enable_progress_bar": False}.items():
            db.execute(f"SET {name} = ?", [value])
        yield db


def undropped(fields: Collection[Field], settings: Settings) -> tuple[Field, ...]:
    dropped = named(settings.drop, [name for field in fields for name in field.names])
    return tuple(field for field in fields if dropped.isdisjoint(field.names))


def one_row(db: Database, query: str) -> tuple[Any, ...]:
    return db.execute(query).fetchall()[0]


def store(
    db: Database, relation: str, source: str, batches: Iterator[Table], keys: Sequence[Key], where: str | None
) -> Stored:
    """Load a table one batch at a time, so that it is never whole in pandas. The first key links it upwards."""
    first = next(batches)
    spelled = {key: f"{relation}_k{place}" for place, key in enumerate(keys)}
    fields = tuple(
        Field(_unmarked(column), f"{relation}_c{place}", source, _levels(first.frame[column.name]))
        for place, column in enumerate(first.columns)
        if column.name not in keys[0] or column.kind == "date"
    )
    dates = tuple(field for field in fields if field.column.kind == "date")
    periods = () if dates else tuple(_periods(first, fields))
    layout = {field.sql: field.storage for field in (*fields, *periods)} | dict.fromkeys(spelled.values(), "VARCHAR")
    layout[f"{relation}_wanted"] = "BOOLEAN"
    db.execute(f"CREATE TABLE {relation} ({', '.join(f'{name} {kind}' for name, kind in layout.items())})")
    for batch in chain([first], batches):
        values = {field.sql: batch.frame[field.column.name] for field in fields}
        values |= {field.sql: _period_starts(batch.frame, field) for field in periods}
        values |= {name: key_text(batch.frame, key) for key, name in spelled.items()}
        values[f"{relation}_wanted"] = _meets(batch, where) if where else pd.Series(True, batch.frame.index)
        db.from_df(pd.DataFrame(values, copy=False)).insert_into(relation)
    return Stored(first.origin, source, relation, fields, dates or periods, spelled, f"{relation}_wanted")


def _periods(table: Table, fields: Iterable[Field]) -> Iterator[Field]:
    for field in fields:
        name = field.column.name
        if not (is_code(field.column) or hints.names_a_deadline(name)) and (found := first_days(table.frame, name)):
            column = Column("/".join(found[0]), "date", private=field.column.private)
            yield Field(column, f"{field.sql}_start", field.source, parts=found[0])


def _period_starts(frame: pd.DataFrame, field: Field) -> pd.Series:
    found = first_days(frame, field.parts[0])
    return found[1] if found and found[0] == field.parts else pd.Series(pd.NaT, frame.index)


def _unmarked(column: Column) -> Column:
    return replace(column, marks=None)


def _levels(values: pd.Series) -> tuple[str, ...]:
    return tuple(values.cat.categories) if isinstance(values.dtype, pd.CategoricalDtype) else ()


def _meets(batch: Table, where: str) -> pd.Series:
    """The user's condition runs in a database of its own that can reach no file and no other table."""
    frame = pd.DataFrame({column.name: _comparable(batch.frame[column.name]) for column in batch.columns})
    try:
        with duckdb.connect(config={**SEALED, "temp_directory": "", "lock_configuration": True}) as db:
            condition = duckdb.SQLExpression(where)
            rows = db.from_df(frame)
            rows.filter(condition)  # refuses sums and windows, which would see only one batch
            answers = rows.select(condition)
            if str(answers.types[0]) != "BOOLEAN":
                raise duckdb.TypeMismatchException(f"it is not a condition, as it gives {answers.types[0]}")
            return answers.df().iloc[:, 0].astype("boolean").fillna(False).astype(bool)
    except duckdb.Error as error:
        listed = ", ".join(column.name for column in batch.columns[:12])
        fault = str(error).partition("\n")[0].rstrip(".")
        raise QueryError(
            f"--target-where failed on {batch.origin.name}: {fault}. "
            f"Write one SQL condition, with text in single quotes, such as item = 'X'. The columns are {listed}."
        ) from None


def _comparable(values: pd.Series) -> pd.Series:
    """Plain whole numbers that were typed as codes or levels still compare as numbers."""
    if values.dtype.kind in "iufM":
        return values
    text = values.astype("str")
    return text.astype("Int64") if text.dropna().str.fullmatch(r"0|-?[1-9][0-9]{0,17}").all() else text
