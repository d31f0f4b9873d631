"""The chosen model, ready for rows that it has not seen."""

from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from reportgen.analysis.dataset import Dataset, affordable
from reportgen.analysis.features import Extractor, Inputs, Prepared, Preparer
from reportgen.analysis.models.base import Model, by_owner
from reportgen.analysis.models.blending import Blend
from reportgen.analysis.models.comparison import Candidate
from reportgen.analysis.models.contest import Contest
from reportgen.tasks import Task
from reportgen.uncertainty import sample_of, seed_for
from reportgen.workers import give_back_memory

#: A refit takes a sample beyond these. More rows would gain little, and cost time and memory in proportion.
MOST_REFIT_ROWS = 1_000_000
MOST_REFIT_CELLS = 40_000_000
CELLS_AT_ONCE = 500_000


@dataclass(frozen=True)
class Fitted:
    """Models that were fitted on the same rows, and how to weigh them."""

    preparer: Preparer
    models: dict[str, Model]
    blend: Blend

    def raw(self, inputs: Inputs) -> np.ndarray:
        prepared = self.preparer.transform(inputs)
        return self.blend({name: model.raw(prepared) for name, model in self.models.items()})

    def shap(self, inputs: Inputs, owners: list[Any]) -> tuple[np.ndarray, np.ndarray]:
        """(rows, owners, outputs) and the base value, which together add up to `raw`."""
        prepared, values, bases = self.preparer.transform(inputs), {}, {}
        for name, model in self.models.items():
            by_matrix_column, bases[name] = model.shap(prepared)
            values[name] = by_owner(by_matrix_column, prepared.view(model.view).owners, owners)
        return Blend(self.blend.weights)(values), self.blend(bases)


@dataclass(frozen=True)
class Ensemble:
    """The mean, on the link scale, of one or more fits."""

    extractor: Extractor
    fits: tuple[Fitted, ...]
    task: Task
    rows_fitted: int

    def predict(
        self, frame: pd.DataFrame, rows: np.ndarray | None = None, executor: Executor | None = None
    ) -> np.ndarray:
        return self.task.unlink(self.in_parts(partial(_mean_raw, self.fits), frame, rows, executor))

    def in_parts(
        self,
        job: Callable[[Inputs], np.ndarray],
        frame: pd.DataFrame,
        rows: np.ndarray | None,
        executor: Executor | None,
    ) -> np.ndarray:
        """A few parts at a time, so that memory does not grow with the rows."""
        rows = np.arange(len(frame)) if rows is None else rows
        count = -(-len(rows) * max(len(self.extractor.columns), 20) // CELLS_AT_ONCE)
        parts, results = np.array_split(rows, max(count, 2 if len(rows) > 500 else 1)), []
        for start in range(0, len(parts), 8):
            inputs = [self.extractor(frame, part) for part in parts[start : start + 8]]
            results += list(executor.map(job, inputs) if executor else map(job, inputs))
        return np.concatenate(results)


def _mean_raw(fits: Iterable[Fitted], inputs: Inputs) -> np.ndarray:
    return np.mean([fit.raw(inputs) for fit in fits], axis=0)


def fold_fit(contest: Contest, fold: int, blend: Blend) -> Fitted:
    fits = {name: contest.trials[name].fits[fold] for name in blend.weights}
    return Fitted(next(iter(fits.values())).preparer, {name: fit.model for name, fit in fits.items()}, blend)


def for_test_rows(contest: Contest, seed: int, executor: Executor) -> Ensemble:
    """The mean of the fold models where they have seen all training rows between them, and otherwise a refit."""
    split, count = contest.split, len(contest.folds)
    if len(contest.positions) != len(split.train) or split.scheme in ("time", "shuffle", "loo") or count < 4:
        return Refit.of(contest, seed).fit(contest.dataset, split.train, executor)
    fits = tuple(fold_fit(contest, fold, contest.blend_for(contest.chosen)) for fold in range(count))
    return Ensemble(contest.rows.extractor, fits, contest.dataset.task, len(split.train))


@dataclass(frozen=True)
class Refit:
    """The chosen recipe with everything settled: members, their efforts and their weights."""

    members: tuple[tuple[Candidate, int], ...]
    blend: Blend
    #: How many rows the efforts were chosen for.
    rows: int
    seed: int

    @classmethod
    def of(cls, contest: Contest, seed: int) -> "Refit":
        blend = contest.blend_for(contest.chosen)
        members = tuple((contest.trials[name].candidate, contest.trials[name].effort) for name in blend.weights)
        return cls(members, blend, len(contest.folds[-1].train), seed_for(seed, "refit"))

    def fit(self, dataset: Dataset, rows: np.ndarray, executor: Executor | None = None) -> Ensemble:
        most = min(MOST_REFIT_ROWS, MOST_REFIT_CELLS // max(len(dataset.features), 1))
        rows = sample_of(rows, affordable(most, dataset.task), self.seed)
        extractor, y = Extractor(dataset.frame, dataset.features), dataset.y[rows]
        preparer = Preparer(self.members[0][0].preparation, dataset.task, self.seed)
        train = preparer.fit_transform(extractor(dataset.frame, rows), y)
        give_back_memory()
        job = partial(self._fit_member, train, y, dataset.task)
        slowest_first = self.members[::-1]
        fitted = executor.map(job, slowest_first) if executor else map(job, slowest_first)
        models = {candidate.name: model for (candidate, _), model in zip(slowest_first, fitted, strict=True)}
        return Ensemble(extractor, (Fitted(preparer, models, self.blend),), dataset.task, len(rows))

    def _fit_member(self, train: Prepared, y: np.ndarray, task: Task, member: tuple[Candidate, int]) -> Model:
        learner = member[0].learner
        most = affordable(learner.most_rows, task) if learner.most_rows else len(y)
        rows = sample_of(np.arange(len(y)), most, self.seed)
        own = train.take(rows if len(rows) < len(y) else slice(None))  # its own cache, since members run side by side
        return learner.fit(own, y[rows], task, self.seed, learner.grown(member[1], len(rows) / self.rows))


@dataclass
class FinalFit:
    """The chosen recipe on all labelled rows, fitted when first asked for."""

    refit: Refit
    dataset: Dataset
    _ensemble: Ensemble | None = None

    def fitted(self, executor: Executor | None = None) -> Ensemble:
        self._ensemble = self._ensemble or self.refit.fit(self.dataset, np.arange(len(self.dataset.y)), executor)
        return self._ensemble
