"""What the split must respect: copies, entities and time, as the table shows them and the options allow."""

from dataclasses import dataclass, replace

import numpy as np

from reportgen.analysis.dataset import Dataset
from reportgen.analysis.validation.copies import find_copies, joined
from reportgen.analysis.validation.entities import entity_numbers, find_entity, with_codes_hidden
from reportgen.analysis.validation.hashing import lowest_in_set
from reportgen.analysis.validation.timing import Trend, find_trend
from reportgen.analysis.validation.traits import Traits, find_traits
from reportgen.columns import Column, resolve_names
from reportgen.errors import InputError
from reportgen.reading.readers import ambiguous_dates_message
from reportgen.settings import Scheme, Settings


@dataclass(frozen=True)
class Plan:
    scheme: Scheme
    group: str | None
    time: str | None
    #: What was found, whether or not the options let the split follow it.
    entity: str | None
    trend: Trend | None
    columns: tuple[Column, ...]
    #: For each row, the number of its set of copies, and of the entities and copies that the split keeps whole.
    copies: np.ndarray | None
    ties: np.ndarray | None
    traits: Traits | None


def make_plan(dataset: Dataset, keys: np.ndarray, settings: Settings) -> Plan:
    """Any of --cv, --group and --time sets the split. Without them it follows what is found."""
    group, time = _named(dataset, settings.group, "--group"), _named(dataset, settings.time, "--time")
    if time and settings.cv not in (None, "time"):
        raise InputError(f"--time validates forward, and --cv {settings.cv} does not. Leave one of them out.")
    free = not (settings.cv or group or time)

    copies = find_copies(dataset, keys)
    originals = _originals(copies, keys)
    entity = group or find_entity(dataset, keys, originals, settings)
    group = entity if free or group or settings.cv == "group" else None
    if settings.cv == "group" and not group:
        raise InputError("--cv group: no column seems to name a customer, patient or machine. Name one with --group.")
    dataset = replace(dataset, columns=tuple(with_codes_hidden(c, dataset.frame) for c in dataset.columns))
    was_used = group is not None and dataset.column(group).used
    kept = resolve_names(settings.keep, [column.name for column in dataset.columns], "--keep")
    dataset = replace(dataset, columns=tuple(_role(c, entity, group, kept) for c in dataset.columns))
    if was_used:  # it hid the copies that were filed under another entity
        copies = find_copies(dataset, keys)
    ties = tied_rows(dataset, group, copies)

    traits = None if entity else find_traits(dataset, keys, originals)
    alike = ties if group else joined(tied_rows(dataset, entity, copies), traits.sets if traits else None)
    trend = find_trend(dataset, keys, alike)
    forward = bool(time or settings.cv == "time" or (free and trend.moves and trend.dates_rows))
    unread = [c.name for c in dataset.columns if c.reason == "ambiguous_dates" and trend.column in (None, c.name)]
    if unread and not time and (forward or (free and trend.moves and trend.column is None)):
        raise InputError(f"The rows must be split by date. {ambiguous_dates_message(unread[0])}")
    if forward and not time and trend.dates_rows:
        time = trend.column
    scheme: Scheme = "time" if forward else settings.cv or ("group" if group else dataset.task.scheme)
    traits = None if forward else traits
    ties = alike if traits else ties
    return Plan(scheme, group, time, entity, trend if trend.moves else None, dataset.columns, copies, ties, traits)


def tied_rows(dataset: Dataset, entity: str | None, copies: np.ndarray | None) -> np.ndarray | None:
    if entity is None:
        return copies
    entities = entity_numbers(dataset.frame[entity])
    ties = joined(entities, copies)
    assert ties is not None
    # A stock row that many entities share would chain them into one.
    chained = np.bincount(ties).max() > max(0.3 * len(ties), 3 * np.bincount(entities).max())
    return entities if chained else ties


def _named(dataset: Dataset, given: str | None, option: str) -> str | None:
    if given is None:
        return None
    names = resolve_names([given], [column.name for column in dataset.columns], option)
    if len(names) > 1 or names[0] == dataset.target:
        raise InputError(f"{option} takes one column other than the target, not {given!r}.")
    if dataset.column(names[0]).reason == "ambiguous_dates":
        raise InputError(f"{option}: {ambiguous_dates_message(names[0])}")
    if dataset.frame[names[0]].isna().all():
        raise InputError(f"{option}: {names[0]!r} is empty in every row. Name another column.")
    return names[0]


def _originals(copies: np.ndarray | None, keys: np.ndarray) -> np.ndarray:
    if copies is None:
        return np.arange(len(keys))
    return np.flatnonzero(keys == lowest_in_set(copies, keys))


def _role(column: Column, entity: str | None, group: str | None, kept: tuple[str, ...]) -> Column:
    if column.name != entity:
        return column
    left_out = column.name == group and column.reason in (None, "identifier") and column.name not in kept
    return replace(column, private=True, reason="entity" if left_out else column.reason)
