"""Propose features made from two columns, and keep those that lower a quick model's validation loss."""

from concurrent.futures import Executor
from dataclasses import replace
from itertools import combinations, permutations

import numpy as np

from reportgen.analysis.association import bin_codes, explained_share
from reportgen.analysis.dataset import Dataset, Fold, Split
from reportgen.analysis.features import Preparation
from reportgen.analysis.features.built import GROUP_OPERATIONS, FeatureBuilder
from reportgen.analysis.models import QUICK, Candidate, Rows, Trial, compare
from reportgen.analysis.models.boosting import Trees
from reportgen.columns import Recipe
from reportgen.uncertainty import Blocks, plain_range, sample_of

FEWEST_ROWS = 400
MOST_ROWS = 6000
MOST_BUILT = 6
#: The share of the quick model's loss that the new features must remove.
LEAST_GAIN = 0.01


def with_built_features(
    preparation: Preparation, dataset: Dataset, split: Split, rows: Rows, seed: int, executor: Executor
) -> Preparation:
    """Features are proposed from one fold's residuals and must then help on another fold's rows."""
    if len(split.folds[-1].train) < FEWEST_ROWS or split.scheme == "loo":
        return preparation
    if preparation.select or "drop" in (preparation.impute, preparation.encode):
        return preparation  # a built feature would bring back columns that the user wants out
    if not any(column.kind == "number" for column in dataset.features):
        return preparation
    half = len(split.folds) // 2
    proposing, judging = (_joined(folds, seed) for folds in (split.folds[:half], split.folds[half:]))

    def quick(one: Preparation, folds: list[Fold]) -> Trial:
        return compare([Candidate("quick", QUICK, one)], dataset, folds, executor, seed, rows)["quick"]

    plain = quick(preparation, [proposing, judging])
    built = _most_promising(plain, dataset, rows)
    if not built:
        return preparation
    richer = replace(preparation, built=built)
    task, y = dataset.task, dataset.y[judging.valid]
    before, after = (task.loss(y, task.unlink(trial.fits[-1].valid)) for trial in (plain, quick(richer, [judging])))
    gain = plain_range(Blocks(split.units[judging.valid]).mean(before - after), level=0.9)
    return richer if gain.low > 0 and gain.value > LEAST_GAIN * before.mean() else preparation


def _joined(some: tuple[Fold, ...], seed: int) -> Fold:
    """Several folds as one: their validation rows, and the training rows that they share."""
    train = some[0].train
    for fold in some[1:]:
        train = np.intersect1d(train, fold.train, assume_unique=True)
    valid = np.unique(np.concatenate([fold.valid for fold in some]))
    if len(train) < FEWEST_ROWS / 4:
        train, valid = some[0].train, some[0].valid
    return Fold(sample_of(train, MOST_ROWS, seed), sample_of(valid, MOST_ROWS, seed))


def _most_promising(trial: Trial, dataset: Dataset, rows: Rows) -> tuple[Recipe, ...]:
    fit, fold, task = trial.fits[0], trial.folds[0], dataset.task
    assert isinstance(fit.model, Trees)
    inputs = rows.take(fold.valid)
    gains = fit.model.gains(fit.preparer.transform(inputs))
    leading = [dataset.column(name) for name in sorted(gains, key=lambda name: -gains[name]) if name]
    numbers = [column.name for column in leading if column.kind == "number" and column.distinct > 5][:8]
    categories = [column.name for column in leading if column.kind == "category"][:3]
    recipes = _recipes(numbers, categories, {name: inputs.numbers.first(name) for name in numbers})
    values = FeatureBuilder(recipes, rows.take(fold.train)).transform(inputs).values
    residuals = task.outcomes(dataset.y[fold.valid]) - task.unlink(fit.valid)
    codes = [bin_codes(column) for column in values.T]
    kept: list[Recipe] = []
    remaining = list(range(len(recipes)))
    while remaining and len(kept) < MOST_BUILT:
        chances = {at: explained_share(codes[at], residuals).p_value for at in remaining}
        remaining = sorted((at for at in remaining if chances[at] < 0.05 / len(recipes)), key=chances.__getitem__)
        if remaining:
            best = remaining.pop(0)
            kept.append(recipes[best])
            counts = np.maximum(np.bincount(codes[best]), 1)
            residuals = residuals - np.column_stack(
                [(np.bincount(codes[best], r) / counts)[codes[best]] for r in residuals.T]
            )
    return tuple(kept)


def _recipes(numbers: list[str], categories: list[str], values: dict[str, np.ndarray]) -> list[Recipe]:
    spread = {name: np.nanstd(known) if len(known := v[~np.isnan(v)]) else 0.0 for name, v in values.items()}
    positive = {name: bool((v > 0).sum() > 0.9 * (~np.isnan(v)).sum()) for name, v in values.items()}
    recipes = []
    for first, second in combinations(numbers, 2):
        pair = next((pair for pair in permutations((first, second)) if positive[pair[1]]), None)
        recipes += [Recipe("ratio", pair)] if pair else []
        recipes += [Recipe("product", (first, second))]
        if spread[first] < 3 * spread[second] and spread[second] < 3 * spread[first]:  # else one swamps the other
            recipes += [Recipe("difference", (first, second)), Recipe("total", (first, second))]
    recipes += [Recipe(how, (number, by)) for number in numbers[:3] for by in categories for how in GROUP_OPERATIONS]
    return recipes
