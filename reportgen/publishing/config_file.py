"""Write the commented reportgen.toml."""

import os
import re
from collections.abc import Mapping
from dataclasses import MISSING, Field, fields
from itertools import groupby
from pathlib import Path
from typing import Any

import tomlkit

from reportgen.config import FORMAT_VERSION, FROM_ENVIRONMENT, PATHS, change_path, each_text
from reportgen.errors import InputError
from reportgen.publishing.disk import check_writable, explaining_failures, write_whole
from reportgen.settings import Settings

HEADER = """\
# Run this with: reportgen run --config {name}
# Flags win over it, and its paths are relative to it. Paths and URLs may use ${{VARIABLES}}.
format_version = {version}
"""
URL_WITH_SECRET = re.compile(r"://.*(:.*@|\?)", re.DOTALL)


def check_new(path: Path) -> None:
    check_writable(path.parent, "--config")
    if path.exists() or path.is_symlink():
        raise InputError(f"{path} exists already. Move it, or name another file with --config.")


def write_config(path: Path, chosen: Mapping[str, Any], remarks: Mapping[str, str]) -> None:
    """Spell out `chosen` and list every other setting as a comment. `remarks` go beside columns, by name."""
    check_new(path)
    chosen = {name: _portable(name, value, path.absolute().parent) for name, value in chosen.items()}
    plain = [setting for setting in fields(Settings) if setting.default is not MISSING]
    groups = list(dict.fromkeys(setting.metadata["group"] for setting in plain))
    plain.sort(key=lambda setting: groups.index(setting.metadata["group"]))
    parts = [HEADER.format(name=path.name, version=FORMAT_VERSION)]
    for group, members in groupby(plain, key=lambda setting: setting.metadata["group"]):
        parts += [f"## {group}\n", *(_entry(setting, chosen) for setting in members)]
    parts += [_table(setting, chosen, remarks) for setting in fields(Settings) if setting.default is MISSING]
    with explaining_failures(path.parent, "--config"):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, "\n".join(parts).encode())


def _entry(setting: Field[Any], chosen: Mapping[str, Any]) -> str:
    value = chosen.get(setting.name, setting.default)
    line = tomlkit.dumps({setting.name: "..." if value is None else value})
    return f"# {setting.metadata['help']}\n{'' if setting.name in chosen else '# '}{line}"


def _table(setting: Field[Any], chosen: Mapping[str, Any], remarks: Mapping[str, str]) -> str:
    if setting.name not in chosen:
        return f"# {setting.metadata['help']}\n# [{setting.name}]\n"
    table = tomlkit.table()
    for name, values in chosen[setting.name].items():
        entry = tomlkit.inline_table()
        entry.update(values)
        table.add(name, entry.comment(remarks[name]) if name in remarks else entry)
    return f"# {setting.metadata['help']}\n{tomlkit.dumps({setting.name: table})}"


def _portable(name: str, value: Any, folder: Path) -> Any:
    """Secrets become variables, and paths become relative to the file."""
    texts = list(value) if isinstance(value, list | tuple) else [value]

    def without_secret(text: str) -> str:
        if name != "notify" and not URL_WITH_SECRET.search(text):
            return text
        return f"${{REPORTGEN_{name.upper()}{f'_{texts.index(text) + 1}' if len(texts) > 1 else ''}}}"

    if name in PATHS:
        value = each_text(value, lambda text: change_path(text, lambda part: _relative(part, folder)))
    return each_text(value, without_secret) if name in FROM_ENVIRONMENT else value


def _relative(path: str, folder: Path) -> str:
    given = Path(path).expanduser()
    stays_absolute = given.is_absolute() and not given.is_relative_to(folder)
    return (given if stays_absolute else Path(os.path.relpath(given, folder.resolve()))).as_posix()
