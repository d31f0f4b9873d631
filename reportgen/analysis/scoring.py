"""Score and explain the rows of a --score file. No row is scored by a model that learned its outcome."""

from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import Ridge

from reportgen.analysis.explanation import owners_of, to_columns
from reportgen.analysis.features import Inputs
from reportgen.analysis.models import Contest, Ensemble, Refit
from reportgen.analysis.models.blending import Blend
from reportgen.analysis.models.ensemble import FinalFit, Fitted, fold_fit
from reportgen.analysis.models.linear import LinearModel
from reportgen.uncertainty import sample_of

REASONS = 3
#: Tree SHAP takes about a millisecond a row. Further down the list, an additive copy of the model gives the reasons.
ROWS_EXPLAINED_EXACTLY = 1000
NEW, TEST, NEVER_HELD_OUT = -1, -2, -3


@dataclass(frozen=True)
class RowScores:
    """In the order of the file."""

    predicted: np.ndarray
    #: The positive or predicted class's chance, or the predicted number.
    score: np.ndarray
    #: The rows from best to worst.
    order: np.ndarray
    held_out: np.ndarray
    #: (rows, REASONS): the feature's place in `features` or -1, and whether it raises the score.
    reasons: np.ndarray
    raises: np.ndarray


def score_rows(
    frame: pd.DataFrame,
    last: np.ndarray,
    contest: Contest,
    tested: Ensemble,
    final: FinalFit,
    seed: int,
    executor: Executor,
) -> RowScores:
    """`last` marks the rows that go to the end of the list."""
    source = _sources(frame, contest)

    def model_for(key: int) -> Ensemble:
        if key == NEVER_HELD_OUT:  # the earliest rows of a time split, or those outside a large table's sample
            return Refit.of(contest, seed).fit(contest.dataset, np.unique(contest.positions), executor)
        if key < 0:
            return final.fitted(executor) if key == NEW else tested
        return replace(tested, fits=(fold_fit(contest, key, contest.blend_for(contest.chosen, key)),))

    models = {int(key): model_for(int(key)) for key in np.unique(source)}
    predicted = np.zeros((len(frame), contest.dataset.task.outputs))
    for key, model in models.items():
        predicted[source == key] = model.predict(frame, np.flatnonzero(source == key), executor)
    score = predicted.max(axis=1)
    order = np.lexsort((-score, last))
    leading, owners = np.zeros((len(frame), REASONS), int), owners_of(contest)

    def add_reasons(model: Ensemble, fit: Fitted, rows: np.ndarray) -> None:
        if len(rows):
            leading[rows] = model.in_parts(partial(_leading_reasons, fit, owners), frame, rows, executor)

    top, rest = order[:ROWS_EXPLAINED_EXACTLY], np.sort(order[ROWS_EXPLAINED_EXACTLY:])
    for key, model in models.items():
        add_reasons(model, model.fits[0], top[source[top] == key])
    if len(rest):
        add_reasons(tested, _additive_copy(tested, frame, contest.dataset.task.link(predicted)), rest)
    return RowScores(predicted, score, order, source != NEW, np.abs(leading) - 1, leading > 0)


def _sources(frame: pd.DataFrame, contest: Contest) -> np.ndarray:
    """For each row, the fold that held it out, or NEW, TEST or NEVER_HELD_OUT."""
    dataset, split = contest.dataset, contest.split
    own = np.full(len(dataset.y) + 1, NEVER_HELD_OUT)
    own[split.test], own[contest.positions], own[-1] = TEST, contest.fold_of, NEW
    ids = [c.name for c in dataset.columns if c.reason == "identifier" and c.name in frame and not c.missing]
    content = [c.name for c in dataset.features if c.source is None]
    # Both must match: files number their rows alike, and strangers may have equal values.
    names = ids[:1] + content or [column.name for column in dataset.features]
    known, given = (_fingerprints(table, names) for table in (dataset.frame, frame))
    distinct, first = np.unique(known, return_index=True)
    return own[np.append(first, -1)[pd.Index(distinct).get_indexer(given)]]


def _fingerprints(frame: pd.DataFrame, names: list[str]) -> np.ndarray:
    as_text = {name: str for name in names if frame[name].dtype.kind in "iuM"}
    return pd.util.hash_pandas_object(frame[names].astype(as_text), index=False).to_numpy()


def _leading_reasons(fit: Fitted, owners: list[Any], inputs: Inputs) -> np.ndarray:
    """Places counted from 1, negative where the feature lowers the score, and 0 for none."""
    values, base = fit.shap(inputs, owners)
    likeliest = (values.sum(axis=1) + base).argmax(axis=1)
    values = to_columns(values, owners)
    if values.shape[2] > 1:
        values -= values.mean(axis=2, keepdims=True)
    values = np.pad(values[np.arange(len(values)), :, likeliest], ((0, 0), (0, REASONS)))
    places = np.argsort(-np.abs(values), axis=1, kind="stable")[:, :REASONS]
    return (places + 1) * np.sign(np.take_along_axis(values, places, axis=1).round(12)).astype(int)


def _additive_copy(model: Ensemble, frame: pd.DataFrame, raw: np.ndarray) -> Fitted:
    rows, preparer = sample_of(np.arange(len(frame)), 20_000, 0), model.fits[0].preparer
    matrix = preparer.transform(model.extractor(frame, rows)).view("splines").values.astype(float)
    ridge = Ridge(alpha=1.0).fit(matrix, raw[rows])
    copy = LinearModel(np.atleast_2d(ridge.coef_).T, np.atleast_1d(ridge.intercept_), matrix.mean(axis=0), "splines")
    return Fitted(preparer, {"copy": copy}, Blend({"copy": 1.0}))
