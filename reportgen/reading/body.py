"""Taking out what stands among a sheet's rows but is not data: gaps, repeated headers, notes and totals."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.columns import Decision
from reportgen.reading.cells import PADDING, flags, share
from reportgen.reading.header import Header, is_value
from reportgen.reading.missing import VALUE_MARKERS
from reportgen.reading.raw import Raw, from_columns
from reportgen.reading.totals import total_rows

_NOTE = re.compile(r"[*※#(（©†]|```|//|注|出典|資料|備考|(?i:notes?|sources?|end of|generated|exported)\b|\x1a$")
_MOST_NOTES = 30

Columns = Sequence[pa.ChunkedArray]


def tidy(columns: Columns, header: Header) -> Raw:
    """`columns` hold text."""
    kept = [i for i, column in enumerate(columns) if header.names[i] or not _equal(column, "").all()]
    dropped = len(columns) - len(kept)
    columns, names = [columns[i] for i in kept], [header.names[i] for i in kept]
    rows = len(columns[0]) if columns else 0
    empty = _rows_like(columns, [""] * len(columns), rows)
    repeated = _rows_like(columns, names, rows) if any(names) and len(names) > 1 else np.zeros(0, int)
    notes = _notes(columns, empty, rows)
    columns = _without(columns, np.concatenate([empty, repeated, notes]), rows)
    totals = total_rows(columns)
    raw = from_columns(names, _without(columns, totals, len(columns[0]) if columns else 0))
    counts = {"empty_columns": dropped, "empty_rows": len(empty), "repeated_headers": len(repeated)}
    counts |= {"notes": len(notes), "total_rows": len(totals)}
    decisions = [Decision(code, values={"count": count}) for code, count in counts.items() if count]
    return replace(
        raw,
        decisions=(*header.decisions, *raw.decisions, *decisions),
        left_out={"total_row": len(totals)} if len(totals) else {},
        units={name: header.units[i] for name, i in zip(raw.names, kept, strict=True) if i in header.units},
    )


def _equal(column: pa.ChunkedArray, text: str) -> np.ndarray:
    return flags(pc.equal(pc.utf8_trim(column, PADDING), text))


def _rows_like(columns: Columns, cells: Sequence[str], rows: int) -> np.ndarray:
    found = np.arange(rows)
    for column, cell in zip(columns, cells, strict=True):
        if len(found):
            found = found[_equal(column if len(found) == rows else column.take(found), cell)]
    return found


def _without(columns: Columns, positions: np.ndarray, rows: int) -> Columns:
    if not len(positions):
        return columns
    keep = np.ones(rows, bool)
    keep[positions] = False
    if keep[: keep.sum()].all():
        return [column[: keep.sum()] for column in columns]
    mask = pa.array(keep)
    return [column.filter(mask) for column in columns]


def _notes(columns: Columns, empty: np.ndarray, rows: int) -> np.ndarray:
    """The lines at the very end that fill a cell or two with something unlike the column above."""
    if len(columns) < 2:
        return np.zeros(0, int)
    last = np.setdiff1d(np.arange(max(rows - len(empty) - _MOST_NOTES, 0), rows), empty)[-_MOST_NOTES:]
    notes: list[int] = []
    pending: list[int] = []
    for position in map(int, last[:0:-1]):
        cells = {i: text for i, column in enumerate(columns) if (text := column[position].as_py().strip(PADDING))}
        if len(cells) > (2 if len(columns) > 4 else 1):
            break
        pending.append(position)
        column, text = next(iter(cells.items()))
        set_apart = position - 1 in empty
        above = columns[column][: min(position // 2 + 1, position, 50)].to_pylist()
        if _is_note(text, len(cells), set_apart, above):
            notes, pending = notes + pending, []
    return np.array(notes, int)


def _is_note(text: str, cells: int, set_apart: bool, above: list[str]) -> bool:
    usual = [cell.strip() for cell in above if cell.strip() not in VALUE_MARKERS]
    if text in usual or is_value(text) or re.fullmatch(r"(?i)(grand )?totals?:?|[合総]計", text):
        return False
    if _NOTE.match(text):
        return share(usual, _NOTE.match) < 0.5
    longest = max(map(len, usual), default=0)
    unlike = share(usual, is_value) > 0.9 or len(text) > 1.5 * longest or (" " in text and " " not in "".join(usual))
    return (unlike or text.endswith(":")) and (cells == 1 or set_apart)
