"""Delimited text, a block of lines at a time."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import IO

import pyarrow as pa
import pyarrow.csv

from reportgen.columns import Decision
from reportgen.errors import InputError
from reportgen.reading.body import tidy
from reportgen.reading.decoding import encoding_of, open_text
from reportgen.reading.dialect import SEPARATORS, Dialect, find_dialect, records
from reportgen.reading.files import File
from reportgen.reading.header import HEAD_ROWS, Header, find_header
from reportgen.reading.limits import LONGEST_CELL, LONGEST_LINE
from reportgen.reading.raw import Raw, Request
from reportgen.reading.stacked import Realigner

#: Small blocks reuse their memory, but each costs a little for every column.
_BLOCK_CHARACTERS = 2**20
_COLUMNS_PER_BLOCK_SIZE = 100
_CONTROL = re.compile(r"[\x01-\x08\x0e-\x19\x1c-\x1f]|(?<!\0)\0(?=[^\0\s,;|\"])")


def read_delimited(file: File, request: Request) -> Iterator[Raw]:
    encoding = encoding_of(file, request.encoding)
    _check_is_text(file, encoding)
    with open_text(file, encoding) as stream:
        dialect = find_dialect(_first_lines(stream, file.name))
    with open_text(file, encoding) as stream:
        head = list(islice(records(_lines(stream, file.name), dialect, file.name), HEAD_ROWS))
    header = find_header([row for _, _, row in head], request.wanted, file.name)
    decisions = (
        Decision("encoding", values={"name": encoding}, option="--encoding"),
        Decision("separator", values={"name": SEPARATORS[dialect.separator]}),
    )
    body = _Body(file.name, dialect, header, head[header.rows - 1][1] if header.rows else 1)
    with open_text(file, encoding) as stream:
        for raw in body.read(stream, request.batch_rows):
            yield raw.noting(*decisions)


def _check_is_text(file: File, encoding: str) -> None:
    start = file.read(4096).decode(encoding, errors="replace")
    if len(_CONTROL.findall(start)) > len(start) / 50 or start.startswith(("%PDF", "\0")):
        raise InputError(
            f"{file.name} is not a table in a format that reportgen reads. Save it as CSV, xlsx, Parquet or JSON. "
            "If it is text in UTF-16, add --encoding utf-16-le."
        )
    if re.match(r"\W*<(\?xml|!doctype|html|table)", start, re.IGNORECASE):
        raise InputError(f"{file.name} is a web page or XML, not a table. Open it and save it as CSV or xlsx.")


def _lines(stream: IO[str], name: str) -> Iterator[str]:
    while line := stream.readline(LONGEST_LINE):
        if len(line) == LONGEST_LINE:
            raise InputError(f"{name} has a line of over {LONGEST_LINE:,} characters, the limit. Shorten or remove it.")
        yield line


def _first_lines(stream: IO[str], name: str) -> list[str]:
    first: list[str] = []
    size = 0
    for line in filter(str.strip, _lines(stream, name)):
        first.append(line)
        size += len(line)
        if len(first) >= HEAD_ROWS or (size > 2**18 and len(first) > 10):
            break
    if not first:
        raise InputError(f"{name} is empty. Export the table again.")
    return first


class _Body:
    """The rows below the header. Arrow reads a regular block, and the csv module one that needs care."""

    def __init__(self, name: str, dialect: Dialect, header: Header, line: int) -> None:
        self.name, self.dialect, self.header, self.line = name, dialect, header, line
        self.width = len(header.names)
        self.schema = pa.schema([(str(position), pa.string()) for position in range(self.width)])
        self.block_characters = _BLOCK_CHARACTERS * min(1 + self.width // _COLUMNS_PER_BLOCK_SIZE, 8)
        self.realign = Realigner(header.names)
        self.blocks: list[pa.Table] = []
        self.short_lines: list[int] = []
        self.long_lines: list[int] = []

    def read(self, stream: IO[str], batch_rows: int | None) -> Iterator[Raw]:
        lines = _lines(stream, self.name)
        for _ in islice(lines, self.line - 1):
            pass
        while text := stream.read(self.block_characters) + next(lines, ""):
            if batch_rows and sum(block.num_rows for block in self.blocks) >= batch_rows:
                yield self._take()
            block = self._regular(text)
            self.blocks.append(self._careful(text, lines) if block is None else block)
        yield self._take()

    def _regular(self, text: str) -> pa.Table | None:
        """Only where each line is one whole row, so that no quote can have swallowed another."""
        last_line = text[max(text.rfind("\n", 0, -2), text.rfind("\r", 0, -2)) + 1 :]
        if self.dialect.spaced or last_line.count('"') % 2 or len(text) > LONGEST_CELL:
            return None
        if "\\" in text and any(map(self.dialect.escapes_quotes, text.splitlines())):
            return None
        try:
            block = pyarrow.csv.read_csv(
                pa.py_buffer(text.encode()),
                pyarrow.csv.ReadOptions(column_names=self.schema.names, use_threads=False, block_size=2**26),
                pyarrow.csv.ParseOptions(
                    delimiter=self.dialect.separator, newlines_in_values=True, ignore_empty_lines=False
                ),
                pyarrow.csv.ConvertOptions(column_types=self.schema, check_utf8=False),
            )
        except pa.ArrowInvalid:
            return None
        if block.num_rows != _count_lines(text):
            return None
        self.line += block.num_rows
        return block

    def _careful(self, text: str, more: Iterable[str]) -> pa.Table:
        lines = re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text)
        end, rows = self.line + len(lines), []
        for line, following, row in records(chain(lines, more), self.dialect, self.name, self.line):
            if len(row) == self.width:
                rows.append(row)
            elif any(cell.strip() for cell in row[self.width :]):
                self.long_lines.append(line)
            else:
                if len(row) < self.width and sum(bool(cell.strip()) for cell in row) > 1:
                    self.short_lines.append(line)
                rows.append(row[: self.width] + [""] * (self.width - len(row)))
            self.line = following
            if following >= end:
                break
        columns = zip(*rows, strict=True) if rows else [()] * self.width
        return pa.table([pa.array(column, pa.string()) for column in columns], self.schema.names)

    def _take(self) -> Raw:
        table = pa.concat_tables(self.blocks) if self.blocks else self.schema.empty_table()
        raw = tidy(table.columns, self.header, self.realign)
        if len(self.long_lines) > max(raw.rows / 20, 1):
            raise InputError(extra_cells_message(self.name, self.long_lines[0]))
        uneven = (("short_rows", self.short_lines), ("long_rows", self.long_lines))
        decisions = [Decision(code, values={"count": len(lines), "line": lines[0]}) for code, lines in uneven if lines]
        left_out = {**raw.left_out, **({"extra_cells": len(self.long_lines)} if self.long_lines else {})}
        self.blocks, self.short_lines, self.long_lines = [], [], []
        likely = "comma" if self.dialect.separator == ";" else None
        return replace(raw, decisions=(*raw.decisions, *decisions), left_out=left_out, likely_decimal=likely)


def _count_lines(text: str) -> int:
    returns = text.count("\r") - text.count("\r\n") if "\r" in text else 0
    return text.count("\n") + returns + (text[-1] not in "\r\n")


def extra_cells_message(name: str, line: int) -> str:
    return (
        f"Line {line:,} of {name} has more cells than the header, so its values cannot be placed. "
        "Put quotes around any value that holds the separator."
    )
