"""Charts whose groups have an order, from left to right."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from reportgen.report.charts.canvas import HALF, NORMAL, PALE, SMALL, WHITE, Canvas, Scale, Writer, fit, tint
from reportgen.report.fonts import text_width
from reportgen.results.estimate import Estimate
from reportgen.results.profile import Histogram


def steps(
    accent: str,
    labels: Sequence[Any],
    estimates: Sequence[Estimate],
    write: Writer,
    reference: float | None = None,
    joined: int | None = None,
    counts: Sequence[int] | None = None,
    write_count: Writer = str,
    height: float = 135,
    title: Any = None,
) -> Canvas:
    """Labelled dots with their ranges, the first `joined` of them on a line, over bars for the `counts`."""
    canvas, slot = Canvas(HALF, height, accent), HALF / len(labels)
    names = [fit(label, slot - 2, SMALL, lines=2) for label in labels]
    floor = height - 4 - 8 * max(map(len, names)) - (11 if title else 0)
    across = [slot * (number + 0.5) for number in range(len(labels))]
    for x, lines in zip(across, names, strict=True):
        canvas.paragraph(x, floor + 3 + 4 * len(lines), lines, "center", size=SMALL)
    for x, count in zip(across, counts or (), strict=False):
        half = min(0.42 * slot, 24)
        canvas.box(x - half, floor - max(22 * count / max(counts or [1]), 0.5), x + half, floor, PALE)
        canvas.text(x, floor - 5.5, write_count(count), size=6.5)
    canvas.line([(0, floor), (HALF, floor)])
    ends = [end for one in estimates for end in (one.low, one.high)] + ([] if reference is None else [reference])
    y = Scale.around(ends, floor - (28 if counts else 6), 12)
    texts = [write(one.value) for one in estimates]
    size = min(NORMAL, NORMAL * (slot - 2.5) / max(text_width(text, NORMAL, bold=True) for text in texts))
    if reference is not None:
        canvas.line([(0, y(reference)), (HALF, y(reference))], dashed=True)
    points = [(x, y(one.value)) for x, one in zip(across, estimates, strict=True)]
    if len(points[:joined]) > 1:
        canvas.line(points[:joined], tint(accent, 0.45), 1.0)
    for x, one, text in zip(across, estimates, texts, strict=True):
        above, half = min(y(one.high), y(one.value) - 2) - 6, text_width(text, size, bold=True) / 2 + 1
        canvas.box(x - half, above - 3.8, x + half, above + 3.8, WHITE)
        canvas.line([(x, y(one.low)), (x, y(one.high))], accent, 1.1)
        canvas.dot(x, y(one.value), accent)
        canvas.text(x, above, text, colour=accent, size=size, bold=True)
    if title:
        canvas.text(HALF / 2, height - 5, title)
    return canvas


def histogram(
    accent: str,
    shape: Histogram,
    write: Writer,
    write_count: Writer,
    mark: float | None = None,
    title: Any = None,
    height: float = 100,
) -> Canvas:
    canvas, floor = Canvas(HALF, height, accent), height - (26 if title else 15)
    y = Scale(0, max(max(shape.counts) * 1.05, 3), floor, 5)
    left = max(text_width(write_count(tick), SMALL) for tick in y.ticks(3)) + 6
    x = Scale(shape.edges[0], shape.edges[-1], left, HALF - 4)
    canvas.y_axis(y, left, x.end, write_count, most=3)
    for (start, end), count in zip(pairwise(shape.edges), shape.counts, strict=True):
        canvas.box(x(start) + 0.4, y(count), x(end) - 0.4, floor, tint(accent, 0.4))
    if mark is not None:
        canvas.line([(x(mark), 2), (x(mark), floor)], accent, 1.0, dashed=True)
    canvas.x_axis(x, floor, write, title)
    return canvas
