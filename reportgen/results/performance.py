"""How the chosen model did on the test rows, for each kind of task."""

from dataclasses import dataclass

from reportgen.results.estimate import Estimate
from reportgen.results.profile import Histogram


@dataclass(frozen=True)
class Curve:
    x: tuple[float, ...]
    y: tuple[float, ...]


@dataclass(frozen=True)
class CalibrationPoint:
    stated: float
    observed: Estimate
    rows: int


@dataclass(frozen=True)
class Decile:
    number: int
    rows: int
    rate: Estimate
    #: The share of all positives, and the lift, from the top of the list down to here.
    reached: Estimate
    lift: Estimate


@dataclass(frozen=True)
class Profit:
    gain: float
    cost: float
    listed: Estimate
    everyone: Estimate
    at_random: Estimate
    over_everyone: Estimate
    over_random: Estimate


@dataclass(frozen=True)
class Action:
    """Act on the top `share` of the list. Rates are from the test rows; counts are for `population`."""

    #: What set the share: "capacity", "profit" or "balance" (the best F1).
    rule: str
    share: float
    threshold: float
    population: int
    #: Whether the population's scores differ from the test rows', so that the counts follow its own.
    unlike_test: bool
    contacts: int
    hits: Estimate | None
    hits_at_random: float
    precision: Estimate | None
    recall: Estimate | None
    lift: Estimate | None
    accuracy: Estimate
    f1: Estimate | None
    #: Test rows by [actual][listed].
    confusion: tuple[tuple[int, ...], ...]
    profit: Profit | None


@dataclass(frozen=True)
class Bottom:
    """The lowest `share` of the list, as a way to find the other outcome. Figures are from the test rows."""

    share: float
    precision: Estimate
    recall: Estimate
    lift: float
    #: From the bottom up.
    gains: Curve


@dataclass(frozen=True)
class BinaryPerformance:
    roc: Curve
    precision_recall: Curve
    gains: Curve
    rate: float
    calibration: tuple[CalibrationPoint, ...]
    deciles: tuple[Decile, ...]
    decision: Action
    #: Only where most rows are positive, and neither money nor a capacity sets the cut.
    bottom: Bottom | None = None


@dataclass(frozen=True)
class ClassScores:
    label: str
    rows: int
    precision: Estimate | None
    recall: Estimate | None
    f1: Estimate | None


@dataclass(frozen=True)
class Confusion:
    actual: str
    taken_for: str
    rows: int
    share: Estimate


@dataclass(frozen=True)
class MulticlassPerformance:
    #: Test rows by [actual][predicted].
    matrix: tuple[tuple[int, ...], ...]
    classes: tuple[ClassScores, ...]
    averages: tuple[ClassScores, ...]
    confusions: tuple[Confusion, ...]
    calibration: tuple[CalibrationPoint, ...]
    #: Averaged over the classes. None where the test rows hold only one.
    roc: Curve | None
    precision_recall: Curve | None
    commonest: str
    #: The accuracy of always answering `commonest`.
    guessing: float


@dataclass(frozen=True)
class Band:
    """Test rows with a like prediction."""

    rows: int
    predicted: float
    #: The mean of their actual values, and the span of the middle eight in ten.
    actual: Estimate
    error: Estimate


@dataclass(frozen=True)
class RegressionPerformance:
    #: The mean absolute error of always answering the training median.
    guess_error: Estimate
    bias: Estimate
    promised: float
    coverage: Estimate
    #: A middling prediction with its prediction range.
    example: Estimate
    bands: tuple[Band, ...]
    errors: Histogram


Performance = BinaryPerformance | MulticlassPerformance | RegressionPerformance
