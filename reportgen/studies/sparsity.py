"""Do columns that are mostly blank get less SHAP credit than they earn where they are filled?"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from reportgen.analysis.dataset import Dataset, Fold
from reportgen.analysis.explanation import magnitudes
from reportgen.analysis.models import QUICK, Candidate, Rows, compare
from reportgen.analysis.models.blending import Blend
from reportgen.analysis.models.ensemble import Fitted
from reportgen.analysis.validation import refold
from reportgen.columns import Column, resolve_names
from reportgen.errors import InputError
from reportgen.results.report import NotApplicable
from reportgen.results.sparsity import SparseColumn, Sparsity, SparsityTable, Spread
from reportgen.studies.context import Context
from reportgen.tasks import METRICS, Task
from reportgen.uncertainty import Blocks, sample_of, seed_for

SPARSE_FROM = 0.5
BLANKED_SHARE = 0.8
MOST_SPARSE, MOST_DENSE = 4, 6
FEWEST_PRESENT = 40
MOST_CLASSES = 3


@dataclass(frozen=True)
class Depth:
    seeds: int
    folds: int
    rows: int
    explained: int


BRIEF, DEEP = Depth(seeds=3, folds=2, rows=1500, explained=150), Depth(seeds=8, folds=2, rows=2000, explained=150)


@dataclass(frozen=True)
class _Measured:
    rows: int
    score: float
    overall: dict[str, float]
    where_present: dict[str, float]


def run(context: Context) -> Sparsity | NotApplicable:
    settings, dataset = context.settings, context.dataset
    deep = bool({"sparsity", "all"} & set(settings.study))
    usable = [column for name in context.leading if (column := dataset.column(name)).kind != "text"]
    named = resolve_names(settings.sparse_columns, [column.name for column in usable], "sparse_columns")
    if len(usable) < 2:
        return NotApplicable("few_columns")
    own = [] if named or settings.sparse_shares else _own_sparse(context, usable)
    sparse = [*named] or own or [column.name for column in usable[: min(3, len(usable) // 2)]]
    columns = [c for c in usable if c.name in sparse] + [c for c in usable if c.name not in sparse][:MOST_DENSE]
    shares = [None] if own else settings.sparse_shares or ((BLANKED_SHARE, 0.5) if deep else (BLANKED_SHARE,))
    try:
        found = [_compare_tables(context, columns, sparse, share, DEEP if deep else BRIEF) for share in shares]
    except InputError:  # too few rows, entities or cases of a class to cut table 3 into folds
        return NotApplicable("few_rows")
    return replace(found[0], others=tuple(found[1:]))


def _present(frame: pd.DataFrame, name: str, zero_is_absent: bool) -> np.ndarray:
    values = frame[name]
    return (
        values.notna() & (values != 0) if zero_is_absent and values.dtype.kind == "f" else values.notna()
    ).to_numpy()


def _own_sparse(context: Context, usable: Sequence[Column]) -> list[str]:
    """The leading columns that are mostly blank or zero. A yes-or-no flag is not sparse."""
    rows = sample_of(context.split.train, 6000, 0)
    sparse: list[str] = []
    for column in usable:
        if column.kind != "boolean" and column.distinct + bool(column.missing) > 2 and len(sparse) < MOST_SPARSE:
            present = _present(context.dataset.frame[[column.name]].iloc[rows], column.name, True)
            sparse += [column.name] if FEWEST_PRESENT <= present.sum() <= (1 - SPARSE_FROM) * len(rows) else []
    return sparse


def _compare_tables(
    context: Context, columns: list[Column], sparse: list[str], share: float | None, depth: Depth
) -> Sparsity:
    runs = [_one_seed(context, columns, sparse, share, depth, number) for number in range(depth.seeds)]
    seeds = {name: [tables[name] for tables, _ in runs] for name in runs[0][0]}

    def table(name: str) -> SparsityTable:
        scores = [one.score for one in seeds[name] if np.isfinite(one.score)]
        importance = {c.name: _spread([one.overall[c.name] for one in seeds[name]]) for c in columns}
        return SparsityTable(name, seeds[name][0].rows, _spread(scores) if scores else None, importance)

    def column(name: str) -> SparseColumn:
        overall = _spread([one.overall[name] for one in seeds["sparse"]])
        present = _spread([one.where_present[name] for one in seeds["shuffled"]])
        shuffled = _spread([one.where_present[_copy_of(name)] for one in seeds["shuffled"]])
        pairs = zip(seeds["present"], seeds["control"], strict=True)
        regained = _spread([three.overall[name] - control.overall[name] for three, control in pairs])
        if share is None:
            understated = present.least > 1.5 * shuffled.most and present.mean > 1.5 * overall.mean
        else:
            understated = regained.least > 0 and regained.mean > 0.5 * overall.mean and present.mean > shuffled.mean
        absent = float(np.mean([absent[name] for _, absent in runs]))
        return SparseColumn(name, absent, overall, present, shuffled, regained, bool(understated))

    return Sparsity(
        simulated=share is not None,
        share=share,
        seeds=depth.seeds,
        pooled=context.dataset.task.outputs > MOST_CLASSES,
        metric=context.dataset.task.skill,
        independent=seeds["present"][0].rows > 0.75 * seeds["sparse"][0].rows,
        tables=tuple(table(name) for name in seeds if name != "shuffled"),
        sparse=tuple(column(name) for name in sparse),
    )


def _few_classes(y: np.ndarray, task: Task) -> tuple[np.ndarray, Task]:
    """Each class has its own trees, so all but the largest are pooled."""
    if task.outputs <= MOST_CLASSES:
        return y, task
    rank = np.argsort(np.argsort(-np.bincount(y), kind="stable"))
    return np.minimum(rank, MOST_CLASSES - 1)[y], replace(task, classes=("",) * MOST_CLASSES)


def _copy_of(name: str) -> str:
    return f"{name}\0shuffled"


def _one_seed(
    context: Context, columns: list[Column], sparse: list[str], share: float | None, depth: Depth, number: int
) -> tuple[dict[str, _Measured], dict[str, float]]:
    seed = seed_for(context.settings.seed, f"sparsity {number}")
    random, names = np.random.default_rng(seed), [column.name for column in columns]
    rows = sample_of(context.split.train, depth.rows * (1 if share else 2), seed)
    full = context.dataset.frame[names].iloc[rows].reset_index(drop=True)
    blanked = random.permutation(len(rows)) < (share or 0) * len(rows)
    thinned = full.assign(**{name: full[name].mask(blanked) for name in sparse})
    present = {name: _present(thinned, name, share is None) for name in sparse}
    three, everything = np.flatnonzero(np.any(list(present.values()), axis=0)), np.arange(len(rows))
    if len(three) < FEWEST_PRESENT:
        raise InputError("Table 3 is too small.")
    order = random.permutation(len(rows))
    shuffled = thinned.assign(**{_copy_of(name): thinned[name].array[order] for name in sparse})
    present |= {_copy_of(name): present[name][order] for name in sparse}
    plain = [replace(column, marks=None) for column in columns]
    copies = [replace(column, name=_copy_of(column.name)) for column in plain if column.name in sparse]

    y, task = _few_classes(context.dataset.y[rows], context.dataset.task)

    def folds_of(places: np.ndarray) -> list[Fold]:
        folds = refold(context.dataset, context.split, rows[places], depth.folds, seed)
        sorter = np.argsort(rows)
        return [
            Fold(*(sorter[np.searchsorted(rows, side, sorter=sorter)] for side in (f.train, f.valid))) for f in folds
        ]

    def measure(frame: pd.DataFrame, used: list[Column], folds: list[Fold], size: int) -> _Measured:
        dataset = Dataset(frame, y, context.dataset.target, task, tuple(used))
        return _measure(dataset, folds, size, present, depth, context, seed)

    whole, control = folds_of(everything), sample_of(everything, len(three), seed + 1)
    tables = {"full": measure(full, plain, whole, len(rows))} if share else {}
    tables["sparse"] = measure(thinned, plain, whole, len(rows))
    tables["present"] = measure(thinned, plain, folds_of(three), len(three))
    tables["control"] = measure(thinned, plain, folds_of(control), len(three))
    tables["shuffled"] = measure(shuffled, plain + copies, whole, len(rows))
    return tables, {name: 1 - float(present[name].mean()) for name in sparse}


def _measure(
    dataset: Dataset,
    folds: list[Fold],
    size: int,
    present: dict[str, np.ndarray],
    depth: Depth,
    context: Context,
    seed: int,
) -> _Measured:
    rows, names = Rows.of(dataset, folds), [column.name for column in dataset.columns]
    trial = compare([Candidate("quick", QUICK)], dataset, folds, context.executor, seed, rows)["quick"]
    explained = [sample_of(fold.valid, depth.explained, seed) for fold in folds]
    futures = [
        context.executor.submit(
            Fitted(fit.preparer, {"quick": fit.model}, Blend({"quick": 1.0})).shap, rows.take(some), names
        )
        for fit, some in zip(trial.fits, explained, strict=True)
    ]
    class_shares = dataset.task.outcomes(dataset.y).mean(axis=0)
    sizes = dict(zip(names, magnitudes(np.concatenate([f.result()[0] for f in futures]), class_shares).T, strict=True))
    inside = {name: present[name][np.concatenate(explained)] for name in names if name in present}
    scored = trial.scored(dataset, Blocks(np.zeros(len(trial.rows))), context.split.periods(folds))
    score = METRICS[dataset.task.skill].replicates(scored)[0]
    return _Measured(
        size,
        float(score),
        {name: float(values.mean()) for name, values in sizes.items()},
        {name: float(sizes[name][where].sum() / max(where.sum(), 1)) for name, where in inside.items()},
    )


def _spread(values: Sequence[float]) -> Spread:
    return Spread(float(np.mean(values)), min(values), max(values))
