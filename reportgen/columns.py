"""What is known about a column, and about how its file was read."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from reportgen.errors import InputError, suggestion

Kind = Literal["number", "category", "boolean", "date", "text", "id", "constant", "empty"]

#: No output shows a value that fewer rows share.
FEWEST_SHOWN = 5


@dataclass(frozen=True)
class Recipe:
    """How a built column was made. Templates turn it into words; its name is never parsed."""

    operation: str
    parents: tuple[str, ...] = ()
    item: str | None = None


@dataclass(frozen=True)
class Column:
    name: str
    kind: Kind
    missing: int = 0
    distinct: int = 0
    unit: str | None = None
    #: Why the models do not use it, as a code such as "identifier". None for a feature.
    reason: str | None = None
    #: Personal or redacted: no output shows its values.
    private: bool = False
    #: The frame's companion column that keeps placeholders and bounds ("-200", "<5") apart.
    marks: str | None = None
    #: The related table that it came from.
    source: str | None = None
    recipe: Recipe | None = None

    @property
    def used(self) -> bool:
        return self.reason is None

    @property
    def showable(self) -> bool:
        return not self.private and self.kind in ("number", "category", "boolean", "date")


@dataclass(frozen=True)
class Decision:
    """A choice made while reading, with the option that changes it."""

    code: str
    column: str | None = None
    values: Mapping[str, Any] = field(default_factory=dict)
    option: str | None = None


@dataclass(frozen=True)
class Origin:
    """Where a table came from: no folder and no secret."""

    name: str
    sha256: str


def leave_out(columns: Iterable[Column], names: Collection[str], reason: str) -> tuple[Column, ...]:
    return tuple(replace(c, reason=reason) if c.name in names else c for c in columns)


def resolve_names(given: Iterable[str], known: Collection[str], option: str) -> tuple[str, ...]:
    """The columns that an option names. `a,b` means two, unless a column has that very name."""
    names: list[str] = []
    for entry in given:
        for name in [entry] if entry in known else [part.strip() for part in entry.split(",")]:
            if name not in known:
                raise InputError(f"{option}: there is no column {name!r}. {suggestion(name, known)}")
            names.append(name)
    return tuple(dict.fromkeys(names))


def split_sheet(source: str) -> tuple[str, str]:
    """`shop.xlsx#Orders` as the file and its sheet or table, which is empty where none is named."""
    named = re.fullmatch(r"(.*\.\w+)#([^/\\]+)", source)
    return (named[1], named[2]) if named else (source, "")


def rows_called(source: str) -> str:
    """What a table's name calls its rows, as "order lines" for order_lines.csv."""
    file, sheet = split_sheet(source)
    return (sheet or file.rpartition(".")[0]).replace("_", " ")
