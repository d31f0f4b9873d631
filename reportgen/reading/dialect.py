"""How a text file separates its cells, and its lines as rows."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from reportgen.errors import InputError
from reportgen.reading.limits import LONGEST_CELL

#: On a tie the first wins, since commas also occur inside numbers and phrases.
SEPARATORS = {"\t": "tab", ";": "semicolon", "|": "bar", ",": "comma", " ": "space"}
_ESCAPED = re.compile(r'\\(["\\])')
_DECLARED = re.compile(r'"?sep=([\t;|, ])"?\s*', re.IGNORECASE)


@dataclass(frozen=True)
class Dialect:
    separator: str
    #: Spaces follow the separator, so a quote after them opens a cell.
    spaced: bool = False

    def reader(self, lines: Iterable[str], strict: bool = False) -> Iterator[list[str]]:
        csv.field_size_limit(max(csv.field_size_limit(), LONGEST_CELL))
        if self.separator == " ":
            lines = (line.strip() + "\n" for line in lines)
        lines = (_ESCAPED.sub(_unescaped, line) if self.escapes_quotes(line) else line for line in lines)
        return csv.reader(lines, delimiter=self.separator, skipinitialspace=self.spaced, strict=strict)

    def escapes_quotes(self, line: str) -> bool:
        """Whether the line is a whole row only if a backslash guards a quote, as MySQL writes it."""
        return '\\"' in line and self._is_row(line, r'[^"\\]|\\.') and not self._is_row(line, '[^"]|""')

    def _is_row(self, line: str, quoted: str) -> bool:
        separator = re.escape(self.separator)
        cell = rf'(?>"(?:{quoted})*+"|[^"{separator}]*+)'
        return bool(re.fullmatch(rf"{cell}(?:{separator}{cell})*+[\r\n]*", line))


def _unescaped(found: re.Match[str]) -> str:
    return '""' if found[1] == '"' else found[1]


def find_dialect(lines: list[str]) -> Dialect:
    """The separator that gives the most rows of one width."""
    if declared := _DECLARED.fullmatch(lines[0]):
        return _dialect(declared[1], lines)
    filled = [line for line in lines if line.strip()]
    if len(filled) > 2 and _is_one_column(filled):
        return Dialect(";")
    scores = {separator: _regularity(_dialect(separator, lines), filled) for separator in SEPARATORS}
    spaces = scores.pop(" ")
    best = max(scores, key=lambda separator: scores[separator])
    if scores[best] < 0.3:
        return _dialect(" " if spaces == 1 and len(filled) > 2 else best if scores[best] else ",", lines)
    return _dialect(best, lines)


def _is_one_column(lines: list[str]) -> bool:
    """One name above numbers with decimal commas."""
    numbers = all(re.fullmatch(r"-?\d[\d.]*(,\d+)?", line.strip()) for line in lines[1:])
    return numbers and not re.search(r"[\t;|,]", lines[0]) and any("," in line for line in lines)


def _dialect(separator: str, lines: list[str]) -> Dialect:
    opened = re.compile(rf'{re.escape(separator)} +"[^"]*"\s*({re.escape(separator)}|$)')
    return Dialect(separator, separator == " " or any(opened.search(line) for line in lines))


def _regularity(dialect: Dialect, lines: list[str]) -> float:
    try:
        widths = [len(row) for row in dialect.reader(lines)]
    except csv.Error:
        return 0
    several = Counter(width for width in widths if width > 1)
    return max(several.values(), default=0) / max(len(widths), 1)


def records(lines: Iterable[str], dialect: Dialect, name: str, first: int = 1) -> Iterator[tuple[int, int, list[str]]]:
    """Each row, with the number of its first line and of the line after it."""
    taken: list[str] = []

    def take() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            yield line

    reader = dialect.reader(take(), strict=True)
    while True:
        try:
            row = next(reader, None)
        except csv.Error as error:
            row = _mend(taken, dialect, f"Line {first:,} of {name}", error)
        if row is None:
            return
        if len(taken) > 1 and _swallowed_rows(taken, dialect.separator, len(row)):
            raise InputError(_unclosed(f"Line {first:,} of {name}"))
        yield first, first + len(taken), row
        first += len(taken)
        taken.clear()


def _mend(taken: list[str], dialect: Dialect, place: str, error: csv.Error) -> list[str]:
    """Text after a closing quote is harmless where the line is whole."""
    if len(taken) == 1 and "limit" in str(error):
        raise InputError(f"{place} has a cell of over {LONGEST_CELL:,} characters, the limit. Shorten or remove it.")
    if len(taken) > 1 or taken[0].count('"') % 2 or "end of data" in str(error):
        raise InputError(_unclosed(place))
    return next(dialect.reader(taken))


def _swallowed_rows(lines: list[str], separator: str, width: int) -> bool:
    """Two stray quotes make one cell of the whole rows between them. In prose a space follows each comma."""
    if (len(lines) - 1) * (width - 1) < 4:
        return False
    return all(line.count(separator) == width - 1 and f"{separator} " not in line for line in lines)


def _unclosed(place: str) -> str:
    return f'{place} opens a quote (") that is never closed. Close it, or remove it.'
