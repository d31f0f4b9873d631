"""Typed columns as arrays. Nothing here is learned from rows, so it is done once for all folds."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from reportgen.analysis.features.text import hash_words
from reportgen.columns import Column

#: Squares of larger numbers would overflow the models' arithmetic.
LARGEST = 1e18
#: Code 0 is a blank, and 1 a level that the table did not have.
BLANK, UNSEEN = 0, 1


@dataclass(frozen=True)
class Block:
    """Matrix columns, each with the column (or the recipe of the built feature) that it stands for."""

    values: np.ndarray
    owners: tuple[Any, ...]

    @classmethod
    def of(cls, columns: Sequence[tuple[Any, np.ndarray]], rows: int, dtype: type) -> "Block":
        values: np.ndarray = np.empty((rows, len(columns)), dtype, order="F")
        for place, (_, column) in enumerate(columns):
            values[:, place] = column
        return cls(values, tuple(owner for owner, _ in columns))

    @classmethod
    def join(cls, blocks: Sequence["Block"]) -> "Block":
        filled = [block for block in blocks if block.owners] or blocks[:1]
        if len(filled) == 1:
            return filled[0]
        return cls(np.hstack([block.values for block in filled]), sum((block.owners for block in filled), ()))

    def where(self, kept: Any) -> "Block":
        places = np.flatnonzero(kept)
        if len(places) == len(self.owners):
            return self
        return Block(self.values[:, places], tuple(self.owners[place] for place in places))

    def only(self, owners: Collection[Any]) -> "Block":
        return self.where([owner in owners for owner in self.owners])

    def take(self, rows: Any) -> "Block":
        return Block(self.values[rows], self.owners)

    def first(self, owner: str) -> np.ndarray:
        return self.values[:, self.owners.index(owner)]


@dataclass(frozen=True)
class Inputs:
    numbers: Block
    codes: Block
    #: A sparse matrix of hashed words for each text column.
    texts: dict[str, Any]

    def take(self, rows: np.ndarray) -> "Inputs":
        return Inputs(self.numbers.take(rows), self.codes.take(rows), {n: m[rows] for n, m in self.texts.items()})

    def only(self, names: Collection[str]) -> "Inputs":
        texts = {name: words for name, words in self.texts.items() if name in names}
        return Inputs(self.numbers.only(names), self.codes.only(names), texts)


class Extractor:
    """Keeps each category's code fixed, whatever levels a later frame has."""

    def __init__(self, frame: pd.DataFrame, columns: Sequence[Column]) -> None:
        self.columns = tuple(columns)
        coded = [column.name for column in columns if column.kind not in ("number", "date", "text")]
        coded += [column.marks for column in columns if column.marks]
        self.levels = {name: _categorical(frame[name]).categories for name in coded}

    def __call__(self, frame: pd.DataFrame, rows: np.ndarray | slice = slice(None)) -> Inputs:
        numbers, codes, texts = [], [], {}
        for column in self.columns:
            name, values = column.name, frame[column.name].array[rows]
            if column.kind == "number":
                numbers.append((name, np.clip(np.asarray(values, float), -LARGEST, LARGEST)))
            elif column.kind == "date":
                dates = pd.DatetimeIndex(values)
                numbers += [(name, days_since_1970(dates)), (name, dates.day.to_numpy())]
                parts = (dates.month, dates.day_of_week, dates.hour)
                codes += [(name, np.nan_to_num(part.to_numpy(float) + 2, nan=BLANK)) for part in parts]
            elif column.kind == "text":
                words = pd.Series(values).fillna("").astype(str)
                texts[name] = hash_words(words.tolist())
                numbers.append((name, np.log1p(words.str.len().to_numpy(float))))
            elif column.kind == "boolean":
                flags = self._codes(name, values)
                numbers.append((name, np.where(flags > UNSEEN, flags - 2, np.nan)))
            else:
                codes.append((name, self._codes(name, values)))
            if column.marks:
                marks = frame[column.marks].array[rows] if column.marks in frame else [None] * len(values)
                codes.append((name, self._codes(column.marks, marks)))
        count = len(frame.index[rows])
        return Inputs(Block.of(numbers, count, float), Block.of(codes, count, np.int32), texts)

    def _codes(self, name: str, values: Any) -> np.ndarray:
        values, known = _categorical(values), self.levels[name]
        places = np.arange(len(known)) if values.categories is known else known.get_indexer(values.categories)
        return np.append(places + 2, BLANK)[values.codes]


def _categorical(values: Any) -> pd.Categorical:
    values = values.array if isinstance(values, pd.Series) else values
    return values if isinstance(values, pd.Categorical) else pd.Categorical(values)


def days_since_1970(dates: Any) -> np.ndarray:
    return (np.asarray(dates, "datetime64[s]") - np.datetime64(0, "s")) / np.timedelta64(1, "D")
