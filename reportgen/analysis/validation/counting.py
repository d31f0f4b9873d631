"""How well one column tells the target, by counting. It takes a millisecond, where a model would take a hundred."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from reportgen.analysis.dataset import Dataset
from reportgen.tasks import Task

PARTS = 5
#: With fewer rows outside the commonest outcome, even a perfect match may be luck.
FEWEST_TO_BE_SURE = 15
#: The share of those rows that an exact match may get wrong: a typing slip in a long table.
SLIPS = 0.002
FINE = 50


def part_of(dataset: Dataset, rows: np.ndarray) -> Dataset:
    """A run of rows is taken without a copy."""
    run = len(rows) > 0 and bool((np.diff(rows) == 1).all())
    frame = dataset.frame.iloc[rows[0] : rows[-1] + 1] if run else dataset.frame.iloc[rows]
    return replace(dataset, frame=frame.reset_index(drop=True), y=dataset.y[rows], given_test=None)


def is_ordered(values: pd.Series) -> bool:
    return values.dtype.kind in "fiuM"


def as_numbers(values: pd.Series) -> np.ndarray:
    """Numbers as they are, dates in days, and anything else as level numbers. Gaps are NaN."""
    if values.dtype.kind == "M":
        return (values.to_numpy("datetime64[us]") - np.datetime64(0, "us")) / np.timedelta64(1, "D")
    if is_ordered(values):
        return values.to_numpy(float, na_value=np.nan)
    codes = values.array.codes if isinstance(values.array, pd.Categorical) else pd.factorize(values)[0]
    return np.where(codes < 0, np.nan, codes)


def ranked(numbers: np.ndarray) -> np.ndarray:
    """Each column as ranks from 0 to 1, so that no outlier decides."""
    return pd.DataFrame(numbers).rank(pct=True).to_numpy().reshape(numbers.shape)


def beyond_commonest(y: np.ndarray) -> int:
    return len(y) - int(np.unique(y, return_counts=True)[1].max(initial=0))


@dataclass(frozen=True)
class Target:
    """The target on some rows, dealt into parts so that each row is judged by the other parts."""

    task: Task
    y: np.ndarray
    part: np.ndarray

    @classmethod
    def of(cls, dataset: Dataset, units: np.ndarray) -> "Target":
        return cls(dataset.task, dataset.y, np.unique(units, return_inverse=True)[1] % PARTS)

    @cached_property
    def outcomes(self) -> np.ndarray:
        return self.task.outcomes(self.y)

    def where(self, rows: np.ndarray) -> "Target":
        return self if rows.all() else Target(self.task, self.y[rows], self.part[rows])

    def skill(self, numbers: np.ndarray, ordered: bool) -> float:
        """The held-out AUC or R squared of these values alone, with a gap as one more value."""
        cell = _levels(numbers, ordered) * PARTS + self.part
        size = (cell.max() // PARTS + 1) * PARTS
        rows = np.bincount(cell, minlength=size).astype(float)
        sums = [np.bincount(cell, outcome, size) for outcome in self.outcomes.T]
        score = self.task.pick(_area_under_roc, self._explained)
        scores = [score(_from_other_parts(total, rows), total, rows) for total in sums if total.any()]
        return float(np.mean(scores)) if scores else self.task.chance

    def _explained(self, predicted: np.ndarray, total: np.ndarray, rows: np.ndarray) -> float:
        mean, spread = self.y.mean(), self.y.var() * len(self.y)
        centred = predicted - mean
        return float((2 * centred * (total - rows * mean) - rows * centred**2).sum() / spread) if spread else 0.0

    def follows_levels(self, numbers: np.ndarray) -> bool:
        """Whether rows with the same value always have the same outcome, also across the parts."""
        level = pd.factorize(numbers, use_na_sentinel=False)[0]
        parts = np.bincount(level * PARTS + self.part, minlength=(level.max() + 1) * PARTS).reshape(-1, PARTS)
        shared = ((parts > 0).sum(axis=1) > 1)[level]
        if shared.mean() < 0.5:
            return False
        level, (outcome, outcomes) = level[shared], pd.factorize(self.y[shared])
        pairs, counts = np.unique(level * len(outcomes) + outcome, return_counts=True)
        commonest = np.maximum.reduceat(counts, np.flatnonzero(np.diff(pairs // len(outcomes), prepend=-1)))
        return _exact(len(level) - commonest.sum(), beyond_commonest(outcome) - len(commonest) + 2)

    def follows_order(self, numbers: np.ndarray) -> bool:
        """Whether the outcome is these numbers cut into ranges or, for a numeric target, rescaled."""
        places = pd.Series(numbers).groupby(self.y).transform("median").to_numpy()
        outcome = self.task.pick(places, self.y * (1 if np.cov(numbers, self.y)[0, 1] > 0 else -1))
        if len(np.unique(outcome)) < len(np.unique(self.y)):
            return False
        # Tied numbers with different outcomes are slips, unless both are so fine that rounding explains it.
        rounded = min(len(np.unique(numbers)), len(np.unique(outcome))) >= FINE
        slips = (outcome[np.lexsort((outcome if rounded else -outcome, numbers))] != np.sort(outcome)).sum() / 2
        return _exact(slips, beyond_commonest(self.y))

    def is_cut_by(self, numbers: np.ndarray) -> bool:
        """Whether these values are bands of a numeric target. A strong cause would leave gaps between its groups."""
        distinct, order = self._sorted
        values = numbers[order]
        changes = np.flatnonzero(values[1:] != values[:-1])
        if not 0 < len(changes) < len(distinct) / 10 or len(changes) >= len(np.unique(values)):
            return False
        below = np.searchsorted(distinct, self.y[order[changes]])
        start, low, high, end = (distinct.take(below + step, mode="clip") for step in (-6, 0, 1, 7))
        return bool((high - low <= (end - start) / 2).all()) and beyond_commonest(values) >= FEWEST_TO_BE_SURE

    @cached_property
    def _sorted(self) -> tuple[np.ndarray, np.ndarray]:
        return np.unique(self.y), np.argsort(self.y, kind="stable")


def _exact(slips: float, telling: int) -> bool:
    return bool(telling >= FEWEST_TO_BE_SURE and slips <= SLIPS * telling)


def _levels(numbers: np.ndarray, ordered: bool) -> np.ndarray:
    """Level numbers from 1, with 0 for a gap. Many numbers are cut into ranges, finer at the ends."""
    blank = np.isnan(numbers)
    if not ordered or blank.all():
        return np.where(blank, 0, numbers + 1).astype(int)
    filled = np.sort(numbers[~blank])
    edges = np.unique(filled)
    ranges = int(np.clip(1.5 * len(filled) ** 0.5, 2, 128))
    if len(edges) > ranges:
        places = (1 - np.cos(np.linspace(0, np.pi, ranges + 1)[1:-1])) / 2 * len(filled)
        edges = np.unique(filled[np.clip(places, min(4, len(filled) - 1), max(len(filled) - 5, 0)).astype(int)])
    return np.where(blank, 0, np.searchsorted(edges, numbers) + 1)


def _from_other_parts(total: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Each cell's mean outcome among the same level's rows in the other parts."""
    others, their_rows = (
        (c.sum(axis=1, keepdims=True) - c).ravel() for c in (a.reshape(-1, PARTS) for a in (total, rows))
    )
    return (others + 1e-3 * total.sum() / rows.sum()) / (their_rows + 1e-3)


def _area_under_roc(predicted: np.ndarray, hits: np.ndarray, rows: np.ndarray) -> float:
    rank = np.unique(predicted, return_inverse=True)[1]
    hits, misses = np.bincount(rank, hits), np.bincount(rank, rows - hits)
    pairs = hits.sum() * misses.sum()
    return float((hits * (misses.cumsum() - misses / 2)).sum() / pairs) if pairs else 0.5
