"""Deciding what a column of words holds: categories, identifiers or free text."""

import re
from dataclasses import dataclass, replace

import numpy as np

from reportgen.columns import FEWEST_SHOWN, Decision, Kind
from reportgen.errors import InputError
from reportgen.reading.cells import Cells, Spellings
from reportgen.reading.conventions import Conventions
from reportgen.reading.identifiers import are_codes, are_dotted_codes, is_prose, named_like_id
from reportgen.reading.levels import Matching, is_truth, learn_levels
from reportgen.reading.missing import MARKERS
from reportgen.reading.personal import contact_in, named_like_phone, personal_kind
from reportgen.reading.readers import Reader, Reading, TextReader
from reportgen.reading.roles import Role

#: An accented letter that was saved as UTF-8 and then read as a Western code page: "Ã¼" for "ü".
_GARBLED = re.compile("[ÂÃ][\x80-\xbfŸœ–]|â€")


class KindError(InputError):
    """The settings give a column a kind that its values do not fit."""


@dataclass(frozen=True)
class Learned:
    kind: Kind
    reader: Reader
    reading: Reading
    decisions: tuple[Decision, ...] = ()
    reason: str | None = None
    unit: str | None = None
    #: What sort of personal data it is, if any.
    personal: str | None = None
    #: The values no longer fit the kind that the settings pin.
    retyped: bool = False


def as_words(cells: Cells, role: Role, conventions: Conventions) -> Learned:
    if role.kind == "id" and cells.is_integer:
        return as_id(cells, role, conventions)
    spellings = cells.distinct
    markers = role.missing.among_words(role.name, spellings)
    filled, sample = ~spellings.among(markers), spellings.sample(markers)
    personal = personal_kind(role.name, sample) if sample and not is_truth(sample) else None
    kind = role.kind or _kind_of(sample, int(filled.sum()), spellings.rows(filled), role, personal)
    if kind == "id":
        learned = as_id(cells, role, conventions)
    elif kind == "text":
        reader = TextReader(markers)
        learned = Learned("text", reader, reader.read(cells, conventions))
    else:
        learned = as_levels(cells, role, conventions)
        personal = personal or contact_in(_common(spellings))
    garbled = (Decision("garbled", role.name),) if any(map(_GARBLED.search, sample)) else ()
    return replace(learned, personal=personal, decisions=(*learned.decisions, *garbled))


def _common(spellings: Spellings) -> list[str]:
    """The texts that a page is likely to show."""
    commonest = np.argsort(-spellings.counts, kind="stable")[:200]
    return list(spellings.texts.take(commonest[spellings.counts[commonest] >= FEWEST_SHOWN]).to_pylist())


def _kind_of(sample: list[str], distinct: int, rows: int, role: Role, personal: str | None) -> Kind:
    if role.target or role.order or distinct < 3:
        return "category"
    if personal in ("name", "address") and distinct > rows / 2:
        return "text"
    if personal is None and is_prose(sample, distinct, rows):
        return "text"
    unique = distinct >= 0.95 * rows and (distinct >= 10 or personal or named_like_id(role.name))
    return "id" if unique and not role.kept else "category"


def as_id(cells: Cells, role: Role, conventions: Conventions) -> Learned:
    reader = TextReader(role.missing.given or MARKERS - {"NA", "na"}, is_id=True)
    decisions = () if role.kind else (Decision("identifier", role.name, option="--keep"),)
    personal = "phone" if named_like_phone(role.name) else None
    return Learned("id", reader, reader.read(cells, conventions), decisions, "identifier", personal=personal)


def _matching(role: Role, sample: list[str]) -> Matching:
    if is_truth(sample):
        return "truth"
    if are_dotted_codes(sample):
        return "written"
    return "exact" if role.key or are_codes(role.name, sample) else "folded"


def as_levels(cells: Cells, role: Role, conventions: Conventions, numeric: bool = False) -> Learned:
    spellings = cells.distinct
    if numeric:
        markers = role.missing.among_values() | (role.missing.given or set())
    else:
        markers = role.missing.among_words(role.name, spellings)
    sample = spellings.sample(markers)
    matching = _matching(role, sample)
    reader = learn_levels(role.name, spellings, markers, matching, role.order)
    if role.order and reader.levels and not reader.ordered:
        raise InputError(f"The order given for {role.name!r} names none of its values. Correct it under [columns].")
    kind: Kind = role.kind or ("boolean" if matching == "truth" else "category")
    if kind == "boolean" and len(reader.levels) > 2:
        raise KindError(f"The settings make {role.name!r} a boolean, but it has more than two values. Use category.")
    decisions = []
    if "NA" in reader.levels and role.missing.given is None:
        common = spellings.rows(spellings.among(["NA"])) >= FEWEST_SHOWN
        decisions.append(Decision("marker_kept", role.name, {"shown": ("NA",) if common else ()}, "--missing"))
    return Learned(kind, reader, reader.read(cells, conventions), tuple(decisions))
