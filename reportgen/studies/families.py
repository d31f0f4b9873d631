"""Which family of model does best here, and at what cost?"""

import numpy as np

from reportgen.analysis.models import LEARNERS
from reportgen.analysis.models.families import ON_REQUEST
from reportgen.results.studies import Families
from reportgen.studies.bench import Bench, Setup, main_folds
from reportgen.studies.context import Context
from reportgen.studies.wrappers import OnSample

FAMILIES = ("neighbours", "lasso", "linear", "elastic_net", "naive_bayes", "tree", "forest", "boosting", "svm")
#: The slow families learn from a sample. The chosen model never does, so a family that beats it really does.
MOST_ROWS = {"svm": 1200, "neighbours": 4000, "lasso": 6000, "elastic_net": 6000}
#: Their SHAP values are sampled, which costs a run more than their fit saves.
SLOW_TO_EXPLAIN = ("neighbours", "naive_bayes", "svm")
NANOSECONDS_TO_START = 2e6


def run(context: Context) -> Families:
    contest, bench = context.contest, Bench(context, main_folds(context))
    learners = LEARNERS | ON_REQUEST | {name: contest.trials[name].candidate.learner for name in context.fitted_models}
    names = [name for name in FAMILIES if name != "naive_bayes" or context.dataset.task.classes]
    sampled = {n: most for n, most in MOST_ROWS.items() if most < bench.sample.rows and n not in contest.trials}
    learners |= {name: OnSample(learners[name], most) for name, most in sampled.items()}
    setups = {context.model: Setup.chosen(context)} | {n: Setup.of(learners[n], context.preparation) for n in names}
    scored = bench.fit(setups)
    if bench.is_main:
        scored[context.model] = contest.held_out(context.model)
    costs = _costs(context, bench.sample.rows, sampled)
    costs["blend"] = sum(costs[name] for name in context.weights)
    work = {name: float(f"{max(costs[name] / min(costs[n] for n in names), 1):.1g}") for name in setups}
    comparison, own = bench.comparison(scored, (), lambda name: f"--models {name}"), bench.merit(scored[context.model])
    quicker = [name for name in names if work[name] < work[context.model] and name not in SLOW_TO_EXPLAIN]
    cheaper = [name for name in quicker if bench.as_good(bench.merit(scored[name]), own)]
    undecided = comparison.signal and not comparison.winner
    return Families(
        comparison=comparison,
        sampled=sampled,
        work=work,
        as_good_for_less=min(cheaper, key=work.__getitem__) if cheaper and undecided else None,
        seconds={
            name: round(sum(fit.seconds for trial in bench.trials(setup) for fit in trial.fits), 3)
            for name, setup in setups.items()
        },
    )


def _costs(context: Context, rows: int, sampled: dict[str, int]) -> dict[str, float]:
    """Rough nanoseconds to fit a fold and score its rows, from the table's size alone so that pages repeat."""
    task, inputs = context.dataset.task, context.contest.rows.inputs
    columns = len(inputs.numbers.owners) + len(inputs.codes.owners)
    wide = len(inputs.numbers.owners) + sum(context.contest.trials["baseline"].fits[-1].preparer.level_counts)
    used = {name: min(sampled.get(name, rows), learner.most_rows or rows) for name, learner in ON_REQUEST.items()}
    outputs, scored = task.outputs**0.5, rows / 4 + min(rows, 1000)
    linear = rows * (wide + 20) * outputs * task.pick(100, 20)
    sparse = used["lasso"] * (wide + 20) * outputs * task.pick(150, 25)
    boosting = (rows + 1000) * (columns + 20) * outputs * 350
    costs = {
        "baseline": 0,
        "naive_bayes": rows * (wide + 20) * 70,
        "linear": linear,
        "splines": 2 * linear,
        "lasso": sparse,
        "elastic_net": sparse,
        "tree": rows * (columns + 5) * np.log2(rows) * 10,
        "forest": (min(rows, 10_000) + 1000) * (columns + 20) * outputs * 250,
        "boosting": boosting,
        "random_boosting": boosting,
        "neighbours": used["neighbours"] * scored * (wide + 100) * 0.05,
        "svm": used["svm"] * (used["svm"] * task.pick(2, 1) + scored) * (wide + 100) * 0.15,
    }
    return {name: cost + NANOSECONDS_TO_START for name, cost in costs.items()}
