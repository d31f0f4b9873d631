"""What the leading columns hold: distributions and violins."""

from collections.abc import Sequence
from itertools import islice

import numpy as np
import pandas as pd

from reportgen.analysis.association import explained_share
from reportgen.analysis.binning import Binned, bin_column
from reportgen.analysis.dataset import Dataset, Split
from reportgen.analysis.validation.counting import part_of
from reportgen.columns import FEWEST_SHOWN, Column
from reportgen.results.profile import Bin, Distribution, Histogram, Profile, TargetRates, Violin, Violins
from reportgen.rounding import round_edges, tidy
from reportgen.uncertainty import Blocks, sample_of

MOST_DISTRIBUTIONS = 5
MOST_VIOLINS = 4
MOST_VIOLIN_GROUPS = 5
VIOLIN_POINTS = 30
ROWS_FOR_VIOLINS = 30_000
FEWEST_IN_VIOLIN = 15


def profile(dataset: Dataset, split: Split, rates: tuple[TargetRates, ...], leading: Sequence[str]) -> Profile:
    columns = [dataset.column(name) for name in leading]
    violins, units = _violins(dataset, sample_of(split.train, ROWS_FOR_VIOLINS, 0), columns), split.units
    if len(split.train) + len(split.test) < len(dataset.y):  # a split by both entity and time leaves rows out
        used = np.union1d(split.train, split.test)
        dataset, units = part_of(dataset, used), units[used]
    blocks, task = Blocks(units), dataset.task
    overall = [task.mean_range(blocks.mean(task.outcome(dataset.y, k)), blocks.units) for k in range(task.outputs)]
    distributions = (_distribution(dataset, column) for column in columns[: 2 * MOST_DISTRIBUTIONS])
    return Profile(
        target=_distribution(dataset, dataset.column(dataset.target)),
        overall=tuple(overall),
        rates=rates,
        distributions=tuple(islice(filter(None, distributions), MOST_DISTRIBUTIONS)),
        violins=violins,
    )


def _is_measure(column: Column) -> bool:
    return column.showable and column.kind == "number" and column.distinct > 10


def _trimmed_ends(values: np.ndarray) -> tuple[float, float]:
    """The ends of the bulk, so that no axis gives away an extreme row."""
    tail = min(max(0.01, FEWEST_SHOWN / len(values)), 0.25)
    low, high = np.quantile(values, [tail, 1 - tail])
    return float(low), float(high)


def _quartiles(values: np.ndarray) -> tuple[float, ...]:
    quartiles = np.quantile(values, [0.25, 0.5, 0.75])
    # Rounded, since a median is some row's value. Years and the like keep their last digit.
    digits = 3 + int(np.clip(np.log10(max(abs(quartiles[1]), 1e-12) / max(np.ptp(quartiles), 1e-12)), 0, 3))
    return tuple(tidy(quartiles, digits).tolist())


