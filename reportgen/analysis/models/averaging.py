"""The mean, on the link scale, of tree models that differ in their parameters."""

from dataclasses import dataclass

import numpy as np

from reportgen.analysis.features import Prepared
from reportgen.analysis.models.base import Learner, Model
from reportgen.tasks import Task


@dataclass
class MeanModel(Model):
    models: list[Model]

    def inner(self, matrix: np.ndarray) -> np.ndarray:
        return np.mean([model.raw_of(matrix) for model in self.models], axis=0)

    def inner_shap(self, matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        values, bases = zip(*[model.shap_of(matrix) for model in self.models], strict=True)
        return np.mean(values, axis=0), np.mean(bases, axis=0)


@dataclass(frozen=True)
class Mean(Learner):
    """Each member has its own effort. The mean's effort is by how many percent the training rows have grown."""

    members: tuple[tuple[Learner, int], ...]

    def fit(self, train: Prepared, y: np.ndarray, task: Task, seed: int, effort: int = 0) -> Model:
        growth = 1 + effort / 100
        return MeanModel([one.fit(train, y, task, seed, one.grown(own, growth)) for one, own in self.members])

    def grown(self, effort: int, growth: float) -> int:
        return round(100 * (growth - 1))
