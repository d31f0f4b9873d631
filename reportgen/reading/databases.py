"""A query on a database server, run read-only. The password reaches no message."""

import re
from pathlib import PurePath
from typing import TYPE_CHECKING
from urllib.parse import quote, quote_plus

from reportgen.errors import InputError, QueryError
from reportgen.reading.frames import from_rows
from reportgen.reading.raw import Raw

if TYPE_CHECKING:
    from sqlalchemy import URL

_READ_ONLY = {
    "postgresql": "SET TRANSACTION READ ONLY",
    "mysql": "SET SESSION TRANSACTION READ ONLY",
    "mariadb": "SET SESSION TRANSACTION READ ONLY",
    "oracle": "SET TRANSACTION READ ONLY",
}
_EXTRAS = {"postgresql": "postgres", "mysql": "mysql", "mariadb": "mysql"}
_QUOTED_OR_COMMENT = re.compile(r"""'[^']*'|"[^"]*"|--[^\n]*|/\*.*?\*/""", re.DOTALL)
_WRITING = re.compile(r"\b(insert|update|delete|merge|into|drop|alter|create|truncate|exec|execute|commit)\b", re.I)


def is_url(source: str) -> bool:
    return bool(re.match(r"[A-Za-z][\w+]+://", source))


def parse_url(source: str) -> "URL":
    from sqlalchemy import make_url
    from sqlalchemy.exc import ArgumentError

    if source.startswith(("http:", "https:", "ftp:", "s3:", "gs:", "file:")):
        raise InputError("reportgen reads files and databases, not web addresses. Download the file and give its path.")
    try:
        url = make_url(source)
    except (ArgumentError, ValueError):
        url = None
    if url is None or "@" in f"{url.host}{url.database}" * (url.get_backend_name() != "sqlite"):
        raise InputError(
            "The database URL cannot be read. Write it as postgresql://user:password@host:5432/database, "
            "with %40 for an @ in the password."
        )
    return url.set(drivername=f"{url.drivername}+pymysql") if url.drivername in ("mysql", "mariadb") else url


def database_name(url: "URL") -> str:
    return f"{url.get_backend_name()} {PurePath(url.database or '').name}".strip()


def run_query(url: "URL", query: str | None) -> Raw:
    from sqlalchemy import NullPool, create_engine
    from sqlalchemy.exc import DBAPIError, NoSuchModuleError, SQLAlchemyError

    backend = url.get_backend_name()
    query = _one_select(query, enforced=backend in _READ_ONLY)
    try:
        engine = create_engine(url, poolclass=NullPool)
    except (ImportError, NoSuchModuleError):
        driver = f"pip install 'reportgen[{_EXTRAS[backend]}]'" if backend in _EXTRAS else "its SQLAlchemy driver"
        raise InputError(f"There is no driver for {url.drivername} here. Install it: {driver}.") from None
    problem, fix = f"Cannot connect to {database_name(url)}", "Check the host, port, user and password in the URL."
    try:
        with engine.connect() as connection:  # Leaving it rolls back.
            problem, fix = f"--query failed on {database_name(url)}", "Correct the query, which may only read."
            if backend in _READ_ONLY:
                connection.exec_driver_sql(_READ_ONLY[backend])
            # A server-side cursor takes one SELECT and nothing else.
            result = connection.execution_options(stream_results=True, no_parameters=True).exec_driver_sql(query)
            return from_rows(list(result.keys()), result.fetchall())
    except SQLAlchemyError as error:
        cause = str(error.orig if isinstance(error, DBAPIError) else error).strip().splitlines()[0]
        raise QueryError(f"{problem}: {_without_secrets(cause, url).rstrip('.')}. {fix}") from None


def _one_select(query: str | None, enforced: bool) -> str:
    """Where the server has no read-only mode, the words of the query are all there is to go by."""
    if not query:
        raise InputError('A database URL needs a query. Add --query "SELECT * FROM your_table".')
    query = query.strip().rstrip(";")
    bare = _QUOTED_OR_COMMENT.sub(" ", query).strip().rstrip(";")
    is_select = re.match(r"[\s(]*(select|with|table|values)\b", bare, re.IGNORECASE)
    if not is_select or ";" in bare or (not enforced and _WRITING.search(bare)):
        raise InputError("--query must be a single SELECT, because it is run read-only. Remove anything else.")
    return query


def _without_secrets(message: str, url: "URL") -> str:
    keys = [key for key in url.query if re.search("pass|pwd|secret|token|key|odbc", key, re.IGNORECASE)]
    for secret in filter(None, [url.password, *(value for key in keys for value in url.normalized_query[key])]):
        for spelling in (secret, quote(secret, safe=""), quote_plus(secret)):
            message = message.replace(spelling, "***")
    return message
