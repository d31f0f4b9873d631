"""What the columns hold, and how each goes with the target."""

from dataclasses import dataclass
from typing import Literal

from reportgen.results.estimate import Estimate


@dataclass(frozen=True)
class Bin:
    """Some of a column's values.

    A `range` runs from `low` up to but not including `high`, and None is an open end. `whole` says that
    the values are whole numbers. A `value` is just `low`. A `period` is a range of dates, with days since 1970
    for its ends and Y, M or D for its label.
    """

    kind: Literal["level", "value", "range", "period", "other", "blank"]
    label: str = ""
    low: float | None = None
    high: float | None = None
    whole: bool = False

    def overlaps(self, other: "Bin") -> bool:
        """Whether the two share values. Two pools need not."""
        if {self.kind, other.kind} <= {"value", "range", "period"}:
            return self._starts_before_end_of(other) and other._starts_before_end_of(self)
        return self == other and self.kind != "other"

    def _starts_before_end_of(self, other: "Bin") -> bool:
        end = other.low if other.kind == "value" else other.high
        return self.low is None or end is None or self.low < end or (self.low == end and other.kind == "value")


@dataclass(frozen=True)
class BinRate:
    bin: Bin
    rows: int
    rate: Estimate


@dataclass(frozen=True)
class TargetRates:
    column: str
    #: The share of the outcome's variance that the bins explain, less what chance would.
    strength: float
    #: Whether the bins differ by more than noise.
    real: bool
    #: Which of the task's outputs is shown: for many classes, the one that this column moves most.
    output: int
    overall: float
    ordered: bool
    bins: tuple[BinRate, ...]
    #: Each is one of `bins`, or a run of them to one end of the scale.
    highest: BinRate
    lowest: BinRate


@dataclass(frozen=True)
class Histogram:
    """The first and last bars also hold whatever lies beyond them."""

    edges: tuple[float, ...]
    counts: tuple[int, ...]


@dataclass(frozen=True)
class Distribution:
    column: str
    bins: tuple[Bin, ...]
    counts: tuple[int, ...]
    #: Numbers only, as are the quartiles.
    histogram: Histogram | None = None
    quartiles: tuple[float, ...] = ()


@dataclass(frozen=True)
class Violin:
    group: Bin
    rows: int
    density: tuple[float, ...]
    quartiles: tuple[float, ...]


@dataclass(frozen=True)
class Violins:
    column: str
    by: str
    #: The values at which each density is given.
    grid: tuple[float, ...]
    violins: tuple[Violin, ...]


@dataclass(frozen=True)
class Profile:
    target: Distribution | None
    #: The mean of each of the task's outputs, over all labelled rows.
    overall: tuple[Estimate, ...]
    rates: tuple[TargetRates, ...]
    distributions: tuple[Distribution, ...]
    violins: tuple[Violins, ...]


@dataclass(frozen=True)
class Condition:
    column: str
    bin: Bin


@dataclass(frozen=True)
class Segment:
    """A rule that was found on training rows. Its figures are from the test rows."""

    conditions: tuple[Condition, ...]
    output: int
    higher: bool
    share: float
    rows: int
    rate: Estimate | None
    overall: float
    confirmed: bool


@dataclass(frozen=True)
class Group:
    bin: Bin
    rows: int
    rate: Estimate
    test_rows: int
    #: On its test rows.
    predicted: float | None
    score: Estimate | None


@dataclass(frozen=True)
class Groups:
    column: str
    output: int
    metric: str
    groups: tuple[Group, ...]
