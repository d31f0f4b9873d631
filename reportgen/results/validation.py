"""How the rows were cut into folds."""

from dataclasses import dataclass


@dataclass(frozen=True)
class FoldRow:
    train_rows: int
    valid_rows: int
    train_mean: float
    valid_mean: float


@dataclass(frozen=True)
class FoldTable:
    """Means are of the target, or the share of the class `label` (the positive one, or the rarest)."""

    scheme: str
    group: str | None
    time: str | None
    label: str | None
    #: The folds in use.
    folds: tuple[FoldRow, ...]
    #: The same rows cut by plain and by stratified K-fold, for comparison.
    plain: tuple[FoldRow, ...]
    stratified: tuple[FoldRow, ...]
