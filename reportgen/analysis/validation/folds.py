"""Cutting the training rows into folds."""

import warnings
from dataclasses import replace

import numpy as np

from reportgen.analysis.dataset import Dataset, Fold, Split
from reportgen.analysis.validation.copies import find_copies
from reportgen.analysis.validation.counting import part_of
from reportgen.analysis.validation.hashing import hash_rows
from reportgen.analysis.validation.layout import Layout, moments_of
from reportgen.errors import InputError
from reportgen.settings import Scheme
from reportgen.tasks import Task

MOST_LEFT_OUT_IN_TURN = 300
FEWEST_TO_FIT = 8


class UnfitSplitError(InputError):
    """The rows cannot be cut in this way."""


def plain_folds(task: Task, y: np.ndarray, folds: int, seed: int, stratified: bool) -> tuple[Fold, ...]:
    """scikit-learn's shuffled KFold or StratifiedKFold, which know nothing of entities, copies or time."""
    from sklearn.model_selection import KFold, StratifiedKFold

    splitter = (StratifiedKFold if stratified else KFold)(folds, shuffle=True, random_state=seed)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class")
        return tuple(Fold(*parts) for parts in splitter.split(y, task.strata(y)))


def refold(dataset: Dataset, split: Split, rows: np.ndarray, folds: int, seed: int) -> tuple[Fold, ...]:
    """Folds within `rows` that respect what the split does. Leave-one-out becomes K-fold."""
    part, layout = _within(dataset, split, rows, seed)
    scheme = dataset.task.scheme if split.scheme == "loo" else split.scheme
    count = min(folds, max(2, layout.units.max() + 1))
    cut = cut_folds(part, layout, np.arange(len(rows)), scheme, count, 1 / count)
    return tuple(Fold(rows[fold.train], rows[fold.valid]) for fold in cut)


def hold_out(dataset: Dataset, split: Split, rows: np.ndarray, share: float, seed: int) -> Fold:
    """One cut of `rows` that respects what the split does."""
    part, layout = _within(dataset, split, rows, seed)
    fold = layout.hold_out(np.arange(len(rows)), share)
    if not _can_be_fitted(part, fold):
        raise UnfitSplitError("There are too few rows or groups for a hold-out of this size.")
    return Fold(rows[fold.train], rows[fold.valid])


def _within(dataset: Dataset, split: Split, rows: np.ndarray, seed: int) -> tuple[Dataset, Layout]:
    part, units, moments = part_of(dataset, rows), split.units[rows], None
    if split.scheme == "time":
        copies = None if split.group else find_copies(part, hash_rows(part.frame, [c.name for c in part.features]))
        moments = moments_of(part.frame, split.time, copies) if split.time else rows.astype(float)
        if not split.group:  # the split's units are stretches of time
            units = np.arange(len(rows)) if copies is None else copies
    return part, Layout(_renumbered(units, seed), strata_of(part, split.scheme), moments)


def strata_of(dataset: Dataset, scheme: Scheme) -> np.ndarray:
    """A number is stratified only on request, since that would narrow the spread that the ranges rest on."""
    stratified = "stratified" in (scheme, dataset.task.scheme)
    return (dataset.task.strata(dataset.y) if stratified else np.zeros(len(dataset.y))).astype(np.int16)


def cut_folds(
    dataset: Dataset, layout: Layout, rows: np.ndarray, scheme: Scheme, count: int, share: float
) -> tuple[Fold, ...]:
    """`share` is the size of each validation part under the shuffle scheme."""
    if scheme == "time":
        folds = tuple(fold for fold in layout.forward_folds(rows, count) if _can_be_fitted(dataset, fold))
        if len(folds) < 2:
            raise UnfitSplitError(
                f"There are too few dates, or too few early rows with different values of {dataset.target!r}, to "
                f"validate forward. Name a finer column with --time, or use --cv {dataset.task.scheme}."
            )
        return folds
    folds = _random_folds(layout, rows, scheme, count, share)
    if not all(_can_be_fitted(dataset, fold) for fold in folds):
        raise UnfitSplitError(
            f"One fold would learn from too few rows, or from a single value of {dataset.target!r}: the other values "
            "lie in too few rows or groups. Add rows, lower --test-size, or name a finer column with --group."
        )
    return folds


def _random_folds(layout: Layout, rows: np.ndarray, scheme: Scheme, count: int, share: float) -> tuple[Fold, ...]:
    distinct, unit = np.unique(layout.units[rows], return_inverse=True)
    if scheme == "shuffle":
        turns = (replace(layout, units=_renumbered(layout.units, turn)) for turn in range(count))
        return tuple(turn.hold_out(rows, share) for turn in turns)
    if scheme == "loo" and len(distinct) > MOST_LEFT_OUT_IN_TURN:
        raise UnfitSplitError(
            f"--cv loo would fit every model {len(distinct):,} times, and the limit is {MOST_LEFT_OUT_IN_TURN}. "
            "Use --folds 10 instead."
        )
    if scheme != "loo" and len(distinct) < count:
        raise UnfitSplitError(
            f"{count} folds need as many separate rows or groups to train on, and there are {len(distinct)}. "
            "Lower --folds, or name a column with more values in --group."
        )
    part = unit if scheme == "loo" else layout.parts(rows, [1 / count] * count, stratified=scheme != "kfold")
    return tuple(Fold(rows[part != number], rows[part == number]) for number in np.unique(part))


def _can_be_fitted(dataset: Dataset, fold: Fold) -> bool:
    return len(fold.valid) > 0 and len(fold.train) >= FEWEST_TO_FIT and bool(np.ptp(dataset.y[fold.train]) > 0)


def _renumbered(units: np.ndarray, seed: int) -> np.ndarray:
    distinct, unit = np.unique(units, return_inverse=True)
    return np.random.default_rng(seed).permutation(len(distinct))[unit]


def covered(split: Split) -> np.ndarray:
    """The training rows that the folds use: all of them, or the sample of a large table."""
    return np.unique(np.concatenate([part for fold in split.folds for part in (fold.train, fold.valid)]))
