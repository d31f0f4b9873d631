"""Finding the date along which the target moves."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import fdtrc

from reportgen.analysis.dataset import Dataset
from reportgen.analysis.validation.counting import Target, as_numbers, beyond_commonest, part_of, ranked
from reportgen.analysis.validation.hashing import lowest, occurrences
from reportgen.analysis.validation.likeness import Pairs
from reportgen.analysis.validation.outcome_dates import outcome_dates
from reportgen.reading import hints
from reportgen.reading.days import read_day
from reportgen.reading.periods import years_of

SAMPLE = 20_000
#: A trend shows best in a few long periods, and a season or a spell in many short ones.
PERIODS = (3, 12, 48)
BY_CHANCE = 0.001
#: The least share of the target's variation that the period must explain.
LEAST_MOVEMENT = 0.004
FEWEST_DATES, LEAST_FILLED = 4, 0.8
MOST_LINKS, LINK_ROWS = 30, 5_000
#: Dates in no order over more days than this are births or years of building.
LONGEST_RECORD = 25 * 365
NO_CLOCK = ("target", "other_target", "dropped")


@dataclass(frozen=True)
class Trend:
    #: None where the target moves along the rows of the file.
    column: str | None
    #: Whether this dates the rows themselves, and not a milestone such as a sign-up.
    dates_rows: bool
    moves: bool


def find_trend(dataset: Dataset, keys: np.ndarray, units: np.ndarray | None) -> Trend:
    """The likeliest order in time. Rows that share one of `units` are not separate pieces of evidence."""
    rows = lowest(keys, SAMPLE)
    sample, unit = part_of(dataset, rows), np.arange(len(rows)) if units is None else units[rows]
    outcomes = ranked(sample.task.outcomes(sample.y))
    trends = [
        Trend(name, dates_rows, _moves(days, outcomes, unit) or _links_move(sample, days, outcomes, unit))
        for name, days, dates_rows in _clocks(sample, rows, unit)
    ]
    runs = np.count_nonzero(np.diff(sample.y[np.argsort(rows)])) + 1
    sorted_by_target = runs <= 2 * len(sample.task.classes) or abs(np.corrcoef(rows, outcomes[:, 0])[0, 1]) > 0.995
    trends.append(Trend(None, False, not sorted_by_target and _moves(rows.astype(float), outcomes, unit)))
    return max(trends, key=lambda trend: (trend.moves, trend.dates_rows))


def _clocks(sample: Dataset, places: np.ndarray, unit: np.ndarray) -> list[tuple[str, np.ndarray, bool]]:
    """Each column's days, and whether it dates the rows: first those that order the file, then the latest."""
    names = [c.name for c in sample.columns if c.kind == "date" and c.reason not in NO_CLOCK and c.recipe is None]
    leaking = {date.column for date in outcome_dates(sample, names, Target.of(sample, unit))}
    clocks, order = [], {}
    for name, days, form in _readings(sample):
        known = ~np.isnan(days)
        if name in leaking or known.mean() < LEAST_FILLED or len(np.unique(days[known])) < FEWEST_DATES:
            continue
        in_order = abs(np.corrcoef(ranked(days[known]), places[known])[0, 1]) > 0.95
        lifetimes = np.ptp(np.quantile(days[known], [0.02, 0.98])) > LONGEST_RECORD
        # A year for which each country or store has one row is the rows' own, as one that orders the file is.
        in_order |= (lifetimes or form == "years") and not in_order and _is_panel_period(sample, name, days)
        if (in_order or not lifetimes or hints.names_the_time(name)) and not _is_an_age(sample, days):
            # A bare year is as often a car's or a film's as the row's.
            milestone = hints.names_a_milestone(name) or form == "years"
            clocks.append(
                (name, days, not milestone or bool(in_order and not (lifetimes and hints.names_a_milestone(name))))
            )
            order[name] = (milestone, form != "dates", not in_order, -np.median(days[known]))
    return sorted(clocks, key=lambda clock: order[clock[0]])


