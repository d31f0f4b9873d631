"""The target "has a row there", between the cut-off and the horizon."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from reportgen.related.cutoff import Window
from reportgen.related.replay import owners

LEVELS = ("no", "yes")


@dataclass(frozen=True)
class Outcome:
    name: str
    key: tuple[str, ...]
    #: The `owner` and `moment` of each target row.
    rows: pd.DataFrame
    window: Window | None
    #: The first day that no table covers.
    data_end: pd.Timestamp | None

    @property
    def is_new(self) -> bool:
        """Whether there is one cut-off and no target row precedes it, as at a launch."""
        day = self.window.day if self.window else None
        return day is not None and not (self.rows["moment"] < day).any()

    def columns_for(self, frame: pd.DataFrame, latest: bool) -> pd.DataFrame:
        yes, unknown, _ = self.states(frame)
        codes = np.where(unknown, -1, yes.astype(int))
        return pd.DataFrame({self.name: pd.Categorical.from_codes(codes, pd.Index(LEVELS))}, index=frame.index)

    def states(self, frame: pd.DataFrame) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Which rows are "yes", which cannot be told, and which are "no" despite an earlier target row."""
        rows = pd.DataFrame({"owner": owners(frame, self.key).array, "row": np.arange(len(frame))})
        blank = rows["owner"].isna().to_numpy()
        if self.window is None:
            return rows["owner"].isin(self.rows["owner"]).to_numpy(), blank, np.zeros(len(frame), dtype=bool)
        rows["start"] = self.window.starts(frame).array
        rows["end"] = rows["start"] + self.window.horizon if self.window.horizon else pd.NaT
        pairs = rows[~blank].merge(self.rows, on="owner")

        def has(chosen: pd.Series) -> np.ndarray:
            return rows["row"].isin(pairs["row"][chosen]).to_numpy()

        earlier, undated = has(pairs["moment"] < pairs["start"]), has(pairs["moment"].isna())
        yes = has((pairs["moment"] >= pairs["start"]) & ~(pairs["moment"] >= pairs["end"]))
        if self.window.column is None and not self.window.horizon and not earlier.any():
            yes = yes | undated  # every dated row counts, so the undated ones do too
        unknown = blank | rows["start"].isna().to_numpy() | (undated & ~yes)
        if self.window.column and self.data_end is not None:
            unknown = unknown | (rows["end"] > self.data_end).to_numpy()
        return yes & ~unknown, unknown, earlier & ~yes & ~unknown
