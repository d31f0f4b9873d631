"""A table that has been read and typed."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

import pandas as pd

from reportgen.columns import Column, Decision, Origin

if TYPE_CHECKING:
    from reportgen.reading.schema import Schema


@dataclass(frozen=True)
class Table:
    """`frame` has a RangeIndex, a column for each of `columns`, and their `marks` companions.

    By kind: number is float64; category and boolean are Categorical with text levels, as the
    user spelled them (0/1 becomes "0"/"1"); date is datetime64 without a zone; text is str;
    id is str as typed, or integers where the source stored integers. Gaps are NaN or NaT.
    """

    frame: pd.DataFrame
    columns: tuple[Column, ...]
    schema: Schema
    origin: Origin
    #: Rows that were read but are not in `frame`, by reason: {"total_row": 1}.
    left_out: Mapping[str, int]
    decisions: tuple[Decision, ...]
    #: Identifier, key and --carry columns exactly as typed, for scores.csv.
    as_typed: pd.DataFrame

    @property
    def rows_read(self) -> int:
        return len(self.frame) + sum(self.left_out.values())
