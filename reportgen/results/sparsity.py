"""The SHAP sparsity comparison."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Spread:
    """Over the seeds."""

    mean: float
    least: float
    most: float


@dataclass(frozen=True)
class SparsityTable:
    #: "full" (table 1), "sparse" (2), "present" (3) or "control" (as many rows as 3, at random from 2).
    name: str
    rows: int
    score: Spread | None
    #: Mean absolute SHAP value, by column.
    importance: dict[str, Spread]


@dataclass(frozen=True)
class SparseColumn:
    column: str
    #: The share of rows in which it is blank or zero.
    absent: float
    #: Its mean absolute SHAP value over all rows, and where it is present; the latter for a shuffled copy.
    overall: Spread
    where_present: Spread
    shuffled: Spread
    #: Table 3 less the control.
    regained: Spread
    understated: bool


@dataclass(frozen=True)
class Sparsity:
    simulated: bool
    #: The share of rows blanked, where simulated.
    share: float | None
    seeds: int
    #: All but the two largest classes were taken as one.
    pooled: bool
    metric: str
    #: The columns are blank in different rows, so table 3 is nearly table 2 and says little.
    independent: bool
    tables: tuple[SparsityTable, ...]
    sparse: tuple[SparseColumn, ...]
    #: The same at further shares, in the study.
    others: tuple["Sparsity", ...] = ()
