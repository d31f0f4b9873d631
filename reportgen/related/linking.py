"""The steps from the related files to the wider main table."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from reportgen.columns import Column, leave_out
from reportgen.errors import InputError
from reportgen.reading.table import Table
from reportgen.related.branches import Branch, Branches, load_branches
from reportgen.related.cutoff import Events, Window, choose_window, iso, largest_log
from reportgen.related.dating import event_date, outcome_date, period_end
from reportgen.related.joins import future_dates, join_table
from reportgen.related.keys import distinct_keys, is_code
from reportgen.related.matching import stored_keys
from reportgen.related.outcome import Outcome
from reportgen.related.own_rows import ALL, NONE, declared_rows, own_rows
from reportgen.related.replay import Extender, Holders, Linked, Spellings, owners
from reportgen.related.store import Database, database, undropped
from reportgen.related.summaries import Added, summarise_log
from reportgen.related.timing import DAY
from reportgen.results.related import Related, RelatedTable, TargetSource
from reportgen.settings import Settings

#: A table with one dated row for fewer main rows than this records events, not attributes.
ATTRIBUTE_COVERAGE = 0.8


def link(main: Table, settings: Settings) -> Linked:
    _check_target_name(main, settings)
    with database() as db:
        branches = load_branches(db, main, settings)
        already = _holders(db, branches.target, main, settings)
        outcomes = [already(main.frame)] if branches.target else _stated_outcomes(main, settings)
        tables = [
            Events(branch, event_date(db, branch, settings), own_rows(db, branch, branches.target, main, outcomes))
            for branch in branches.related
        ]
        target = _target_events(db, branches.target, tables, settings)
        window = choose_window(db, main, tables, target, settings)
        outcome = _outcome(db, branches.target, target, tables, window, settings) if branches.target else None
        settled = already if outcome and outcome.is_new else Holders()
        added: list[Added] = []
        taken = {*main.frame.columns, *(settings.target if outcome else ())}
        for events in tables:
            log = largest_log(one for one in tables if one.branch.key == events.branch.key)
            usable = _with_history(db, events, branches.target, window)
            added.append(_add(db, usable, log, window, settled, main, taken, settings))
            taken |= {column.name for column in added[-1].columns}
        covered = {
            one.branch.name: Holders(one.branch.key, stored_keys(db, f"SELECT owner FROM {one.branch.relation}"))
            for one, result in zip(tables, added, strict=True)
            if result.columns
        }
    _check_history(added, window)
    spellings = _spellings(main, [*covered.values(), already])
    extend = Extender(tuple(one.part for one in added if one.part), outcome, settled, spellings)
    table = _widen(main, extend, added, outcome, branches)
    source = _target_source(branches.target, target, outcome, main, settings) if branches.target and outcome else None
    reports = [replace(one.report, columns=len(one.columns)) for one in added]
    summary = Related((*reports, *branches.lookups), source, window.describe(settings) if window else None)
    return Linked(table, extend, already, summary, covered, _group(main, branches), branches.names)


def _check_target_name(main: Table, settings: Settings) -> None:
    if settings.target_from is None:
        if settings.target_where:
            raise InputError("--target-where filters the rows of --target-from. Give that file too.")
    elif len(settings.target) != 1:
        raise InputError("--target-from makes one target. Give it one name with --target, such as --target bought.")
    elif settings.target[0] in main.frame:
        raise InputError(
            f"{main.origin.name} already has a column {settings.target[0]!r}. "
            "Give the new target another name with --target, or leave --target-from out."
        )


def _holders(db: Database, target: Branch | None, main: Table, settings: Settings) -> Holders:
    if target is None:
        return Holders()
    query = f"SELECT owner FROM {target.relation} WHERE {target.table.wanted}"
    holders = Holders(target.key, stored_keys(db, query))
    if not holders(main.frame).any():
        raise InputError(
            f"No row of {target.name} meets --target-where and matches {main.origin.name}. "
            "Check the spelling and the capitals of its values."
        )
    return holders


def _spellings(main: Table, tables: Sequence[Holders]) -> Spellings:
    known = {name: distinct_keys(owners(main.frame, (name,))) for name in {name for one in tables for name in one.key}}
    for table in tables:
        if len(table.key) == 1 and table.known is not None:
            known[table.key[0]] = known[table.key[0]].append(table.known).unique()
    return Spellings(known)


def _stated_outcomes(main: Table, settings: Settings) -> list[np.ndarray]:
    targets = [main.frame[name] for name in settings.target if name in main.frame]
    return [(one == level).to_numpy() for one in targets if one.nunique() == 2 for level in one.dropna().unique()]


def _target_events(db: Database, target: Branch | None, tables: Sequence[Events], settings: Settings) -> Events | None:
    """Where the outcome's rows are dated: in their own table, or else where they turn up in a log."""
    if target is None:
        return next((one for one in tables if one.date and one.own not in (NONE, ALL)), None)
    stated = Events(target, outcome_date(db, target, tables, settings), target.table.wanted)
    if any(one.branch is target and not target.single and not one.date for one in tables):
        if not settings.target_where:
            raise InputError(
                f"{target.name} has no dates, so all its rows would be the target and none a feature. "
                "Choose the target's rows with --target-where."
            )
        return stated
    found = [one for one in tables if one.date and one.own not in (NONE, ALL) and one.branch.key == target.key]
    return stated if stated.date or not found else found[0]


