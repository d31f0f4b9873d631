"""Count a column into cells, and judge whether later rows fill them differently."""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import chdtrc, ndtri, rel_entr

from reportgen.columns import FEWEST_SHOWN, Column
from reportgen.related.names import comes_and_goes
from reportgen.results.changes import Aspect, Move, Shift, Snapshot
from reportgen.results.estimate import Estimate
from reportgen.rounding import tidy
from reportgen.tasks import METRICS

#: The chance that a quiet period reports any drift, over all columns and references together.
FALSE_ALARMS = 0.01
#: Sizes are population stability indexes. A shift of d standard deviations has about d squared.
SMALLEST_SIZE = 0.02
SMALLEST_TARGET_SIZE = 0.005
LARGE_SIZE = 0.25
#: As a share of the earlier score.
SMALLEST_SCORE_CHANGE = 0.01

MOST_LEVELS = 20
BUCKETS = 32


@dataclass(frozen=True)
class Contrast:
    """Today's rows, and the earlier columns to hold them against."""

    rows: pd.DataFrame
    reference: Sequence[Snapshot]
    runs_ago: int = 1
    #: The entity of each row, where rows repeat entities.
    units: np.ndarray | None = None


def snapshot(values: pd.Series, column: Column) -> Snapshot:
    present = values.dropna()
    empty = Snapshot(column.name, column.kind, column.used, "present", (0, 1), optional=comes_and_goes(column))
    # Dates move on by nature, so only their gaps are followed.
    if not column.showable or column.kind == "date" or len(present) < 4 * FEWEST_SHOWN:
        cells = empty
    elif column.kind == "number":
        edges = _round_edges(present.to_numpy(float))
        cells = replace(empty, cells="edges", edges=edges, counts=(1,) * (len(edges) + 2))
    elif present.nunique() <= MOST_LEVELS:
        levels = tuple(sorted(str(level) for level, rows in present.value_counts().items() if rows >= FEWEST_SHOWN))
        cells = replace(empty, cells="levels", levels=levels, counts=(1,) * (len(levels) + 2))
    else:
        # The commonest of many levels are partly lucky, and their fall next time would pass for drift.
        cells = replace(empty, cells="buckets", counts=(1,) * (BUCKETS + 1))
    return replace(cells, counts=tuple(np.bincount(_cell_of(values, cells), minlength=len(cells.counts)).tolist()))


def find_shifts(contrasts: Sequence[Contrast], columns: Iterable[Column], target: str) -> tuple[Shift, ...]:
    """The largest first. A column is named once, for the first contrast that shows it."""
    today = {column.name: column for column in columns}
    tests = [
        (contrast, _comparable(before, today[before.name]))
        for contrast in contrasts
        for before in contrast.reference
        if before.name in today
    ]
    shifts: dict[str, Shift] = {}
    for contrast, before in tests:
        cell = _cell_of(contrast.rows[before.name], before)
        counts = np.array([before.counts, np.bincount(cell, minlength=len(before.counts))], dtype=float)
        if _size(counts) < (SMALLEST_TARGET_SIZE if before.name == target else SMALLEST_SIZE):
            continue
        if _chance(counts / _design_effect(cell, contrast.units)) < FALSE_ALARMS / len(tests):
            shifts.setdefault(before.name, _describe(before, counts, contrast.runs_ago))
    return tuple(sorted(shifts.values(), key=lambda shift: -shift.size))


def judge_scores(metric: str, before: Estimate, after: Estimate, runs_ago: int) -> Move:
    """The two are taken as independent. Shared test rows only make the judgement more careful."""
    low, high = sorted((before, after), key=lambda score: score.value)
    noise = np.hypot(low.high - low.value, high.value - high.low) * ndtri(FALSE_ALARMS / 2) / ndtri(0.025)
    real = high.value - low.value > max(noise, SMALLEST_SCORE_CHANGE * abs(before.value))
    way = METRICS[metric].sign * (1 if high is after else -1)
    return Move(before, after, way if real else 0, runs_ago)


