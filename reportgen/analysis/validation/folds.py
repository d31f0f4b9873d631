"""Cutting rows into folds."""

import numpy as np

from reportgen.analysis.dataset import Dataset, Fold, Split
from reportgen.tasks import Task


def plain_folds(task: Task, y: np.ndarray, folds: int, seed: int, stratified: bool) -> tuple[Fold, ...]:
    from sklearn.model_selection import KFold, StratifiedKFold

    splitter = (StratifiedKFold if stratified else KFold)(folds, shuffle=True, random_state=seed)
    return tuple(Fold(*parts) for parts in splitter.split(y, task.strata(y)))


def refold(dataset: Dataset, split: Split, rows: np.ndarray, folds: int, seed: int) -> tuple[Fold, ...]:
    cut = plain_folds(dataset.task, dataset.y[rows], folds, seed, True)
    return tuple(Fold(rows[fold.train], rows[fold.valid]) for fold in cut)
