"""A yes-or-no question: how well the rows are ranked, and whom to act on."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import expit, logit

from reportgen.results.performance import BinaryPerformance, Curve
from reportgen.settings import Settings
from reportgen.tasks.classification import SUREST, Classification, calibration
from reportgen.tasks.decision import Ranking, decide, deciles
from reportgen.tasks.metrics import Scored
from reportgen.tasks.outlook import Audience

CURVE_POINTS = 100


@dataclass(frozen=True)
class Binary(Classification):
    """`classes` is (the other outcome, the positive one)."""

    name = "binary"
    metrics = ("roc_auc", "average_precision", "log_loss", "accuracy", "precision", "recall", "f1", "f1_macro")

    def link(self, predicted: np.ndarray) -> np.ndarray:
        return logit(np.clip(predicted, SUREST, 1 - SUREST))

    def unlink(self, raw: np.ndarray) -> np.ndarray:
        return expit(raw)

    def objective(self, y: np.ndarray) -> dict[str, Any]:
        return {"objective": "binary"}

    def answers(self, predicted: np.ndarray) -> np.ndarray:
        return self.truths((predicted[:, 0] > 0.5).astype(int))

    def list_columns(self, score: np.ndarray, held_out: Scored, performance: Any) -> dict[str, np.ndarray]:
        return {"selected": np.where(np.arange(len(score)) < performance.decision.contacts, "yes", "no")}

    def performance(self, test: Scored, held_out: Scored, settings: Settings, audience: Audience) -> BinaryPerformance:
        ranking = Ranking(test)
        listed = np.unique(np.linspace(0, len(test.y), CURVE_POINTS + 1).round().astype(int))
        hits = ranking.hits_within[listed]
        recall = hits / max(test.y.sum(), 1)
        return BinaryPerformance(
            roc=_curve((listed - hits) / max((test.y == 0).sum(), 1), recall),
            precision_recall=_curve(recall[1:], hits[1:] / listed[1:]),
            gains=_curve(listed / len(test.y), recall),
            rate=float(test.y.mean()),
            calibration=calibration(test.predicted[:, 0], test.y, test.blocks),
            deciles=deciles(ranking),
            decision=decide(ranking, Ranking(held_out), settings, audience),
        )


def _curve(x: np.ndarray, y: np.ndarray) -> Curve:
    return Curve(tuple(x.tolist()), tuple(y.tolist()))
