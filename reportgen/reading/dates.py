"""A column of dates: one order for all of its rows, or none."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.reading.cells import Spellings, beyond_ascii, blank_out, matches, narrow, share, try_cast
from reportgen.reading.days import ORDERS, read_clock, read_day, read_zone

_PARTS = (
    r"^(?P<day>.*?)(?:(?:T|,? +(?:at )?)"
    r"(?P<clock>\d\d?[:.時]\d\d(?:[:.分]\d\d(?:[.,]\d+)?秒?|分)?(?: ?[AaPp]\.?[Mm]\.?)?)"
    r" ?(?P<zone>Z|JST|(?:UTC|GMT)?(?:[-+]\d\d:?(?:\d\d)?)?))?$"
)
_SPLIT = re.compile(_PARTS)
_DATE_NAME = re.compile(r"(?i:date|timestamp|datum)(?![a-z])|(?i:(^|[ _])(time|ts|dob)$|_(at|on)$)|日付|日時|[^曜]日$")
_NOT_A_DATE_NAME = re.compile(r"(?i)update$|candidate|mandate|(to|since|from|per)[ _]date|days|seconds")
#: Ways to count time: the range that real dates fall in, the microseconds in a step, and the steps before 1970.
COUNTS = {
    "serial": (20_000, 60_000, 86_400e6, 25_569),
    "seconds": (3e8, 2.6e9, 1e6, 0),
    "milliseconds": (3e11, 2.6e12, 1e3, 0),
}


@dataclass(frozen=True)
class Dates:
    """A moment for each spelling."""

    moments: np.ndarray
    stray: np.ndarray
    #: The order used, where there was a choice.
    order: str | None = None
    #: Several orders fit and nothing decides, so `moments` is empty.
    ambiguous: bool = False
    zoned: bool = False


def may_be_dates(sample: Collection[str]) -> bool:
    def readable(text: str) -> bool:
        parts = _SPLIT.match(narrow(text)) if len(text) < 60 else None
        return bool(parts and not np.isnan(read_day(parts["day"])).all())

    return share(sample, readable) >= 0.5


def parse_dates(spellings: Spellings, gaps: np.ndarray, prefer: Callable[[], str | None]) -> Dates:
    iso = try_cast(blank_out(spellings.texts, gaps), pa.timestamp("us"))
    if iso is not None:
        return Dates(iso.to_numpy(zero_copy_only=False), np.zeros(len(gaps), bool))
    days, clocks, zones = _split(spellings.texts)
    readings = _each_distinct(days, read_day).reshape(len(gaps), len(ORDERS))
    readings[gaps] = np.nan
    fitting = _fitting_orders(readings)
    order = fitting[0] if len(fitting) == 1 else prefer()
    if order not in fitting:
        if not _all_agree(readings, fitting):
            stray = np.isnan(readings).all(axis=1) & ~gaps
            return Dates(np.full(len(gaps), "NaT", "datetime64[us]"), stray, ambiguous=True)
        order = None
    seconds = readings[:, ORDERS.index(order or fitting[0])] * 86_400
    seconds += _each_distinct(clocks, lambda text: read_clock(text) if text else 0) - _each_distinct(zones, read_zone)
    return Dates(_moments(seconds * 1e6), np.isnan(seconds) & ~gaps, order, zoned=bool(matches(zones, ".").any()))


def order_shown_by(texts: pa.Array) -> str | None:
    """The one order that these cells allow, if they are dates."""
    fitting = _fitting_orders(_each_distinct(_split(texts)[0], read_day).reshape(len(texts), len(ORDERS)))
    return fitting[0] if len(fitting) == 1 else None


def written_days(spellings: Spellings, gaps: np.ndarray) -> pa.DictionaryArray:
    """Each spelling without its time of day."""
    return pc.dictionary_encode(blank_out(_split(spellings.texts)[0], gaps))


def count_of_time(name: str, values: np.ndarray) -> str | None:
    """How sorted distinct numbers stand for dates, if they do. Only 20240131 is plain without the name."""
    if 19_000_101 <= values[0] <= 21_001_231 and len(values) < 80_000:
        days = from_count(values, "digits")
        if not np.isnat(days).any() and (len(values) > 5 or _DATE_NAME.search(name)):
            return "digits"
    if _DATE_NAME.search(name) and not _NOT_A_DATE_NAME.search(name):
        return next((count for count, (low, high, *_) in COUNTS.items() if low < values[0] and values[-1] < high), None)
    return None


def from_count(values: np.ndarray, count: str) -> np.ndarray:
    if count == "digits":
        return _moments(_each_distinct(pa.array(values), lambda value: read_day(f"{value:.12g}")[0]) * 86_400e6)
    low, high, step, before = COUNTS[count]
    return _moments(np.where((values > low / 1000) & (values < high * 50), (values - before) * step, np.nan))


def parse_clocks(spellings: Spellings) -> np.ndarray:
    """Hours since midnight."""
    return _each_distinct(beyond_ascii(spellings.texts, narrow), read_clock) / 3600


def may_be_clocks(sample: Collection[str]) -> bool:
    return share(sample, lambda text: not np.isnan(read_clock(narrow(text)))) >= 0.9


def _split(texts: pa.Array) -> list[pa.Array]:
    return [part.fill_null("") for part in pc.extract_regex(beyond_ascii(texts, narrow), _PARTS).flatten()]


def _each_distinct(array: pa.Array, read: Callable[..., object]) -> np.ndarray:
    encoded = pc.dictionary_encode(array)
    return np.array([read(value) for value in encoded.dictionary.to_pylist()], float)[encoded.indices.to_numpy()]


def _moments(microseconds: np.ndarray) -> np.ndarray:
    known = np.isfinite(microseconds)
    moments = np.where(known, microseconds, 0).round().astype(np.int64).view("datetime64[us]")
    moments[~known] = np.datetime64("NaT")
    return moments


def _fitting_orders(readings: np.ndarray) -> list[str]:
    """One day above 12 rules an order out, unless other rows speak as clearly for it."""
    valid = ~np.isnan(readings)
    best = valid[:, valid.sum(axis=0).argmax()]
    fitting = [i for i in range(len(ORDERS)) if (best & ~valid[:, i]).sum() <= 20 * (valid[:, i] & ~best).sum()]
    if not best.any():
        return list(ORDERS)
    # 24/01/31 read the wrong way round scatters one year's days over three decades.
    years = {i: np.ptp(readings[valid[:, i], i]) / 365 for i in fitting}
    tightest = min(years.values()) if best.sum() >= 8 else np.inf
    return [ORDERS[i] for i in fitting if years[i] <= 3 * tightest + 5]


def _all_agree(readings: np.ndarray, orders: list[str]) -> bool:
    first, *others = (readings[:, ORDERS.index(order)] for order in orders)
    return all(np.array_equal(first, other, equal_nan=True) for other in others)
