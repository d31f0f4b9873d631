"""xlsx, xls and ods."""

import io
import re
from contextlib import suppress
from functools import cache
from typing import Any

import pyarrow as pa

from reportgen.errors import InputError
from reportgen.reading.body import tidy
from reportgen.reading.cells import TEXT
from reportgen.reading.files import BLOCK, File
from reportgen.reading.frames import cell_text
from reportgen.reading.header import HEAD_ROWS, Header, find_header
from reportgen.reading.limits import MOST_SHEET_CELLS
from reportgen.reading.parts import Part
from reportgen.reading.raw import Raw, Request

_FILLED_CELL = re.compile(rb'<c r="([A-Z]+)(\d+)"[^>/]*>')


def is_workbook(members: dict[str, File]) -> bool:
    return "[Content_Types].xml" in members or ("mimetype" in members and "content.xml" in members)


def check_extent(name: str, members: dict[str, File]) -> None:
    """A sheet is loaded as a full rectangle, so one stray cell far away could take all the memory."""
    for path, member in members.items():
        if path.startswith("xl/worksheets/") and path.endswith(".xml") and _may_be_vast(member):
            columns = rows = 0
            with member.open() as stream:
                while block := stream.read(16 * BLOCK):
                    for letters, number in _FILLED_CELL.findall(block):
                        columns, rows = max(columns, _column_number(letters)), max(rows, int(number))
            if columns * rows > MOST_SHEET_CELLS:
                raise InputError(
                    f"A sheet of {name} spans {rows:,} rows by {columns:,} columns, and the limit is "
                    f"{MOST_SHEET_CELLS:,} cells. Clear any stray cells far from the table."
                )


def _may_be_vast(member: File) -> bool:
    stated = re.search(rb'<dimension ref="[A-Z]+\d+:([A-Z]+)(\d+)"', member.read(4096))
    return member.size < BLOCK or not stated or _column_number(stated[1]) * int(stated[2]) > MOST_SHEET_CELLS


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _sheet(book: Any, name: str) -> Any:
    from python_calamine import MergedCellsNotSupported

    try:
        return book.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:  # ods
        return book.get_sheet_by_name(name, load_merged_cells=False)


def _filled_down(sheet: Any, first: int) -> list[list[Any]]:
    """The rows from `first` on. Cells that are merged down a column all hold its value."""
    from python_calamine import MergedCellsNotSupported

    rows = sheet.to_python()
    merged: list[Any] = []
    with suppress(MergedCellsNotSupported):
        merged = sheet.merged_cell_ranges if rows else []
    for (top, left), (bottom, right) in merged:
        start, column = top - sheet.start[0], left - sheet.start[1]
        if left == right and first <= start < len(rows) and 0 <= column < sheet.width:
            for row in rows[start + 1 : start + 1 + bottom - top]:
                row[column] = rows[start][column]
    return list(rows[first:])


def sheets_of(file: File, request: Request) -> list[Part]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    def guarded(action: Any, *arguments: Any) -> Any:
        try:
            return action(*arguments)
        except CalamineError as error:
            raise InputError(
                f"{file.name} cannot be read as a workbook ({error}). Remove any password, or save it again as xlsx."
            ) from None

    book = guarded(CalamineWorkbook.from_filelike, io.BytesIO(file.read()))

    @cache
    def load(name: str) -> Any:
        return guarded(_sheet, book, name)

    def part(name: str, hidden: bool) -> Part:
        @cache
        def header() -> Header:
            head = [[cell_text(cell) for cell in row] for row in load(name).to_python(nrows=HEAD_ROWS)]
            return find_header(head, request.wanted, f"Sheet {name!r} of {file.name}")

        def read() -> Raw:
            body = _filled_down(load(name), header().rows)
            columns = zip(*body, strict=True) if body else [()] * len(header().names)
            return tidy([pa.chunked_array([list(map(cell_text, column))], TEXT) for column in columns], header())

        return Part(name, lambda: load(name).height * load(name).width, lambda: header().names, read, hidden)

    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    return [part(sheet.name, sheet.visible != SheetVisibleEnum.Visible) for sheet in sheets]
