"""Texts and values that stand for "not known"."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass

import numpy as np

from reportgen.columns import FEWEST_SHOWN, Decision
from reportgen.reading.cells import Spellings, share

#: Missing in any column, with the exceptions in `markers_among_words`.
MARKERS = frozenset(
    {"", "NA", "na", "N/A", "n/a", "N/a", "N.A.", "n.a.", "NaN", "nan", "NAN", "NaT", "<NA>", "NULL", "null", "Null"}
    | {"(null)", "\\N", "?", "-", "--", "---", "—", "–", "－", "―", ".", "..", "...", "…", "(blank)", "(空白)"}
    | {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "0000-00-00", "0000-00-00 00:00:00"}
)
#: Among numbers and dates these are missing too. Among words they are answers.
VALUE_MARKERS = MARKERS | {"None", "none", "NONE", "nil", "missing", "Missing", "unknown", "Unknown", "不明", "欠損"}

_PLACE_NAME = re.compile(r"region|countr|continent|market|territor|geo|地域|国", re.IGNORECASE)
_REGIONS = {"EU", "EMEA", "APAC", "LATAM", "EUROPE", "ASIA"}
_SENTINEL = re.compile(r"-?9+[6-9](\.9+)?|-[1789]|-77+|-88+|-[1-9]00+|888+|777+|-3276[78]|32767|65535|-?214748364[78]")
_FIRST_DAYS = ("1753-01-01", "1800-01-01", "1899-12-30", "1899-12-31", "1900-01-01", "1904-01-01", "1970-01-01")
_LAST_DAYS = ("2099-01-01", "2099-12-31", "2100-01-01", "2100-12-31", "2199-12-31")
_SENTINEL_DAYS = np.array(_FIRST_DAYS + _LAST_DAYS, "datetime64[us]")


@dataclass(frozen=True)
class Missing:
    """What --missing says about one column. `given` is None where reportgen is left to decide."""

    given: frozenset[str] | None

    @classmethod
    def of(cls, name: str, entries: Collection[str], names: Collection[str]) -> "Missing":
        own = {entry.removeprefix(f"{name}=") for entry in entries if entry.startswith(f"{name}=")}
        shared = {entry for entry in entries if not any(entry.startswith(f"{other}=") for other in names)}
        return cls(frozenset({"", *own, *shared}) if own or shared else None)

    def among_values(self) -> frozenset[str]:
        """A given number or date is not among them: it is a placeholder, however the file spells it."""
        return VALUE_MARKERS | {text for text in self.given or () if not re.fullmatch(r"-?\d[\d.,/-]*", text)}

    def among_words(self, name: str, spellings: Spellings) -> frozenset[str]:
        return markers_among_words(name, spellings) if self.given is None else self.given


def markers_among_words(name: str, spellings: Spellings) -> frozenset[str]:
    others = spellings.sample(MARKERS)
    real = {"-", "--"} if "+" in others else set()
    real |= {code for code, case in (("NA", str.isupper), ("na", str.islower)) if _are_letter_codes(others, case)}
    if others and (_REGIONS & {text.upper() for text in others} or (_PLACE_NAME.search(name) and _are_short(others))):
        real.add("NA")
    return MARKERS - real


def _are_letter_codes(texts: Collection[str], case: Callable[[str], bool]) -> bool:
    pairs = share(texts, lambda text: len(text) == 2 and text.casefold() not in ("no", "ok"))
    return pairs >= 1 / 3 and share(texts, lambda text: text.isalpha() and case(text) and 1 < len(text) < 6) >= 0.8


def _are_short(texts: Collection[str]) -> bool:
    return share(texts, lambda text: text.isupper() and len(text) < 6) >= 0.5


def marker_decisions(name: str, spellings: Spellings, markers: Collection[str]) -> list[Decision]:
    found = np.flatnonzero(spellings.among(set(markers) - {""}))
    if not len(found):
        return []
    texts, counts = np.array(spellings.texts.take(found).to_pylist()), spellings.counts[found]
    common = tuple(str(text) for text in np.unique(texts) if counts[texts == text].sum() >= FEWEST_SHOWN)
    return [Decision("markers", name, {"count": int(counts.sum()), "shown": common}, "--missing")]


def number_placeholders(values: np.ndarray, counts: np.ndarray) -> tuple[float, ...]:
    """Of sorted distinct values, those at either end that look made up, repeat and lie far from the rest."""
    low, high = _made_up_run(values, counts), _made_up_run(values[::-1], counts[::-1])
    for cut_low, cut_high in sorted(np.ndindex(low + 1, high + 1), key=sum, reverse=True):
        rest = values[cut_low : len(values) - cut_high]
        if len(rest) < 2:
            continue
        far_below = not cut_low or _far_outside(values[cut_low - 1], rest)
        far_above = not cut_high or _far_outside(values[-cut_high], rest[::-1])
        if far_below and far_above:
            return tuple(float(value) for value in (*values[:cut_low], *values[len(values) - cut_high :]))
    return ()


def _made_up_run(values: np.ndarray, counts: np.ndarray) -> int:
    for position, (value, count) in enumerate(zip(values[:3], counts[:3], strict=True)):
        if count < 2 or not _SENTINEL.fullmatch(f"{value:.15g}"):
            return position
    return min(len(values), 3)


def _far_outside(value: float, rest: np.ndarray) -> bool:
    """`rest` starts with the values nearest to `value`."""
    gap, span = abs(value - rest[0]), abs(rest[-1] - rest[0])
    if gap < 8 * np.median(np.abs(np.diff(rest[:6]))):
        return False
    if value < 0 <= min(rest[0], rest[-1]):  # The only negative among amounts need not be as far.
        return bool(gap > abs(rest[len(rest) // 2] - rest[0]) / 5)
    if value > 0 and np.mean(np.ceil(rest[:20]) % 10 == 9) > 0.5:  # A price list: 49, 99, 199, 999.
        return False
    return bool(gap > span * (2 if abs(value) < 100 else 1))


def impossible_dates(moments: np.ndarray) -> np.ndarray:
    return (moments >= np.datetime64("2262-01-01")) | (moments < np.datetime64("1000-01-01"))


def date_placeholders(moments: np.ndarray) -> tuple[np.datetime64, ...]:
    """The first and last days of common systems, where they repeat far from the other dates."""
    days = moments[~np.isnat(moments)]
    suspect = np.isin(days.view(np.int64), _SENTINEL_DAYS.view(np.int64)) | impossible_dates(days)
    rest = days[~suspect]
    if not len(rest):
        return ()
    reach = max((rest.max() - rest.min()) // 4, np.timedelta64(10 * 365, "D"))
    found, counts = np.unique(days[suspect], return_counts=True)
    return tuple(found[(counts > 1) & ((found < rest.min() - reach) | (found > rest.max() + reach))][:5])
