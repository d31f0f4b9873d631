"""Features made from two columns, fitted on a fold's training rows."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from reportgen.analysis.features.inputs import LARGEST, Block, Inputs
from reportgen.columns import Recipe

#: Their parents are a number and the category that groups it. The other operations take two numbers.
GROUP_OPERATIONS = ("group_distance", "group_mean", "group_std", "group_min", "group_max", "group_range")


class FeatureBuilder:
    def __init__(self, recipes: Sequence[Recipe], inputs: Inputs) -> None:
        self.recipes = tuple(recipes)
        grouped = {recipe.parents for recipe in recipes if recipe.operation in GROUP_OPERATIONS}
        self.statistics = {parents: _within_groups(inputs, *parents) for parents in grouped}

    def transform(self, inputs: Inputs) -> Block:
        built = [(recipe, np.clip(self._build(recipe, inputs), -LARGEST, LARGEST)) for recipe in self.recipes]
        return Block.of(built, len(inputs.numbers.values), float)

    def _build(self, recipe: Recipe, inputs: Inputs) -> np.ndarray:
        first = inputs.numbers.first(recipe.parents[0])
        if recipe.operation in GROUP_OPERATIONS:
            by_code = self.statistics[recipe.parents][recipe.operation]
            statistic = by_code[np.minimum(inputs.codes.first(recipe.parents[1]), len(by_code) - 1)]
            return first - statistic if recipe.operation == "group_distance" else statistic
        second = inputs.numbers.first(recipe.parents[1])
        if recipe.operation == "ratio":
            return first / np.where(second == 0, np.nan, second)
        return {"difference": np.subtract, "product": np.multiply, "total": np.add}[recipe.operation](first, second)


def _within_groups(inputs: Inputs, number: str, category: str) -> dict[str, np.ndarray]:
    """Each statistic by code. The last entry is blank, for levels not seen."""
    codes = inputs.codes.first(category)
    groups = pd.Series(inputs.numbers.first(number)).groupby(codes)
    every = pd.RangeIndex(codes.max() + 2)
    mean, std, low, high = (getattr(groups, how)().reindex(every).to_numpy() for how in ("mean", "std", "min", "max"))
    return dict(zip(GROUP_OPERATIONS, (mean, mean, std, low, high, high - low), strict=True))
