"""The choices that a run would infer, as settings that pin them."""

from collections.abc import Collection
from typing import Any

from reportgen.pipeline.design import Design, design_for
from reportgen.pipeline.loading import Loaded, load
from reportgen.reading.roles import named
from reportgen.related.names import listed_name
from reportgen.settings import Settings


def inferred_choices(settings: Settings) -> tuple[dict[str, Any], dict[str, str]]:
    """The settings, and each column's role."""
    loaded = load(settings)
    designs = [design_for(loaded, target) for target in loaded.settings.target]
    each = [_choices(design) for design in designs]
    # One file serves every target, so only what they agree on is pinned.
    chosen = {name: value for name, value in each[0].items() if all(other[name] == value for other in each)}
    if not all(name in chosen for name in ("cv", "group", "time")):
        chosen |= dict.fromkeys(("cv", "group", "time"))
    columns = _columns(loaded, chosen.get("drop", ()))
    chosen |= {"date_order": _date_order(loaded), "pin_columns": True, "columns": columns}
    if loaded.linked:  # a log's dropped columns are in no design
        of_logs = named(settings.drop, loaded.linked.names) - set(loaded.table.frame.columns)
        chosen["drop"] = (*chosen.get("drop", loaded.settings.drop), *sorted(of_logs))
    roles = {column.name: (column.reason or "used").replace("_", " ") for column in designs[0].dataset.columns}
    return {name: value for name, value in chosen.items() if value}, roles


def _choices(design: Design) -> dict[str, Any]:
    dataset, split = design.dataset, design.split
    has_positive = dataset.task.outputs < len(dataset.task.classes) and not dataset.column(dataset.target).private
    return {
        "task": dataset.task.name,
        "positive": dataset.task.classes[-1] if has_positive else None,
        "drop": tuple(column.name for column in dataset.columns if column.reason in ("dropped", "leak")),
        "cv": split.scheme,
        "group": split.group,
        "time": split.time,
    }


def _date_order(loaded: Loaded) -> str | None:
    orders = {decision.values["order"] for decision in loaded.table.decisions if decision.code == "date_order"}
    return orders.pop() if len(orders) == 1 else None


def _columns(loaded: Loaded, dropped: Collection[str]) -> dict[str, dict[str, str]]:
    """A column that comes from a related table is only listed: its kind follows from how it is built."""
    read = {column.name: {"kind": str(column.kind)} for column in loaded.table.schema.columns}
    entries = [listed_name(column) for column in loaded.table.columns]
    # Listed by its own name, a dropped item may stop leading without stopping the run.
    return {name: read.get(name, {}) for name in (*entries, *dropped) if name}
