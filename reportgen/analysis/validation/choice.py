"""Setting the test rows aside and cutting the others into folds."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from reportgen.analysis.dataset import Dataset, Fold, Split, affordable
from reportgen.analysis.validation.copies import find_copies
from reportgen.analysis.validation.counting import part_of
from reportgen.analysis.validation.folds import FEWEST_TO_FIT, UnfitSplitError, cut_folds, strata_of
from reportgen.analysis.validation.hashing import hash_values, lowest_in_set, row_keys, scramble
from reportgen.analysis.validation.layout import Layout, moments_of
from reportgen.analysis.validation.notes import overlap_findings, plan_findings
from reportgen.analysis.validation.plan import Plan, make_plan, tied_rows
from reportgen.findings import Finding
from reportgen.settings import Settings

MOST_FOLD_ROWS = 120_000
MOST_FOLD_CELLS = 12_000_000
#: The stretches of time that ranges resample. Few and long, since neighbouring rows move together.
TRAIN_STRETCHES, TEST_STRETCHES, FEWEST_STRETCHES = 40, 12, 5


def choose_split(dataset: Dataset, settings: Settings) -> tuple[Dataset, Split, tuple[Finding, ...]]:
    """Rows from a --test file take no part in any choice."""
    own = dataset if dataset.given_test is None else part_of(dataset, np.flatnonzero(~dataset.given_test))
    keys = row_keys(own, settings)
    plan, split = _planned(own, keys, settings.test_size if dataset.given_test is None else 0, settings)
    dataset = replace(dataset, columns=plan.columns)
    findings = plan_findings(own, plan, split, settings)
    if dataset.given_test is None:
        return dataset, split, findings
    copies = find_copies(dataset, row_keys(dataset, settings))
    split = _with_test_file(dataset, split, copies)
    return dataset, split, findings + overlap_findings(dataset, split, plan.entity, copies)


def _planned(dataset: Dataset, keys: np.ndarray, share: float, settings: Settings) -> tuple[Plan, Split]:
    """Where the rows cannot be cut as they ought to be, a plainer split follows, and its findings warn of that."""
    plan = make_plan(dataset, keys, settings)
    try:
        return plan, _split(replace(dataset, columns=plan.columns), plan, keys, share, settings)
    except UnfitSplitError:
        if settings.cv or settings.group or settings.time or plan.scheme == dataset.task.scheme:
            raise
    if plan.group and plan.scheme == "time":
        with suppress(UnfitSplitError):
            return _planned(dataset, keys, share, replace(settings, cv="group"))
    return _planned(dataset, keys, share, replace(settings, cv=dataset.task.scheme))


def _split(dataset: Dataset, plan: Plan, keys: np.ndarray, share: float, settings: Settings) -> Split:
    rows, draws = np.arange(len(keys)), scramble(_unit_keys(dataset, plan, keys, settings), settings.seed)
    forward = plan.scheme == "time"
    layout = Layout(
        units=np.unique(draws, return_inverse=True)[1],
        strata=strata_of(dataset, plan.scheme),
        moments=moments_of(dataset.frame, plan.time, None if plan.group else plan.copies) if forward else None,
    )
    if not share:
        sides = Fold(rows, rows[:0])
    elif settings.history and not forward:  # a row's own draw decides, so that new rows cannot move it
        held = draws / 2.0**64 < share
        sides = Fold(rows[~held], rows[held])
    else:
        sides = layout.hold_out(rows, share)
    if share and (len(sides.valid) < 2 or len(sides.train) < FEWEST_TO_FIT):
        raise UnfitSplitError(
            f"The split leaves {len(sides.train):,} rows to train on and {len(sides.valid):,} to test, which is too "
            "few. Change --test-size, or name a column with more values in --group or --time."
        )
    most = min(affordable(MOST_FOLD_ROWS, dataset.task), MOST_FOLD_CELLS // max(len(dataset.features), 1))
    sample = layout.sample(sides.train, most, keys)
    folds = cut_folds(dataset, layout, sample, plan.scheme, settings.folds, settings.test_size)
    units = layout.units
    if layout.moments is not None and not plan.group:
        units = np.zeros(len(rows), int)
        units[sides.train] = _stretches(layout.moments[sides.train], layout.units[sides.train], TRAIN_STRETCHES)
        units[sides.valid] = _stretches(layout.moments[sides.valid], layout.units[sides.valid], TEST_STRETCHES)
        units[sides.valid] += units[sides.train].max() + 1
    return Split(plan.scheme, sides.train, sides.valid, folds, units, plan.group, plan.time)


def _unit_keys(dataset: Dataset, plan: Plan, keys: np.ndarray, settings: Settings) -> np.ndarray:
    """One key for all the rows that are tied together. In a growing table it stays that of the first."""
    if plan.ties is None:
        return keys
    if plan.group:
        entities = dataset.frame[plan.group]
        keys = np.where(entities.isna(), keys, hash_values(entities))
    if settings.history:
        return keys[lowest_in_set(plan.ties, np.arange(len(keys)))]
    return lowest_in_set(plan.ties, keys)


def _stretches(moments: np.ndarray, units: np.ndarray, count: int) -> np.ndarray:
    """Stretches of time with equal rows. A few dates cannot be resampled, so then the rows are."""
    if not len(moments):
        return units
    edges = np.unique(np.quantile(moments, np.arange(1, count) / count, method="lower"))
    return np.searchsorted(edges, moments) if len(edges) + 1 >= FEWEST_STRETCHES else units


def _with_test_file(dataset: Dataset, split: Split, copies: np.ndarray | None) -> Split:
    """The split of the table's own rows, moved to their places among all rows."""
    assert dataset.given_test is not None
    own, test = np.flatnonzero(~dataset.given_test), np.flatnonzero(dataset.given_test)
    given = part_of(dataset, test)
    ties = tied_rows(given, split.group, None if copies is None else copies[test])
    ties = np.arange(len(test)) if ties is None else ties
    if split.scheme == "time" and not split.group:
        ties = _stretches(moments_of(given.frame, split.time, None), ties, TEST_STRETCHES)
    units = np.empty(len(dataset.y), int)
    units[own], units[test] = split.units, split.units.max() + 1 + ties
    folds = tuple(Fold(own[fold.train], own[fold.valid]) for fold in split.folds)
    return replace(split, train=own[split.train], test=test, folds=folds, units=units)
