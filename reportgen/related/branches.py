"""Read the related tables and bring each to the main table's key, with its look-ups attached."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import PurePath

from reportgen.columns import resolve_names, split_sheet
from reportgen.errors import InputError
from reportgen.reading import read_batches
from reportgen.reading.table import Table
from reportgen.related.links import MAIN, Link, find_links
from reportgen.related.matching import match_keys
from reportgen.related.names import lasting_name
from reportgen.related.store import Database, Field, Key, Stored, one_row, store
from reportgen.results.related import Match, RelatedTable
from reportgen.settings import Settings

#: Up to this many rows for each key, repeats may be accidental copies of a row.
COPIES = 1.05


@dataclass(frozen=True)
class Branch:
    """A table whose `relation` has the column `owner`: the main table's `key`, as text."""

    table: Stored
    match: Match
    relation: str
    key: Key
    fields: tuple[Field, ...]
    #: The columns that could date its rows.
    dates: tuple[Field, ...]
    #: No owner has two rows.
    single: bool
    #: For each branch that it details, that branch's relation and the column that numbers its rows.
    lineage: Mapping[str, str]

    @property
    def name(self) -> str:
        return self.table.origin.name


@dataclass(frozen=True)
class Branches:
    related: tuple[Branch, ...]
    lookups: tuple[RelatedTable, ...]
    #: Also among `related` where one table gives both the features and the target.
    target: Branch | None
    #: The columns of all tables.
    names: tuple[str, ...]


def load_branches(db: Database, main: Table, settings: Settings) -> Branches:
    tables, batches, places = _open(main, settings)
    related = list(dict.fromkeys(places[: len(settings.related)]))
    target = None if settings.target_from is None else places[-1]
    sources = _sources(tables, dict(zip(places, settings.related, strict=False)))
    names = tuple(dict.fromkeys(column.name for table in tables for column in table.columns))
    resolve_names(settings.redact, names, "--redact")  # a mistyped name would show what it was meant to hide
    links = find_links(tables, [MAIN, *related], settings)
    stored = {}
    for place, link in links.items():
        below = [other.parent_key for other in links.values() if other.parent == place]
        keys = list(dict.fromkeys([link.key, *below]))
        where = settings.target_where if place == target else None
        stored[place] = store(db, f"t{place}", sources[place], chain([tables[place]], batches[place]), keys, where)
    tree = _Tree(db, main, stored, links, target)
    found = {place: branch for top in tree.children(MAIN) for place, branch in tree.grow(top, None)}
    if missed := [place for place in links if place not in found and place not in tree.lookups]:
        raise _many_to_many(stored[missed[0]], links[missed[0]])
    return Branches(
        tuple(found[place] for place in related if place in found),
        tuple(tree.lookups.values()),
        None if target is None else found[target],
        names,
    )


def _open(main: Table, settings: Settings) -> tuple[list[Table], dict[int, Iterator[Table]], list[int]]:
    """The first batch of each distinct table, its other batches, and each source's place, the target's last."""
    tables, batches, places = [main], dict[int, Iterator[Table]](), list[int]()
    for source in (*settings.related, *([] if settings.target_from is None else [settings.target_from])):
        rest = iter(read_batches(source, settings))
        first = next(rest)
        if not len(first.frame):
            raise InputError(f"The table in {first.origin.name} has no rows. Export it again.")
        if len(places) < len(settings.related) and _same(first, main):
            raise InputError(f"--related {first.origin.name} is the main table itself. Give another, or FILE#SHEET.")
        place = next((place for place in batches if _same(tables[place], first)), len(tables))
        if place == len(tables):
            namesakes = sum(table.origin.name == first.origin.name for table in tables[1:])
            name = f"{first.origin.name} ({place})" if namesakes else first.origin.name
            tables.append(replace(first, origin=replace(first.origin, name=name)))
            batches[place] = rest
        places.append(place)
    return tables, batches, places


