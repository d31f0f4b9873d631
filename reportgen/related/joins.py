"""Join a table that has at most one row for each main row."""

from collections.abc import Collection
from dataclasses import replace

import pandas as pd

from reportgen.columns import Column, Recipe
from reportgen.reading.table import Table
from reportgen.related.branches import Branch
from reportgen.related.cutoff import Window
from reportgen.related.names import built_name
from reportgen.related.outcome import LEVELS
from reportgen.related.replay import ByKey, owners
from reportgen.related.store import Database, Field
from reportgen.related.summaries import Added
from reportgen.results.related import RelatedTable
from reportgen.settings import Settings


def future_dates(db: Database, branch: Branch, window: Window | None, main: Table) -> list[Field]:
    """The date columns with a value from the cut-off on. Blanking just those values would mark the rows."""
    dates = [field for field in branch.fields if field.column.kind == "date"]
    if window is None or not dates:
        return []
    values = _fetch(db, branch, dates).reindex(owners(main.frame, branch.key)).set_axis(main.frame.index)
    return [field for field in dates if (values[field.sql] >= window.starts(main.frame)).any()]


def join_table(
    db: Database, branch: Branch, future: Collection[Field], taken: Collection[str], settings: Settings
) -> Added:
    """Columns keep their names where those are free, so that --target, --group and --by can name them."""
    copies_of_target = [name for name in settings.target if name in taken]
    fields = [
        field
        for field in branch.fields
        if field not in future and field.column.name not in (*copies_of_target, *branch.match.key)
    ]
    values, columns = _fetch(db, branch, fields), dict[str, Column]()
    for field in fields:
        name, recipe = field.column.name, Recipe("joined", (field.column.name,))
        name = built_name(recipe, field.source, {*taken, *columns}) if name in taken or name in columns else name
        stated = None if name in settings.target else recipe
        columns[name] = replace(field.column, name=name, source=field.source, recipe=stated)
    values = values.set_axis(list(columns), axis="columns")
    fills = {}
    if branch.match.parent_matched < 1:
        name = built_name(Recipe("has_row"), branch.name, {*taken, *columns})
        columns[name] = Column(name, "boolean", source=branch.name, recipe=Recipe("has_row"))
        values[name] = pd.Categorical([LEVELS[1]] * len(values), LEVELS)
        fills[name] = LEVELS[0]
    late = tuple(field.column.name for field in future)
    report = RelatedTable(branch.table.origin, "joined", branch.match, future_columns=late)
    return Added(tuple(columns.values()), ByKey(branch.key, values, values, fills), report)


def _fetch(db: Database, branch: Branch, fields: Collection[Field]) -> pd.DataFrame:
    names = ", ".join(["owner", *(field.sql for field in fields)])
    frame = db.execute(f"SELECT {names} FROM {branch.relation} WHERE owner IS NOT NULL").df().set_index("owner")
    return frame.assign(**{field.sql: _typed(frame[field.sql], field) for field in fields})


def _typed(values: pd.Series, field: Field) -> pd.Series:
    if field.storage != "VARCHAR":
        return values
    text = values.astype("str")
    if not field.levels:
        return text
    return text.astype(pd.CategoricalDtype(list(dict.fromkeys([*field.levels, *sorted(text.dropna().unique())]))))
