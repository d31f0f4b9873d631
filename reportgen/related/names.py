"""The English name of each built column, for metrics.json and options. Pages use templates/recipes.html."""

from collections.abc import Collection
from itertools import count

from reportgen.columns import Recipe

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


def built_name(recipe: Recipe, source: str, taken: Collection[str]) -> str:
    rows = source.rpartition(".")[0].replace("_", " ") or "rows"
    name = f"{PHRASES[recipe.operation].format(*recipe.parents, item=recipe.item, rows=rows)}, from {source}"
    options = (name if number == 1 else f"{name} ({number})" for number in count(1))
    return next(option for option in options if option not in taken)
