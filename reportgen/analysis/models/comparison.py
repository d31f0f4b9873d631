"""Fit candidates on the same folds. The main run, checks, studies and tuning all go through `compare`."""

import time
import warnings
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from reportgen.analysis.dataset import Dataset, Fold
from reportgen.analysis.features import Extractor, Inputs, Preparation, Prepared, Preparer
from reportgen.analysis.models.base import Learner, Model, Path
from reportgen.tasks import Scored, Task
from reportgen.uncertainty import Blocks, sample_of, seed_for

#: From this many validation rows on, the folds so far say enough about how much effort is best.
ROWS_TO_SETTLE_EFFORT = 1500
ROWS_FOR_TRAINING_SCORE = 1000

# A solver that stops early is judged by its validation score like any other.
warnings.filterwarnings("ignore", category=ConvergenceWarning, module="sklearn")


@dataclass(frozen=True)
class Candidate:
    name: str
    learner: Learner
    preparation: Preparation = field(default_factory=Preparation)


@dataclass(frozen=True)
class FoldFit:
    preparer: Preparer
    model: Model
    #: On the link scale: the validation rows, and `training_sample` of the fold.
    valid: np.ndarray
    train: np.ndarray
    seconds: float


@dataclass(frozen=True)
class Trial:
    """A candidate's fits, in the order of the folds."""

    candidate: Candidate
    folds: tuple[Fold, ...]
    fits: tuple[FoldFit, ...]
    #: The effort that all the folds together favour, for a refit.
    effort: int

    @cached_property
    def rows(self) -> np.ndarray:
        return np.concatenate([fold.valid for fold in self.folds])

    @cached_property
    def raw(self) -> np.ndarray:
        return np.concatenate([fit.valid for fit in self.fits])

    def scored(self, dataset: Dataset, blocks: Blocks, periods: np.ndarray | None = None) -> Scored:
        """`blocks` is `Blocks(split.units[trial.rows])`."""
        return Scored(dataset.y[self.rows], dataset.task.unlink(self.raw), blocks, periods)


def training_sample(fold: Fold) -> np.ndarray:
    """The places in `fold.train` on which its training score is taken."""
    return sample_of(np.arange(len(fold.train)), ROWS_FOR_TRAINING_SCORE, 0)


@dataclass(frozen=True)
class Rows:
    """The rows that some folds use, extracted once. Pass it to `compare` again to save that work."""

    extractor: Extractor
    positions: np.ndarray
    inputs: Inputs

    @classmethod
    def of(cls, dataset: Dataset, folds: Sequence[Fold]) -> "Rows":
        used = np.zeros(len(dataset.y), bool)
        for fold in folds:
            used[fold.train] = used[fold.valid] = True
        extractor, positions = Extractor(dataset.frame, dataset.features), np.flatnonzero(used)
        return cls(extractor, positions, extractor(dataset.frame, positions))

    def places(self, positions: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.positions, positions)

    def take(self, positions: np.ndarray) -> Inputs:
        return self.inputs.take(self.places(positions))


@dataclass(frozen=True)
class _Job:
    """One fold under one preparation, which all of `candidates` share."""

    candidates: tuple[Candidate, ...]
    inputs: Inputs
    y: np.ndarray
    fold: Fold
    task: Task
    seed: int

    def prepare(self) -> tuple[Preparer, Prepared, Prepared]:
        preparer = Preparer(self.candidates[0].preparation, self.task, self.seed)
        train = preparer.fit_transform(self.inputs.take(self.fold.train), self.y[self.fold.train])
        return preparer, train, preparer.transform(self.inputs.take(self.fold.valid))


@dataclass(frozen=True)
class _Explored:
    prepared: tuple[Preparer, Prepared, Prepared]
    paths: list[Path]
    seconds: list[float]


