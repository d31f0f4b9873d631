"""A yes-or-no question: how well the rows are ranked, and whom to act on."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.special import expit, logit

from reportgen.results.performance import BinaryPerformance, Bottom, Curve
from reportgen.settings import Settings
from reportgen.tasks.classification import SUREST, Classification, calibration, share_where
from reportgen.tasks.decision import Ranking, best_balanced, decide, deciles
from reportgen.tasks.metrics import Scored
from reportgen.tasks.outlook import Audience

CURVE_POINTS = 100
#: Above this rate, the top of any list is nearly all positive, and what a model adds is at the bottom.
MOSTLY = 0.6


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
        listed, hits, recall = _down_the_list(ranking)
        own_cut = settings.capacity or settings.gain is not None
        return BinaryPerformance(
            roc=_curve((listed - hits) / max((test.y == 0).sum(), 1), recall),
            precision_recall=_curve(recall[1:], hits[1:] / listed[1:]),
            gains=_curve(listed / len(test.y), recall),
            rate=float(test.y.mean()),
            calibration=calibration(test.predicted[:, 0], test.y, test.blocks),
            deciles=deciles(ranking),
            decision=decide(ranking, Ranking(held_out), settings, audience),
            bottom=_bottom(test, held_out) if held_out.y.mean() > MOSTLY and not own_cut else None,
        )


def _down_the_list(ranking: Ranking) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """At each point of a curve: the rows listed, the hits among them, and their share of all hits."""
    listed = np.unique(np.linspace(0, ranking.rows, CURVE_POINTS + 1).round().astype(int))
    hits = ranking.hits_within[listed]
    return listed, hits, hits / max(hits[-1], 1)


def _bottom(test: Scored, held_out: Scored) -> Bottom | None:
    ranking, known = (Ranking(replace(one, y=1 - one.y, predicted=-one.predicted)) for one in (test, held_out))
    share, y = best_balanced(known, ranking.rows), ranking.scored.y
    inside = ranking.top(share)
    precision, recall = share_where(test.blocks, y, inside), share_where(test.blocks, inside, y == 1)
    if not (precision and recall):
        return None
    listed, _hits, reached = _down_the_list(ranking)
    return Bottom(share, precision, recall, precision.value / float(y.mean()), _curve(listed / len(y), reached))


def _curve(x: np.ndarray, y: np.ndarray) -> Curve:
    return Curve(tuple(x.tolist()), tuple(y.tolist()))
