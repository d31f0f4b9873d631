"""Charts, called from templates as `charts.NAME(alt, ...)`. They draw what they are given, and word nothing."""

import base64
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from markupsafe import Markup, escape

from reportgen.report.charts import cells, columns, curves, lines, rows, tree
from reportgen.report.charts.canvas import Canvas, wrap
from reportgen.report.text import plain

KINDS: dict[str, Callable[..., Canvas]] = {
    "bars": rows.bars,
    "paired_bars": rows.paired_bars,
    "ranges": rows.ranges,
    "violins": rows.violins,
    "steps": columns.steps,
    "histogram": columns.histogram,
    "curve": curves.curve,
    "points": curves.points,
    "agreement": curves.agreement,
    "lines": lines.lines,
    "scatter": lines.scatter,
    "heatmap": cells.heatmap,
    "binned_map": cells.binned_map,
    "tree": tree.tree,
}


@dataclass(frozen=True)
class Chart:
    alt: str
    width: float
    height: float
    svg: str

    @property
    def inline(self) -> str:
        """For browsers, which lend the page's fonts only to an inline drawing."""
        return wrap(self.svg, self.width, self.height, f'class="chart" role="img" aria-label="{escape(self.alt)}"')

    @property
    def image(self) -> str:
        """For WeasyPrint, which lays an image out twice as fast."""
        size = f'xmlns="http://www.w3.org/2000/svg" width="{self.width:g}" height="{self.height:g}"'
        content = base64.b64encode(wrap(self.svg, self.width, self.height, size).encode()).decode()
        return f'<img class="chart" alt="{escape(self.alt)}" src="data:image/svg+xml;base64,{content}">'


class Charts:
    def __init__(self, accent: str) -> None:
        self.accent = accent
        self.drawn: list[Chart] = []

    def __getitem__(self, kind: str) -> Callable[..., Markup]:
        return partial(self._draw, KINDS[kind])

    def _draw(self, draw: Callable[..., Canvas], alt: str, *arguments: Any, **options: Any) -> Markup:
        """Returns a marker, which each format replaces with its own form of the chart."""
        canvas = draw(self.accent, *arguments, **options)
        self.drawn.append(Chart(plain(alt), canvas.width, canvas.height, canvas.svg()))
        return Markup(f"<chart-{len(self.drawn) - 1}>")

    @classmethod
    def warm_up(cls, accent: str) -> None:
        cls(accent)["bars"]("", ["a"], [1.0], str, strong=1)