def compare(
    candidates: Sequence[Candidate],
    dataset: Dataset,
    folds: Sequence[Fold],
    executor: Executor,
    seed: int,
    rows: Rows | None = None,
) -> dict[str, Trial]:
    """Each fold is prepared once for the candidates that share a preparation.

    A fold's effort (its number of trees, its penalty) comes from the validation losses of other folds,
    never from its own, which would flatter its score.
    """
    rows = rows or Rows.of(dataset, folds)
    y, local = dataset.y[rows.positions], [Fold(rows.places(f.train), rows.places(f.valid)) for f in folds]
    groups: dict[Preparation, list[Candidate]] = {}
    for candidate in candidates:
        groups.setdefault(candidate.preparation, []).append(candidate)
    jobs = [
        [
            _Job(tuple(group), rows.inputs, y, fold, dataset.task, seed_for(seed, f"fold {n}"))
            for n, fold in enumerate(local)
        ]
        for group in groups.values()
    ]
    pilots = _pilots(folds)
    exploring = [{n: executor.submit(_explore, group[n]) for n in pilots} for group in jobs]
    finishing, efforts = [], []
    for group in jobs:
        explored = {n: future.result() for n, future in exploring.pop(0).items()}
        efforts.append(_efforts(list(explored.values())))
        futures = {}
        for n in sorted(range(len(folds)), key=explored.__contains__):  # the long jobs first
            others = [seen for other, seen in explored.items() if other != n] or list(explored.values())
            futures[n] = executor.submit(_finish, group[n], _efforts(others), explored.get(n))
        finishing.append([futures[n] for n in range(len(folds))])
    del explored, others
    trials = {}
    for members, effort, results in zip(groups.values(), efforts, finishing, strict=True):
        by_candidate = zip(*[future.result() for future in results], strict=True)
        for candidate, best, fits in zip(members, effort, by_candidate, strict=True):
            trials[candidate.name] = Trial(candidate, tuple(folds), fits, best)
    return {candidate.name: trials[candidate.name] for candidate in candidates}


def _pilots(folds: Sequence[Fold]) -> list[int]:
    """The folds that try every effort: the last ones, which in a time split are the largest."""
    seen = np.cumsum([len(fold.valid) for fold in reversed(folds)])
    count = max(2, int(np.searchsorted(seen, ROWS_TO_SETTLE_EFFORT)) + 1)
    return list(range(len(folds)))[-count:]


def _efforts(explored: list[_Explored]) -> list[int]:
    """For each candidate, the least effort whose mean loss is within 0.15% of the best."""
    efforts = []
    for paths in zip(*[seen.paths for seen in explored], strict=True):
        longest = max(len(path.losses) for path in paths)
        losses = np.mean([np.pad(path.losses, (0, longest - len(path.losses)), "edge") for path in paths], axis=0)
        efforts.append(int(np.argmax(losses <= losses.min() * 1.0015)))
    return efforts


def _explore(job: _Job) -> _Explored:
    prepared = job.prepare()
    _, train, valid = prepared
    paths, seconds = [], []
    for candidate in job.candidates:
        start = time.thread_time()
        paths.append(
            candidate.learner.explore(train, job.y[job.fold.train], valid, job.y[job.fold.valid], job.task, job.seed)
        )
        seconds.append(time.thread_time() - start)
    for view in ("linear", "splines"):  # large, and quick to make again
        train.cache.pop(view, None)
        valid.cache.pop(view, None)
    return _Explored(prepared, paths, seconds)


def _finish(job: _Job, efforts: list[int], explored: _Explored | None) -> list[FoldFit]:
    preparer, train, valid = explored.prepared if explored else job.prepare()
    some, fits = train.take(training_sample(job.fold)), []
    for number, (candidate, effort) in enumerate(zip(job.candidates, efforts, strict=True)):
        start = time.thread_time() - (explored.seconds[number] if explored else 0)
        if explored and effort < len(explored.paths[number].models):
            model = explored.paths[number].models[effort]
        else:
            model = candidate.learner.fit(train, job.y[job.fold.train], job.task, job.seed, effort)
        fits.append(FoldFit(preparer, model, model.raw(valid), model.raw(some), time.thread_time() - start))
    return fits
