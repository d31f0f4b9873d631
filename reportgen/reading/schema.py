"""What each column means, learned once and replayed on other rows."""

from dataclasses import dataclass

import pandas as pd

from reportgen.columns import Column


@dataclass(frozen=True)
class Schema:
    columns: tuple[Column, ...]

    def apply(self, raw: pd.DataFrame) -> pd.DataFrame:
        raw = raw.rename(columns=str).reset_index(drop=True)
        return pd.DataFrame({c.name: _convert(raw[c.name], c.kind) for c in self.columns if c.name in raw})


def _convert(cells: pd.Series, kind: str) -> pd.Series:
    if kind == "number":
        return pd.to_numeric(cells, errors="coerce").astype("float64")
    if kind == "date":
        return pd.to_datetime(cells, errors="coerce", format="ISO8601")
    text = cells.astype("str")
    return text if kind in ("id", "text") else text.str.removesuffix(".0").astype("category")


def learn(name: str, cells: pd.Series) -> Column:
    filled = cells.dropna()
    distinct, missing = filled.nunique(), len(cells) - len(filled)
    if distinct == 0:
        return Column(name, "empty", missing, 0, reason="empty")
    if distinct == 1 and not missing:
        return Column(name, "constant", 0, 1, reason="constant")
    if distinct == 2 and set(filled.astype("str").str.lower()) <= {"0", "1", "yes", "no", "true", "false"}:
        return Column(name, "boolean", missing, 2)
    if pd.api.types.is_numeric_dtype(cells):
        serial = cells.dtype.kind == "i" and distinct == len(cells) and cells.max() - cells.min() < 2.1 * distinct
        return Column(name, "id" if serial else "number", missing, distinct, reason="identifier" if serial else None)
    if cells.dtype.kind == "M" or filled.astype("str").str.match(r"\d{4}-\d\d-\d\d").all():
        return Column(name, "date", missing, distinct)
    if distinct > len(filled) / 2 and filled.astype("str").str.count(" ").mean() >= 2:
        return Column(name, "text", missing, distinct)
    if distinct == len(filled):
        return Column(name, "id", missing, distinct, reason="identifier")
    return Column(name, "category", missing, distinct)
