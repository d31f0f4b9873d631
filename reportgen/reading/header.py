"""Finding where a table starts, and what its columns are called."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

from reportgen.columns import Decision
from reportgen.errors import InputError
from reportgen.reading.affixes import is_unit
from reportgen.reading.cells import PADDING, narrow, share
from reportgen.reading.limits import check_columns
from reportgen.reading.missing import VALUE_MARKERS

HEAD_ROWS = 100
_VALUE = re.compile(r"[-+(<>~▲△$€£¥\\ ]*[.,]?\d[^A-Za-z]*([^\W\d]{1,3}[^A-Za-z]*)?|(?i:-?inf(inity)?|true|false)")
_BRACKETED = re.compile(r"[(\[（].*[)\]）]")
_RULE = re.compile(r"[-=:+]{3,}")
_MOST_HEADER_ROWS = 4

Row = Sequence[str]


@dataclass(frozen=True)
class Header:
    #: One for each column, "" where there is none.
    names: list[str]
    #: How many rows stand above the data.
    rows: int
    decisions: tuple[Decision, ...] = ()
    units: dict[int, str] = field(default_factory=dict)


def find_header(head: Sequence[Row], wanted: Collection[str], source: str) -> Header:
    check_columns(max(map(len, head), default=0))
    rows = [[cell.strip(PADDING) for cell in row] for row in head]
    if not any(map(any, rows)):
        raise InputError(f"{source} is empty. Export the table again.")
    start = _first_full_row(rows)
    start = _past_details(rows, start + _is_title_record(rows, start))
    width = _width(rows[start], rows[start + 1 :])
    if _has_row_names(rows[start], rows[start + 1 :], width):
        rows[start].insert(0, "")
    rows = [row[:width] + [""] * (width - len(row)) for row in rows]
    columns = _Columns(rows[start + 1 :])
    if not (set(wanted) & set(rows[start])) and columns.is_data(rows[start]):
        return Header([""] * width, start, (*_titles(rows[:start]), Decision("no_header")))
    end = start + 1
    while end < min(start + _MOST_HEADER_ROWS, len(rows) - 1) and columns.continues_header(rows[end]):
        end += 1
    return _combine(rows, start, end, wanted, columns)


def is_value(cell: str) -> bool:
    return bool(_VALUE.fullmatch(cell if cell.isascii() else narrow(cell)))


def _is_rule(row: Row) -> bool:
    return any(row) and all(_RULE.fullmatch(cell) for cell in row if cell)


def _filled(row: Row) -> int:
    return len(row) - row.count("")


def _first_full_row(rows: Sequence[Row]) -> int:
    """Titles and export details fill a cell or two at the left. A header may lack a name or two."""
    lengths = Counter(len(row) for row in rows if any(row))
    usual_length = max(lengths, key=lambda length: (lengths[length] * (1 if length == 1 else 3), length))
    regular = [row for row in rows if len(row) == usual_length]
    used = [i for i in range(usual_length) if any(row[i] for row in regular)]
    full, first, last = max(map(_filled, regular)), used[0], used[-1]
    for position, row in enumerate(rows):
        reaches = any(row[min(first + 2, last) :])
        commented = row and row[0].startswith(("# ", "//")) and len(row) != usual_length
        if any(row) and not commented and (_filled(row) >= full or (_filled(row) >= full / 2 and reaches)):
            return position
    return next(position for position, row in enumerate(rows) if any(row))


def _is_title_record(rows: Sequence[Row], start: int) -> bool:
    """Such as `HDR,20240101,BANK`: it holds a value, and a wider row of names follows."""
    row, below = rows[start], rows[start + 1 : start + 2]
    if not below or _filled(row) >= _filled(below[0]) or not any(map(is_value, row)):
        return False
    columns = _Columns(rows[start + 2 :])
    return len(row) < len(below[0]) and _are_names(below[0]) and columns.all_named_by(below[0])


def _past_details(rows: Sequence[Row], start: int) -> int:
    """Details such as `Exported,2024-01-31` can be as wide as a narrow table, but an empty row ends them."""
    for position in range(start + 1, min(start + 12, len(rows) - 2)):
        below = rows[position + 1]
        if not any(rows[position]) and any(below):
            narrower = max(map(_filled, rows[start:position])) < max(3, _filled(below))
            return position + 1 if narrower and _Columns(rows[position + 2 :]).all_named_by(below) else start
    return start


def _width(header: Row, body: Sequence[Row]) -> int:
    lengths = Counter(len(row) for row in body if _filled(row) > 1)
    usual, rows = lengths.most_common(1)[0] if lengths else (0, 0)
    if usual > len(header) and rows >= 0.9 * lengths.total():
        return usual if usual == len(header) + 1 or not any(any(row[len(header) :]) for row in body) else len(header)
    return len(header)


def _has_row_names(header: Row, body: Sequence[Row], width: int) -> bool:
    """R writes no header cell for its row names."""
    if width != len(header) + 1 or not any(len(row) == width and row[-1] for row in body):
        return False
    firsts = [row[0] for row in body if any(row)]
    if len(set(firsts)) < len(firsts):
        raise InputError("The rows have one more cell than the header. Add the missing name, or quote values.")
    return True


class _Columns:
    """What the rows below show about each column, which tells a header from data."""

    def __init__(self, body: Sequence[Row]) -> None:
        self.body = [row for row in body if any(row)]
        later = self.body[3:23] if len(self.body) > 8 else self.body[len(self.body) // 2 :]
        width = min(max(map(len, later), default=0), 300)
        cells = {i: [row[i] for row in later if i < len(row) and row[i] not in VALUE_MARKERS] for i in range(width)}
        self.valued = [i for i, column in cells.items() if share(column, is_value) >= 0.8]
        self.worded = [i for i, column in cells.items() if column and i not in self.valued]

    def _words(self, row: Row) -> list[str]:
        """The row's words in columns of numbers or dates."""
        return [row[i] for i in self.valued if i < len(row) and row[i] not in VALUE_MARKERS and not is_value(row[i])]

    def _values(self, row: Row) -> list[str]:
        return [row[i] for i in self.valued if is_value(row[i])]

    def _recurring(self, row: Row) -> int:
        others = [other for other in self.body if other != row]
        return sum(bool(row[i]) and any(other[i] == row[i] for other in others) for i in self.worded)

    def all_named_by(self, row: Row) -> bool:
        return bool(self.valued) and len(self._words(row)) == len(self.valued)

    def is_data(self, row: Row) -> bool:
        if list(row) == list(map(str, range(len(row)))) and len(row) > 2:  # As pandas names them.
            return False
        values, words = self._values(row), self._words(row)
        if len(words) > len(values) / 4 or (words and not self._recurring(row)):
            return False
        if values:
            return bool(self._recurring(row)) or not self._are_labels(values)
        return self._recurring(row) > max(len(self.worded) / 2, 1)

    def _are_labels(self, values: list[str]) -> bool:
        """Years, months or 0, 1, 2 across the top, or bands and units above plain numbers."""
        shapes = {re.sub(r"[\d.,()+-]", "", other[i]) for other in self.body for i in self.valued}
        if any(re.sub(r"[\d.,()+-]", "", value) not in shapes for value in values):
            return True
        if len(values) < 2:
            return False
        if all(value.isdecimal() for value in values):
            steps = {int(after) - int(before) for before, after in pairwise(values)}
            years = all(1900 <= int(value) <= 2100 for value in values) and 0 not in steps
            return years or (steps == {1} and (len(values) > 3 or values[0] == "0"))
        dated = re.compile(r"\d{4}[-/]\d|\d\d?[-/]\d\d?[-/]\d")
        return all(map(dated.match, values)) and not any(dated.match(self.body[-1][i]) for i in self.valued)

    def continues_header(self, row: Row) -> bool:
        if _is_rule(row):
            return True
        words = self._words(row)
        if not words or len(self._values(row)) > len(words) / 4 or self._recurring(row):
            return False
        if self.are_units(row):
            return True
        repeats = any(other[i] == row[i] for other in self.body if other != row for i in self.valued if row[i] in words)
        return len(words) >= max(2, len(self.valued) / 2) and len(set(words)) > 1 and not repeats

    def are_units(self, row: Row) -> bool:
        words = self._words(row)
        if share(words, lambda word: _BRACKETED.fullmatch(word) or is_unit(narrow(word))) > 0.5:
            return True
        return bool(words and self.worded) and all(row[i] in VALUE_MARKERS for i in self.worded) and len(words) > 1


