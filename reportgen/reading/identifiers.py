"""Telling identifiers and codes from measurements and words."""

import re
from collections.abc import Collection

import numpy as np

from reportgen.reading.cells import Spellings, matches, share

_ID_NAME = re.compile(
    r"(?i:(^|[\W_])(id|uid|uuid|guid|key|no|nr|code|index|idx|row|serial)\.?$|^id[\W_]|[a-z][\W_]?number$|#$|^unnamed)"
    r"|[a-z](Id|ID|Key|No|Code)$|番号$|コード$|[^A-Za-z]ID$"
)
_AMOUNT_NAME = re.compile(
    r"(?i:price|amount|revenue|sales|cost|income|salary|spend|balance|total|value|weight|size|bytes|population|area)"
    r"|価格|金額|売上|人口|面積"
)
_DOTTED_NAME = re.compile(
    r"(^|[\W_])(?i:version|ver|release|build|code|icd\d*)$|[a-z](Version|Code)$|バージョン|コード"
)
_KANA = re.compile("[ぁ-ん]")
_UNSPACED = re.compile("[ぁ-ヿ一-鿿]")
#: A float holds whole numbers exactly up to about here.
LONGEST_NUMBER = 1e15


def named_like_id(name: str) -> bool:
    return bool(_ID_NAME.search(name))


def named_like_amount(name: str) -> bool:
    return bool(_AMOUNT_NAME.search(name))


def is_serial(name: str, values: np.ndarray, rows: int) -> bool:
    """Whether sorted distinct whole numbers, from this many filled rows, number those rows."""
    distinct = len(values)
    if distinct < max(3, 0.95 * rows) or values[0] < 0:
        return False
    if named_like_id(name):
        return True
    if named_like_amount(name):
        return False
    if values[0] >= 1500 and 1900 <= values[-1] <= 2050:  # One row a year.
        return False
    if values[0] <= 1 and values[-1] - values[0] == rows - 1 and rows >= 10:
        return True
    # Measurements this close together would often coincide. Numbers that are handed out never do.
    places = 2 * (values[3 * distinct // 4] - values[distinct // 4])
    expected_repeats = rows + places * np.expm1(-rows / places)
    return bool(expected_repeats >= max(7, 5 * (rows - distinct))) or (rows >= 20 and is_long_code(values))


def is_long_code(values: np.ndarray) -> bool:
    """Account and phone numbers have many digits, all as many, and are not round."""
    same_width = values[0] >= 1e8 and len(f"{values[0]:.0f}") == len(f"{values[-1]:.0f}")
    return bool(same_width and np.mean(values[:1000] % 100 == 0) < 0.5)


def written_as_codes(spellings: Spellings, stray: np.ndarray) -> bool:
    """Whether whole numbers have leading zeros, or stand among codes such as C536379 and 12E3."""
    padded = matches(spellings.texts, r"^'?(0\d+|\+\d{9,}|\d+E\d+)$")
    if spellings.rows(padded) > spellings.counts.sum() / 200:
        return True
    if not stray.any():
        return False
    lettered = stray & matches(spellings.texts, r"^[A-Za-z]{1,3}[-/]?\d{3,}$|^\d{3,}[A-Za-z]{1,2}$")
    return bool(lettered.sum() >= 3)


def are_versions(name: str, spellings: Spellings) -> bool:
    """Version 1.10 is not 1.1. An amount may be typed both ways too, so the name must agree."""
    if not _DOTTED_NAME.search(name):
        return False
    dotted = spellings.texts.filter(matches(spellings.texts, r"^\d+\.\d*[1-9]\d*$")).unique().to_pylist()
    return len({text.rstrip("0") for text in dotted}) < len(dotted)


def are_codes(name: str, sample: Collection[str]) -> bool:
    """Whether case may be all that tells two values apart."""
    if share(sample, lambda text: " " in text) > 0.2:
        return False
    coded = share(sample, lambda text: re.search(r"\d|[a-z][A-Z].*[a-z][A-Z]|^[a-z]+[A-Z]", text)) > 0.5
    many = len(sample) > 20
    return (coded and (many or share(sample, lambda text: len(text) > 3) > 0.5)) or (
        named_like_id(name) and (coded or many)
    )


def are_dotted_codes(sample: Collection[str]) -> bool:
    """Among V45.81 and 401.9, the codes 250.0 and 250.00 differ."""
    return bool(share(sample, re.compile(r"[A-Za-z]+\d+\.\d+").fullmatch))


def is_prose(sample: Collection[str], distinct: int, rows: int) -> bool:
    """Phrases that are mostly different, or long ones of which there are many."""
    words = float(np.mean([_words(text) for text in sample]))
    if distinct > rows / 2:
        return words >= 2.5 or (words >= 1.5 and distinct > 0.9 * rows)
    return words >= 10 or (words >= 7 and distinct > 20) or (words >= 4.5 and distinct > 200)


def _words(text: str) -> float:
    if _UNSPACED.search(text):
        return len(text) / (3 if _KANA.search(text) else 6)
    return sum(any(letter.isalpha() for letter in word) for word in text.split()[:50])
