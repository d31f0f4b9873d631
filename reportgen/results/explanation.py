"""What the chosen model relies on."""

from dataclasses import dataclass

from reportgen.columns import Recipe
from reportgen.results.estimate import Estimate
from reportgen.results.profile import Bin, TargetRates


@dataclass(frozen=True)
class Driver:
    """A share of the mean absolute SHAP value. Its range reflects the rows explained, not other models."""

    column: str
    share: Estimate


@dataclass(frozen=True)
class BuiltDriver:
    recipe: Recipe
    share: float


@dataclass(frozen=True)
class BinEffect:
    bin: Bin
    rows: int
    #: The mean change in the prediction, with the span of the middle 80% of rows.
    effect: Estimate


@dataclass(frozen=True)
class Effect:
    column: str
    output: int
    ordered: bool
    #: "rises", "falls", "peaks", "dips", "mixed", or "levels" where the values have no order.
    shape: str
    bins: tuple[BinEffect, ...]
    highest: BinEffect
    lowest: BinEffect

    def reverses(self, alone: TargetRates) -> bool:
        """Whether the values with the highest rate add clearly less to a prediction than those with the lowest."""
        if not alone.real or (alone.column, alone.output) != (self.column, self.output):
            return False
        high, low = (
            [one.effect for one in self.bins if one.bin.overlaps(end.bin)] for end in (alone.highest, alone.lowest)
        )
        return bool(high and low) and max(one.high for one in high) < min(one.low for one in low)


@dataclass(frozen=True)
class Explanation:
    rows: int
    #: Every feature, largest first. A built feature's part is split between its parents.
    drivers: tuple[Driver, ...]
    #: How many of the first drivers cannot be told apart from the very first.
    leaders: int
    built: tuple[BuiltDriver, ...]
    effects: tuple[Effect, ...]
