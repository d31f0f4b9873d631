"""--tune: a seeded search for the tree models' parameters, inside the training rows."""

from collections.abc import Iterator
from concurrent.futures import Executor
from dataclasses import replace
from itertools import islice

import numpy as np

from reportgen.analysis.models import Boosting, Candidate, Contest, Forest, Trial, compare, contest_of
from reportgen.analysis.models.averaging import Mean, MeanModel
from reportgen.analysis.models.comparison import FoldFit
from reportgen.results.studies import Tuning, least_gain, outcome_of
from reportgen.settings import Settings
from reportgen.tasks import METRICS
from reportgen.uncertainty import plain_range, seed_for

#: LightGBM's parameters with their ends, searched on a logarithmic scale. Whole ends give whole values.
Space = dict[str, tuple[float, float]]
BOOSTING: Space = {
    "learning_rate": (0.03, 0.1),
    "num_leaves": (4, 96),
    "min_data_in_leaf": (2, 40),
    "feature_fraction_bynode": (0.15, 1.0),
    "lambda_l2": (0.3, 30.0),
}
FOREST: Space = {"num_leaves": (16, 256), "min_data_in_leaf": (1, 20), "feature_fraction_bynode": (0.15, 0.9)}
#: Trials that share one preparation of the folds.
BATCH = 4
#: So many trials are averaged with the default. The best alone is mostly luck, and did no better on test rows.
KEPT = 2


def tune(contest: Contest, settings: Settings, executor: Executor) -> tuple[Contest, Tuning]:
    """The contest with its tree models tuned, and what that gained.

    A fold keeps the trials that did best on the other folds, and no proposal depends on a score. So a fold's own
    losses choose nothing for it, and the search cannot flatter the cross-validated score.
    """
    names, trials, parameters = _searched(contest), dict(contest.trials), {}
    for number, name in enumerate(names[: settings.tune]):
        count = len(range(number, settings.tune, len(names)))
        trials[name], parameters[name] = _search(contest, name, count, settings.seed, executor)
    tuned = contest_of(trials, contest.dataset, contest.split, contest.rows, settings)
    metric, before, after = METRICS[contest.metric], contest.held_out(contest.chosen), tuned.held_out(tuned.chosen)
    new, old, baseline = (
        metric.sign * np.nan_to_num(metric.replicates(one)) for one in (after, before, contest.held_out("baseline"))
    )
    gain = plain_range(new - old)
    outcome = outcome_of(gain, least_gain(metric.shape, old[0], baseline[0]))
    count = settings.tune if names else 0
    return tuned, Tuning(
        contest.metric, count, parameters, metric.estimate(before), metric.estimate(after), gain, outcome
    )


def _searched(contest: Contest) -> list[str]:
    """The boosters, or else the forest. Linear models already choose their penalty on every run."""
    kinds = (Boosting, Forest)
    found = ([n for n, trial in contest.trials.items() if isinstance(trial.candidate.learner, k)] for k in kinds)
    return next(filter(None, found), [])


def _search(contest: Contest, name: str, count: int, seed: int, executor: Executor) -> tuple[Trial, dict[str, float]]:
    default = contest.trials[name]
    learner = default.candidate.learner
    assert isinstance(learner, Boosting | Forest)
    proposals = _proposals(BOOSTING if isinstance(learner, Boosting) else FOREST, count, seed_for(seed, f"tune {name}"))
    # For each fold, and then for a refit: the best trials so far with their losses.
    to_beat = _losses(contest, default)
    leaders = [[(loss, default)] for loss in to_beat]
    while batch := list(islice(proposals, BATCH)):
        candidates = [
            Candidate(str(number), replace(learner, parameters=tuple(values.items())), default.candidate.preparation)
            for number, values in enumerate(batch)
        ]
        for trial in compare(candidates, contest.dataset, contest.folds, executor, seed, contest.rows).values():
            for held, loss, limit in zip(leaders, _losses(contest, trial), to_beat, strict=True):
                if loss < limit:
                    held[:] = sorted([*held, (loss, trial)], key=lambda pair: pair[0])[:KEPT]
    *by_fold, overall = ([*(trial for _, trial in held), default] for held in leaders)
    fits = tuple(_mean_fit([trial.fits[fold] for trial in trials]) for fold, trials in enumerate(by_fold))
    mean = Mean(tuple((trial.candidate.learner, trial.effort) for trial in overall))
    found = {} if overall[0] is default else dict(overall[0].candidate.learner.parameters)  # type: ignore[attr-defined]
    return Trial(replace(default.candidate, learner=mean), default.folds, fits, 0), found


def _mean_fit(fits: list[FoldFit]) -> FoldFit:
    return replace(
        fits[0],
        model=MeanModel([fit.model for fit in fits]),
        valid=np.mean([fit.valid for fit in fits], axis=0),
        train=np.mean([fit.train for fit in fits], axis=0),
        seconds=sum(fit.seconds for fit in fits),
    )


def _losses(contest: Contest, trial: Trial) -> np.ndarray:
    """The loss without each fold's rows in turn, and then on all rows."""
    task = contest.dataset.task
    losses = task.loss(contest.dataset.y[trial.rows], task.unlink(trial.raw))
    # Shuffled hold-outs overlap, so a fold's rows may be in other folds too.
    by_row = np.bincount(contest.rows.places(trial.rows), losses)
    return losses.sum() - np.array([*(by_row[contest.rows.places(fold.valid)].sum() for fold in trial.folds), 0])


def _proposals(space: Space, count: int, seed: int) -> Iterator[dict[str, float]]:
    """Optuna's scrambled Halton points, which cover the space more evenly than chance."""
    import warnings

    import optuna
    from optuna.distributions import FloatDistribution

    optuna.logging.set_verbosity(optuna.logging.WARNING)
    with warnings.catch_warnings(action="ignore", category=optuna.exceptions.ExperimentalWarning):
        sampler = optuna.samplers.QMCSampler(qmc_type="halton", scramble=True, seed=seed)
    study = optuna.create_study(sampler=sampler)
    for _trial in range(count):
        asked = study.ask({name: FloatDistribution(*ends, log=True) for name, ends in space.items()})
        study.tell(asked, 0.0)  # the sampler learns the space from finished trials, and ignores their values
        yield {
            name: round(value) if isinstance(space[name][0], int) else float(f"{value:.2g}")
            for name, value in asked.params.items()
        }