def _sources(tables: list[Table], given: Mapping[int, object]) -> list[str]:
    """What built columns call each table. Related tables that differ only in their stamps keep them."""
    names = [table.origin.name for table in tables]
    lasting = {}
    for place, source in given.items():
        is_pattern = any(decision.code == "newest" for decision in tables[place].decisions)
        lasting[place] = lasting_name(names[place], PurePath(str(source)).name if is_pattern else "")
    distinct = {place: name for place, name in lasting.items() if list(lasting.values()).count(name) == 1}
    return [distinct.get(place, name) for place, name in enumerate(names)]


def _same(first: Table, second: Table) -> bool:
    same_columns = [column.name for column in first.columns] == [column.name for column in second.columns]
    same_sheet = split_sheet(first.origin.name)[1] == split_sheet(second.origin.name)[1]
    return first.origin.sha256 == second.origin.sha256 and same_columns and same_sheet


class _Tree:
    def __init__(
        self, db: Database, main: Table, stored: dict[int, Stored], links: dict[int, Link], target: int | None
    ) -> None:
        self.db, self.stored, self.links, self.target = db, stored, links, target
        self.lookups: dict[int, RelatedTable] = {}
        self.matches = {
            place: match_keys(db, stored[place], link, stored.get(link.parent, main)) for place, link in links.items()
        }
        self.unique = {place: self._is_unique(stored[place], link.key) for place, link in links.items()}

    def children(self, parent: int) -> list[int]:
        return [place for place, link in self.links.items() if link.parent == parent]

    def grow(self, place: int, above: Branch | None) -> Iterator[tuple[int, Branch]]:
        """A table's branch, then those of its details (order lines under orders)."""
        table, link = self.stored[place], self.links[place]
        rows, fields = self._enriched(place)
        dates = table.dates
        if above is None:
            query = f"SELECT *, {table.keys[link.key]} AS owner FROM {rows}"
        elif self._is_unique(above.table, link.parent_key):
            dates = tuple(date for date in dates if not date.parts) or above.dates or dates
            query = f"SELECT * FROM {rows} LEFT JOIN {above.relation} ON {self._condition(place)}"
        else:
            raise _many_to_many(table, link)
        self.db.execute(f"CREATE VIEW branch{place} AS {query}")
        key, single = (above.key, above.single) if above else (link.parent_key, True)
        lineage = {**above.lineage, above.relation: above.table.keys[link.parent_key]} if above else {}
        single = single and self.unique[place]
        branch = Branch(table, self.matches[place], f"branch{place}", key, fields, dates, single, lineage)
        yield place, branch
        for child in self.children(place):
            if child not in self.lookups:
                yield from self.grow(child, branch)

    def _enriched(self, place: int) -> tuple[str, tuple[Field, ...]]:
        rows, fields = self.stored[place].relation, self.stored[place].fields
        for child in self.children(place):
            if self.unique[child] and child != self.target:
                child_rows, child_fields = self._enriched(child)
                rows = f"(SELECT * FROM {rows} LEFT JOIN {child_rows} ON {self._condition(child)})"
                fields += child_fields
                self.lookups[child] = RelatedTable(self.stored[child].origin, "lookup", self.matches[child])
        return rows, fields

    def _condition(self, place: int) -> str:
        link = self.links[place]
        return f"{self.stored[place].keys[link.key]} = {self.stored[link.parent].keys[link.parent_key]}"

    def _is_unique(self, table: Stored, key: Key) -> bool:
        """Whether each key has one row, once a few exact copies of rows are removed."""
        name, relation = table.keys[key], table.relation
        rows, keys = one_row(self.db, f"SELECT count({name}), count(DISTINCT {name}) FROM {relation}")
        if table.fields and keys < rows <= COPIES * keys + 1:
            distinct = f"SELECT DISTINCT * FROM {relation}"
            if one_row(self.db, f"SELECT count({name}) FROM ({distinct})")[0] == keys:
                self.db.execute(f"CREATE OR REPLACE TABLE {relation} AS {distinct}")
                return True
        return bool(rows == keys)


def _many_to_many(table: Stored, link: Link) -> InputError:
    return InputError(
        f"{table.origin.name} cannot be linked: {' and '.join(link.key)} repeats both there and in the related table "
        "that it joins. Keep one row for each key in the look-up, or give --key MAIN=OTHER."
    )
