"""Dates that the outcome sets, such as the day on which a booking was closed.

They are leaks, and they must not order a forward split either.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations, islice, product

import numpy as np

from reportgen.analysis.dataset import Dataset
from reportgen.analysis.validation.counting import FEWEST_TO_BE_SURE, Target, as_numbers, beyond_commonest
from reportgen.reading.periods import calendar_numbers

#: From this skill on, a column is in doubt.
DOUBTFUL = 0.95
#: A date needs no exact match, since an outcome can fall on the very day that it is compared with.
SET_BY_OUTCOME = 0.985
MOST_DATES = 12
#: A rarer class may honestly belong to one short spell.
COMMON_CLASS = 0.1


@dataclass(frozen=True)
class OutcomeDate:
    column: str
    #: The date, or the year, month and day, from which its distance tells the target. Empty where it does so alone.
    against: tuple[str, ...]
    skill: float
    certain: bool


def outcome_dates(dataset: Dataset, names: list[str], target: Target) -> list[OutcomeDate]:
    """Which of the named date columns give the target away."""
    dates = {name: as_numbers(dataset.frame[name]) for name in names[:MOST_DATES]}
    found: dict[str, OutcomeDate] = {}
    for name, against, days in _distances(dataset, dates):
        known = ~np.isnan(days)
        if any(other in found and found[other].certain for other in (name, *against)):
            continue
        if known.mean() < 0.3 or beyond_commonest(target.y[known]) < FEWEST_TO_BE_SURE:
            continue
        within = target.where(known)
        skill = _skill(within, days[known])
        if skill >= DOUBTFUL - 0.15 and against and _is_the_target(within, days[known]):
            found[name] = OutcomeDate(name, against, 1.0, True)
        elif skill >= DOUBTFUL:
            found[name] = OutcomeDate(name, against, skill, bool(target.task.classes) and skill >= SET_BY_OUTCOME)
    return list(found.values())


def _skill(target: Target, days: np.ndarray) -> float:
    """Of several classes, one may set the date while the others leave it alone."""
    skill = target.skill(days, ordered=True)
    if len(target.task.classes) <= 2:
        return skill
    common = np.flatnonzero(np.bincount(target.y) >= max(COMMON_CLASS * len(days), FEWEST_TO_BE_SURE))
    of_one = max((replace(target, y=(target.y == n).astype(int)).skill(days, ordered=True) for n in common), default=0)
    return max(skill, of_one) if of_one >= SET_BY_OUTCOME else skill


def _is_the_target(target: Target, days: np.ndarray) -> bool:
    rounded = not target.task.classes and np.corrcoef(days, target.y)[0, 1] ** 2 > 0.998
    return bool(rounded or target.follows_order(days))


def _distances(dataset: Dataset, dates: dict[str, np.ndarray]) -> Iterator[tuple[str, tuple[str, ...], np.ndarray]]:
    if dataset.task.classes:  # a number may follow the calendar closely and honestly
        yield from ((name, (), days) for name, days in dates.items())
    for one, other in combinations(dates, 2):
        suspect, anchor = (one, other) if _follows(dates[one], dates[other]) else (other, one)
        yield suspect, (anchor,), dates[suspect] - dates[anchor]
    for parts, days in islice(_dates_in_parts(dataset), MOST_DATES if dates else 0):
        yield from ((name, parts, dates[name] - days) for name in dates)


def _follows(one: np.ndarray, other: np.ndarray) -> bool:
    """Whether `one` was set from `other`: it comes later, or else a delay has widened its span."""
    both = ~np.isnan(one - other)
    if not both.any():
        return False
    one, other = one[both], other[both]
    if max((one > other).mean(), (one < other).mean()) > 0.9:
        return bool(np.median(one - other) > 0)
    return bool(np.ptp(one) > np.ptp(other))


def _dates_in_parts(dataset: Dataset) -> Iterator[tuple[tuple[str, ...], np.ndarray]]:
    """Every date that a year, a month and a day column could spell, judged by their values."""
    numbers = {c.name: calendar_numbers(dataset.frame[c.name]) for c in dataset.columns if c.name != dataset.target}

    def within(low: int, high: int, reaching: int) -> list[str]:
        return [n for n, v in numbers.items() if low <= v.min() and reaching <= v.max() <= high and not (v % 1).any()]

    for parts in product(within(1900, 2100, 1900), within(1, 12, 6), within(1, 31, 28)):
        year, month, day = (numbers[name].to_numpy(float) for name in parts)
        first = np.nan_to_num((year - 1970) * 12 + month - 1).astype("int64").astype("datetime64[M]")
        yield parts, first.astype("datetime64[D]").astype(float) + day - 1 + 0 * (year + month)
