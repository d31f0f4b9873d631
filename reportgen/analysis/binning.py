"""A column's values in a few readable groups. Every value that a page shows has passed through here."""

import re
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from reportgen.analysis.association import explained_share
from reportgen.analysis.features.inputs import days_since_1970
from reportgen.columns import FEWEST_SHOWN, Column
from reportgen.results.profile import Bin
from reportgen.rounding import round_edges, round_step, tidy

FIRST_NUMBER = re.compile(r"\d+(?:\.\d+)?")
ROWS_FOR_EDGES = 50_000
#: A group with a smaller share of the rows is never singled out.
LEAST_SHARE = 0.005
#: A level with this share of the rows is named, whatever its outcome.
LARGE_SHARE = 0.2


@dataclass(frozen=True)
class Binned:
    bins: tuple[Bin, ...]
    #: Each row's place in `bins`, or -1 where its values are too rare to show even when pooled.
    codes: np.ndarray
    #: Whether the order of the bins means something.
    ordered: bool


def bin_column(
    frame: pd.DataFrame,
    column: Column,
    rows: np.ndarray,
    most: int = 8,
    most_levels: int | None = None,
    outcome: np.ndarray | None = None,
) -> Binned | None:
    """None for a column whose values may not be shown. Every bin holds at least FEWEST_SHOWN rows.

    With an `outcome` for each of the rows, the bins are those that show it best. No test of it may then use them.
    """
    if not column.showable:
        return None
    values = frame[column.name].array[rows]
    if column.kind == "number":
        bins, codes = _bin_numbers(np.asarray(values, float), most, outcome)
    elif column.kind == "date":
        bins, codes = _bin_dates(days_since_1970(values), most)
    else:
        bins, codes = _bin_levels(values, most_levels or most, outcome)
    picked = outcome is not None and Bin("other") in bins
    ordered = column.kind != "category" or (not picked and _numbers_in([b.label for b in bins if b.label]) is not None)
    blank = np.asarray(pd.isna(values))
    extra = []
    if column.marks:
        marks = frame[column.marks].array[rows]
        commonest = pd.Series(marks[blank]).value_counts().head(2)
        extra = [(Bin("level", str(mark)), blank & (marks == mark)) for mark in commonest.index]
    for group, inside in [*extra, (Bin("blank"), blank)]:
        inside = inside & (codes < 0)
        if inside.sum() >= FEWEST_SHOWN:
            codes[inside] = len(bins)
            bins.append(group)
    return Binned(tuple(bins), codes, ordered) if bins else None


def well_filled(outcomes: np.ndarray) -> float:
    """The rows that a level needs before its mean says something.

    That grows with the kurtosis: a rare outcome must be expected once, and one wild value must not carry a level.
    """
    squares = (outcomes - outcomes.mean(axis=0)) ** 2
    kurtosis = (squares**2).mean(axis=0).sum() / max((squares.mean(axis=0) ** 2).sum(), 1e-300)
    return float(max(FEWEST_SHOWN, LEAST_SHARE * len(outcomes), kurtosis))


def _telling_levels(codes: np.ndarray, outcome: np.ndarray) -> np.ndarray:
    """The well-filled levels: the large ones, then the highest and lowest in turn. Empty if chance explains them."""
    known = (codes >= 0) & ~np.isnan(outcome)
    codes, outcome = codes[known], outcome[known]
    counts = np.bincount(codes)
    filled = np.flatnonzero(counts >= well_filled(outcome)) if known.any() else counts
    inside = np.isin(codes, filled)
    if len(filled) < 2 or (found := explained_share(codes[inside], outcome[inside, None])).p_value > 0.01:
        return filled[:0]
    # Empirical Bayes: the less the levels differ, the more a small one is drawn toward the mean.
    shrunken = np.bincount(codes, outcome - outcome.mean())[filled] / (counts[filled] + 1 / found.share - 1)
    rising = filled[np.argsort(shrunken, kind="stable")]
    return np.append(filled[counts[filled] >= LARGE_SHARE * len(codes)], np.column_stack([rising[::-1], rising]))


