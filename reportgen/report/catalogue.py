"""The translations of the report's sentences."""

import gettext
import io
from functools import cache
from importlib.resources import files
from pathlib import Path

from reportgen.errors import InputError

TEMPLATES = Path(str(files("reportgen_templates")))
SOURCE_LANGUAGE = "en"


@cache
def catalogue(language: str, own_templates: str | None = None) -> gettext.NullTranslations:
    """From locales/LANGUAGE.po, in the user's templates folder or else among the bundled ones."""
    folders = [Path(folder) / "locales" for folder in (TEMPLATES, own_templates) if folder]
    found = {path.stem: path for folder in folders for path in sorted(folder.glob("*.po"))}
    if language not in found:
        if language == SOURCE_LANGUAGE:
            return gettext.NullTranslations()
        raise InputError(f"--lang {language!r} has no catalogue. Choose from {', '.join([SOURCE_LANGUAGE, *found])}.")
    from babel.messages.mofile import write_mo
    from babel.messages.pofile import read_po

    compiled = io.BytesIO()
    with found[language].open("rb") as source:
        write_mo(compiled, read_po(source))
    return gettext.GNUTranslations(io.BytesIO(compiled.getvalue()))
