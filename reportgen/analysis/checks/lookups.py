"""Leaks that a look-up table makes: a group's average of the target, a rate for each level, or a pair of levels."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.special import fdtr

from reportgen.analysis.checks.alone import BY_CHANCE
from reportgen.analysis.checks.sums import find_formula
from reportgen.analysis.dataset import Dataset
from reportgen.analysis.validation.counting import Target, as_numbers

FEWEST_GROUPS = 20
#: An average over all rows misses that of the training rows by a fifth of what an honest forecast would.
TOO_CLOSE = 0.55
MOST_PAIRED, PAIRED_ROWS = 12, 2_000
MOST_RATES, ROWS_PER_RATE = 30, 200


def find_own_averages(dataset: Dataset, train: np.ndarray, sample: Dataset) -> Iterator[str]:
    """Columns such as "mean price in the postcode" that were calculated over these rows, the test rows among them."""
    if dataset.task.outputs > 1:
        return
    for name in (c.name for c in sample.features if c.kind == "number" and c.distinct >= FEWEST_GROUPS):
        values = sample.frame[name]
        for scale in (1, 100):  # a rate may be written as a percentage
            if abs(values.mean() / scale - sample.y.mean()) < 0.25 * values.std() / scale and _too_close(
                as_numbers(dataset.frame[name])[train] / scale, dataset.y[train].astype(float)
            ):
                yield name


def _too_close(values: np.ndarray, y: np.ndarray) -> bool:
    """Whether the rows that share a value average out at it more closely than chance would let any forecast."""
    level, stated = pd.factorize(values)
    level, y = level[level >= 0], y[level >= 0]
    rows = np.bincount(level)
    means = np.bincount(level, y) / rows
    spread = np.bincount(level, (y - means[level]) ** 2) / np.maximum(rows - 1, 1)
    varied = spread > 1e-9 * y.var()
    if varied.sum() < FEWEST_GROUPS:
        return False
    ratio = (rows * (means - stated) ** 2)[rows > 1].sum() / spread.sum()
    groups = spread.sum() ** 2 / (spread**2).sum()  # fewer, where a few groups hold most of the spread
    return bool(ratio < TOO_CLOSE and fdtr(groups, (rows - 1)[varied].sum(), ratio) < BY_CHANCE**0.5)


def find_pair(sample: Dataset, target: Target, known: set[str]) -> tuple[str, ...]:
    """Two categories whose combination always has the same outcome."""
    first, levels = target.where(np.arange(len(target.y)) < PAIRED_ROWS), _levels(sample, known)
    for pair in combinations(levels, 2):
        joint = levels[pair[0]] * len(target.y) + levels[pair[1]]
        if first.follows_levels(joint[:PAIRED_ROWS]) and target.follows_levels(joint):
            return pair
    return ()


def find_rated(sample: Dataset, known: set[str]) -> Iterator[tuple[str, str]]:
    """A number, and the category by whose rate it follows from a numeric target, as a tax or another currency does."""
    numbers = [c.name for c in sample.features if c.kind == "number" and c.name not in known]
    if sample.task.classes or not numbers:
        return
    values = sample.frame[numbers].to_numpy(float)
    for category, level in _levels(sample, known).items():
        by_size = np.argsort(-np.bincount(level))[:MOST_RATES]
        parts = [np.flatnonzero(level == one)[:ROWS_PER_RATE] for one in by_size]
        x, y = (one - one.mean(axis=0) for one in (np.nan_to_num(values[parts[0]]), sample.y[parts[0]]))
        for place in np.flatnonzero((y @ x) ** 2 > 0.999 * (y @ y) * (x**2).sum(axis=0)):
            fits = [find_formula(values[rows, place, None], sample.y[rows], products=False) for rows in parts]
            exact = [one for one, fit in zip(by_size, fits, strict=True) if fit and fit.exact]
            if np.isin(level, exact).mean() >= 0.8:
                yield numbers[place], category


def _levels(sample: Dataset, known: set[str]) -> dict[str, np.ndarray]:
    names = [c.name for c in sample.features if c.kind in ("category", "boolean") and c.name not in known]
    return {name: pd.factorize(sample.frame[name], use_na_sentinel=False)[0] for name in names[:MOST_PAIRED]}
