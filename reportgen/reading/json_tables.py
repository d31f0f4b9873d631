"""JSON and JSON Lines."""

import json
import re
from collections.abc import Iterator
from typing import Any

from reportgen.columns import Decision
from reportgen.errors import InputError
from reportgen.reading.decoding import encoding_of, open_text
from reportgen.reading.files import File
from reportgen.reading.frames import from_rows, from_values
from reportgen.reading.limits import check_columns
from reportgen.reading.personal import contact_in
from reportgen.reading.raw import Raw, Request, from_columns

#: Space, comment lines and code fences around and between the values.
_FILLER = r"(?:[\s,]|//[^\r\n]*|```[^\r\n]*)*+"
_START = re.compile(_FILLER + r'(\{\s*["}]|\[\s*[\[{\]])')
_BETWEEN = re.compile(_FILLER)


def is_json(start: bytes) -> bool:
    return bool(_START.match(start.replace(b"\0", b"").decode("ascii", "ignore")))


def read_json(file: File, request: Request) -> Raw:
    encoding = encoding_of(file, request.encoding)
    with open_text(file, encoding) as stream:
        text = stream.read()
    try:
        values = list(_values(text))
        raw = _table(values[0] if len(values) == 1 else values, file.name)
    except json.JSONDecodeError as error:
        place = f"Line {error.lineno:,} of {file.name}, at character {error.colno:,},"
        raise InputError(f"{place} is not valid JSON ({error.msg}). Correct it, or export it again.") from None
    except RecursionError:
        raise InputError(f"{file.name} is nested too deeply to be a table. Save one flat object per row.") from None
    return raw.noting(Decision("encoding", values={"name": encoding}, option="--encoding"))


def _values(text: str) -> Iterator[Any]:
    decoder, position = json.JSONDecoder(parse_int=lambda digits: int(digits) if len(digits) < 19 else digits), 0
    while (filler := _BETWEEN.match(text, position)) and filler.end() < len(text):
        value, position = decoder.raw_decode(text, filler.end())
        yield value


def _table(content: Any, name: str) -> Raw:
    if isinstance(content, dict):
        return _from_object(content, name)
    if _all(content, dict):
        return _from_records(content)
    if _all(content, list) and len(set(map(len, content))) == 1:
        headed = _all(content[0], str)
        return from_rows(content[0] if headed else [""] * len(content[0]), content[headed:])
    if not content:
        raise InputError(f"{name} is empty. Export the table again.")
    odd = next((number for number, row in enumerate(content, 1) if not isinstance(row, dict)), 1)
    raise InputError(f"Item {odd:,} of {name} is not an object like the others. Save one object per row.")


def _from_object(content: dict[str, Any], name: str) -> Raw:
    """The layouts that pandas and web services write."""
    values = list(content.values())
    names, rows = content.get("columns"), content.get("data")
    if isinstance(names, list) and _all(rows, list) and {len(row) for row in content["data"]} == {len(names)}:
        return from_rows(list(map(str, names)), content["data"])
    if records := [value for value in values if _all(value, dict)]:
        return _from_records(max(records, key=len))
    if _all(values, list) and len(set(map(len, values))) == 1:
        return from_columns(list(content), [from_values(column) for column in values])
    if _all(values, dict):
        keys = list(dict.fromkeys(key for value in values for key in value))
        if all(key.isdigit() for key in keys):
            return from_columns(list(content), [from_values([value.get(key) for key in keys]) for value in values])
        if len(values) > 1:
            return _from_records([{"": key, **value} for key, value in content.items()])
        return _from_object(values[0], name)
    return _from_records([content])


def _from_records(records: list[dict[str, Any]]) -> Raw:
    flat = [dict(_flatten(record)) if dict in map(type, record.values()) else record for record in records]
    names = list(dict.fromkeys(key for record in flat for key in record))
    check_columns(len(names))
    return from_columns(names, [from_values([record.get(name) for record in flat]) for name in names])


def _flatten(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """An object with mail addresses for keys is a list of people, not a set of columns."""
    for key, value in record.items():
        if isinstance(value, dict) and not any("@" in inner and contact_in([inner]) for inner in value):
            yield from _flatten(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _all(values: Any, kind: type) -> bool:
    return isinstance(values, list) and bool(values) and all(isinstance(value, kind) for value in values)