def _round_edges(values: np.ndarray) -> tuple[float, ...]:
    """Near the deciles, and rounded so that an edge is no row's value."""
    values = values[np.isfinite(values)]
    if not len(values):
        return ()
    bins = np.clip(len(values) // (4 * FEWEST_SHOWN), 2, 10)
    edges = np.quantile(values, np.arange(1, bins) / bins)
    lower = values[values < edges[0]]
    if edges[0] == values.max() and len(lower) >= FEWEST_SHOWN:
        edges = np.append(edges, np.median(lower))
    spread = np.ptp(edges) or values.std()
    if spread:
        edges = edges.round(1 - int(np.floor(np.log10(spread))))
    return tuple(tidy(np.unique(edges)).tolist())


def _comparable(before: Snapshot, column: Column) -> Snapshot:
    """Only gaps can be compared once a column is retyped or redacted."""
    if column.showable and column.kind != "date" and (column.kind == "number") == (before.kind == "number"):
        return before
    return replace(before, cells="present", counts=(before.counts[0], sum(before.counts[1:])), edges=(), levels=())


def _cell_of(values: pd.Series, cells: Snapshot) -> np.ndarray:
    if cells.cells == "present":
        return values.notna().to_numpy(int)
    if cells.cells == "edges":
        numbers = values.to_numpy(float)
        return np.where(np.isnan(numbers), 0, 1 + np.searchsorted(cells.edges, numbers))
    codes, levels = pd.factorize(values)
    if cells.cells == "levels":
        places = [2 + cells.levels.index(level) if level in cells.levels else 1 for level in map(str, levels)]
    else:
        places = [1 + zlib.crc32(str(level).encode()) % (len(cells.counts) - 1) for level in levels]
    return np.array([*places, 0])[codes]


def _size(counts: np.ndarray) -> float:
    """The population stability index, less what sampling alone adds to it."""
    counts = counts[:, counts.any(axis=0)]
    rows = counts.sum(axis=1, keepdims=True)
    # The same small share on both sides keeps an empty cell finite, whatever the two sizes are.
    before, after = counts / rows + 0.5 / rows.min()
    return float(((after - before) * np.log(after / before)).sum() - (counts.shape[1] - 1) * (1 / rows).sum())


def _chance(counts: np.ndarray) -> float:
    """A G-test, which holds further into the tail than chi-squared does when cells are thin."""
    counts = counts[:, counts.any(axis=0)]
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    return float(chdtrc(counts.shape[1] - 1, 2 * rel_entr(counts, expected).sum()))


def _design_effect(cell: np.ndarray, units: np.ndarray | None) -> float:
    """How many rows are worth one independent row, in the direction where entities differ most."""
    if units is None:
        return 1.0
    unit, cell = pd.factorize(units)[0], pd.factorize(cell)[0]
    table = np.zeros((unit.max() + 1, cell.max() + 1))
    np.add.at(table, (unit, cell), 1)
    totals = table.sum(axis=0)
    residuals = (table - np.outer(table.sum(axis=1), totals) / len(cell)) / np.sqrt(totals)
    # Where one cell holds every row, nothing shows how entities differ: assume the worst.
    worst = (table**2).sum() / len(cell)
    return max(1.0, float(np.linalg.eigvalsh(residuals.T @ residuals)[-1] if len(totals) > 1 else worst))


def _describe(before: Snapshot, counts: np.ndarray, runs_ago: int) -> Shift:
    shares, size = counts / counts.sum(axis=1, keepdims=True), _size(counts)
    cell = np.arange(shares.shape[1])

    def told(aspect: Aspect, value: float | str | None, inside: np.ndarray) -> Shift:
        then, now = shares[:, inside].sum(axis=1).tolist()
        return Shift(before.name, aspect, value, then, now, size, runs_ago)

    ways = [told("gaps", None, cell == 0)]
    ways += [told("above", edge, cell >= place) for place, edge in enumerate(before.edges, 2)]
    ways += [told("level", level, cell == place) for place, level in enumerate(before.levels, 2)]
    if before.cells == "levels":
        ways.append(told("other", None, cell == 1))
    if before.cells == "buckets":
        ways.append(told("mix", None, (cell > 0) & (shares[1] > shares[0])))
    # Of equal and opposite moves, gaps and then a rise are the easier to read.
    return max(ways, key=lambda w: (round(abs(w.after - w.before), 9), w.aspect == "gaps", w.after > w.before))
