"""The labelled rows for one target, and how they are split."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from reportgen.columns import Column
from reportgen.settings import Scheme
from reportgen.tasks import Task


@dataclass(frozen=True)
class Dataset:
    """`frame` is typed as in `Table`, with a RangeIndex. Every row has a usable target."""

    frame: pd.DataFrame
    #: Class numbers from 0 (binary: 1 is the positive class), or the target's values.
    y: np.ndarray
    target: str
    task: Task
    columns: tuple[Column, ...]
    #: Which rows came from a --test file.
    given_test: np.ndarray | None = None

    @property
    def features(self) -> tuple[Column, ...]:
        return tuple(column for column in self.columns if column.used)

    def column(self, name: str) -> Column:
        return next(column for column in self.columns if column.name == name)


@dataclass(frozen=True)
class Fold:
    train: np.ndarray
    valid: np.ndarray


@dataclass(frozen=True)
class Split:
    """Positions in the dataset. Folds lie within `train` and need not cover it."""

    scheme: Scheme
    train: np.ndarray
    test: np.ndarray
    folds: tuple[Fold, ...]
    #: For every row, the entity, set of duplicates or time block that is resampled as one.
    units: np.ndarray
    group: str | None = None
    time: str | None = None

    def periods(self, folds: Sequence[Fold]) -> np.ndarray | None:
        """For `Scored`: each validation row's fold, if the folds run forward in time."""
        return np.repeat(np.arange(len(folds)), [len(f.valid) for f in folds]) if self.scheme == "time" else None


def affordable(rows: int, task: Task) -> int:
    """Every class has its own trees and weights, so many classes get fewer rows, down to a tenth."""
    return rows // min(max(task.outputs // 2, 1), 10)
