"""A target that is the total of neighbouring columns, however many they are and however few the rows."""

import numpy as np

from reportgen.analysis.checks.sums import SPARE_ROWS, rounding_step
from reportgen.analysis.validation.counting import beyond_commonest

MOST_ROWS = 200
#: Subtotals that stand among their parts count everything again.
TIMES_COUNTED = (1, 2, 3)
#: A total typed over by hand, or a part added later, spoils a few rows.
AGREEING = 0.9


def find_total(numbers: np.ndarray, y: np.ndarray) -> tuple[int, ...]:
    """The places of the parts. A blank part counts as 0."""
    parts, y = np.nan_to_num(numbers[:MOST_ROWS]), y[:MOST_ROWS]
    if parts.shape[1] < 2 or beyond_commonest(y) < 2 * SPARE_ROWS:
        return ()
    values, counts = np.unique(y, return_counts=True)
    parts, y = parts[y != values[counts.argmax()]], y[y != values[counts.argmax()]]
    running, places = np.pad(parts.cumsum(axis=1), ((0, 0), (1, 0))), np.arange(parts.shape[1] + 1)
    length = places[None, :] - places[:, None]
    # Rounding errors add up as the square root of their number.
    slack = min(rounding_step(y), 0.002 * y.std()) * np.sqrt(np.abs(length)) + 1e-9 * y.std()
    for times in TIMES_COUNTED:
        first_rows = sum(np.abs(running[row] - running[row, :, None] - times * y[row]) <= slack for row in range(5))
        for start, end in sorted(np.argwhere((first_rows >= 3) & (length > times)).tolist(), key=np.ptp)[:20]:
            if np.mean(np.abs(running[:, end] - running[:, start] - times * y) <= slack[start, end]) >= AGREEING:
                return _if_no_copy(parts, y, range(start, end))
    return ()


def _if_no_copy(parts: np.ndarray, y: np.ndarray, run: range) -> tuple[int, ...]:
    """A list price that is mostly the price paid does not make its neighbours parts."""
    return () if (parts[:, run] == y[:, None]).mean(axis=0).max() > 0.5 else tuple(run)
