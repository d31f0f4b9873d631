"""A target that is a sum, difference, product or ratio of other columns."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations, permutations, product

import numpy as np

from reportgen.analysis.validation.counting import Target

MOST_ROWS = 2_000
MOST_TERMS_SOUGHT = 16
#: A fit of up to `FEW_TERMS` columns that explains `NEARLY` of the target is in doubt.
FEW_TERMS, NEARLY = 4, 0.98
SPARE_ROWS = 12


@dataclass(frozen=True)
class Formula:
    #: Places among the columns given.
    terms: tuple[int, ...]
    explained: float
    exact: bool


def find_formula(numbers: np.ndarray, y: np.ndarray, products: bool) -> Formula | None:
    """`numbers` has a column for each candidate, with NaN for gaps."""
    # Copies of a row would pass for more evidence.
    rows = np.column_stack([numbers[:MOST_ROWS], y[:MOST_ROWS]])
    distinct = list({row.tobytes(): place for place, row in enumerate(rows)}.values())
    numbers, y = numbers[distinct], y[distinct]
    plain = _best(numbers, y, logs=False)
    if (plain and plain.exact) or not products:
        return plain
    multiplied = _best(numbers, y, logs=True) if (y > 0).mean() >= 0.5 else None
    return multiplied if multiplied and multiplied.exact else _mixed(numbers, y) or plain or multiplied


def _mixed(numbers: np.ndarray, y: np.ndarray) -> Formula | None:
    """One product or ratio within a sum, such as price times quantity less cost, or a margin."""
    leading = sorted({term for order in _rankings(numbers, y) for term in order[:FEW_TERMS]})
    for one, other in permutations(leading, 2):
        ratio = numbers[:, one] / np.where(np.abs(numbers[:, other]) < 1e-30, np.nan, numbers[:, other])
        for joint in (ratio, numbers[:, one] * numbers[:, other])[: 1 + (one < other)]:
            terms = np.column_stack([joint, numbers[:, leading]])
            if not _fits_closely(terms, y):
                continue
            formula = _best(terms, y, logs=False)
            if formula and formula.exact and 0 in formula.terms:
                used = {one, other, *(leading[term - 1] for term in formula.terms if term)}
                return Formula(tuple(sorted(used)), formula.explained, True)
    return None


def _fits_closely(x: np.ndarray, y: np.ndarray) -> bool:
    """A quick look at the first whole rows."""
    rows = np.flatnonzero(np.isfinite(x).all(axis=1))[:100]
    if len(rows) < x.shape[1] + SPARE_ROWS:
        return False
    x, y = _standard(x[rows]), y[rows] - y[rows].mean()
    return bool(((y - x @ np.linalg.lstsq(x, y)[0]) ** 2).sum() < 1e-3 * (y**2).sum())


def find_comparison(numbers: np.ndarray, target: Target) -> tuple[int, ...]:
    """Two or three columns whose plain sum, difference, product or ratio, cut into ranges, is the class."""
    return _compared(numbers, target) or _compared(_logarithm(numbers), target)


def _logarithm(numbers: np.ndarray) -> np.ndarray:
    return np.log(np.where(numbers > 0, numbers, np.nan))


def _compared(numbers: np.ndarray, target: Target) -> tuple[int, ...]:
    outcome = target.outcomes[:, target.outcomes.var(axis=0).argmax()]
    leading = {term for order in _rankings(numbers[:MOST_ROWS], outcome[:MOST_ROWS]) for term in order[:3]}
    for terms in (*combinations(sorted(leading), 2), *combinations(sorted(leading), 3)):
        known = ~np.isnan(numbers[:, terms]).any(axis=1)
        for signs in product((1, -1), repeat=len(terms) - 1):
            total, within = numbers[known][:, terms] @ (1, *signs), target.where(known)
            if known.mean() >= 0.5 and _apart(total, within.y) and within.follows_order(total):
                return terms
    return ()


def _apart(numbers: np.ndarray, y: np.ndarray) -> bool:
    """A quick look at the first rows: in the order of the numbers, the class hardly ever changes."""
    return bool(np.count_nonzero(np.diff(y[:300][np.argsort(numbers[:300])])) <= y.max() + 4)


def _best(numbers: np.ndarray, y: np.ndarray, logs: bool) -> Formula | None:
    fits = _Fits(numbers, y, logs)
    best = None
    for order in _rankings(fits.x, fits.y):
        sizes = dict.fromkeys([*range(1, min(len(order), MOST_TERMS_SOUGHT) + 1), len(order)])
        exact = next((order[:size] for size in sizes if fits.of(order[:size]).exact), None)
        if exact:
            return _pruned(fits, exact)
        near = (fits.of(order[:size]) for size in range(1, min(len(order), FEW_TERMS) + 1))
        best = best or next((fit for fit in near if fit.explained >= NEARLY), None)
    return best


def _pruned(fits: "_Fits", terms: list[int]) -> Formula:
    """Without the terms that are not needed, or that only widen the allowance for rounding."""
    best = fits.of(terms)
    for term in reversed(terms):
        fewer = fits.of([other for other in best.terms if other != term]) if len(best.terms) > 1 else None
        if fewer and (fewer.exact or 1 - fewer.explained < 1.1 * (1 - best.explained)):
            best = replace(fewer, exact=True)
    return best


class _Fits:
    """Least squares on the rows where the chosen columns have no gap."""

    def __init__(self, numbers: np.ndarray, y: np.ndarray, logs: bool) -> None:
        self.logs, self.given = logs, np.column_stack([numbers, y]).astype(float)
        both = _logarithm(self.given) if logs else self.given
        known = ~np.isnan(both[:, -1])
        self.given, self.x, self.y = self.given[known], both[known, :-1], both[known, -1]

    def of(self, terms: list[int]) -> Formula:
        known = np.isnan(self.x[:, terms]).sum(axis=1) == 0
        x, y = self.x[:, terms][known], self.y[known]
        telling = len(y) - np.unique(y, return_counts=True)[1].max(initial=0)
        if telling < len(terms) + SPARE_ROWS or known.mean() < 0.25:
            return Formula(tuple(terms), 0.0, False)
        x, y = x - x.mean(axis=0), y - y.mean()
        scale = np.where(x.std(axis=0) > 0, x.std(axis=0), 1)
        weights = np.linalg.lstsq(x / scale, y)[0] / scale
        misses = np.abs(y - x @ weights)
        explained = float(1 - (misses**2).sum() / (len(y) - len(terms) - 1) / y.var(ddof=1))
        exact = explained > 0.999 and np.mean(misses <= self._rounding(terms, weights, known) + 1e-6 * y.std()) > 0.99
        return Formula(tuple(sorted(terms)), explained, bool(exact))

    def _rounding(self, terms: list[int], weights: np.ndarray, known: np.ndarray) -> np.ndarray:
        """How far each row could miss through rounding alone. A column with few values is a count, and exact."""
        given = self.given[known][:, [*terms, -1]]
        steps = np.array([rounding_step(values) for values in given.T])
        fine = [len(np.unique(values)) > min(100, len(values) / 2) for values in given.T[:-1]]
        return 0.6 * (steps / (given if self.logs else 1)) @ np.append(np.abs(weights) * fine, 1)


def rounding_step(values: np.ndarray) -> float:
    """The power of ten to which the values were rounded, or 0."""
    for step in 10.0 ** np.arange(3, -7, -1):
        if np.abs(values / step - np.round(values / step)).max() < 1e-5 and np.abs(values).max() >= step:
            return float(step)
    return 0.0


def _rankings(x: np.ndarray, y: np.ndarray) -> Iterator[list[int]]:
    """The columns by their use in fitting `y`, found in two ways.

    Adding one at a time works on wide tables. One fit of them all also finds a difference between two
    columns that tell nothing alone.
    """
    gaps = np.isnan(x)
    usable = np.flatnonzero(gaps.mean(axis=0) <= 0.75)
    usable = usable[np.argsort(gaps[:, usable].sum(axis=0), kind="stable")]
    if not len(usable):
        return
    filled = np.where(gaps[:, usable], np.nanmean(x[:, usable], axis=0), x[:, usable])
    yield usable[_one_at_a_time(_standard(filled), y - y.mean())].tolist()
    complete = ~np.logical_or.accumulate(gaps[:, usable], axis=1)
    count = int((complete.sum(axis=0) >= 1.2 * np.arange(1, len(usable) + 1) + SPARE_ROWS).sum())
    if count > 1:
        rows = complete[:, count - 1]
        yield usable[_all_at_once(_standard(filled[rows, :count]), y[rows] - y[rows].mean())].tolist()


def _standard(x: np.ndarray) -> np.ndarray:
    centred = x - x.mean(axis=0)
    return centred / np.maximum(np.linalg.norm(centred, axis=0), 1e-9 * np.abs(x).max(axis=0) + 1e-300)


def _one_at_a_time(x: np.ndarray, y: np.ndarray) -> list[int]:
    chosen: list[int] = []
    basis = np.empty((len(y), 0))
    left = (x**2).sum(axis=0)  # of each column, once the chosen ones are taken out
    while len(chosen) < MOST_TERMS_SOUGHT and left.max() > 1e-9:
        chosen.append(int(np.argmax(np.where(left > 1e-9, (y @ x) ** 2 / np.maximum(left, 1e-9), -1))))
        direction = x[:, chosen[-1]] - basis @ (x[:, chosen[-1]] @ basis)
        direction /= np.linalg.norm(direction)
        basis, y = np.column_stack([basis, direction]), y - direction * (direction @ y)
        left = left - (direction @ x) ** 2
    return chosen


def _all_at_once(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    inverse = np.linalg.inv(x.T @ x + 1e-11 * np.eye(x.shape[1]))
    strength = np.abs(inverse @ (y @ x)) / np.sqrt(np.abs(np.diag(inverse)))
    order = np.argsort(-strength, kind="stable")
    return order[strength[order] >= 1e-3 * strength.max()][:60]