def _outcome(
    db: Database,
    branch: Branch,
    target: Events | None,
    tables: Sequence[Events],
    window: Window | None,
    settings: Settings,
) -> Outcome:
    assert target is not None
    rows = db.execute(
        f"""WITH dated AS (SELECT owner, {target.moment} AS moment FROM {target.branch.relation} WHERE {target.own})
            SELECT DISTINCT owner, moment
            FROM (SELECT DISTINCT owner FROM {branch.relation} WHERE {branch.table.wanted})
            LEFT JOIN dated USING (owner) WHERE owner IS NOT NULL"""
    ).df()
    by_row = window is not None and window.column is not None
    ends = [days.last + DAY for one in (target, *tables) if by_row and (days := one.days(db))]
    return Outcome(settings.target[0], branch.key, rows, window if target.dated else None, max(ends, default=None))


def _with_history(db: Database, events: Events, target: Branch | None, window: Window | None) -> Events:
    """Target rows before the cut-off are history. Where there are none, the latest events go without them too."""
    if not (window and target and events.dated and events.own == declared_rows(events.branch, target)):
        return events
    days = events.days(db, events.own)
    earlier = window.column is not None or (days is not None and days.counts.index[0] < window.day)
    return replace(events, own=NONE) if earlier else events


def _add(
    db: Database,
    events: Events,
    log: Events | None,
    window: Window | None,
    settled: Holders,
    main: Table,
    taken: set[str],
    settings: Settings,
) -> Added:
    branch = events.branch
    if events.own == ALL:
        return Added((), None, RelatedTable(branch.table.origin, "outcome", branch.match, own_rows=branch.match.rows))
    if branch.single:
        future = future_dates(db, branch, window, main, log)
        if events.date not in future or branch.match.parent_matched >= ATTRIBUTE_COVERAGE:
            return join_table(db, branch, future, taken, settings)
    unused = (*settings.target, *(events.date.parts if events.date else ()))
    fields = tuple(field for field in undropped(branch.fields, settings) if field.column.name not in unused)
    if window and events.date:
        events = replace(events, date=period_end(db, branch, events.date))
    return summarise_log(db, replace(events, branch=replace(branch, fields=fields)), window, settled, main, taken)


def _check_history(added: Sequence[Added], window: Window | None) -> None:
    logs = [one.report for one in added if one.report.role == "summarised"]
    if window and logs and all(log.own_rows + log.after_cutoff + log.undated == log.match.rows for log in logs):
        raise InputError(
            f"No event in {logs[0].origin.name} precedes the cut-off ({window.column or iso(window.day)}), going by "
            f"{logs[0].date!r}, so it can give no feature. Give a later --as-of, or a log that starts earlier."
        )


def _widen(main: Table, extend: Extender, added: Sequence[Added], outcome: Outcome | None, branches: Branches) -> Table:
    frame = extend(main.frame, latest=False)
    built = [column for one in added for column in one.columns] + ([Column(outcome.name, "boolean")] if outcome else [])
    keys = [branch.key for branch in (*branches.related, branches.target) if branch and len(branch.key) == 1]
    unique = [name for (name,) in keys if not owners(main.frame, (name,)).dropna().duplicated().any()]
    group = _group(main, branches)
    columns = leave_out(main.columns, [*unique, group] if group else unique, "identifier")
    return replace(main, frame=frame, columns=(*columns, *(_counted(column, frame[column.name]) for column in built)))


def _counted(column: Column, values: pd.Series) -> Column:
    column = replace(column, missing=int(values.isna().sum()), distinct=values.nunique())
    if column.recipe and column.distinct + bool(column.missing) < 2:
        return replace(column, reason="constant" if column.distinct else "empty")
    return column


def _group(main: Table, branches: Branches) -> str | None:
    """Rows that share the target's key share its value, and those that share a log's code share their past."""
    coded = {column.name for column in main.columns if is_code(column)}
    keys = [branch.key for branch in branches.related if not branch.single and branch.key[0] in coded]
    for key in ([branches.target.key] if branches.target else []) + keys:
        if len(key) == 1 and owners(main.frame, key).dropna().duplicated().any():
            return key[0]
    return None


def _target_source(
    branch: Branch, target: Events | None, outcome: Outcome, main: Table, settings: Settings
) -> TargetSource:
    yes, unknown, earlier = (int(state.sum()) for state in outcome.states(main.frame))
    dates = outcome.rows["moment"].dropna()
    date = target.date.column.name if target and target.date and target.dated else None
    if not yes and outcome.window:
        other = f" If another column dates them, --drop {date!r}." if len(branch.dates) > 1 else ""
        raise InputError(
            f"No target row in {branch.name} falls in the period from the cut-off on: {date!r} runs from "
            f"{iso(dates.min())} to {iso(dates.max())}. Give an earlier --as-of, or another --horizon.{other}"
        )
    last = iso(dates.max()) if len(dates) else None
    return TargetSource(
        branch.table.origin, branch.match, date, bool(settings.target_where), yes, earlier, unknown, last
    )
