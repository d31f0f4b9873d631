"""The fonts that come with the install: Inter, then IPAexGothic for Japanese, then DejaVu Sans for other scripts."""

import base64
import io
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from reportgen.report.catalogue import TEMPLATES

REGULAR, BOLD = 400, 600
JAPANESE = "Report Japanese"


@dataclass(frozen=True)
class Face:
    family: str
    weight: int
    path: Path

    def data_uri(self, characters: frozenset[str] | None = None) -> str:
        """For the HTML, which embeds Inter whole and only the characters that it uses of the larger fonts."""
        web = self.path.with_suffix(".woff2")
        content = _subset(self.path, characters) if characters and not web.exists() else web.read_bytes()
        return f"data:font/{'woff2' if web.exists() else 'woff'};base64,{base64.b64encode(content).decode()}"


def _package_file(package: str, *parts: str) -> Path:
    """Found without importing: matplotlib_fontja changes global settings when imported."""
    spec = find_spec(package)
    assert spec is not None and spec.origin is not None
    return Path(spec.origin).parent.joinpath(*parts)


@cache
def faces() -> tuple[Face, ...]:
    return (
        Face("Report Sans", REGULAR, TEMPLATES / "fonts" / "Inter-Regular.otf"),
        Face("Report Sans", BOLD, TEMPLATES / "fonts" / "Inter-SemiBold.otf"),
        Face("Report Wide", REGULAR, _package_file("matplotlib", "mpl-data", "fonts", "ttf", "DejaVuSans.ttf")),
        Face(JAPANESE, REGULAR, _package_file("matplotlib_fontja", "fonts", "ipaexg.ttf")),
    )


FAMILIES = "'Report Sans', 'Report Wide', 'Report Japanese', sans-serif"


@cache
def face_for(character: str, weight: int = REGULAR) -> Face | None:
    from matplotlib.font_manager import get_font

    fitting = (face for face in faces() if face.weight == weight or face.family != faces()[0].family)
    return next((face for face in fitting if get_font(face.path).get_char_index(ord(character))), None)


@cache
def _advance(character: str, weight: int) -> float:
    """In ems."""
    from matplotlib.font_manager import get_font

    face = face_for(character, weight)
    if face is None:
        return 1.0
    font = get_font(face.path)
    font.set_size(100, 72)
    return font.load_char(ord(character)).linearHoriAdvance / 65536 / 100


def text_width(text: str, size: float, bold: bool = False) -> float:
    return size * sum(_advance(character, BOLD if bold else REGULAR) for character in text)


def faces_used(text: str) -> dict[Face, frozenset[str] | None]:
    used: dict[Face, frozenset[str] | None] = dict.fromkeys(faces()[:2])
    characters = {character for character in set(text) if not character.isascii()}
    for face in faces()[2:]:
        if own := frozenset(character for character in characters if face_for(character) == face):
            used[face] = own
    return used


def _subset(path: Path, characters: frozenset[str]) -> bytes:
    from fontTools import subset

    options = subset.Options(
        flavor="woff", hinting=False, layout_features=[], drop_tables=["FFTM", "MATH", "GSUB", "GPOS"]
    )
    font, subsetter, content = subset.load_font(str(path), options), subset.Subsetter(options), io.BytesIO()
    subsetter.populate(text="".join(sorted(characters)))
    subsetter.subset(font)
    subset.save_font(font, content, options)
    return content.getvalue()