def _numbers_in(labels: list[str]) -> list[float] | None:
    """The first number of each label, if that puts them in an order: not so for A1, B1 and C1."""
    found = [FIRST_NUMBER.search(label.replace(",", "")) for label in labels]
    numbers = [float(number[0]) for number in found if number]
    # "<5" and "5-9" share a number, and so may the last two.
    return numbers if len(numbers) == len(labels) and len(set(numbers)) > 0.6 * len(labels) else None


def _bin_levels(values: pd.Categorical, most: int, outcome: np.ndarray | None) -> tuple[list[Bin], np.ndarray]:
    counts, labels = np.bincount(values.codes[values.codes >= 0], minlength=len(values.categories)), values.categories
    named, all_fit = np.argsort(-counts, kind="stable"), np.count_nonzero(counts) <= most
    if outcome is not None and not all_fit:
        named = pd.unique(np.append(_telling_levels(values.codes, outcome), named))
    named = named[: most if all_fit else most - 1]
    named = np.sort(named[counts[named] >= FEWEST_SHOWN])
    if not values.ordered and (numbers := _numbers_in([str(labels[level]) for level in named])):
        named = named[np.argsort(numbers, kind="stable")]
    bins = [Bin("level", str(labels[level])) for level in named]
    pooled = counts.sum() - counts[named].sum() >= FEWEST_SHOWN
    lookup = np.full(len(labels) + 1, len(bins) if pooled else -1)
    lookup[named], lookup[-1] = np.arange(len(named)), -1
    return bins + [Bin("other")] * int(pooled), lookup[values.codes]


def _bin_numbers(values: np.ndarray, most: int, outcome: np.ndarray | None) -> tuple[list[Bin], np.ndarray]:
    known = _some_known(values)
    if len(known) < FEWEST_SHOWN:
        return [], np.full(len(values), -1)
    distinct, counts = np.unique(known, return_counts=True)
    whole = bool((distinct % 1 == 0).all())
    if len(distinct) <= most:
        cuts = distinct[1:][counts[1:] >= FEWEST_SHOWN]
    elif counts[0] > 0.25 * len(known):  # mostly zero: that value stands alone
        rest = known[counts[0] :]
        after = distinct[0] + 1 if whole else np.nextafter(distinct[0], np.inf)
        cuts = np.unique([after, *[cut for cut in _round_cuts(rest, most - 1, whole) if cut > rest[0]]])
    else:
        cuts = _round_cuts(known, most, whole)
    cuts = _merge_thin(cuts, known)
    if outcome is not None and len(distinct) > most and ((outcome == 0) | (outcome == 1)).all():
        rarer = outcome == (outcome.mean() < 0.5)
        cuts = _split_ends(cuts, known, _some_known(values[rarer]), float(rarer.mean()), most, whole)
    starts = np.searchsorted(known, [-np.inf, *cuts, np.inf])
    bins = []
    for (low, high), (start, end) in zip(pairwise([None, *cuts.tolist(), None]), pairwise(starts), strict=True):
        if known[start] == known[end - 1]:
            bins.append(Bin("value", low=float(known[start]), whole=whole))
            continue
        if low is None and high is not None and whole and counts[0] >= FEWEST_SHOWN and distinct[0] in (0, 1):
            low = float(distinct[0])
        after_spike = start > 0 and low == np.nextafter(known[start - 1], np.inf)
        bins.append(Bin("range", low=float(known[start - 1]) if after_spike else low, high=high, whole=whole))
    return bins, np.where(np.isnan(values), -1, np.searchsorted(cuts, values, "right"))


