"""When rows happened, and where the past ends."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from reportgen.columns import Column
from reportgen.errors import InputError
from reportgen.reading.table import Table
from reportgen.related.branches import Branch
from reportgen.related.keys import key_text
from reportgen.related.store import Database, Field, one_row
from reportgen.settings import Settings

DAY = pd.Timedelta(days=1)
ENOUGH_HISTORY = 90 * DAY
#: A date with under this share of its owner's events before it is a beginning, such as a birth.
SOME_HISTORY = 0.05
#: The days and months in each unit of --horizon.
SPANS = {"d": (1, 0), "w": (7, 0), "m": (0, 1), "y": (0, 12)}


@dataclass(frozen=True)
class Calendar:
    """The number of rows on each day, in order."""

    counts: pd.Series

    def quantile(self, share: float) -> pd.Timestamp:
        return self.counts.index[self.counts.cumsum().searchsorted(share * self.counts.sum())]

    def share_before(self, day: pd.Timestamp) -> float:
        return float(self.counts[self.counts.index < day].sum() / self.counts.sum())

    @property
    def first(self) -> pd.Timestamp:
        return self._usual_days().min()

    @property
    def last(self) -> pd.Timestamp:
        return self._usual_days().max()

    def _usual_days(self) -> pd.Index:
        """Without stray dates such as 1900-01-01 and 9999-12-31."""
        low, high, days = self.quantile(0.05), self.quantile(0.95), pd.DatetimeIndex(self.counts.index)
        reach = high - low + 30 * DAY
        return days[(days >= low - reach) & (days <= high + reach)]


def calendar(db: Database, branch: Branch, date: Field, where: str = "true") -> Calendar | None:
    days = db.execute(
        f"""SELECT date_trunc('day', {date.sql}) AS day, count(*) AS n FROM {branch.relation}
            WHERE {date.sql} IS NOT NULL AND {where} GROUP BY 1 ORDER BY 1"""
    ).df()
    return Calendar(days.set_index("day")["n"]) if len(days) else None


def require_readable(column: Column, source: str) -> None:
    if column.reason == "ambiguous_dates":
        raise InputError(
            f"The dates in {column.name!r} of {source} could be day first or month first, "
            "and the cut-off depends on which. Give --date-order dmy or --date-order mdy."
        )


def parse_day(text: str) -> pd.Timestamp:
    day = pd.to_datetime(text, format="ISO8601", errors="coerce")
    if pd.isna(day):
        raise InputError(f"--as-of {text!r} is neither a date such as 2025-06-30 nor a date column of the main table.")
    return day.tz_localize(None)


def parse_span(text: str) -> pd.DateOffset:
    found = re.fullmatch(r"([1-9]\d{0,3})\s*(d|days?|w|weeks?|m|months?|y|years?)?", text.strip().lower())
    if not found:
        raise InputError(f"--horizon {text!r} is not a span. Give days, weeks, months or years: 90d, 12w, 6m or 1y.")
    days, months = SPANS[(found[2] or "d")[0]]
    return pd.DateOffset(days=days * int(found[1]), months=months * int(found[1]))


def default_day(target: Calendar, events: Calendar | None) -> pd.Timestamp:
    """The day of the first target row, or a later one that leaves some history and half the target rows."""
    first = target.counts.index[0]
    if events is None:
        return first
    span = target.last - events.first
    if first - events.first >= max(DAY, min(ENOUGH_HISTORY, span / 4)) and events.share_before(first) >= 0.02:
        return first
    halfway = max(events.first + span / 2, events.quantile(0.02)).ceil("D")
    return max(first, min(halfway, target.quantile(0.5), events.last + DAY))


def row_date(db: Database, main: Table, log: Branch, date: Field, settings: Settings) -> str | None:
    """The main table's column that says when each row was decided: the earliest with some events before it.

    A birth or sign-up date has none before it, and a date that the outcome sets has gaps.
    """
    shares = {}
    for column in main.columns:
        if column.name in (*settings.target, *settings.drop) or column.missing > 0.01 * len(main.frame):
            continue
        if column.kind == "date":
            require_readable(column, main.origin.name)
            require_readable(date.column, log.name)
            rows = pd.DataFrame({"owner": key_text(main.frame, log.key), "day": main.frame[column.name].dt.floor("D")})
            shares[column.name] = share_before(db, rows, log, date)
    return _earliest([name for name, share in shares.items() if share >= SOME_HISTORY], shares, settings)


def share_before(db: Database, rows: pd.DataFrame, log: Branch, date: Field) -> float:
    """The share of the events of each `owner` in `rows` that precede its `day`."""
    db.register("dated_rows", rows.sample(min(len(rows), 2000), random_state=0))
    query = f"SELECT avg(({date.sql} < day)::INTEGER) FROM {log.relation} JOIN dated_rows USING (owner)"
    return one_row(db, query)[0] or 0.0


def _earliest(names: Sequence[str], shares: dict[str, float], settings: Settings) -> str | None:
    return settings.time if settings.time in names else min(names, key=shares.__getitem__, default=None)
