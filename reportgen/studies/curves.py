"""Would more rows help? Where does a model turn from too simple to too complex?"""

from collections.abc import Mapping

import numpy as np
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from reportgen.analysis.dataset import Fold
from reportgen.analysis.models import Boosting, Estimator, Linear
from reportgen.analysis.models.base import Learner
from reportgen.results.report import NotApplicable
from reportgen.results.studies import CurvePoint, Curves, ScoreCurve
from reportgen.studies.bench import Bench, Setup, main_folds, thinned
from reportgen.studies.context import Context
from reportgen.studies.wrappers import FirstTrees
from reportgen.tasks import METRICS

SHARES = (1 / 8, 1 / 4, 1 / 2, 1)
FEWEST_ROWS = 15
DEPTHS = (1, 2, 3, 5, 8, 12)
TREES = (3, 10, 30, 100, 200)
STRENGTHS = (0.001, 0.01, 0.1, 1.0, 10.0, 1000.0)

#: A fitted setup, and the bench that it was fitted on.
Point = tuple[Bench, Setup]


def run(context: Context) -> Curves | NotApplicable:
    folds = main_folds(context)
    shares = [share for share in SHARES if share * max(len(fold.train) for fold in folds) >= FEWEST_ROWS]
    if len(shares) < 2:
        return NotApplicable("few_rows")
    setup = Setup.chosen(context)
    benches = [Bench(context, [_smaller(context, fold, share) for fold in folds]) for share in shares]
    half, whole = (bench.merit(bench.fit({"": setup})[""]) for bench in benches[-2:])
    learning = _curve("rows", {bench.sample.rows: (bench, setup) for bench in benches})
    doubling, helped = benches[-1].gain(whole, half), learning.signal and benches[-1].outcome(whole, half) == "better"
    unclear = doubling.holds(0) and not benches[-1].is_close(half, half + doubling.high)
    bench = Bench.sampled(context)
    paths = {
        parameter: {at: Setup.of(learner, context.preparation) for at, learner in path.items()}
        for parameter, path in _paths(context).items()
    }
    bench.fit({f"{parameter} {at}": one for parameter, path in paths.items() for at, one in path.items()})
    return Curves(
        metric=bench.metric,
        model=context.model,
        learning=learning,
        doubling=doubling,
        more_rows_help=None if unclear else helped,
        complexity=tuple(_curve(name, {at: (bench, one) for at, one in path.items()}) for name, path in paths.items()),
        sample=bench.sample,
    )


def _smaller(context: Context, fold: Fold, share: float) -> Fold:
    """Where rows belong to entities, more rows means more entities."""
    rows = max(round(share * len(fold.train)), FEWEST_ROWS)
    return Fold(thinned(context, fold.train, rows, whole_entities=bool(context.split.group)), fold.valid)


def _paths(context: Context) -> dict[str, dict[float, Learner]]:
    task = context.dataset.task
    tree = task.pick(DecisionTreeClassifier, DecisionTreeRegressor)
    trees = TREES if task.outputs < 3 else TREES[:-1]
    booster = Boosting(rounds=trees[-1], parameters=(("learning_rate", 0.15), ("num_leaves", 12)))
    return {
        "depth": {depth: Estimator(tree(max_depth=depth), "trees") for depth in DEPTHS},
        "trees": {count: FirstTrees(booster, count) for count in trees},
        "c": {strength: Linear(strengths=(strength,)) for strength in STRENGTHS},
    }


def _curve(parameter: str, points: Mapping[float, Point]) -> ScoreCurve:
    """The benches hold out the same rows, so their differences are paired."""
    merits = {at: bench.merit(bench.fit({"": setup})[""]) for at, (bench, setup) in points.items()}
    best, last = max(merits, key=lambda at: merits[at][0]), list(points.values())[-1][0]
    drawn = tuple(
        CurvePoint(
            at=at,
            train=float(np.nan_to_num(bench.on_training_rows(setup))),
            held_out=float(METRICS[bench.metric].sign * merits[at][0]),
            behind=last.outcome(merits[at], merits[best], len(points) - 1) == "worse",
        )
        for at, (bench, setup) in points.items()
    )
    return ScoreCurve(parameter, drawn, best, last.has_signal(merits[best], len(points)))
