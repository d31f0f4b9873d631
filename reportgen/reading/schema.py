"""What each column means, learned once and replayed on other rows."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from reportgen.columns import FEWEST_SHOWN, Column, Decision
from reportgen.reading.cells import TEXT, Cells
from reportgen.reading.conventions import Conventions
from reportgen.reading.frames import from_frame
from reportgen.reading.kinds import learn
from reportgen.reading.raw import Raw, fold_name
from reportgen.reading.readers import Reader, Reading, marks_column
from reportgen.reading.roles import Role
from reportgen.reading.words import Learned


@dataclass
class Typed:
    """Typed columns, gathered one at a time so that only one is ever held twice."""

    rows: int
    columns: list[Column] = field(default_factory=list)
    decisions: list[Decision] = field(default_factory=list)
    _values: dict[str, Any] = field(default_factory=dict)

    def add(self, column: Column, reading: Reading, decisions: Iterable[Decision] = ()) -> None:
        self.columns.append(replace(column, missing=reading.missing, distinct=reading.distinct))
        self._values[column.name] = reading.values
        if column.marks:
            unmarked = reading.marks is None
            self._values[column.marks] = marks_column(np.full(self.rows, -1), []) if unmarked else reading.marks
        for decision in (*decisions, *reading.decisions):
            hide = "shown" in decision.values and not column.showable
            self.decisions.append(replace(decision, values={**decision.values, "shown": ()}) if hide else decision)

    def frame(self) -> pd.DataFrame:
        return pd.DataFrame(self._values, index=pd.RangeIndex(self.rows), copy=False)


@dataclass(frozen=True)
class Schema:
    columns: tuple[Column, ...]
    readers: Mapping[str, Reader]
    #: As the user gave them.
    decimal: str | None = None
    date_order: str | None = None
    #: What the main file's separator suggested.
    likely_decimal: str | None = None

    def apply(self, raw: pd.DataFrame) -> pd.DataFrame:
        """Type a user's rows, with a fresh index. Columns that `raw` lacks are left out, and no row is."""
        return self.replay(from_frame(raw)).frame()

    def replay(self, raw: Raw) -> Typed:
        if raw.likely_decimal == self.likely_decimal:  # Saved the same way, so what was learned counts for more.
            raw = replace(raw, likely_decimal=None)
        conventions, typed = Conventions(raw, self.decimal, self.date_order), Typed(raw.rows)
        found = match_names([column.name for column in self.columns], raw.names)
        for column in self.columns:
            if column.name in found:
                cells = Cells(raw.column(found[column.name]))
                if cells.is_nested:
                    cells = Cells(pa.nulls(raw.rows, TEXT))
                typed.add(column, self.readers[column.name].read(cells, conventions))
        return typed


def match_names(wanted: Collection[str], present: Collection[str]) -> dict[str, str]:
    """Another export may spell a header in other case or spacing."""
    exact = set(wanted) & set(present)
    spare = {fold_name(name): name for name in present if name not in exact}
    found = {name: name if name in exact else spare.pop(fold_name(name), None) for name in wanted}
    return {name: match for name, match in found.items() if match is not None}


def learn_schema(raw: Raw, roles: Iterable[Role], decimal: str | None, date_order: str | None) -> tuple[Schema, Typed]:
    conventions, typed, readers = Conventions(raw, decimal, date_order), Typed(raw.rows), {}
    for role in roles:
        learned = learn(Cells(raw.column(role.name)), role, conventions)
        readers[role.name] = learned.reader
        personal = [Decision("personal", role.name, {"what": learned.personal})] if learned.personal else []
        typed.add(_column(learned, role, raw.names), learned.reading, (*learned.decisions, *personal))
    return Schema(tuple(typed.columns), readers, decimal, date_order, raw.likely_decimal), typed


def _column(learned: Learned, role: Role, names: Collection[str]) -> Column:
    reading, kind, reason = learned.reading, learned.kind, learned.reason
    marks = _marks_name(role.name, names) if _worth_marking(reading, role) else None
    if role.kind in ("constant", "empty"):
        kind = reason = role.kind
    elif reason is None and (learned.retyped or not role.kind) and not marks:
        if reading.distinct == 0:
            kind = reason = "empty"
        elif reading.distinct == 1 and not reading.missing and not role.partial:
            kind = reason = "constant"
    private = role.redacted or learned.personal is not None
    return Column(role.name, kind, unit=role.unit or learned.unit, reason=reason, private=private, marks=marks)


def _worth_marking(reading: Reading, role: Role) -> bool:
    """A stray cell or two teach a model nothing, but a target's are counted apart."""
    if reading.marks is None:
        return False
    deliberate = any(decision.code in ("placeholder", "impossible_dates", "bounds") for decision in reading.decisions)
    return role.target or deliberate or int((reading.marks.codes >= 0).sum()) >= FEWEST_SHOWN


def _marks_name(name: str, taken: Collection[str]) -> str:
    marks = f"{name} (marks)"
    while marks in taken:
        marks += "'"
    return marks
