"""One spelling for each key, whichever way a file stores it."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from reportgen.columns import Column
from reportgen.reading.identifiers import named_like_id

CODE_WORDS = frozenset({"id", "key", "code", "no", "nr", "upc", "sku", "ean", "uuid", "ref", "zip", "postcode"})
#: Where more keys than this differ only in zeros or capitals, those tell keys apart.
TWINS_BY_ACCIDENT = 0.02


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


def respellings(keys: pd.Index, known: pd.Index) -> pd.Series:
    """For each of `keys` that is known but for leading zeros, capitals or spaces, the known spelling.

    It is a gap where that would merge two keys of either side. Both sides are distinct and have no gaps.
    """
    unknown = known.get_indexer(keys) < 0
    if unknown.any():
        ours, theirs = _loose(keys), _loose(known)
        twins = theirs.duplicated(keep=False)
        if twins.sum() <= TWINS_BY_ACCIDENT * len(known):
            near = unknown & (theirs.unique().get_indexer(ours) >= 0)
            spelled = pd.Series(known[~twins], theirs[~twins]).reindex(ours[near]).set_axis(keys[near])
            return spelled.mask(ours.duplicated(keep=False)[near])
    return pd.Series(index=keys[:0], dtype="str")


def _loose(keys: pd.Index) -> pd.Index:
    return keys.str.lower().str.replace(" ", "").str.replace(r"(^|\x1f)0+(\d)", r"\1\2", regex=True)


def distinct_keys(keys: pd.Series) -> pd.Index:
    return pd.Index(keys.dropna().unique(), dtype="str")


def _spell(values: pd.Series) -> pd.Series:
    codes, distinct = pd.factorize(values)
    if distinct.dtype.kind == "M":
        distinct = pd.DatetimeIndex(distinct).strftime("%Y-%m-%d %H:%M:%S").str.removesuffix(" 00:00:00")
    elif distinct.dtype.kind == "f" and np.all((distinct == np.trunc(distinct)) & (np.abs(distinct) < 2.0**63)):
        distinct = distinct.astype("int64")
    text = pd.Series(distinct.astype("str")).str.strip().str.replace(r"^(-?\d+)\.0+$", r"\1", regex=True)
    return pd.Series(text.mask(text == "").array.take(codes, allow_fill=True), index=values.index)
