"""Finding the column that names a customer, patient or machine with several rows.

No single sign tells an entity from a category with many levels, so the signs are added up.
"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from reportgen.analysis.dataset import Dataset
from reportgen.analysis.validation.counting import as_numbers, is_ordered, ranked
from reportgen.analysis.validation.hashing import hash_rows, hash_values, lowest
from reportgen.analysis.validation.likeness import Pairs, outcome_likeness, runs_smoothly
from reportgen.columns import Column
from reportgen.reading import hints
from reportgen.reading.periods import years_of
from reportgen.settings import Settings

SAMPLE = 20_000
FEWEST_ENTITIES = 10
FEWEST_REPEATED = 5
MOST_TRAITS = 60
MOST_CANDIDATES = 20
#: Up to this many rows for each value, there is little to learn about a value except to recognise it.
FEW_ROWS_EACH = 12
ENOUGH_SIGNS = 3
NO_ENTITY = ("target", "other_target", "predictions", "nested")


@dataclass(frozen=True)
class Candidate:
    column: Column
    #: A sample of the rows that have a value, in a random order, and the number of each one's value.
    rows: np.ndarray
    level: np.ndarray
    coded: bool
    named: bool


@dataclass(frozen=True)
class Profile:
    """The other columns that stay with a candidate's value."""

    #: How many measures hardly change (an age), and how many change less than usual (a sensor's reading).
    steady: int
    similar: int
    #: Whether it fixes several categories that do not follow from each other.
    crossed: bool
    #: Whether it has one row for each of a few periods.
    panel: bool


def find_entity(dataset: Dataset, keys: np.ndarray, originals: np.ndarray, settings: Settings) -> str | None:
    """`originals` are the rows that are left when each set of copies counts once."""
    sample = originals[lowest(keys[originals], SAMPLE)]
    candidates = [
        candidate
        for column in dataset.columns
        if _may_name_entities(column)
        and (candidate := _candidate(dataset.frame[column.name], column, sample, originals, keys, settings))
        and (candidate.named or years_of(dataset.frame, column.name) is None)
    ]
    candidates.sort(key=lambda c: (not c.named, c.column.kind == "number", _sparseness(dataset, c)))
    judged = [(candidate, _signs(dataset, candidate)) for candidate in candidates[:MOST_CANDIDATES]]
    for proven in (candidate for candidate, signs in judged if signs >= ENOUGH_SIGNS):
        # A patient's age or a store's size can show more signs than the code that it belongs to.
        owner, signs = next(((c, n) for c, n in judged if _is_trait(dataset, proven, of=c)), (proven, ENOUGH_SIGNS))
        if owner is proven or (signs >= ENOUGH_SIGNS - 1 and not hints.names_a_category(owner.column.name)):
            return _widest(dataset, owner, [c for c, n in judged if n >= ENOUGH_SIGNS]).column.name
    return None


def _widest(dataset: Dataset, entity: Candidate, proven: list[Candidate]) -> Candidate:
    """Keeping each patient whole keeps each of their visits whole too, and the reverse does not."""
    for other in proven:
        column = other.column
        wider = 30 <= column.distinct < entity.column.distinct and not hints.names_a_category(column.name)
        if wider and other.coded and column.kind != "number" and not entity.named and _fixes(dataset, entity, column):
            entity = other
    return entity


def _fixes(dataset: Dataset, candidate: Candidate, column: Column) -> bool:
    return dataset.frame[column.name].iloc[candidate.rows].groupby(candidate.level).nunique().max() <= 1


def _is_trait(dataset: Dataset, trait: Candidate, of: Candidate) -> bool:
    if trait.named or trait.column.kind != "number":
        return False
    finer = of.column.distinct > trait.column.distinct
    likelier = finer or _sparseness(dataset, of) < _sparseness(dataset, trait)
    return likelier and _fixes(dataset, of, trait.column)


