"""Which family of model does best here, and at what cost?"""

import numpy as np

from reportgen.analysis.models import LEARNERS
from reportgen.analysis.models.families import ON_REQUEST
from reportgen.results.studies import Families
from reportgen.studies.bench import Bench, Setup, affordable_rows
from reportgen.studies.context import Context

FAMILIES = ("neighbours", "lasso", "linear", "elastic_net", "naive_bayes", "tree", "forest", "boosting", "svm")
#: The kernel SVM's cost grows with the square of the rows.
MOST_ROWS = 1200


def run(context: Context) -> Families:
    contest, preparation = context.contest, context.preparation
    bench = Bench.sampled(context, min(MOST_ROWS, affordable_rows(context)))
    learners = LEARNERS | ON_REQUEST | {name: contest.trials[name].candidate.learner for name in context.fitted_models}
    names = [name for name in FAMILIES if name != "naive_bayes" or context.dataset.task.classes]
    chosen = Setup(tuple((learners[name], weight) for name, weight in context.weights.items()), preparation)
    setups = {context.model: chosen} | {name: Setup.of(learners[name], preparation) for name in names}
    scored = bench.fit(setups)
    if bench.is_main:
        scored[context.model] = contest.held_out(context.model)
    work = _work(context, bench.trials(chosen)[0].fits[-1].preparer.level_counts)
    work["blend"] = sum(work[name] for name in context.weights)
    cheapest = min(work[name] for name in names)
    return Families(
        comparison=bench.comparison(scored, (), lambda name: f"--models {name}"),
        work={name: float(f"{max(work[name] / cheapest, 1):.1g}") for name in setups},
        seconds={
            name: round(sum(fit.seconds for trial in bench.trials(setup) for fit in trial.fits), 3)
            for name, setup in setups.items()
        },
    )


def _work(context: Context, level_counts: list[int]) -> dict[str, float]:
    """Rough nanoseconds to fit a fold and score its rows, from the table's size alone so that pages repeat."""
    task, inputs, rows = context.dataset.task, context.contest.rows.inputs, len(context.contest.folds[-1].train)
    columns = len(inputs.numbers.owners) + len(inputs.codes.owners)
    wide, outputs = max(len(inputs.numbers.owners) + sum(level_counts), 1), task.outputs
    stored, support = (min(rows, ON_REQUEST[name].most_rows or rows) for name in ("neighbours", "svm"))
    linear = rows * (wide + 20) * outputs**0.5 * task.pick(60, 15)
    sparse = rows * (wide + 20) * outputs * task.pick(250, 20)
    boosting = (rows + 2000) * (columns + 20) * outputs * 250
    return {
        "baseline": 0,
        "naive_bayes": rows * (wide + 20) * 20,
        "linear": linear,
        "splines": 2 * linear,
        "lasso": sparse,
        "elastic_net": sparse,
        "tree": rows * (columns + 5) * np.log2(rows) * 15,
        "forest": (min(rows, 10_000) + 2000) * (columns + 20) * min(outputs, 3) * 200,
        "boosting": boosting,
        "random_boosting": boosting,
        "neighbours": stored * (rows / 4 + 1000) * (wide + 100) * 0.05,
        "svm": support * (support * task.pick(2, 1) + rows / 4) * (wide + 30) * 0.5,
    }
