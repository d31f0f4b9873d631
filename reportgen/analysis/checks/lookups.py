"""Leaks that a look-up table makes: the target's own average for a group, and two categories that fix it."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.special import fdtr

from reportgen.analysis.checks.alone import BY_CHANCE
from reportgen.analysis.dataset import Dataset
from reportgen.analysis.validation.counting import Target, as_numbers

FEWEST_GROUPS = 20
#: An average over all rows misses that of the training rows by a fifth of what an honest forecast would.
TOO_CLOSE = 0.55
MOST_PAIRED, PAIRED_ROWS = 12, 2_000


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
    columns = [c for c in sample.features if c.kind in ("category", "boolean") and c.name not in known]
    first = target.where(np.arange(len(target.y)) < PAIRED_ROWS)
    levels = {c.name: pd.factorize(sample.frame[c.name], use_na_sentinel=False)[0] for c in columns[:MOST_PAIRED]}
    for pair in combinations(levels, 2):
        joint = levels[pair[0]] * len(target.y) + levels[pair[1]]
        if first.follows_levels(joint[:PAIRED_ROWS]) and target.follows_levels(joint):
            return pair
    return ()
