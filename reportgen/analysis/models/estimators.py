"""Any scikit-learn estimator as a learner, and the single decision tree."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from reportgen.analysis.features import Prepared, View
from reportgen.analysis.models.base import FromChances, Learner, Model, Outer
from reportgen.tasks import Task
from reportgen.uncertainty import sample_of


@dataclass
class FittedEstimator(Model):
    estimator: Any
    task: Task
    view: View
    outer: Outer | None

    def inner(self, matrix: np.ndarray) -> np.ndarray:
        return self.task.estimator_predictions(self.estimator, matrix)

    def inner_shap(self, matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        import shap

        values = shap.TreeExplainer(self.estimator).shap_values(matrix).reshape(*matrix.shape, -1)
        if self.task.classes:  # a fold may lack a class
            every = np.zeros((*matrix.shape, len(self.task.classes)))
            every[:, :, self.estimator.classes_] = values
            values = every[:, :, -self.task.outputs :]
        return values, (self.inner(matrix) - values.sum(axis=1)).mean(axis=0)


@dataclass(frozen=True)
class Estimator(Learner):
    estimator: Any
    view: View = "linear"

    def fit(self, train: Prepared, y: np.ndarray, task: Task, seed: int, effort: int = 0) -> FittedEstimator:
        estimator = clone(self.estimator)
        estimator.set_params(**{name: seed for name in estimator.get_params() if name.endswith("random_state")})
        estimator.fit(train.view(self.view).values, y)
        return FittedEstimator(estimator, task, self.view, FromChances(task, task.outcomes(y).mean(axis=0)))


@dataclass(frozen=True)
class Tree(Learner):
    most_rows = 100_000

    def fit(self, train: Prepared, y: np.ndarray, task: Task, seed: int, effort: int = 0) -> Model:
        tree = task.pick(DecisionTreeClassifier, DecisionTreeRegressor)
        sized = tree(max_depth=5 if len(y) < 10_000 else 7, min_samples_leaf=int(np.clip(len(y) // 20, 2, 40)))
        rows = sample_of(np.arange(len(y)), min(15_000, 1_500_000 // len(train.view("trees").owners)), seed)
        model = Estimator(sized, "trees").fit(train.take(rows), y[rows], task, seed)
        # As if each leaf had two more rows of the overall mix, since a few dozen rows cannot rule a class out.
        return replace(model, outer=FromChances(task, task.outcomes(y).mean(axis=0), 2 / (sized.min_samples_leaf + 2)))
