"""Keep to the columns that the settings list, so that one period compares with the next."""

from collections.abc import Collection
from dataclasses import replace

from reportgen.analysis.changes import layout_finding
from reportgen.columns import Column, leave_out
from reportgen.findings import Finding
from reportgen.related.names import listed_name
from reportgen.results.changes import Layout
from reportgen.settings import Settings


def without_lost(settings: Settings, present: Collection[str]) -> Settings:
    """A listed column that was only dropped may leave the export without stopping the run."""
    lost = {name for name in settings.columns if name not in present and settings.pin_columns}
    return replace(settings, drop=tuple(name for name in settings.drop if name not in lost))


def keep_to_listed(columns: tuple[Column, ...], settings: Settings) -> tuple[tuple[Column, ...], tuple[Finding, ...]]:
    if not settings.pin_columns:
        return columns, ()
    unused = {*settings.id, *settings.drop, *settings.carry}
    listed = {*settings.columns, *settings.target, *settings.keep, *unused, settings.predictions}
    entries = {column.name: listed_name(column) for column in columns}
    present = {*entries, *entries.values()}
    pinned = {
        name: given.kind
        for name, given in settings.columns.items()
        if given.kind in ("number", "date", "boolean") and name not in unused
    }
    layout = Layout(
        added=tuple(name for name, entry in entries.items() if entry and listed.isdisjoint((name, entry))),
        lost=tuple(name for name in settings.columns if name not in present),
        retyped=tuple((c.name, pinned[c.name], c.kind) for c in columns if pinned.get(c.name, c.kind) != c.kind),
    )
    if not layout.columns:
        return columns, ()
    relied_on = {name for name, given in settings.columns.items() if given.kind not in ("id", "constant", "empty")}
    finding = layout_finding(layout, relied_on - unused, "settings")
    return leave_out(columns, layout.added, "not_in_settings"), (finding,)
