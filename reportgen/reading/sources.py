"""From any source to raw tables. A file's first bytes, never its extension, tell its format."""

import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from reportgen.columns import Decision, Origin, split_sheet
from reportgen.errors import InputError
from reportgen.reading import databases, sqlite, workbooks
from reportgen.reading.delimited import read_delimited
from reportgen.reading.files import File, gunzipped, locate, zip_members
from reportgen.reading.frames import content_hash, from_frame
from reportgen.reading.json_tables import is_json, read_json
from reportgen.reading.parquet import read_parquet
from reportgen.reading.parts import Part, read_best
from reportgen.reading.raw import Raw, Request
from reportgen.settings import Source

_SQLITE = b"SQLite format 3\0"
_GZIP, _ZIP, _XLS, _PARQUET = b"\x1f\x8b", (b"PK\x03\x04", b"PK\x05\x06"), b"\xd0\xcf\x11\xe0", b"PAR1\x15"
_MOST_LAYERS = 3


@dataclass(frozen=True)
class Opened:
    origin: Origin
    batches: Callable[[], Iterator[Raw]]
    #: Its sheets or tables, where it has them.
    parts: tuple[Part, ...] = ()
    #: Whether the source ran the query itself.
    queried: bool = False


@contextmanager
def plain_errors(source: Source) -> Iterator[None]:
    """Turn what the system and the format libraries raise about a file into one message."""
    name = source if isinstance(source, str | PathLike) and not databases.is_url(str(source)) else "The table"
    try:
        yield
    except MemoryError:
        raise InputError(f"{name} does not fit in memory. Save fewer rows or columns, or allow more memory.") from None
    except PermissionError:
        raise InputError(
            f"{name} may not be read. Close any program that locks it, and check its permissions."
        ) from None
    except (OSError, EOFError, zlib.error, zipfile.BadZipFile, pa.ArrowInvalid, NotImplementedError) as error:
        cause = str(error).splitlines()[0].rstrip(".") if str(error) else "it ends early"
        raise InputError(f"{name} is damaged or cannot be read ({cause}). Copy or export it again.") from error


def open_source(source: Source, request: Request) -> Opened:
    if isinstance(source, pd.DataFrame):
        return opened_result("DataFrame", from_frame(source))
    if not isinstance(source, str | PathLike):
        raise InputError(f"The data must be a path, a database URL or a pandas DataFrame, not {_type_name(source)}.")
    location = str(source)
    if databases.is_url(location):
        url = databases.parse_url(location)
        if url.get_backend_name() != "sqlite":
            result = databases.run_query(url, request.query).noting(Decision("query", option="--query"))
            return replace(opened_result(databases.database_name(url), result), queried=True)
        location = url.database or ""
    location, sheet = (location, "") if Path(location).exists() else split_sheet(location)
    file, decisions = locate(location)
    request = replace(request, sheet=sheet, any_sheet=False) if sheet else request
    opened = _open_file(file, request, Origin(f"{file.name}#{sheet}" if sheet else file.name, file.sha256()))
    if sheet and not opened.parts:
        raise InputError(f"{file.name} has no sheets or tables to choose from. Leave out #{sheet}.")
    return replace(opened, batches=lambda: (raw.noting(*decisions) for raw in opened.batches()))


def opened_result(name: str, raw: Raw) -> Opened:
    return Opened(Origin(name, content_hash(raw)), lambda: iter([raw]))


def _type_name(source: Any) -> str:
    return "nothing" if source is None else f"a {type(source).__module__}.{type(source).__name__}"


def _open_file(file: File, request: Request, origin: Origin, layers: int = 0) -> Opened:
    if layers > _MOST_LAYERS:
        raise InputError(f"{origin.name} is packed many times over. Unpack it first.")
    start = file.read(4096)
    if start.startswith(_GZIP):
        return _open_file(gunzipped(file), request, origin, layers + 1)
    if start.startswith(_SQLITE) and request.query:
        result = sqlite.select(file, request.query).noting(Decision("query", option="--query"))
        return Opened(origin, lambda: iter([result]), queried=True)
    if start.startswith(_PARQUET):
        return Opened(origin, lambda: read_parquet(file, request))
    if start.startswith(_ZIP):
        members = zip_members(file)
        if not workbooks.is_workbook(members):
            return _open_archive(members, request, origin, layers + 1)
        workbooks.check_extent(file.name, members)
    if start.startswith((*_ZIP, _XLS, _SQLITE)):
        parts = sqlite.tables_of(file) if start.startswith(_SQLITE) else workbooks.sheets_of(file, request)
        return Opened(origin, lambda: iter([read_best(parts, request, file.name)]), tuple(parts))
    if is_json(start):
        return Opened(origin, lambda: iter([read_json(file, request)]))
    return Opened(origin, lambda: read_delimited(file, request))


def _open_archive(members: dict[str, File], request: Request, origin: Origin, layers: int) -> Opened:
    if len(members) == 1:
        return _open_file(next(iter(members.values())), request, origin, layers)

    def part(name: str, member: File) -> Part:
        inner = replace(request, sheet=None, query=None, batch_rows=None)
        read = cache(lambda: next(_open_file(member, inner, origin, layers).batches()))
        return Part(name, lambda: member.size, lambda: read().names, read)

    parts = tuple(part(name, member) for name, member in members.items())
    return Opened(origin, lambda: iter([read_best(parts, request, origin.name)]), parts)
