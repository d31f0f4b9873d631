"""The main comparison: every model on the same folds, their blend, and the choice among them."""

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from reportgen.analysis.dataset import Dataset, Fold, Split
from reportgen.analysis.features import Preparation
from reportgen.analysis.models.base import Learner
from reportgen.analysis.models.blending import Blend, fit_blend
from reportgen.analysis.models.boosting import Boosting, Forest
from reportgen.analysis.models.comparison import Candidate, Rows, Trial, compare
from reportgen.analysis.models.estimators import Tree
from reportgen.analysis.models.families import ON_REQUEST
from reportgen.analysis.models.linear import Baseline, Linear
from reportgen.results.estimate import Estimate
from reportgen.settings import Settings
from reportgen.tasks import METRICS, Scored
from reportgen.uncertainty import Blocks, plain_range

LEARNERS: dict[str, Learner] = {
    "baseline": Baseline(),
    "linear": Linear(),
    "splines": Linear("splines"),
    "tree": Tree(),
    "forest": Forest(),
    "boosting": Boosting(),
    "random_boosting": Boosting(random_splits=True),
}
#: The user's own predictions, which are reported on whether or not they win.
OWN = "own"
NEVER_BLENDED = ("baseline", "tree", OWN)
ONLY_BLENDED = ("random_boosting",)


@dataclass(frozen=True)
class Contest:
    dataset: Dataset
    split: Split
    rows: Rows
    trials: dict[str, Trial]
    #: The models that the report lists, the baseline first.
    names: tuple[str, ...]
    metric: str
    _scored: dict[str, Scored] = field(default_factory=dict)

    @property
    def folds(self) -> tuple[Fold, ...]:
        return self.trials["baseline"].folds

    @property
    def positions(self) -> np.ndarray:
        """The dataset's rows in the order of every out-of-fold array."""
        return self.trials["baseline"].rows

    @cached_property
    def fold_of(self) -> np.ndarray:
        return np.repeat(np.arange(len(self.folds)), [len(fold.valid) for fold in self.folds])

    @cached_property
    def blocks(self) -> Blocks:
        return Blocks(self.split.units[self.positions])

    def blend_for(self, name: str, fold: int | None = None) -> Blend:
        """A model as weights on trials. For a fold, they are fitted without its rows."""
        if name != "blend":
            return Blend({name: 1.0})
        return self._blends[-1 if fold is None else fold % (len(self._blends) - 1)]

    @cached_property
    def _blends(self) -> list[Blend]:
        members = {name: trial.raw for name, trial in self.trials.items() if name not in NEVER_BLENDED}
        y, parts = self.dataset.y[self.positions], min(len(self.folds), 10)
        kept = [self.fold_of % parts != part for part in range(parts)] + [np.ones(len(y), bool)]
        return [fit_blend({n: raw[rows] for n, raw in members.items()}, y[rows], self.dataset.task) for rows in kept]

    def fold_raw(self, name: str, fold: int, side: str = "valid") -> np.ndarray:
        return self.blend_for(name, fold)({n: getattr(trial.fits[fold], side) for n, trial in self.trials.items()})

    def held_out(self, name: str) -> Scored:
        """Out-of-fold predictions. All share `blocks`, so their replicates subtract to paired differences."""
        if name not in self._scored:
            raw = np.concatenate([self.fold_raw(name, fold) for fold in range(len(self.folds))])
            if name == "baseline" and self.split.scheme == "loo":  # the mean of the others would rank each row wrong
                raw = np.tile(raw.mean(axis=0), (len(raw), 1))
            periods = self.split.periods(self.folds)
            self._scored[name] = Scored(
                self.dataset.y[self.positions], self.dataset.task.unlink(raw), self.blocks, periods
            )
        return self._scored[name]

    def lead(self, name: str, over: str) -> Estimate:
        """How far one model is ahead of another on the metric; above 0 is better."""
        metric = METRICS[self.metric]
        return plain_range(
            metric.sign * (metric.replicates(self.held_out(name)) - metric.replicates(self.held_out(over)))
        )

    @cached_property
    def chosen(self) -> str:
        """The best model. A blend is steadier on new rows, so it must trail guessing or be clearly beaten."""
        if OWN in self.names:
            return OWN
        rivals = self.names[1:] or self.names
        best = max(rivals, key=lambda name: np.nan_to_num(self.lead(name, rivals[-1]).value))
        if "blend" not in rivals or self.lead("blend", "baseline").value < 0:
            return best
        return best if self.lead(best, "blend").low > 0 else "blend"


def candidates_for(settings: Settings, preparation: Preparation) -> list[Candidate]:
    asked: set[str] = {"baseline", *settings.models}
    if not settings.models or ("blend" in asked and not asked - {"blend", *NEVER_BLENDED}):
        asked |= set(LEARNERS) - set(NEVER_BLENDED if settings.models else ())
    if {"blend", "boosting"} <= asked:
        asked |= set(ONLY_BLENDED)
    return [Candidate(name, learner, preparation) for name, learner in (LEARNERS | ON_REQUEST).items() if name in asked]


def run_contest(
    candidates: Sequence[Candidate], dataset: Dataset, split: Split, rows: Rows, settings: Settings, executor: Executor
) -> Contest:
    trials = compare(candidates, dataset, split.folds, executor, settings.seed, rows)
    return contest_of(trials, dataset, split, rows, settings)


def contest_of(trials: dict[str, Trial], dataset: Dataset, split: Split, rows: Rows, settings: Settings) -> Contest:
    names = [name for name in trials if name not in ONLY_BLENDED]
    names += ["blend"] if not settings.models or "blend" in settings.models else []
    return Contest(dataset, split, rows, trials, tuple(names), settings.metric or dataset.task.metrics[0])
