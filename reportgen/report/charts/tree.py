"""A decision tree drawn downward and to the right, which leaves each branch a line for its condition."""

from collections.abc import Sequence
from typing import Any

from reportgen.report.charts.canvas import HALF, INK, MUTED, NORMAL, PALE, RULE, SMALL, Canvas, Scale, fit, tint
from reportgen.report.fonts import text_width
from reportgen.report.text import plain
from reportgen.results.shapes import Node

ROW, INDENT, TOP = 19, 10, 12


def tree(
    accent: str,
    nodes: Sequence[Node],
    conditions: Sequence[Any],
    counts: Sequence[str],
    outcomes: Sequence[Any],
    titles: Sequence[Any],
) -> Canvas:
    """`titles` head the counts and the outcomes. A leaf's bar takes the accent."""
    canvas = Canvas(HALF, TOP + ROW * len(nodes), accent)
    bars = HALF - min(max(48, *(text_width(plain(text), SMALL) + 4 for text in outcomes)), 76)
    counted = bars - 6
    x = Scale(min(0, *(node.mean for node in nodes)), max(node.mean for node in nodes) + 1e-12, bars, HALF)
    canvas.text(counted, 5, titles[0], "right", size=SMALL)
    canvas.text(bars, 5, fit(titles[1], HALF - bars, SMALL)[0], "left", size=SMALL)
    latest: dict[int, float] = {}
    for number, (node, condition, count, outcome) in enumerate(zip(nodes, conditions, counts, outcomes, strict=True)):
        left, y = 3 + INDENT * node.depth, TOP + ROW * (number + 0.5)
        latest[node.depth] = y
        if node.depth:
            canvas.line([(left - INDENT, latest[node.depth - 1]), (left - INDENT, y), (left, y)], RULE, 0.8)
        canvas.dot(left, y, accent if node.leaf else MUTED, 2.4 if node.leaf else 1.8)
        room = counted - text_width(count, SMALL) - left - 10
        canvas.paragraph(left + 6, y, fit(condition, room, NORMAL, lines=2), "left")
        canvas.text(counted, y, count, "right", size=SMALL)
        canvas.box(bars, y - 6, max(x(node.mean), bars + 0.5), y + 6, tint(accent, 0.4) if node.leaf else PALE)
        canvas.text(bars + 2, y, fit(outcome, HALF - bars - 2, SMALL)[0], "left", INK, SMALL)
    return canvas
