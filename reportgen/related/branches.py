"""Read the related tables and bring each to the main table's key, with its look-ups attached."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import chain

import pandas as pd

from reportgen.columns import resolve_names
from reportgen.errors import InputError
from reportgen.reading import read_batches
from reportgen.reading.table import Table
from reportgen.related.keys import key_text
from reportgen.related.links import MAIN, Link, find_links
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
    tables, batches, related, target = _open(main, settings)
    names = tuple(dict.fromkeys(column.name for table in tables for column in table.columns))
    resolve_names(settings.redact, names, "--redact")  # a mistyped name would show what it was meant to hide
    links = find_links(tables, [MAIN, *related], settings)
    stored = {}
    for place, link in links.items():
        below = [other.parent_key for other in links.values() if other.parent == place]
        keys = list(dict.fromkeys([link.key, *below]))
        where = settings.target_where if place == target else None
        stored[place] = store(db, f"t{place}", tables[place], chain([tables[place]], batches[place]), keys, where)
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


def _open(main: Table, settings: Settings) -> tuple[list[Table], dict[int, Iterator[Table]], list[int], int | None]:
    """The first batch of each distinct table, its other batches, and the places of the related and target tables."""
    tables, batches, places = [main], dict[int, Iterator[Table]](), list[int]()
    for source in (*settings.related, *([] if settings.target_from is None else [settings.target_from])):
        rest = iter(read_batches(source, settings))
        first = next(rest)
        if len(places) < len(settings.related) and _same(first, main):
            raise InputError(f"--related {first.origin.name} is the main table itself. Give another table.")
        place = next((place for place in batches if _same(tables[place], first)), len(tables))
        if place == len(tables):
            namesakes = sum(table.origin.name == first.origin.name for table in tables[1:])
            name = f"{first.origin.name} ({place})" if namesakes else first.origin.name
            tables.append(replace(first, origin=replace(first.origin, name=name)))
            batches[place] = rest
        places.append(place)
    target = None if settings.target_from is None else places.pop()
    return tables, batches, list(dict.fromkeys(places)), target


def _same(first: Table, second: Table) -> bool:
    same_columns = [column.name for column in first.columns] == [column.name for column in second.columns]
    return first.origin.sha256 == second.origin.sha256 and same_columns


class _Tree:
    def __init__(
        self, db: Database, main: Table, stored: dict[int, Stored], links: dict[int, Link], target: int | None
    ) -> None:
        self.db, self.main, self.stored, self.links, self.target = db, main, stored, links, target
        self.lookups: dict[int, RelatedTable] = {}
        self.matches = {place: self._match(place) for place in links}
        self.unique = {place: self._is_unique(stored[place], link.key) for place, link in links.items()}

    def children(self, parent: int) -> list[int]:
        return [place for place, link in self.links.items() if link.parent == parent]

    def grow(self, place: int, above: Branch | None) -> Iterator[tuple[int, Branch]]:
        """A table's branch, then those of its details (order lines under orders)."""
        table, link = self.stored[place], self.links[place]
        rows, fields = self._enriched(place)
        dates = tuple(f for f in table.fields if f.column.kind == "date")
        if above is None:
            query = f"SELECT *, {table.keys[link.key]} AS owner FROM {rows}"
        elif self._is_unique(above.table, link.parent_key):
            dates = dates or above.dates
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

    def _match(self, place: int) -> Match:
        link, table = self.links[place], self.stored[place]
        if link.parent == MAIN:
            self.db.register("main_keys", pd.DataFrame({"k": key_text(self.main.frame, link.parent_key)}))
            parent, above = self.main.origin.name, "SELECT k FROM main_keys"
        else:
            upper = self.stored[link.parent]
            parent, above = upper.origin.name, f"SELECT {upper.keys[link.parent_key]} AS k FROM {upper.relation}"
        rows, matched, parent_rows, parent_matched = one_row(
            self.db,
            f"""SELECT sum(here), sum(here) FILTER (there > 0), sum(there), sum(there) FILTER (here > 0)
                FROM (SELECT {table.keys[link.key]} AS k, count(*) AS here FROM {table.relation} GROUP BY 1)
                FULL JOIN (SELECT k, count(*) AS there FROM ({above}) GROUP BY 1) USING (k)""",
        )
        if not matched:
            raise InputError(
                f"No value of {' and '.join(link.key)} in {table.origin.name} matches {' and '.join(link.parent_key)} "
                f"in {parent}. Spell the keys alike (leading zeros and capitals count), or give --key MAIN=OTHER."
            )
        return Match(
            parent, link.key, link.parent_key, link.inferred, rows, matched / rows, parent_matched / parent_rows
        )


def _many_to_many(table: Stored, link: Link) -> InputError:
    return InputError(
        f"{table.origin.name} cannot be linked: {' and '.join(link.key)} repeats both there and in the related table "
        "that it joins. Keep one row for each key in the look-up, or give --key MAIN=OTHER."
    )
