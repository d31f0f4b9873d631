"""A matplotlib figure in points, with y running down.

Axes, ticks and automatic layout take most of matplotlib's time and bloat its SVG, so charts place a few artists
themselves. Shapes of one style become one path, which also keeps the PDF quick to lay out.
"""

import io
import math
import re
import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any
from xml.etree import ElementTree

from markupsafe import escape
from matplotlib import rc_context
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.colors import to_hex, to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Affine2D

from reportgen.report.fonts import BOLD, FAMILIES, text_width
from reportgen.report.text import plain

HALF = 245
INK, MUTED, RULE, FAINT, PALE, WHITE = "#1b2430", "#596473", "#9aa5b1", "#e6eaef", "#d3dce5", "#ffffff"
SMALL, NORMAL = 7.0, 7.5
STYLE: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "",
    "text.parse_math": False,
    "text.usetex": False,
    "path.snap": False,
    "path.simplify": False,
    "figure.autolayout": False,
    "figure.constrained_layout.use": False,
}

#: Where a line breaks best, where it may also break, and where Japanese forbids it.
AFTER_WORD = re.compile(
    r"(?<=.[ \-–_/、）」〜：・])|(?<=[a-z])(?=[A-Z])|(?=[（「])|(?<=[^ぁ-ん][のが])(?![ぁ-ん])|(?<=年)(?=\d)"
)
BESIDE_JAPANESE = re.compile(r"(?<=[ぁ-ヿ一-鿿])|(?<!\d)(?=[ぁ-ヿ一-鿿])")
KINSOKU = re.compile(r"(?<=[（「『【])|(?=[、。，．）」』】：・？！〜～ー々ぁぃぅぇぉっゃゅょァィゥェォッャュョ])")

Point = tuple[float, float]
Writer = Callable[[float], str]


@dataclass(frozen=True)
class Scale:
    """From data to points."""

    low: float
    high: float
    start: float
    end: float

    def __call__(self, value: float) -> float:
        return self.start + (self.end - self.start) * min(max((value - self.low) / (self.high - self.low), 0), 1)

    @classmethod
    def around(cls, values: Iterable[float], start: float, end: float, margin: float = 0.04) -> "Scale":
        known = [value for value in values if math.isfinite(value)] or [0.0]
        low, high = min(known), max(known)
        pad = (high - low) * margin if high - low > 1e-9 * abs(high) else abs(high) * 0.1 or 1.0
        return cls(low - pad * (low != 0 or high == 0), high + pad, start, end)

    def ticks(self, most: int = 5) -> list[float]:
        slack = (self.high - self.low) * 1e-6
        ticks = MaxNLocator(most, steps=[1, 2, 5, 10]).tick_values(self.low, self.high)
        return [
            float(f"{tick:.12g}") * (abs(tick) > slack)
            for tick in ticks
            if self.low - slack <= tick <= self.high + slack
        ]


def tint(colour: str, strength: float) -> str:
    return to_hex(tuple(1 - strength * (1 - part) for part in to_rgb(colour)))  # type: ignore[arg-type]


