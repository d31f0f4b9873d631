"""Rows to be scored whose values the model never met, as after a change of units, codes or export."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from reportgen.analysis.checks.fit import COMPARED_ROWS, NOTABLE_SHARE
from reportgen.analysis.dataset import Dataset, Split
from reportgen.columns import Column
from reportgen.findings import Finding
from reportgen.uncertainty import sample_of, wilson

#: How much larger the share of such values must be than among the test rows.
MORE_FOREIGN = 0.4


def check_listed_rows(
    rows: pd.DataFrame, dataset: Dataset, split: Split, shares: Mapping[str, float]
) -> tuple[Finding, ...]:
    """A list may be warmer or colder than the test rows. Only values outside the model's experience count."""
    train, test, listed = (sample_of(one, COMPARED_ROWS, 0) for one in (split.train, split.test, np.arange(len(rows))))

    def is_foreign(column: Column) -> bool:
        known = dataset.frame[column.name]
        usual, now = (
            _foreign(values, known.iloc[train], column).mean()
            for values in (known.iloc[test], rows[column.name].iloc[listed])
        )
        return bool(wilson(now, len(listed)).low - usual >= MORE_FOREIGN)

    names = [c.name for c in dataset.features if c.recipe is None and shares.get(c.name) and is_foreign(c)]
    share = sum(shares[name] for name in names)
    if share < NOTABLE_SHARE:
        return ()
    names.sort(key=lambda name: -shares[name])
    return (Finding("list_unlike_training", "warning", tuple(names), {"share": share}),)


def _foreign(values: pd.Series, known: pd.Series, column: Column) -> pd.Series:
    if column.kind == "number":
        return ~values.between(*known.quantile([0.001, 0.999]))
    if column.kind in ("date", "text"):  # new rows have new dates and new sentences
        return values.isna()
    return ~values.isin(known.dropna().unique())