def with_codes_hidden(column: Column, frame: pd.DataFrame) -> Column:
    """Codes that stand for a person or for a handful of rows identify, whether or not the split follows them."""
    if column.kind != "category" or column.private or column.reason == "target" or column.distinct < FEWEST_ENTITIES:
        return column
    levels = pd.Series(frame[column.name].cat.categories[:1000], dtype="str")
    coded = levels.str.contains(r"\d").mean() > 0.9 and _text_form(levels) == "code"
    coded |= levels.str.contains(r"\d{4}").mean() > 0.8  # serial numbers from several systems
    few_each = column.distinct >= 30 and len(frame) - column.missing <= FEW_ROWS_EACH * column.distinct
    unnamed = few_each and not hints.names_a_category(column.name) and years_of(frame, column.name) is None
    return replace(column, private=bool(coded and (unnamed or hints.names_an_entity(column.name))))


def entity_numbers(values: pd.Series) -> np.ndarray:
    """A number for each value. A row without one is an entity of its own."""
    numbers = pd.factorize(values)[0]
    blank = numbers < 0
    numbers[blank] = numbers.max() + 1 + np.arange(blank.sum())
    return numbers


def _may_name_entities(column: Column) -> bool:
    typed = column.kind in ("id", "category", "number", "text") and column.distinct >= FEWEST_ENTITIES
    return typed and column.reason not in NO_ENTITY and column.recipe is None


def _candidate(
    values: pd.Series, column: Column, sample: np.ndarray, originals: np.ndarray, keys: np.ndarray, settings: Settings
) -> Candidate | None:
    seen = values.iloc[sample].dropna()
    distinct = seen.drop_duplicates()
    if len(seen) < len(sample) / 2 or len(distinct) < FEWEST_ENTITIES:
        return None
    quantity = column.kind == "number"
    named = column.name in settings.id or hints.names_an_entity(column.name)
    named &= not quantity or column.name in settings.id or hints.names_a_code(column.name)
    form = _number_form(seen.to_numpy(float), named) if quantity else _text_form(distinct.iloc[:1000].astype("str"))
    if form is None and not named:
        return None
    rows = seen.index.to_numpy()
    if len(originals) > len(sample) and len(distinct) > len(seen) / 4:
        # A sample of rows would seldom hold two of one entity, so sample the values.
        rows = originals[values.notna().to_numpy()[originals]]
        rows = rows[lowest(hash_values(values)[rows], SAMPLE)]
        rows = rows[np.argsort(keys[rows])]
    level = pd.factorize(values.iloc[rows], sort=quantity)[0]
    sizes = np.bincount(level)
    if (sizes > 1).sum() < FEWEST_REPEATED or sizes.max() > 0.3 * len(rows):
        return None
    return Candidate(column, rows, level, form == "code", named)


def _number_form(numbers: np.ndarray, named: bool) -> str | None:
    """Codes are whole, and are spread evenly, used about equally or of one number of digits. Amounts thin out."""
    if (numbers % 1 != 0).any() or numbers.min() < 0:
        return None
    ordered, sizes = np.unique(numbers, return_counts=True)
    uneven = np.abs((ordered - ordered[0]) / np.ptp(ordered) - np.linspace(0, 1, len(ordered))).max()
    one_width = len(str(int(ordered[0]))) == len(str(int(ordered[-1]))) >= 6
    equally = sizes.max() <= 2.5 * sizes.mean()
    return "code" if named or one_width or equally or uneven < 0.05 + 1.5 / len(ordered) ** 0.5 else None


def _text_form(distinct: pd.Series) -> str | None:
    """Codes come from one system and so have one shape. Names are words. Anything else is neither."""
    if distinct.str.contains("@", regex=False).mean() > 0.9:
        return "code"
    if distinct.str.count(" ").mean() > 3:
        return None
    shapes = distinct.str.replace(r"[^0-9]+", "a", regex=True).str.replace(r"[0-9]+", "0", regex=True)
    lengths = distinct.str.len()
    one_length = lengths.value_counts().iloc[0] >= 0.9 * len(distinct) and lengths.median() >= 4
    if (shapes == "a").mean() >= 0.9:
        return "code" if one_length else "words"
    return "code" if one_length or shapes.value_counts().iloc[0] >= 0.9 * len(distinct) else None


