"""Round numbers for bins and axes."""

import math

import numpy as np


def round_step(rough: float) -> float:
    """The smallest of 1, 2, 5, 10, 20, ... (at any power of ten) that is at least `rough`."""
    power = 10.0 ** math.floor(math.log10(rough))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough * (1 - 1e-9))


def round_edges(low: float, high: float, most: int, whole: bool = False) -> np.ndarray:
    """About `most` equal steps, or fewer, between round numbers that enclose low and high."""
    span = high - low if high - low > 1e-9 * max(abs(low), abs(high), 1e-300) else max(abs(low) / 10, 1.0)
    step = max(round_step(span / most), 1.0 if whole else 0.0)
    first = math.floor(low / step + 1e-9)
    return tidy(np.arange(first, max(math.ceil(high / step - 1e-9), first + 1) + 1) * step)


def tidy(values: np.ndarray, digits: int = 14) -> np.ndarray:
    """To so many significant digits: 0.30000000000000004 becomes 0.3."""
    return np.array([float(f"{value:.{digits}g}") + 0.0 for value in values])
