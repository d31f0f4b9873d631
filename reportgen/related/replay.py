"""Give any rows the columns that the main rows were given. All of it can be pickled."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol

import numpy as np
import pandas as pd

from reportgen.errors import InputError
from reportgen.reading.table import Table
from reportgen.related.keys import distinct_keys, key_text, respellings
from reportgen.results.related import Related


class Part(Protocol):
    """The columns that one related table adds."""

    def columns_for(self, frame: pd.DataFrame, latest: bool) -> pd.DataFrame: ...


def owners(frame: pd.DataFrame, key: tuple[str, ...]) -> pd.Series:
    require(frame, key)
    return key_text(frame, key)


def require(frame: pd.DataFrame, names: tuple[str, ...]) -> None:
    if absent := [name for name in names if name not in frame]:
        raise InputError(f"The rows lack the column {absent[0]!r}, which links them to the related tables. Add it.")


@dataclass(frozen=True)
class ByKey:
    """Values for every key of a related table, at the cut-off and on the latest events."""

    key: tuple[str, ...]
    at_cutoff: pd.DataFrame
    latest: pd.DataFrame
    fills: Mapping[str, float | str]

    def columns_for(self, frame: pd.DataFrame, latest: bool) -> pd.DataFrame:
        values = (self.latest if latest else self.at_cutoff).reindex(owners(frame, self.key))
        return values.fillna(dict(self.fills)).set_axis(frame.index)


@dataclass(frozen=True)
class Holders:
    key: tuple[str, ...] = ()
    known: pd.Index | None = None

    def __call__(self, frame: pd.DataFrame) -> np.ndarray:
        """Which rows have one of these keys, such as that of a target row at any date."""
        if self.known is None:
            return np.zeros(len(frame), dtype=bool)
        return self.known.get_indexer(pd.Index(owners(frame, self.key))) >= 0


@dataclass(frozen=True)
class Spellings:
    """For each column that links rows to the related tables, the keys as the tables spell them."""

    known: Mapping[str, pd.Index]

    def changes(self, frame: pd.DataFrame) -> dict[str, pd.Series]:
        """For each column, the known spelling in those rows that have another."""
        changes = {}
        for name, known in self.known.items():
            keys = owners(frame, (name,))
            found = respellings(distinct_keys(keys), known).dropna()
            if len(found):
                changes[name] = keys.map(found)
        return changes

    def __call__(self, frame: pd.DataFrame) -> pd.DataFrame:
        for name, spelled in self.changes(frame).items():
            kind = "category" if isinstance(frame[name].dtype, pd.CategoricalDtype) else None
            frame = frame.copy(deep=False)
            frame[name] = pd.Series(spelled.fillna(owners(frame, (name,))), dtype=kind)
        return frame


@dataclass(frozen=True)
class Extender:
    parts: tuple[Part, ...]
    #: Makes the --target-from column, which --test rows need and rows to score do not.
    target: Part | None
    #: Rows that stay at the cut-off, because their later events may follow from the outcome.
    settled: Holders
    spellings: Spellings

    def __call__(self, frame: pd.DataFrame, latest: bool) -> pd.DataFrame:
        """`frame` with the built columns: on the latest events, or else as in training and with the target."""
        frame = self.spellings(frame)
        parts = self.parts if latest or self.target is None else (*self.parts, self.target)
        added = [part.columns_for(frame, latest) for part in parts]
        if latest and (settled := self.settled(frame)).any():
            for part, columns in zip(parts, added, strict=True):
                columns.loc[settled] = part.columns_for(frame[settled], latest=False)
        replaced = [name for columns in added for name in columns if name in frame]
        return pd.concat([frame.drop(columns=replaced), *added], axis="columns")


@dataclass(frozen=True)
class Linked:
    """`extend` and `already` hold no main row but its key, so a model can keep them without the table."""

    table: Table
    extend: Extender
    already: Holders
    summary: Related
    #: Who has a row in each table that gives columns, by the table's name.
    covered: Mapping[str, Holders]
    #: A key that repeats in the main table. Its rows share one outcome, so no split may part them.
    group: str | None = None
    #: Every table's own columns, which --drop may name although `table` lacks them.
    names: tuple[str, ...] = ()
