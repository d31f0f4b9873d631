"""Join a table that has at most one row for each main row."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import pandas as pd

from reportgen.columns import Column, Recipe
from reportgen.reading import hints
from reportgen.reading.table import Table
from reportgen.related.branches import Branch
from reportgen.related.cutoff import Events, Window
from reportgen.related.keys import words
from reportgen.related.names import built_name
from reportgen.related.outcome import LEVELS
from reportgen.related.replay import ByKey, owners
from reportgen.related.store import Database, Field, undropped
from reportgen.related.summaries import Added
from reportgen.related.timing import SOME_HISTORY, share_before
from reportgen.results.related import RelatedTable, Role
from reportgen.settings import Settings

#: A few late rows, such as corrections, do not date a table. From half on, they are what it records.
SOME_LATE, MOSTLY_LATE = 0.05, 0.5


def future_dates(
    db: Database, branch: Branch, window: Window | None, main: Table, log: Events | None
) -> dict[Field, float]:
    """The dates with a value from the cut-off on, and the share of the joined rows that it shows to be late.

    Such a column is left out whole: blanking just those values would mark the rows.
    """
    dates = list(dict.fromkeys([*(field for field in branch.fields if field.column.kind == "date"), *branch.dates]))
    if window is None or not dates:
        return {}
    values = _fetch(db, branch, dates).reindex(owners(main.frame, branch.key)).set_axis(main.frame.index)
    shares = {}
    for field in dates:
        days = values[field.sql][values[field.sql] >= window.starts(main.frame)]
        if len(days):
            share = min(len(days) / len(main.frame) / branch.match.parent_matched, 1.0)
            shares[field] = 0.0 if share < MOSTLY_LATE and _marks_newcomers(db, days, main, log) else share
    return shares


def _marks_newcomers(db: Database, days: pd.Series, main: Table, log: Events | None) -> bool:
    """Whether no event precedes these days, as at a sign-up. Such a row had no earlier values to overwrite."""
    if log is None or log.date is None:
        return False
    rows = pd.DataFrame({"owner": owners(main.frame.loc[days.index], log.branch.key), "day": days.dt.floor("D")})
    return share_before(db, rows, log.branch, log.date) < SOME_HISTORY


def _lateness(branch: Branch, future: Mapping[Field, float], settings: Settings) -> RelatedTable:
    """Whether the table's other values were recorded after the cut-off, too. Dates set in advance do not tell."""
    left_out = tuple(field.column.name for field in future)
    report = RelatedTable(branch.table.origin, "joined", branch.match, future_columns=left_out)
    shares = {
        name: future.get(field, 0.0)
        for field in undropped(branch.dates, settings)
        if (name := field.column.name) not in branch.match.key
        and not (hints.names_a_deadline(name) or {"end", "renewal"}.intersection(words(name)))
    }
    latest = max(shares, key=shares.__getitem__, default=None)
    if latest is None or shares[latest] < SOME_LATE:
        return report
    own = [share for name, share in shares.items() if not hints.names_a_milestone(name)]
    role: Role = "late" if min(own, default=0.0) >= MOSTLY_LATE else "joined"
    return replace(report, role=role, date=latest, late_share=shares[latest])


def join_table(
    db: Database, branch: Branch, future: Mapping[Field, float], taken: Collection[str], settings: Settings
) -> Added:
    """Columns keep their names where those are free, so that --target, --group and --by can name them."""
    report = _lateness(branch, future, settings)
    copies_of_target = [name for name in settings.target if name in taken]
    late = {(field.source, name) for field in future for name in field.names}
    fields = [
        field
        for field in branch.fields
        if (field.source, field.column.name) not in late
        and field.column.name not in (*copies_of_target, *branch.match.key)
        and (report.role != "late" or field.column.name in settings.target)
    ]
    if report.role == "joined" and all(field.column.name in settings.target for field in fields):
        report = replace(report, date=None, late_share=0.0)  # it gives no value that could be late
    values, columns = _fetch(db, branch, fields), dict[str, Column]()
    for field in fields:
        name, recipe = field.column.name, Recipe("joined", (field.column.name,))
        name = built_name(recipe, field.source, {*taken, *columns}) if name in taken or name in columns else name
        stated = None if name in settings.target else recipe
        columns[name] = replace(field.column, name=name, source=field.source, recipe=stated)
    values = values.set_axis(list(columns), axis="columns")
    fills = {}
    if branch.match.parent_matched < 1 and report.role != "late":
        name = built_name(Recipe("has_row"), branch.table.source, {*taken, *columns})
        columns[name] = Column(name, "boolean", source=branch.table.source, recipe=Recipe("has_row"))
        values[name] = pd.Categorical([LEVELS[1]] * len(values), LEVELS)
        fills[name] = LEVELS[0]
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
