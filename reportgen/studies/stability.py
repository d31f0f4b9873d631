"""How far does the score move with the way that the rows are cut?"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from reportgen.analysis.binning import bin_column
from reportgen.analysis.dataset import Fold
from reportgen.analysis.models import LEARNERS, QUICK, Estimator
from reportgen.analysis.validation import plain_folds, refold
from reportgen.analysis.validation.folds import UnfitSplitError, hold_out
from reportgen.columns import FEWEST_SHOWN
from reportgen.results.estimate import Estimate
from reportgen.results.profile import Bin
from reportgen.results.report import NotApplicable
from reportgen.results.shapes import Gap, HoldOut, Stability, Statistic
from reportgen.studies.bench import Bench, Setup, affordable_rows, spread_of, thinned
from reportgen.studies.context import Context
from reportgen.studies.stand_in import plain_preparation
from reportgen.tasks import METRICS
from reportgen.uncertainty import sample_of, seed_for

SHARES, SPLITS = (0.1, 0.25, 0.5), 5
FOLDS = 5
LEFT_OUT_IN_TURN = 30
FEWEST_ROWS = 50
MOST_DESCRIBED = 6


def run(context: Context) -> Stability | NotApplicable:
    rows = thinned(context, context.contest.rows.positions, affordable_rows(context) * 5 // 4)
    if len(rows) < FEWEST_ROWS:
        return NotApplicable("few_rows")
    quick = Setup.of(QUICK, plain_preparation(context))
    cuts = {share: folds for share in SHARES if (folds := _hold_outs(context, rows, share))}
    hold_outs = []
    for share, folds in cuts.items():
        bench = Bench(context, folds)
        if spread := spread_of(bench.by_fold(bench.fit({"": quick})[""])):
            hold_outs.append(HoldOut(share, len(folds), spread))
    if not hold_outs:
        return NotApplicable("few_rows")
    cut, gap_metric = cuts.get(0.25, next(iter(cuts.values())))[0], context.dataset.task.pick("accuracy", "r2")
    parts = (cut.train, cut.valid, np.union1d(cut.train, cut.valid))
    return Stability(
        metric=context.contest.metric,
        rows=len(rows),
        hold_outs=tuple(hold_outs),
        splitters=dict(_splitter_scores(context, rows, quick)),
        left_out_in_turn=LEFT_OUT_IN_TURN,
        gap_metric=gap_metric,
        gaps=tuple(_gaps(context, quick, gap_metric)),
        part_rows=tuple(map(len, parts)),
        statistics=tuple(_statistics(context, parts)),
    )


def _hold_outs(context: Context, rows: np.ndarray, share: float) -> list[Fold]:
    """Distinct hold-outs that respect entities and time. Time alone allows one: the latest rows."""
    found = {}
    for number in range(SPLITS):
        with suppress(UnfitSplitError):
            fold = hold_out(context.dataset, context.split, rows, share, seed_for(context.settings.seed, f"{number}"))
            found[fold.valid.tobytes()] = fold
    return list(found.values())


def _splitter_scores(context: Context, rows: np.ndarray, quick: Setup) -> Iterator[tuple[str, Estimate]]:
    for name, folds in _splitters(context, rows):
        if score := METRICS[context.contest.metric].estimate(Bench(context, folds).fit({"": quick})[""]):
            yield name, score


def _splitters(context: Context, rows: np.ndarray) -> Iterator[tuple[str, list[Fold]]]:
    """Only the first knows of entities, copies and time."""
    dataset, seed = context.dataset, context.settings.seed
    with suppress(UnfitSplitError):
        yield "own", list(refold(dataset, context.split, rows, FOLDS, seed))
    for name in ("kfold", "stratified"):
        if np.bincount(dataset.task.strata(dataset.y[rows])).max() >= FOLDS:
            folds = plain_folds(dataset.task, dataset.y[rows], FOLDS, seed, name == "stratified")
            yield name, [Fold(rows[fold.train], rows[fold.valid]) for fold in folds]
    drawn = [sample_of(rows, len(rows) // FOLDS, seed_for(seed, f"shuffle {number}")) for number in range(FOLDS)]
    yield "shuffle", [Fold(np.setdiff1d(rows, valid), valid) for valid in drawn]
    yield "loo", [Fold(rows[rows != row], np.array([row])) for row in sample_of(rows, LEFT_OUT_IN_TURN, seed)]


def _gaps(context: Context, quick: Setup, metric: str) -> Iterator[Gap]:
    bench = Bench.sampled(context)
    unpruned = Estimator(context.dataset.task.pick(DecisionTreeClassifier, DecisionTreeRegressor)(), "trees")
    learners = {"unpruned_tree": unpruned, "tree": LEARNERS["tree"], "boosting": QUICK}
    setups = {name: replace(quick, members=((learner, 1.0),)) for name, learner in learners.items()}
    for name, scored in bench.fit(setups).items():
        if held_out := METRICS[metric].estimate(scored):
            yield Gap(name, bench.on_training_rows(setups[name], metric), held_out)


def _statistics(context: Context, parts: tuple[np.ndarray, ...]) -> Iterator[Statistic]:
    dataset, task = context.dataset, context.dataset.task
    if min(map(len, parts)) < FEWEST_SHOWN:
        return
    if task.classes:
        output = int(task.outcomes(dataset.y[parts[-1]]).sum(axis=0).argmax())
        shares = tuple(float(task.outcome(dataset.y[part], output).mean()) for part in parts)
        yield Statistic(dataset.target, Bin("level", task.classes[-task.outputs :][output]), shares)
    else:
        yield from _of_number(dataset.target, [dataset.y[part] for part in parts])
    for column in [column for name in context.leading if (column := dataset.column(name)).showable][:MOST_DESCRIBED]:
        if column.kind == "number":
            yield from _of_number(column.name, [dataset.frame[column.name].to_numpy(float)[part] for part in parts])
        elif binned := bin_column(dataset.frame, column, parts[-1]):
            commonest = int(np.bincount(binned.codes[binned.codes >= 0]).argmax())
            inside, group = parts[-1][binned.codes == commonest], binned.bins[commonest]
            if group.kind != "other":
                yield Statistic(column.name, group, tuple(float(np.isin(part, inside).mean()) for part in parts))


def _of_number(name: str, parts: list[np.ndarray]) -> Iterator[Statistic]:
    known = [values[np.isfinite(values)] for values in parts]
    if min(map(len, known)) >= FEWEST_SHOWN:
        yield Statistic(name, None, tuple(float(v.mean()) for v in known), tuple(float(v.std(ddof=1)) for v in known))
