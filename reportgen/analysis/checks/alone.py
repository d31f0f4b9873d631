"""One column that gives the target away: by its values, or by whether it has one."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import gammaln

from reportgen.analysis.validation.counting import (
    FEWEST_TO_BE_SURE,
    SLIPS,
    Target,
    as_numbers,
    beyond_commonest,
    is_ordered,
)
from reportgen.analysis.validation.outcome_dates import DOUBTFUL

#: A sign that comes with one outcome only must be this unlikely by chance.
BY_CHANCE = 1e-9
#: The share of that outcome's rows that the sign must mark, to be in doubt.
SOME, HALF = 0.2, 0.5
#: The skill from which a column with one value for each class may be a copy with slips.
MISCOPIED = 0.93


@dataclass(frozen=True)
class Giveaway:
    #: "exact", "bands", "blank", "one_outcome" or "strong".
    kind: str
    certain: bool
    #: The column's skill alone or, for "blank" and "one_outcome", the share of the outcome's rows that it marks.
    strength: float


def giveaway(values: pd.Series, target: Target) -> Giveaway | None:
    numbers, ordered = as_numbers(values), is_ordered(values)
    blank = np.isnan(numbers)
    if blank.all():
        return None
    by_blank = _by_blank(blank, target, dated=values.dtype.kind == "M") if blank.any() else None
    if by_blank and by_blank.certain:
        return by_blank
    skill = target.skill(numbers, ordered)
    filled, within = numbers[~blank], target.where(~blank)
    telling = blank.any() and beyond_commonest(within.y) >= FEWEST_TO_BE_SURE
    where_filled = within.skill(filled, ordered) if telling else 0.0 if blank.any() else skill
    if _exact(filled, ordered, within, where_filled) or (
        blank.any() and skill > 0.9 and target.follows_levels(numbers)
    ):
        return Giveaway("exact", True, 1.0)
    if not target.task.classes and where_filled > 0 and within.is_cut_by(filled):
        return Giveaway("bands", True, skill)
    by_value = _by_value(numbers, target)
    if by_value and by_value.certain:
        return by_value
    like_target = len(np.unique(filled)) == len(target.task.classes)
    if skill >= (MISCOPIED if like_target else DOUBTFUL) or (where_filled >= DOUBTFUL and blank.mean() < 0.7):
        return Giveaway("strong", False, max(skill, where_filled))
    return by_blank or by_value


def _exact(numbers: np.ndarray, ordered: bool, target: Target, skill: float) -> bool:
    if len(numbers) < 2 * FEWEST_TO_BE_SURE or not np.ptp(target.y):
        return False
    if skill < 0.75 and not (ordered and abs(_rank_correlation(numbers, target.y)) > 0.99):
        return False
    return target.follows_levels(numbers) or (ordered and target.follows_order(numbers))


def _rank_correlation(numbers: np.ndarray, y: np.ndarray) -> float:
    """On the first rows. A long tail can hide an exact match from the skill, but not from the ranks."""
    return float(np.corrcoef(numbers[:200].argsort().argsort(), y[:200].argsort().argsort())[0, 1])


def _by_blank(blank: np.ndarray, target: Target, dated: bool) -> Giveaway | None:
    """A refund date that only those who left have. For a numeric target, the outcome is its commonest value."""
    found = []
    for outcome in _outcomes(target):
        for sign, is_filled in ((~blank, True), (blank, False)):
            marked = _marks(sign, outcome)
            if marked >= 0.98 or (marked >= SOME and (is_filled or marked >= HALF) and outcome.mean() <= 0.6):
                enough = min((sign & outcome).sum(), (~outcome).sum()) >= FEWEST_TO_BE_SURE / 2
                certain = enough and (marked >= 0.9 or (dated and is_filled))
                found.append(Giveaway("blank", bool(certain), marked))
            elif _nearly_marks(sign, outcome):
                found.append(Giveaway("blank", False, float(sign[outcome].mean())))
    return max(found, key=lambda leak: (leak.certain, leak.strength), default=None)


def _outcomes(target: Target) -> list[np.ndarray]:
    if target.task.classes:
        return [target.y == number for number in np.unique(target.y)]
    values, counts = np.unique(target.y, return_counts=True)
    commonest = target.y == values[counts.argmax()]
    return [commonest, ~commonest] if commonest.mean() >= 0.1 else []


def _by_value(numbers: np.ndarray, target: Target) -> Giveaway | None:
    """An amount that is 0, or a status that is "open", for all but those with one outcome."""
    level = pd.factorize(numbers, use_na_sentinel=False)[0]
    rows = np.bincount(level)
    if rows.max() < FEWEST_TO_BE_SURE:
        return None
    unusual, many_values, best = level != rows.argmax(), len(rows) >= FEWEST_TO_BE_SURE, None
    for outcome in (outcome for outcome in _outcomes(target) if outcome.mean() <= 0.6):
        marked = _marks(unusual, outcome)
        if marked >= 0.98 and (len(target.task.classes) == 2 or (target.task.classes and len(rows) > 2)):
            return Giveaway("exact", True, marked)
        if len(target.task.classes) == 2:
            pure = (np.bincount(level, outcome) == rows) & (rows >= 2 * FEWEST_TO_BE_SURE)
            marked = max(marked, _marks(pure[level], outcome))
        if marked >= (SOME if many_values else HALF if len(target.task.classes) == 2 else 0.9):
            best = Giveaway("one_outcome", False, marked)
    return best


def _nearly_marks(sign: np.ndarray, outcome: np.ndarray) -> bool:
    """Records are seldom perfect: a few rows lack the sign, and a few others bear it."""
    if min(outcome.sum(), (~outcome).sum()) < FEWEST_TO_BE_SURE:
        return False
    return bool(min(sign[outcome].mean(), (~sign)[~outcome].mean()) >= MISCOPIED and outcome[sign].mean() >= 0.85)


def _marks(sign: np.ndarray, outcome: np.ndarray) -> float:
    """The share of the outcome's rows that bear the sign, or 0 if other rows bear it too or luck could explain it."""
    hits, rows, size = int((sign & outcome).sum()), int(outcome.sum()), len(outcome)
    if sign.sum() - hits > 2.5 * SLIPS * min(hits, size - rows):
        return 0.0
    by_luck = gammaln(rows + 1) - gammaln(rows - hits + 1) - gammaln(size + 1) + gammaln(size - hits + 1)
    return hits / rows if by_luck < np.log(BY_CHANCE) else 0.0
