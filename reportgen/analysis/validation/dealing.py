"""Dealing whole units into parts of set sizes, with the classes in proportion.

Units are dealt in the order of their numbers, so whoever numbers them decides the draw.
"""

from collections.abc import Iterator, Sequence

import numpy as np

#: So many units of each stratum are dealt one by one, which evens out the sizes.
DEALT_SINGLY = 100
FEWEST_SAMPLED = 100


def deal(units: np.ndarray, strata: np.ndarray, shares: Sequence[float]) -> np.ndarray:
    """The part of each row."""
    sizes, wanted = np.bincount(units), np.array(shares)
    part, held = np.zeros(len(sizes), np.int8), np.zeros(len(wanted))

    def one_by_one(members: np.ndarray) -> None:
        for unit in members:
            part[unit] = np.argmin((held + sizes[unit] / 2) / wanted)
            held[part[unit]] += sizes[unit]

    large = sizes > 0.5 * wanted.min() * len(units)
    one_by_one(np.flatnonzero(large))  # first, so that the others can make up for them
    for members in _by_stratum(units, strata):
        members = members[~large[members]]
        bulk, rest = members[:-DEALT_SINGLY], members[-DEALT_SINGLY:]
        if len(bulk):
            room = np.maximum(wanted * (held.sum() + sizes[bulk].sum()) - held, 0)
            middles = sizes[bulk].cumsum() - sizes[bulk] / 2
            part[bulk] = np.searchsorted(room.cumsum()[:-1] / room.sum() * sizes[bulk].sum(), middles)
            held += np.bincount(part[bulk], sizes[bulk], len(wanted))
        one_by_one(rest[np.argsort(sizes[rest] == 1, kind="stable")])
    return part[units]


def draw(units: np.ndarray, strata: np.ndarray, most: int) -> np.ndarray:
    """Whether each row is in a sample of about `most` rows. A rare class keeps enough rows to be learned."""
    if len(units) <= most:
        return np.ones(len(units), bool)
    sizes = np.bincount(units)
    drawn = np.zeros(len(sizes), bool)
    for members in _by_stratum(units, strata):
        so_far = sizes[members].cumsum()
        drawn[members[so_far <= max(so_far[-1] * most / len(units), FEWEST_SAMPLED)]] = True
    return drawn[units]


def _by_stratum(units: np.ndarray, strata: np.ndarray) -> Iterator[np.ndarray]:
    """The units of each stratum, the rarest first. A unit belongs to the rarest one among its rows."""
    rarity = np.argsort(np.argsort(np.bincount(strata), kind="stable")).astype(np.int16)
    of_unit = np.full(units.max() + 1, len(rarity), np.int16)
    np.minimum.at(of_unit, units, rarity[strata])
    for stratum in range(len(rarity)):
        if len(members := np.flatnonzero(of_unit == stratum)):
            yield members
