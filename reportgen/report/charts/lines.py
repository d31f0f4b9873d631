"""Scores along a logarithmic axis."""

import math
from collections.abc import Sequence
from typing import Any

from reportgen.report.charts.canvas import HALF, INK, MUTED, SMALL, Canvas, Scale, Writer, fit, tint
from reportgen.report.fonts import text_width
from reportgen.report.text import plain

LINE_HEIGHT = 8.5


def lines(
    accent: str,
    xs: Sequence[float],
    series: Sequence[tuple[Any, Sequence[float]]],
    write_x: Writer,
    write_y: Writer,
    titles: Sequence[Any],
    marked: float | None = None,
    reference: tuple[Any, float] | None = None,
    height: float = 135,
) -> Canvas:
    """Each line is named at its end. The first takes the accent, with a large dot where x is `marked`."""
    canvas = Canvas(HALF, height, accent)
    ends = [(name, values[-1]) for name, values in series] + ([reference] if reference else [])
    y = Scale.around([*(v for _, values in series for v in values), ends[-1][1]], height - 26, 17, 0.06)
    left = max(text_width(write_y(tick), SMALL) for tick in y.ticks()) + 6
    right = HALF - min(max(text_width(plain(name), SMALL) for name, _ in ends), 60) - 5
    logs = {math.log10(at): at for at in xs}
    x = Scale.around([log + 100 for log in logs], left, right)  # shifted, since a scale that starts at 0 has no margin
    across = [x(log + 100) for log in logs]
    canvas.y_axis(y, left, right, write_y)
    canvas.line([(left, y.start), (right, y.start)])
    for place, at in zip(across, xs, strict=True):
        canvas.text(place, y.start + 8, write_x(at), size=SMALL)
    canvas.text((left + right) / 2, y.start + 19, titles[0])
    canvas.text(0, 5, titles[1], "left")
    if reference:
        canvas.line([(left, y(reference[1])), (right, y(reference[1]))], dashed=True)
    colours = [*(accent, MUTED, tint(accent, 0.55))[: len(series)], MUTED]
    for number, (_, values) in reversed(list(enumerate(series))):
        points = [(place, y(value)) for place, value in zip(across, values, strict=True)]
        canvas.line(points, colours[number], 1.0 if number else 1.5, dashed=number == 2)
        for at, point in zip(xs, points, strict=True):
            canvas.dot(*point, colours[number], 3.4 if at == marked and not number else 1.5)
    for (name, _), colour, level in zip(ends, colours, _apart([y(end) for _, end in ends], y.start), strict=False):
        canvas.text(right + 3, level, fit(name, 62, SMALL)[0], "left", colour, SMALL)
    return canvas


def _apart(levels: Sequence[float], floor: float) -> list[float]:
    """Labels moved down until none overlap, and back up where that takes them below the floor."""
    moved, last = list(levels), -math.inf
    for place in sorted(range(len(levels)), key=levels.__getitem__):
        last = moved[place] = max(levels[place], last + LINE_HEIGHT)
    for place in sorted(range(len(levels)), key=moved.__getitem__, reverse=True):
        moved[place] = min(moved[place], floor)
        floor = moved[place] - LINE_HEIGHT
    return moved


def scatter(
    accent: str,
    labels: Sequence[Any],
    xs: Sequence[float],
    ys: Sequence[float],
    write_x: Writer,
    write_y: Writer,
    titles: Sequence[Any],
    strong: int = 0,
    height: float = 170,
) -> Canvas:
    """Named dots, for xs of 1 or more. Names stand in a column on the right, each on a line to its dot."""
    canvas = Canvas(HALF, height, accent)
    y = Scale.around(ys, height - 26, 17, 0.06)
    left = max(text_width(write_y(tick), SMALL) for tick in y.ticks()) + 6
    right = HALF - min(max(text_width(plain(label), SMALL) for label in labels), 80) - 10
    top = max(math.ceil(math.log10(max(xs))), 1)
    x = Scale(-0.1, top + 0.1, left, right)
    canvas.y_axis(y, left, right, write_y)
    canvas.x_axis(x, y.start, lambda power: write_x(10**power), titles[0], range(top + 1))
    canvas.text(0, 5, titles[1], "left")
    levels = _apart([y(value) for value in ys], y.start)
    for number, (label, across, up, level) in enumerate(zip(labels, xs, ys, levels, strict=True)):
        dot = (x(math.log10(across)), y(up))
        canvas.line([dot, (right, dot[1]), (right + 7, level)], tint(MUTED, 0.45), 0.3)
        canvas.dot(*dot, accent if number == strong else MUTED)
        canvas.text(right + 9, level, fit(label, 81, SMALL)[0], "left", accent if number == strong else INK, SMALL)
    return canvas
