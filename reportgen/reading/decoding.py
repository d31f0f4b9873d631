"""Bytes to text."""

import codecs
import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

import chardetng_py
import webencodings

from reportgen.errors import InputError
from reportgen.reading.files import BLOCK, File


def encoding_of(file: File, given: str | None) -> str:
    if given:
        try:
            "".encode(given)
        except LookupError:
            raise InputError(f"--encoding: {given!r} is not known. Try utf-8, cp1252, cp932 or utf-16.") from None
        return codecs.lookup(given).name
    sample = _telling_lines(file)
    return webencodings.decode(sample[:4], chardetng_py.detect(sample, allow_utf8=True))[1].codec_info.name


def _telling_lines(file: File) -> bytes:
    """Plain ASCII says nothing about an encoding, and the first accent may come late."""
    lines: list[bytes] = []
    with file.open() as stream:
        while len(lines) < 500 and (block := stream.read(BLOCK) + stream.readline(BLOCK)):
            if not block.isascii():
                lines += [line for line in block.splitlines(keepends=True) if not line.isascii()]
    return b"".join(lines[:500])


@contextmanager
def open_text(file: File, encoding: str) -> Iterator[IO[str]]:
    try:
        with io.TextIOWrapper(file.open(), "utf-8-sig" if encoding == "utf-8" else encoding, newline="") as stream:
            if encoding.startswith("utf-16-") and stream.read(1) != "\ufeff":
                stream.seek(0)
            yield stream
    except UnicodeError as error:
        place = f"Line {_undecodable_line(file, encoding):,} of {file.name}"
        raise InputError(
            f"{place} is not valid {encoding} text. Name the file's encoding with --encoding, or save it as UTF-8."
        ) from error


def _undecodable_line(file: File, encoding: str) -> int:
    with io.TextIOWrapper(file.open(), encoding, errors="replace") as stream:
        return next((number for number, line in enumerate(stream, 1) if "\ufffd" in line), 1)
