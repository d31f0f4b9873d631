"""Readers turn a column's cells into typed values, by what was learned about that column."""

from dataclasses import dataclass, field
from functools import partial
from typing import Any, Protocol

import numpy as np
import pandas as pd
import pyarrow as pa

from reportgen.columns import FEWEST_SHOWN, Decision
from reportgen.errors import InputError
from reportgen.reading.cells import Cells, Spellings, blank_out, text_series
from reportgen.reading.conventions import Conventions
from reportgen.reading.counted import count_of_time, from_count
from reportgen.reading.dates import Dates, parse_clocks, parse_dates, written_days
from reportgen.reading.days import FIRST_YEAR
from reportgen.reading.missing import impossible_dates, marker_decisions
from reportgen.reading.numbers import Parsed, Scale, Style, as_percent, parse_numbers, parse_plain
from reportgen.reading.personal import is_remark

LARGEST = float(np.finfo(np.float32).max)
OTHER_MARK = "?"
KIND_OPTION = "[columns] kind"


@dataclass(frozen=True)
class Reading:
    values: Any
    missing: int
    distinct: int
    decisions: list[Decision] = field(default_factory=list)
    #: Placeholders, bounds and stray text, in the rows that had them.
    marks: pd.Categorical | None = None


class Reader(Protocol):
    def read(self, cells: Cells, conventions: Conventions) -> Reading: ...


@dataclass(frozen=True)
class NestedReader:
    def read(self, cells: Cells, conventions: Conventions) -> Reading:
        return Reading(text_series(pa.nulls(len(cells), pa.large_string())), cells.array.null_count, 0)


@dataclass(frozen=True)
class TextReader:
    markers: frozenset[str]
    is_id: bool = False

    def read(self, cells: Cells, conventions: Conventions) -> Reading:
        if self.is_id and cells.is_integer and not cells.array.null_count:
            values = cells.as_typed()
            return Reading(values, 0, count_distinct(values.to_numpy()))
        spellings = cells.distinct
        gaps = spellings.among(self.markers)
        values = text_series(blank_out(spellings.texts, gaps).take(spellings.codes))
        return Reading(values, spellings.rows(gaps), int((~gaps).sum()))


@dataclass(frozen=True)
class Numbers:
    """A value for each row. `parsed` and `spellings` are there where the source held text."""

    values: np.ndarray
    parsed: Parsed | None = None
    spellings: Spellings | None = None


def stored_numbers(cells: Cells) -> Numbers:
    return Numbers(np.array(cells.array.to_numpy(zero_copy_only=False), np.float64))


def written_numbers(spellings: Spellings, parsed: Parsed) -> Numbers:
    return Numbers(spellings.spread(parsed.values), parsed, spellings)


def clock_numbers(spellings: Spellings, gaps: np.ndarray) -> Numbers:
    hours = np.where(gaps, np.nan, parse_clocks(spellings))
    return written_numbers(spellings, Parsed(hours, np.isnan(hours) & ~gaps, np.zeros(len(gaps), bool)))


