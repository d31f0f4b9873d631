"""Choose a bounded set of summaries for a log, from its events before the cut-off."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from reportgen.columns import FEWEST_SHOWN, Recipe
from reportgen.related.keys import is_code, words
from reportgen.related.store import Database, Field

MAX_NUMBERS, MAX_LABELS, MAX_ITEM_COLUMNS, MAX_ITEMS = 8, 6, 4, 40
#: Bare codes tell a reader little.
MAX_ITEMS_OF_CODE = 15
RECENT_DAYS = 30
QUANTITY_WORDS = frozenset({"quantity", "qty", "units", "num", "count", "pieces", "数量", "個数"})


@dataclass(frozen=True)
class Measure:
    """`sql` aggregates an owner's events. It may use `moment`, `cutoff` and `$item`."""

    recipe: Recipe
    sql: str
    #: What an owner without events gets. None is a gap: no events have no mean and no age.
    fill: float | None = 0.0
    field: Field | None = None


def choose_measures(
    db: Database, events: str, fields: Sequence[Field], date: Field | None
) -> tuple[list[Measure], Field | None]:
    """The summaries, and the quantity that the per-item ones add up. `events` has `owner` and `moment`."""
    sample = db.execute(f"SELECT * FROM {events} LIMIT 50000").df()
    varied = [f for f in fields if sample[f.sql].notna().any()]
    numbers = [f for f in varied if _is_amount(f, sample)][:MAX_NUMBERS]
    labels = [f for f in varied if _is_label(f, sample)]
    quantity = next((f for f in numbers if _is_quantity(f, sample)), None)
    measures = [Measure(Recipe("row_count"), "count(*)"), *(_timing(date, sample) if date else ())]
    for field in numbers:
        parents = (field.column.name,)
        measures.append(Measure(Recipe("row_sum", parents), f"sum({field.sql})", field=field))
        measures.append(Measure(Recipe("row_mean", parents), f"avg({field.sql})", None, field))
    for field in [f for f in labels if f.column.kind != "boolean"][:MAX_LABELS]:
        recipe = Recipe("distinct_count", (field.column.name,))
        measures.append(Measure(recipe, f"count(DISTINCT {field.sql})", field=field))
    return measures + _items(db, events, [f for f in labels if f.column.showable], quantity), quantity


def _is_amount(field: Field, sample: pd.DataFrame) -> bool:
    """Week numbers and serial numbers rise with the date, so their sums would not carry over to later events."""
    if field.column.kind != "number" or is_code(field.column):
        return False
    ranks = sample[[field.sql, "moment"]].dropna().rank()
    return not (ranks.nunique().min() > 1 and abs(ranks[field.sql].corr(ranks["moment"])) > 0.9)


def _is_label(field: Field, sample: pd.DataFrame) -> bool:
    values = sample[field.sql].dropna()
    named = field.column.kind in ("category", "boolean") or is_code(field.column)
    return named and field.column.kind != "date" and values.nunique() < 0.9 * len(values)


def _is_quantity(field: Field, sample: pd.DataFrame) -> bool:
    values = sample[field.sql]
    counted = values.notna().all() and (values % 1 == 0).all() and 1 <= values.median() <= 20
    return bool(counted and not field.column.private and QUANTITY_WORDS.intersection(words(field.column.name)))


def _timing(date: Field, sample: pd.DataFrame) -> list[Measure]:
    parents, days_before = (date.column.name,), "(epoch(any_value(cutoff)) - epoch({}(moment))) / 86400"
    recent = f"count_if(moment >= cutoff - INTERVAL {RECENT_DAYS} DAY)"
    measures = [
        Measure(Recipe("recent_count", item=str(RECENT_DAYS)), recent),
        Measure(Recipe("days_since_last", parents), f"ceil({days_before.format('max')})", None, date),
        Measure(Recipe("days_since_first", parents), f"ceil({days_before.format('min')})", None, date),
    ]
    visits = sample[["owner"]].assign(day=sample["moment"].dt.floor("D")).drop_duplicates()
    if len(visits) < len(sample) / 1.5:
        measures.append(Measure(Recipe("active_days"), "count(DISTINCT moment::DATE)"))
    return measures


def _items(db: Database, events: str, labels: Sequence[Field], quantity: Field | None) -> list[Measure]:
    """The most widely held items of the columns with the fewest levels, which cover the most events."""
    labels = sorted(labels, key=lambda field: (is_code(field.column), field.column.distinct))[:MAX_ITEM_COLUMNS]
    amount, measures = quantity.sql if quantity else "1", list[Measure]()
    for place, field in enumerate(labels):
        room = (MAX_ITEMS - len(measures)) // (len(labels) - place)
        leading = db.execute(
            f"""SELECT item FROM (SELECT DISTINCT owner, {field.sql} AS item FROM {events}) WHERE item IS NOT NULL
                GROUP BY item HAVING count(*) >= {FEWEST_SHOWN} ORDER BY count(*) DESC, item
                LIMIT {min(room, MAX_ITEMS_OF_CODE) if is_code(field.column) else room}"""
        ).fetchall()
        for item in sorted(str(row[0]).removesuffix(".0") if field.storage == "DOUBLE" else row[0] for row in leading):
            sql = f"sum(CASE WHEN {field.sql} = $item THEN {amount} END)"
            measures.append(Measure(Recipe("item_total", (field.column.name,), item), sql, field=field))
    return measures


def summarise(db: Database, events: str, measures: Sequence[Measure], by: str) -> pd.DataFrame:
    """One row for each value of `by`, with a column for each measure, numbered from 0."""
    items = {f"item{place}": m.recipe.item for place, m in enumerate(measures) if "$item" in m.sql}
    totals = ", ".join(f"({m.sql.replace('$item', f'$item{place}')})::DOUBLE" for place, m in enumerate(measures))
    frame = db.execute(f"SELECT {by}, {totals} FROM {events} GROUP BY 1", items).df().set_index(by)
    return frame.set_axis(range(len(measures)), axis="columns")
