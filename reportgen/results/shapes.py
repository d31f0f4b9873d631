"""What the stability, tree and structure studies found."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from reportgen.results.estimate import Estimate
from reportgen.results.profile import Bin
from reportgen.results.sparsity import Spread
from reportgen.results.studies import Sample, Variant


@dataclass(frozen=True)
class HoldOut:
    share: float
    splits: int
    score: Spread


@dataclass(frozen=True)
class Gap:
    model: str
    train: float
    held_out: Estimate


@dataclass(frozen=True)
class Statistic:
    """A number's mean and standard deviation, or the share of a bin, in the training, held-out and all rows."""

    column: str
    bin: Bin | None
    means: tuple[float, ...]
    deviations: tuple[float, ...] = ()


@dataclass(frozen=True)
class Stability:
    metric: str
    rows: int
    hold_outs: tuple[HoldOut, ...]
    #: "own" is this run's way of cutting folds.
    splitters: Mapping[str, Estimate]
    left_out_in_turn: int
    gap_metric: str
    gaps: tuple[Gap, ...]
    part_rows: tuple[int, ...]
    statistics: tuple[Statistic, ...]


@dataclass(frozen=True)
class Rule:
    column: str
    relation: Literal["is", "is_not", "at_most", "over"]
    bin: Bin
    or_blank: bool = False


@dataclass(frozen=True)
class Node:
    depth: int
    #: None for the root.
    rule: Rule | None
    rows: int
    #: Of the task's outputs, the one with the highest mean here.
    output: int
    mean: float
    leaf: bool


@dataclass(frozen=True)
class DrawnTree:
    #: Each node before its children.
    nodes: tuple[Node, ...]
    first: str | None
    #: For each fold, the column of its first split and those of the splits below that.
    fold_splits: tuple[tuple[str, ...], ...]
    agreeing: int
    metric: str
    score: Variant
    chosen_score: Estimate | None
    sample: Sample


@dataclass(frozen=True)
class Cell:
    across: int
    up: int
    rows: int
    mean: float


@dataclass(frozen=True)
class Map:
    size: int
    rows: int
    cells: tuple[Cell, ...]


@dataclass(frozen=True)
class Trait:
    rule: Rule
    inside: float
    overall: float


@dataclass(frozen=True)
class Cluster:
    rows: int
    mean: Estimate
    traits: tuple[Trait, ...]


@dataclass(frozen=True)
class Component:
    variance: float
    columns: tuple[str, ...]


@dataclass(frozen=True)
class Structure:
    rows: int
    columns: int
    #: The task's output that the maps and clusters show.
    output: int
    overall: float
    components: tuple[Component, ...]
    #: How many components hold 80% of the variance.
    most_variance_in: int
    pca: Map
    tsne: Map
    #: By falling mean.
    clusters: tuple[Cluster, ...]
    silhouette: float
    #: Whether the first and last clusters' means differ beyond noise.
    differ: bool
