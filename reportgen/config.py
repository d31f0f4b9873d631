"""Read reportgen.toml."""

import glob
import os
import re
import tomllib
from collections.abc import Callable, Collection
from dataclasses import fields
from pathlib import Path
from typing import Any
from urllib.parse import quote

from reportgen.errors import InputError, suggestion
from reportgen.settings import Settings

FORMAT_VERSION = 1
PATHS = tuple(setting.name for setting in fields(Settings) if setting.metadata.get("path"))
#: Only these take ${NAME}. In a column's name or a note it is plain text, and no secret reaches a page.
FROM_ENVIRONMENT = (*PATHS, "notify", "scheduler")
VARIABLE = re.compile(r"\$\{([A-Za-z_][A-Za-z0-9_]*)\}")
FILE_DATABASE = re.compile(r"(?:sqlite|duckdb):///(?=.)")


def load_config(path: str | Path, overridden: Collection[str] = ()) -> dict[str, Any]:
    """The file's settings, for `make_settings`, without those that a flag has `overridden`."""
    path = Path(path)
    given = {"out": Settings.out} | _parse(path)
    version = given.pop("format_version", FORMAT_VERSION)
    if version != FORMAT_VERSION:
        raise InputError(f"{path} has format_version {version!r}; this release reads {FORMAT_VERSION}. Upgrade it.")
    known = [setting.name for setting in fields(Settings)]
    for name in given:
        if name not in known:
            raise InputError(f"{path}: there is no setting {name!r}. {suggestion(name, known)}")
    return {name: _resolve(name, value, path) for name, value in given.items() if name not in overridden}


def destinations(path: str | Path) -> list[str]:
    """Where to report a failure, even if the rest of the file is what failed."""
    try:
        return _texts(_resolve("notify", _parse(Path(path)).get("notify"), Path(path)))
    except InputError:
        return []


def variables(path: Path) -> tuple[str, ...]:
    """The environment variables that the file needs."""
    given = _parse(path)
    texts = (text for name in FROM_ENVIRONMENT for text in _texts(given.get(name)))
    return tuple(dict.fromkeys(name for text in texts for name in VARIABLE.findall(text)))


def each_text(value: Any, change: Callable[[str], str]) -> Any:
    """Apply `change` to a text, or to each text in a list."""
    if isinstance(value, list | tuple):
        return [each_text(item, change) for item in value]
    return change(value) if isinstance(value, str) else value


def change_path(source: str, change: Callable[[str], str]) -> str:
    """Apply `change` to the part of a source that is a path, if any part is."""
    if database := FILE_DATABASE.match(source):
        return database[0] + change(source[database.end() :])
    return source if source == "-" or "://" in source else change(source)


def _parse(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. `reportgen init` writes a settings file.") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not in UTF-8, as TOML must be. Save it as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: {error}. Put text in quotes, and a Windows path in 'single quotes'.") from None


def _texts(value: Any) -> list[str]:
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str)]


def _resolve(name: str, value: Any, path: Path) -> Any:
    if name in FROM_ENVIRONMENT:
        value = each_text(value, lambda text: VARIABLE.sub(lambda match: _variable(match, path), text))
    if name in PATHS:
        folder = path.absolute().parent
        value = each_text(value, lambda text: change_path(text, lambda part: _within(folder, part)))
    return value


def _variable(match: re.Match[str], path: Path) -> str:
    value = os.environ.get(match[1])
    if not value:
        raise InputError(f"{path} needs the environment variable {match[1]}. Set it and run again.")
    is_password = re.search(r"://[^/]*:$", match.string[: match.start()]) and match.string[match.end() :][:1] == "@"
    return quote(value, safe="") if is_password else value


def _within(folder: Path, path: str) -> str:
    given = Path(path).expanduser()
    # In a pattern, brackets in the folder's own name must stay brackets.
    is_pattern = glob.escape(path) != path and not (folder / given).exists()
    return str(Path(glob.escape(str(folder)) if is_pattern else folder) / given)
