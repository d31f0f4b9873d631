"""Stage three: from results to pages. Importing this is cheap; the drawing libraries load on first use."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from reportgen.collector import collector_paused
from reportgen.errors import InputError, suggestion
from reportgen.report.sections import SECTIONS
from reportgen.settings import Settings

if TYPE_CHECKING:
    from reportgen.results.report import Results

LOGO_TYPES = {".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".svg": "image/svg+xml"}
LARGEST_LOGO = 1_000_000


@dataclass
class Rendered:
    files: dict[str, bytes]
    #: The verdict and what it rests on, as plain text.
    headline: str
    warnings: list[str] = field(default_factory=list)
    #: Files that could not be made, each with the fix.
    failures: list[str] = field(default_factory=list)


def look_of(settings: Settings, **changes: Any) -> Settings:
    """Only the settings that shape the pages: no table and no secret."""
    kept = {s.name: getattr(settings, s.name) for s in fields(Settings) if s.metadata["group"] == "Output"}
    return replace(Settings(columns=settings.columns, **kept), **changes)


def check_look(settings: Settings) -> None:
    from reportgen.report.catalogue import catalogue

    catalogue(settings.lang, settings.templates)
    if settings.templates and not Path(settings.templates).is_dir():
        raise InputError(f"--templates: there is no folder {settings.templates}.")
    if not re.fullmatch(r"#[0-9a-fA-F]{6}", settings.accent):
        raise InputError(f'accent: {settings.accent!r} is not a colour such as "#0b6a94".')
    if settings.logo:
        logo = Path(settings.logo)
        if logo.suffix.lower() not in LOGO_TYPES or not logo.is_file() or logo.stat().st_size > LARGEST_LOGO:
            raise InputError(f"logo: {logo} must be a PNG, JPEG or SVG file of at most 1 MB.")
    for option, names in (("sections", settings.sections), ("notes", settings.notes)):
        for name in set(names) - {"summary", *SECTIONS}:
            raise InputError(f"{option}: there is no section {name!r}. {suggestion(name, ['summary', *SECTIONS])}")


@collector_paused()
def warm_up(look: Settings) -> None:
    from reportgen.report import pages

    pages.warm_up(look)


@collector_paused()
def render(results: "Results", look: Settings, date: datetime) -> Rendered:
    from reportgen.report import pages

    return pages.render(results, look, date)


@collector_paused()
def render_overview(by_folder: Mapping[str, "Results"], look: Settings, date: datetime) -> Rendered:
    from reportgen.report import pages

    return pages.render_overview(by_folder, look, date)
