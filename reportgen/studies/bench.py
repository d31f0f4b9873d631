"""Variants fitted on the main run's folds and compared row by row: what most studies are made of."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from reportgen.analysis.dataset import Fold
from reportgen.analysis.features import Preparation
from reportgen.analysis.models import Baseline, Candidate, Trial, compare
from reportgen.analysis.models.base import Learner
from reportgen.analysis.models.comparison import training_sample
from reportgen.analysis.validation import refold
from reportgen.results.estimate import Estimate
from reportgen.results.sparsity import Spread
from reportgen.results.studies import Comparison, Outcome, Sample, Variant, error_of, least_gain, outcome_of
from reportgen.studies.context import Context
from reportgen.tasks import METRICS, Scored
from reportgen.uncertainty import Blocks, plain_range, seed_for

MOST_FOLDS = 10
#: A fold learns from this many cells, within these numbers of rows.
CELLS, FEWEST_ROWS, MOST_ROWS = 60_000, 1000, 2500
KEPT_OF_EACH_CLASS = 3
#: "As good" allows the loss of this share of the lead over the baseline. A tie alone would reward wide ranges.
TOLERANCE = 0.03
#: A strong model's lead is many times its error, so the error too may grow by no more than this share.
MORE_ERROR = 0.05


@dataclass(frozen=True)
class Setup:
    """Learners, each with its weight on the link scale, under one preparation."""

    members: tuple[tuple[Learner, float], ...]
    preparation: Preparation

    @classmethod
    def of(cls, learner: Learner, preparation: Preparation) -> "Setup":
        return cls(((learner, 1.0),), preparation)

    @classmethod
    def chosen(cls, context: Context) -> "Setup":
        trials = context.contest.trials
        return cls(
            tuple((trials[n].candidate.learner, share) for n, share in context.weights.items()), context.preparation
        )

    def prepared(self, **changes: object) -> "Setup":
        return replace(self, preparation=replace(self.preparation, **changes))  # type: ignore[arg-type]

    def wrapped(self, wrap: Callable[[Learner], Learner]) -> "Setup":
        return replace(self, members=tuple((wrap(learner), weight) for learner, weight in self.members))


def affordable_rows(context: Context) -> int:
    return int(np.clip(CELLS // max(len(context.dataset.features), 1), FEWEST_ROWS, MOST_ROWS))


def thinned(context: Context, rows: np.ndarray, most: int, whole_entities: bool = False) -> np.ndarray:
    """A sample that loses no class. A smaller sample of the same rows lies within a larger one."""
    if len(rows) <= most:
        return rows
    random = np.random.default_rng(seed_for(context.settings.seed, "study rows"))
    unit = np.unique(context.split.units[rows], return_inverse=True)[1] if whole_entities else np.arange(len(rows))
    keys, strata = random.random(len(rows))[unit], context.dataset.task.strata(context.dataset.y[rows])
    for stratum in np.unique(strata):
        members = np.flatnonzero(strata == stratum)
        keys[members[np.argsort(keys[members], kind="stable")[:KEPT_OF_EACH_CLASS]]] = -1
    return rows[np.sort(np.argsort(keys, kind="stable")[: max(most, int((keys < 0).sum()))])]


def main_folds(context: Context) -> tuple[Fold, ...]:
    """The main run's folds, or five that respect the same split where those are very many."""
    contest = context.contest
    if len(contest.folds) <= MOST_FOLDS:
        return contest.folds
    return refold(context.dataset, context.split, contest.rows.positions, 5, context.settings.seed)


def spread_of(values: Sequence[float]) -> Spread | None:
    known = [value for value in values if np.isfinite(value)]
    return Spread(float(np.mean(known)), min(known), max(known)) if known else None


