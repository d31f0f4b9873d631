"""A quick model that reacts to a change as the chosen one would, for studies that need dozens of fits."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from reportgen.analysis.features import Preparation
from reportgen.analysis.models import QUICK, Boosting, Forest, Linear
from reportgen.analysis.models.averaging import Mean
from reportgen.analysis.models.base import Learner
from reportgen.results.studies import Comparison, Variant
from reportgen.studies.bench import Bench, Setup, main_folds
from reportgen.studies.context import Context
from reportgen.tasks import Scored

#: A side of the blend with less weight than this is left out.
LEAST_SHARE = 0.15
#: The textbook forest of deep trees, on which preparations are compared if a run asks for a forest alone.
FULL_FOREST = Forest(
    trees=100,
    parameters=(
        ("num_leaves", 100),
        ("min_data_in_leaf", 2),
        ("min_data_per_group", 1),
        ("cat_smooth", 1),
        ("cat_l2", 0),
    ),
)


def plain_preparation(context: Context) -> Preparation:
    """The run's own, without the built features, which would bring back a column that a variant takes away."""
    return replace(context.preparation, built=())


def settled(context: Context, name: str) -> Learner:
    """The main run's learner, with no search left to do."""
    trial = context.contest.trials[name]
    learner = trial.candidate.learner
    learner = learner.members[-1][0] if isinstance(learner, Mean) else learner  # as it was before tuning
    if isinstance(learner, Linear):
        return replace(learner, strengths=learner.strengths[trial.effort : trial.effort + 1])
    return QUICK if isinstance(learner, Boosting | Forest) else learner


def stand_in(context: Context) -> tuple[Setup, tuple[str, ...]]:
    """The blend's leading linear member and one small booster, weighted as its two sides are; and their names."""
    weights, sides = context.weights, dict[bool, list[str]]()
    for name in sorted(weights, key=lambda name: -weights[name]):
        sides.setdefault(isinstance(context.contest.trials[name].candidate.learner, Linear), []).append(name)
    shares = {names[0]: sum(weights[name] for name in names) for names in sides.values()}
    kept = [(settled(context, name), name, share) for name, share in shares.items() if share >= LEAST_SHARE]
    setup = Setup(tuple((learner, share) for learner, _, share in kept), plain_preparation(context))
    return setup, tuple("boosting" if learner is QUICK else name for learner, name, _ in kept)


def tried_in_full(context: Context, name: str, setup: Setup) -> tuple[Variant, bool]:
    """A setup against the chosen model on the main run's whole folds, and whether it is as good."""
    bench = Bench(context, main_folds(context))
    scored = bench.fit({"chosen": Setup.chosen(context), "tried": setup})
    own = bench.merit(scored["chosen"])
    return bench.variant(name, scored["tried"], own), bench.as_good(bench.merit(scored["tried"]), own)


def confirmed(context: Context, comparison: Comparison, adopted: Callable[[str], Setup]) -> Comparison:
    """What helps a stand-in on a sample may not help the real model, and then no flag is offered."""
    if comparison.winner is None:
        return comparison
    tried = tried_in_full(context, comparison.winner, adopted(comparison.winner))[0]
    comparison = replace(comparison, confirmation=tried)
    return comparison if tried.outcome == "better" else replace(comparison, winner=None, flag=None)


def compare_choices(
    context: Context, option: str, values: Sequence[str]
) -> tuple[Comparison, Bench, dict[str, Scored]]:
    """Every value of --impute or --encode against the one that this run has."""

    def adopted(value: str) -> Setup:
        built = () if value == "drop" else context.preparation.built
        return Setup.chosen(context).prepared(built=built, **{option: value})

    bench, (setup, models) = Bench.sampled(context), stand_in(context)
    if context.settings.models == ("forest",):
        setup, models = Setup.of(FULL_FOREST, setup.preparation), ("full_forest",)
    choices = (getattr(setup.preparation, option), *values)
    scored = bench.fit({value: setup.prepared(**{option: value}) for value in choices})
    comparison = bench.comparison(scored, models, lambda value: f"--{option} {value}")
    return confirmed(context, comparison, adopted), bench, scored