def _sparseness(dataset: Dataset, candidate: Candidate) -> float:
    """Orders numbers by how far they are from counting up, and other values from the most levels down."""
    levels = candidate.level.max() + 1
    if candidate.column.kind != "number":
        return -float(levels)
    return float(np.ptp(dataset.frame[candidate.column.name].to_numpy()[candidate.rows]) / levels)


def _signs(dataset: Dataset, candidate: Candidate) -> float:
    pairs, levels = Pairs(candidate.level), int(candidate.level.max()) + 1
    outcome = _outcome_likeness(dataset, candidate)
    profile, few_each = _profile(dataset, candidate, pairs), len(candidate.rows) <= FEW_ROWS_EACH * levels
    # Rows of a named place are similar in many ways, and the same in few.
    measures = profile.steady + (profile.similar / 2 if candidate.coded else min(profile.similar / 4, 0.5))
    signs = min(measures, 2) + profile.crossed + (outcome >= 0.1) + (outcome >= (0.25 if few_each else 0.5))
    signs += 2 * (profile.panel and _may_head_a_panel(dataset, candidate))
    if candidate.named:
        return signs + 2 + (candidate.coded and levels >= 30) + few_each
    for_it = candidate.coded and (few_each or profile.steady > 0 or outcome >= 0.85)
    against = (levels < 30) + (levels < 15) + (1.5 if few_each else 2.5) * hints.names_a_category(candidate.column.name)
    return signs + for_it - against - (0 if candidate.coded or few_each else 2)


def _may_head_a_panel(dataset: Dataset, candidate: Candidate) -> bool:
    """Stores also have a row for each month, and an experiment's doses one for each temperature."""
    column, outcomes = candidate.column, ranked(dataset.task.outcomes(dataset.y[candidate.rows]))
    grid = column.kind == "number" and runs_smoothly(candidate.level, outcomes)
    return not (grid or hints.names_a_category(column.name))


def _outcome_likeness(dataset: Dataset, candidate: Candidate) -> float:
    """Among the values that repeat, since the others would only drown them."""
    repeats = np.bincount(candidate.level)[candidate.level] > 1
    level, y = np.unique(candidate.level[repeats], return_inverse=True)[1], dataset.y[candidate.rows[repeats]]
    return outcome_likeness(level, ranked(dataset.task.outcomes(y))) if np.ptp(y) else 0.0


def _profile(dataset: Dataset, candidate: Candidate, pairs: Pairs) -> Profile:
    others = [
        c for c in dataset.features if c != candidate.column and c.kind in ("number", "date", "category", "boolean")
    ]
    others = [c for c in others if not hints.names_a_coordinate(c.name)]  # a place has those too
    others = sorted(others, key=lambda column: -column.distinct)[:MOST_TRAITS]
    frame = dataset.frame[[column.name for column in others]].iloc[candidate.rows]
    steady, similar, fixed, panel = 0, 0, [], False
    for column in others:
        values = frame[column.name]
        numbers = as_numbers(values)
        likeness = pairs.likeness(numbers, is_ordered(values))
        panel |= is_ordered(values) and column.distinct < candidate.column.distinct and pairs.never_agree(numbers)
        if is_ordered(values) and column.distinct >= 10:
            steady += likeness >= 0.75
            similar += 0.4 <= likeness < 0.75
        elif likeness >= 0.75:
            fixed.append(column.name)
    # A district fixes its city and its state, which nest. A person fixes a sex and a plan, which cross.
    crossed = len(fixed) > 1 and len(np.unique(hash_rows(frame, fixed))) > 1.5 * frame[fixed].nunique().max()
    return Profile(steady, similar, bool(crossed), panel)
