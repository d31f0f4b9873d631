"""A quick model that reacts to a change as the chosen one would, for studies that need dozens of fits."""

from collections.abc import Sequence
from dataclasses import replace

from reportgen.analysis.features import Preparation
from reportgen.analysis.models import QUICK, Boosting, Forest, Linear
from reportgen.analysis.models.base import Learner
from reportgen.results.studies import Comparison
from reportgen.studies.bench import Bench, Setup
from reportgen.studies.context import Context
from reportgen.tasks import Scored

#: A side of the blend with less weight than this is left out.
LEAST_SHARE = 0.15
FOREST_TREES = 100


def plain_preparation(context: Context) -> Preparation:
    """The run's own, without the built features, which would bring back a column that a variant takes away."""
    return replace(context.preparation, built=())


def settled(context: Context, name: str) -> Learner:
    """The main run's learner, with no search left to do."""
    trial = context.contest.trials[name]
    learner = trial.candidate.learner
    if isinstance(learner, Linear):
        return replace(learner, strengths=learner.strengths[trial.effort : trial.effort + 1])
    if isinstance(learner, Forest):
        return replace(learner, trees=FOREST_TREES) if context.settings.models == ("forest",) else QUICK
    return QUICK if isinstance(learner, Boosting) else learner


def stand_in(context: Context) -> tuple[Setup, tuple[str, ...]]:
    """The blend's leading linear member and one small booster, weighted as its two sides are; and their names."""
    weights, sides = context.weights, dict[bool, list[str]]()
    for name in sorted(weights, key=lambda name: -weights[name]):
        sides.setdefault(isinstance(context.contest.trials[name].candidate.learner, Linear), []).append(name)
    shares = {names[0]: sum(weights[name] for name in names) for names in sides.values()}
    kept = [(settled(context, name), name, share) for name, share in shares.items() if share >= LEAST_SHARE]
    setup = Setup(tuple((learner, share) for learner, _, share in kept), plain_preparation(context))
    return setup, tuple("boosting" if learner is QUICK else name for learner, name, _ in kept)


def compare_choices(
    context: Context, option: str, values: Sequence[str]
) -> tuple[Comparison, Bench, dict[str, Scored]]:
    """Every value of --impute or --encode against the one that this run has."""
    bench, (setup, models) = Bench.sampled(context), stand_in(context)
    choices = (getattr(setup.preparation, option), *values)
    scored = bench.fit({value: setup.prepared(**{option: value}) for value in choices})
    return bench.comparison(scored, models, lambda value: f"--{option} {value}"), bench, scored
