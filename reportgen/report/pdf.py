"""The page as a tagged PDF/A-3, through WeasyPrint."""

import contextlib
import io
import logging
from collections.abc import Collection, Iterator
from dataclasses import replace
from datetime import datetime
from functools import cache
from types import ModuleType
from typing import Any

from reportgen.report import Rendered, fonts

NO_PANGO = (
    "report.pdf was not written, because WeasyPrint cannot load Pango. On Debian or Ubuntu run "
    "`sudo apt-get install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0`, on macOS `brew install pango`; "
    "or use --format html."
)
FONT_SCHEME = "report-font:"
#: In ems.
OUTLINE = 0.036


@cache
def _weasyprint() -> ModuleType | None:
    """None without its system libraries, about which it prints a banner of its own."""
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            import weasyprint
    except OSError:
        return None
    return weasyprint


def warm_up() -> None:
    rules = f"@font-face{{font-family:a;src:url({font_address(fonts.faces()[0])})}}"
    add_pdf(Rendered({}, ""), f"<html lang=en><style>{rules}</style><title>a</title><h1>a</h1>", datetime.min, None)


def font_address(face: fonts.Face) -> str:
    return f"{FONT_SCHEME}{face.path.name}"


def with_bold(faces: Collection[fonts.Face]) -> list[fonts.Face]:
    """The Japanese font has one weight. Declared again as bold, it marks the text that `_thicken` outlines."""
    return [*faces, *(replace(face, weight=fonts.BOLD) for face in faces if face.family == fonts.JAPANESE)]


def _thicken(document: Any, pdf: Any) -> None:
    """Browsers make up a missing bold weight, and WeasyPrint does not."""
    used = document.fonts.values()
    if thin := {
        f"/{font.hash}".encode() for font in used if (font.family, font.weight) == (fonts.JAPANESE, fonts.BOLD)
    }:
        for drawing in (one for one in pdf.objects if hasattr(one, "add_font")):
            drawing.stream = list(_outlined(drawing.stream, thin))


def _outlined(operations: list[Any], thin: set[bytes]) -> Iterator[Any]:
    """The drawing operations, with the text of these fonts also stroked in its own colour."""
    colour, stroking = b"0 0 0", False
    for operation in operations:
        *values, name = operation.rsplit(b" ", 3) if isinstance(operation, bytes) else [b""]
        yield {b"BT": b"q BT", b"ET": b"ET Q"}.get(name, operation)
        if name == b"rg":
            colour = b" ".join(values)
        elif name == b"Tf" and values[0] in thin:
            stroking = True
            yield b"%b RG %.3f w 1 j 2 Tr" % (colour, float(values[1]) * OUTLINE)
        elif name == b"Tf" and stroking:
            stroking = False
            yield b"0 Tr"


def _fetcher(weasyprint: ModuleType) -> Any:
    """Serves the bundled fonts and data: addresses, and refuses every file and URL."""
    bundled = {font_address(face): face.path for face in fonts.faces()}

    class Fetcher(weasyprint.URLFetcher):  # type: ignore[name-defined]
        def fetch(self, url: str, headers: Any = None) -> Any:
            if url in bundled:
                return weasyprint.urls.URLFetcherResponse(url, bundled[url].read_bytes())
            return super().fetch(url, headers)

    return Fetcher(allowed_protocols={"data"})


class _MissingGlyphs(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self.found = False

    def emit(self, record: logging.LogRecord) -> None:
        self.found |= ".notdef" in str(record.msg)


def add_pdf(rendered: Rendered, page: str, date: datetime, metrics: bytes | None) -> None:
    weasyprint = _weasyprint()
    if weasyprint is None:
        rendered.failures.append(NO_PANGO)
        return
    about = {"name": "metrics.json", "created": date, "modified": date, "relationship": "Data"}
    attachments = [weasyprint.Attachment(string=metrics, **about)] if metrics else []
    glyphs, logger = _MissingGlyphs(), logging.getLogger("weasyprint")
    logger.addHandler(glyphs)
    try:
        document = weasyprint.HTML(string=page, url_fetcher=_fetcher(weasyprint))
        rendered.files["report.pdf"] = document.write_pdf(
            pdf_variant="pdf/a-3a", attachments=attachments, finisher=_thicken
        )
    finally:
        logger.removeHandler(glyphs)
    if glyphs.found:
        rendered.warnings.append(
            "Some characters are missing from report.pdf, because no font on this machine has them. "
            "Install a font for their script, such as Noto Sans, and run again."
        )
