"""The no-skill baseline, and linear models with or without splines."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.linear_model import LogisticRegression, ridge_regression

from reportgen.analysis.features import Prepared, View
from reportgen.analysis.models.base import Learner, Model, Outer, Path, Rescale, is_skewed_amount
from reportgen.tasks import Task


@dataclass
class LinearModel(Model):
    #: (matrix columns, outputs)
    weights: np.ndarray
    intercept: np.ndarray
    means: np.ndarray
    view: View
    outer: Outer | None = None

    def inner(self, matrix: np.ndarray) -> np.ndarray:
        return matrix @ self.weights + self.intercept

    def inner_shap(self, matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return (matrix - self.means)[:, :, None] * self.weights, self.means @ self.weights + self.intercept


@dataclass(frozen=True)
class Baseline(Learner):
    def fit(self, train: Prepared, y: np.ndarray, task: Task, seed: int, effort: int = 0) -> Model:
        width = len(train.view("trees").owners)
        return Constant(task.link(task.outcomes(y).mean(axis=0)), width)


@dataclass
class Constant(Model):
    value: np.ndarray
    width: int

    def inner(self, matrix: np.ndarray) -> np.ndarray:
        return np.tile(self.value, (len(matrix), 1))

    def inner_shap(self, matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return np.zeros((len(matrix), self.width, len(self.value))), self.value


@dataclass(frozen=True)
class Linear(Learner):
    """Logistic or ridge regression. With splines, a skewed amount is modelled by its logarithm."""

    view: View = "linear"
    #: The path: scikit-learn's C, from the strongest penalty to the weakest.
    strengths: tuple[float, ...] = (0.02, 0.1, 0.4, 2.0, 20.0, 500.0)
    most_rows = 100_000

    def fit(self, train: Prepared, y: np.ndarray, task: Task, seed: int, effort: int = 0) -> Model:
        return next(self._models(train, y, task, self.strengths[effort : effort + 1]))

    def explore(
        self, train: Prepared, y: np.ndarray, valid: Prepared, y_valid: np.ndarray, task: Task, seed: int
    ) -> Path:
        losses: list[float] = []
        models = []
        for model in self._models(train, y, task, self.strengths):
            losses.append(task.loss(y_valid, task.unlink(model.raw(valid))).mean())
            models.append(model)
            if len(losses) > 2 and losses[-1] > 0.999 * losses[-2]:
                break
        return Path(np.array(losses), models)

    def _models(self, train: Prepared, y: np.ndarray, task: Task, strengths: Sequence[float]) -> Iterator[Model]:
        matrix = train.new_view(self.view).values
        means = matrix.mean(axis=0, dtype=float)
        matrix -= means.astype(np.float32)
        fits = task.pick(self._logistic, self._ridge)(matrix, y, task, strengths)
        for weights, intercept, outer in fits:
            yield LinearModel(weights, intercept - means @ weights, means, self.view, outer)

    def _classifier(self) -> LogisticRegression:
        return LogisticRegression(warm_start=True, max_iter=300, tol=3e-4)

    def _logistic(self, centred: np.ndarray, y: np.ndarray, task: Task, strengths: Sequence[float]) -> Iterator[tuple]:
        model = self._classifier()
        for strength in strengths:
            # A class that the fold lacks keeps the baseline's chance: next to none.
            weights, intercept = np.zeros((centred.shape[1], task.outputs)), task.link(task.outcomes(y).mean(axis=0))
            if len(np.unique(y)) > 1:
                # scikit-learn 1.10 replaces C with its inverse, alpha.
                penalty = {"alpha": 1 / strength} if hasattr(model, "alpha") else {"C": strength}
                model.set_params(**penalty).fit(centred, y)
                outputs = model.classes_[-len(model.coef_) :] if task.outputs > 1 else [0]
                intercept[model.classes_ if task.outputs > 1 else outputs] = 0
                weights[:, outputs], intercept[outputs] = model.coef_.T, model.intercept_
            yield weights, intercept, None

    def _ridge(self, centred: np.ndarray, y: np.ndarray, task: Task, strengths: Sequence[float]) -> Iterator[tuple]:
        logarithm = self.view == "splines" and y.min() > 0 and is_skewed_amount(y, task)
        target, centred = np.log(y) if logarithm else y, centred.astype(float)
        copies = np.tile(target - target.mean(), (len(strengths), 1)).T
        solved = ridge_regression(centred, copies, alpha=1 / np.array(strengths), solver="cholesky")
        for weights in np.atleast_2d(solved):
            outer = None
            if logarithm:  # scaled so that the predictions keep the target's mean
                fitted = centred @ weights + target.mean()
                # Effects that multiply run away in a row with several extreme values.
                outer = Rescale(0, y.mean() / np.exp(fitted).mean(), logarithm=True, most=np.quantile(fitted, 0.998))
            yield weights[:, None], np.array([target.mean()]), outer
