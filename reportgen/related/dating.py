"""Which column dates a table's rows."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from reportgen.reading import hints
from reportgen.related.branches import Branch
from reportgen.related.cutoff import Events, largest_log
from reportgen.related.store import Database, Field, one_row, undropped
from reportgen.related.timing import SOME_HISTORY, share_before
from reportgen.settings import Settings

#: In days. Up to a quarter, a fixed distance between two dates may be the period that the row sums up.
LONGEST_PERIOD = 92


class Facts(NamedTuple):
    filled: int
    #: Whether it changes between the rows of any one owner.
    varies: bool
    #: In days since 1970.
    typical: float


def event_date(db: Database, branch: Branch, settings: Settings) -> Field | None:
    """Of the well-filled dates that change from event to event, the latest: by then the whole row is known.

    A date that is set in advance does not count, since it was known long before it came.
    """
    dates = [date for date in _candidates(branch, settings) if not _describes_the_owner(db, branch, date)]
    if len(dates) < 2:
        return dates[0] if dates else None
    facts = {date: _facts(db, branch, date) for date in dates}
    most = max(one.filled for one in facts.values())
    # A date with more gaps is often set by the outcome, as a date of return is.
    dates = [date for date in dates if facts[date].filled >= 0.99 * most]
    dates = sorted([date for date in dates if facts[date].varies] or dates, key=lambda date: facts[date].typical)
    while len(dates) > 1 and _is_set_in_advance(db, branch, dates[-1], dates[:-1], facts):
        dates.pop()
    return dates[-1]


def outcome_date(db: Database, target: Branch, tables: Sequence[Events], settings: Settings) -> Field | None:
    """The earliest well-filled date with events before it. A later one, such as a contract's end, follows from it."""
    if own := next((one.date for one in tables if one.branch is target), None):
        return own
    dates = _candidates(target, settings)
    if len(dates) < 2:
        return dates[0] if dates else None
    log = largest_log(one for one in tables if one.dated and one.branch.key == target.key)
    facts = {date: _facts(db, target, date) for date in dates}
    most = max(one.filled for one in facts.values())
    possible = [date for date in dates if facts[date].filled >= 0.8 * most and _has_a_past(db, target, date, log)]
    return min(possible, key=lambda date: facts[date].typical) if possible else event_date(db, target, settings)


def period_end(db: Database, branch: Branch, date: Field) -> Field:
    """Where dates name only a month, a quarter or a year, its last day: until then an event may still be to come."""
    steps = ", ".join(f"bool_and((month(day) - 1) % {months} = 0)" for months in (12, 6, 3))
    firsts, *fits = one_row(
        db,
        f"""SELECT count(*) > 1 AND bool_and(day = date_trunc('month', day)), {steps}
            FROM (SELECT DISTINCT {date.sql} AS day FROM {branch.relation} WHERE {date.sql} IS NOT NULL)""",
    )
    months = next((months for months, fit in zip((12, 6, 3), fits, strict=True) if fit), 1)
    return replace(date, sql=f"({date.sql} + INTERVAL {months} MONTH - INTERVAL 1 DAY)") if firsts else date


def _candidates(branch: Branch, settings: Settings) -> Sequence[Field]:
    """A column whose day and month cannot be told apart might be the one, so it goes on to be refused."""
    dates = undropped(branch.dates, settings) or branch.dates
    return [date for date in dates if date.column.reason == "ambiguous_dates"][:1] or dates


def _facts(db: Database, branch: Branch, date: Field) -> Facts:
    filled, varies, typical = one_row(
        db,
        f"""SELECT sum(filled), bool_or(varies), median(typical) / 86400 FROM (
            SELECT count({date.sql}) AS filled, min({date.sql}) < max({date.sql}) AS varies,
                   avg(epoch({date.sql})) AS typical FROM {branch.relation} GROUP BY owner)""",
    )
    return Facts(filled, bool(varies), typical or 0.0)


def _describes_the_owner(db: Database, branch: Branch, date: Field) -> bool:
    """A date of birth or of joining, repeated on each of the owner's events, would let every one of them pass."""
    if branch.single or date.column.reason == "ambiguous_dates" or not hints.names_a_milestone(date.column.name):
        return False
    return not _facts(db, branch, date).varies


def _is_set_in_advance(
    db: Database, branch: Branch, date: Field, earlier: Sequence[Field], facts: dict[Field, Facts]
) -> bool:
    """Its name says so, or it is a long, fixed term after another date, within which the owner's next events fall."""
    if hints.names_a_deadline(date.column.name):
        return True
    for start in earlier:
        term = facts[date].typical - facts[start].typical
        if term > LONGEST_PERIOD:
            (terms,) = one_row(
                db, f"SELECT count(DISTINCT date_diff('day', {start.sql}, {date.sql})) FROM {branch.relation}"
            )
            (spacing,) = one_row(
                db,
                f"""SELECT median(days) FROM (
                    SELECT date_diff('day', min({start.sql}), max({start.sql})) / (count(DISTINCT {start.sql}) - 1)
                    AS days FROM {branch.relation} GROUP BY owner HAVING count(DISTINCT {start.sql}) > 1)""",
            )
            if terms <= term / 30 and spacing is not None and spacing < 0.8 * term:
                return True
    return False


def _has_a_past(db: Database, target: Branch, date: Field, log: Events | None) -> bool:
    if log is None or log.date is None:
        return not hints.names_a_milestone(date.column.name)
    rows = db.execute(f"SELECT owner, {date.sql}::DATE AS day FROM {target.relation} WHERE {target.table.wanted}").df()
    return share_before(db, rows, log.branch, log.date) >= SOME_HISTORY
