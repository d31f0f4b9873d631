"""Hashes of values and rows, so that a row's side depends on what it holds and not on where it stands."""

import zlib
from collections.abc import Iterable

import numpy as np
import pandas as pd

from reportgen.analysis.dataset import Dataset
from reportgen.settings import Settings

#: Text is hashed in pieces, since each cell becomes a Python object on the way.
PIECE = 250_000


def scramble(numbers: np.ndarray, salt: int = 0) -> np.ndarray:
    return pd.util.hash_array(numbers.view(np.uint64) + np.uint64((salt + 1) * 0x9E3779B97F4A7C15 % 2**64))


def hash_values(values: pd.Series) -> np.ndarray:
    salt = zlib.crc32(str(values.name).encode())
    if isinstance(values.dtype, pd.CategoricalDtype):
        levels = scramble(_hash_text(pd.Series(values.cat.categories)), salt)
        return np.append(levels, np.uint64(salt))[values.cat.codes.to_numpy()]
    if values.dtype.kind == "M":
        return scramble(values.to_numpy("datetime64[us]"), salt)
    if values.dtype.kind in "iu":
        return scramble(values.to_numpy(np.int64, na_value=-1), salt)
    if values.dtype.kind == "f":  # zero and NaN each have two spellings in bits
        numbers = values.to_numpy(float) + 0.0
        numbers[np.isnan(numbers)] = np.nan
        return scramble(numbers, salt)
    return scramble(_hash_text(values), salt)


def _hash_text(values: pd.Series) -> np.ndarray:
    hashes = np.empty(len(values), np.uint64)
    for start in range(0, len(values), PIECE):
        piece = values.iloc[start : start + PIECE].astype("str").to_numpy(object, na_value="")
        hashes[start : start + PIECE] = pd.util.hash_array(piece, categorize=False)
    return hashes


def hash_rows(frame: pd.DataFrame, names: Iterable[str]) -> np.ndarray:
    """A sum over the columns, so their order does not matter and one can be added later."""
    total = np.zeros(len(frame), np.uint64)
    for name in names:
        total += hash_values(frame[name])
    return total


def row_keys(dataset: Dataset, settings: Settings) -> np.ndarray:
    """A different number for every row: from its identifier, which outlasts edits, or else from all that it holds."""
    # In a growing table, neither the time of export nor a new column may move a row.
    ignored = ("constant", "empty", "dropped", "not_in_settings") if settings.history else ()
    names = [c.name for c in dataset.columns if c.name in dataset.frame and c.reason not in ignored]
    identifiers = [c.name for c in dataset.columns if c.name in settings.id or c.kind == "id"]
    identifiers.sort(key=lambda name: name not in settings.id)
    for name in identifiers:
        if name in names and _names_rows(dataset.frame[name]):
            names = [name]
            break
    keys = hash_rows(dataset.frame, names)
    return scramble(keys + occurrences(keys).view(np.uint64) if has_repeats(keys) else keys)


def _names_rows(values: pd.Series) -> bool:
    return not values.hasnans and values.iloc[:PIECE].nunique() >= 0.9 * min(len(values), PIECE)


def has_repeats(numbers: np.ndarray) -> bool:
    ordered = np.sort(numbers)
    return bool((ordered[1:] == ordered[:-1]).any())


def occurrences(numbers: np.ndarray) -> np.ndarray:
    """How many earlier rows hold the same number."""
    order = np.argsort(numbers, kind="stable")
    ordered, place = numbers[order], np.arange(len(numbers))
    place -= np.maximum.accumulate(place * np.append(False, ordered[1:] != ordered[:-1]))
    earlier = np.empty_like(place)
    earlier[order] = place
    return earlier


def lowest(keys: np.ndarray, most: int) -> np.ndarray:
    """The positions of the lowest keys, lowest first: a sample that ignores the order of the rows."""
    rows = np.argpartition(keys, most)[:most] if len(keys) > most else np.arange(len(keys))
    return rows[np.argsort(keys[rows])]


def lowest_in_set(sets: np.ndarray, numbers: np.ndarray) -> np.ndarray:
    least = np.full(sets.max() + 1, numbers.max())
    np.minimum.at(least, sets, numbers)
    return least[sets]
