"""The families that are compared only on request: sparse linear models, neighbours, naive Bayes and the kernel SVM."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.linear_model import ElasticNet, LogisticRegression

from reportgen.analysis.features import Prepared, View
from reportgen.analysis.models.base import FromChances, Learner, Model, Outer, Rescale
from reportgen.analysis.models.linear import Linear
from reportgen.errors import InputError
from reportgen.tasks import Task
from reportgen.uncertainty import sample_of

CALIBRATION_FOLDS = 3
BAYES_BINS = 8
#: About how many predictions it takes to explain a row.
STEPS = 120


@dataclass(frozen=True)
class SparseLinear(Linear):
    strengths: tuple[float, ...] = (0.05, 0.3, 2.0)
    l1_ratio: float = 1.0
    most_rows = 30_000

    def _classifier(self) -> LogisticRegression:
        return LogisticRegression(
            l1_ratio=self.l1_ratio, solver="saga", warm_start=True, max_iter=100, tol=1e-2, random_state=0
        )

    def _ridge(self, centred: np.ndarray, y: np.ndarray, task: Task, strengths: Sequence[float]) -> Iterator[tuple]:
        centred, scale = centred.astype(float), y.std() or 1.0
        model = ElasticNet(l1_ratio=self.l1_ratio, warm_start=True, precompute=True, tol=1e-3)
        for strength in strengths:
            model.set_params(alpha=1 / (strength * len(y))).fit(centred, (y - y.mean()) / scale)
            yield model.coef_[:, None] * scale, np.array([y.mean() + model.intercept_ * scale]), None


@dataclass
class OpaqueModel(Model):
    """An estimator with no formula for its SHAP values."""

    estimator: Any
    task: Task
    background: np.ndarray
    #: The matrix columns that stand for each of the table's columns.
    groups: list[np.ndarray]
    outer: Outer | None = None
    view: View = "linear"

    def inner(self, matrix: np.ndarray) -> np.ndarray:
        return self.task.estimator_predictions(self.estimator, matrix)

    def inner_shap(self, matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Walk from each background row to each row, a column at a time, in an order that is new or reversed.

        The steps add up exactly. shap's permutation explainer does the same, but draws from NumPy's global
        generator, which threads share, so its values would differ from run to run.
        """
        bases, random = self.inner(self.background), np.random.default_rng(0)
        values, order = np.zeros((*matrix.shape, bases.shape[1])), np.arange(len(self.groups))
        for walk, (start, before) in enumerate(zip(self.background, bases, strict=True)):
            order = order[::-1] if walk % 2 else random.permutation(order)
            reached = np.tile(start, (len(matrix), 1))
            for places in (self.groups[step] for step in order):
                reached[:, places] = matrix[:, places]
                after = self.inner(reached)
                values[:, places[0]] += after - before
                before = after
        return values / len(bases), bases.mean(axis=0)


class _Opaque(Learner):
    """These learn from no more than `most_rows`, since their cost grows faster than the rows."""

    def fit(self, train: Prepared, y: np.ndarray, task: Task, seed: int, effort: int = 0) -> Model:
        view, rows = train.view("linear"), sample_of(np.arange(len(y)), self.most_rows or len(y), seed)
        outer: Any = task.pick(FromChances(task, task.outcomes(y).mean(axis=0)), Rescale(y.mean(), y.std() or 1.0))
        labels = task.pick(y, (y - y.mean()) / (y.std() or 1.0))
        estimator = self._fitted(view.values[rows], labels[rows], task)
        groups = [np.flatnonzero([one == owner for one in view.owners]) for owner in dict.fromkeys(view.owners)]
        # Few rows, so they are spread evenly over the target's values.
        count = int(np.clip(STEPS // len(groups), 4, 16))
        background = np.argsort(y, kind="stable")[((np.arange(count) + 0.5) / count * len(y)).astype(int)]
        return OpaqueModel(estimator, task, view.values[background], groups, outer)

    @abstractmethod
    def _fitted(self, matrix: np.ndarray, y: np.ndarray, task: Task) -> Any: ...


@dataclass(frozen=True)
class Neighbours(_Opaque):
    most_rows = 20_000

    def _fitted(self, matrix: np.ndarray, y: np.ndarray, task: Task) -> Any:
        from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

        count = int(np.clip(len(y) ** 0.5 * task.pick(1, 0.4), 1, 50))
        return task.pick(KNeighborsClassifier, KNeighborsRegressor)(count, algorithm="brute").fit(matrix, y)


@dataclass(frozen=True)
class NaiveBayes(_Opaque):
    def _fitted(self, matrix: np.ndarray, y: np.ndarray, task: Task) -> Any:
        from sklearn.feature_selection import VarianceThreshold
        from sklearn.naive_bayes import CategoricalNB
        from sklearn.pipeline import make_pipeline
        from sklearn.preprocessing import KBinsDiscretizer

        if not task.classes:
            raise InputError("--models: naive_bayes predicts classes, and this target is a number. Name another model.")
        if not np.ptp(matrix, axis=0).any():
            return _prior(matrix, y)
        # Counts in bins, since under a Gaussian a rare flag would decide alone.
        bins = KBinsDiscretizer(BAYES_BINS, encode="ordinal", strategy="uniform", subsample=None)
        return make_pipeline(VarianceThreshold(), bins, CategoricalNB(min_categories=BAYES_BINS)).fit(matrix, y)


@dataclass(frozen=True)
class KernelSvm(_Opaque):
    most_rows = 3000

    def _fitted(self, matrix: np.ndarray, y: np.ndarray, task: Task) -> Any:
        from sklearn.calibration import CalibratedClassifierCV
        from sklearn.svm import SVC, SVR

        if not task.classes:
            return SVR(tol=1e-2).fit(matrix, y)
        kept = np.bincount(y)[y] >= CALIBRATION_FOLDS
        if len(np.unique(y[kept])) < 2:
            return _prior(matrix, y)
        return CalibratedClassifierCV(SVC(tol=1e-2), cv=CALIBRATION_FOLDS, ensemble=False).fit(matrix[kept], y[kept])


def _prior(matrix: np.ndarray, y: np.ndarray) -> Any:
    from sklearn.dummy import DummyClassifier

    return DummyClassifier().fit(matrix, y)


ON_REQUEST: dict[str, Learner] = {
    "lasso": SparseLinear(),
    "elastic_net": SparseLinear(l1_ratio=0.5),
    "neighbours": Neighbours(),
    "naive_bayes": NaiveBayes(),
    "svm": KernelSvm(),
}
