"""What ties rows together, and the ways of cutting them in two or into folds."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from reportgen.analysis.dataset import Fold
from reportgen.analysis.validation.counting import as_numbers, is_ordered
from reportgen.analysis.validation.dealing import deal, draw
from reportgen.analysis.validation.hashing import lowest_in_set, scramble
from reportgen.errors import InputError
from reportgen.reading.periods import years_of

#: Under this many units, a sample of whole units would stand for the table badly.
FEWEST_UNITS_SAMPLED = 200


@dataclass(frozen=True)
class Layout:
    """Each array has an entry for every row of the dataset."""

    #: The entity or set of copies, numbered in the seed's random order.
    units: np.ndarray
    strata: np.ndarray
    #: The row's place in time, for a forward split.
    moments: np.ndarray | None = None

    def parts(self, rows: np.ndarray, shares: list[float], stratified: bool = True) -> np.ndarray:
        return deal(self.units[rows], self.strata[rows] * stratified, shares)

    def hold_out(self, rows: np.ndarray, share: float) -> Fold:
        if self.moments is None:
            held = self.parts(rows, [1 - share, share]) == 1
            return Fold(rows[~held], rows[held])
        # Entities that span the cut lose rows, so the cut moves back until the shares are right again.
        for later in np.linspace(share, max(share, _held_entities(share)), 5):
            late = self.moments[rows] >= _cuts(self.moments[rows], np.array([1 - later]))[0]
            fold = self._apart(rows[~late], rows[late], share, 0)
            if len(fold.valid) >= 0.9 * share * (len(fold.train) + len(fold.valid)) or _whole(fold, rows):
                break
        return fold

    def forward_folds(self, rows: np.ndarray, folds: int) -> tuple[Fold, ...]:
        assert self.moments is not None
        moments = self.moments[rows]
        period = np.searchsorted(np.unique(_cuts(moments, np.arange(1, folds + 1) / (folds + 1))), moments, "right")
        return tuple(
            self._apart(rows[period < now], rows[period == now], 1 / folds, now) for now in range(1, period.max() + 1)
        )

    def _apart(self, before: np.ndarray, after: np.ndarray, share: float, salt: int) -> Fold:
        """A unit with rows on both sides of a cut in time keeps those on one side and loses the others."""
        early, late = (np.bincount(self.units[side], minlength=len(self.units)) > 0 for side in (before, after))
        spanning = np.flatnonzero(early & late)
        spanning = spanning[np.argsort(scramble(spanning, salt))]
        held = round(len(spanning) * _held_entities(share))
        early[spanning[:held]], late[spanning[held:]] = False, False
        return Fold(before[early[self.units[before]]], after[late[self.units[after]]])

    def sample(self, rows: np.ndarray, most: int, keys: np.ndarray) -> np.ndarray:
        """About `most` rows, as whole units unless those are few and large."""
        if len(rows) <= most:
            return rows
        drawn = rows[draw(self.units[rows], self.strata[rows], most)]
        if len(np.unique(self.units[drawn])) >= FEWEST_UNITS_SAMPLED and len(drawn) >= 0.8 * most:
            return drawn
        return rows[draw(np.argsort(np.argsort(keys[rows])), self.strata[rows], most)]


def _whole(fold: Fold, rows: np.ndarray) -> bool:
    return len(fold.train) + len(fold.valid) == len(rows)


def _held_entities(share: float) -> float:
    """Holding out this share of both the entities and the time leaves `share` of the kept rows held out."""
    return float(share**0.5 / (share**0.5 + (1 - share) ** 0.5))


def _cuts(moments: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """The moments before which lie, as nearly as ties allow, those shares of the rows."""
    ordered = np.sort(moments)
    starts = np.flatnonzero(ordered[1:] != ordered[:-1]) + 1
    if not len(starts):
        return np.full(len(shares), np.inf)
    return ordered[[starts[np.abs(starts - share * len(ordered)).argmin()] for share in shares]]


def moments_of(frame: pd.DataFrame, time: str | None, copies: np.ndarray | None) -> np.ndarray:
    """By a column, or else by the order of the rows. A gap counts as earliest, and a copy as early as its first."""
    moments = np.arange(len(frame), dtype=float) if time is None else _in_order(frame, time)
    moments = np.where(np.isnan(moments), -np.inf, moments)
    return moments if copies is None else lowest_in_set(copies, moments)


def _in_order(frame: pd.DataFrame, time: str) -> np.ndarray:
    values, years = frame[time], years_of(frame, time)
    if years is not None:
        return years
    if is_ordered(values):
        return as_numbers(values)
    level, levels = pd.factorize(values)
    labels = pd.Series(levels.astype("str"))
    places = pd.to_numeric(labels, errors="coerce")
    if places.hasnans:
        if labels.str.len().nunique() > 1 or not labels.str.match(r"\D*(19|20)\d\d").all():
            raise InputError(
                f"--time: the values of {values.name!r} have no order in time. "
                "Name a column of dates, numbers, or periods that start with the year, such as 2024-Q1."
            )
        places = labels.rank()
    return np.append(places.to_numpy(float), np.nan)[level]
