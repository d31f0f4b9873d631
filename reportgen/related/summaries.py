"""Summarise a log for each main row."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import pandas as pd
import pyarrow as pa

from reportgen.columns import Column
from reportgen.reading.table import Table
from reportgen.related.cutoff import Events, Window, iso
from reportgen.related.measures import Measure, choose_measures, summarise
from reportgen.related.names import built_name
from reportgen.related.replay import ByKey, Holders, Part, owners
from reportgen.related.store import Database, database, one_row
from reportgen.related.timing import DAY
from reportgen.results.related import RelatedTable

PAST_OF_ROWS = "(SELECT * FROM {} JOIN moments USING (owner) WHERE moment < cutoff)"


@dataclass(frozen=True)
class Added:
    """What one related table adds to the main one."""

    columns: tuple[Column, ...]
    part: Part | None
    report: RelatedTable


@dataclass(frozen=True)
class ByRowDate:
    """Summaries of the events before each row's own date. New rows bring new dates, so it keeps the events."""

    key: tuple[str, ...]
    window: Window
    events: pa.Table
    measures: dict[str, Measure]
    #: Stands in for a missing date in rows to score.
    end: pd.Timestamp | None

    def columns_for(self, frame: pd.DataFrame, latest: bool) -> pd.DataFrame:
        starts = self.window.starts(frame)
        starts = starts.fillna(self.end) if latest and self.end else starts
        rows = pd.DataFrame({"owner": owners(frame, self.key), "cutoff": starts})
        rows["place"] = rows.groupby(["owner", "cutoff"], dropna=False).ngroup()
        with database() as db:
            db.register("events", self.events)
            db.register("moments", rows.drop_duplicates())
            values = summarise(db, PAST_OF_ROWS.format("events"), list(self.measures.values()), "place")
        values = values.set_axis(list(self.measures), axis="columns").reindex(rows["place"])
        return values.fillna(_fills(self.measures)).set_axis(frame.index)


def summarise_log(
    db: Database, log: Events, window: Window | None, settled: Holders, main: Table, taken: Collection[str]
) -> Added:
    branch, window = log.branch, window if log.dated else None
    usable = f"(SELECT *, {log.moment} AS moment FROM {branch.relation} WHERE owner IS NOT NULL AND NOT {log.own})"
    days = log.days(db, f"NOT {log.own}")
    end = days.last + DAY if days else None
    moments = pd.DataFrame({"owner": owners(main.frame, branch.key), "cutoff": pd.NaT})
    if window:
        moments["cutoff"] = window.starts(main.frame)
    db.register("moments", moments.groupby("owner", as_index=False)["cutoff"].max())
    past = f"(SELECT * FROM {usable} JOIN moments USING (owner) WHERE {'moment < cutoff' if window else 'true'})"
    chosen, quantity = choose_measures(db, past, branch.fields, log.date if days else None)
    measures: dict[str, Measure] = {}
    for measure in chosen:
        measures[built_name(measure.recipe, branch.table.source, {*taken, *measures})] = measure
    report = replace(_left_out(db, log, window), quantity=quantity.column.name if quantity else None)
    part: Part
    if window and window.column:
        kept = ", ".join(["owner", "moment", *(field.sql for field in branch.fields if field.column.kind != "text")])
        part = ByRowDate(branch.key, window, db.sql(f"SELECT {kept} FROM {usable}").to_arrow_table(), measures, end)
    else:
        cutoff = window.day if window else None
        at_cutoff = latest = _by_owner(db, usable, measures, None, cutoff or end, cut=cutoff is not None)
        last = _last_day(db, log, settled) if cutoff is not None and days and days.last >= cutoff else None
        if cutoff is not None and days and last is not None and last >= cutoff:
            # A window as long as that of training keeps counts and totals comparable.
            latest = _by_owner(db, usable, measures, days.first + (last + DAY - cutoff), last + DAY, cut=True)
            report = replace(report, latest=iso(last))
        part = ByKey(branch.key, at_cutoff, latest, _fills(measures))
    return Added(tuple(_column(name, measure, log) for name, measure in measures.items()), part, report)


def _last_day(db: Database, log: Events, settled: Holders) -> pd.Timestamp | None:
    """The last day with an event of those who are scored on the latest events."""
    others = "true"
    if settled.known is not None and settled.key == log.branch.key:
        db.register("settled", pd.DataFrame({"owner": settled.known}))
        others = "owner NOT IN (SELECT owner FROM settled)"
    days = log.days(db, f"NOT {log.own} AND {others}")
    return days.last if days else None


def _by_owner(
    db: Database,
    usable: str,
    measures: dict[str, Measure],
    start: pd.Timestamp | None,
    end: pd.Timestamp | None,
    cut: bool,
) -> pd.DataFrame:
    bounds = ["moment < cutoff" if cut else "true", "true" if start is None else f"moment >= {_literal(start)}"]
    events = f"(SELECT * FROM (SELECT *, {_literal(end)} AS cutoff FROM {usable}) WHERE {' AND '.join(bounds)})"
    return summarise(db, events, list(measures.values()), "owner").set_axis(list(measures), axis="columns")


def _literal(moment: pd.Timestamp | None) -> str:
    return "NULL::TIMESTAMP" if moment is None else f"TIMESTAMP '{moment.isoformat()}'"


def _fills(measures: dict[str, Measure]) -> dict[str, float]:
    return {name: measure.fill for name, measure in measures.items() if measure.fill is not None}


def _column(name: str, measure: Measure, log: Events) -> Column:
    parent = measure.field.column if measure.field else None
    unit = parent.unit if parent and measure.recipe.operation in ("row_sum", "row_mean") else None
    private = bool(parent and parent.private)
    return Column(name, "number", unit=unit, private=private, source=log.branch.table.source, recipe=measure.recipe)


def _left_out(db: Database, log: Events, window: Window | None) -> RelatedTable:
    """Count the rows that no feature uses. With a date for each row, the owner's last one decides."""
    branch = log.branch
    cutoff = _literal(window.day) if window and window.day is not None else "cutoff"
    own, after, undated = one_row(
        db,
        f"""SELECT count(*) FILTER (own), count(*) FILTER (NOT own AND moment >= {cutoff}),
                   count(*) FILTER (NOT own AND moment IS NULL AND {window is not None})
            FROM (SELECT owner, {log.own} AS own, {log.moment} AS moment FROM {branch.relation})
            LEFT JOIN moments USING (owner)""",
    )
    date = log.date.column.name if log.date and log.dated else None
    return RelatedTable(branch.table.origin, "summarised", branch.match, 0, date, None, own, after, undated)
