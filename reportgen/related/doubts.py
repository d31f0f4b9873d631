"""What the reader must know about how the tables were cut and matched."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from reportgen.findings import Finding, Severity
from reportgen.related.replay import Linked
from reportgen.results.related import Related

#: Shares of a table's rows: worth a word, and enough to change who counts as "yes".
NOTICEABLE, MANY_UNMATCHED = 0.01, 0.1


def about_tables(related: Related) -> tuple[Finding, ...]:
    return (*_timing(related), *_lost_targets(related), *_spellings(related))


def about_rows(linked: Linked, frame: pd.DataFrame, file: str, scored: bool) -> Iterator[Finding]:
    """For the --score or --test rows. A list of new prospects has no events either, so that alone is no fault."""
    spellings = linked.extend.spellings
    if changes := spellings.changes(frame):
        rows = int(pd.DataFrame(changes).notna().any(axis="columns").sum())
        yield _keys("respelled", "info", table=file, rows=rows)
    frame = spellings(frame)
    for table in linked.summary.tables:
        if covered := linked.covered.get(table.origin.name):
            share, usual = float(covered(frame).mean()), float(covered(linked.table.frame).mean())
            if share < usual / 4 and usual * len(frame) >= 5:
                severity: Severity = "info" if scored else "warning"
                yield _keys("strangers", severity, file=file, table=table.origin.name, found=share, usual=usual)
                return


def _timing(related: Related) -> Iterator[Finding]:
    if related.timing_unknown:  # a dated log with no cut-off may hold events that the outcome caused
        logs = tuple(table.origin.name for table in related.tables if table.date)
        yield Finding("undated_outcome", "warning", (), {"tables": logs})
    if related.undated_logs and (related.cutoff or (related.target and related.target.date)):
        yield Finding("uncut_table", "warning", (), {"kind": "undated", "tables": related.undated_logs})
    for table in related.tables:
        if table.late_share:
            values = {"kind": table.role, "table": table.origin.name, "date": table.date, "late": table.late_share}
            yield Finding("uncut_table", "info" if table.role == "late" else "warning", (), values)


def _lost_targets(related: Related) -> Iterator[Finding]:
    """Where the other tables have as many strangers, the main table is a selection, and nothing was lost."""
    if related.target and (lost := 1 - related.target.match.rows_matched) >= MANY_UNMATCHED:
        parent = related.target.match.parent
        selection = any(1 - one.match.rows_matched >= lost / 2 for one in related.tables if one.match.parent == parent)
        severity: Severity = "info" if selection or lost < 2 * MANY_UNMATCHED else "warning"
        yield _keys("target", severity, table=related.target.origin.name, parent=parent, lost=lost)


def _spellings(related: Related) -> Iterator[Finding]:
    matches = {one.origin.name: one.match for one in (related.target, *related.tables) if one}
    for table, match in matches.items():
        if match.doubtful >= NOTICEABLE * match.rows:
            yield _keys("doubtful", "warning", table=table, parent=match.parent, rows=match.doubtful)
        if match.respelled:
            yield _keys("respelled", "info", table=table, rows=match.respelled)


def _keys(kind: str, severity: Severity, **values: Any) -> Finding:
    return Finding("unmatched_keys", severity, (), {"kind": kind, **values})