def fit(text: str, width: float, size: float = NORMAL, lines: int = 1) -> list[str]:
    """The text in so many lines of this width, broken between words if possible, with … where it is cut."""
    text = plain(text)
    if text_width(text, size) <= width:
        return [text]
    if lines == 1:  # keep the end, where long labels tend to differ
        cuts = (text[: kept - kept // 3] + "…" + text[len(text) - kept // 3 :] for kept in range(len(text), 0, -1))
        return [next((cut for cut in cuts if text_width(cut, size) <= width), "…")]
    room = next(count for count in range(len(text), 0, -1) if count == 1 or text_width(text[:count], size) <= width)
    allowed = [at for at in range(1, room + 1 + (text[room : room + 1] == " ")) if not KINSOKU.match(text, at)]
    words, letters = ([at for at in allowed if rule.match(text, at)] for rule in (AFTER_WORD, BESIDE_JAPANESE))
    roomy = [at for at in words if text_width(text[at:], size) <= width * (lines - 1)]
    end = max(roomy or words + letters or allowed or [room])
    return [text[:end].rstrip(), *fit(text[end:], width, size, lines - 1)]


class Canvas:
    def __init__(self, width: float, height: float, accent: str) -> None:
        self.width, self.height, self.accent = width, height, accent
        self._paths: dict[tuple[Any, ...], list[Path]] = {}
        self._texts: list[Text] = []

    def line(self, points: Sequence[Point], colour: str = RULE, width: float = 0.6, dashed: bool = False) -> None:
        style = (
            ("edgecolor", colour),
            ("fill", False),
            ("linewidth", width),
            ("linestyle", (0, (4, 4)) if dashed else "-"),
        )
        self._paths.setdefault(style, []).append(Path(points))

    def shape(self, points: Sequence[Point], colour: str) -> None:
        self._fill(Path([*points, points[0]], closed=True), colour)

    def box(self, left: float, top: float, right: float, bottom: float, colour: str) -> None:
        self.shape([(left, top), (right, top), (right, bottom), (left, bottom)], colour)

    def dot(self, x: float, y: float, colour: str, radius: float = 2.6) -> None:
        # A line of no length with round ends: a tenth of the bytes of a circle.
        style = (("edgecolor", colour), ("fill", False), ("linewidth", 2 * radius), ("capstyle", "round"))
        self._paths.setdefault(style, []).append(Path([(x - 0.05, y), (x + 0.05, y)]))

    def text(
        self,
        x: float,
        y: float,
        text: Any,
        align: str = "center",
        colour: str = MUTED,
        size: float = NORMAL,
        bold: bool = False,
    ) -> None:
        """`y` is the middle of the line."""
        if words := plain(text):
            style = {
                "color": colour,
                "size": size,
                "weight": "bold" if bold else "normal",
                "ha": align,
                "va": "baseline",
            }
            self._texts.append(Text(x, y + 0.35 * size, words, parse_math=False, **style))  # type: ignore[arg-type]

    def paragraph(
        self, x: float, y: float, lines: Sequence[str], align: str, colour: str = INK, size: float = NORMAL
    ) -> None:
        for number, line in enumerate(lines):
            self.text(x, y + (number - (len(lines) - 1) / 2) * 1.15 * size, line, align, colour, size)

    def x_axis(
        self, scale: Scale, y: float, write: Writer, title: Any = None, ticks: Sequence[float] | None = None
    ) -> None:
        self.line([(scale.start, y), (scale.end, y)])
        ticks = scale.ticks() if ticks is None else ticks
        widest = max((text_width(write(tick), SMALL) for tick in ticks), default=0) + 5
        step = math.ceil(widest / abs(scale(ticks[1]) - scale(ticks[0]))) if len(ticks) > 1 else 1
        for tick in ticks[::step]:
            self.line([(scale(tick), y), (scale(tick), y + 2)])
            half = text_width(write(tick), SMALL) / 2
            self.text(min(max(scale(tick), half), self.width - half), y + 8, write(tick), size=SMALL)
        if title:
            self.text((scale.start + scale.end) / 2, y + 19, fit(title, scale.end - scale.start)[0])

    def y_axis(self, scale: Scale, left: float, right: float, write: Writer, most: int = 5) -> None:
        for tick in scale.ticks(most):
            self.line([(left, scale(tick)), (right, scale(tick))], FAINT)
            self.text(left - 4, scale(tick), write(tick), "right", size=SMALL)

    def _fill(self, path: Path, colour: str) -> None:
        self._paths.setdefault((("facecolor", colour), ("linewidth", 0)), []).append(path)

    def svg(self) -> str:
        """The drawing's elements, to go inside an svg element."""
        with rc_context(STYLE), warnings.catch_warnings():
            # The text stays text and is set in the page's fonts, so matplotlib's own need not have its glyphs.
            warnings.filterwarnings("ignore", "Glyph .* missing from font|Matplotlib currently does not support")
            figure = Figure((self.width / 72, self.height / 72), dpi=72, frameon=False)
            downward = Affine2D().scale(1, -1).translate(0, self.height)
            patches = [
                PathPatch(Path.make_compound_path(*paths), **dict(style)) for style, paths in self._paths.items()
            ]
            for artist in (*patches, *self._texts):
                artist.set_transform(downward)
                figure.add_artist(artist, clip=False)
            written = io.StringIO()
            FigureCanvasSVG(figure).print_svg(written, metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
        return "".join(_lean(element) for element in ElementTree.fromstring(written.getvalue()).iter())


def _lean(element: ElementTree.Element) -> str:
    """Paths and text alone, as attributes: no ids, groups or style sheet to clash within a page."""
    tag = element.tag.rpartition("}")[2]
    style = dict(part.split(": ", 1) for part in element.get("style", "").split("; ") if part)
    if tag == "path":
        attributes = {"d": _rounded(element.attrib["d"]), **style}
    elif tag == "text":
        attributes = {name: _rounded(element.attrib[name]) for name in "xy"}
        attributes |= {name: style[name] for name in ("font-size", "text-anchor", "fill") if name in style}
        attributes |= {"font-weight": str(BOLD)} if "font-weight" in style else {}
    else:
        return ""
    written = " ".join(f'{name}="{escape(value)}"' for name, value in attributes.items())
    return f"<{tag} {written}>{escape((element.text or '').strip())}</{tag}>"


def _rounded(numbers: str) -> str:
    return " ".join(re.sub(r"(\.\d\d)\d+", r"\1", numbers).split())


def wrap(body: str, width: float, height: float, attributes: str) -> str:
    return f'<svg viewBox="0 0 {width:g} {height:g}" font-family="{FAMILIES}" {attributes}>{body}</svg>'
