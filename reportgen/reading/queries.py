"""--query on files: DuckDB, over the tables as they have been read and typed."""

import re
from collections.abc import Callable, Mapping

import pyarrow as pa
import pyarrow.compute as pc

from reportgen.errors import InputError, QueryError
from reportgen.reading.cells import TEXT, Cells, try_cast
from reportgen.reading.raw import Raw, from_columns
from reportgen.reading.roles import Role
from reportgen.reading.schema import learn_schema
from reportgen.settings import Settings

_SEALED = {
    "python_enable_replacements": False,
    "enable_external_access": False,
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
}


def query_tables(query: str, tables: Mapping[str, Callable[[], pa.Table]]) -> Raw:
    """Only the tables that the query mentions are read."""
    import duckdb

    try:
        # One thread keeps the order of the rows, and so the split, the same from run to run.
        with duckdb.connect(config={**_SEALED, "threads": 1, "temp_directory": ""}) as connection:
            statements = connection.extract_statements(query)
            if [statement.type for statement in statements] != [duckdb.StatementType.SELECT]:
                raise InputError("--query must be a single SELECT, because it is run read-only. Remove anything else.")
            for name, read in tables.items():
                if re.search(rf"(?<!\w){re.escape(name)}(?!\w)", query, re.IGNORECASE):
                    connection.register(name, read())
            result: pa.Table = connection.sql(query).to_arrow_table()
    except duckdb.Error as error:
        cause = " ".join(str(error).split("\n\nLINE")[0].split()).rstrip(".")
        known = ", ".join(f'"{name}"' for name in tables)
        raise QueryError(f"--query failed: {cause}. Correct the query. Its tables are {known}.") from None
    return from_columns(result.column_names, result.columns)


def for_sql(raw: Raw, roles: list[Role], settings: Settings) -> pa.Table:
    schema, typed = learn_schema(raw, roles, settings.decimal, settings.date_order)
    frame, columns = typed.frame(), {}
    for column in schema.columns:
        if column.reason in ("ambiguous_dates", "nested"):
            columns[column.name] = raw.column(column.name)
        else:
            cells = Cells(pa.array(frame[column.name], from_pandas=True))
            columns[column.name] = _plainest(cells.array) if cells.is_text else cells.array
    return pa.table(columns)


def _plainest(texts: pa.Array) -> pa.Array:
    """Flags and row numbers as integers, so that they can be compared and summed."""
    integers = try_cast(texts, pa.int64())
    return integers if integers is not None and pc.all(pc.equal(integers.cast(TEXT), texts)).as_py() else texts
