"""Learners that let many variants share one fold's preparation or one booster, or that learn from a sample."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from reportgen.analysis.features import Prepared
from reportgen.analysis.features.views import Scaling
from reportgen.analysis.models import Boosting
from reportgen.analysis.models.base import Learner, Model, Path
from reportgen.tasks import Task
from reportgen.uncertainty import sample_of

Change = Callable[[Prepared], Prepared]


class Step(Protocol):
    """A change to a fold's columns. Implementations are frozen dataclasses."""

    def fit(self, train: Prepared, y: np.ndarray, task: Task, seed: int) -> Change: ...


@dataclass
class ChangedModel(Model):
    model: Model
    change: Change
    scaling: Scaling

    def raw(self, prepared: Prepared) -> np.ndarray:
        return self.model.raw(replace(self.change(prepared), scaling=self.scaling, cache={}))

    def inner(self, matrix: np.ndarray) -> np.ndarray:
        return self.model.inner(matrix)

    def inner_shap(self, matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return self.model.inner_shap(matrix)


@dataclass(frozen=True)
class Changed(Learner):
    """A learner behind a step that is fitted on the fold's training rows."""

    step: Step
    learner: Learner

    def fit(self, train: Prepared, y: np.ndarray, task: Task, seed: int, effort: int = 0) -> ChangedModel:
        change, changed = self._applied(train, y, task, seed)
        return ChangedModel(self.learner.fit(changed, y, task, seed, effort), change, changed.scaling)

    def explore(
        self, train: Prepared, y: np.ndarray, valid: Prepared, y_valid: np.ndarray, task: Task, seed: int
    ) -> Path:
        change, changed = self._applied(train, y, task, seed)
        held_out = replace(change(valid), scaling=changed.scaling, cache={})
        path = self.learner.explore(changed, y, held_out, y_valid, task, seed)
        return Path(path.losses, [ChangedModel(model, change, changed.scaling) for model in path.models])

    def _applied(self, train: Prepared, y: np.ndarray, task: Task, seed: int) -> tuple[Change, Prepared]:
        if self.step not in train.cache:
            change = self.step.fit(train, y, task, seed)
            changed = change(train)
            scaling = Scaling(changed.numbers.values, task.outcomes(y))
            train.cache[self.step] = change, replace(changed, scaling=scaling, cache={})
        return train.cache[self.step]


@dataclass(frozen=True)
class FirstTrees(Learner):
    """The first trees of a booster, which is grown once for all such learners."""

    booster: Boosting
    trees: int

    def fit(self, train: Prepared, y: np.ndarray, task: Task, seed: int, effort: int = 0) -> Model:
        if self.booster not in train.cache:
            train.cache[self.booster] = self.booster.fit(train, y, task, seed)
        return replace(train.cache[self.booster], rounds=self.trees)


@dataclass(frozen=True)
class OnSample(Learner):
    learner: Learner
    rows: int

    def fit(self, train: Prepared, y: np.ndarray, task: Task, seed: int, effort: int = 0) -> Model:
        some = sample_of(np.arange(len(y)), self.rows, seed)
        return self.learner.fit(train.take(some), y[some], task, seed, effort)

    def explore(
        self, train: Prepared, y: np.ndarray, valid: Prepared, y_valid: np.ndarray, task: Task, seed: int
    ) -> Path:
        some = sample_of(np.arange(len(y)), self.rows, seed)
        return self.learner.explore(train.take(some), y[some], valid, y_valid, task, seed)
