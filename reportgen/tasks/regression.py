"""A question whose answer is a number: how far off the model is, and the range to allow."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from reportgen.results.estimate import Estimate
from reportgen.results.performance import Band, RegressionPerformance
from reportgen.results.profile import Histogram
from reportgen.rounding import round_edges
from reportgen.settings import Settings
from reportgen.tasks.base import Task
from reportgen.tasks.metrics import Scored
from reportgen.tasks.outlook import Audience
from reportgen.uncertainty import plain_range, positive_range, share_range

PROMISED_COVERAGE = 0.8


@dataclass(frozen=True)
class Regression(Task):
    name = "regression"
    metrics = ("rmse", "mae", "r2")
    skill = "r2"
    chance = 0.0
    scheme = "kfold"

    #: No prediction is lower: 0 for a target that is never negative.
    floor: float = -np.inf

    def strata(self, y: np.ndarray) -> np.ndarray:
        return np.searchsorted(np.quantile(y, [0.2, 0.4, 0.6, 0.8]), y)

    def link(self, predicted: np.ndarray) -> np.ndarray:
        return predicted

    def unlink(self, raw: np.ndarray) -> np.ndarray:
        return np.maximum(raw, self.floor)

    def loss(self, y: np.ndarray, predicted: np.ndarray) -> np.ndarray:
        return (predicted[:, 0] - y) ** 2

    def mean_range(self, replicates: np.ndarray, cases: float) -> Estimate:
        return plain_range(replicates)

    def objective(self, y: np.ndarray) -> dict[str, Any]:
        return {"objective": "l2"}

    def pick(self, classifier: Any, regressor: Any) -> Any:
        return regressor

    def answers(self, predicted: np.ndarray) -> np.ndarray:
        return predicted[:, 0]

    def truths(self, y: np.ndarray) -> np.ndarray:
        return y

    def list_columns(self, score: np.ndarray, held_out: Scored, performance: Any) -> dict[str, np.ndarray]:
        return dict(zip(("low", "high"), prediction_range(held_out, score), strict=True))

    def performance(
        self, test: Scored, held_out: Scored, settings: Settings, audience: Audience
    ) -> RegressionPerformance:
        predicted, blocks = test.predicted[:, 0], test.blocks
        low, high = prediction_range(held_out, predicted)
        guess = np.median(held_out.y)
        reach = float(np.quantile(np.abs(test.errors), 0.98))
        edges = round_edges(-reach, reach, 20)
        counts = np.histogram(np.clip(test.errors, edges[0], edges[-1]), edges)[0]
        middle = np.median(held_out.predicted)
        return RegressionPerformance(
            guess_error=positive_range(blocks.mean(np.abs(test.y - guess))),
            bias=plain_range(blocks.mean(test.errors)),
            promised=PROMISED_COVERAGE,
            coverage=share_range(blocks.mean((low <= test.y) & (test.y <= high)), blocks.units),
            example=Estimate(float(middle), *(float(end[0]) for end in prediction_range(held_out, np.array([middle])))),
            bands=_bands(test),
            errors=Histogram(tuple(edges.tolist()), tuple(counts.tolist())),
        )


def prediction_range(held_out: Scored, predicted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Conformal ends from the out-of-fold errors of rows with a like prediction, since errors often grow with it."""
    known = held_out.predicted[:, 0]
    groups = int(np.clip(len(known) // 150, 1, 10))
    cuts = np.quantile(known, np.arange(1, groups) / groups)
    group_of, tail = np.searchsorted(cuts, known), (1 - PROMISED_COVERAGE) / 2
    ends = np.empty((groups, 2))
    for group in range(groups):
        errors = held_out.errors[group_of == group] if (group_of == group).sum() >= 30 else held_out.errors
        ends[group] = np.quantile(-errors, [tail, 1 - tail], method="weibull")
    low, high = (predicted[:, None] + ends[np.searchsorted(cuts, predicted)]).T
    return (np.maximum(low, 0), np.maximum(high, 0)) if held_out.y.min() >= 0 else (low, high)


def _bands(test: Scored) -> tuple[Band, ...]:
    """Test rows in equal groups by prediction, so that the chart shows no single row."""
    order = np.argsort(test.predicted[:, 0], kind="stable")
    return tuple(_band(test, rows) for rows in np.array_split(order, int(np.clip(len(order) // 10, 1, 10))))


def _band(test: Scored, rows: np.ndarray) -> Band:
    inside = np.zeros(len(test.y))
    inside[rows] = 1
    actual = Estimate(float(test.y[rows].mean()), *np.quantile(test.y[rows], [0.1, 0.9]).tolist())
    error = positive_range(test.blocks.mean(np.abs(test.errors), inside))
    return Band(len(rows), float(test.predicted[rows].mean()), actual, error)
