"""Choosing among a workbook's sheets, a database's tables or an archive's files."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from reportgen.columns import Decision
from reportgen.errors import InputError, suggestion
from reportgen.reading.raw import Raw, Request, fold_name


@dataclass(frozen=True)
class Part:
    name: str
    size: Callable[[], int]
    #: The column names, which can be had without reading every row.
    names: Callable[[], Sequence[str]]
    read: Callable[[], Raw]
    hidden: bool = False


def read_best(parts: Sequence[Part], request: Request, source: str) -> Raw:
    part = _named(parts, request, source) or _largest_holding(parts, request.wanted, source)
    if len(parts) == 1:
        return part.read()
    values = {"name": part.name, "count": len(parts)}
    return part.read().noting(Decision("sheet", values=values, option="--sheet"))


def _named(parts: Sequence[Part], request: Request, source: str) -> Part | None:
    if request.sheet is None:
        return None
    for spell in (str, fold_name):
        for part in parts:
            if spell(part.name) == spell(request.sheet):
                return part
    if request.any_sheet:
        return None
    hint = suggestion(request.sheet, [part.name for part in parts])
    raise InputError(f"--sheet: {source} has no sheet or table {request.sheet!r}. {hint}")


def _largest_holding(parts: Sequence[Part], wanted: Sequence[str], source: str) -> Part:
    visible = [part for part in parts if not part.hidden]
    if len(visible) == 1:
        return visible[0]
    sought = set(map(fold_name, wanted))
    best, most = None, -1
    for part in sorted(visible, key=lambda part: -part.size()):
        try:
            held = len(sought & set(map(fold_name, part.names())))
        except InputError:  # An empty sheet, or a picture in an archive.
            continue
        if held > most:
            best, most = part, held
        if held == len(sought):
            break
    if best is None:
        raise InputError(f"{source} holds no visible table. Name a hidden sheet with --sheet, or export it again.")
    return best
