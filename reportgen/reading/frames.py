"""DataFrames, and rows of Python values, as raw tables."""

import hashlib
from collections.abc import Sequence
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from reportgen.reading.cells import TEXT, Cells
from reportgen.reading.raw import Raw, distinct_names, from_columns

_CONTAINERS = (list, tuple, set, frozenset, dict, np.ndarray, bytes, memoryview)


def from_frame(frame: pd.DataFrame) -> Raw:
    """An index that has a name or holds dates becomes a column."""
    index = frame.index
    named = [level for level in index.names if level is not None and level not in frame.columns]
    if named or isinstance(index, pd.DatetimeIndex):
        frame = frame.reset_index(level=named or None, allow_duplicates=True)
    headers = [" ".join(map(str, label)) if isinstance(label, tuple) else str(label) for label in frame.columns]
    names, decisions = distinct_names(headers)
    columns = dict(zip(names, (values for _, values in frame.items()), strict=True))
    return Raw(names, len(frame), lambda name: _from_series(columns[name]), decisions)


def from_rows(headers: Sequence[str], rows: Sequence[Sequence[Any]]) -> Raw:
    return from_columns(headers, [from_values([row[i] for row in rows]) for i in range(len(headers))])


def from_values(values: Sequence[Any]) -> pa.Array:
    types = set(map(type, values)) - {type(None)}
    if any(issubclass(found, _CONTAINERS) for found in types):
        return pa.array([None if value is None else [] for value in values], pa.list_(pa.null()))
    if Decimal in types and any(value != value.to_integral() for value in values if isinstance(value, Decimal)):
        values = [float(value) if isinstance(value, Decimal) else value for value in values]
        types = types - {Decimal} | {float}
    if types in ({int}, {float}, {int, float}, {str}, {bool}, {timedelta}):
        try:
            return pa.array(values, from_pandas=True)
        except (OverflowError, pa.ArrowInvalid, UnicodeEncodeError):
            pass  # Too long for a number, or not Unicode: text can hold both.
    return pa.array([cell_text(value).encode(errors="replace") for value in values], TEXT)


def cell_text(value: Any) -> str:
    """A value as text that reads back as the same value under any convention."""
    if isinstance(value, str):
        return value
    if isinstance(value, float):
        text = f"{value:.0f}" if value.is_integer() and abs(value) < 1e15 else repr(float(value))
        return "" if text == "nan" else text + "0" * (text[-4:-3] == "." and "e" not in text)  # 1.234 could be 1234.
    if value is None or value is pd.NA or value is pd.NaT:
        return ""
    if isinstance(value, datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return str(value)


def content_hash(raw: Raw) -> str:
    digest = hashlib.sha256()
    for name in raw.names:
        cells = Cells(raw.column(name))
        digest.update(name.encode(errors="replace") + b"\0")
        if cells.is_text:
            digest.update("\0".join(cells.distinct.texts.to_pylist()).encode())
            digest.update(cells.distinct.codes.tobytes())
        elif not cells.is_nested:
            digest.update(cells.array.to_numpy(zero_copy_only=False).tobytes())
    return digest.hexdigest()


def _from_series(values: pd.Series) -> pa.Array | pa.ChunkedArray:
    dtype = values.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        codes = values.cat.codes.to_numpy()
        levels = _from_series(pd.Series(dtype.categories))
        levels = levels.combine_chunks() if isinstance(levels, pa.ChunkedArray) else levels
        return pa.DictionaryArray.from_arrays(pa.array(codes, mask=codes < 0), levels, ordered=bool(dtype.ordered))
    if isinstance(dtype, pd.PeriodDtype):
        return pa.array(values.dt.to_timestamp())
    if isinstance(dtype, pd.SparseDtype):
        return _from_series(pd.Series(np.asarray(values)))
    if dtype == np.dtype(object) or dtype.kind == "c" or isinstance(dtype, pd.IntervalDtype):
        return from_values(values.astype(object).where(values.notna(), None).tolist())
    return pa.array(values, from_pandas=True)