def _combine(rows: Sequence[Row], start: int, end: int, wanted: Collection[str], columns: _Columns) -> Header:
    first, lower = rows[start], [row for row in rows[start + 1 : end] if not _is_rule(row)]
    decisions, units = [], {}
    if lower and columns.are_units(lower[-1]) and not set(wanted) & set(lower[-1]) and not _are_groups(first, lower):
        units = {i: cell.strip("()[]（）") for i, cell in enumerate(lower.pop()) if cell not in VALUE_MARKERS}
        decisions.append(Decision("units_row"))
    name_rows = [first, *lower]
    if not lower and start and _filled(rows[start - 1]) > 1 and not _are_names(first):
        start -= 1
        name_rows.insert(0, rows[start])
    if len(name_rows) > 1:
        decisions.append(Decision("header_rows", values={"count": len(name_rows)}))
    return Header(_names(name_rows, wanted), end, (*_titles(rows[:start]), *decisions), units)


def _are_groups(first: Row, lower: Sequence[Row]) -> bool:
    """Units need a name above each of them."""
    return len(lower) == 1 and any(unit and not name for name, unit in zip(first, lower[0], strict=True))


def _are_names(row: Row) -> bool:
    filled = [cell for cell in row if cell]
    return len(set(filled)) == len(filled)


def _names(rows: Sequence[Row], wanted: Collection[str]) -> list[str]:
    """The row that holds the target, or else the lowest. Where its names repeat, the group above joins them."""
    chosen = max(range(len(rows)), key=lambda i: (len(set(wanted) & set(rows[i])), i))
    names = list(rows[chosen])
    for above in reversed(rows[:chosen]):
        groups: list[str] = list(accumulate(above, lambda left, cell: str(cell or left)))
        counts = Counter(names)
        names = [
            (f"{group} {name}".strip() if counts[name] > 1 else name) if name else own
            for name, own, group in zip(names, above, groups, strict=True)
        ]
    return names


def _titles(rows: Sequence[Row]) -> tuple[Decision, ...]:
    count = sum(map(any, rows))
    return (Decision("title_rows", values={"count": count}),) if count else ()
