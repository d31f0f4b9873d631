"""What the settings say about each column."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from reportgen.columns import Kind
from reportgen.reading.missing import Missing
from reportgen.settings import ColumnSettings, Settings


@dataclass(frozen=True)
class Role:
    name: str
    missing: Missing
    kind: Kind | None = None
    unit: str | None = None
    order: tuple[str, ...] = ()
    target: bool = False
    #: Never taken for an identifier.
    kept: bool = False
    #: Links rows or tables, so its spellings are never merged.
    key: bool = False
    redacted: bool = False
    #: More rows follow, so one value so far does not make it constant.
    partial: bool = False
    #: Its kind was noted from an earlier export, so a change is reported and does not stop the run.
    pinned: bool = False


def named(entries: Iterable[str], names: Collection[str]) -> set[str]:
    """The columns here that an option names. The others may be in a related table."""
    split = ([entry] if entry in names else entry.replace("=", ",").split(",") for entry in entries)
    return {part if part in names else part.strip() for parts in split for part in parts} & set(names)


def roles_of(names: Collection[str], settings: Settings, units: dict[str, str], partial: bool) -> list[Role]:
    ids, targets, redacted = (named(entries, names) for entries in (settings.id, settings.target, settings.redact))
    kept = named((*settings.keep, settings.time or "", settings.predictions or ""), names) | targets
    keys = named((*settings.key, settings.group or ""), names)
    roles = []
    for name in names:
        own = settings.columns.get(name, ColumnSettings())
        kind: Kind | None = "id" if name in ids - targets else own.kind or ("category" if own.order else None)
        missing = Missing.of(name, settings.missing, names)
        pinned = settings.pin_columns and name not in targets | ids
        traits = (name in targets, name in kept, name in keys, name in redacted, partial, pinned)
        roles.append(Role(name, missing, kind, own.unit or units.get(name), own.order, *traits))
    return roles
