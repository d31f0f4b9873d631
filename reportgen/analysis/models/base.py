"""What every kind of model provides."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from reportgen.analysis.features import Prepared, View
from reportgen.tasks import Task

Outer = Callable[[np.ndarray], np.ndarray]


class Model(ABC):
    """A fitted model. It sums to an inner score; `outer`, if any, takes that to the task's link scale."""

    view: View = "trees"
    outer: Outer | None = None

    @abstractmethod
    def inner(self, matrix: np.ndarray) -> np.ndarray:
        """(rows, outputs)"""

    @abstractmethod
    def inner_shap(self, matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """SHAP values (rows, matrix columns, outputs), and the base value for each output."""

    def raw(self, prepared: Prepared) -> np.ndarray:
        return self.raw_of(prepared.view(self.view).values)

    def raw_of(self, matrix: np.ndarray) -> np.ndarray:
        inner = self.inner(matrix)
        return self.outer(inner) if self.outer else inner

    def shap(self, prepared: Prepared) -> tuple[np.ndarray, np.ndarray]:
        return self.shap_of(prepared.view(self.view).values)

    def shap_of(self, matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """On the link scale. Through `outer`, each row's values keep their proportions and still add up."""
        values, base = self.inner_shap(matrix)
        if not self.outer:
            return values, base
        moved = values.sum(axis=1)
        moved = np.where(np.abs(moved) < 1e-9, 1e-9, moved)
        return values * ((self.outer(base + moved) - self.outer(base)) / moved)[:, None, :], self.outer(base)


@dataclass(frozen=True)
class Path:
    """Validation losses at rising effort (more trees, a weaker penalty), with the model at each."""

    losses: np.ndarray
    models: list[Model]


class Learner(ABC):
    """A kind of model with its parameters. Subclasses are frozen dataclasses."""

    #: A refit on a large table gives it no more rows than this.
    most_rows: int | None = None

    @abstractmethod
    def fit(self, train: Prepared, y: np.ndarray, task: Task, seed: int, effort: int = 0) -> Model:
        """`effort` is a place on the path."""

    def explore(
        self, train: Prepared, y: np.ndarray, valid: Prepared, y_valid: np.ndarray, task: Task, seed: int
    ) -> Path:
        return Path(np.zeros(1), [self.fit(train, y, task, seed)])

    def grown(self, effort: int, growth: float) -> int:
        """The effort for `growth` times as many training rows."""
        return effort


@dataclass(frozen=True)
class FromChances:
    """Averages of outcomes to the link scale, drawn a little toward the overall mean so that none is certain."""

    task: Task
    overall: np.ndarray
    pull: float = 0.01

    def __call__(self, means: np.ndarray) -> np.ndarray:
        return self.task.link(means + self.task.pick(self.pull, 0.0) * (self.overall - means))


@dataclass(frozen=True)
class Rescale:
    """Back to the target's units, for a model of its logarithm or of its standard score."""

    centre: float
    scale: float
    logarithm: bool = False
    most: float = np.inf

    def __call__(self, inner: np.ndarray) -> np.ndarray:
        return self.centre + self.scale * (np.exp(np.minimum(inner, self.most)) if self.logarithm else inner)


def is_skewed_amount(y: np.ndarray, task: Task) -> bool:
    """Prices, counts and the like, where effects tend to multiply."""
    if task.classes or y.min() < 0 or y.std() == 0:
        return False
    return bool((((y - y.mean()) / y.std()) ** 3).mean() > 1)


def by_owner(values: np.ndarray, owners: tuple[Any, ...], wanted: list[Any]) -> np.ndarray:
    """Sum axis 1 over the matrix columns that stand for each of `wanted`."""
    place = {owner: number for number, owner in enumerate(wanted)}
    summed = np.zeros((len(values), len(wanted), *values.shape[2:]))
    for number, owner in enumerate(owners):
        if owner in place:
            summed[:, place[owner]] += values[:, number]
    return summed