def _round_cuts(known: np.ndarray, most: int, whole: bool) -> np.ndarray:
    """Equal steps where they spread the rows well, and otherwise quantiles moved to round numbers."""
    low, high = known[int(0.02 * len(known))], known[int(0.98 * len(known))]
    cuts = round_edges(low, high, most, whole)[1:-1]
    if 4 <= len(cuts) <= most and _counts(cuts, known).max() < 0.45 * len(known):
        return cuts
    marks = known[(np.linspace(0.02, 0.98, most) * len(known)).astype(int)]
    gaps = np.minimum(np.diff(marks)[:-1], np.diff(marks)[1:])
    steps = [
        max(round_step(gap / 2.5) if gap > 1e-12 * abs(mark) else 0, whole)
        for gap, mark in zip(gaps, marks[1:], strict=False)
    ]
    rounded = [round(mark / step) * step for mark, step in zip(marks[1:-1], steps, strict=True) if step]
    return np.unique(tidy(np.array(rounded)))


def _split_ends(
    cuts: np.ndarray, known: np.ndarray, events: np.ndarray, rate: float, most: int, whole: bool
) -> np.ndarray:
    """Halve an end bin while a rare outcome gathers in it. `events` are the values of the rows with that outcome."""
    for end in (0, -1) * 4 if len(cuts) and len(events) >= 30 else ():
        rows, held = _counts(cuts, known)[end], _counts(cuts, events)[end] / len(events)
        lift = held * len(known) / rows
        if held < 1 / 3 or not 2 < lift < 0.5 / rate or rows < max(60, 4 * LEAST_SHARE * len(known)):
            continue
        middle = known[-rows // 2 if end else rows // 2]
        if (gap := abs(middle - cuts[end])) > 1e-9 * abs(middle):
            step = max(round_step(gap / 2.5), whole)
            cuts = _merge_thin(np.union1d(cuts, tidy(np.array([round(middle / step) * step]))), known)
        if len(cuts) >= most:  # make room where the outcome is scarcest
            scarce = _counts(cuts, events) / _counts(cuts, known)
            cuts = np.delete(cuts, (scarce[:-1] + scarce[1:]).argmin())
    return cuts


def _counts(cuts: np.ndarray, rising: np.ndarray) -> np.ndarray:
    return np.diff(np.searchsorted(rising, [-np.inf, *cuts, np.inf]))


def _merge_thin(cuts: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Drop cuts until every bin has enough rows to show, and to say something."""
    fewest = max(FEWEST_SHOWN, min(len(known) // 100, 30))
    while len(cuts):
        counts = _counts(cuts, known)
        thinnest = int(counts.argmin())
        if counts[thinnest] >= fewest:
            break
        toward_left = thinnest == len(cuts) or (thinnest > 0 and counts[thinnest - 1] < counts[thinnest + 1])
        cuts = np.delete(cuts, thinnest - int(toward_left))
    return cuts


def _bin_dates(days: np.ndarray, most: int) -> tuple[list[Bin], np.ndarray]:
    known = _some_known(days)
    if len(known) < FEWEST_SHOWN:
        return [], np.full(len(days), -1)
    first, last = (np.datetime64(int(known[int(share * len(known))]), "D") for share in (0.01, 0.99))
    span = (last - first).astype(int)
    unit = "Y" if span > 3 * 365 else "M" if span > 80 else "D"
    start, end = (int(day.astype(f"datetime64[{unit}]").astype(int)) for day in (first, last))
    step = next((s for s in (1, 2, 3, 6, 12) if s * most > end - start), 12) if unit == "M" else 0
    step = step or max(1, int(round_step((end - start + 1) / (most - 1))))
    starts = np.arange(start // step * step + step, end + 1, step).astype(f"datetime64[{unit}]")
    cuts = _merge_thin(days_since_1970(starts), known)
    bins = [Bin("period", unit, low, high) for low, high in pairwise([None, *cuts.tolist(), None])]
    return bins, np.where(np.isnan(days), -1, np.searchsorted(cuts, days, "right"))


def _some_known(values: np.ndarray) -> np.ndarray:
    known = values[~np.isnan(values)]
    return np.sort(known[:: max(1, len(known) // ROWS_FOR_EDGES)])