class Bench:
    """Some folds within the training rows. It remembers its fits, and the main run's on the same folds."""

    def __init__(self, context: Context, folds: Sequence[Fold]) -> None:
        self.context, self.folds, self.metric = context, tuple(folds), context.contest.metric
        self.held_out = np.concatenate([fold.valid for fold in folds])
        self.blocks = Blocks(context.split.units[self.held_out])
        main = context.contest.folds
        self.is_main = len(main) == len(folds) and all(
            np.array_equal(one.train, other.train) and np.array_equal(one.valid, other.valid)
            for one, other in zip(main, folds, strict=True)
        )
        known = [context.contest.trials[name] for name in context.fitted_models] if self.is_main else []
        self._trials = {(trial.candidate.learner, trial.candidate.preparation): trial for trial in known}

    @classmethod
    def sampled(cls, context: Context, most: int | None = None) -> "Bench":
        most = most or affordable_rows(context)
        folds = main_folds(context)
        return cls(context, [Fold(thinned(context, f.train, most), thinned(context, f.valid, most)) for f in folds])

    @property
    def sample(self) -> Sample:
        rows, most = (max(len(fold.train) for fold in folds) for folds in (self.folds, main_folds(self.context)))
        return Sample(len(self.folds), rows, most, len(np.unique(self.held_out)))

    def fit(self, setups: Mapping[str, Setup]) -> dict[str, Scored]:
        """Out-of-fold predictions for each setup, from one call of `compare`."""
        context = self.context
        wanted = [(learner, setup.preparation) for setup in setups.values() for learner, _ in setup.members]
        new = [key for key in dict.fromkeys(wanted) if key not in self._trials]
        if new:
            candidates = [Candidate(str(number), *key) for number, key in enumerate(new)]
            trials = compare(
                candidates, context.dataset, self.folds, context.executor, context.settings.seed, context.contest.rows
            )
            self._trials.update(zip(new, trials.values(), strict=True))
        return {name: self.scored(self._mixed(setup, "valid")) for name, setup in setups.items()}

    def trials(self, setup: Setup) -> list[Trial]:
        return [self._trials[learner, setup.preparation] for learner, _ in setup.members]

    def _mixed(self, setup: Setup, side: str) -> np.ndarray:
        raws = [np.concatenate([getattr(fit, side) for fit in trial.fits]) for trial in self.trials(setup)]
        return self.context.dataset.task.unlink(np.average(raws, axis=0, weights=[w for _, w in setup.members]))

    def scored(self, predicted: np.ndarray) -> Scored:
        return Scored(
            self.context.dataset.y[self.held_out], predicted, self.blocks, self.context.split.periods(self.folds)
        )

    def on_training_rows(self, setup: Setup, metric: str | None = None) -> float:
        rows = np.concatenate([fold.train[training_sample(fold)] for fold in self.folds])
        return self.value(self.context.dataset.y[rows], self._mixed(setup, "train"), metric)

    def by_fold(self, scored: Scored) -> list[float]:
        ends = np.cumsum([len(fold.valid) for fold in self.folds])[:-1]
        return list(map(self.value, np.split(scored.y, ends), np.split(scored.predicted, ends)))

    def value(self, y: np.ndarray, predicted: np.ndarray, metric: str | None = None) -> float:
        return float(METRICS[metric or self.metric].replicates(Scored(y, predicted, Blocks(np.zeros(len(y)))))[0])

    def merit(self, scored: Scored) -> np.ndarray:
        """The metric's replicates, signed so that higher is better. Precision with nobody listed counts as 0."""
        metric = METRICS[self.metric]
        return metric.sign * np.nan_to_num(metric.replicates(scored))

    @cached_property
    def baseline(self) -> np.ndarray:
        """The merit of predicting each fold's training mean."""
        return self.merit(self.fit({"": Setup.of(Baseline(), Preparation(columns=()))})[""])

    def gain(self, merit: np.ndarray, over: np.ndarray, comparisons: int = 1) -> Estimate:
        """Bonferroni's range: all of so many hold together 95 times in 100."""
        return plain_range(merit - over, 1 - 0.05 / max(comparisons, 1))

    def outcome(self, merit: np.ndarray, over: np.ndarray, comparisons: int = 1) -> Outcome:
        least = least_gain(METRICS[self.metric].shape, over[0], self.baseline[0])
        return outcome_of(self.gain(merit, over, comparisons), least)

    def is_close(self, merit: np.ndarray, to: np.ndarray) -> bool:
        lead, error = to[0] - self.baseline[0], error_of(METRICS[self.metric].shape, to[0])
        return bool(to[0] - merit[0] <= min(TOLERANCE * lead, MORE_ERROR * error))

    def as_good(self, merit: np.ndarray, as_: np.ndarray, comparisons: int = 1) -> bool:
        return self.is_close(merit, as_) and self.outcome(merit, as_, comparisons) != "worse"

    def has_signal(self, merit: np.ndarray, comparisons: int = 1) -> bool:
        return self.outcome(merit, self.baseline, comparisons) == "better"

    @property
    def plain_metric(self) -> str:
        return str(self.context.dataset.task.pick("accuracy", "mae"))

    def variant(self, name: str, scored: Scored, over: np.ndarray, comparisons: int = 1) -> Variant:
        merit = self.merit(scored)
        scores = (METRICS[key].estimate(scored) for key in (self.metric, self.plain_metric))
        return Variant(name, *scores, self.gain(merit, over, comparisons), self.outcome(merit, over, comparisons))  # type: ignore[call-arg, arg-type]

    def comparison(
        self, scored: Mapping[str, Scored], models: Sequence[str], flag: Callable[[str], str | None] = lambda _: None
    ) -> Comparison:
        """The first of `scored` is the reference.

        On noise, a variant that overfits less does beat the reference, so a winner must beat the baseline too.
        """
        merits, count = {name: self.merit(one) for name, one in scored.items()}, len(scored) - 1
        first, *others = (self.variant(name, one, merits[next(iter(scored))], count) for name, one in scored.items())
        skilled = {name for name, merit in merits.items() if self.has_signal(merit, len(scored))}
        better = [one for one in others if one.outcome == "better" and one.name in skilled]
        winner = max(better, key=lambda one: one.gain.value).name if better else None
        return Comparison(
            metric=self.metric,
            plain_metric=self.plain_metric,
            variants=(replace(first, outcome="reference"), *others),
            signal=bool(skilled),
            winner=winner,
            flag=flag(winner) if winner else None,
            models=tuple(models),
            sample=self.sample,
        )
