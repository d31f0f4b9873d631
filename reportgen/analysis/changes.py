"""Hold this run against the records of earlier ones."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from reportgen.analysis.dataset import Dataset, Split
from reportgen.analysis.drift import LARGE_SIZE, Contrast, find_shifts, judge_scores
from reportgen.analysis.record import fingerprint
from reportgen.columns import FEWEST_SHOWN
from reportgen.findings import Finding, Severity
from reportgen.results.changes import Changes, Layout, Move, Period, Record, Snapshot

#: Fewer new rows than this say too little alone, and the whole table is compared.
FEWEST_NEW_ROWS = 50


@dataclass(frozen=True)
class Past:
    """The latest records that asked this run's question, oldest first, and what was passed over."""

    records: tuple[Record, ...] = ()
    damaged: tuple[str, ...] = ()
    other_questions: int = 0


def compare(now: Record, past: Past, dataset: Dataset, split: Split) -> Changes:
    changes = Changes(_periods((*past.records, now)), now.metric, past.damaged, past.other_questions)
    if not past.records:
        return changes
    last = past.records[-1]
    new_rows = _new_rows(dataset, last)
    rows = dataset.frame if new_rows is None else dataset.frame[new_rows]
    # The units of a time split are stretches of time, and their differences are the drift itself.
    units = None if split.time and not split.group else split.units[new_rows or slice(None)]
    if units is not None and len(np.unique(units)) == len(units):
        units = None
    contrasts = [Contrast(rows, past.records[-ago].columns, ago, units) for ago in sorted({1, len(past.records)})]
    return replace(
        changes,
        changed_settings=tuple(sorted({name for name, _ in now.settings.items() ^ last.settings.items()})),
        stale=(now.fingerprint, now.scored_fingerprint) == (last.fingerprint, last.scored_fingerprint),
        new_rows=None if new_rows is None else len(rows),
        tested=len({column.name for column in now.columns} & {column.name for column in last.columns}),
        shifts=find_shifts(contrasts, [c for c in dataset.columns if c.name in rows], dataset.target),
        restless=() if new_rows is None else _restless(dataset, new_rows, last),
        layout=_layout(last.columns, now.columns),
        score=_score_move(changes.periods, now.metric),
    )


def findings_of(changes: Changes, now: Record, past: Past, named: Collection[str] = ()) -> tuple[Finding, ...]:
    """`named` are the columns that another finding already calls new, lost or retyped."""
    if not past.records:
        return ()
    relied_on = {now.target, *(column.name for column in past.records[-1].columns if column.used)}
    findings = [
        Finding(code, "warning") for code, found in (("stale", changes.stale), ("shrunk", changes.shrunk)) if found
    ]
    layout = replace(
        changes.layout,
        added=tuple(name for name in changes.layout.added if name not in named),
        lost=tuple(name for name in changes.layout.lost if name not in named),
        retyped=tuple(change for change in changes.layout.retyped if change[0] not in named),
    )
    if layout.columns:
        findings.append(layout_finding(layout, relied_on, "last_run"))
    if changes.shifts:
        # The model is fitted afresh, so drift harms it only if a sudden, large move is a fault in the export.
        large = [s for s in changes.shifts if s.runs_ago == 1 and s.size >= LARGE_SIZE and s.column in relied_on]
        sudden = tuple(s.column for s in large if s.aspect == "gaps" or s.column not in changes.restless)
        columns = tuple(shift.column for shift in changes.shifts)
        findings.append(Finding("drift", "warning" if sudden else "info", columns, {"sudden": sudden}))
    return tuple(findings)


def layout_finding(layout: Layout, relied_on: Collection[str], since: str) -> Finding:
    severity: Severity = "warning" if any(name in relied_on for name in layout.columns) else "info"
    retyped = tuple(name for name, _, _ in layout.retyped)
    values = {"since": since, "added": layout.added, "lost": layout.lost, "retyped": retyped}
    return Finding("schema_change", severity, layout.columns, values)


def _periods(records: Sequence[Record]) -> tuple[Period, ...]:
    now = records[-1]
    return tuple(
        Period(
            date=record.date,
            runs_ago=len(records) - number,
            rows=record.rows,
            target_mean=record.target_mean if now.target_mean else None,
            score=record.score if (record.settings, record.metric) == (now.settings, now.metric) else None,
            drivers=tuple(name for name, _ in record.drivers),
            verdict=record.verdict,
        )
        for number, record in enumerate(records, 1)
    )


def _score_move(periods: Sequence[Period], metric: str) -> Move | None:
    """Against the last run, unless only the oldest run with these settings shows a move."""
    *earlier, now = periods
    if now.score is None or earlier[-1].score is None:
        return None
    moves = [judge_scores(metric, period.score, now.score, period.runs_ago) for period in earlier if period.score]
    return moves[0] if moves[0].way and not moves[-1].way else moves[-1]


def _new_rows(dataset: Dataset, last: Record) -> slice | None:
    """Where the last run's rows are all still there, at either end, they would only dilute a shift."""
    added = len(dataset.frame) - last.rows
    if added < FEWEST_NEW_ROWS:
        return None
    for old, new in ((slice(last.rows), slice(last.rows, None)), (slice(added, None), slice(added))):
        if fingerprint(dataset.frame[old], last.columns) == last.fingerprint:
            return new
    return None


def _restless(dataset: Dataset, new_rows: slice, last: Record) -> tuple[str, ...]:
    """Tries a stretch from the middle, since the latest rows may share today's fault."""
    middle = (0 if new_rows.start else new_rows.stop) + last.rows // 2
    rows = dataset.frame[middle : middle + min(len(dataset.frame) - last.rows, last.rows // 4)]
    shifts = find_shifts([Contrast(rows, last.columns)], [c for c in dataset.columns if c.name in rows], dataset.target)
    return tuple(shift.column for shift in shifts if shift.size >= LARGE_SIZE)


def _layout(before: Sequence[Snapshot], after: Sequence[Snapshot]) -> Layout:
    old, new = ({column.name: column for column in columns} for columns in (before, after))
    return Layout(
        added=tuple(name for name in new if name not in old and not new[name].optional),
        lost=tuple(name for name in old if name not in new and not old[name].optional),
        retyped=tuple((n, old[n].kind, new[n].kind) for n in new if n in old and _retyped(old[n], new[n])),
    )


def _retyped(before: Snapshot, after: Snapshot) -> bool:
    """A flag that a handful of rows have is constant in some periods, and that is no news."""
    flat = [c.kind in ("constant", "empty") or _nearly_flat(c) for c in (before, after)]
    return before.kind != after.kind and not all(flat)


def _nearly_flat(column: Snapshot) -> bool:
    """Whether all but a handful of rows are gaps, or lie in one cell that tells values apart."""
    commonest = column.counts[0] if column.cells == "present" else max(column.counts)
    return sum(column.counts) - commonest < 3 * FEWEST_SHOWN
