"""Short rules for groups that stand out: found on training rows, then tried on the test rows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from reportgen.analysis.binning import bin_column
from reportgen.analysis.dataset import Dataset, Split
from reportgen.columns import FEWEST_SHOWN
from reportgen.results.profile import Bin, Condition, Segment
from reportgen.uncertainty import Blocks, plain_range, sample_of

MOST_CONDITIONS = 3
LEAST_SHARE = 0.06
#: A rule must be broad enough to expect this many test rows, or it could never be confirmed.
TEST_ROWS = 25
#: A further condition must make the rule this much better to be worth its words.
LEAST_GAIN = 1.05


def find_segments(dataset: Dataset, split: Split, leading: Sequence[str]) -> tuple[Segment, ...]:
    task, rows = dataset.task, sample_of(split.train, 20_000, 0)
    conditions = [one for name in leading[:8] for one in _conditions(dataset, name, rows)]
    if not conditions:
        return ()
    masks = np.array([holds(one, dataset, rows) for one in conditions], np.float32)
    commonest = np.argsort(-task.outcomes(dataset.y[rows]).mean(axis=0), kind="stable")[:3]
    wanted = [(int(output), 1) for output in commonest] if task.outputs > 1 else [(0, 1), (0, 1), (0, -1)]
    fewest = len(rows) * float(np.clip(TEST_ROWS / len(split.test), LEAST_SHARE, 0.25))
    segments: list[Segment] = []
    open_rows = np.ones(len(rows), np.float32)
    for output, direction in wanted:
        outcome = task.outcome(dataset.y[rows], output)
        # Without this, the second rule would often be the first one with a condition less.
        told = [one.conditions[0] for one in segments if (one.output, one.higher) == (output, direction > 0)]
        fresh = np.array([[all(one.column != old.column for old in told)] for one in conditions])
        rule = _best_rule(conditions, masks * fresh, direction * (outcome - outcome.mean()), open_rows, fewest)
        if rule:
            open_rows = open_rows * (1 - masks[rule].prod(axis=0))
            segments.append(_try(tuple(conditions[at] for at in rule), output, direction, dataset, split))
    return tuple(segments)


def _conditions(dataset: Dataset, name: str, rows: np.ndarray) -> Iterator[Condition]:
    column = dataset.column(name)
    binned = bin_column(dataset.frame, column, rows) if column.kind != "date" else None
    for group in binned.bins if binned else ():
        if group.kind == "value" or (group.kind == "level" and column.kind != "number"):
            yield Condition(name, group)
    spans = [group for group in binned.bins if group.kind in ("value", "range")] if binned else []
    for before, group in pairwise(spans):
        if len(spans) > 2 and group.low != before.low:
            yield Condition(name, Bin("range", low=group.low, whole=group.whole))
            yield Condition(name, Bin("range", high=group.low, whole=group.whole))


def holds(condition: Condition, dataset: Dataset, rows: np.ndarray) -> np.ndarray:
    values, group = dataset.frame[condition.column].array[rows], condition.bin
    if group.kind == "level":
        return np.asarray(values == group.label)
    numbers = np.asarray(values, float)
    if group.kind == "value":
        return numbers == group.low
    return numbers >= group.low if group.high is None else numbers < group.high


def _best_rule(
    conditions: list[Condition], masks: np.ndarray, excess: np.ndarray, inside: np.ndarray, fewest: float
) -> list[int]:
    rule: list[int] = []
    best = 0.0
    for _step in range(MOST_CONDITIONS):
        counts = masks @ inside
        # Between a z-score, which favours large groups, and the mean, which favours tiny ones.
        worth = np.where(counts >= fewest, masks @ (inside * excess) / np.maximum(counts, 1) ** 0.65, 0)
        worth[[any(one.column == conditions[at].column for at in rule) for one in conditions]] = 0
        if worth.max() <= best * LEAST_GAIN:
            break
        rule.append(int(worth.argmax()))
        best, inside = worth.max(), inside * masks[rule[-1]]
    return rule


def _try(conditions: tuple[Condition, ...], output: int, direction: int, dataset: Dataset, split: Split) -> Segment:
    inside = np.all([holds(one, dataset, split.test) for one in conditions], axis=0)
    outcome, blocks = dataset.task.outcome(dataset.y[split.test], output), Blocks(split.units[split.test])
    rows = int(inside.sum())
    segment = Segment(conditions, output, direction > 0, float(inside.mean()), rows, None, float(outcome.mean()), False)
    if rows < 2 * FEWEST_SHOWN:
        return segment
    means = blocks.mean(outcome, inside)
    rate = dataset.task.mean_range(means, min(rows, blocks.units))
    apart = plain_range(direction * (means - blocks.mean(outcome))).low > 0
    return replace(segment, rate=rate, confirmed=apart and not rate.holds(segment.overall))
