"""Find the rows of a related table that are the outcome itself, and so must not become features."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from reportgen.reading.table import Table
from reportgen.related.branches import Branch
from reportgen.related.keys import key_text
from reportgen.related.store import Database, one_row

NONE, ALL = "false", "true"
#: Rows are the outcome if nearly all who have one are "yes" and nearly all who are "yes" have one.
PURITY, COVERAGE = 0.98, 0.9
BY_CHANCE = 1e-4


def own_rows(db: Database, branch: Branch, target: Branch | None, main: Table, outcomes: Sequence[np.ndarray]) -> str:
    """SQL that is true for those rows. `outcomes` mark the main rows of each class that they could give away."""
    if target and (declared := declared_rows(branch, target)):
        return ALL if branch.single and target is branch else declared
    found = [_copies(db, branch, target)] if target and not branch.single else []
    for place, outcome in enumerate(outcomes):
        rows = pd.DataFrame({"owner": key_text(main.frame, branch.key), "yes": outcome})
        owners = rows.groupby("owner")["yes"].all().reset_index()
        db.register("outcome", owners)
        found.append(_telling(db, branch, owners["yes"], f"{branch.relation}_telling{place}"))
    found = [condition for condition in found if condition != NONE]
    return ALL if ALL in found else f"coalesce({' OR '.join(found)}, false)" if found else NONE


def declared_rows(branch: Branch, target: Branch) -> str | None:
    """The target's rows where the tables are one, or where one holds orders and the other their lines."""
    if target is branch or target.relation in branch.lineage:
        return f"coalesce({target.table.wanted}, false)"
    if row := target.lineage.get(branch.relation):
        return f"coalesce({row} IN (SELECT {row} FROM {target.relation} WHERE {target.table.wanted}), false)"
    return None


def _copies(db: Database, log: Branch, target: Branch) -> str:
    """The target file may be an extract of the log."""
    theirs = {(field.column.name, field.storage): field.sql for field in target.table.fields}
    shared = {f.sql: theirs[place] for f in log.table.fields if (place := (f.column.name, f.storage)) in theirs}
    if log.key != target.key or len(shared) < max(1, min(2, len(theirs))):
        return NONE
    ours, extract = f"hash(owner, {', '.join(shared)})", f"{log.relation}_extract"
    db.execute(
        f"""CREATE TABLE {extract} AS SELECT hash(owner, {", ".join(shared.values())}) AS digest
            FROM {target.relation} WHERE {target.table.wanted}"""
    )
    condition = f"{ours} IN (SELECT digest FROM {extract})"
    rows, distinct = one_row(db, f"SELECT count(*), count(DISTINCT digest) FROM {extract}")
    copies, found = one_row(db, f"SELECT count(*), count(DISTINCT {ours}) FROM {log.relation} WHERE {condition}")
    # Many more copies than rows means that the shared columns only describe the owner.
    return condition if found >= distinct / 2 and copies <= 1.5 * rows else NONE


def _telling(db: Database, branch: Branch, yes: pd.Series, name: str) -> str:
    """The whole table, or some items in it, may belong to exactly those who are "yes"."""
    if not 0 < yes.mean() < 1:
        return NONE
    fewest = max(5, np.log(BY_CHANCE) / np.log(yes.mean()))
    # Most owners have a row in most tables, so where most are "yes" a table must also miss the others.
    purity = max(PURITY, 1 - (1 - yes.mean()) / 10)
    items = [] if branch.single else [f.sql for f in branch.fields if f.column.kind in ("category", "boolean")]
    for item in (ALL, *items):
        holders = f"(SELECT DISTINCT owner, {item} AS item FROM {branch.relation}) JOIN outcome USING (owner)"
        db.execute(
            f"""CREATE OR REPLACE TABLE {name} AS SELECT item FROM {holders} WHERE item IS NOT NULL
                GROUP BY item HAVING count(*) >= {fewest} AND avg(yes::INTEGER) >= {purity}"""
        )
        if not one_row(db, f"SELECT count(*) FROM {name}")[0]:
            continue
        condition = f"{item} IN (SELECT item FROM {name})"
        holders = f"SELECT owner FROM {branch.relation} WHERE {condition}"
        covered = f"SELECT count(*) FROM outcome WHERE yes AND owner IN ({holders})"
        if one_row(db, covered)[0] >= COVERAGE * yes.sum():
            return ALL if item == ALL else condition
    return NONE
