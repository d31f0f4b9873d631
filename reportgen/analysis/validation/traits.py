"""Rows of one person or thing that no column names, known by the traits that they share."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression

from reportgen.analysis.dataset import Dataset
from reportgen.analysis.validation.copies import LARGEST_SET
from reportgen.analysis.validation.counting import as_numbers, is_ordered, ranked
from reportgen.analysis.validation.entities import FEWEST_ENTITIES, MOST_TRAITS, SAMPLE
from reportgen.analysis.validation.hashing import hash_rows, lowest
from reportgen.analysis.validation.likeness import Pairs, outcome_likeness
from reportgen.reading import hints

MOST_MEASURES, MOST_TRIED = 8, 3
#: How many times as often as by chance two measures must recur together.
FAR_BEYOND = 3


@dataclass(frozen=True)
class Traits:
    columns: tuple[str, ...]
    #: For each row, a number that the rows with the same traits share.
    sets: np.ndarray


def find_traits(dataset: Dataset, keys: np.ndarray, originals: np.ndarray) -> Traits | None:
    """Measures that recur together, such as age, income and height, in rows whose outcomes are alike too."""
    rows = originals[lowest(keys[originals], SAMPLE)]
    columns = [c for c in dataset.features if c.recipe is None and not hints.names_a_coordinate(c.name)]
    columns = sorted(columns, key=lambda column: -column.distinct)[:MOST_TRAITS]
    frame = dataset.frame[[column.name for column in columns]].iloc[rows]
    measures = [c.name for c in columns if c.kind == "number" and 10 <= c.distinct < 0.9 * len(dataset.y)]
    for pair, level in _recurring(frame[measures[:MOST_MEASURES]]):
        pairs = Pairs(level)
        steady = [
            column
            for column in columns
            if column.name not in pair
            and pairs.likeness(as_numbers(frame[column.name]), is_ordered(frame[column.name])) >= 0.75
        ]
        # A column that names the stores or the days has been judged already.
        named = any(c.kind != "number" and c.distinct > level.max() / 3 for c in steady)
        names = (*pair, *(c.name for c in steady if pairs.always_agree(as_numbers(frame[c.name]))))
        if named or not any(_tells_more(frame, name, pair) for name in names[2:] if name in measures):
            continue
        if outcome_likeness(level, ranked(dataset.task.outcomes(dataset.y[rows]))) >= 0.1:
            sets = pd.factorize(hash_rows(dataset.frame, names))[0]
            sizes = np.bincount(sets)[sets]
            # Where only some rows recur, they may just be alike, as houses built to one plan are.
            return Traits(names, sets) if np.mean(sizes > 1) >= 0.5 and sizes.max() <= LARGEST_SET * len(sets) else None
    return None


def _tells_more(frame: pd.DataFrame, name: str, pair: tuple[str, str]) -> bool:
    """A total recurs with its parts, whoever they belong to."""
    known = frame[[name, *pair]].dropna().to_numpy()
    own, parts = known[:, 0], known[:, 1:]
    return bool(len(known) > 3 and LinearRegression().fit(parts, own).score(parts, own) < 0.9)


def _recurring(measures: pd.DataFrame) -> list[tuple[tuple[str, str], np.ndarray]]:
    """The likeliest pairs of columns, each with a number for every combination of their values, in their order."""
    levels = {name: pd.factorize(measures[name], sort=True)[0] + 1 for name in map(str, measures)}
    found, rows = {}, len(measures)
    for one, other in combinations(levels, 2):
        sizes = np.unique(levels[one] * (rows + 1) + levels[other], return_counts=True)[1]
        by_chance = _matches(np.bincount(levels[one])) * _matches(np.bincount(levels[other])) / rows**2
        if FEWEST_ENTITIES * 3 <= len(sizes) <= 0.9 * rows and _matches(sizes) > FAR_BEYOND * by_chance:
            found[one, other] = _matches(sizes) / max(by_chance, 1)
    return [
        (pair, np.unique(levels[pair[0]] * (rows + 1) + levels[pair[1]], return_inverse=True)[1])
        for pair in sorted(found, key=lambda pair: -found[pair])[:MOST_TRIED]
    ]


def _matches(sizes: np.ndarray) -> float:
    return float(sizes @ (sizes - 1))
