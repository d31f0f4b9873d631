"""A column of dates: one order for all of its rows, or none."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.reading.cells import TEXT, Spellings, beyond_ascii, blank_out, matches, narrow, share, try_cast
from reportgen.reading.counted import as_moments
from reportgen.reading.days import FIRST_YEAR, MONTH_AND_SHORT_YEAR, ORDERS, read_clock, read_day

_ZONE = r"(?:Z|[A-Z]{2,5}|[A-Z][a-z]+/[A-Za-z_/]+)?(?:[-+]\d\d?:?(?:\d\d)?)?(?: [A-Z]{3,5})?(?: ?[(\[][^\d()]+[)\]])?"
_PARTS = (
    r"^(?P<day>.*?)(?:(?:[T:]|,? +(?:at |- )?)"
    r"(?P<clock>\d\d?[:.時]\d\d(?:[:.分]\d\d(?:[.,]\d+)?秒?|分)?(?: ?[AaPp]\.?[Mm]\.?)?|\d{6})(?: Uhr)?"
    rf" ?(?P<zone>{_ZONE})(?P<year> \d{{4}}|))?$"
)
_SPLIT = re.compile(_PARTS)
_BIRTH_NAME = re.compile(r"(?i)birth|born|dob|geb|naiss|naci|生")
_DUE_NAME = re.compile(r"(?i)due|matur|expir|until|retire|満期|期限")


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
    #: Where the century of two-digit years starts.
    first_year: int = FIRST_YEAR


def may_be_dates(sample: Collection[str]) -> bool:
    def readable(text: str) -> bool:
        parts = _SPLIT.match(narrow(text)) if len(text) < 100 else None
        return bool(parts and not np.isnan(read_day(parts["day"] + (parts["year"] or ""))).all())

    return share(sample, readable) >= 0.5 and not _lack_a_year(sample)


def _lack_a_year(sample: Collection[str]) -> bool:
    """Jul-24 is a month of 2024, unless the numbers run through the days of a month."""
    numbers = [int(parts[2]) for text in sample if (parts := MONTH_AND_SHORT_YEAR.fullmatch(text))]
    return bool(numbers) and 1 <= min(numbers) <= 5 and 28 <= max(numbers) <= 31


def parse_dates(
    spellings: Spellings, gaps: np.ndarray, prefer: Callable[[], str | None], name: str, first_year: int = FIRST_YEAR
) -> Dates:
    iso = try_cast(blank_out(spellings.texts, gaps), pa.timestamp("us"))
    if iso is not None:
        return Dates(iso.to_numpy(zero_copy_only=False), np.zeros(len(gaps), bool))
    days, clocks, zones = _split(spellings.texts)
    readings = _readings(days, gaps, first_year)
    fitting = _fitting_orders(readings)
    order = fitting[0] if len(fitting) == 1 else prefer()
    if order not in fitting:
        if not _all_agree(readings, fitting):
            stray = np.isnan(readings).all(axis=1) & ~gaps
            return Dates(np.full(len(gaps), "NaT", "datetime64[us]"), stray, ambiguous=True)
        order = None
    elif len(fitting) == len(ORDERS) and _all_agree(readings, fitting):
        order = None
    chosen = ORDERS.index(order or fitting[0])
    if first_year == FIRST_YEAR:
        first_year = _first_year(readings[~matches(days, r"\d{4}"), chosen], name)
        readings = readings if first_year == FIRST_YEAR else _readings(days, gaps, first_year)
    seconds = readings[:, chosen] * 86_400 + _each_distinct(clocks, _time_of_day)
    zoned = bool(matches(zones, ".").any())
    return Dates(as_moments(seconds * 1e6), np.isnan(seconds) & ~gaps, order, zoned=zoned, first_year=first_year)


def _readings(days: pa.Array, gaps: np.ndarray, first_year: int) -> np.ndarray:
    readings = _each_distinct(days, partial(read_day, first_year=first_year)).reshape(len(gaps), len(ORDERS))
    readings[gaps] = np.nan
    return readings


def _time_of_day(text: str) -> float:
    if text.isdigit():  # 183000
        text = f"{text[:2]}:{text[2:4]}:{text[4:]}"
    return read_clock(text) if text else 0


def _first_year(days: np.ndarray, name: str) -> int:
    """Two-digit years that run on from 39 to 40 belong together, so the century starts in their widest gap."""
    years = days[~np.isnan(days)].astype(int).astype("datetime64[D]").astype("datetime64[Y]").astype(int) + 1970
    if not len(years) or np.ptp(years) < 90:
        return FIRST_YEAR
    short = np.unique(years % 100)
    gaps = np.diff(short, prepend=short[-1] - 100)
    widest = int(gaps.argmax())
    if gaps[widest] == 1:
        return FIRST_YEAR
    first = 1900 + int(short[widest] - gaps[widest] // 2)
    unbroken = widest == 0  # 25 to 55 fits either century.
    ahead = not _BIRTH_NAME.search(name) and (_DUE_NAME.search(name) or np.median(years) >= 2000)
    return first + 100 if unbroken and ahead else first


def order_shown_by(texts: pa.Array) -> str | None:
    """The one order that these cells allow, if they are dates."""
    fitting = _fitting_orders(_each_distinct(_split(texts)[0], read_day).reshape(len(texts), len(ORDERS)))
    return fitting[0] if len(fitting) == 1 else None


def written_days(spellings: Spellings, gaps: np.ndarray) -> pa.DictionaryArray:
    """Each spelling without its time of day."""
    return pc.dictionary_encode(blank_out(_split(spellings.texts)[0], gaps))


def parse_clocks(spellings: Spellings) -> np.ndarray:
    """Hours since midnight."""
    return _each_distinct(beyond_ascii(spellings.texts, narrow), read_clock) / 3600


def may_be_clocks(sample: Collection[str]) -> bool:
    return share(sample, lambda text: not np.isnan(read_clock(narrow(text)))) >= 0.9


def _split(texts: pa.Array) -> list[pa.Array]:
    """The day, the time of day and the zone. Unix tools write the year after all three."""
    days, clocks, zones, years = (
        part.fill_null("") for part in pc.extract_regex(beyond_ascii(texts, narrow), _PARTS).flatten()
    )
    return [pc.binary_join_element_wise(days, years, pa.scalar("", TEXT)), clocks, zones]


def _each_distinct(array: pa.Array, read: Callable[..., object]) -> np.ndarray:
    encoded = pc.dictionary_encode(array)
    return np.array([read(value) for value in encoded.dictionary.to_pylist()], float)[encoded.indices.to_numpy()]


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
