"""Charts of shaded cells."""

from collections.abc import Sequence
from typing import Any

from reportgen.report.charts.canvas import HALF, INK, RULE, SMALL, WHITE, Canvas, Scale, Writer, tint
from reportgen.results.shapes import Map

SHADES = 7


def _shade(accent: str, strength: float) -> str:
    """A few steps, so that cells of one shade share a path."""
    return tint(accent, 0.1 + 0.9 * round(strength * (SHADES - 1)) / (SHADES - 1))


def heatmap(
    accent: str,
    rows: Sequence[Any],
    columns: Sequence[Any],
    values: Sequence[Sequence[float]],
    marked: Sequence[Sequence[bool]],
    write: Writer,
    titles: Sequence[Any],
    lower_is_better: bool = False,
) -> Canvas:
    """Darker is better, and marked cells are bold with a star. `titles` are for the columns and the rows."""
    left, top, high = 24, 13, 28
    canvas, wide = Canvas(HALF, top + high * len(rows) + 25, accent), (HALF - left) / len(columns)
    strength = Scale.around([value for row in values for value in row], lower_is_better, not lower_is_better, 0)
    canvas.text(0, 5, titles[1], "left")
    for down, (name, row, marks) in enumerate(zip(rows, values, marked, strict=True)):
        y = top + high * down
        canvas.text(left - 5, y + high / 2, name, "right")
        for across, (value, mark) in enumerate(zip(row, marks, strict=True)):
            x, dark = left + wide * across, strength(value)
            canvas.box(x + 0.5, y + 0.5, x + wide - 0.5, y + high - 0.5, _shade(accent, dark))
            text = write(value) + "*" * mark
            canvas.text(x + wide / 2, y + high / 2, text, colour=WHITE if dark > 0.6 else INK, bold=mark)
    for across, name in enumerate(columns):
        canvas.text(left + wide * (across + 0.5), canvas.height - 18, name)
    canvas.text((left + HALF) / 2, canvas.height - 6, titles[0])
    return canvas


def binned_map(
    accent: str, shape: Map, ends: Sequence[float], write: Writer, titles: Sequence[Any], height: float = 165
) -> Canvas:
    """A cell's shade shows its mean between `ends`, and its size its rows. `titles` are for x and y."""
    canvas, top, floor, right = Canvas(HALF, height, accent), 13, height - 14, HALF - 58
    wide, high = right / shape.size, (floor - top) / shape.size
    strength, most = Scale.around(ends, 0, 1, 0), max((cell.rows for cell in shape.cells), default=1)
    canvas.line([(0.3, top), (0.3, floor), (right, floor)], RULE)
    for cell in shape.cells:
        x, y = wide * (cell.across + 0.5), floor - high * (cell.up + 0.5)
        half = 0.2 + 0.27 * (cell.rows / most) ** 0.5
        colour = _shade(accent, strength(cell.mean))
        canvas.box(x - half * wide, y - half * high, x + half * wide, y + half * high, colour)
    for step in range(SHADES):
        y = top + 10 * step
        canvas.box(right + 8, y, right + 16, y + 10, _shade(accent, 1 - step / (SHADES - 1)))
    canvas.text(right + 19, top + 5, write(max(ends)), "left", size=SMALL)
    canvas.text(right + 19, top + 10 * SHADES - 5, write(min(ends)), "left", size=SMALL)
    canvas.text(right / 2, height - 5, titles[0])
    canvas.text(0, 5, titles[1], "left")
    return canvas
