"""SQLite files, opened so that nothing can be written."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from reportgen.errors import QueryError
from reportgen.reading.files import File
from reportgen.reading.frames import from_rows
from reportgen.reading.parts import Part
from reportgen.reading.raw import Raw

_READING = (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE)


@contextmanager
def _connect(file: File) -> Iterator[sqlite3.Connection]:
    address = f"{file.path.resolve().as_uri()}?mode=ro" if file.path else ":memory:"
    with closing(sqlite3.connect(address, uri=True)) as connection:
        if not file.path:
            connection.deserialize(file.read())
        connection.set_authorizer(lambda action, *_: sqlite3.SQLITE_OK if action in _READING else sqlite3.SQLITE_DENY)
        yield connection


def select(file: File, query: str, failure: str | None = None) -> Raw:
    try:
        with _connect(file) as connection:
            cursor = connection.execute(query)
            return from_rows([column[0] for column in cursor.description or ()], cursor.fetchall())
    except sqlite3.Error as error:
        cause = "it is not a plain SELECT, and the file is opened read-only" if "authoriz" in str(error) else error
        raise QueryError(failure or f"--query failed on {file.name}: {cause}. Correct the query.") from None


def tables_of(file: File) -> list[Part]:
    failure = f"{file.name} cannot be read as a SQLite database. Copy it again, when no program is writing to it."

    def part(name: str, is_view: bool) -> Part:
        quoted = '"' + name.replace('"', '""') + '"'

        def names() -> tuple[str, ...]:
            return select(file, f"SELECT * FROM {quoted} LIMIT 0", failure).names

        def size() -> int:
            return select(file, f"SELECT count(*) AS n FROM {quoted}", failure).column("n")[0].as_py() * len(names())

        return Part(name, size, names, lambda: select(file, f"SELECT * FROM {quoted}", failure), hidden=is_view)

    listed = "SELECT name, type FROM sqlite_master WHERE type IN ('table', 'view') AND name NOT GLOB 'sqlite_*'"
    found = select(file, listed, failure)
    pairs = zip(found.column("name").to_pylist(), found.column("type").to_pylist(), strict=True)
    return [part(name, kind == "view") for name, kind in pairs]
