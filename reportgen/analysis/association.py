"""How much a column alone says about an outcome, by binning and counting."""

from dataclasses import dataclass

import numpy as np
from scipy.special import fdtrc


@dataclass(frozen=True)
class Association:
    #: The share of the variance that the groups explain, less what chance would (epsilon squared).
    share: float
    p_value: float
    #: The output that the groups move most.
    output: int


def bin_codes(values: np.ndarray, bins: int = 10) -> np.ndarray:
    """About equal groups, with the gaps in one of their own."""
    known = np.sort(values[~np.isnan(values)])
    cuts = np.unique(known[(np.arange(1, bins) * len(known)) // bins]) if len(known) else known
    # A value that is a cut gets its own group, or a column that is mostly zero would have just one.
    codes = np.searchsorted(cuts, values, "left") + np.searchsorted(cuts, values, "right") * (len(cuts) < bins - 1)
    return np.where(np.isnan(values), 2 * bins, codes)


def explained_share(codes: np.ndarray, outcomes: np.ndarray) -> Association:
    counts, centred = np.bincount(codes), outcomes - outcomes.mean(axis=0)
    between = np.array([(np.bincount(codes, column) ** 2 / np.maximum(counts, 1)).sum() for column in centred.T])
    total, groups = (centred**2).sum(axis=0), np.count_nonzero(counts)
    if groups < 2 or groups >= len(codes) or not total.any():
        return Association(0.0, 1.0, 0)
    noise = np.maximum(total - between, 1e-12 * total.max()) / (len(codes) - groups)
    beyond = between - (groups - 1) * noise
    output = int(beyond.argmax())
    p_value = fdtrc(groups - 1, len(codes) - groups, between[output] / (groups - 1) / noise[output]) * len(total)
    return Association(float(beyond.sum() / total.sum()), float(min(p_value, 1)), output)
