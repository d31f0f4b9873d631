"""The aggregates that one run leaves for later runs to compare with."""

import hashlib
from collections.abc import Iterable, Mapping

import pandas as pd

from reportgen.analysis.dataset import Dataset, Split
from reportgen.analysis.drift import snapshot
from reportgen.columns import Column
from reportgen.results.changes import Record, Snapshot
from reportgen.results.estimate import Estimate
from reportgen.settings import Settings
from reportgen.uncertainty import Blocks

#: The settings that bear on the score. Paths and --as-of move from period to period by design.
SCORE_SETTINGS = (
    "metric", "drop", "keep", "key", "sheet", "query", "missing", "test_size", "folds", "seed",
    "models", "impute", "encode", "select", "tune", "predictions",
)  # fmt: skip
DRIVERS_KEPT = 5


def make_record(
    dataset: Dataset,
    split: Split,
    settings: Settings,
    scores: Mapping[str, Estimate | None],
    drivers: Iterable[tuple[str, float]],
    date: str,
    to_score: pd.DataFrame | None = None,
) -> Record:
    """Its verdict is "ready" until the caller knows better, since the comparison bears on it."""
    task, blocks = dataset.task, Blocks(split.units)
    has_mean = task.outputs == 1 and not dataset.column(dataset.target).private
    metric = settings.metric or task.skill
    positive = task.classes[-1:] if task.outputs == 1 else ()
    return Record(
        format_version=1,
        date=date,
        target=dataset.target,
        question=digest((task.name, positive, settings.target_where, settings.horizon)),
        settings=_setting_digests(settings, split),
        fingerprint=fingerprint(dataset.frame, dataset.columns),
        scored_fingerprint=None if to_score is None else fingerprint(to_score, dataset.columns),
        rows=len(dataset.y),
        target_mean=task.mean_range(blocks.mean(dataset.y), blocks.units) if has_mean else None,
        metric=metric,
        score=scores.get(metric),
        drivers=tuple(drivers)[:DRIVERS_KEPT],
        verdict="ready",
        columns=tuple(snapshot(dataset.frame[c.name], c) for c in dataset.columns if c.name in dataset.frame),
    )


def fingerprint(frame: pd.DataFrame, columns: Iterable[Column | Snapshot]) -> str:
    """Equal for the same rows in any order. A constant column, such as the time of export, does not count."""
    names = sorted(column.name for column in columns if column.kind != "constant" and column.name in frame)
    return digest((names, int(pd.util.hash_pandas_object(frame[names], index=False).to_numpy().sum())))


def digest(value: object) -> str:
    """Records hold digests of settings, since a query may hold a name or a secret."""
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]


def _setting_digests(settings: Settings, split: Split) -> dict[str, str]:
    defaults = Settings()
    chosen = {name: value for name in SCORE_SETTINGS if (value := getattr(settings, name)) != getattr(defaults, name)}
    made = {"cv": split.scheme, "group": split.group, "time": split.time, "test": settings.test is not None}
    return {name: digest(value) for name, value in (chosen | made).items() if value}
