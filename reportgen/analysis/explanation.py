"""SHAP values of the chosen model, summed back to the table's columns."""

from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Any

import numpy as np

from reportgen.analysis.binning import bin_column
from reportgen.analysis.dataset import Dataset
from reportgen.analysis.models import Contest
from reportgen.analysis.models.ensemble import fold_fit
from reportgen.columns import Recipe
from reportgen.results.estimate import Estimate
from reportgen.results.explanation import BinEffect, BuiltDriver, Driver, Effect, Explanation
from reportgen.uncertainty import Blocks, plain_range, ratio, sample_of, seed_for, share_range

ROWS_EXPLAINED = 400
MOST_EFFECTS = 4


@dataclass(frozen=True)
class Shap:
    """For some out-of-fold rows, each through the fold model that did not see it."""

    rows: np.ndarray
    #: Column names, then the recipes of built features.
    owners: list[Any]
    #: (rows, owners, outputs). With `base` they add up to the prediction on the link scale.
    values: np.ndarray
    base: np.ndarray


def owners_of(contest: Contest) -> list[Any]:
    built = contest.trials["baseline"].candidate.preparation.built
    return [*(column.name for column in contest.dataset.features), *built]


def to_columns(values: np.ndarray, owners: list[Any]) -> np.ndarray:
    """Give each built feature's values to its parents, in equal parts."""
    names = [owner for owner in owners if not isinstance(owner, Recipe)]
    summed = values[:, : len(names)].copy()
    for place, recipe in enumerate(owners[len(names) :], len(names)):
        for parent in recipe.parents:
            summed[:, names.index(parent)] += values[:, place] / len(recipe.parents)
    return summed


def held_out_shap(contest: Contest, seed: int, executor: Executor) -> Shap:
    places = sample_of(np.arange(len(contest.positions)), ROWS_EXPLAINED, seed_for(seed, "shap"))
    owners, folds = owners_of(contest), contest.fold_of[places]
    futures = [
        executor.submit(
            fold_fit(contest, fold, contest.blend_for(contest.chosen, fold)).shap,
            contest.rows.take(contest.positions[places[folds == fold]]),
            owners,
        )
        for fold in np.unique(folds)
    ]
    parts = [future.result() for future in futures]
    bases = [np.tile(base, (len(values), 1)) for values, base in parts]
    return Shap(contest.positions[places], owners, np.concatenate([values for values, _ in parts]), np.vstack(bases))


def magnitudes(values: np.ndarray, class_shares: np.ndarray) -> np.ndarray:
    """(rows, owners). Among classes only differences count, and a class counts as often as it occurs."""
    if values.shape[2] == 1:
        return np.abs(values[:, :, 0])
    return np.abs(values - (values @ class_shares)[:, :, None]) @ class_shares


def explain(contest: Contest, shap: Shap) -> Explanation:
    dataset, blocks = contest.dataset, Blocks(contest.split.units[shap.rows])
    class_shares = dataset.task.outcomes(dataset.y[contest.positions]).mean(axis=0)
    by_column = to_columns(shap.values, shap.owners)
    sizes = magnitudes(by_column, class_shares)
    if not sizes.any():
        return Explanation(len(shap.rows), (), 0, (), ())
    total, order = blocks.sum(sizes.sum(axis=1)), np.argsort(-sizes.sum(axis=0), kind="stable")
    shares = [ratio(blocks.sum(sizes[:, at]), total) for at in order]
    tied = [plain_range(shares[0] - other).low <= 0.1 * shares[0][0] for other in shares[1:4]]
    apart = magnitudes(shap.values, class_shares).sum(axis=0)
    built = [
        BuiltDriver(o, float(size / apart.sum()))
        for o, size in zip(shap.owners, apart, strict=True)
        if isinstance(o, Recipe)
    ]
    effects = (
        _effect(dataset, shap, shap.owners[at], by_column[:, at])
        for at in order[: 2 * MOST_EFFECTS]
        if sizes[:, at].any()
    )
    return Explanation(
        rows=len(shap.rows),
        drivers=tuple(
            Driver(shap.owners[at], share_range(share, len(shap.rows))) for at, share in zip(order, shares, strict=True)
        ),
        leaders=1 + [*tied, False].index(False),
        built=tuple(sorted(built, key=lambda one: -one.share)),
        effects=tuple(effect for effect in effects if effect)[:MOST_EFFECTS],
    )


def _effect(dataset: Dataset, shap: Shap, name: str, values: np.ndarray) -> Effect | None:
    """What the column adds to a prediction, in chances or the target's units rather than log-odds."""
    raw = shap.base + shap.values.sum(axis=1)
    # Around a typical prediction, so that the rest of a row cannot bend the column's shape.
    typical = dataset.task.link(dataset.task.unlink(raw).mean(axis=0))
    changes = dataset.task.unlink(typical + values) - dataset.task.unlink(typical)
    output, bins = int(np.abs(changes).mean(axis=0).argmax()), []
    binned = bin_column(dataset.frame, dataset.column(name), shap.rows, 7, 9, outcome=changes[:, output])
    if binned is None or len(binned.bins) < 2:
        return None
    for place, group in enumerate(binned.bins):
        inside = changes[binned.codes == place, output]
        low, high = np.quantile(inside, [0.1, 0.9]).tolist()
        bins.append(BinEffect(group, len(inside), Estimate(float(inside.mean()), low, high)))
    if not binned.ordered:
        bins.sort(key=lambda one: (one.bin.kind != "level", -one.effect.value))
    along = [one.effect.value for one in bins if one.bin.kind in ("value", "range", "period")]
    named = [one for one in bins if one.bin.kind != "other"]
    ranked = sorted(named if len(named) > 1 else bins, key=lambda one: one.effect.value)
    return Effect(name, output, binned.ordered, _shape(along), tuple(bins), ranked[-1], ranked[0])


def _shape(means: list[float]) -> str:
    if len(means) < 3:
        return "levels"
    steps = np.diff(means)
    turns = np.sign(steps[np.abs(steps) > 0.12 * np.ptp(means)])
    runs = tuple(int(turn) for at, turn in enumerate(turns) if at == 0 or turn != turns[at - 1])
    return {(1,): "rises", (-1,): "falls", (1, -1): "peaks", (-1, 1): "dips"}.get(runs, "mixed")
