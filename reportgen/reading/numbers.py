"""Numbers as people write them."""

import re
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.reading.affixes import (
    ACCOUNTING_ZERO,
    Affix,
    conversion,
    is_multiplier,
    ledger_sign,
    minus_among,
    read_affix,
)
from reportgen.reading.cells import TEXT, Spellings, beyond_ascii, blank_out, matches, narrow, share, try_cast

_PARTS = r"^(?P<before>\D*?)(?P<digits>\d+(?:[.,]\d+|[ '’]\d{3})*\.?|[.,]\d+)(?P<power>[eE][-+]\d+|e\d+|)(?P<after>.*)$"
_SPLIT = re.compile(_PARTS)
_VALID = {
    "point": r"^(\d*|[1-9]\d{0,2}([, '’]\d{3})+|[1-9]\d?(,\d\d)+,\d{3})(\.\d*)?$",
    "comma": r"^(\d*|[1-9]\d{0,2}([. '’]\d{3})+)(,\d*)?$",
}
_EITHER_WAY = re.compile(r"-?(0|[1-9]\d{0,2}(\.\d{3})?)")
_INFINITE = r"(?i)^[-+]?(inf|infinity|∞)$"


@dataclass(frozen=True)
class Style:
    """How a column writes its numbers."""

    decimal: str = "point"
    currency: str = ""
    unit: str = ""
    #: Percentages that go well above 1, so bare numbers that all stay below it are fractions.
    large_percent: bool = False
    #: The ledger mark, such as DR, that makes an amount negative.
    minus: str = ""


