"""Time that a table holds without a date: a year and a month, 202403, or 2024-Q1."""

import calendar

import numpy as np
import pandas as pd

from reportgen.reading import hints

MONTHS = {name[:3].casefold(): number for number, name in enumerate(calendar.month_name) if name}
FIRST_YEAR, LAST_YEAR = 1900, 2100
_PERIOD = r"(?i)^(?:FY ?)?(?P<year>(?:19|20)\d\d)[-_/ 年]*(?P<unit>[QHW第])(?P<number>\d\d?)(?:四半期)?$"
_PERIOD_FIRST = r"(?i)^([QHW]\d\d?)[-_/ ]+(\d{4})$"
_IN_A_YEAR = {"q": 4, "第": 4, "h": 2, "w": 53}


def years_of(frame: pd.DataFrame, name: str) -> np.ndarray | None:
    """Each row's period in years and their fractions, or None where the column holds no periods."""
    values = frame[name]
    if isinstance(values.dtype, pd.CategoricalDtype):
        return _from_labels(values)
    if values.dtype.kind != "f":
        return None
    if parts := _date_parts(frame, name):
        months = calendar_numbers(frame[parts[1]]).fillna(1).to_numpy() if len(parts) > 1 else 1
        return values.to_numpy() + (months - 1) / 12
    years = _from_digits(values)
    return years if years is not None and np.nanmax(years) // 1 > np.nanmin(years) // 1 else None


def first_days(frame: pd.DataFrame, name: str) -> tuple[tuple[str, ...], pd.Series] | None:
    """The columns that spell a day, a month or a few months, and its first day in each row. A year alone is none."""
    values, parts = frame[name], _date_parts(frame, name)
    if len(parts) > 1:
        year, month, *day = (calendar_numbers(frame[part]).to_numpy() for part in parts)
        return parts, _dates(year * 12 + month - 1, day[0] if day else 1, frame.index)
    years = _from_digits(calendar_numbers(values))
    if years is None and isinstance(values.dtype, pd.CategoricalDtype):
        years = _from_labels(values)
    if years is None or (np.abs(years * 12 - np.round(years * 12)) > 1e-6).any():  # weeks start on no month's first
        return None
    return (name,), _dates(np.round(years * 12), 1, frame.index)


def _dates(months: np.ndarray, days: np.ndarray | int, index: pd.Index) -> pd.Series:
    parts = pd.DataFrame({"year": months // 12, "month": months % 12 + 1, "day": days}, index=index)
    return pd.to_datetime(parts.dropna(), errors="coerce").reindex(index)


def _date_parts(frame: pd.DataFrame, year: str) -> tuple[str, ...]:
    """A column of years, followed by those of its month and its day as far as there are any."""
    if not (hints.names_a_year(year) and _whole_within(calendar_numbers(frame[year]), FIRST_YEAR, LAST_YEAR)):
        return ()
    parts = [year]
    for belongs, most in ((hints.is_month_of, 12), (hints.is_day_of, 31)):
        part = next((name for name in frame.columns if belongs(name, year)), None)
        if part is None or not _whole_within(calendar_numbers(frame[part]), 1, most):
            break
        parts.append(part)
    return tuple(parts)


def _from_digits(values: pd.Series) -> np.ndarray | None:
    if _whole_within(values, FIRST_YEAR * 100, LAST_YEAR * 100) and _whole_within(values % 100, 1, 12):
        return values.to_numpy() // 100 + (values.to_numpy() % 100 - 1) / 12
    return None


def calendar_numbers(values: pd.Series) -> pd.Series:
    """Numbers as they are, and labels such as "03" and "March" as numbers."""
    if values.dtype.kind == "f":
        return values
    if not isinstance(values.dtype, pd.CategoricalDtype) or len(values.cat.categories) > 62:
        return pd.Series([np.nan])
    levels = [
        float(v) if v.isdecimal() else MONTHS.get(v[:3].casefold(), np.nan) for v in map(str, values.cat.categories)
    ]
    return pd.Series(np.append(levels, np.nan)[values.cat.codes])


def _whole_within(values: pd.Series, low: int, high: int) -> bool:
    return bool(low <= values.min() and values.max() <= high and not (values % 1).any())


def _from_labels(values: pd.Series) -> np.ndarray | None:
    labels = pd.Series(values.cat.categories, dtype="str")
    if labels.empty or not any(century in labels[0] for century in ("19", "20")):
        return None
    parts = labels.str.replace(_PERIOD_FIRST, r"\2\1", regex=True).str.extract(_PERIOD)
    years = parts.year.astype(float) + (parts.number.astype(float) - 1) / parts.unit.str.lower().map(_IN_A_YEAR)
    return None if years.hasnans else np.append(years, np.nan)[values.cat.codes]
