"""Scores, each computed with its jackknife replicates."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from reportgen.results.estimate import Estimate
from reportgen.uncertainty import Blocks, positive_range, ratio, share_range

RANK_CELLS = 256
SMALLEST_CHANCE = 1e-15


@dataclass(frozen=True)
class Scored:
    """Truth beside predictions. `predicted` has a column per class, or one for binary and regression."""

    y: np.ndarray
    predicted: np.ndarray
    blocks: Blocks
    #: Each row's period, where scores from different periods' models must not be ranked against each other.
    periods: np.ndarray | None = None

    @cached_property
    def chances(self) -> np.ndarray:
        """A column for every class, also where there are two."""
        return self.predicted if self.predicted.shape[1] > 1 else np.hstack([1 - self.predicted, self.predicted])

    @cached_property
    def errors(self) -> np.ndarray:
        return self.predicted[:, 0] - self.y

    @cached_property
    def hits(self) -> "Hits":
        return Hits.count(self.y, self.chances.argmax(axis=1), self.chances.shape[1], self.blocks)


@dataclass(frozen=True)
class Hits:
    """Per class and replicate: rows that are in it, are said to be, and both."""

    actual: np.ndarray
    said: np.ndarray
    both: np.ndarray

    @classmethod
    def count(cls, y: np.ndarray, said: np.ndarray, classes: int, blocks: Blocks) -> "Hits":
        return cls(blocks.tally(y, classes), blocks.tally(said, classes), blocks.tally(y, classes, y == said))

    @property
    def accuracy(self) -> np.ndarray:
        return ratio(self.both.sum(axis=1), self.actual.sum(axis=1))

    @property
    def precision(self) -> np.ndarray:
        return ratio(self.both, self.said)

    @property
    def recall(self) -> np.ndarray:
        return ratio(self.both, self.actual)

    @property
    def f1(self) -> np.ndarray:
        return ratio(2 * self.both, self.actual + self.said)

    def macro(self, per_class: np.ndarray) -> np.ndarray:
        """As in scikit-learn: over the classes that occur or are predicted, with 0 where undefined."""
        return self._average(per_class, self.actual + self.said > 0)

    def weighted(self, per_class: np.ndarray) -> np.ndarray:
        return self._average(per_class, self.actual)

    @staticmethod
    def _average(per_class: np.ndarray, weights: np.ndarray) -> np.ndarray:
        return ratio((np.nan_to_num(per_class) * weights).sum(axis=1), weights.sum(axis=1))


@dataclass(frozen=True)
class Metric:
    replicates: Callable[[Scored], np.ndarray]
    #: A share lies within 0 and 1, an error above 0, and a fit below 1.
    shape: Literal["share", "error", "fit"]
    #: Whether every row counts alike. If not, a perfect share is only as sure as `class_cases` allows.
    by_row: bool = False

    @property
    def sign(self) -> int:
        """Multiply by this, and higher is better."""
        return -1 if self.shape == "error" else 1

    def estimate(self, scored: Scored) -> Estimate | None:
        """None where the rows do not define the score, such as AUC without a positive."""
        replicates = self.replicates(scored)
        if not np.isfinite(replicates[0]):
            return None
        if self.shape == "share":
            cases = len(scored.y) if self.by_row else class_cases(scored.y)
            return share_range(replicates, min(scored.blocks.units, cases))
        return positive_range(replicates) if self.shape == "error" else positive_range(1 - replicates).scaled(-1, 1)


def class_cases(y: np.ndarray) -> float:
    """The cases behind a score in which classes count alike: the rarer of two, or what a mean over more is worth."""
    counts = np.unique(y, return_counts=True)[1]
    return float(counts.min() if len(counts) <= 2 else len(counts) ** 2 / (1 / counts).sum())


def _area_under_roc(hits: np.ndarray, misses: np.ndarray) -> np.ndarray:
    ahead = (misses * (hits.cumsum(axis=1) - hits / 2)).sum(axis=1)
    return ratio(ahead, hits.sum(axis=1) * misses.sum(axis=1))


def _area_under_precision(hits: np.ndarray, misses: np.ndarray) -> np.ndarray:
    precision = hits.cumsum(axis=1) / np.maximum((hits + misses).cumsum(axis=1), 1)
    return ratio((hits * precision).sum(axis=1), hits.sum(axis=1))


def _ranked(area: Callable[..., np.ndarray], is_hit: np.ndarray, score: np.ndarray, blocks: Blocks) -> np.ndarray:
    """The exact area. Its replicates come from coarser ranks, which keeps them linear in the rows."""
    distinct, rank = np.unique(-score, return_inverse=True)
    exact = area(np.bincount(rank, is_hit)[None], np.bincount(rank, ~is_hit)[None])[0]
    cells = min(len(distinct), RANK_CELLS)
    if len(distinct) > cells:  # equal numbers of the rarer outcome, so that no cell hides its ranks
        rarer = np.bincount(rank, is_hit if is_hit.mean() < 0.5 else ~is_hit)
        place = rarer.cumsum() / max(rarer.sum(), 1) + np.arange(len(distinct)) / len(distinct)
        rank = np.minimum((place * cells / 2).astype(int), cells - 1)[rank]
    coarse = area(blocks.tally(rank, cells, is_hit), blocks.tally(rank, cells, ~is_hit))
    return coarse - coarse[0] + exact


def _per_class(area: Callable[..., np.ndarray], scored: Scored) -> np.ndarray:
    """The mean over the classes, and the periods, in which the area is defined."""
    binary, periods = scored.predicted.shape[1] == 1, scored.periods
    each = np.array(
        [
            _ranked(area, scored.y[rows] == k, scored.predicted[rows, 0 if binary else k], scored.blocks.of(rows))
            for rows in ([slice(None)] if periods is None else [periods == one for one in np.unique(periods)])
            for k in ([1] if binary else np.unique(scored.y))
        ]
    )
    return ratio(np.nansum(each, axis=0), np.isfinite(each).sum(axis=0))


def row_log_loss(y: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    binary = predicted.shape[1] == 1
    chance = np.where(y == 1, predicted[:, 0], 1 - predicted[:, 0]) if binary else predicted[np.arange(len(y)), y]
    return -np.log(np.maximum(chance, SMALLEST_CHANCE))


def _r2(scored: Scored) -> np.ndarray:
    centred = scored.y - scored.y.mean()
    variance = scored.blocks.mean(centred**2) - scored.blocks.mean(centred) ** 2
    return 1 - ratio(scored.blocks.mean(scored.errors**2), variance)


METRICS = {
    "roc_auc": Metric(lambda s: _per_class(_area_under_roc, s), "share"),
    "average_precision": Metric(lambda s: _per_class(_area_under_precision, s), "share"),
    "log_loss": Metric(lambda s: s.blocks.mean(row_log_loss(s.y, s.predicted)), "error"),
    "accuracy": Metric(lambda s: s.hits.accuracy, "share", by_row=True),
    "precision": Metric(lambda s: s.hits.precision[:, 1], "share"),
    "recall": Metric(lambda s: s.hits.recall[:, 1], "share"),
    "f1": Metric(lambda s: s.hits.f1[:, 1], "share"),
    "f1_macro": Metric(lambda s: s.hits.macro(s.hits.f1), "share"),
    "f1_weighted": Metric(lambda s: s.hits.weighted(s.hits.f1), "share", by_row=True),
    "rmse": Metric(lambda s: np.sqrt(np.maximum(s.blocks.mean(s.errors**2), 0)), "error"),
    "mae": Metric(lambda s: s.blocks.mean(np.abs(s.errors)), "error"),
    "r2": Metric(_r2, "fit"),
}
