"""The two outputs that hold rows: scores.csv and predictions.csv."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.analysis.scoring import REASONS, RowScores
from reportgen.columns import Column, resolve_names
from reportgen.pipeline.analysing import Analysis
from reportgen.pipeline.loading import Loaded
from reportgen.reading import Table
from reportgen.report.wording import Wording
from reportgen.results.report import Results

#: What a spreadsheet would run, which a plain negative number is not.
FORMULA, NEGATIVE_NUMBER = r"^[ \n]*[-=+@－＝＋＠\t\r]", r"^-[0-9][0-9.]*$"


def scores_sheet(loaded: Loaded, analysis: Analysis, wording: Wording) -> pd.DataFrame:
    """Best first. The headers are fixed, and the reasons are in the report's language."""
    table, scores, task = loaded.score, analysis.row_scores, analysis.design.dataset.task
    assert table is not None and scores is not None and analysis.already is not None
    order, rank = scores.order, np.arange(1, len(scores.order) + 1)
    own = {"rank": rank, "score": scores.score[order], "prediction": task.answers(scores.predicted[order])}
    held_out = analysis.contest.held_out(analysis.contest.chosen)
    own |= task.list_columns(scores.score[order], held_out, analysis.results.performance)
    for place in range(REASONS):
        own[f"reason_{place + 1}"] = _reasons(table.frame, analysis.results, scores, place, wording)[order]
    if loaded.settings.target_from is not None:
        own["already"] = np.where(analysis.already[order], "yes", "no")
    own["held_out"] = np.where(scores.held_out[order], "yes", "no")
    carried = resolve_names(loaded.settings.carry, table.frame.columns, "--carry (in the --score file)")
    name, identifiers = _identifiers(table, analysis.results.columns, loaded.settings.id)
    theirs = {name: identifiers, **{one: _as_typed(table, one) for one in carried}}
    taken = {(f"{one} (input)" if one in own else one): values.array[order] for one, values in theirs.items()}
    first = next(iter(taken))
    return pd.DataFrame({first: taken.pop(first), **own, **taken})


def predictions_sheet(analysis: Analysis) -> pd.DataFrame:
    """Every out-of-fold and test prediction. `row` counts from 1 through the table and then the --test file."""
    contest, design = analysis.contest, analysis.design
    task, rows = design.dataset.task, np.concatenate([contest.positions, design.split.test])
    predicted = np.vstack([contest.held_out(contest.chosen).predicted, analysis.test.predicted])
    sheet = {
        "row": design.labelled.positions[rows] + 1,
        "part": np.repeat(["train", "test"], [len(contest.positions), len(design.split.test)]),
        "fold": np.concatenate([(contest.fold_of + 1).astype(str), np.full(len(design.split.test), "test")]),
        "truth": task.truths(design.dataset.y[rows]),
        "prediction": task.answers(predicted),
    }
    suffixes = [f"_{label}" for label in task.classes] if task.outputs > 1 else [""]
    sheet |= {f"score{suffix}": values for suffix, values in zip(suffixes, predicted.T, strict=True)}
    for name in (name for name in contest.names if name != contest.chosen):
        others = np.pad(contest.held_out(name).predicted, ((0, len(design.split.test)), (0, 0)), constant_values=np.nan)
        sheet |= {f"{name}_score{suffix}": values for suffix, values in zip(suffixes, others.T, strict=True)}
    return pd.DataFrame(sheet).sort_values("row", kind="stable")


def as_csv(sheet: pd.DataFrame) -> bytes:
    """UTF-8 with the mark that Excel needs. Text that would run as a formula gets a leading apostrophe."""

    def guarded(text: pd.Series) -> pd.Series:
        cells = pa.array(text, pa.large_string())
        runs = pc.and_not(pc.match_substring_regex(cells, FORMULA), pc.match_substring_regex(cells, NEGATIVE_NUMBER))
        risky = np.asarray(runs.fill_null(False))
        return text.mask(risky, "'" + text) if risky.any() else text

    safe = sheet.apply(lambda values: values if values.dtype.kind in "iufb" else guarded(values.astype("str")))
    safe.columns = pd.Index(guarded(pd.Series(sheet.columns, dtype="str")))
    return safe.to_csv(index=False, lineterminator="\r\n").encode("utf-8-sig")


def _identifiers(table: Table, columns: tuple[Column, ...], named: tuple[str, ...]) -> tuple[str, pd.Series]:
    """The column that --id names, or else the first identifier or entity, or else the row's number."""
    found = [
        column.name for column in columns if column.reason in ("identifier", "entity") and column.name in table.frame
    ]
    found.sort(key=lambda name: (name not in named, table.frame[name].nunique() < len(table.frame)))
    return (found[0], _as_typed(table, found[0])) if found else ("row", pd.Series(np.arange(1, len(table.frame) + 1)))


def _as_typed(table: Table, name: str) -> pd.Series:
    if name in table.as_typed:
        return table.as_typed[name]
    values = table.frame[name]
    return values.map("{:.15g}".format, na_action="ignore") if values.dtype.kind == "f" else values


def _reasons(frame: pd.DataFrame, results: Results, scores: RowScores, place: int, wording: Wording) -> np.ndarray:
    """Each distinct phrase is worded once."""
    phrases = np.full(len(frame), "", object)
    signed = np.where(scores.reasons[:, place] < 0, -1, 2 * scores.reasons[:, place] + scores.raises[:, place])
    for key in np.unique(signed[signed >= 0]):
        rows, column = np.flatnonzero(signed == key), results.features[key // 2]
        values = frame[column.name].iloc[rows]
        if not column.showable:
            values = pd.Series(True, values.index).where(values.notna())
        elif column.kind == "number":  # three figures are enough for a reason, and keep the phrases few
            step = 10.0 ** np.minimum(np.floor(np.log10(values.abs().clip(lower=1e-9))) - 2, 0)
            values = (values / step).round() * step
        if column.marks and column.marks in frame and column.showable:
            marks = frame[column.marks].iloc[rows]
            values = values.astype(object).where(marks.isna(), marks.astype(object))
        codes, distinct = pd.factorize(values)
        worded = [wording.reason(column, value, bool(key % 2)) for value in [*distinct.tolist(), None]]
        phrases[rows] = np.array(worded, object)[codes]
    return phrases
