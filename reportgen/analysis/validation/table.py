"""The size and balance of each fold."""

import numpy as np

from reportgen.analysis.dataset import Dataset, Fold, Split
from reportgen.analysis.validation.folds import covered, plain_folds
from reportgen.results.validation import FoldRow, FoldTable
from reportgen.settings import Settings


def fold_table(dataset: Dataset, split: Split, settings: Settings) -> FoldTable:
    task, rows = dataset.task, covered(split)
    y, outcomes = dataset.y[rows], task.outcomes(dataset.y[rows])
    shown = int(outcomes.mean(axis=0).argmin())
    outcome = outcomes[:, shown]

    def plain(stratified: bool) -> tuple[FoldRow, ...]:
        if (np.bincount(task.strata(y)).max() if stratified else len(y)) < settings.folds:
            return ()
        return tuple(_row(fold, outcome) for fold in plain_folds(task, y, settings.folds, settings.seed, stratified))

    in_use = tuple(_row(Fold(*(rows.searchsorted(p) for p in (f.train, f.valid))), outcome) for f in split.folds)
    label = task.classes[shown - task.outputs] if task.classes else None
    return FoldTable(split.scheme, split.group, split.time, label, in_use, plain(False), plain(True))


def _row(fold: Fold, outcome: np.ndarray) -> FoldRow:
    means = (float(outcome[part].mean()) for part in (fold.train, fold.valid))
    return FoldRow(len(fold.train), len(fold.valid), *means)
