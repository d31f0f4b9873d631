"""What binary and multiclass questions share."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from reportgen.results.estimate import Estimate
from reportgen.results.performance import CalibrationPoint
from reportgen.tasks.base import Task
from reportgen.tasks.metrics import row_log_loss
from reportgen.uncertainty import Blocks, share_range, wilson

#: No model is believed beyond this, so that a chance of 0 or 1 has a finite link.
SUREST = 1e-6


@dataclass(frozen=True)
class Classification(Task):
    skill = "roc_auc"
    chance = 0.5
    scheme = "stratified"

    def strata(self, y: np.ndarray) -> np.ndarray:
        return y

    def loss(self, y: np.ndarray, predicted: np.ndarray) -> np.ndarray:
        return row_log_loss(y, predicted)

    def mean_range(self, replicates: np.ndarray, cases: float) -> Estimate:
        return share_range(replicates, cases)

    def pick(self, classifier: Any, regressor: Any) -> Any:
        return classifier

    def truths(self, y: np.ndarray) -> np.ndarray:
        return np.array(self.classes, object)[y]

    def estimator_predictions(self, estimator: Any, matrix: Any) -> np.ndarray:
        # A fold may lack a class, and then the estimator has no column for it.
        chances = np.zeros((matrix.shape[0], len(self.classes)))
        chances[:, estimator.classes_] = estimator.predict_proba(matrix)
        return chances[:, -self.outputs :]


def share_where(blocks: Blocks, hit: np.ndarray, where: np.ndarray) -> Estimate | None:
    """The share of hits among the rows of `where`, or None if there are none."""
    if not where.any():
        return None
    if blocks.units == len(where):  # independent rows need no resampling
        return wilson(float(hit[where].mean()), int(where.sum()))
    return share_range(blocks.mean(hit, where), min(where.sum(), blocks.units))


def calibration(chance: np.ndarray, happened: np.ndarray, blocks: Blocks) -> tuple[CalibrationPoint, ...]:
    """Stated chances beside what happened, in up to ten equal groups of at least 20 rows."""
    groups = int(np.clip(len(chance) // 20, 1, 10))
    group = np.searchsorted(np.quantile(chance, np.arange(1, groups) / groups), chance)
    return tuple(
        CalibrationPoint(float(chance[inside].mean()), observed, int(inside.sum()))
        for inside in (group == number for number in range(groups))
        if inside.sum() >= 5 and (observed := share_where(blocks, happened, inside))
    )
