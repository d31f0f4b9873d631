"""Numbers that stand for dates: 20240131, a spreadsheet's serial numbers and Unix times."""

import re

import numpy as np

from reportgen.reading.identifiers import named_like_amount, named_like_id

_DATE_NAME = re.compile(
    r"(?i:date|timestamp|datum)(?![a-z])|(?i:(^|[ _])(time|ts|dob|epoch|unix(time)?)$|_(at|on)$)|[a-z]At$"
    r"|(?i:^(created|updated|modified|ordered|shipped|hired|joined|born|sign[ _]?up)$)|日付|日時|[^曜]日$"
)
_NOT_A_DATE_NAME = re.compile(r"(?i)update$|candidate|mandate|(to|since|from|per)[ _]date|days|seconds")
#: Ways to count time: the range that real dates fall in, the microseconds in a step, and the steps before 1970.
_COUNTS = {
    "serial": (20_000, 60_000, 86_400e6, 25_569),
    "seconds": (3e8, 2.6e9, 1e6, 0),
    "milliseconds": (3e11, 2.6e12, 1e3, 0),
}
_DAY = 86_400


def count_of_time(name: str, values: np.ndarray) -> str | None:
    """How sorted distinct numbers stand for dates, if they do. The name lowers the evidence needed."""
    named = bool(_DATE_NAME.search(name)) and not _NOT_A_DATE_NAME.search(name)
    if _are_digit_dates(name, values):
        return "digits"
    count = next((count for count, (low, high, *_) in _COUNTS.items() if low < values[0] and values[-1] < high), None)
    if named or count is None:
        return count
    if count == "serial" or named_like_id(name) or named_like_amount(name):
        return None
    return count if _follow_the_clock(values[:: len(values) // 5000 + 1] * _COUNTS[count][2] / 1e6) else None


def from_count(values: np.ndarray, count: str) -> np.ndarray:
    if count == "digits":
        return _from_digits(values)
    low, high, step, before = _COUNTS[count]
    return as_moments(np.where((values > low / 1000) & (values < high * 50), (values - before) * step, np.nan))


def as_moments(microseconds: np.ndarray) -> np.ndarray:
    known = np.isfinite(microseconds)
    moments = np.where(known, microseconds, 0).round().astype(np.int64).view("datetime64[us]")
    moments[~known] = np.datetime64("NaT")
    return moments


def _are_digit_dates(name: str, values: np.ndarray) -> bool:
    """202401, 20240131, 202401311830 or 20240131183000."""
    width = next((w for w in (6, 8, 12, 14) if 1900 <= values[0] / 10 ** (w - 4) < 2101), None)
    if width is None or np.isnat(_from_digits(values[:50])).any() or np.isnat(moments := _from_digits(values)).any():
        return False
    if _DATE_NAME.search(name):
        return True
    if len(values) <= 5 or (width != 8 and named_like_id(name)):  # An order number may start with its date.
        return False
    if width == 6:  # Codes such as 200101 do not run on from one year's twelfth month into the next year.
        steps = np.diff(moments.astype("datetime64[M]")).astype(int)
        return bool(values[-1] - values[0] > 12 and np.mean(steps == 1) >= 0.9)
    return True


def _from_digits(values: np.ndarray) -> np.ndarray:
    usable = (values >= 1e5) & (values < 1e14) & (values == np.floor(values))
    digits = np.where(usable, values, 0).astype(np.int64)
    widths = [digits < 10**6, digits < 10**8, digits < 10**12]
    digits = np.select(widths, [(digits * 100 + 1) * 10**6, digits * 10**6, digits * 100], digits)
    year, month, day, hour, minute, second = (digits // 10**10, *(digits // 10**at % 100 for at in (8, 6, 4, 2, 0)))
    months = ((year - 1970) * 12 + month - 1).astype("datetime64[M]")
    days = months + (day - 1).astype("timedelta64[D]")
    usable &= (year >= 1900) & ((year < 2200) | (year >= 9900)) & (month >= 1) & (month <= 12)
    usable &= (days.astype("datetime64[M]") == months) & (hour < 24) & (minute < 60) & (second < 60)
    moments = days.astype("datetime64[us]") + (hour * 3600 + minute * 60 + second).astype("timedelta64[s]")
    return np.where(usable, moments, np.datetime64("NaT", "us"))


def _follow_the_clock(seconds: np.ndarray) -> bool:
    """Whole minutes, or busy and quiet hours that return each day. Amounts and codes have neither."""
    if len(seconds) < 30 or seconds[-1] - seconds[0] < 7 * _DAY:
        return False
    if (seconds % 60 == 0).all():
        return True
    periods = _DAY * np.r_[1, np.linspace(0.55, 0.8, 10), np.linspace(1.25, 1.9, 10)]
    daily, *others = np.abs(np.exp(2j * np.pi * seconds / periods[:, None]).sum(axis=1)) ** 2
    return bool(daily > 20 * max(np.mean(others), len(seconds)))
