"""Taking out what stands among a sheet's rows but is not data: gaps, repeated headers, notes and totals."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.columns import Decision
from reportgen.errors import InputError
from reportgen.reading.cells import PADDING, flags, share
from reportgen.reading.header import Header, is_value
from reportgen.reading.missing import VALUE_MARKERS
from reportgen.reading.raw import Raw, from_columns
from reportgen.reading.stacked import Columns, Realigner
from reportgen.reading.totals import total_rows

_NOTE = re.compile(r"[*※#(（©†]|```|//|注|出典|資料|備考|(?i:notes?|sources?|end of|generated|exported)\b|\x1a$")
#: The record that closes a bank's or a mainframe's file.
_TRAILER = re.compile("TRL|TRLR|TRAILER|FOOTER|EOF")
_MOST_NOTES, _MOST_GAPS = 30, 5


def tidy(columns: Columns, header: Header, realign: Realigner | None = None) -> Raw:
    """`columns` hold text. The batches of one file share a `realign`."""
    realign = realign or Realigner(header.names)
    columns = realign(columns)
    kept = [i for i, column in enumerate(columns) if header.names[i] or not _equal(column, "").all()]
    dropped = len(columns) - len(kept)
    beside = _side_table(columns, kept)
    kept = kept[: len(kept) - beside]
    columns, names = [columns[i] for i in kept], [header.names[i] for i in kept]
    rows = len(columns[0]) if columns else 0
    empty = _rows_like(columns, [""] * len(columns), rows)
    repeated = _rows_like(columns, names, rows) if any(names) and len(names) > 1 else np.zeros(0, int)
    end = _end_of_table(columns, np.union1d(empty, repeated), empty, rows)
    below = np.setdiff1d(np.arange(end, rows), np.union1d(empty, repeated))
    if len(below) > _MOST_NOTES:
        raise InputError(
            f"A second table, with a header of its own, starts below the first {end - (empty < end).sum():,} rows. "
            "Move it to another sheet or file."
        )
    notes = np.append(_notes(columns, empty[empty < end], end), below)
    columns = _without(columns, np.concatenate([empty, repeated, notes]), rows)
    totals = total_rows(columns)
    raw = from_columns(names, _without(columns, totals, len(columns[0]) if columns else 0))
    counts = {"empty_columns": dropped, "empty_rows": len(empty), "repeated_headers": len(repeated)}
    counts |= {"reordered": realign.reordered, "notes": len(notes), "total_rows": len(totals), "side_table": beside}
    decisions = [Decision(code, values={"count": count}) for code, count in counts.items() if count]
    return replace(
        raw,
        decisions=(*header.decisions, *raw.decisions, *decisions),
        left_out={"total_row": len(totals)} if len(totals) else {},
        units={name: header.units[i] for name, i in zip(raw.names, kept, strict=True) if i in header.units},
    )


def _equal(column: pa.ChunkedArray, text: str) -> np.ndarray:
    return flags(pc.equal(pc.utf8_trim(column, PADDING), text))


def _side_table(columns: Columns, kept: list[int]) -> int:
    """How many of the kept columns stand right of an empty one and end near the top, as a summary does."""
    for place in range(1, len(kept)):
        if kept[place] - kept[place - 1] > 1 and all(_ends_early(columns[i]) for i in kept[place:]):
            beside = not all(_ends_early(columns[i]) for i in kept[:place])
            return len(kept) - place if beside and not all(_equal(columns[i], "").all() for i in kept[place:]) else 0
    return 0


def _ends_early(column: pa.ChunkedArray) -> bool:
    return bool(_equal(column[min(_MOST_NOTES, len(column) // 2) :], "").all())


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


def _end_of_table(columns: Columns, skipped: np.ndarray, empty: np.ndarray, rows: int) -> int:
    """The gap below which another table starts, such as a summary, or else the number of rows."""
    gaps = empty[np.diff(empty, prepend=-2) > 1]
    for gap in map(int, np.union1d(gaps[:_MOST_GAPS], gaps[-_MOST_GAPS:])):
        following = np.setdiff1d(np.arange(gap, min(gap + _MOST_NOTES, rows - 1)), skipped)[:3]
        for position in map(int, following):  # a title may come first
            cells = _filled_cells(columns, position)
            if len(cells) > 1:
                if gap >= 5 and _is_another_header(cells, columns, gap):
                    return gap
                break
    return rows


def _is_another_header(cells: dict[int, str], columns: Columns, gap: int) -> bool:
    """Different words, of which two or more stand under numbers or dates."""
    if len(set(cells.values())) < len(cells) or any(is_value(text) or text in VALUE_MARKERS for text in cells.values()):
        return False
    above = ([cell.strip() for cell in columns[i][: min(gap, 50)].to_pylist()] for i in cells)
    return sum(share([c for c in usual if c not in VALUE_MARKERS], is_value) > 0.9 for usual in above) >= 2


def _filled_cells(columns: Columns, position: int) -> dict[int, str]:
    return {i: text for i, column in enumerate(columns) if (text := column[position].as_py().strip(PADDING))}


def _notes(columns: Columns, empty: np.ndarray, rows: int) -> np.ndarray:
    """The lines at the very end that fill a cell or two with something unlike the column above."""
    if len(columns) < 2:
        return np.zeros(0, int)
    last = np.setdiff1d(np.arange(max(rows - len(empty) - _MOST_NOTES, 0), rows), empty)[-_MOST_NOTES:]
    notes: list[int] = []
    pending: list[int] = []
    for position in map(int, last[:0:-1]):
        cells = _filled_cells(columns, position)
        if position == last[-1] and _is_trailer(cells.get(0, ""), columns[0]):
            notes.append(position)
            continue
        if len(cells) > (2 if len(columns) > 4 else 1):
            break
        pending.append(position)
        column, text = next(iter(cells.items()))
        set_apart = position - 1 in empty
        above = columns[column][: min(position // 2 + 1, position, 50)].to_pylist()
        if _is_note(text, len(cells), set_apart, above):
            notes, pending = notes + pending, []
    return np.array(notes, int)


def _is_trailer(text: str, column: pa.ChunkedArray) -> bool:
    return bool(_TRAILER.fullmatch(text)) and share(column[:50].to_pylist(), str.isalpha) < 0.5


def _is_note(text: str, cells: int, set_apart: bool, above: list[str]) -> bool:
    usual = [cell.strip() for cell in above if cell.strip() not in VALUE_MARKERS]
    if text in usual or is_value(text) or re.fullmatch(r"(?i)(grand )?totals?:?|[合総]計", text):
        return False
    if _NOTE.match(text):
        return share(usual, _NOTE.match) < 0.5
    longest = max(map(len, usual), default=0)
    unlike = share(usual, is_value) > 0.9 or len(text) > 1.5 * longest or (" " in text and " " not in "".join(usual))
    return (unlike or text.endswith(":")) and (cells == 1 or set_apart)
