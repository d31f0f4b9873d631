"""What the studies that compare variants found, and what tuning gained."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from reportgen.results.estimate import Estimate
from reportgen.results.sparsity import Spread

Outcome = Literal["reference", "better", "tie", "worse"]
#: Any change to a table moves a refitted model's error by up to about this share, which row-by-row ranges cannot see.
NEGLIGIBLE = 0.01


def error_of(shape: str, merit: float) -> float:
    """How far a metric of this shape is from perfect. A merit is signed so that higher is better."""
    return -merit if shape == "error" else 1 - merit


def least_gain(shape: str, merit: float, baseline: float) -> float:
    """The smallest difference that is not a tie."""
    return float(NEGLIGIBLE * min(error_of(shape, merit), abs(merit - baseline)))


def outcome_of(gain: Estimate, least: float) -> Outcome:
    if gain.holds(0) or abs(gain.value) <= least:
        return "tie"
    return "better" if gain.value > 0 else "worse"


@dataclass(frozen=True)
class Sample:
    folds: int
    #: The most rows that a fold learned from, and the most that it could have.
    rows: int
    available: int
    held_out: int


@dataclass(frozen=True)
class Variant:
    name: str
    score: Estimate | None
    #: Accuracy or mean absolute error, which is easier to picture.
    plain_score: Estimate | None
    #: Over the reference, row by row; above 0 is better. The range allows for the number of variants.
    gain: Estimate
    outcome: Outcome


@dataclass(frozen=True)
class Comparison:
    metric: str
    plain_metric: str
    #: The reference first.
    variants: tuple[Variant, ...]
    #: Whether any variant predicts better than the no-skill baseline.
    signal: bool
    #: Set only where a variant beats both the reference and the baseline beyond noise.
    winner: str | None
    #: The options that adopt the winner.
    flag: str | None
    #: The kinds of model that were fitted.
    models: tuple[str, ...]
    sample: Sample
    #: The stand-in's winner, tried again with the real model on all the rows. It must be clearly better there too.
    confirmation: Variant | None = None

    def variant(self, name: str) -> Variant:
        return next(variant for variant in self.variants if variant.name == name)


@dataclass(frozen=True)
class Missing:
    comparison: Comparison
    columns: tuple[str, ...]
    #: Whether filling with a flag beats the same filling without one.
    informative: bool


@dataclass(frozen=True)
class Encoding:
    comparison: Comparison
    columns: tuple[str, ...]
    #: Those whose levels the user has put in order.
    ordered: tuple[str, ...]


@dataclass(frozen=True)
class Families:
    comparison: Comparison
    #: The families that learned from a sample, with its rows.
    sampled: Mapping[str, int]
    #: An estimate of the time that each took here, as a multiple of the cheapest family's.
    work: Mapping[str, float]
    #: Where none wins, the cheapest family that does as well as the chosen model.
    as_good_for_less: str | None
    #: Measured on the sample. It differs from run to run, so it goes under `run` and on no page.
    seconds: Mapping[str, float] = field(compare=False, metadata={"timing": True})


@dataclass(frozen=True)
class Features:
    comparison: Comparison | None
    #: The same additions, given to a plain linear model.
    linear: Comparison | None
    holidays: str | None
    column_sets: Comparison | None
    #: Each set's score from fold to fold.
    set_spreads: Mapping[str, Spread | None]


@dataclass(frozen=True)
class Selected:
    metric: str
    columns: int
    all_columns: Estimate | None
    counts: tuple[int, ...]
    #: For each method, a variant at each count.
    methods: Mapping[str, tuple[Variant, ...]]
    signal: bool
    #: The fewest columns that do as well, and the method that found them. None if it takes them all.
    method: str | None
    enough: int | None
    #: The most promising selections, tried again with the real model on all the rows.
    confirmations: tuple[Variant, ...]
    #: In how many folds that method kept each column.
    kept: Mapping[str, int]
    flag: str | None
    models: tuple[str, ...]
    sample: Sample


@dataclass(frozen=True)
class CurvePoint:
    at: float
    train: float
    held_out: float
    #: Whether the best point of the curve is ahead of this one beyond noise.
    behind: bool


@dataclass(frozen=True)
class ScoreCurve:
    #: "rows", "depth", "trees" or "c".
    parameter: str
    points: tuple[CurvePoint, ...]
    best: float
    signal: bool


@dataclass(frozen=True)
class Curves:
    metric: str
    model: str
    learning: ScoreCurve
    #: What the last doubling of the rows gained.
    doubling: Estimate
    #: None where the doubling's range holds both zero and a gain worth having.
    more_rows_help: bool | None
    complexity: tuple[ScoreCurve, ...]
    sample: Sample


@dataclass(frozen=True)
class Grid:
    leaves: tuple[int, ...]
    trees: tuple[int, ...]
    #: A row for each number of leaves.
    scores: tuple[tuple[float, ...], ...]
    tied: tuple[tuple[bool, ...], ...]
    #: Each variant's family, way to fill gaps and way to encode.
    recipes: Mapping[str, tuple[str, str, str]]
    search: Comparison
    candidates: int
    #: The best candidate on the very folds that chose it, and the whole search on rows that it never saw.
    best: Estimate | None
    nested: Variant
    inner_folds: int


@dataclass(frozen=True)
class Tuning:
    metric: str
    trials: int
    #: For each model that was searched, the best trial's parameters. Empty where the defaults stayed best.
    parameters: Mapping[str, Mapping[str, float]]
    default: Estimate | None
    #: Each fold with the parameters that the other folds favoured.
    tuned: Estimate | None
    gain: Estimate
    outcome: Outcome
