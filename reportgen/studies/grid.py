"""A search over two parameters, preparation and family, and what it is worth on rows that it never saw."""

from dataclasses import replace

import numpy as np

from reportgen.analysis.dataset import Fold
from reportgen.analysis.models import LEARNERS, QUICK, Boosting, Linear
from reportgen.analysis.validation import refold
from reportgen.analysis.validation.folds import UnfitSplitError
from reportgen.results.report import NotApplicable
from reportgen.results.studies import Grid
from reportgen.studies.bench import Bench, Setup, affordable_rows
from reportgen.studies.context import Context
from reportgen.studies.stand_in import confirmed, settled, stand_in
from reportgen.studies.wrappers import FirstTrees
from reportgen.tasks import METRICS, Scored

LEAVES, TREES = (2, 6, 20), (5, 10, 25, 50)
INNER_FOLDS = 2
MOST_ROWS = 1500


def run(context: Context) -> Grid | NotApplicable:
    bench = Bench.sampled(context, min(MOST_ROWS, affordable_rows(context)))
    default, models = stand_in(context)
    recipes = _recipes(context)
    linear = settled(context, "linear") if "linear" in context.contest.trials else Linear(strengths=(1.0,))
    searched = {
        name: Setup.of(linear if family == "linear" else QUICK, default.preparation).prepared(impute=fill, encode=code)
        for name, (family, fill, code) in recipes.items()
    }
    cells = {f"{n}x{trees}": Setup.of(_booster(n, trees), default.preparation) for n in LEAVES for trees in TREES}
    candidates = searched | cells
    scored = bench.fit({"default": default} | candidates)
    merits = {name: bench.merit(one) for name, one in scored.items()}
    try:
        nested = _nested(bench, candidates, scored)
    except UnfitSplitError:
        return NotApplicable("few_rows")

    def flag(name: str) -> str:
        return "--models {} --impute {} --encode {}".format(*recipes[name])

    def adopted(name: str) -> Setup:
        family, fill, code = recipes[name]
        return Setup.of(LEARNERS[family], context.preparation).prepared(impute=fill, encode=code)

    search = bench.comparison({name: scored[name] for name in ("default", *searched)}, models, flag)
    top, metric = max((merits[name] for name in cells), key=lambda merit: merit[0]), METRICS[bench.metric]
    table = [[merits[f"{n}x{trees}"] for trees in TREES] for n in LEAVES]
    gained = bench.variant("nested", nested, merits["default"])
    if gained.outcome == "better" and not bench.has_signal(bench.merit(nested)):
        gained = replace(gained, outcome="tie")
    return Grid(
        leaves=LEAVES,
        trees=TREES,
        scores=tuple(tuple(float(metric.sign * merit[0]) for merit in row) for row in table),
        tied=tuple(tuple(bench.outcome(merit, top, len(cells) - 1) == "tie" for merit in row) for row in table),
        recipes=recipes,
        search=confirmed(context, search, adopted),
        candidates=len(candidates),
        best=metric.estimate(scored[max(candidates, key=lambda name: merits[name][0])]),
        nested=gained,
        inner_folds=INNER_FOLDS,
    )


def _booster(leaves: int, trees: int) -> FirstTrees:
    return FirstTrees(Boosting(rounds=TREES[-1], parameters=(("learning_rate", 0.2), ("num_leaves", leaves))), trees)


def _recipes(context: Context) -> dict[str, tuple[str, str, str]]:
    """The run's own preparation, and another way with the gaps and with the categories where the table has them."""
    inputs, fill, code = context.contest.rows.inputs, context.preparation.impute, context.preparation.encode
    ways: list[tuple[str, str]] = [(fill, code)]
    if np.isnan(inputs.numbers.values).any():
        ways.append(("median" if fill != "median" else "auto", code))
    if inputs.codes.owners:
        ways.append((fill, "ordinal" if code != "ordinal" else "auto"))
    return {" ".join((family, *way)): (family, *way) for family in ("linear", "boosting") for way in ways}


def _nested(outer: Bench, candidates: dict[str, Setup], scored: dict[str, Scored]) -> Scored:
    """Each fold is predicted by the candidate that won a search within that fold's training rows."""
    context, parts, start = outer.context, [], 0
    for fold in outer.folds:
        inner = Bench(context, _inner_folds(context, fold))
        values = {name: inner.value(one.y, one.predicted) for name, one in inner.fit(candidates).items()}
        winner = max(values, key=lambda name: METRICS[outer.metric].sign * np.nan_to_num(values[name]))
        parts.append(scored[winner].predicted[start : start + len(fold.valid)])
        start += len(fold.valid)
    return outer.scored(np.concatenate(parts))


def _inner_folds(context: Context, fold: Fold) -> tuple[Fold, ...]:
    return refold(context.dataset, context.split, fold.train, INNER_FOLDS, context.settings.seed)
