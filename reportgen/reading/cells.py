"""One column as its source stored it, and the views of it that typing needs."""

import unicodedata
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

TEXT = pa.large_string()
PADDING = " \t\r\n\0\u00a0\u3000\ufeff\u200b"
_SAMPLE = 200
_MANY = 50_000


@dataclass(frozen=True)
class Spellings:
    """Trimmed texts, how many rows hold each, and which one each row holds. A gap is ""."""

    texts: pa.Array
    counts: np.ndarray
    codes: np.ndarray

    def among(self, texts: Collection[str]) -> np.ndarray:
        sought = pa.array(list(texts), TEXT)
        if len(self.texts) < _MANY:
            return flags(pc.is_in(self.texts, sought))
        # Comparing last bytes rules out nearly every number, and costs less than hashing it.
        offsets, content = _buffers(self.texts)
        found = offsets[1:] == offsets[:-1]
        endings = np.bincount([text.encode()[-1] for text in texts if text], minlength=256) > 0
        suspects = np.flatnonzero(endings.take(content.take(offsets[1:] - 1))) if len(content) else np.zeros(0, int)
        found &= "" in texts
        found[suspects] = flags(pc.is_in(self.texts.take(suspects), sought))
        return found

    def spread(self, values: np.ndarray) -> np.ndarray:
        """From a value for each text to a value for each row, in a new array."""
        return values.copy() if len(values) == len(self.codes) else values.take(self.codes)

    def rows(self, chosen: np.ndarray) -> int:
        return int(self.counts[chosen].sum())

    def sample(self, without: Collection[str]) -> list[str]:
        """Texts from all over the column, for tests that would be slow on every one."""
        filled = np.flatnonzero(~self.among(without))
        return self.texts.take(filled[:: len(filled) // _SAMPLE + 1]).to_pylist()


class Cells:
    def __init__(self, array: pa.Array | pa.ChunkedArray) -> None:
        if isinstance(array, pa.ChunkedArray):
            array = (array.cast(TEXT) if array.type == pa.string() and array.nbytes > 2**30 else array).combine_chunks()
        self.stored_as_levels = pa.types.is_dictionary(array.type)
        ordered = self.stored_as_levels and array.type.ordered
        self.order: tuple[str, ...] = tuple(as_text(array.dictionary).to_pylist()) if ordered else ()
        self.array = _simplified(array.dictionary_decode() if self.stored_as_levels else array)
        stored = self.array.type
        self.is_text = stored == TEXT
        self.is_integer = pa.types.is_integer(stored)
        self.is_number = self.is_integer or pa.types.is_floating(stored)
        self.is_date = pa.types.is_timestamp(stored)
        self.is_nested = pa.types.is_nested(stored) or pa.types.is_large_binary(stored)

    def __len__(self) -> int:
        return len(self.array)

    @cached_property
    def distinct(self) -> Spellings:
        encoded = pc.dictionary_encode(self.array, null_encoding="encode")
        stored = as_text(encoded.dictionary)
        texts, codes = _trimmed(stored), encoded.indices.to_numpy()
        if not texts.equals(stored):
            merged = pc.dictionary_encode(texts)
            texts, codes = merged.dictionary, merged.indices.to_numpy()[codes]
        return Spellings(texts, np.bincount(codes, minlength=len(texts)), codes)

    @cached_property
    def compact(self) -> Spellings:
        """`distinct`, or a text for every row where looking for repeats would cost more than it saves."""
        if len(self) < _MANY or len(pc.unique(self.array[:4000])) < 2000:
            return self.distinct
        return Spellings(
            _trimmed(as_text(self.array)), np.ones(len(self), np.int8), np.arange(len(self), dtype=np.int32)
        )

    def as_typed(self) -> pd.Series:
        if self.is_integer and not self.array.null_count:
            return pd.Series(self.array.to_numpy(zero_copy_only=False, writable=True), copy=False)
        return text_series(pa.nulls(len(self), TEXT) if self.is_nested else as_text(self.array))


def flags(mask: pa.Array | pa.ChunkedArray) -> np.ndarray:
    return mask.to_numpy(zero_copy_only=False)


def matches(texts: pa.Array | pa.ChunkedArray, pattern: str) -> np.ndarray:
    return flags(pc.match_substring_regex(texts, pattern))


def blank_out(texts: pa.Array, chosen: np.ndarray) -> pa.Array:
    return pc.if_else(pa.array(chosen), pa.scalar(None, texts.type), texts) if chosen.any() else texts


def try_cast(texts: pa.Array, to: pa.DataType) -> pa.Array | None:
    try:
        texts[:50].cast(to)  # Arrow words an error for every bad value, so fail on a few first.
        return texts.cast(to)
    except pa.ArrowInvalid:
        return None


def text_series(texts: pa.Array) -> pd.Series:
    return pd.Series(pd.array(texts, dtype="str"), copy=False)


def share(texts: Collection[str], test: Callable[[str], object]) -> float:
    return sum(1 for text in texts if test(text)) / max(len(texts), 1)


def narrow(text: str) -> str:
    """Full-width characters, odd spaces and typographic dashes as their plain forms."""
    return unicodedata.normalize("NFKC", text).replace("−", "-").replace("–", "-").replace("〜", "~")


def beyond_ascii(texts: pa.Array, change: Callable[[str], str]) -> pa.Array:
    """Apply a Python function to the texts that need it. Arrow's own normalisation does not compose."""
    wide = pc.invert(pc.string_is_ascii(texts))
    if not wide.true_count:
        return texts
    return pc.replace_with_mask(texts, wide, pa.array([change(text) for text in texts.filter(wide).to_pylist()], TEXT))


def as_text(array: pa.Array) -> pa.Array:
    """Values as a person would type them: 1.0 is 1, and midnight is left off a date."""
    if pa.types.is_floating(array.type):
        whole = pc.and_(pc.equal(array, pc.floor(array)), pc.less(pc.abs(array), 2.0**63))
        digits = pc.if_else(whole, array, 0).cast(pa.int64(), safe=False).cast(TEXT)
        return pc.if_else(pc.is_nan(array), pa.scalar(None, TEXT), pc.if_else(whole, digits, array.cast(TEXT)))
    if pa.types.is_timestamp(array.type):
        return pc.replace_substring_regex(array.cast(TEXT), r"( 00:00:00)?\.0+$", "")
    return array.cast(TEXT)


def _buffers(texts: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    """Where each text starts, with one more for the end, and the bytes."""
    _, starts, content = texts.buffers()
    if not len(texts):
        return np.zeros(1, np.int64), np.zeros(0, np.uint8)
    offsets = np.frombuffer(starts, np.int64, len(texts) + 1, texts.offset * 8)
    return offsets, np.frombuffer(content or b"", np.uint8, offsets[-1])


def _trimmed(texts: pa.Array) -> pa.Array:
    texts = texts.fill_null("") if texts.null_count else texts
    if _buffers(texts)[1].view(np.int8).min(initial=127) > ord(" "):  # All ASCII, with nothing to trim.
        return texts
    return beyond_ascii(pc.utf8_trim(texts, PADDING), lambda text: unicodedata.normalize("NFC", text))


def _simplified(array: pa.Array) -> pa.Array:
    """Bring Arrow's many types down to text, integers, floats, timestamps and what cannot be used."""
    stored, types = array.type, pa.types
    if isinstance(stored, pa.BaseExtensionType):
        return _simplified(array.storage)
    if types.is_integer(stored) or types.is_nested(stored):
        return array
    if types.is_boolean(stored):
        return pc.if_else(array, "True", "False").cast(TEXT)
    if types.is_decimal(stored) and stored.scale > 0:
        return array.cast(TEXT).cast(pa.float64())  # The direct cast is off in the last digit.
    if types.is_floating(stored):
        return array.cast(pa.float64())
    if types.is_timestamp(stored) and stored.tz not in (None, "UTC"):
        array = pc.local_timestamp(array)
    if types.is_timestamp(stored) or types.is_date(stored):
        return array.cast(pa.timestamp("us"), safe=False)
    if types.is_duration(stored):
        return pa.array(array.to_numpy(zero_copy_only=False) / np.timedelta64(1, "D"))
    if types.is_fixed_size_binary(stored) and stored.byte_width == 16:  # UUIDs
        return pa.array([value and value.hex() for value in array.to_pylist()], TEXT)
    if types.is_binary(stored) or types.is_large_binary(stored) or types.is_fixed_size_binary(stored):
        decoded = try_cast(array, TEXT)
        return array.cast(pa.large_binary()) if decoded is None else decoded
    return array.cast(TEXT)
