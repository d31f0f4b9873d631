"""What it takes to repeat a run, with no folder, user name or secret."""

import platform
import shlex
from dataclasses import asdict, fields
from fnmatch import fnmatchcase
from importlib.metadata import version
from pathlib import Path
from typing import Any

from reportgen import __version__
from reportgen.columns import Column
from reportgen.pipeline.loading import Loaded
from reportgen.pipeline.masking import masked
from reportgen.publishing.delivery import NOWHERE
from reportgen.related.names import lasting_name
from reportgen.results.report import Provenance
from reportgen.settings import Settings, flag_of

LIBRARIES = ("numpy", "pandas", "scikit-learn", "lightgbm", "scipy")
#: Settings that change no figure. Leaving them out keeps equal runs' files equal, and addresses private.
INCIDENTAL_GROUPS, INCIDENTAL = ("Output", "Resources", "Schedules"), ("data",)
ESSENTIAL = ("redact", "history")
#: Where a repeated run writes, so that it leaves a job's report and history alone.
REPEAT = "repeat"


def provenance(loaded: Loaded, columns: tuple[Column, ...]) -> Provenance:
    related = loaded.linked.summary if loaded.linked else None
    origins = [table.origin for table in (loaded.table, loaded.test, loaded.score) if table]
    origins += [one.origin for one in (*related.tables, related.target) if one] if related else []
    names = {"test": loaded.test, "score": loaded.score, "target_from": related.target if related else None}
    given = _given(masked(loaded.settings, columns)) | {
        name: source.origin.name for name, source in names.items() if source
    }
    if related and "related" in given:
        given["related"] = tuple(
            _matched(name, [one.origin.name for one in related.tables]) for name in given["related"]
        )
    versions = {"reportgen": __version__, "python": platform.python_version(), **{n: version(n) for n in LIBRARIES}}
    command = _command(loaded.table.origin.name, given, loaded.settings)
    return Provenance(tuple(dict.fromkeys(origins)), given, command, versions)


def _given(settings: Settings) -> dict[str, Any]:
    given: dict[str, Any] = {}
    for setting in fields(Settings):
        value = getattr(settings, setting.name)
        incidental = setting.metadata["group"] in INCIDENTAL_GROUPS or setting.name in INCIDENTAL
        if value is None or (incidental and setting.name not in ESSENTIAL):
            continue
        if setting.metadata.get("path"):
            value = tuple(map(_bare_name, value)) if isinstance(value, tuple) else _bare_name(value)
        if setting.name == "columns":
            value = {name: asdict(column) for name, column in value.items()}
        if value not in (setting.default, {}) or setting.name == "seed":
            given[setting.name] = value
    return given


def _bare_name(source: Any) -> str:
    if not isinstance(source, str):
        return "DataFrame"
    return "database" if "://" in source else Path(source).name


def _matched(pattern: str, files: list[str]) -> str:
    """The file that a pattern read, since it will match a newer one. Built columns must keep their names."""
    found = [one for one in files if fnmatchcase(one, pattern) and lasting_name(one) == lasting_name(one, pattern)]
    return found[0] if len(found) == 1 else pattern


def _command(data: str, given: dict[str, Any], settings: Settings) -> str:
    words, defaults = ["reportgen", "run", data], Settings()
    flags = {setting.name for setting in fields(Settings) if not setting.metadata.get("no_flag")}
    flagless = [name for name in vars(defaults) if name not in (*flags, "data")]
    in_file = any(getattr(settings, name) != getattr(defaults, name) for name in flagless)
    words += ["--config", "reportgen.toml", "--notify", NOWHERE] if in_file else []
    given = given | {
        "title": settings.title or (),
        "templates": _bare_name(settings.templates) if settings.templates else (),
        "history": f"{REPEAT}/{given['history']}" if settings.history else (),  # it bears on the split
        "out": f"{REPEAT}/report" if in_file or settings.history else (),
    }
    for name in (name for name in given if name in flags):
        for value in given[name] if isinstance(given[name], tuple) else [given[name]]:
            words += [flag_of(name), f"{value:.15g}" if isinstance(value, float) else str(value)]
    return shlex.join(words)
