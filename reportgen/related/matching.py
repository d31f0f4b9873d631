"""How well a table's keys meet those of the table that it hangs off."""

import pandas as pd

from reportgen.errors import InputError
from reportgen.reading.table import Table
from reportgen.related.keys import distinct_keys, key_text, respellings
from reportgen.related.links import Link
from reportgen.related.store import Database, Stored, one_row
from reportgen.results.related import Match


def match_keys(db: Database, table: Stored, link: Link, parent: Table | Stored) -> Match:
    """Give `table` the parent's spelling of each key where that is safe, and count the rows that then match."""
    if isinstance(parent, Table):
        db.register("main_keys", pd.DataFrame({"k": key_text(parent.frame, link.parent_key)}))
        above = "SELECT k FROM main_keys"
    else:
        above = f"SELECT {parent.keys[link.parent_key]} AS k FROM {parent.relation}"
    key = table.keys[link.key]
    counts = f"""SELECT sum(here), sum(here) FILTER (there > 0), sum(there), sum(there) FILTER (here > 0)
                 FROM (SELECT {key} AS k, count(*) AS here FROM {table.relation} GROUP BY 1)
                 FULL JOIN (SELECT k, count(*) AS there FROM ({above}) GROUP BY 1) USING (k)"""
    rows, matched, parent_rows, covered = one_row(db, counts)
    respelled, doubtful = _respell(db, table.relation, key, above) if matched != rows else (0, 0)
    if respelled:
        rows, matched, parent_rows, covered = one_row(db, counts)
    name = parent.origin.name
    if not matched:
        raise InputError(
            f"No value of {' and '.join(link.key)} in {table.origin.name} matches {' and '.join(link.parent_key)} "
            f"in {name}. Spell the keys alike, or give --key MAIN=OTHER."
        )
    shares = matched / rows, covered / parent_rows
    return Match(name, link.key, link.parent_key, link.inferred, rows, *shares, respelled, doubtful)


def stored_keys(db: Database, query: str) -> pd.Index:
    return distinct_keys(db.execute(f"SELECT DISTINCT * FROM ({query})").df().iloc[:, 0])


def _respell(db: Database, relation: str, key: str, above: str) -> tuple[int, int]:
    """The number of rows that were respelled, and of those for which that would have merged two keys."""
    found = respellings(stored_keys(db, f"SELECT {key} FROM {relation}"), stored_keys(db, above))
    if found.empty:
        return 0, 0
    db.register("spellings", pd.DataFrame({"typed": found.index, "known": found.array}))
    near, respelled = one_row(db, f"SELECT count(*), count(known) FROM {relation} JOIN spellings ON {key} = typed")
    db.execute(f"UPDATE {relation} SET {key} = known FROM spellings WHERE {key} = typed AND known IS NOT NULL")
    return respelled, near - respelled
