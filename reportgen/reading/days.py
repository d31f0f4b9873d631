"""One written day, or one time of day."""

import re
from datetime import date

ORDERS = ("dmy", "mdy", "ymd")
_MONTH_NAMES = (
    "january jan januar janvier enero", "february feb februar février febrero", "march mar märz mär mrz mars marzo",
    "april apr avril abril", "may mai mayo", "june jun juni juin junio", "july jul juli juillet julio",
    "august aug août agosto", "september sep sept septembre septiembre", "october oct oktober okt octobre octubre",
    "november nov novembre noviembre", "december dec dezember dez décembre diciembre",
)  # fmt: skip
_MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
_ERAS = {"令和": 2018, "平成": 1988, "昭和": 1925, "大正": 1911, "r": 2018, "h": 1988, "s": 1925}
_WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? | ?\([月火水木金土日]\)$")
_YEAR_FIRST = re.compile(
    r"(\d{4})([-/.])(\d\d?)\2(\d\d?)|(\d{4})([-/])(\d\d)()|(\d{4})([年년]) ?(\d\d?)[月월] ?(?:(\d\d?)[日일])?"
    r"|((?:19|20|99)\d\d)()(\d\d)(\d\d)"
)
_ERA_FIRST = re.compile(rf"({'|'.join(_ERAS)}) ?(\d\d?|元)[年./](\d\d?)[月./](\d\d?)日?")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4})")
_SHORT = re.compile(r"(\d\d?)([-/])(\d\d?)\2(\d\d)|(\d\d)(\.)(\d\d)\.(\d\d)")
_MONTH_OF_YEAR = re.compile(r"(\d\d)/((?:19|20)\d\d)")
MONTH_AND_SHORT_YEAR = re.compile(r"([^\W\d]{3,})(?:[-/]| ?')(\d\d)")
_WORDS = re.compile(r"(\d+)(?:st|nd|rd|th)?|([^\W\d]+)")
_CLOCK = re.compile(r"(\d{1,3})(?::|\.(?=\d\d\.)|時)([0-5]\d)分?(?:[:.]?([0-5]\d(?:[.,]\d+)?)秒?)? ?(?:([ap])\.?m\.?)?")
#: Where the century of two-digit years starts, unless a column shows otherwise.
FIRST_YEAR = 1940
_EPOCH = date(1970, 1, 1).toordinal()
_NAN = float("nan")


def read_day(text: str, first_year: int = FIRST_YEAR) -> tuple[float, ...]:
    """Days since 1970 under each of `ORDERS`, NaN where that order gives no date."""
    text = _WEEKDAY.sub("", text.casefold())
    if parts := _YEAR_LAST.fullmatch(text):
        first, second, year = int(parts[1]), int(parts[3]), int(parts[4])
        return _day(year, second, first), _day(year, first, second), _NAN
    if parts := _SHORT.fullmatch(text):
        first, second, third = map(int, re.findall(r"\d+", text))
        leading, trailing = _century(first, first_year), _century(third, first_year)
        year_first = _day(leading, second, third) if text[1].isdigit() else _NAN
        return _day(trailing, second, first), _day(trailing, first, second), year_first
    return (_unmistakable_day(text, first_year),) * len(ORDERS)


def _unmistakable_day(text: str, first_year: int) -> float:
    if parts := _YEAR_FIRST.fullmatch(text):
        year, _, month, *day = (part for part in parts.groups() if part is not None)
        return _day(int(year), int(month), int(day[0]) if day and day[0] else 1)
    if parts := _ERA_FIRST.fullmatch(text):
        return _day(_ERAS[parts[1]] + int(parts[2].replace("元", "1")), int(parts[3]), int(parts[4]))
    if parts := _MONTH_OF_YEAR.fullmatch(text):
        return _day(int(parts[2]), int(parts[1]), 1)
    if (parts := MONTH_AND_SHORT_YEAR.fullmatch(text)) and parts[1] in _MONTHS:
        return _day(_century(int(parts[2]), first_year), _MONTHS[parts[1]], 1)
    return _day_with_month_name(text, first_year)


def _day_with_month_name(text: str, first_year: int) -> float:
    tokens = _WORDS.findall(text)
    numbers, words = [n for n, _ in tokens if n], [w for _, w in tokens if w and w not in ("of", "de")]
    if len(words) != 1 or words[0] not in _MONTHS or any(len(number) not in (1, 2, 4) for number in numbers):
        return _NAN
    if len(numbers) == 1 and len(numbers[0]) == 4:
        numbers.append("1")
    if len(numbers) != 2:
        return _NAN
    year, day = numbers if len(numbers[0]) == 4 else numbers[::-1]
    return _day(int(year) if len(year) == 4 else _century(int(year), first_year), _MONTHS[words[0]], int(day))


def _century(year: int, first_year: int) -> int:
    return first_year + (year - first_year) % 100


def _day(year: int, month: int, day: int) -> float:
    try:
        return date(year, month, day).toordinal() - _EPOCH
    except ValueError:
        return _NAN


def read_clock(text: str) -> float:
    """Seconds since midnight."""
    parts = _CLOCK.fullmatch(text.casefold())
    if not parts:
        return _NAN
    hour = int(parts[1]) % 12 + 12 * (parts[4] == "p") if parts[4] else int(parts[1])
    return hour * 3600 + int(parts[2]) * 60 + float((parts[3] or "0").replace(",", "."))
