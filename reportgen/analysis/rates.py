"""How the target moves with each column: the figures behind the target-rate plots and --by."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from reportgen.analysis.association import Association, explained_share
from reportgen.analysis.binning import LEAST_SHARE, Binned, bin_column, well_filled
from reportgen.analysis.dataset import Dataset, Split
from reportgen.columns import FEWEST_SHOWN, resolve_names
from reportgen.errors import InputError
from reportgen.results.profile import BinRate, Group, Groups, TargetRates
from reportgen.tasks import METRICS, Scored, Task
from reportgen.uncertainty import Blocks, ratio, sample_of

MOST_CHARTED = 6
DRIVERS_CHARTED = 3
MOST_LEVELS = 12
ROWS_FOR_RANKING = 30_000


def rank_columns(dataset: Dataset, split: Split) -> dict[str, Association]:
    """The showable features, strongest first, judged on training rows."""
    rows = sample_of(split.train, ROWS_FOR_RANKING, 0)
    outcomes, found = dataset.task.outcomes(dataset.y[rows]), {}
    fewest = well_filled(outcomes)
    for column in dataset.features:
        # Every well-filled level counts, though a chart has room for only some.
        filled = (
            (dataset.frame[column.name].array[rows].value_counts() >= fewest).sum() if column.kind == "category" else 0
        )
        binned = bin_column(dataset.frame, column, rows, most_levels=max(MOST_LEVELS, filled + 1))
        if binned and len(binned.bins) > 1:
            shown = binned.codes >= 0
            found[column.name] = explained_share(binned.codes[shown], outcomes[shown])
    return dict(sorted(found.items(), key=lambda item: -item[1].share))


def target_rates(
    dataset: Dataset, split: Split, ranked: dict[str, Association], drivers: Sequence[str] = ()
) -> tuple[TargetRates, ...]:
    """For the first `drivers` and the strongest other columns, strongest first, on all training rows."""
    clear = {name for name, one in ranked.items() if one.p_value < 0.05 / len(ranked)}
    charted = list(dict.fromkeys([*(name for name in drivers[:DRIVERS_CHARTED] if name in clear), *ranked]))
    blocks, y, found = Blocks(split.units[split.train]), dataset.y[split.train], []
    for name in sorted(charted[:MOST_CHARTED], key=list(ranked).index):
        association = ranked[name]
        outcome = dataset.task.outcome(y, association.output)
        binned = bin_column(dataset.frame, dataset.column(name), split.train, most_levels=MOST_LEVELS, outcome=outcome)
        assert binned is not None
        bins = _bin_rates(binned, outcome, blocks, dataset.task)
        if not binned.ordered:
            bins.sort(key=lambda one: (one.bin.kind != "level", -one.rate.value))
        highest, lowest = _extremes(bins, len(y))
        real = name in clear and _apart(highest, lowest)
        if real:
            ends = (_to_the_end(one, bins, binned, other) for one, other in ((highest, lowest), (lowest, highest)))
            high, low = (_bin_rates(end, outcome, blocks, dataset.task)[0] for end in ends)
            highest, lowest = (high, low) if _apart(high, low) else (highest, lowest)
        found.append(
            TargetRates(
                name,
                association.share,
                real,
                association.output,
                float(outcome.mean()),
                binned.ordered,
                tuple(bins),
                highest,
                lowest,
            )
        )
    return tuple(found)


def _extremes(bins: list[BinRate], rows: int) -> tuple[BinRate, BinRate]:
    """The highest and lowest that are surest, so that a thin bin's luck does not make the headline."""
    named = [one for one in bins if one.bin.kind != "other"]
    solid = [one for one in named if one.rows >= LEAST_SHARE * rows]
    choices = next((some for some in (solid, named) if len(some) > 1), bins)

    def pair(trust: float) -> tuple[BinRate, BinRate]:
        highest = max(choices, key=lambda one: (one.rate.low + trust * one.rate.value, one.rows))
        others = [one for one in choices if one is not highest]
        return highest, min(others, key=lambda one: one.rate.high + trust * one.rate.value, default=highest)

    # One wild bin must not hide that the others differ: then the ends of the ranges alone decide.
    return pair(1) if _apart(*pair(1)) else pair(0)


def _to_the_end(one: BinRate, bins: list[BinRate], binned: Binned, other: BinRate) -> Binned:
    """That bin with all beyond it, if they match it within noise. Quoted alone, it would pass for a peak."""
    spans = [each for each in bins if each.bin.kind in ("value", "range", "period")]
    group, inside = one.bin, [one]
    if one in spans[1:-1]:
        at, opened = spans.index(one), replace(group, kind="period" if group.kind == "period" else "range")
        end = spans[at + 1].bin.low if group.high is None else group.high
        sides = [(replace(opened, low=None, high=end), spans[: at + 1])]
        if group.low != spans[at - 1].bin.low:  # "0 or more" would take in the zeros that stand alone
            sides.append((replace(opened, high=None), spans[at:]))
        for pool, run in sides:
            if other not in run and all(e.rate.holds(one.rate.value) or one.rate.holds(e.rate.value) for e in run):
                group, inside = pool, run
    places = [binned.bins.index(each.bin) for each in inside]
    return Binned((group,), np.where(np.isin(binned.codes, places), 0, -1), binned.ordered)


def _apart(highest: BinRate, lowest: BinRate) -> bool:
    return highest.rate.low > lowest.rate.value < highest.rate.value > lowest.rate.high


def _bin_rates(binned: Binned, outcome: np.ndarray, blocks: Blocks, task: Task) -> list[BinRate]:
    size = len(binned.bins) + 1
    counts = blocks.tally(binned.codes + 1, size)
    means = ratio(blocks.tally(binned.codes + 1, size, outcome), counts)
    return [
        BinRate(group, int(counts[0, place]), task.mean_range(means[:, place], min(counts[0, place], blocks.units)))
        for place, group in enumerate(binned.bins, 1)
    ]


def check_group_columns(dataset: Dataset, names: Collection[str]) -> tuple[str, ...]:
    names = resolve_names(names, [column.name for column in dataset.columns], "--by")
    for name in names:
        if not dataset.column(name).showable:
            raise InputError(f"--by {name!r} holds identifiers, text, personal data or one value. Choose a category.")
    return names


def by_group(dataset: Dataset, split: Split, name: str, test: Scored) -> Groups:
    task, rows = dataset.task, np.arange(len(dataset.y))
    binned = bin_column(dataset.frame, dataset.column(name), rows, most=15)
    metric, output = task.pick(task.skill, "mae"), int(task.outcomes(test.y).mean(axis=0).argmax())
    if binned is None:
        return Groups(name, output, metric, ())
    groups = []
    for place, one in enumerate(_bin_rates(binned, task.outcome(dataset.y, output), Blocks(split.units), task)):
        inside = binned.codes[split.test] == place
        count, predicted, score = int(inside.sum()), None, None
        if count >= FEWEST_SHOWN:
            predicted = float(test.predicted[inside, output].mean())
            part = Scored(test.y[inside], test.predicted[inside], Blocks(split.units[split.test][inside]))
            score = METRICS[metric].estimate(part) if count >= 20 else None
        groups.append(Group(one.bin, one.rows, one.rate, count, predicted, score))
    return Groups(name, output, metric, tuple(groups))
