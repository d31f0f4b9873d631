"""Which rows test the model, and how the others are cut into folds."""

from reportgen.analysis.validation.choice import choose_split
from reportgen.analysis.validation.folds import plain_folds, refold
from reportgen.analysis.validation.table import fold_table

__all__ = ["choose_split", "fold_table", "plain_folds", "refold"]
