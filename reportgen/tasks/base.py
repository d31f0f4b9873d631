"""What differs between binary, multiclass and regression questions."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from reportgen.tasks.metrics import METRICS, Scored

if TYPE_CHECKING:
    from reportgen.results.estimate import Estimate
    from reportgen.results.performance import Performance
    from reportgen.settings import Scheme, Settings
    from reportgen.tasks.outlook import Audience


@dataclass(frozen=True)
class Task(ABC):
    """Predictions always have the shape of `outcomes`: chances, or values in the target's units."""

    name: ClassVar[str]
    #: The scores that apply. The first compares models unless --metric says otherwise.
    metrics: ClassVar[tuple[str, ...]]
    #: The score from 0 to 1 that needs no unit, and what guessing gets on it.
    skill: ClassVar[str]
    chance: ClassVar[float]
    scheme: ClassVar[Scheme]

    #: Labels by class number. Empty for regression.
    classes: tuple[str, ...] = ()

    @property
    def outputs(self) -> int:
        return 1

    def outcomes(self, y: np.ndarray) -> np.ndarray:
        """(rows, outputs): the numbers whose mean is a rate, a class's share or the target's mean."""
        return y.astype(float)[:, None]

    def outcome(self, y: np.ndarray, output: int) -> np.ndarray:
        """One column of `outcomes`."""
        return y.astype(float)

    @abstractmethod
    def strata(self, y: np.ndarray) -> np.ndarray:
        """Small whole numbers that a stratified split keeps in proportion."""

    @abstractmethod
    def link(self, predicted: np.ndarray) -> np.ndarray:
        """Predictions on the scale where models are blended and SHAP values add up."""

    @abstractmethod
    def unlink(self, raw: np.ndarray) -> np.ndarray: ...

    @abstractmethod
    def loss(self, y: np.ndarray, predicted: np.ndarray) -> np.ndarray:
        """Per row: log loss, or squared error."""

    @abstractmethod
    def mean_range(self, replicates: np.ndarray, cases: float) -> Estimate:
        """The range of a mean of outcomes."""

    @abstractmethod
    def objective(self, y: np.ndarray) -> dict[str, Any]:
        """LightGBM's parameters for this kind of target."""

    @abstractmethod
    def pick(self, classifier: Any, regressor: Any) -> Any:
        """The one of the two that fits this task."""

    @abstractmethod
    def answers(self, predicted: np.ndarray) -> np.ndarray:
        """The likeliest label, or the number, for each row."""

    @abstractmethod
    def truths(self, y: np.ndarray) -> np.ndarray:
        """The target as the user wrote it."""

    @abstractmethod
    def performance(self, test: Scored, held_out: Scored, settings: Settings, audience: Audience) -> Performance:
        """The test rows in detail. Whatever has to be chosen is chosen on the out-of-fold rows."""

    def list_columns(self, score: np.ndarray, held_out: Scored, performance: Any) -> dict[str, np.ndarray]:
        """What scores.csv says of each row, best first, beside its prediction."""
        return {}

    def scores(self, scored: Scored) -> dict[str, Estimate | None]:
        return {key: METRICS[key].estimate(scored) for key in self.metrics}

    def estimator_predictions(self, estimator: Any, matrix: Any) -> np.ndarray:
        """A fitted scikit-learn estimator's predictions, in the shape of `outcomes`."""
        return np.asarray(estimator.predict(matrix), float)[:, None]
