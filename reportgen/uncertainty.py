"""95% ranges by the delete-a-block jackknife.

Every score is a function of sums over rows. `Blocks` gives those sums for all rows (index 0) and with each
block left out in turn (index 1 on), so one pass over the rows yields a score and all its "replicates".
Replicates from the same blocks subtract to a paired difference.
"""

import zlib
from copy import copy

import numpy as np
from scipy.special import stdtrit

from reportgen.results.estimate import Estimate

MOST_BLOCKS = 200


def seed_for(seed: int, name: str) -> int:
    """Each job draws from its own seed, so the order in which jobs run changes nothing."""
    return zlib.crc32(f"{seed}/{name}".encode()) % 2**31


def sample_of(rows: np.ndarray, most: int, seed: int) -> np.ndarray:
    """At most `most` of the rows, in their order."""
    if len(rows) <= most:
        return rows
    return rows[np.sort(np.random.default_rng(seed).choice(len(rows), most, replace=False))]


class Blocks:
    """Rows dealt into blocks, with each unit (entity, set of duplicates, time block) kept whole."""

    def __init__(self, units: np.ndarray) -> None:
        distinct, unit_of_row = np.unique(units, return_inverse=True)
        self.count = min(len(distinct), MOST_BLOCKS)
        self.units = len(distinct)
        self.of_row = (np.random.default_rng(0).permutation(len(distinct)) % self.count)[unit_of_row]

    def of(self, rows: np.ndarray | slice) -> "Blocks":
        """For some of the rows, whose replicates still line up with those of all."""
        part = copy(self)
        part.of_row = self.of_row[rows]
        return part

    def tally(self, cells: np.ndarray, size: int, weights: np.ndarray | None = None) -> np.ndarray:
        """The rows (or their weights) in each of `size` cells: (blocks + 1, size)."""
        counts = np.bincount(self.of_row * size + cells, weights, self.count * size).reshape(self.count, size)
        total = counts.sum(axis=0, dtype=float)
        return np.vstack([total, total - counts])

    def sum(self, values: np.ndarray) -> np.ndarray:
        return self.tally(np.zeros(len(values), int), 1, values.astype(float))[:, 0]

    def mean(self, values: np.ndarray, where: np.ndarray | None = None) -> np.ndarray:
        where = np.ones(len(values)) if where is None else where
        return ratio(self.sum(values * where), self.sum(where))


def ratio(above: np.ndarray, below: np.ndarray) -> np.ndarray:
    """NaN, without a warning, where there is nothing to divide by."""
    return above / np.where(below > 0, below, np.nan)


def _spread(replicates: np.ndarray, level: float) -> tuple[float, float]:
    """The standard error, and how many of them the range reaches."""
    others = replicates[1:][np.isfinite(replicates[1:])]
    if len(others) < 2:
        return 0.0, 1.96
    return float(np.sqrt((len(others) - 1) * others.var())), float(stdtrit(len(others) - 1, 0.5 + level / 2))


def plain_range(replicates: np.ndarray, level: float = 0.95) -> Estimate:
    error, reach = _spread(replicates, level)
    value = float(replicates[0])
    return Estimate(value, value - reach * error, value + reach * error)


def positive_range(replicates: np.ndarray) -> Estimate:
    """For errors and losses, whose uncertainty leans upward: taken in the logarithm.

    Where a few blocks hold the large errors, other rows could hold larger ones. So that side reaches further,
    by the skewness term of the Cornish-Fisher expansion.
    """
    value = float(replicates[0])
    if not value > 0:
        return Estimate(value, value, value)
    logs = np.log(np.maximum(replicates[np.isfinite(replicates)] / value, 1 / 3))
    error, reach = _spread(logs, 0.95)
    pulls = logs[1:].mean() - logs[1:] if error > 1e-12 else np.zeros(1)
    lean = (2 * 1.96**2 + 1) / 6 * (pulls**3).sum() / max((pulls**2).sum() ** 1.5, 1e-300)
    down, up = (float(np.exp(min((reach + max(extra, 0)) * error, 5))) for extra in (-lean, lean))
    return Estimate(value, value / down, value * up)


def share_range(replicates: np.ndarray, cases: float) -> Estimate:
    """Wilson's range at the effective size, so it stays within 0 to 1.

    A share may show no spread, as at exactly 0 or 1. It then rests on `cases`, the number of independent cases.
    """
    error, reach = _spread(replicates, 0.95)
    value = float(np.clip(replicates[0], 0, 1))
    variance = value * (1 - value)
    return wilson(value, variance / error**2, reach) if min(variance, error) > 1e-12 else wilson(value, cases)


def wilson(share: float, cases: float, reach: float = 1.96) -> Estimate:
    pull = reach**2 / max(cases, 1e-9)
    middle = (share + pull / 2) / (1 + pull)
    half = float(np.sqrt(pull * share * (1 - share) + pull**2 / 4)) / (1 + pull)
    return Estimate(share, max(0.0, min(share, middle - half)), min(1.0, max(share, middle + half)))
