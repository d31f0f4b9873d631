"""Charts with two numeric axes."""

from collections.abc import Sequence
from typing import Any

from reportgen.report.charts.canvas import HALF, NORMAL, SMALL, WHITE, Canvas, Point, Scale, Writer
from reportgen.report.fonts import text_width
from reportgen.report.text import plain
from reportgen.results.estimate import Estimate
from reportgen.results.performance import Curve


def frame(
    accent: str,
    xs: Sequence[float],
    ys: Sequence[float],
    write_x: Writer,
    write_y: Writer,
    titles: Sequence[Any],
    height: float,
    margin: float = 0.04,
) -> tuple[Canvas, Scale, Scale]:
    """Axes around the values. `titles` are for x and for y, which is written level, above its axis."""
    canvas = Canvas(HALF, height, accent)
    y = Scale.around(ys, height - 26, 17, margin)
    left = max(text_width(write_y(tick), SMALL) for tick in y.ticks()) + 6
    x = Scale.around(xs, left, HALF - 10, margin)
    canvas.y_axis(y, left, x.end, write_y)
    canvas.x_axis(x, y.start, write_x, titles[0])
    canvas.text(0, 5, titles[1], "left")
    return canvas, x, y


def curve(
    accent: str,
    line: Curve,
    write: Writer,
    titles: Sequence[Any],
    guess: tuple[Any, float | None],
    mark: tuple[Any, Point] | None = None,
    height: float = 150,
) -> Canvas:
    """Shares against shares. `guess` labels what chance gives: a level, or with None the diagonal."""
    canvas, x, y = frame(accent, [0, 1], [0, 1], write, write, titles, height, margin=0)
    label, level = guess
    canvas.line([(x(0), y(level or 0)), (x(1), y(1 if level is None else level))], dashed=True)
    if level is None:
        canvas.text(x.end, y.start - 7, label, "right", size=SMALL)
    else:
        canvas.text(x(0.02), y.start - 7 if level > 0.12 else y(level) - 6, label, "left", size=SMALL)
    if mark:  # below the curve and to the right, where only the dashed line can be in its way
        text, (across, up) = mark
        width = text_width(plain(text), NORMAL, bold=True)
        start, middle = min(x(across) + 6, HALF - width), min(y(up) + 8, y.start - 6)
        canvas.box(start - 1, middle - 4, start + width + 1, middle + 4, WHITE)
        canvas.text(start, middle, text, "left", accent, bold=True)
        canvas.dot(x(across), y(up), accent, 3.2)
    canvas.line([(x(across), y(up)) for across, up in zip(line.x, line.y, strict=True)], accent, 1.6)
    return canvas


def agreement(
    accent: str,
    stated: Sequence[float],
    observed: Sequence[Estimate],
    write: Writer,
    titles: Sequence[Any],
    ideal: Any,
    height: float = 150,
) -> Canvas:
    """What was predicted against what happened, which agree on the diagonal."""
    values = [*stated, *(end for one in observed for end in (one.low, one.high))]
    canvas, x, y = frame(accent, values, values, write, write, titles, height)
    canvas.line([(x.start, y.start), (x.end, y.end)], dashed=True)
    canvas.text(x.end, y.start - 7, ideal, "right", size=SMALL)
    _ranged_dots(canvas, x, y, stated, observed)
    return canvas


def points(
    accent: str,
    xs: Sequence[float],
    ys: Sequence[Estimate],
    write_x: Writer,
    write_y: Writer,
    titles: Sequence[Any],
    height: float = 150,
) -> Canvas:
    """Amounts that cannot be negative, so the axis starts at 0."""
    canvas, x, y = frame(accent, xs, [0, *(one.high for one in ys)], write_x, write_y, titles, height)
    _ranged_dots(canvas, x, y, xs, ys)
    return canvas


def _ranged_dots(canvas: Canvas, x: Scale, y: Scale, xs: Sequence[float], ys: Sequence[Estimate]) -> None:
    for across, one in zip(xs, ys, strict=True):
        canvas.line([(x(across), y(one.low)), (x(across), y(one.high))], canvas.accent, 1.0)
        canvas.dot(x(across), y(one.value), canvas.accent)
