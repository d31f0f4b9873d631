"""From a typed table to the labelled rows of one target, with the task that its values imply."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from reportgen.analysis.dataset import Dataset
from reportgen.columns import FEWEST_SHOWN, Column, leave_out, resolve_names
from reportgen.errors import InputError, suggestion
from reportgen.findings import Finding
from reportgen.settings import Settings
from reportgen.tasks import Binary, Multiclass, Regression, Task

FEWEST_ROWS = 30
MOST_CLASSES = 100
MOST_NUMBERED_CLASSES = 10
YES_WORDS = ("1", "yes", "y", "true", "t", "positive", "はい", "有", "あり", "有り", "ja", "oui", "sí", "si")


@dataclass(frozen=True)
class Labelled:
    dataset: Dataset
    #: Each dataset row's position among the rows given.
    positions: np.ndarray
    left_out: dict[str, int]
    #: Why this task: "given", "two_values", "labels", "few_numbers" or "numbers".
    task_reason: str
    findings: tuple[Finding, ...]


def label_rows(
    frame: pd.DataFrame,
    columns: tuple[Column, ...],
    target: str,
    settings: Settings,
    given_test: np.ndarray | None = None,
) -> Labelled:
    """Rows from a --test file are marked in `given_test`, and choose neither the task nor its classes."""
    column = next(column for column in columns if column.name == target)
    own = np.ones(len(frame), bool) if given_test is None else ~given_test
    values = frame[target]
    _check_usable(column, values[own])
    name, reason = (settings.task, "given") if settings.task else _infer(values[own].dropna())
    task, y = _numbers(values, own) if name == "regression" else _classes(values, own, name, column, settings)
    _check_options(task, settings)

    blank = values.isna().to_numpy()
    marked = frame[column.marks].notna().to_numpy() if column.marks else np.zeros(len(frame), bool)
    unusable = np.isnan(y) & ~blank
    left_out = {
        "no_target": int((blank & ~marked).sum()),
        "placeholder_target": int((blank & marked).sum()),
        "rare_class": int(unusable.sum()),
    }
    if settings.predictions:
        unscored = frame[resolve_names([settings.predictions], frame.columns, "--predictions")[0]].isna().to_numpy()
        left_out["no_prediction"] = int((unscored & ~np.isnan(y)).sum())
        y = np.where(unscored, np.nan, y)
    positions = np.flatnonzero(~np.isnan(y))
    if own[positions].sum() < FEWEST_ROWS:
        raise InputError(
            f"Only {own[positions].sum()} rows have a usable {target!r}, and validating a model takes at least "
            f"{FEWEST_ROWS}. Add rows, or check the file with `reportgen inspect`."
        )
    if given_test is not None and not given_test[positions].any():
        raise InputError(f"No row of the --test file has a usable {target!r}. To rank unlabelled rows, use --score.")
    dataset = Dataset(
        frame=frame if len(positions) == len(frame) else frame.iloc[positions].reset_index(drop=True),
        y=y[positions].astype(int if task.classes else float),
        target=target,
        task=task,
        columns=_roles(columns, target, settings),
        given_test=None if given_test is None else given_test[positions],
    )
    rare = {"classes": int(values[unusable].nunique()), "rows": left_out["rare_class"], "fewest": FEWEST_SHOWN}
    severity = "warning" if unusable.sum() > 0.1 * len(positions) else "info"
    findings = (Finding("rare_classes", severity, (target,), rare),) if unusable.any() else ()  # type: ignore[arg-type]
    return Labelled(dataset, positions, {key: rows for key, rows in left_out.items() if rows}, reason, findings)


def _check_usable(column: Column, values: pd.Series) -> None:
    if values.isna().all():
        raise InputError(f"The target {column.name!r} is empty in every row. Choose another --target.")
    if column.kind == "date" or column.reason == "nested":
        raise InputError(f"The target {column.name!r} holds dates or lists. Predict a number or a class instead.")
    if values.nunique() < 2:
        raise InputError(
            f"The target {column.name!r} has the same value in every row that has one, so there is nothing to "
            "predict. Choose another --target, or fill its blanks with the other outcome."
        )


def _infer(values: pd.Series) -> tuple[str, str]:
    counts = values.value_counts()
    counts = counts[counts > 0]
    numeric = pd.api.types.is_numeric_dtype(values)
    if len(counts) == 2 or (not numeric and (counts >= FEWEST_SHOWN).sum() == 2):
        return "binary", "two_values"
    if not numeric:
        return "multiclass", "labels"
    few = len(counts) <= MOST_NUMBERED_CLASSES and bool((counts.index % 1 == 0).all())
    return ("multiclass", "few_numbers") if few and not _is_count(counts.sort_index()) else ("regression", "numbers")


def _is_count(rows_by_value: pd.Series) -> bool:
    """Whether a few whole numbers count something: they start at 0 and thin out, or trail off into rare values.

    One rare value alone proves nothing, since codes have those too.
    """
    rows = rows_by_value.to_numpy()
    rare = int((rows < FEWEST_SHOWN).sum())
    thins_out = rows[: (len(rows) + 1) // 2].sum() >= 0.75 * rows.sum() and rows[-1] < rows.max() / 4
    return rare > 1 or bool(rows_by_value.index[0] == 0 and thins_out and (len(rows) > 3 or rare))


def _numbers(values: pd.Series, own: np.ndarray) -> tuple[Task, np.ndarray]:
    numbers = values if pd.api.types.is_numeric_dtype(values) else pd.to_numeric(values.astype(str), errors="coerce")
    if numbers.isna().sum() > values.isna().sum():
        raise InputError(f"--task regression needs numbers, but {values.name!r} holds labels. Leave --task out.")
    return Regression(floor=0.0 if numbers[own].min() >= 0 else -np.inf), numbers.to_numpy(float)


def _classes(
    values: pd.Series, own: np.ndarray, name: str, column: Column, settings: Settings
) -> tuple[Task, np.ndarray]:
    """Class numbers, with NaN for blanks and for classes too rare to be both learned and tested."""
    codes, levels = pd.factorize(values, sort=True)
    labels = [f"{level:.15g}" if isinstance(level, float) else str(level) for level in levels]
    counts = Counter({labels[code]: rows for code, rows in enumerate(np.bincount(codes[own & (codes >= 0)]))})
    kept = [label for label in labels if counts[label] >= FEWEST_SHOWN]
    _check_classes(column, counts, kept)
    if name == "binary" or (len(kept) == 2 and not settings.task):
        positive = _positive(kept, counts, column, settings.positive)
        kept = labels if len(kept) > 2 else kept  # one class against all the rest, however rare
        others = [label for label in kept if label != positive]
        task: Task = Binary((others[0] if len(others) == 1 else f"≠ {positive}", positive))
        numbers = {label: int(label == positive) for label in kept}
    else:
        task, numbers = Multiclass(tuple(kept)), {label: number for number, label in enumerate(kept)}
    if column.private:
        task = replace(task, classes=tuple(f"#{number + 1}" for number in range(len(task.classes))))
    return task, np.array([numbers.get(label, np.nan) for label in labels] + [np.nan], float)[codes]


def _check_classes(column: Column, counts: Counter[str], kept: list[str]) -> None:
    rare_rows = counts.total() - sum(counts[label] for label in kept)
    if len(kept) > MOST_CLASSES or (rare_rows > counts.total() / 2 and len(counts) > 10):
        raise InputError(
            f"The target {column.name!r} has {len(counts):,} different values, too many for classes (at most "
            f"{MOST_CLASSES}, each in {FEWEST_SHOWN} rows or more). Group them, or use --task regression for numbers."
        )
    if len(kept) < 2:
        label, rows = counts.most_common()[len(kept)]
        raise InputError(
            f"The target {column.name!r} is {'one value' if column.private else repr(label)} in only {rows} of its "
            f"rows. Each outcome needs at least {FEWEST_SHOWN} to be learned and tested: add rows."
        )


def _positive(labels: list[str], counts: Counter[str], column: Column, given: str | None) -> str:
    by_folded = {label.casefold(): label for label in labels}
    if given is not None:
        for spelling in (given.strip().casefold(), given.strip().removesuffix(".0")):
            if spelling in by_folded:
                return by_folded[spelling]
        if column.private:
            raise InputError(f"--positive: {column.name!r} has no such value. Spell it as the table does.")
        common = [label for label in labels if counts[label] >= FEWEST_SHOWN]
        raise InputError(f"--positive: {column.name!r} has no value {given!r}. {suggestion(given, common)}")
    if len(labels) > 2:
        raise InputError(f"--task binary: {column.name!r} has {len(labels)} values. Name one with --positive.")
    yes = [by_folded[word] for word in YES_WORDS if word in by_folded and (word != "1" or "0" in by_folded)]
    return yes[0] if yes else min(reversed(labels), key=counts.__getitem__)


def _check_options(task: Task, settings: Settings) -> None:
    if settings.metric and settings.metric not in task.metrics:
        raise InputError(
            f"--metric {settings.metric} does not score a {task.name} target. Use {', '.join(task.metrics)}."
        )
    if len(settings.target) > 1 or isinstance(task, Binary):
        return
    for option in ("positive", "capacity", "gain", "cost"):
        if getattr(settings, option) is not None:
            raise InputError(
                f"--{option} needs a yes-or-no target, and this one is {task.name}. "
                "Leave it out, or choose one outcome with --task binary --positive VALUE."
            )


def _roles(columns: tuple[Column, ...], target: str, settings: Settings) -> tuple[Column, ...]:
    names = [column.name for column in columns]
    for reason, option, given in (
        ("carried", "--carry", [name for name in settings.carry if name in names]),
        ("identifier", "--id", settings.id),
        ("dropped", "--drop", settings.drop),
        ("predictions", "--predictions", [settings.predictions] if settings.predictions else []),
        ("other_target", "--target", settings.target),
        ("target", "--target", [target]),
    ):
        columns = leave_out(columns, resolve_names(given, names, option), reason)
    return columns
