"""One spelling for each key, whichever way a file stores it."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from reportgen.columns import Column
from reportgen.reading.identifiers import named_like_id

CODE_WORDS = frozenset({"id", "key", "code", "no", "nr", "upc", "sku", "ean", "uuid", "ref", "zip", "postcode"})


def words(name: str) -> list[str]:
    """`CustomerID` and `customer_id` both give customer, id."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def is_code(column: Column) -> bool:
    """Whether values name things. Store 330 and a quantity of 330 differ only in their header."""
    return column.kind == "id" or named_like_id(column.name) or not CODE_WORDS.isdisjoint(words(column.name)[-1:])


def key_text(frame: pd.DataFrame, names: Sequence[str]) -> pd.Series:
    """Each row's key: 7, 7.0 and "7" are one key and "007" another. A blank part makes it missing."""
    first, *others = (_spell(frame[name]) for name in names)
    return first.str.cat(pd.concat(others, axis="columns"), sep="\x1f") if others else first


def _spell(values: pd.Series) -> pd.Series:
    codes, distinct = pd.factorize(values)
    if distinct.dtype.kind == "M":
        distinct = pd.DatetimeIndex(distinct).strftime("%Y-%m-%d %H:%M:%S").str.removesuffix(" 00:00:00")
    elif distinct.dtype.kind == "f" and np.all((distinct == np.trunc(distinct)) & (np.abs(distinct) < 2.0**63)):
        distinct = distinct.astype("int64")
    text = pd.Series(distinct.astype("str")).str.strip().str.replace(r"^(-?\d+)\.0+$", r"\1", regex=True)
    return pd.Series(text.mask(text == "").array.take(codes, allow_fill=True), index=values.index)
