"""Time that a table holds without a date: a year and a month, 202403, or 2024-Q1."""

import calendar

import numpy as np
import pandas as pd

from reportgen.analysis.validation import hints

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
    if _whole_within(values, FIRST_YEAR, LAST_YEAR) and hints.names_a_year(name):
        month = next((calendar_numbers(frame[c]) for c in frame.columns if hints.is_month_of(c, name)), None)
        months = month.fillna(1).to_numpy() if month is not None and _whole_within(month, 1, 12) else 1
        return values.to_numpy() + (months - 1) / 12
    if _whole_within(values, FIRST_YEAR * 100, LAST_YEAR * 100) and _whole_within(values % 100, 1, 12):
        years = values.to_numpy() // 100
        return years + (values.to_numpy() % 100 - 1) / 12 if np.nanmax(years) > np.nanmin(years) else None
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
