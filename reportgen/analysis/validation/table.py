"""The size and balance of each fold."""

import numpy as np

from reportgen.analysis.dataset import Dataset, Fold, Split
from reportgen.analysis.validation.folds import plain_folds
from reportgen.results.validation import FoldRow, FoldTable
from reportgen.settings import Settings


def fold_table(dataset: Dataset, split: Split, settings: Settings) -> FoldTable:
    task, y = dataset.task, dataset.y
    rows = np.unique(np.concatenate([split.folds[-1].train, split.folds[-1].valid]))
    shown = int(task.outcomes(y[rows]).mean(axis=0).argmin())
    label = task.classes[shown - task.outputs] if task.classes else None

    def described(folds: tuple[Fold, ...], of: np.ndarray) -> tuple[FoldRow, ...]:
        def mean(part: np.ndarray) -> float:
            return float(task.outcomes(of[part])[:, shown].mean())

        return tuple(FoldRow(len(f.train), len(f.valid), mean(f.train), mean(f.valid)) for f in folds)

    plain, stratified = (
        described(plain_folds(task, y[rows], settings.folds, settings.seed, stratify), y[rows])
        for stratify in (False, True)
    )
    return FoldTable(split.scheme, split.group, split.time, label, described(split.folds, y), plain, stratified)
