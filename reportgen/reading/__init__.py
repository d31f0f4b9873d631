"""From a file, a query or a DataFrame to a typed table."""

import hashlib
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from reportgen.columns import Origin
from reportgen.reading.schema import Schema, learn
from reportgen.reading.table import Table
from reportgen.settings import Settings, Source

__all__ = ["Schema", "Table", "read_batches", "read_like", "read_related", "read_table"]


def _load(source: Source) -> tuple[pd.DataFrame, Origin]:
    if isinstance(source, pd.DataFrame):
        digest = hashlib.sha256(pd.util.hash_pandas_object(source).to_numpy()).hexdigest()
        return source.rename(columns=str).reset_index(drop=True), Origin("DataFrame", digest)
    path = Path(source)
    content = path.read_bytes()
    origin = Origin(path.name, hashlib.sha256(content).hexdigest())
    if content.startswith(b"PAR1"):
        return pd.read_parquet(path), origin
    return pd.read_csv(path, sep=";" if b";" in content[:40] else ",", na_values=[" "]), origin


def _table(raw: pd.DataFrame, origin: Origin, schema: Schema, settings: Settings) -> Table:
    columns = tuple(c for c in schema.columns if c.name in raw)
    kept = [c.name for c in columns if c.kind == "id" or c.name in (*settings.id, *settings.carry, *settings.key)]
    return Table(schema.apply(raw), columns, schema, origin, {}, (), raw[kept].astype("str"))


def read_table(source: Source, settings: Settings) -> Table:
    raw, origin = _load(source)
    return _table(raw, origin, Schema(tuple(learn(name, raw[name]) for name in raw.columns)), settings)


def read_like(source: Source, schema: Schema, settings: Settings) -> Table:
    return _table(*_load(source), schema, settings)


def read_related(source: Source, settings: Settings) -> Table:
    return read_table(source, settings)


def read_batches(source: Source, settings: Settings) -> Iterator[Table]:
    yield read_related(source, settings)
