"""Recognising rows that sum up the others."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.reading.cells import Cells, matches, share
from reportgen.reading.header import is_value
from reportgen.reading.missing import VALUE_MARKERS
from reportgen.reading.numbers import parse_numbers, parse_plain

_LABEL = (
    r"(?i)^[\s*]*((grand |sub[- ]?|overall )?totals?( ?\(.*\)| (general|général|for .*))?|(\S+ ){1,3}(sub)?total|"
    r"sum|summe|gesamt(summe|ergebnis)?|totale|totaal|average|mean|overall|all|[合総小][\s　]*計|計|総数|全体|全国|"
    r"平均|.+ 集計)[\s:*]*$"
)
#: These are everyday answers too, so they need the first column, the arithmetic or the row's gaps.
_WEAK_LABEL = r"(?i)^\s*(average|mean|overall|all|.+ total)\s*$"
_LABEL_COLUMNS = 4
_END_ROWS = 3
#: Subtotals are a habit of sheets that people scroll through.
_MOST_ROWS_WITH_SUBTOTALS = 100_000

Columns = Sequence[pa.ChunkedArray]


def total_rows(columns: Columns) -> np.ndarray:
    rows = len(columns[0]) if columns else 0
    if rows < 3 or len(columns) < 2:
        return np.zeros(0, int)
    found: set[int] = set()
    for position in range(min(len(columns), _LABEL_COLUMNS)):
        found.update(_labelled_totals(columns, position, rows))
    if not found and _is_unlabelled_total(columns, rows):
        found.add(rows - 1)
    return np.array(sorted(found), int)


def _labelled_totals(columns: Columns, position: int, rows: int) -> list[int]:
    column = columns[position]
    searched = np.arange(rows) if rows <= _MOST_ROWS_WITH_SUBTOTALS else np.r_[:1000, rows - 1000 : rows]
    labelled = searched[matches(column if len(searched) == rows else column.take(searched), _LABEL)]
    if not len(labelled) or len(labelled) > rows / 2:
        return []
    others = np.setdiff1d(searched, labelled)[:2000]
    gapped = _have_odd_gaps(columns, labelled, others)
    if not ((labelled == 0) | (labelled >= rows - _END_ROWS)).all():  # Subtotals, or a category called Total.
        return labelled[gapped].tolist() if gapped.mean() > 0.9 else []
    usual = column.take(others).to_pylist()
    names_rows = len(set(usual)) == len(usual) or share(usual[:200], is_value) > 0.9
    weak = matches(column.take(labelled), _WEAK_LABEL)
    return [
        int(row)
        for row, has_gaps, is_weak in zip(labelled, gapped, weak, strict=True)
        if has_gaps
        or (names_rows and (not is_weak or (position == 0 and len(usual) >= 10)))
        or _sums(columns, row, labelled)
    ]


def _have_odd_gaps(columns: Columns, rows: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Whether each row is blank in a column that the other rows always fill."""
    gapped = np.zeros(len(rows), bool)
    for column in columns[:50]:
        if not _blank(column.take(others)).any():
            gapped |= _blank(column.take(rows))
    return gapped


def _blank(texts: pa.ChunkedArray) -> np.ndarray:
    return pc.utf8_length(pc.utf8_trim_whitespace(texts)).to_numpy() == 0


def _is_unlabelled_total(columns: Columns, rows: int) -> bool:
    last, others = np.array([rows - 1]), np.arange(min(rows - 1, 2000))
    filled = [text for column in columns[:50] if (text := column[rows - 1].as_py().strip())]
    if len(filled) == len(columns[:50]) or sum(not is_value(text) for text in filled) > 1:
        return False
    return bool(_have_odd_gaps(columns, last, others)[0]) and _sums(columns, rows - 1, last)


def _sums(columns: Columns, row: int, totals: np.ndarray) -> bool:
    """Whether the row holds the sum of the others in some column."""
    for column in [column for column in columns if is_value(column[row].as_py().strip())][-10:]:
        spellings = Cells(column).compact
        gaps = spellings.among(VALUE_MARKERS)
        parsed = parse_plain(spellings, gaps) or parse_numbers(spellings, gaps, lambda: None, None)
        values = parsed.values[spellings.codes]
        parts = np.nan_to_num(np.delete(values, totals), posinf=0, neginf=0)
        if np.count_nonzero(parts) >= 2 and values[row] and np.isclose(values[row], parts.sum(), rtol=1e-4):
            return True
    return False
