"""Parquet, a column or a batch of rows at a time."""

from collections.abc import Iterator

import pyarrow as pa

from reportgen.reading.files import File
from reportgen.reading.raw import Raw, Request, distinct_names, from_columns


def read_parquet(file: File, request: Request) -> Iterator[Raw]:
    from pyarrow.parquet import ParquetFile

    source = ParquetFile(pa.OSFile(bytes(file.path)) if file.path else pa.BufferReader(file.read()), pre_buffer=False)
    stored = [name for name in source.schema_arrow.names if not name.startswith("__index_level_")]
    if request.batch_rows and source.metadata.num_rows:
        for batch in source.iter_batches(request.batch_rows, use_threads=False):
            yield _whole(pa.Table.from_batches([batch]), stored)
    elif len(set(stored)) < len(stored) or any(pa.types.is_struct(kind) for kind in source.schema_arrow.types):
        yield _whole(source.read(), stored)
    else:
        names, decisions = distinct_names(stored)
        stored_as = dict(zip(names, stored, strict=True))

        def column(name: str) -> pa.ChunkedArray:
            return source.read([stored_as[name]], use_threads=False).column(stored_as[name])

        yield Raw(names, source.metadata.num_rows, column, decisions)


def _whole(table: pa.Table, stored: list[str]) -> Raw:
    table = table.select([position for position, name in enumerate(table.column_names) if name in stored])
    while any(pa.types.is_struct(kind) for kind in table.schema.types):
        table = table.flatten()
    return from_columns(table.column_names, table.columns)