@dataclass(frozen=True)
class NumberReader:
    name: str
    markers: frozenset[str]
    style: Style = field(default_factory=Style)
    placeholders: tuple[float, ...] = ()
    clock: bool = False
    scale: Scale | None = None

    def read(self, cells: Cells, conventions: Conventions) -> Reading:
        return self.finish(self.parse(cells, conventions))

    def parse(self, cells: Cells, conventions: Conventions) -> Numbers:
        if cells.is_number:
            return Numbers(as_percent(stored_numbers(cells).values, self.style))
        spellings = cells.compact
        gaps = spellings.among(self.markers)
        if self.clock:
            return clock_numbers(spellings, gaps)
        plain = None if self.style.large_percent else parse_plain(spellings, gaps)
        parsed = plain or parse_numbers(spellings, gaps, lambda: conventions.decimal, self.style)
        if parsed.assumed and self.scale and not conventions.given_decimal:
            mark = "comma" if parsed.style.decimal == "point" else "point"
            other = parse_numbers(spellings, gaps, lambda: mark, self.style)
            parsed = other if self.scale.fitting(other.values) > 2 * self.scale.fitting(parsed.values) else parsed
        return written_numbers(spellings, parsed)

    def finish(self, numbers: Numbers, distinct: int | None = None) -> Reading:
        """Takes over `numbers.values`."""
        values, marks = numbers.values, _Marks(self.name, len(numbers.values))
        if numbers.parsed and numbers.spellings:
            marks.decisions += self._describe(numbers.parsed, numbers.spellings)
            marks.add_texts("bounds", numbers.spellings, numbers.parsed.inexact, fewest=1)
            marks.add_texts("stray", numbers.spellings, numbers.parsed.stray)
        values[marks.add("infinite", (values > LARGEST) | (values < -LARGEST), "∞")] = np.nan
        for placeholder in self.placeholders:
            values[marks.add("placeholder", values == placeholder, f"{placeholder:.15g}")] = np.nan
        if distinct is None:
            distinct = count_distinct(values)
        return Reading(values, int(np.isnan(values).sum()), distinct, marks.decisions, marks.column())

    def _describe(self, parsed: Parsed, spellings: Spellings) -> list[Decision]:
        decisions = marker_decisions(self.name, spellings, self.markers) if parsed.marked else []
        if parsed.assumed:
            decisions.append(Decision("decimal_assumed", self.name, {"mark": parsed.style.decimal}, "--decimal"))
        elif parsed.style.decimal == "comma":
            decisions.append(Decision("decimal_comma", self.name))
        if parsed.style.minus:
            decisions.append(Decision("signs", self.name, {"minus": parsed.style.minus}))
        if parsed.converted:
            decisions.append(Decision("converted", self.name, {"units": parsed.converted}, KIND_OPTION))
        if parsed.fractions:
            decisions.append(Decision("fractions", self.name))
        return decisions


@dataclass(frozen=True)
class DateReader:
    name: str
    markers: frozenset[str]
    order: str | None = None
    #: How numbers stand for dates, where they do.
    count: str | None = None
    placeholders: tuple[np.datetime64, ...] = ()
    ambiguous: bool = False
    #: Whether dates such as 9999-12-31 are set aside.
    guess: bool = True
    first_year: int = FIRST_YEAR

    def read(self, cells: Cells, conventions: Conventions) -> Reading:
        dates, spellings = self.parse(cells, conventions)
        if dates.ambiguous and not self.ambiguous:
            raise InputError(ambiguous_dates_message(self.name))
        return self.finish(dates, spellings)

    def parse(self, cells: Cells, conventions: Conventions) -> tuple[Dates, Spellings | None]:
        if cells.is_date:
            return Dates(cells.array.to_numpy(zero_copy_only=False).copy(), np.zeros(0, bool)), None
        spellings = cells.compact
        gaps = spellings.among(self.markers)
        if (parsed := parse_plain(spellings, gaps)) and (count := self._count(parsed.values)):
            moments = from_count(parsed.values, count)
            return Dates(moments, np.isnat(moments) & ~gaps), spellings
        prefer = partial(self._preferred_order, conventions)
        return parse_dates(spellings, gaps, prefer, self.name, self.first_year), spellings

    def _count(self, values: np.ndarray) -> str | None:
        """A spreadsheet may have turned this file's dates into serial numbers."""
        known = np.unique(values[np.isfinite(values)])
        return (count_of_time("date", known) if len(known) else None) or self.count

    def _preferred_order(self, conventions: Conventions) -> str | None:
        return conventions.date_order or self.order

    def finish(self, dates: Dates, spellings: Spellings | None) -> Reading:
        moments = dates.moments if spellings is None else spellings.spread(dates.moments)
        marks = _Marks(self.name, len(moments))
        if spellings is not None:
            if dates.ambiguous:
                gaps = spellings.among(self.markers)
                decision = Decision("ambiguous_dates", self.name, option="--date-order")
                days = written_days(spellings, gaps)  # to tell whether the split needs them
                codes = days.indices.fill_null(-1).to_numpy()[spellings.codes]
                written = marks_column(codes, days.dictionary.to_pylist())
                return Reading(moments, spellings.rows(gaps), int((~gaps).sum()), [decision], written)
            marks.decisions += marker_decisions(self.name, spellings, self.markers)
            marks.add_texts("stray_dates", spellings, dates.stray)
        if dates.order:
            marks.decisions.append(Decision("date_order", self.name, {"order": dates.order}, "--date-order"))
        if dates.zoned:
            marks.decisions.append(Decision("local_time", self.name))
        if dates.first_year != FIRST_YEAR:
            years = {"first": dates.first_year, "last": dates.first_year + 99}
            marks.decisions.append(Decision("century", self.name, years))
        for day in self.placeholders:
            moments[marks.add("placeholder", moments == day, str(day)[:10])] = np.datetime64("NaT")
        if self.guess:
            moments[marks.add("impossible_dates", impossible_dates(moments), OTHER_MARK)] = np.datetime64("NaT")
        known = moments[~np.isnat(moments)]
        distinct = count_distinct(known.view(np.int64))
        return Reading(moments, len(moments) - len(known), distinct, marks.decisions, marks.column())


