"""What it takes to repeat a run, with no folder, user name or secret."""

import platform
import shlex
from dataclasses import asdict, fields
from importlib.metadata import version
from pathlib import Path
from typing import Any

from reportgen import __version__
from reportgen.columns import Column
from reportgen.pipeline.loading import Loaded
from reportgen.pipeline.masking import masked
from reportgen.results.report import Provenance
from reportgen.settings import Settings, flag_of

LIBRARIES = ("numpy", "pandas", "scikit-learn", "lightgbm", "scipy")
#: Settings that change no figure. Leaving them out keeps equal runs' files equal, and addresses private.
INCIDENTAL_GROUPS, INCIDENTAL = ("Output", "Resources", "Schedules"), ("data",)
ESSENTIAL = ("redact", "history")


def provenance(loaded: Loaded, columns: tuple[Column, ...]) -> Provenance:
    related = loaded.linked.summary if loaded.linked else None
    origins = [table.origin for table in (loaded.table, loaded.test, loaded.score) if table]
    origins += [one.origin for one in (*related.tables, related.target) if one] if related else []
    names = {"test": loaded.test, "score": loaded.score, "target_from": related.target if related else None}
    given = _given(masked(loaded.settings, columns)) | {
        name: source.origin.name for name, source in names.items() if source
    }
    versions = {"reportgen": __version__, "python": platform.python_version(), **{n: version(n) for n in LIBRARIES}}
    return Provenance(tuple(dict.fromkeys(origins)), given, _command(loaded.table.origin.name, given), versions)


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


def _command(data: str, given: dict[str, Any]) -> str:
    words = ["reportgen", "run", data]
    flags = {setting.name for setting in fields(Settings) if not setting.metadata.get("no_flag")}
    words += ["--config", "reportgen.toml"] if set(given) - flags else []
    for name in (name for name in given if name in flags):
        for value in given[name] if isinstance(given[name], tuple) else [given[name]]:
            words += [flag_of(name), f"{value:.15g}" if isinstance(value, float) else str(value)]
    return shlex.join(words)
