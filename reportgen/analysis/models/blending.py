"""A weighted sum of models on the link scale, where their SHAP values add up too."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from reportgen.tasks import Task
from reportgen.uncertainty import sample_of

#: A member with less weight costs time and changes next to nothing.
LEAST_WEIGHT = 0.04
#: How hard the weights are drawn toward their usual values, in rows' worth of evidence. It steadies small tables.
PULL = 10.0
#: For a number, trees start out with more weight: a straight line can be far off in a row unlike the others.
SAFER = {"boosting": 3.0, "random_boosting": 3.0}
MOST_ROWS = 40_000


@dataclass(frozen=True)
class Blend:
    weights: dict[str, float]
    intercept: np.ndarray | float = 0.0

    def __call__(self, raw: Mapping[str, np.ndarray]) -> np.ndarray:
        return np.asarray(sum(weight * raw[name] for name, weight in self.weights.items()) + self.intercept)


def fit_blend(raw: Mapping[str, np.ndarray], y: np.ndarray, task: Task) -> Blend:
    """Weights of 0 or more, and an intercept, that minimise the task's loss on out-of-fold predictions."""
    rows = sample_of(np.arange(len(y)), MOST_ROWS // task.outputs + 2000, 0)
    members, y = np.stack([values[rows] for values in raw.values()]), y[rows]
    outcomes, count = task.outcomes(y), len(members)
    centre = members.mean(axis=(0, 1))
    members = members - centre
    # Squared errors in units of the members' own error weigh against the pull as log losses do.
    losses = task.loss(y, task.unlink(members.mean(axis=0) + centre))
    unit = task.pick(1.0, max(np.sqrt(losses.mean()), 1e-12))
    flat = members.reshape(count, -1)
    usual = np.array([task.pick(1.0, SAFER.get(name, 1.0)) for name in raw])
    usual /= usual.sum()
    # Where a few rows make up most of the loss, the rows are worth less as evidence.
    pull = PULL * max(1.0, (losses**2).mean() / max(losses.mean() ** 2, 1e-300) / 3)

    def loss(point: np.ndarray) -> tuple[float, np.ndarray]:
        weights, apart = point[:count], point[:count] - usual
        raw = (weights @ flat).reshape(outcomes.shape) + centre + point[count:] * unit
        predicted = task.pick(task.unlink, np.asarray)(raw)
        errors = (predicted - outcomes) / unit**2
        value = task.loss(y, predicted).sum() * task.pick(1, 0.5) / unit**2 + pull * apart @ apart
        slope = np.concatenate([flat @ errors.ravel() + 2 * pull * apart, errors.sum(axis=0) * unit])
        return value / len(y), slope / len(y)

    point = np.concatenate([usual, np.zeros(task.outputs)])
    limits = np.full(count, 3.0)
    for _attempt in range(2):
        bounds = [(0, limit) for limit in limits] + [(-10, 10)] * task.outputs
        point = minimize(loss, point, jac=True, method="L-BFGS-B", bounds=bounds, options={"ftol": 1e-8}).x
        slight = point[:count] < min(LEAST_WEIGHT, point[:count].max())
        if not point[:count][slight].any():
            break
        limits[slight] = 0
    weights = {name: float(weight) for name, weight in zip(raw, point, strict=False) if weight > 0}
    weights = weights or {next(iter(raw)): 0.0}
    return Blend(weights, centre * (1 - sum(weights.values())) + point[count:] * unit)
