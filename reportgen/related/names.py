"""The English name of each built column, for metrics.json and options. Pages use templates/recipes.html."""

import re
from collections.abc import Collection
from dataclasses import replace
from itertools import count

from reportgen.columns import Column, Recipe, rows_called, split_sheet

PHRASES = {
    "joined": "{0}",
    "has_row": "any {rows}",
    "row_count": "number of {rows}",
    "recent_count": "{rows} in the last {item} days",
    "active_days": "days with {rows}",
    "days_since_last": "days since the last {0}",
    "days_since_first": "days since the first {0}",
    "row_sum": "total {0}",
    "row_mean": "average {0}",
    "distinct_count": "different values of {0}",
    "item_total": "{rows} of {0} {item}",
}
_MONTH = (
    "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|"
    "nov(?:ember)?|dec(?:ember)?"
)
#: What tells one export from the next: 2025-03-03, 20250303T0600Z, 03Mar2025, week10, (2), or a pattern's wildcard.
_STAMP = re.compile(
    rf"""[-_.\ ]* (?: [*?] | \[.*?\] | \(\d+\) | \d+[年月日] | \d{{4,}}(?:T[\d:]+Z?)?
        | (?<![^\W_]) (?:\d*(?:{_MONTH})\d* | (?:[wqv]|wk|week|fy)?\d[\d:T]*Z?) (?![^\W_]) )""",
    re.IGNORECASE | re.VERBOSE,
)
_ENDING = re.compile(r"(?:\.[A-Za-z][A-Za-z0-9]*)*$")


def lasting_name(file: str, pattern: str = "") -> str:
    """`orders.csv` for orders-2025-03-03.csv, so that settings and history know its columns again next week."""
    (file, sheet), pattern = split_sheet(file), split_sheet(pattern)[0]
    stems = (_STAMP.sub("", _ENDING.sub("", name.removesuffix(".*"))).strip("-_. ") for name in (pattern, file))
    return next(filter(None, stems), "table") + _ENDING.findall(file)[0] + f"#{sheet}" * bool(sheet)


def comes_and_goes(column: Column) -> bool:
    """Whether the rows decide that it is built, as they do for a leading item. That is no change to the export."""
    return column.recipe is not None and column.recipe.operation in ("item_total", "active_days", "has_row")


def listed_name(column: Column) -> str | None:
    """Its entry in the settings. One entry stands for all the items of a column, whichever lead."""
    if not (column.recipe and column.source and comes_and_goes(column)):
        return column.name
    return built_name(replace(column.recipe, item="*"), column.source, ()) if column.recipe.parents else None


def built_name(recipe: Recipe, source: str, taken: Collection[str]) -> str:
    rows = rows_called(source) or "rows"
    name = f"{PHRASES[recipe.operation].format(*recipe.parents, item=recipe.item, rows=rows)}, from {source}"
    options = (name if number == 1 else f"{name} ({number})" for number in count(1))
    return next(option for option in options if option not in taken)