def ambiguous_dates_message(name: str) -> str:
    return (
        f"The dates in {name!r} can be read day first or month first, and nothing in the file decides. "
        "Add --date-order dmy, mdy or ymd."
    )


def count_distinct(values: np.ndarray) -> int:
    ordered = np.sort(values)
    return int((ordered[1:] > ordered[:-1]).sum()) + int(len(ordered) > 0 and ordered[0] == ordered[0])


class _Marks:
    """Collects the rows whose cell was not an exact value, with a decision for each cause."""

    def __init__(self, name: str, rows: int) -> None:
        self.name, self.rows = name, rows
        self.decisions: list[Decision] = []
        self._labels: dict[str, int] = {}
        self._codes: np.ndarray | None = None

    def add(self, code: str, rows: np.ndarray, label: str) -> np.ndarray:
        if count := int(rows.sum()):
            self._set(rows, self._position(label))
            shown = (label,) if count >= FEWEST_SHOWN and code == "placeholder" else ()
            option = None if code == "infinite" else "--missing"
            self.decisions.append(Decision(code, self.name, {"count": count, "shown": shown}, option))
        return rows

    def add_texts(self, code: str, spellings: Spellings, chosen: np.ndarray, fewest: int = FEWEST_SHOWN) -> None:
        if not chosen.any():
            return
        rows = chosen[spellings.codes]
        texts = text_series(spellings.texts.take(spellings.codes[rows]))
        counts = texts.value_counts(sort=False)
        common = counts[counts >= fewest].nlargest(50).index
        kept = [text for text in common if code == "bounds" or not is_remark(text)]
        labels = texts.where(texts.isin(kept), OTHER_MARK)
        self._set(rows, labels.map({label: self._position(label) for label in sorted(labels.unique())}).to_numpy())
        self.decisions.append(Decision(code, self.name, {"count": len(texts)}, KIND_OPTION))

    def column(self) -> pd.Categorical | None:
        return None if self._codes is None else marks_column(self._codes, list(self._labels))

    def _position(self, label: str) -> int:
        return self._labels.setdefault(label, len(self._labels))

    def _set(self, rows: np.ndarray, positions: Any) -> None:
        if self._codes is None:
            self._codes = np.full(self.rows, -1, np.int16)
        self._codes[rows] = positions


def marks_column(codes: np.ndarray, labels: list[str]) -> pd.Categorical:
    return pd.Categorical.from_codes(codes, categories=pd.Index(labels, dtype="str"))
