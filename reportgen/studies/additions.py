"""The features that the features study tries, each fitted on a fold's training rows."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from reportgen.analysis.features import Prepared
from reportgen.analysis.features.inputs import Block
from reportgen.studies.wrappers import Change
from reportgen.tasks import Task

MOST_CHANGED, MOST_PAIRED = 12, 6
BINS, CLUSTERS = 5, 6

Build = Callable[[np.ndarray], np.ndarray]


def _with(prepared: Prepared, values: np.ndarray) -> Prepared:
    return replace(prepared, numbers=Block.join([prepared.numbers, Block(values, (None,) * values.shape[1])]))


@dataclass(frozen=True)
class FromNumbers:
    """Bins, logs, interactions, polynomials or cluster distances of the numbers that go most with the target."""

    kind: str
    numbers: tuple[str, ...]

    def fit(self, train: Prepared, y: np.ndarray, task: Task, seed: int) -> Change:
        owners, scaling = train.numbers.owners, train.scaling
        places = np.array([owners.index(name) for name in self.numbers if name in owners], int)
        if not len(places):
            return lambda prepared: prepared

        def standard(prepared: Prepared) -> np.ndarray:
            return ((scaling.fill(prepared.numbers.values) - scaling.mean) / scaling.scale)[:, places]

        places = places[_strongest(standard(train), task.outcomes(y))[:MOST_CHANGED]]
        build = getattr(self, f"_{self.kind}")(standard(train), seed)
        return lambda prepared: _with(prepared, build(standard(prepared)))

    @staticmethod
    def _bins(known: np.ndarray, seed: int) -> Build:
        cuts = np.quantile(known, np.arange(1, BINS) / BINS, axis=0)
        return lambda values: np.eye(BINS)[(values[:, None] > cuts).sum(axis=1)].reshape(len(values), -1)

    @staticmethod
    def _logs(known: np.ndarray, seed: int) -> Build:
        centred = known - known.mean(axis=0)
        skewed = (centred**3).mean(axis=0) > 0.5 * centred.std(axis=0) ** 3
        least = known.min(axis=0)[skewed]
        offset = np.maximum(np.median(known, axis=0)[skewed] - least, 0.1) / 10
        return lambda values: np.log(np.maximum(values[:, skewed] - least, 0) + offset)

    @staticmethod
    def _interactions(known: np.ndarray, seed: int) -> Build:
        first, second = np.array([*combinations(range(min(known.shape[1], MOST_PAIRED)), 2)], int).reshape(-1, 2).T
        return lambda values: values[:, first] * values[:, second]

    @staticmethod
    def _polynomials(known: np.ndarray, seed: int) -> Build:
        return lambda values: np.hstack([values**2, values**3])

    @staticmethod
    def _clusters(known: np.ndarray, seed: int) -> Build:
        from sklearn.cluster import KMeans

        return KMeans(min(CLUSTERS, len(known)), n_init=1, max_iter=30, random_state=seed).fit(known).transform


def _strongest(values: np.ndarray, outcomes: np.ndarray) -> np.ndarray:
    """A column's size counts beside its value, so that a U shape is not missed."""
    centred = outcomes - outcomes.mean(axis=0)
    pull = ((values.T @ centred) ** 2 + (np.abs(values).T @ centred) ** 2).sum(axis=1)
    return np.argsort(-pull, kind="stable")


@dataclass(frozen=True)
class DaysOff:
    """Flags for weekends, holidays and the eves of holidays."""

    dates: tuple[str, ...]
    #: In days since 1970.
    holidays: tuple[int, ...]

    def fit(self, train: Prepared, y: np.ndarray, task: Task, seed: int) -> Change:
        return self._add

    def _add(self, prepared: Prepared) -> Prepared:
        flags = []
        for name in (name for name in self.dates if name in prepared.numbers.owners):
            day = np.floor(prepared.numbers.first(name))
            flags += [(day + 3) % 7 >= 5]  # 1970 began on a Thursday
            flags += [np.isin(day + ahead, self.holidays) for ahead in (0, 1) if self.holidays]
        return _with(prepared, np.column_stack(flags).astype(float)) if flags else prepared


@dataclass(frozen=True)
class NoCalendar:
    """Takes away the weekday, month and hour that every date gets by default."""

    dates: tuple[str, ...]

    def fit(self, train: Prepared, y: np.ndarray, task: Task, seed: int) -> Change:
        return self._remove

    def _remove(self, prepared: Prepared) -> Prepared:
        kept = [owner not in self.dates for owner in prepared.categories.owners]
        counts = [count for count, keep in zip(prepared.level_counts, kept, strict=True) if keep]
        return replace(prepared, categories=prepared.categories.where(kept), level_counts=counts)
