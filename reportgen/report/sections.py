"""The sections that follow the summary, in order. Each is templates/sections/NAME.html."""

SECTIONS = (
    "changes",
    "associations",
    "performance",
    "decision",
    "drivers",
    "sparsity",
    "checks",
    "folds",
    "data",
    "studies",
    "card",
    "columns",
    "method",
)
