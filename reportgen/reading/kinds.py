"""Deciding what a column holds: numbers, dates or words."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from reportgen.columns import FEWEST_SHOWN, Decision
from reportgen.errors import InputError
from reportgen.reading.cells import TEXT, Cells, Spellings, matches
from reportgen.reading.conventions import Conventions
from reportgen.reading.counted import count_of_time
from reportgen.reading.dates import may_be_clocks, may_be_dates
from reportgen.reading.identifiers import (
    LONGEST_NUMBER,
    are_versions,
    is_long_code,
    is_serial,
    named_like_amount,
    written_as_codes,
)
from reportgen.reading.missing import date_placeholders, number_placeholders
from reportgen.reading.numbers import Parsed, Scale, Style, may_be_numbers, parse_numbers, parse_plain
from reportgen.reading.personal import named_like_phone, numbers_a_person
from reportgen.reading.readers import (
    KIND_OPTION,
    LARGEST,
    DateReader,
    NestedReader,
    NumberReader,
    Numbers,
    clock_numbers,
    stored_numbers,
    written_numbers,
)
from reportgen.reading.roles import Role
from reportgen.reading.words import KindError, Learned, as_id, as_levels, as_words

_MOST_BANDS = 30
_GRADE = r"^\d\d?[A-Da-d]$"


def learn(cells: Cells, role: Role, conventions: Conventions) -> Learned:
    try:
        return _learn(cells, role, conventions)
    except KindError:
        if not role.pinned:
            raise
    learned = _learn(cells, replace(role, kind=None), conventions)
    change = Decision("retyped" if learned.reading.distinct else "emptied", role.name, option=KIND_OPTION)
    return replace(learned, decisions=(change, *learned.decisions), retyped=True)


def _learn(cells: Cells, role: Role, conventions: Conventions) -> Learned:
    if cells.is_nested:
        reader = NestedReader()
        return Learned("text", reader, reader.read(cells, conventions), (Decision("nested", role.name),), "nested")
    if role.kind in ("number", "date"):
        return _as_asked(cells, role, conventions)
    if role.kind or (cells.stored_as_levels and (cells.order or not cells.is_text)):
        return as_words(cells, replace(role, order=role.order or cells.order), conventions)
    return _as_values(cells, role, conventions) or as_words(cells, role, conventions)


def _as_values(cells: Cells, role: Role, conventions: Conventions) -> Learned | None:
    if cells.is_date:
        return _as_dates(cells, role, conventions)
    if cells.is_number:
        return _sort_numbers(stored_numbers(cells), cells, role, conventions)
    spellings, markers = cells.compact, role.missing.among_values()
    gaps = spellings.among(markers)
    if parsed := parse_plain(spellings, gaps):
        return _sort_numbers(written_numbers(spellings, parsed), cells, role, conventions)
    sample = spellings.sample(markers)
    if may_be_dates(sample) and (dates := _as_dates(cells, role, conventions)):
        return dates
    if may_be_clocks(sample):
        return _as_clock(cells, role)
    if may_be_numbers(sample):
        return _as_written_numbers(cells, role, conventions)
    return None


def _as_asked(cells: Cells, role: Role, conventions: Conventions) -> Learned:
    learned = _as_values(cells, role, conventions)
    if learned is None or learned.kind != role.kind:
        blank = cells.distinct.among(role.missing.among_values()).all()
        cause = "it is empty" if blank else f"its values are not {role.kind}s"
        raise KindError(
            f"The settings make {role.name!r} a {role.kind}, but {cause}. Change or remove kind under [columns] for it."
        )
    return learned


def _as_written_numbers(cells: Cells, role: Role, conventions: Conventions) -> Learned | None:
    spellings = cells.compact
    gaps = spellings.among(role.missing.among_values())
    parsed = parse_numbers(spellings, gaps, lambda: conventions.decimal, None)
    if role.kind != "number":
        if not _mostly_read(spellings, gaps, parsed.stray, role):
            return None
        if _are_labels(spellings, gaps, parsed, role):
            return as_levels(cells, replace(role, order=_label_order(spellings, parsed)), conventions)
        if spellings.rows(parsed.inexact) > 0.8 * spellings.rows(~gaps) and _same_length(spellings, parsed.inexact):
            return None  # 555-1234 is no range.
    return _sort_numbers(written_numbers(spellings, parsed), cells, role, conventions)


def _mostly_read(spellings: Spellings, gaps: np.ndarray, stray: np.ndarray, role: Role) -> bool:
    """A few strays of any sort, or a few words such as "never" however often they occur."""
    strays, filled = spellings.rows(stray), spellings.rows(~gaps)
    values = int((~gaps & ~stray).sum())
    if role.target and values < 10 and spellings.counts[stray].max(initial=0) >= max(5, filled / 50):
        return False  # One of the classes is a word.
    if strays <= max(filled / 10, 1) and strays < filled / 3:
        return True
    words = len(spellings.texts.filter(pa.array(stray)).unique())
    return words <= 5 and values >= max(10, 3 * words)


def _are_labels(spellings: Spellings, gaps: np.ndarray, parsed: Parsed, role: Role) -> bool:
    """Bands such as 18-24, grades such as 2a, and a few sizes such as 4G and 5G read best as they were written."""
    distinct, filled = int((~gaps).sum()), spellings.rows(~gaps)
    if distinct > _MOST_BANDS or filled < 3 * distinct:
        return False
    if distinct <= 4 and parsed.style.unit not in ("", "%", "円"):
        return True
    if spellings.rows(parsed.stray & matches(spellings.texts, _GRADE)) >= FEWEST_SHOWN:
        return True
    bands = parsed.inexact | _open_bands(spellings, parsed)
    return spellings.rows(bands) > (0 if role.target and distinct <= 10 else 0.8 * filled)


def _open_bands(spellings: Spellings, parsed: Parsed) -> np.ndarray:
    """Among bands, the dash in 65- is an open end and no minus."""
    return matches(spellings.texts, r"\d ?-$") & parsed.inexact.any()


def _label_order(spellings: Spellings, parsed: Parsed) -> tuple[str, ...]:
    if (parsed.stray & matches(spellings.texts, _GRADE)).any():
        return ()  # The usual order of levels puts 2a between 2 and 3.
    values = np.where(_open_bands(spellings, parsed), -parsed.values, parsed.values)
    return tuple(spellings.texts.take(np.argsort(values, kind="stable")).to_pylist())


def _same_length(spellings: Spellings, chosen: np.ndarray) -> bool:
    lengths = {len(text) for text in spellings.texts.filter(pa.array(chosen))[:500].to_pylist()}
    return len(lengths) == 1 and lengths.pop() > 6


def _sort_numbers(numbers: Numbers, cells: Cells, role: Role, conventions: Conventions) -> Learned | None:
    """Numbers may be flags, dates, codes or amounts."""
    values, counts = _tally(numbers)
    if role.target and (np.isfinite(numbers.values) & (np.abs(numbers.values) > LARGEST)).sum() > counts.sum():
        raise InputError(
            f"Most values of the target {role.name!r} are beyond {LARGEST:.1e}, the largest that the models take. "
            "Give it in a larger unit, or as a logarithm."
        )
    if not len(values):
        return (
            _as_amounts(numbers, values, counts, role)
            if role.kind == "number" and not (cells.is_text or role.pinned)
            else None
        )
    if not _bare(numbers):
        return _as_amounts(numbers, values, counts, role)
    if role.kind == "number":
        return _as_bare_amounts(numbers, values, counts, role)
    exact = not (numbers.parsed and numbers.parsed.stray.any()) and not np.isinf(numbers.values).any()
    exact = exact and not role.partial
    if (
        exact
        and len(values) == 2
        and values.tolist() == [0, 1]
        and (flags := as_levels(cells, role, conventions, True)).kind == "boolean"
    ):
        return flags
    if not (role.target or role.key) and (count := count_of_time("date" if role.kind else role.name, values)):
        return _as_dates(cells, role, conventions, count)
    whole = values[len(values) // 3].is_integer() and (values == np.floor(values)).all()
    if numbers.spellings and are_versions(role.name, numbers.spellings):
        return _as_written_codes(cells, role, conventions)
    if whole and (codes := _as_codes(numbers, values, counts, cells, role, conventions)):
        return codes
    if exact and len(values) == 1 and counts[0] < len(cells) and not role.target:
        return as_levels(cells, role, conventions, True)  # A flag or a blank.
    return _as_bare_amounts(numbers, values, counts, role)


def _tally(numbers: Numbers) -> tuple[np.ndarray, np.ndarray]:
    """The usable values in order, and how many rows hold each."""
    if numbers.parsed and numbers.spellings and len(numbers.parsed.values) < len(numbers.values):
        values, which = np.unique(numbers.parsed.values, return_inverse=True)
        counts = np.bincount(which, numbers.spellings.counts).astype(int)
    else:
        values, counts = np.unique(numbers.values, return_counts=True)
    usable = slice(values.searchsorted(-LARGEST), values.searchsorted(LARGEST, "right"))
    return values[usable], counts[usable]


def _bare(numbers: Numbers) -> bool:
    parsed = numbers.parsed
    return not parsed or not (parsed.style.unit or parsed.style.currency or parsed.style.minus or parsed.inexact.any())


def _as_codes(
    numbers: Numbers, values: np.ndarray, counts: np.ndarray, cells: Cells, role: Role, conventions: Conventions
) -> Learned | None:
    if role.target:
        return None
    if values[len(values) // 2] >= 1e6 and values[-1] < 20 * values[len(values) // 10] and named_like_phone(role.name):
        return as_words(cells, role, conventions)
    too_long = values[len(values) // 2] >= LONGEST_NUMBER and (cells.is_text or cells.is_integer)
    if too_long or (numbers.parsed and numbers.spellings and written_as_codes(numbers.spellings, numbers.parsed.stray)):
        return _as_written_codes(cells, role, conventions)
    if not role.kept and is_serial(role.name, values, int(counts.sum())):
        return as_id(cells, role, conventions)
    return None


def _as_written_codes(cells: Cells, role: Role, conventions: Conventions) -> Learned:
    words = as_words(cells, role, conventions)
    return replace(words, decisions=(*words.decisions, Decision("codes", role.name, option=KIND_OPTION)))


def _as_bare_amounts(numbers: Numbers, values: np.ndarray, counts: np.ndarray, role: Role) -> Learned:
    """Perhaps phone numbers that lost their first zero, or account numbers that repeat."""
    amounts = _as_amounts(numbers, values, counts, role)
    if role.target or values[len(values) // 10] < 1e4 or (values != np.floor(values)).any():
        return amounts
    long = values[0] >= 1e9 and is_long_code(values) and not named_like_amount(role.name)
    return replace(amounts, personal="digits") if long or numbers_a_person(role.name, values) else amounts


def _as_amounts(numbers: Numbers, values: np.ndarray, counts: np.ndarray, role: Role) -> Learned:
    style = numbers.parsed.style if numbers.parsed else Style()
    given = role.missing.given
    guessed = () if role.key else number_placeholders(values, counts)
    placeholders = guessed if given is None else _given_numbers(given, style)
    reader = NumberReader(role.name, role.missing.among_values(), style, placeholders)
    reader = replace(reader, scale=Scale.of(values, placeholders))
    reading = reader.finish(numbers, len(values) - sum(placeholder in values for placeholder in placeholders))
    unit = " ".join(filter(None, (style.currency, style.unit))) or None
    shown = unit and len(numbers.values) - reading.missing >= FEWEST_SHOWN
    decisions = (Decision("unit", role.name, {"shown": (unit,)}, KIND_OPTION),) if shown else ()
    return Learned("number", reader, reading, decisions, unit=unit)


def _given_numbers(given: frozenset[str], style: Style) -> tuple[float, ...]:
    spellings = Cells(pa.array(sorted(given), TEXT)).distinct
    parsed = parse_numbers(spellings, spellings.among([""]), lambda: style.decimal, style)
    return tuple(sorted({float(value) for value in parsed.values[~parsed.inexact] if np.isfinite(value)}))


def _as_clock(cells: Cells, role: Role) -> Learned:
    reader = NumberReader(role.name, role.missing.among_values(), clock=True)
    reading = reader.finish(clock_numbers(cells.compact, cells.compact.among(reader.markers)))
    return Learned("number", reader, reading, (Decision("clock", role.name, option=KIND_OPTION),))


def _as_dates(cells: Cells, role: Role, conventions: Conventions, count: str | None = None) -> Learned | None:
    given = role.missing.given
    reader = DateReader(role.name, role.missing.among_values(), count=count, guess=given is None)
    dates, spellings = reader.parse(cells, conventions)
    if spellings and not role.kind and not _mostly_read(spellings, spellings.among(reader.markers), dates.stray, role):
        return None
    if given is None:
        placeholders = date_placeholders(dates.moments[spellings.codes] if spellings else dates.moments)
    else:
        days = reader.parse(Cells(pa.array(sorted(given), TEXT)), conventions)[0].moments
        placeholders = tuple(days[~np.isnat(days)])
    reader = replace(reader, order=dates.order, placeholders=placeholders, ambiguous=dates.ambiguous)
    reader = replace(reader, first_year=dates.first_year)
    decisions = (Decision("counted_dates", role.name, {"how": count}, KIND_OPTION),) if count else ()
    reason = "ambiguous_dates" if dates.ambiguous else None
    return Learned("date", reader, reader.finish(dates, spellings), decisions, reason)
