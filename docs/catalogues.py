"""Bring templates/locales/*.po up to date with the messages in the templates."""

import io
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po, write_po

TEMPLATES = Path(__file__).parents[1] / "templates"
METHODS = [(f"**.{suffix}", "jinja2.ext:babel_extract") for suffix in ("html", "md", "txt")]
OPTIONS = {"**": {"extensions": "jinja2.ext.do", "trimmed": "true", "newstyle_gettext": "true", "silent": "false"}}
#: Babel's other headers hold dates and made-up people.
HEADERS = ("Language", "Plural-Forms", "Content-Type")


class Undated(Catalog):
    @property
    def mime_headers(self):
        return [(name, value) for name, value in super().mime_headers if name in HEADERS]


def updated(path):
    """The catalogue's text, with new messages untranslated and unused ones gone."""
    old = read_po(io.BytesIO(path.read_bytes()))
    new = Undated(path.stem, header_comment=old.header_comment, fuzzy=False)
    for template, _, message, _, context in extract_from_dir(TEMPLATES, METHODS, OPTIONS):
        known = old.get(message, context)
        new.add(message, known.string if known else None, [(template, None)], context=context)
    for message in new:
        message.flags.clear()  # Babel takes "95% range" for a placeholder
    written = io.BytesIO()
    write_po(written, new, width=None, include_lineno=False)
    return written.getvalue().rstrip() + b"\n"


if __name__ == "__main__":
    for path in sorted(TEMPLATES.glob("locales/*.po")):
        path.write_bytes(updated(path))
