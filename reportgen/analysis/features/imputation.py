"""Gaps in numbers, filled from a fold's training rows."""

import numpy as np
import pandas as pd

from reportgen.analysis.features.inputs import Block
from reportgen.settings import Imputer


class GapFiller:
    """Under "auto" gaps stay: trees learn where they go, and linear models get the median and a flag."""

    def __init__(self, how: Imputer, numbers: Block, codes: Block) -> None:
        self.how = how
        if how == "auto":
            return
        self.gappy = np.isnan(numbers.values).any(axis=0)
        if how == "drop" or not numbers.owners:
            return
        from sklearn.impute import SimpleImputer

        strategy = {"group": "mean", "flag": "median"}.get(how, how)
        self.imputer = SimpleImputer(strategy=strategy, keep_empty_features=True).fit(numbers.values)
        places = np.flatnonzero(self.gappy & (how == "group" and bool(codes.owners)))
        self.groups = {place: _telling_group(numbers.values[:, place], codes.values) for place in places}

    def transform(self, numbers: Block, codes: Block) -> Block:
        if self.how == "auto" or not numbers.owners:
            return numbers
        if self.how == "drop":
            return numbers.where(~self.gappy)
        values, gaps = numbers.values.copy(), np.isnan(numbers.values)
        for place, (group, means) in self.groups.items():
            values[gaps[:, place], place] = means.reindex(codes.values[gaps[:, place], group])
        filled = Block(self.imputer.transform(values), numbers.owners)
        return Block.join([filled, Block(gaps, numbers.owners).where(self.gappy)]) if self.how == "flag" else filled


def _telling_group(values: np.ndarray, codes: np.ndarray) -> tuple[int, pd.Series]:
    """The category whose levels tell most about the values, with each level's mean."""
    known = ~np.isnan(values)
    series = pd.Series(values[known])

    def unexplained(group: int) -> float:
        levels = series.groupby(codes[known, group])
        spare = len(series) - levels.ngroups
        return float(((series - levels.transform("mean")) ** 2).sum() / spare) if spare > len(series) / 2 else np.inf

    best = min(range(codes.shape[1]), key=unexplained)
    return best, series.groupby(codes[known, best]).mean()
