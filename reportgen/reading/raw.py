"""A table as its source stored it: named columns, not yet typed."""

import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import pyarrow as pa

from reportgen.columns import Decision
from reportgen.reading.cells import PADDING, narrow
from reportgen.reading.limits import check_columns
from reportgen.reading.personal import without_contacts


@dataclass(frozen=True)
class Raw:
    names: tuple[str, ...]
    rows: int
    #: Called when a column is needed, so that a large Parquet file is never in memory twice.
    column: Callable[[str], pa.Array | pa.ChunkedArray]
    decisions: tuple[Decision, ...] = ()
    left_out: Mapping[str, int] = field(default_factory=dict)
    units: dict[str, str] = field(default_factory=dict)
    #: The decimal mark that the separator suggests.
    likely_decimal: str | None = None

    def noting(self, *decisions: Decision) -> "Raw":
        return replace(self, decisions=(*decisions, *self.decisions))


@dataclass(frozen=True)
class Request:
    """What to look for in a source."""

    #: Columns that tell the right sheet and the header row.
    wanted: tuple[str, ...] = ()
    sheet: str | None = None
    #: Whether another sheet will do where there is none of that name.
    any_sheet: bool = False
    query: str | None = None
    encoding: str | None = None
    #: Give the rows in parts of about this many, where the format allows.
    batch_rows: int | None = None


def from_columns(headers: Sequence[str], columns: Sequence[pa.Array | pa.ChunkedArray]) -> Raw:
    names, decisions = distinct_names(headers)
    by_name = dict(zip(names, columns, strict=True))
    return Raw(names, len(columns[0]) if columns else 0, by_name.__getitem__, decisions)


def fold_name(name: str) -> str:
    return "".join(narrow(name).casefold().replace("_", " ").split())


def distinct_names(headers: Sequence[str]) -> tuple[tuple[str, ...], tuple[Decision, ...]]:
    check_columns(len(headers))
    cleaned = [unicodedata.normalize("NFC", " ".join(header.strip(PADDING).splitlines())) for header in headers]
    cleaned = [without_contacts(header) for header in cleaned]
    reserved, names, decisions = set(cleaned), dict[str, None](), []
    for position, header in enumerate(cleaned, 1):
        name = stem = header or f"column {position}"
        copy = 1
        while name in names or (name != header and name in reserved):
            copy += 1
            name = f"{stem} ({copy})"
        names[name] = None
        if name != header and any(cleaned):
            decisions.append(Decision("renamed", name, {"header": header}) if header else Decision("unnamed", name))
    return tuple(names), tuple(decisions)
