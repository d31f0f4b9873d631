"""How an earlier list really did, once the outcomes of its rows have arrived."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from reportgen.analysis.dataset import Dataset, Split
from reportgen.analysis.drift import judge_scores
from reportgen.columns import FEWEST_SHOWN
from reportgen.results.changes import ListResult, Record, Top
from reportgen.settings import Settings
from reportgen.tasks import METRICS, Scored
from reportgen.tasks.decision import Ranking
from reportgen.uncertainty import Blocks

FEWEST_ARRIVED = 30
TOP_SHARE = 0.1


@dataclass(frozen=True)
class KeptList:
    """Row scores, as arrays only. They are private: no record or page holds them."""

    key_columns: np.ndarray
    classes: np.ndarray
    #: A hash of each row's identifier.
    keys: np.ndarray
    predicted: np.ndarray
    #: The outcome that the row already had when it was scored, or NaN.
    known: np.ndarray


def keep_list(
    rows: pd.DataFrame, predicted: np.ndarray, dataset: Dataset, split: Split, settings: Settings
) -> KeptList | None:
    """None without an identifier by which to find the rows again."""
    inferred = [c.name for c in dataset.columns if c.kind == "id" and c.name in rows and not _counts_rows(rows[c.name])]
    names = [name for name in settings.id if name in rows] or inferred[:1]
    if not names:
        return None
    if split.time in rows and dataset.frame.duplicated(names).any():
        names.append(str(split.time))
    keys = _keys(rows, names)
    position = _positions(keys.to_numpy(), dataset, names)
    known = np.where(position >= 0, dataset.y[position], np.nan)
    return KeptList(np.array(names), np.array(dataset.task.classes), keys.to_numpy(), predicted[keys.index], known)


def look_back(lists: Iterable[tuple[int, Record, KeptList]], dataset: Dataset, split: Split) -> ListResult | None:
    """Of lists given newest first: the first with most of its outcomes in, or else the first with enough."""
    fallback = None
    for runs_ago, record, kept in lists:
        result = _result(kept, record, runs_ago, dataset, split)
        if result and result.arrived > result.listed / 2:
            return result
        fallback = fallback or result
    return fallback


def _result(kept: KeptList, record: Record, runs_ago: int, dataset: Dataset, split: Split) -> ListResult | None:
    names = kept.key_columns.tolist()
    if tuple(kept.classes) != dataset.task.classes or not set(names) <= set(dataset.frame) or record.score is None:
        return None
    position = _positions(kept.keys, dataset, names)
    arrived = position >= 0
    had_one = arrived & ~np.isnan(kept.known)
    if not _renewed(kept.known[had_one], dataset.y[position[had_one]]):
        arrived &= ~had_one
    if arrived.sum() < FEWEST_ARRIVED:
        return None
    rows = position[arrived]
    scored = Scored(dataset.y[rows], kept.predicted[arrived], Blocks(split.units[rows] if split.group else rows))
    achieved = METRICS[record.metric].estimate(scored)
    if achieved is None:
        return None
    move = judge_scores(record.metric, record.score, achieved, runs_ago)
    so_far = len(np.unique(kept.known[arrived & had_one])) == 1
    return ListResult(len(kept.keys), len(rows), record.metric, move, _top(scored, dataset), so_far)


def _renewed(before: np.ndarray, after: np.ndarray) -> bool:
    """Whether these are a new period's outcomes. The ones that the model learned from would flatter it."""
    if_unrelated = (before != np.random.default_rng(0).permutation(after)).sum()
    return bool((before != after).sum() >= max(FEWEST_SHOWN, if_unrelated / 2))


def _top(scored: Scored, dataset: Dataset) -> Top | None:
    top = Ranking(scored).top(TOP_SHARE)
    if dataset.task.outputs > 1 or top.sum() < 2 * FEWEST_SHOWN or dataset.column(dataset.target).private:
        return None
    achieved = dataset.task.mean_range(scored.blocks.mean(scored.y, top), top.sum())
    return Top(int(top.sum()), float(scored.predicted[top].mean()), achieved, float(scored.y.mean()))


def _counts_rows(values: pd.Series) -> bool:
    """1, 2, 3, ... stands for other rows in the next export."""
    numbers = pd.to_numeric(values, errors="coerce").to_numpy(float)
    return any(np.array_equal(numbers, np.arange(len(numbers)) + first) for first in (0, 1))


def _keys(rows: pd.DataFrame, names: list[str]) -> pd.Series:
    """By position, for the rows whose identifier is theirs alone."""
    identifiers = rows[names].reset_index(drop=True).dropna().astype(str)
    return pd.util.hash_pandas_object(identifiers, index=False).drop_duplicates(keep=False)


def _positions(keys: np.ndarray, dataset: Dataset, names: list[str]) -> np.ndarray:
    """Each key's labelled row, or -1."""
    labelled = _keys(dataset.frame, names)
    return np.append(labelled.index, -1)[pd.Index(labelled).get_indexer(pd.Index(keys))]