@dataclass(frozen=True)
class Scale:
    """What a column's values were like. It tells 17.638 from 17,638 in a later file."""

    low: float
    high: float
    #: No value had over two decimals.
    coarse: bool

    @classmethod
    def of(cls, values: np.ndarray, placeholders: Collection[float]) -> "Scale | None":
        """From sorted distinct values."""
        some = np.append(values[:: len(values) // 500 + 1], values[-1:])
        sizes = np.abs(some[~np.isin(some, list(placeholders))] if placeholders else some)
        return cls(float(sizes.min()), float(sizes.max()), bool(_are_coarse(sizes).all())) if len(sizes) else None

    def fitting(self, values: np.ndarray) -> int:
        sizes = np.abs(values[np.isfinite(values)])
        inside = (sizes >= self.low / 3) & (sizes <= self.high * 3)
        return int((inside & _are_coarse(sizes) if self.coarse else inside).sum())


def _are_coarse(sizes: np.ndarray) -> np.ndarray:
    return np.abs(sizes - sizes.round(2)) < 1e-6


@dataclass(frozen=True)
class Parsed:
    """A value for each spelling, NaN where there is none."""

    values: np.ndarray
    #: Filled, but not a value.
    stray: np.ndarray
    #: A bound or a range.
    inexact: np.ndarray
    style: Style = Style()
    #: Values such as 1,234 fit either decimal mark, and the column itself does not tell.
    assumed: bool = False
    #: Some gaps are not blank but marked, as with NA.
    marked: bool = True
    #: Other units, which were converted to the column's.
    converted: tuple[str, ...] = ()
    #: Bare numbers among percentages were read as fractions.
    fractions: bool = False


def may_be_numbers(sample: Collection[str]) -> bool:
    def readable(text: str) -> bool:
        parts = _SPLIT.match(narrow(text))
        return bool(parts and read_affix(parts["before"], parts["after"]))

    return share(sample, readable) >= 0.15


def parse_plain(spellings: Spellings, gaps: np.ndarray) -> Parsed | None:
    """The quick way, for a column with nothing in it but numbers as programs write them."""
    texts = blank_out(spellings.texts, gaps)
    numbers = try_cast(texts, pa.float64())
    if numbers is None or _points_may_group(texts):
        return None
    nothing = np.zeros(len(texts), bool)
    marked = bool(gaps.any() and pc.max(pc.binary_length(spellings.texts.filter(pa.array(gaps)))).as_py())
    return Parsed(numbers.to_numpy(zero_copy_only=False), nothing, nothing, marked=marked)


def _points_may_group(texts: pa.Array) -> bool:
    first = [text for text in texts[:40].to_pylist() if text]
    if not all(_EITHER_WAY.fullmatch(text) for text in first):
        return False
    return bool(pc.match_substring(texts, ".").true_count) and not (
        pc.match_substring_regex(texts, f"^({_EITHER_WAY.pattern})$").false_count
    )


def parse_numbers(
    spellings: Spellings, gaps: np.ndarray, usual: Callable[[], str | None], known: Style | None
) -> Parsed:
    """`usual` gives the file's decimal mark, and `known` is the style that was learned from another file."""
    texts = beyond_ascii(spellings.texts, narrow)
    digits, powers, affixes, affix_of = _split(texts)
    readable = np.array([affix is not None for affix in affixes], bool)[affix_of] & ~gaps
    decimal, assumed = _choose_decimal(digits.filter(pa.array(readable)), usual, known)
    weights = np.bincount(affix_of, spellings.counts * readable, len(affixes))
    style = replace(known or _commonest_style(affixes, weights), decimal=decimal)
    terms = np.array([_terms(affix, style) for affix in affixes], float).reshape(-1, 3)[affix_of]
    lower = _to_floats(digits, powers, decimal) * terms[:, 0]
    upper = terms[:, 1]
    values = np.where(np.isnan(upper), lower, np.where(lower <= upper, (lower + upper) / 2, np.nan))
    values[matches(texts, _INFINITE)] = np.inf
    values[matches(texts, ACCOUNTING_ZERO)] = 0
    values[gaps] = np.nan
    fractions = False
    if style.unit == "%":
        signed = np.array([bool(affix and affix.unit) for affix in affixes], bool)[affix_of]
        style = replace(style, large_percent=style.large_percent or bool((np.abs(values[signed]) > 2).any()))
        percent = as_percent(values[~signed], style)
        fractions = not np.array_equal(percent, values[~signed], equal_nan=True)
        values[~signed] = percent
    read = ~np.isnan(values)
    converted = _converted_units([affixes[position] for position in np.unique(affix_of[read])], style)
    return Parsed(
        values, ~read & ~gaps, (terms[:, 2] > 0) & read, style, assumed, converted=converted, fractions=fractions
    )


def _converted_units(affixes: list[Affix | None], style: Style) -> tuple[str, ...]:
    units = {unit for affix in affixes if affix for unit in (affix.unit, affix.lower_unit)}
    return tuple(sorted(unit for unit in units if conversion(unit, style.unit) not in (None, 1)))


def as_percent(bare: np.ndarray, style: Style) -> np.ndarray:
    """A spreadsheet stores 15% as 0.15."""
    if not style.large_percent:
        return bare
    sizes = np.abs(bare[np.isfinite(bare)])
    return (bare * 100).round(10) if np.count_nonzero(sizes) >= 3 and sizes.max() <= 1 else bare


def decimal_shown_by(texts: pa.Array) -> str | None:
    """The decimal mark that these cells prove, if they are numbers."""
    digits, _, affixes, affix_of = _split(beyond_ascii(texts, narrow))
    readable = np.array([affix is not None for affix in affixes], bool)[affix_of]
    return _proven_decimal(digits.filter(pa.array(readable))) if readable.any() and readable.mean() > 0.5 else None


def _split(texts: pa.Array) -> tuple[pa.Array, pa.Array, list[Affix | None], np.ndarray]:
    """Digits and exponents by text. The few distinct surroundings are read once each."""
    before, digits, powers, after = (part.fill_null("") for part in pc.extract_regex(texts, _PARTS).flatten())
    around = pc.binary_join_element_wise(before, after, pa.scalar("\n", TEXT))
    encoded = pc.dictionary_encode(pc.if_else(pc.equal(digits, ""), pa.scalar("?\n", TEXT), around))
    affixes = [read_affix(*text.split("\n", 1)) for text in encoded.dictionary.to_pylist()]
    return digits, powers, affixes, encoded.indices.to_numpy()


def _proven_decimal(digits: pa.Array) -> str | None:
    point, comma = matches(digits, _VALID["point"]), matches(digits, _VALID["comma"])
    if (point == comma).all():
        return None
    return "point" if point.sum() >= comma.sum() else "comma"


def _hinted_decimal(digits: pa.Array) -> str | None:
    """1.250 beside 980: whatever wrote the last zero would have written 980.000 too. One 999 may be a placeholder."""
    whole = digits.filter(pa.array(matches(digits, r"^[1-9]\d*$")))
    if len(whole.unique()) < min(3, len(digits) / 4):
        return None
    marks = ((r"\.", "comma"), (",", "point"))
    return next((decimal for grouping, decimal in marks if matches(digits, rf"{grouping}\d\d0$").any()), None)


def _choose_decimal(digits: pa.Array, usual: Callable[[], str | None], known: Style | None) -> tuple[str, bool]:
    if not matches(digits, "[.,]").any():
        return (known.decimal if known else "point"), False
    if proven := _proven_decimal(digits):
        return proven, False
    return usual() or (known.decimal if known else _hinted_decimal(digits)) or "point", True


def _commonest_style(affixes: list[Affix | None], weights: np.ndarray) -> Style:
    currencies: Counter[str] = Counter()
    units: Counter[str] = Counter()
    suffixes: Counter[str] = Counter()
    for affix, weight in zip(affixes, weights, strict=True):
        if affix:
            currencies[affix.currency] += weight if affix.currency else 0
            units[affix.unit] += 0 if is_multiplier(affix.unit) else weight
            suffixes[affix.unit] += weight
    currency, unit = (next(iter((+seen).most_common(1)), ("", 0))[0] for seen in (currencies, units))
    if minus := minus_among(suffixes):
        return Style(currency=currency, minus=minus)
    mostly_bare = units[unit] < weights.sum() / 2
    # 3万円 among bare amounts is 30,000 of them.
    return Style(currency=currency, unit="円" if mostly_bare and unit.endswith("円") else unit)


def _terms(affix: Affix | None, style: Style) -> tuple[float, float, bool]:
    """The factor for the digits, a range's upper end, and whether the value is inexact."""
    if affix is None or (style.currency and affix.currency not in ("", style.currency)):
        return np.nan, np.nan, False
    if style.minus and not affix.upper and (sign := ledger_sign(affix.unit, style.minus)):
        return sign, np.nan, affix.inexact
    factor, upper_factor = conversion(affix.lower_unit, style.unit), conversion(affix.unit, style.unit)
    if factor is None or upper_factor is None:
        return np.nan, np.nan, False
    upper = np.nan
    if affix.upper:
        if not re.match(_VALID[style.decimal], affix.upper) or re.match(r"0\d", affix.upper):
            return np.nan, np.nan, False
        bare = affix.upper.replace(".", "").replace(",", ".") if style.decimal == "comma" else affix.upper
        upper = float(bare.replace(",", "")) * upper_factor
    return -factor if affix.negative else factor, upper, affix.inexact


def _to_floats(digits: pa.Array, powers: pa.Array, decimal: str) -> np.ndarray:
    """A value that only the other decimal mark can explain is read with that one."""
    point, comma = matches(digits, _VALID["point"]), matches(digits, _VALID["comma"])
    with_comma = comma & ~point if decimal == "point" else comma
    if with_comma.any():
        swapped = pc.replace_substring(pc.replace_substring(digits, ".", ""), ",", ".")
        digits = pc.if_else(pa.array(with_comma), swapped, digits)
    for grouping in ", '’":
        digits = pc.replace_substring(digits, grouping, "")
    written = pc.binary_join_element_wise(digits, powers, pa.scalar("", TEXT))
    unreadable = ~(point | comma) | (pc.binary_length(digits).to_numpy() == 0)
    return blank_out(written, unreadable).cast(pa.float64()).to_numpy(zero_copy_only=False)
