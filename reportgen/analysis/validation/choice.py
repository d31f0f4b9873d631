"""Choosing the split."""

import numpy as np

from reportgen.analysis.dataset import Dataset, Fold, Split
from reportgen.analysis.validation.folds import plain_folds
from reportgen.findings import Finding
from reportgen.settings import Settings


def choose_split(dataset: Dataset, settings: Settings) -> tuple[Dataset, Split, tuple[Finding, ...]]:
    task, y = dataset.task, dataset.y
    outer = plain_folds(task, y, max(2, round(1 / settings.test_size)), settings.seed, True)[0]
    if dataset.given_test is not None:
        outer = Fold(np.flatnonzero(~dataset.given_test), np.flatnonzero(dataset.given_test))
    cut = plain_folds(task, y[outer.train], settings.folds, settings.seed, True)
    folds = tuple(Fold(outer.train[fold.train], outer.train[fold.valid]) for fold in cut)
    return dataset, Split(task.scheme, outer.train, outer.valid, folds, np.arange(len(y))), ()