def _readings(sample: Dataset) -> Iterator[tuple[str, np.ndarray, str]]:
    """Every way in which a column may tell the time, in days, as "dates", "unread" dates, "periods" or "years"."""
    for column in (c for c in sample.columns if c.reason not in NO_CLOCK and c.recipe is None):
        if column.reason == "ambiguous_dates" and column.marks:
            written = sample.frame[column.marks].cat
            orders = np.array([read_day(text) for text in [*written.categories, ""]])
            yield from ((column.name, days[written.codes], "unread") for days in orders.T)
        elif column.kind == "date":
            yield column.name, as_numbers(sample.frame[column.name]), "dates"
        elif (
            column.distinct > 1
            and column.kind != "boolean"
            and (years := years_of(sample.frame, column.name)) is not None
        ):
            yield column.name, (years - 1970) * 365.25, "periods" if np.nansum(years % 1) else "years"


def _is_panel_period(sample: Dataset, name: str, days: np.ndarray) -> bool:
    others = [c for c in sample.columns if c.name != name and c.kind in ("id", "category", "number")]
    repeating = [c for c in others if c.distinct > 2 and sample.frame[c.name].nunique() <= len(days) / 2]
    levels = (pd.factorize(sample.frame[c.name], use_na_sentinel=False)[0] for c in repeating[:MOST_LINKS])
    return any(Pairs(level).never_agree(days) for level in levels if level.any())


def _is_an_age(sample: Dataset, days: np.ndarray) -> bool:
    """Whether a column counts up from this date to one day for all rows, as an age or a tenure does."""
    numbers = sample.frame[[c.name for c in sample.features if c.kind == "number"]].iloc[:1000]
    numbers = numbers.loc[:, (numbers.nunique() > 2) & (numbers.min() >= 0) & (numbers.count() > len(numbers) / 2)]
    with np.errstate(invalid="ignore", divide="ignore"):
        return bool((numbers.corrwith(pd.Series(days[:1000])) < -0.995).any())


def _links_move(sample: Dataset, days: np.ndarray, outcomes: np.ndarray, unit: np.ndarray) -> bool:
    """The target's level can hold still while what goes with it changes."""
    names = [column.name for column in sample.features if column.kind in ("number", "boolean")][:MOST_LINKS]
    outcome = outcomes[:, outcomes.var(axis=0).argmax()]
    rows = np.flatnonzero((occurrences(unit) == 0) & ~np.isnan(days))[:LINK_ROWS]
    if not names or beyond_commonest(outcome[rows]) < 50:
        return False
    columns = np.nan_to_num(ranked(np.column_stack([as_numbers(sample.frame[name])[rows] for name in names])), nan=0.5)
    links = (columns - columns.mean(axis=0)) * (outcome[rows] - outcome[rows].mean())[:, None]
    return _differs_by_period(days[rows], links, PERIODS[:1], BY_CHANCE / 10)


def _moves(moments: np.ndarray, outcomes: np.ndarray, unit: np.ndarray) -> bool:
    """Between units, by one row of each, or within them."""
    known = ~np.isnan(moments)
    moments, outcomes, unit = moments[known], outcomes[known], unit[known]
    first = occurrences(unit) == 0
    if _differs_by_period(moments[first], outcomes[first]):
        return True
    if first.all():
        return False
    within = outcomes - pd.DataFrame(outcomes).groupby(unit).transform("mean").to_numpy()
    spread = pd.Series(moments).groupby(unit).transform("std").to_numpy() > 0.2 * moments.std()
    return _differs_by_period(moments[spread], within[spread].round(12))


def _differs_by_period(
    moments: np.ndarray, outcomes: np.ndarray, counts: tuple[int, ...] = PERIODS, chance: float = BY_CHANCE
) -> bool:
    """Analysis of variance for each outcome, where the periods are long enough for it to hold."""
    for outcome in outcomes.T:
        telling, centred = beyond_commonest(outcome), outcome - outcome.sum() / max(len(outcome), 1)
        for periods in (count for count in counts if telling >= 4 * count):
            edges = np.quantile(moments, np.arange(1, periods) / periods)
            period = np.unique(np.searchsorted(edges, moments), return_inverse=True)[1]
            between, within = period.max(), len(period) - period.max() - 1
            share = (np.bincount(period, centred) ** 2 / np.bincount(period)).sum() / (centred**2).sum()
            ratio = share * within / max((1 - share) * between, 1e-12)
            beyond_chance = fdtrc(between, within, ratio) < chance / outcomes.shape[1]
            if beyond_chance and share - between / len(period) >= LEAST_MOVEMENT:
                return True
    return False
