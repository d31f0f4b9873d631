"""`report.model`: the chosen recipe as a scikit-learn estimator that takes raw rows."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin

from reportgen.analysis.dataset import Dataset
from reportgen.analysis.models import Ensemble, Refit
from reportgen.columns import Column
from reportgen.errors import InputError
from reportgen.pipeline.loading import Loaded, require_columns
from reportgen.reading import Schema
from reportgen.related.replay import Extender
from reportgen.tasks import Task


@dataclass(frozen=True)
class Blueprint:
    """How raw rows become features, and which models to fit to them."""

    schema: Schema
    extend: Extender | None
    features: tuple[Column, ...]
    task: Task
    refit: Refit

    def typed(self, rows: Any, latest: bool) -> pd.DataFrame:
        frame = self.schema.apply(rows if isinstance(rows, pd.DataFrame) else pd.DataFrame(rows))
        frame = self.extend(frame, latest=latest) if self.extend else frame
        require_columns(frame, list(self.features), "The table")
        return frame


class _Model(BaseEstimator):
    ensemble_: Ensemble

    def __init__(self, blueprint: Blueprint) -> None:
        self.blueprint = blueprint

    def __repr__(self, N_CHAR_MAX: int = 700) -> str:
        return f"{type(self).__name__}({' + '.join(self.blueprint.refit.blend.weights)})"

    def fit(self, X: Any, y: Any) -> Self:
        """Fit the same recipe again, on other rows."""
        plan = self.blueprint
        dataset = Dataset(plan.typed(X, latest=False), self._encode(np.asarray(y)), "", plan.task, plan.features)
        return self.using(plan.refit.fit(dataset, np.arange(len(dataset.y))))

    def using(self, ensemble: Ensemble) -> Self:
        self.ensemble_ = ensemble
        return self

    def _encode(self, y: np.ndarray) -> np.ndarray:
        return y.astype(float)

    def _predicted(self, X: Any) -> np.ndarray:
        return self.ensemble_.predict(self.blueprint.typed(X, latest=True))


class ReportRegressor(RegressorMixin, _Model):
    def predict(self, X: Any) -> np.ndarray:
        return self._predicted(X)[:, 0]


class ReportClassifier(ClassifierMixin, _Model):
    """As in scikit-learn, `classes_` is sorted, whichever class is the positive one."""

    def using(self, ensemble: Ensemble) -> Self:
        self.classes_ = np.sort(self._labels())
        return super().using(ensemble)

    def predict_proba(self, X: Any) -> np.ndarray:
        chances = self._predicted(X)
        chances = chances if chances.shape[1] > 1 else np.hstack([1 - chances, chances])
        return chances[:, np.argsort(self._labels())]

    def predict(self, X: Any) -> np.ndarray:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]

    def _labels(self) -> np.ndarray:
        """As pandas would read them, so that predictions compare with the user's own column."""
        labels = pd.Series(self.blueprint.task.classes)
        if set(labels.str.lower()) == {"true", "false"}:
            return (labels.str.lower() == "true").to_numpy()
        numbers = pd.to_numeric(labels, errors="coerce")
        plain = numbers.notna().all() and not labels.str.match(r"0\d").any()
        return numbers.to_numpy() if plain else labels.to_numpy(object)

    def _encode(self, y: np.ndarray) -> np.ndarray:
        codes = pd.Index(self._labels()).get_indexer(pd.Index(y))
        if (codes < 0).any():
            raise InputError(f"y must hold only the report's classes: {', '.join(self.blueprint.task.classes)}.")
        return codes


def as_estimator(
    loaded: Loaded, dataset: Dataset, refit: Refit, ensemble: Ensemble
) -> ReportClassifier | ReportRegressor:
    extend = loaded.linked.extend if loaded.linked else None
    blueprint = Blueprint(loaded.table.schema, extend, dataset.features, dataset.task, refit)
    return dataset.task.pick(ReportClassifier, ReportRegressor)(blueprint).using(ensemble)
