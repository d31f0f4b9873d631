"""Which table hangs off which, and by which columns."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import NamedTuple

from reportgen.columns import Column
from reportgen.errors import InputError, suggestion
from reportgen.reading.table import Table
from reportgen.related.keys import CODE_WORDS, is_code, key_text, words
from reportgen.settings import Settings

#: The main table's place in the list of tables.
MAIN = 0
#: How well two headers agree: users.id and user_id; the same header; cust_no and CustomerId; two bare ids.
REFERS, SAME, ALIKE, BARE, UNLIKE = 4, 3, 2, 1, 0


@dataclass(frozen=True)
class Link:
    parent: int
    parent_key: tuple[str, ...]
    key: tuple[str, ...]
    inferred: bool


class Grade(NamedTuple):
    """The evidence for a link, weightiest first."""

    named: bool = False
    sure: bool = False
    coded: bool = False
    to_main: bool = False
    agreement: int = UNLIKE
    identifies: bool = False
    overlap: float = 0.0
    order: int = 0


Graded = tuple[Grade, Link]


def find_links(tables: Sequence[Table], parents: Sequence[int], settings: Settings) -> dict[int, Link]:
    """Link each table to the main one, or to another of `parents`, taking the surest link first."""
    _check_named_keys(tables, settings)
    links: dict[int, Link] = {}
    options: dict[int, list[Graded]] = {child: [] for child in range(1, len(tables))}
    newest = MAIN
    while options:
        if newest in parents:
            for child, found in options.items():
                found += _options(tables, newest, child, settings)
        possible = [child for child, found in options.items() if found]
        if not possible:
            raise _no_key(tables[MAIN], tables[next(iter(options))])
        newest = max(possible, key=lambda child: max(grade for grade, _ in options[child]))
        links[newest] = _surest(options.pop(newest), tables[newest])
    return links


def _options(tables: Sequence[Table], parent: int, child: int, settings: Settings) -> list[Graded]:
    above, below = tables[parent], tables[child]
    named = [pair for pair in _named_pairs(tables, settings) if pair[0] in above.frame and pair[1] in below.frame]
    if named:
        pairs = dict(named)
        return [
            (
                Grade(named=True, to_main=parent == MAIN, order=-parent),
                Link(parent, tuple(pairs), tuple(pairs.values()), inferred=False),
            )
        ]
    return list(_guesses(above, below, parent, settings))


def _named_pairs(tables: Sequence[Table], settings: Settings) -> list[tuple[str, str]]:
    pairs = []
    for entry in settings.key:
        whole = any(entry in table.frame for table in tables)
        for part in [entry] if whole else entry.split(","):
            left, _, right = (part, "", "") if whole else part.partition("=")
            pairs.append((left.strip(), (right or left).strip()))
    return pairs


def _check_named_keys(tables: Sequence[Table], settings: Settings) -> None:
    everywhere = [column.name for table in tables for column in table.columns]
    related = everywhere[len(tables[MAIN].columns) :]
    for left, right in _named_pairs(tables, settings):
        if left not in everywhere:
            raise InputError(f"--key: there is no column {left!r}. {suggestion(left, everywhere)}")
        if right not in related or (left == right and everywhere.count(left) < 2):
            raise InputError(
                f"--key: no pair of tables has the columns {left!r} and {right!r}. "
                "Where the names differ, give --key MAIN=OTHER, with the main table's column first."
            )


def _guesses(above: Table, below: Table, parent: int, settings: Settings) -> Iterator[Graded]:
    for upper in _candidates(above, settings):
        for lower in _candidates(below, settings):
            agreement = _agreement(upper.name, above, lower.name, below)
            coded = is_code(upper) or is_code(lower) or upper.name in settings.id
            if agreement == UNLIKE and not (upper.kind == "id" or lower.kind == "id"):
                continue
            identifies = _identifies(above, upper)
            if not (coded or identifies or _identifies(below, lower)):
                continue
            overlap = _overlap(above, upper, below, lower, digits_count=agreement != UNLIKE)
            # A key whose values do not match is still the key: that is an error, and no reason to try another.
            evident = agreement in (REFERS, SAME, BARE) and (coded or (identifies and upper.kind != "date"))
            if evident or overlap >= 0.5:
                # A bare id in both tables is usually each table's own row number.
                sure = (coded or identifies) and (agreement > BARE or (agreement == UNLIKE))
                grade = Grade(False, sure, coded, parent == MAIN, agreement, identifies, round(overlap, 1), -parent)
                yield grade, Link(parent, (upper.name,), (lower.name,), inferred=True)


def _candidates(table: Table, settings: Settings) -> list[Column]:
    def whole(column: Column) -> bool:
        return column.kind != "number" or bool((table.frame[column.name].dropna() % 1 == 0).all())

    return [c for c in table.columns if c.kind != "empty" and c.name not in settings.target and whole(c)]


def _identifies(table: Table, column: Column) -> bool:
    return column.distinct == len(table.frame) - column.missing


def _agreement(upper: str, above: Table, lower: str, below: Table) -> int:
    first, second = ("".join(word for word in words(name) if word not in CODE_WORDS) for name in (upper, lower))
    if not first and not second:
        return BARE
    if "".join(words(upper)) == "".join(words(lower)):
        return SAME
    if not first or not second:
        stem = "".join(words(PurePath((below if first else above).origin.name).stem))
        return REFERS if (first or second).removesuffix("id").removesuffix("y") in stem else UNLIKE
    both_codes = all(CODE_WORDS.intersection(words(name)) for name in (upper, lower))
    return (
        ALIKE if first == second or (both_codes and (first.startswith(second) or second.startswith(first))) else UNLIKE
    )


def _overlap(above: Table, upper: Column, below: Table, lower: Column, digits_count: bool) -> float:
    """The share of the smaller set of values that is in the other. Unrelated serial numbers overlap by chance."""
    if not digits_count and any(t.frame[c.name].dtype.kind in "iufM" for t, c in ((above, upper), (below, lower))):
        return 0.0
    first, second = (
        key_text(table.frame[[column.name]].drop_duplicates(), [column.name]).dropna()
        for table, column in ((above, upper), (below, lower))
    )
    small, large = sorted((first, second), key=len)
    if small.empty or (not digits_count and small.str.isdigit().all()):
        return 0.0
    return float(small.isin(large).mean())


def _surest(options: list[Graded], table: Table) -> Link:
    options = sorted(options, key=lambda option: option[0], reverse=True)
    (grade, link), rivals = options[0], [link for grade, link in options[1:] if grade == options[0][0]]
    if grade.agreement == BARE:
        others = [c.name for c in table.columns if is_code(c) and not _identifies(table, c) and c.name != link.key[0]]
        rivals += [Link(link.parent, link.parent_key, (name,), inferred=True) for name in others]
    if rivals and grade.overlap and not all(_interchangeable(table, link, rival) for rival in rivals):
        choices = " or ".join(f"--key {one.parent_key[0]}={one.key[0]}" for one in (link, *rivals[:2]))
        raise InputError(f"{table.origin.name} could be linked by more than one column. Give {choices}.")
    return link


def _interchangeable(table: Table, link: Link, rival: Link) -> bool:
    """Whether two keys group the rows alike and meet namesakes, as a user's number and e-mail address do."""
    if link.parent_key == rival.parent_key or link.key == rival.key:
        return False
    pairs = table.frame[[*link.key, *rival.key]].dropna().drop_duplicates()
    return bool((pairs.nunique() == len(pairs)).all())


def _no_key(main: Table, table: Table) -> InputError:
    return InputError(
        f"No column links {table.origin.name} to {main.origin.name} or to another related table. "
        "Name the two columns with --key MAIN=OTHER, or a workbook's sheet with FILE#SHEET."
    )
