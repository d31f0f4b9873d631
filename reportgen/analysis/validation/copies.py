"""Rows that are copies of each other, told apart from rows that merely coincide."""

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from reportgen.analysis.dataset import Dataset
from reportgen.analysis.validation.hashing import has_repeats, hash_rows, hash_values, lowest
from reportgen.columns import Column

SAMPLE = 50_000
#: How many rows like this one the table would hold by chance, if its columns were independent.
UNLIKELY, UNTHINKABLE = 0.05, 1e-6
#: With fewer different rows, the table lists combinations.
FEWEST_PATTERNS = 30
LARGEST_SET = 0.1
#: A target with this many values rarely agrees by chance.
TELLING_TARGET = 100


def find_copies(dataset: Dataset, keys: np.ndarray) -> np.ndarray | None:
    """For each row, a number that only its copies share. None where no row has a copy."""
    sample = dataset.frame.iloc[lowest(keys, SAMPLE)]
    names = [column.name for column in dataset.features if not _is_serial(column, dataset.frame, sample)]
    hashes = hash_rows(dataset.frame, names)
    if not names or not has_repeats(hashes):
        return None
    copies = _unlikely_sets(dataset, names, hashes, sample)
    if sample[dataset.target].nunique() > TELLING_TARGET:
        hashes += hash_values(dataset.frame[dataset.target])
        copies = joined(copies, _unlikely_sets(dataset, [*names, dataset.target], hashes, sample))
    return copies


def joined(one: np.ndarray | None, other: np.ndarray | None) -> np.ndarray | None:
    """Sets of rows that share a number in either, directly or through other rows."""
    if one is None or other is None:
        return other if one is None else one
    offset = int(one.max()) + 1
    size = offset + int(other.max()) + 1
    links = coo_array((np.ones(len(one), bool), (one, other + offset)), shape=(size, size))
    return connected_components(links, directed=False)[1][one]


def _is_serial(column: Column, frame: pd.DataFrame, sample: pd.DataFrame) -> bool:
    """A code or time stamp that never repeats would hide copies that were given a new one."""
    values = sample[column.name]
    whole = column.kind == "number" and bool((values % 1 == 0).all())
    coded = whole or column.private or column.kind in ("id", "category", "date")
    return coded and values.is_unique and not has_repeats(hash_values(frame[column.name]))


def _unlikely_sets(dataset: Dataset, names: list[str], hashes: np.ndarray, sample: pd.DataFrame) -> np.ndarray | None:
    _, first, pattern, sizes = np.unique(hashes, return_index=True, return_inverse=True, return_counts=True)
    repeated = np.flatnonzero((sizes > 1) & (sizes <= max(2, LARGEST_SET * len(hashes))))
    if len(sizes) < FEWEST_PATTERNS or not len(repeated):
        return None
    expected = np.full(len(sizes), np.inf)
    # The summaries of a log are all alike for everyone who is not in it.
    own = [name for name in names if dataset.column(name).recipe is None]
    expected[repeated], usual = _expected_rows(dataset.frame, own, first[repeated], sample)
    unlikely = expected < UNLIKELY
    by_chance = len(hashes) * np.mean(usual * (usual < UNLIKELY))
    # Related columns make rows coincide more often than `expected` says. Copies share their outcome too.
    trusted = sizes[unlikely].sum() > 4 * by_chance and _outcomes_agree(dataset.y, pattern, first, unlikely)
    # Events at one place may differ in nothing but their time and their outcome.
    timed = any(column.kind == "date" and column.name not in names for column in dataset.features)
    copied = (unlikely if trusted else expected < (0 if timed else UNTHINKABLE))[pattern]
    return np.where(copied, first[pattern], np.arange(len(hashes))) if copied.any() else None


def _expected_rows(
    frame: pd.DataFrame, names: list[str], rows: np.ndarray, sample: pd.DataFrame
) -> tuple[np.ndarray, np.ndarray]:
    """How many rows like each of `rows`, and like each row of the sample, chance would give."""
    expected, usual = np.full(len(rows), float(len(frame))), np.full(len(sample), float(len(frame)))
    for name in names:
        level, levels = pd.factorize(hash_values(sample[name]))
        shares = np.append(np.bincount(level), 1) / len(sample)  # the last is for values that the sample lacks
        expected *= shares[pd.Index(levels).get_indexer(pd.Index(hash_values(frame[name].iloc[rows])))]
        usual *= shares[level]
    return expected, usual


def _outcomes_agree(y: np.ndarray, pattern: np.ndarray, first: np.ndarray, among: np.ndarray) -> bool:
    mixed = np.bincount(pattern, y != y[first][pattern])[among] > 0
    differ_by_chance = 1 - np.sum((np.unique(y, return_counts=True)[1] / len(y)) ** 2)
    return bool(mixed.mean() <= 0.2 * differ_by_chance)
