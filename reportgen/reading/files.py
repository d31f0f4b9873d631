"""Finding a file, and getting at its bytes through gzip and zip."""

import glob
import gzip
import hashlib
import io
import sys
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO, cast

from reportgen.columns import Decision
from reportgen.errors import InputError, suggestion
from reportgen.reading.limits import check_unpacked

BLOCK = 2**20


@dataclass(frozen=True)
class File:
    """Bytes that can be read more than once."""

    name: str
    size: int
    open: Callable[[], IO[bytes]]
    path: Path | None = None

    def read(self, count: int = -1) -> bytes:
        with self.open() as stream:
            return stream.read(count)

    def sha256(self) -> str:
        digest = hashlib.sha256()
        with self.open() as stream:
            while block := stream.read(BLOCK):
                digest.update(block)
        return digest.hexdigest()


def in_memory(name: str, content: bytes) -> File:
    return File(name, len(content), lambda: io.BytesIO(content))


def locate(source: str) -> tuple[File, tuple[Decision, ...]]:
    if source == "-":
        if sys.stdin is None or sys.stdin.isatty():
            raise InputError("- reads the table from standard input, but nothing is piped in. Give a file's name.")
        return in_memory("standard input", sys.stdin.buffer.read()), ()
    path = Path(source).expanduser()
    decisions: tuple[Decision, ...] = ()
    if not path.exists():
        found = [Path(match) for match in glob.glob(str(path), recursive=True) if Path(match).is_file()]  # noqa: PTH207
        if not found:
            raise InputError(_not_found(path))
        path = max(found, key=lambda match: (match.stat().st_mtime_ns, match.name))
        decisions = (Decision("newest"),)
    if path.is_dir():
        raise InputError(f"{source} is a folder. Name a file in it, or a pattern such as {path / '*.csv'}.")
    name = path.name.encode(errors="surrogateescape").decode(errors="replace")
    if not path.is_file():  # A pipe can be read only once.
        return in_memory(name, path.read_bytes()), decisions
    return File(name, path.stat().st_size, lambda: path.open("rb"), path), decisions


def _not_found(path: Path) -> str:
    neighbours = [entry.name for entry in path.parent.glob(f"*{path.suffix.strip('*')}") if entry.is_file()]
    hint = suggestion(path.name, neighbours) if neighbours else ""
    return f"There is no file {path}. {hint if hint.startswith('Did') else 'Check the name and the folder.'}"


def gunzipped(file: File) -> File:
    def open_inner() -> IO[bytes]:
        return cast(IO[bytes], gzip.open(file.path or io.BytesIO(file.read())))

    size = 0
    with open_inner() as stream:
        while block := stream.read(BLOCK):
            size += len(block)
            check_unpacked(file.name, size, file.size)
    return File(file.name, size, open_inner)


def open_zip(file: File) -> zipfile.ZipFile:
    return zipfile.ZipFile(file.path or io.BytesIO(file.read()))


def zip_members(file: File) -> dict[str, File]:
    with open_zip(file) as archive:
        entries = [entry for entry in archive.infolist() if not entry.is_dir()]
    check_unpacked(file.name, sum(entry.file_size for entry in entries), file.size)
    if any(entry.flag_bits & 1 for entry in entries):
        raise InputError(f"{file.name} is locked with a password. Unpack it first.")

    def member(entry: zipfile.ZipInfo) -> File:
        def open_member() -> IO[bytes]:
            with open_zip(file) as archive:  # The member keeps the file open until it is closed itself.
                return archive.open(entry)

        return File(PurePosixPath(entry.filename).name, entry.file_size, open_member)

    return {
        entry.filename: member(entry) for entry in entries if not PurePosixPath(entry.filename).name.startswith(".")
    }
