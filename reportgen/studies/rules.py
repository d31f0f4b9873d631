"""Yes-or-no questions about a row, in the bins that pages may show. They are made without the target."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from reportgen.analysis.binning import Binned, bin_column
from reportgen.results.shapes import Rule
from reportgen.studies.context import Context

MOST_COLUMNS = 40


@dataclass(frozen=True)
class Question:
    yes: Rule
    no: Rule
    answers: np.ndarray
    #: The rows that answer no for want of a value.
    blank: np.ndarray


def questions_about(context: Context, rows: np.ndarray, bins: int) -> list[Question]:
    dataset, questions = context.dataset, list[Question]()
    for column in [column for name in context.leading if (column := dataset.column(name)).showable][:MOST_COLUMNS]:
        if binned := bin_column(dataset.frame, column, rows, bins):
            blank = dataset.frame[column.name].isna().to_numpy()[rows]
            questions += [*_thresholds(column.name, binned, blank), *_levels(column.name, binned)]
    return questions


def _thresholds(name: str, binned: Binned, blank: np.ndarray) -> Iterator[Question]:
    steps = [group for group in binned.bins if group.kind in ("value", "range", "period")]
    for place, group in enumerate(steps[:-1]):
        if group.kind == "value":
            yes = Rule(name, "at_most" if place else "is", group)
            no = Rule(name, "over", group)
        else:
            yes = Rule(name, "is", replace(group, low=None))
            no = Rule(name, "is", replace(group, low=group.high, high=None))
        yield Question(yes, no, (binned.codes >= 0) & (binned.codes <= place), blank)


def _levels(name: str, binned: Binned) -> Iterator[Question]:
    two = len(binned.bins) == 2 and bool((binned.codes >= 0).all()) and binned.bins[0].kind == "level"
    for place, group in enumerate(binned.bins[:1] if two else binned.bins):
        if group.kind in ("level", "blank"):
            no = Rule(name, "is", binned.bins[1]) if two and binned.bins[1].kind != "other" else None
            answers = binned.codes == place
            yield Question(Rule(name, "is", group), no or Rule(name, "is_not", group), answers, np.zeros_like(answers))
