"""Decide the cut-off: features use the events before it, and the target those from it on."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import pandas as pd

from reportgen.errors import InputError
from reportgen.reading.table import Table
from reportgen.related.branches import Branch
from reportgen.related.keys import key_text
from reportgen.related.replay import require
from reportgen.related.store import Database, Field
from reportgen.related.timing import Calendar, calendar, default_day, parse_day, parse_span, require_readable, row_date
from reportgen.results.related import Cutoff
from reportgen.settings import Settings


@dataclass(frozen=True)
class Events:
    """A branch with its date, and SQL for the rows that are the target's own."""

    branch: Branch
    date: Field | None
    own: str

    @property
    def dated(self) -> bool:
        return self.date is not None and self.date.column.reason != "ambiguous_dates"

    @property
    def moment(self) -> str:
        return self.date.sql if self.date and self.dated else "NULL::TIMESTAMP"

    def days(self, db: Database, where: str = "true") -> Calendar | None:
        return calendar(db, self.branch, self.date, where) if self.date and self.dated else None


@dataclass(frozen=True)
class Window:
    """One `day` for all rows, or each row's own in `column`."""

    day: pd.Timestamp | None = None
    column: str | None = None
    horizon: pd.DateOffset | None = None
    moved: bool = False

    def starts(self, frame: pd.DataFrame) -> pd.Series:
        if self.column is None:
            return pd.Series(self.day, index=frame.index)
        require(frame, (self.column,))
        # Logs often lack the time of day, so an event on the row's own day may have followed it.
        return frame[self.column].dt.floor("D")

    def describe(self, settings: Settings) -> Cutoff:
        until = self.day + self.horizon if self.day is not None and self.horizon else None
        return Cutoff(iso(self.day), self.column, settings.as_of is None, self.moved, iso(until), settings.horizon)


def largest_log(tables: Iterable[Events]) -> Events | None:
    logs = [events for events in tables if events.date and not events.branch.single]
    return max(logs, key=lambda events: events.branch.match.rows, default=None)


def iso(day: pd.Timestamp | None) -> str | None:
    return None if day is None else day.date().isoformat()


def choose_window(
    db: Database, main: Table, tables: Sequence[Events], target: Events | None, settings: Settings
) -> Window | None:
    """`target` holds the outcome's rows. None means that nothing says when the outcome happened."""
    horizon = parse_span(settings.horizon) if settings.horizon else None
    dated = [events for events in tables if events.date]
    timed = target if target and target.date else None
    if horizon and not (timed and settings.target_from is not None):
        raise InputError("--horizon needs a --target-from table with dates. Give one, or leave --horizon out.")
    if settings.as_of and not (dated or timed):
        raise InputError("--as-of needs a date column in a --related or --target-from table, and none has one.")
    log = largest_log(tables)
    column = _own_date(db, main, log, timed, settings)
    if not (column or settings.as_of or horizon or (timed and dated)):
        return None
    for events in (*dated, timed):
        if events and events.date:
            require_readable(events.date.column, events.branch.name)
    if column or settings.as_of:
        return Window(None if column else parse_day(str(settings.as_of)), column, horizon)
    target_days = timed.days(db, timed.own) if timed else None
    if target_days is None:
        return None
    day = default_day(target_days, log.days(db) if log else None)
    moved = day > target_days.counts.index[0]
    # A target that the main table states cannot be narrowed to the rows after a later day.
    return None if moved and settings.target_from is None else Window(day, None, horizon, moved)


def _own_date(db: Database, main: Table, log: Events | None, target: Events | None, settings: Settings) -> str | None:
    if named := next((column for column in main.columns if column.name == settings.as_of), None):
        require_readable(named, main.origin.name)
        return named.name if named.kind == "date" else None
    if settings.as_of or not (log and log.date):
        return None
    if target and not key_text(main.frame, log.branch.key).dropna().duplicated().any():
        return None
    return row_date(db, main, log.branch, log.date, settings)
