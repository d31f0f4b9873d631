"""A fold's prepared rows, laid out for each kind of model. A view is made when first asked for."""

from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from reportgen.analysis.features.inputs import Block

#: `trees`: numbers with gaps, then category codes. `linear`: filled, scaled and one-hot. `splines`: that, and bends.
View = Literal["trees", "linear", "splines"]

MOST_BENT = 24
ROWS_FOR_STATISTICS = 20_000


class Scaling:
    """What linear models need to know of the training rows. In NumPy, as this runs for every fold."""

    def __init__(self, numbers: np.ndarray, outcomes: np.ndarray) -> None:
        self.flagged = np.isnan(numbers).any(axis=0)
        step = -(-len(numbers) // ROWS_FOR_STATISTICS)
        numbers, outcomes = numbers[::step], outcomes[::step]
        ordered, present = np.sort(numbers, axis=0), np.maximum((~np.isnan(numbers)).sum(axis=0), 1)

        def quantiles(*shares: float) -> np.ndarray:
            places = np.outer(shares, present - 1).round().astype(int)
            return np.nan_to_num(np.take_along_axis(ordered, places, axis=0))

        least, low, self.median, high, most = quantiles(0, 0.01, 0.5, 0.99, 1)
        # One wild value must not swing a straight line, yet a trend may run on a little.
        reach = np.where(high > low, (high - low) / 3, most - least)
        self.low, self.high = low - reach, high + reach
        filled = self.fill(numbers)
        self.mean = filled.mean(axis=0)
        distinct = (np.diff(ordered, axis=0) > 0).sum(axis=0) + 1
        # Two standard deviations put a number on a par with a yes-or-no flag.
        self.scale = np.where(distinct > 2, 2 * filled.std(axis=0), most - least)
        self.scale[self.scale == 0] = 1
        bent = self._worth_bending((filled - self.mean) / self.scale, outcomes, distinct > 3)
        knots = quantiles(*np.linspace(0, 1, 7 if len(numbers) < 3000 else 13))
        spans = [(place, np.unique(knots[:, place])) for place in bent]
        self.bent = np.array([place for place, ends in spans for _ in ends[1:]], int)
        self.starts = np.concatenate([ends[:-1] for _, ends in spans] + [[]])
        self.widths = np.concatenate([np.diff(ends) for _, ends in spans] + [[]])

    def fill(self, numbers: np.ndarray) -> np.ndarray:
        return np.clip(np.where(np.isnan(numbers), self.median, numbers), self.low, self.high)

    def ramps(self, numbers: np.ndarray) -> np.ndarray:
        """A linear spline as a ramp between each two knots, so that shrinking its weights smooths it."""
        # Standard scores first, so that 32 bits suffice. The rest is done in place, as this is the widest matrix.
        mean, scale = self.mean[self.bent], self.scale[self.bent]
        ramps = self.scaled(numbers)[:, self.bent]
        ramps -= ((self.starts + self.widths / 2 - mean) / scale).astype(np.float32)
        ramps *= np.minimum(scale / self.widths, 1e9).astype(np.float32)
        return ramps.clip(-0.5, 0.5, out=ramps)

    def scaled(self, numbers: np.ndarray) -> np.ndarray:
        return ((self.fill(numbers) - self.mean) / self.scale).astype(np.float32)

    @staticmethod
    def _worth_bending(scaled: np.ndarray, outcomes: np.ndarray, varied: np.ndarray) -> np.ndarray:
        centred, folded = outcomes - outcomes.mean(axis=0), np.abs(scaled)
        pull = ((scaled.T @ centred) ** 2 + 3 * (folded.T @ centred) ** 2).sum(axis=1)
        return np.sort([place for place in np.argsort(-pull, kind="stable") if varied[place]][:MOST_BENT]).astype(int)


@dataclass(frozen=True)
class Prepared:
    numbers: Block
    categories: Block
    level_counts: list[int]
    scaling: Scaling
    #: Views, and whatever else models share within a fold.
    cache: dict[Any, Any] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.numbers.values)

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "cache": {}}

    def take(self, rows: Any) -> "Prepared":
        return Prepared(self.numbers.take(rows), self.categories.take(rows), self.level_counts, self.scaling)

    def only(self, owners: set[Any], outcomes: np.ndarray | None = None) -> "Prepared":
        numbers = self.numbers.only(owners)
        counts = [n for owner, n in zip(self.categories.owners, self.level_counts, strict=True) if owner in owners]
        scaling = Scaling(numbers.values, np.zeros((len(self), 1)) if outcomes is None else outcomes)
        return Prepared(numbers, self.categories.only(owners), counts, scaling)

    def view(self, name: View) -> Block:
        if name not in self.cache:
            self.cache[name] = self.new_view(name)
        return self.cache[name]

    def new_view(self, name: View) -> Block:
        """One that is not kept, and that the caller may change."""
        parts = {"trees": self._trees, "linear": self._linear, "splines": self._splines}[name]()
        # With no usable column, a constant one lets every model fall back on the mean.
        parts = [part for part in parts if part.owners] or [Block(np.zeros((len(self), 1)), (None,))]
        values = np.hstack([part.values for part in parts], dtype=np.float32, casting="unsafe")
        return Block(values, sum((part.owners for part in parts), ()))

    @property
    def category_places(self) -> list[int]:
        """Where the codes are in the `trees` view."""
        return list(range(len(self.numbers.owners), len(self.numbers.owners) + len(self.categories.owners)))

    def _trees(self) -> list[Block]:
        # Centred, since 32 bits cannot tell apart large numbers that differ little, such as time stamps.
        centre = np.where(np.abs(self.scaling.median) > 1e4 * self.scaling.scale, self.scaling.median, 0)
        return [
            Block(self.numbers.values - centre, self.numbers.owners) if centre.any() else self.numbers,
            self.categories,
        ]

    def _linear(self) -> list[Block]:
        numbers, scaling = self.numbers, self.scaling
        starts = np.cumsum([0, *self.level_counts])
        one_hot = np.zeros((len(self), starts[-1]), bool)
        np.put_along_axis(one_hot, self.categories.values + starts[:-1], True, axis=1)
        owners = [
            owner for owner, count in zip(self.categories.owners, self.level_counts, strict=True) for _ in range(count)
        ]
        return [
            Block(scaling.scaled(numbers.values), numbers.owners),
            Block(np.isnan(numbers.values), numbers.owners).where(scaling.flagged),
            Block(one_hot, tuple(owners)),
        ]

    def _splines(self) -> list[Block]:
        owners = tuple(self.numbers.owners[place] for place in self.scaling.bent)
        return [*self._linear(), Block(self.scaling.ramps(self.numbers.values), owners)]