def _distribution(dataset: Dataset, column: Column) -> Distribution | None:
    if _is_measure(column):
        values = dataset.frame[column.name].dropna().to_numpy()
        if len(values) < 4 * FEWEST_SHOWN:
            return None
        whole = bool((values[:10_000] % 1 == 0).all())
        low, high = _trimmed_ends(values)
        edges = round_edges(low, high + whole, int(np.clip(len(values) // 15, 4, 24)), whole)
        counts = np.histogram(np.clip(values, edges[0], edges[-1]), edges)[0]
        return Distribution(
            column.name, (), (), Histogram(tuple(edges.tolist()), tuple(counts.tolist())), _quartiles(values)
        )
    binned = bin_column(dataset.frame, column, np.arange(len(dataset.y)))
    if binned is None:
        return None
    counts = np.bincount(binned.codes + 1)[1:]
    named = counts[[group.kind == "level" for group in binned.bins]]
    if Bin("other") in binned.bins and 0 < named.sum() < counts.sum() / 2 and named.max() < 1.25 * named.min():
        return None  # many levels of one size: any few of them would say nothing
    order = (
        range(len(counts))
        if binned.ordered
        else np.lexsort(np.array([-counts, [b.kind != "level" for b in binned.bins]]))
    )
    return Distribution(column.name, tuple(binned.bins[at] for at in order), tuple(int(counts[at]) for at in order))


def _violins(dataset: Dataset, rows: np.ndarray, columns: Sequence[Column]) -> tuple[Violins, ...]:
    """Numbers by class (or the target by leading categories), then numbers by the category that parts them most."""
    measures, target = [column for column in columns if _is_measure(column)][:6], dataset.column(dataset.target)
    groups = {
        column.name: binned
        for column in [c for c in columns if c.kind != "date" and not _is_measure(c)][:15]
        if (binned := bin_column(dataset.frame, column, rows, MOST_VIOLIN_GROUPS))
    }
    values = {column.name: dataset.frame[column.name].to_numpy()[rows] for column in measures}
    if dataset.task.classes:
        first = [(name, target.name) for name in values][: MOST_VIOLINS - 1]
    else:
        first = [(target.name, name) for name in groups if target.showable][: MOST_VIOLINS - 1]

    def separation(pair: tuple[str, str]) -> float:
        known = ~np.isnan(values[pair[0]]) & (groups[pair[1]].codes >= 0)
        return explained_share(groups[pair[1]].codes[known], values[pair[0]][known, None]).share if known.any() else 0

    best = [max(((name, by) for by in groups), key=separation) for name in values if groups]
    pairs = first + sorted(best, key=separation, reverse=True)
    values[target.name] = dataset.y[rows]
    drawn = (
        _violin_set(name, values[name], by, _violin_groups(dataset, rows, by, values[name]))
        for name, by in pairs[: MOST_VIOLINS + 2]
    )
    return tuple(islice(filter(None, drawn), MOST_VIOLINS))


def _violin_groups(dataset: Dataset, rows: np.ndarray, by: str, values: np.ndarray) -> Binned:
    """The classes, or the levels in which the values differ most, of those with rows enough for a violin."""
    if by == dataset.target:
        return Binned(tuple(Bin("level", label) for label in dataset.task.classes), dataset.y[rows], False)
    level = pd.factorize(dataset.frame[by].array[rows])[0] + 1
    enough = np.bincount(level, ~np.isnan(values))[level] >= FEWEST_IN_VIOLIN
    outcome = np.where(enough, values, np.nan)
    binned = bin_column(dataset.frame, dataset.column(by), rows, MOST_VIOLIN_GROUPS, outcome=outcome)
    assert binned is not None
    return binned


def _violin_set(name: str, values: np.ndarray, by: str, groups: Binned) -> Violins | None:
    known = ~np.isnan(values) & (groups.codes >= 0)
    counts = np.bincount(groups.codes[known])
    shown = sorted(
        at for at in np.argsort(-counts, kind="stable")[:MOST_VIOLIN_GROUPS] if counts[at] >= FEWEST_IN_VIOLIN
    )
    if len(shown) < 2:
        return None
    low, high = _trimmed_ends(values[known])
    if high <= low:
        return None
    edges = round_edges(low, high, 20)
    grid, violins = np.linspace(edges[0], edges[-1], VIOLIN_POINTS), []
    for at in shown:
        inside = values[known & (groups.codes == at)]
        width = max(0.9 * min(inside.std(), high - low) * len(inside) ** -0.2, (grid[1] - grid[0]) * 0.8)
        density = np.exp(-0.5 * ((grid[:, None] - inside[:: 1 + len(inside) // 3000]) / width) ** 2).sum(axis=1)
        shape = (density / max(density.max(), 1e-12)).round(3)
        violins.append(Violin(groups.bins[at], len(inside), tuple(shape.tolist()), _quartiles(inside)))
    return Violins(name, by, tuple(grid.tolist()), tuple(violins))
