"""What stands before and after the digits of a number: signs, currency, units, bounds and ranges."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

_CURRENCY = r"(?:[A-Z]{0,2}[$€£¥₹₩₽₺₪฿\\]|USD|EUR|GBP|JPY|CHF|CAD|AUD|CNY|INR|SEK|NOK|DKK|PLN|BRL|MXN|Rs\.?|kr\.?|zł)"
_BEFORE = re.compile(
    "'?"  # Exports put it before a value so that a spreadsheet takes it for text, not for a formula.
    r"(?P<bound>[<>]=?|[≤≥≦≧~約]|(?i:under|over|below|above|less than|more than|up to|at least|about|approx\.?|ca\.))?"
    rf" ?(?P<open>\()?(?P<sign>[-+▲△])? ?(?P<currency>{_CURRENCY})? ?(?P<late>[-(])? ?"
)
_OPEN_END = r"\+|~|以上|以下|未満|超|以内|以前|以降|(?i:or more|or less|and over|and above|and under|or older|plus)"
_UNIT = r"(?:[^\W\d_]|[%‰°/])(?:[^\W\d_]|[%°/]){0,11}?[23]?\.?"
_AFTER = re.compile(
    rf" ?(?P<unit>{_UNIT})??(?: ?(?:-|~|to) ?{_CURRENCY}?(?P<upper>\d[\d.,]*) ?(?P<last_unit>{_UNIT})??)?"
    rf" ?(?P<close>\))? ?(?P<currency>{_CURRENCY})?(?P<late_close>\))?(?P<minus>-)? ?(?P<bound>{_OPEN_END})?"
)
#: How a spreadsheet's accounting format writes nothing.
ACCOUNTING_ZERO = rf"^(?:{_CURRENCY} *-|- *{_CURRENCY})$"

#: Units that convert into each other, with their sizes. A bare number belongs to the first family.
_FAMILIES: tuple[dict[str, float], ...] = (
    {"": 1, "k": 1e3, "K": 1e3, "M": 1e6, "mn": 1e6, "B": 1e9, "bn": 1e9, "千": 1e3, "万": 1e4, "億": 1e8},
    {"円": 1, "千円": 1e3, "万円": 1e4, "百万円": 1e6, "億円": 1e8},
    {"mg": 1e-3, "g": 1, "kg": 1e3, "t": 1e6, "oz": 28.349523125, "lb": 453.59237, "lbs": 453.59237},
    {"mm": 1e-3, "cm": 1e-2, "m": 1, "km": 1e3, "in": 0.0254, "ft": 0.3048, "mi": 1609.344},
    {"ml": 1e-3, "mL": 1e-3, "cl": 1e-2, "l": 1, "L": 1},
    {"KB": 1e3, "kB": 1e3, "MB": 1e6, "GB": 1e9, "TB": 1e12},
    {"ms": 1e-3, "s": 1, "sec": 1, "min": 60, "h": 3600, "hr": 3600, "hour": 3600, "day": 86400, "week": 604800}
    | {"秒": 1, "分": 60, "時間": 3600},
    {"month": 1, "year": 12, "yr": 12},
)
#: Debit and credit, also as the German Soll and Haben.
_SIDES = (("DR", "CR"), ("S", "H"))
_OTHER_UNITS = {"%", "°c", "°f", "c", "v", "w", "kw", "kwh", "pa", "hpa", "m2", "m3", "ppm", "pcs", "count", "n"}
_OTHER_UNITS |= {
    "usd",
    "eur",
    "gbp",
    "jpy",
    "yen",
    "$",
    "€",
    "£",
    "¥",
    "人",
    "件",
    "個",
    "回",
    "歳",
    "年",
    "日",
    "unit",
}


@dataclass(frozen=True)
class Affix:
    negative: bool
    currency: str
    unit: str
    #: The digits of a range's upper end, and the unit of its lower end.
    upper: str | None
    lower_unit: str
    inexact: bool


@lru_cache(maxsize=4096)
def read_affix(before: str, after: str) -> Affix | None:
    start, end = _BEFORE.fullmatch(re.sub(" +", " ", before)), _AFTER.fullmatch(re.sub(" +", " ", after))
    if not start or not end:
        return None
    bracketed = bool(start["open"] or start["late"] == "(")
    if bracketed != bool(end["close"] or end["late_close"]):
        return None
    unit = end["last_unit"] or end["unit"] or ""
    if len(unit) == 1 and unit.isascii() and unit not in "CFHVW" and not is_unit(unit):
        return None  # 12A is a code.
    return Affix(
        negative=bracketed or start["sign"] in ("-", "▲", "△") or start["late"] == "-" or bool(end["minus"]),
        currency=(start["currency"] or end["currency"] or "").replace("\\", "¥"),
        unit=unit,
        upper=end["upper"],
        lower_unit=end["unit"] or unit,
        inexact=bool(start["bound"] or end["bound"] or end["upper"]),
    )


def is_unit(text: str) -> bool:
    stem = _stem(text)
    return stem in _OTHER_UNITS or "/" in text or any(text in family or stem in family for family in _FAMILIES)


def minus_among(units: Counter[str]) -> str:
    """The ledger mark that makes an amount negative: the debit, or else the only one among bare amounts."""
    sides: Counter[str] = Counter()
    for unit, rows in (+units).items():
        sides[side_of(unit)] += rows
    for debit, credit in _SIDES:
        if sides[debit] + sides[credit] + sides[""] < 0.9 * sides.total():
            continue
        if sides[debit] and sides[credit]:
            return debit
        if debit == "DR" and sides[""] and (sides[debit] or units[credit]):  # "Cr" alone is India's crore.
            return debit if sides[debit] else credit
    return ""


def side_of(unit: str) -> str:
    return unit.upper().rstrip(".") if len(unit) > 1 else unit


def ledger_sign(unit: str, minus: str) -> int | None:
    """None where the unit is not one of the two marks."""
    if not any(minus in pair and side_of(unit) in pair for pair in _SIDES):
        return None
    return -1 if side_of(unit) == minus else 1


def is_multiplier(unit: str) -> bool:
    return unit in _FAMILIES[0]


def conversion(unit: str, into: str) -> float | None:
    """What to multiply by, or None where the two units measure different things."""
    for family in _FAMILIES:
        sizes = [family.get(name, family.get(_stem(name))) for name in (unit, into)]
        if sizes[0] and sizes[1]:
            return sizes[0] / sizes[1]
    return 1.0 if not unit or _stem(unit) == _stem(into) else None


def _stem(unit: str) -> str:
    folded = unit.casefold().rstrip(".")
    return folded.removesuffix("s") if len(folded) > 2 else folded
