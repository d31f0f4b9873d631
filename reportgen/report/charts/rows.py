"""Charts with a row for each label, which leaves room for long names."""

from collections.abc import Sequence
from typing import Any

from reportgen.report.charts.canvas import (
    HALF,
    INK,
    MUTED,
    NORMAL,
    PALE,
    SMALL,
    WHITE,
    Canvas,
    Scale,
    Writer,
    fit,
    tint,
)
from reportgen.report.fonts import text_width
from reportgen.report.text import plain
from reportgen.results.estimate import Estimate
from reportgen.results.profile import Violins
from reportgen.results.sparsity import Spread

ROW = 19


def _labelled(
    accent: str,
    labels: Sequence[Any],
    row: float,
    top: float = 2,
    bottom: float = 2,
    share: float = 0.46,
    width: float = HALF,
) -> tuple[Canvas, float, list[float]]:
    """A canvas with the labels down its left, where they end, and the middle of each row."""
    canvas = Canvas(width, top + row * len(labels) + bottom, accent)
    left = min(max((text_width(plain(label), NORMAL) for label in labels), default=0) + 1, share * width)
    middles = [top + row * (number + 0.5) for number in range(len(labels))]
    for label, y in zip(labels, middles, strict=True):
        canvas.paragraph(left, y, fit(label, left, lines=2 if row >= 17 else 1), "right")
    return canvas, left + 6, middles


def _room(texts: Sequence[str]) -> float:
    return max((text_width(text, NORMAL, bold=True) for text in texts), default=0) + 6


def bars(
    accent: str,
    labels: Sequence[Any],
    values: Sequence[float | Estimate],
    write: Writer,
    strong: int = 0,
    height: float | None = None,
) -> Canvas:
    """The first `strong` bars take the accent. Estimates get a whisker."""
    row = min(height / max(len(labels), 1), 28) if height else ROW
    canvas, left, middles = _labelled(accent, labels, row)
    ranged = [value if isinstance(value, Estimate) else Estimate(value, value, value) for value in values]
    texts = [write(one.value) for one in ranged]
    x = Scale(0, max(one.high for one in ranged) or 1, left, HALF - _room(texts))
    half = min(0.3 * row, 6.5)
    for number, (one, y) in enumerate(zip(ranged, middles, strict=True)):
        canvas.box(left, y - half, max(x(one.value), left + 0.4), y + half, accent if number < strong else PALE)
    for one, text, y in zip(ranged, texts, middles, strict=True):
        if one.high > one.low:
            canvas.line([(x(one.low), y), (x(one.high), y)], INK)
        canvas.text(x(one.high) + 4, y, text, "left", INK)
    return canvas


def paired_bars(
    accent: str,
    labels: Sequence[Any],
    series: Sequence[tuple[Any, Sequence[Spread]]],
    write: Writer,
    marked: int = -1,
    width: float = HALF,
) -> Canvas:
    """A thin bar per series for each label, with a line over its spread. The series at `marked` takes the accent."""
    thick, legend = 4.6, 10 * -(-len(series) // 2) + 5
    canvas, left, middles = _labelled(accent, labels, max(thick * len(series) + 6, ROW), legend, 16, 0.4, width)
    x = Scale.around([0, *(one.most for _, spreads in series for one in spreads)], left, width - 4)
    greys = iter([MUTED, tint(accent, 0.45), PALE][-(len(series) - 1) :] * 2)
    for number, (name, spreads) in enumerate(series):
        colour = accent if number == marked % len(series) else next(greys)
        key_x, key_y = number % 2 * width / 2, 5 + number // 2 * 10
        canvas.box(key_x, key_y - 2.5, key_x + 8, key_y + 2.5, colour)
        canvas.text(key_x + 11, key_y, fit(name, width / 2 - 14, SMALL)[0], "left", size=SMALL)
        for one, middle in zip(spreads, middles, strict=True):
            y = middle + (number - len(series) / 2) * thick
            canvas.box(left, y, x(one.mean), y + thick - 0.6, colour)
    for number, (_, spreads) in enumerate(series):
        for one, middle in zip(spreads, middles, strict=True):
            y = middle + (number - len(series) / 2 + 0.43) * thick
            canvas.line([(x(one.least), y), (x(one.most), y)], INK, 0.5)
    canvas.x_axis(x, canvas.height - 14, write)
    return canvas


def ranges(
    accent: str,
    labels: Sequence[Any],
    estimates: Sequence[Estimate],
    write: Writer,
    reference: float | None = None,
    strong: Sequence[int] | None = None,
    counts: Sequence[int] | None = None,
    write_count: Writer = str,
    height: float | None = None,
    width: float = HALF,
) -> Canvas:
    """A dot and its range for each label. Rows not in `strong` are grey; `counts` adds bars on the right."""
    row = min((height - 4) / len(labels), 42) if height else ROW
    canvas, left, middles = _labelled(accent, labels, row, share=0.36, width=width)
    texts, right = [write(one.value) for one in estimates], width - (50 if counts else 0)
    ends = [end for one in estimates for end in (one.low, one.high)] + ([] if reference is None else [reference])
    # Past the end of a long line, a figure reads as that end's. So it stands over its dot where there is room.
    over, room = row >= 24, _room(texts)
    x = (
        Scale.around(ends, left + room / 2 - 3, right - room / 2)
        if over
        else Scale.around(ends, left + 3, right - room)
    )
    if reference is not None:
        canvas.line([(x(reference), 0), (x(reference), canvas.height)], dashed=True)
    for number, (one, text, y) in enumerate(zip(estimates, texts, middles, strict=True)):
        colour = accent if strong is None or number in strong else MUTED
        canvas.line([(x(one.low), y), (x(one.high), y)], colour, 1.1)
        canvas.dot(x(one.value), y, colour)
        length = text_width(text, NORMAL, True)
        start, level = (x(one.value) - length / 2, y - 7.5) if over else (x(one.high) + 4.5, y)
        if reference is not None and start - 2 < x(reference) < start + length + 1:
            canvas.box(x(reference) - 1, level - 4.5, x(reference) + 1, level + 4.5, WHITE)
        canvas.text(start, level, text, "left", colour, bold=True)
    for count, y in zip(counts or (), middles, strict=False):
        canvas.box(width - 44, y - 5, width - 44 + max(44 * count / max(counts or [1]), 0.5), y + 5, PALE)
        canvas.text(width - 42, y, write_count(count), "left", size=SMALL)
    return canvas


def violins(accent: str, labels: Sequence[Any], shapes: Violins, write: Writer, height: float = 110) -> Canvas:
    """Each with its median as a dot, on a line over the middle half."""
    row = min((height - 18) / len(labels), 42)
    canvas, left, middles = _labelled(accent, labels, row, bottom=18, share=0.3)
    x = Scale(shapes.grid[0], shapes.grid[-1], left, HALF - 6)
    for violin, y in zip(shapes.violins, middles, strict=True):
        upper = [(x(at), y - 0.45 * row * density) for at, density in zip(shapes.grid, violin.density, strict=True)]
        canvas.shape(upper + [(across, 2 * y - down) for across, down in reversed(upper)], tint(accent, 0.28))
    for violin, y in zip(shapes.violins, middles, strict=True):
        low, median, high = violin.quartiles
        canvas.line([(x(low), y), (x(high), y)], accent, 1.2)
        canvas.dot(x(median), y, accent)
    canvas.x_axis(x, canvas.height - 15, write)
    return canvas
