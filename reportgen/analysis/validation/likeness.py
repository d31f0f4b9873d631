"""How much more two rows resemble each other when they share a column's value."""

import numpy as np
from scipy.special import fdtrc

from reportgen.analysis.validation.counting import ranked
from reportgen.analysis.validation.hashing import occurrences

#: So that a few very common values do not speak for the column.
MOST_PAIRS_PER_VALUE = 25
MOST_PAIRS = 2_000
STANDARD_ERRORS, BY_CHANCE = 3.5, 0.0003
FEWEST_EXPECTED = 12


class Pairs:
    """Pairs of rows that share a value, each beside a stranger: a row of the next level.

    Where levels are numbered by size, a quantity shows no likeness, because the next size is nearly as alike.
    The rows must come in a random order.
    """

    def __init__(self, level: np.ndarray) -> None:
        order = np.argsort(level, kind="stable")
        ordered = level[order]
        turn, sizes = occurrences(ordered), np.bincount(ordered)
        seconds = np.flatnonzero((turn % 2 == 1) & (turn < 2 * MOST_PAIRS_PER_VALUE))
        seconds = seconds[np.argsort(order[seconds])[:MOST_PAIRS]]
        following = np.where(ordered[seconds] + 1 < len(sizes), ordered[seconds] + 1, len(sizes) - 2)
        strangers = (sizes.cumsum() - sizes)[following] + turn[seconds] % sizes[following]
        self.rows = order[np.stack([seconds, seconds - 1, strangers])]

    def likeness(self, numbers: np.ndarray, ordered: bool) -> float:
        """From 0 (as unlike as any two rows, or within the noise) to 1 (always equal)."""
        values = numbers[self.rows]
        values = values[:, ~np.isnan(values).any(axis=0)]
        if values.shape[1] < max(5, self.rows.shape[1] / 2):
            return 0.0
        if ordered:
            values = ranked(values.ravel()).reshape(values.shape)
            apart, usual = (values[1:] - values[0]) ** 2, 2 * values.var()
        else:
            shares = np.unique(values, return_counts=True)[1] / values.size
            apart, usual = (values[1:] != values[0]).astype(float), 1 - (shares**2).sum()
        gain = apart[1] - apart[0]
        if gain.mean() <= STANDARD_ERRORS * gain.std() / len(gain) ** 0.5:
            return 0.0
        # Strangers who are far apart by luck must not count as likeness.
        return float((min(apart[1].mean(), usual) - apart[0].mean()) / usual)

    def always_agree(self, numbers: np.ndarray) -> bool:
        one, other = numbers[self.rows[:2]]
        return bool(np.isclose(one, other, rtol=0, atol=0, equal_nan=True).mean() >= 0.8)

    def never_agree(self, numbers: np.ndarray) -> bool:
        """Whether each value has one row at most for each of these, as a panel has for each period."""
        one, other = numbers[self.rows[:2]]
        expected = len(one) * ((np.unique(one, return_counts=True, equal_nan=False)[1] / len(one)) ** 2).sum() - 1
        return bool(expected >= FEWEST_EXPECTED and (one == other).sum() <= 0.02 * expected)


def runs_smoothly(level: np.ndarray, outcomes: np.ndarray) -> bool:
    """Whether neighbouring levels have far closer means than others, as the steps of a quantity do."""
    means = _means(level, outcomes)
    return bool((np.diff(means, axis=0) ** 2).mean() < 0.7 * means.var(axis=0).mean())


def _means(level: np.ndarray, outcomes: np.ndarray) -> np.ndarray:
    return np.column_stack([np.bincount(level, outcome) for outcome in outcomes.T]) / np.bincount(level)[:, None]


def outcome_likeness(level: np.ndarray, outcomes: np.ndarray) -> float:
    """The share of the outcomes' variation that lies between neighbouring levels, or 0 within the noise.

    This is the same question as `Pairs` asks. A yes-or-no outcome is faint, so here every row counts.
    """
    sizes, means = np.bincount(level), _means(level, outcomes)
    freedom = len(level) - len(sizes)
    within = ((outcomes - means[level]) ** 2).sum() / freedom
    weights = 1 / (1 / sizes[1:] + 1 / sizes[:-1])
    between = ((np.diff(means, axis=0) ** 2).sum(axis=1) * weights).mean()
    # Neighbouring differences overlap, which costs a third of their degrees of freedom.
    if not fdtrc(2 / 3 * len(weights), freedom, between / max(within, 1e-12)) < BY_CHANCE:
        return 0.0
    return float((between - within) / (2 * weights.mean()) / outcomes.var(axis=0).sum())
