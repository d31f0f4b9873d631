"""How few columns do as well as all of them?"""

from collections import Counter
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from reportgen.analysis.features import Prepared
from reportgen.analysis.features.selection import METHODS, Selection, rank_columns
from reportgen.results.report import NotApplicable
from reportgen.results.studies import Selected, Variant
from reportgen.studies.bench import Bench, Setup
from reportgen.studies.context import Context
from reportgen.studies.stand_in import stand_in, tried_in_full
from reportgen.studies.wrappers import Changed, ChangedModel
from reportgen.tasks import METRICS, Task

COUNTS = (1, 2, 3, 5, 8, 15, 30, 80)
#: The last count is this share of the columns, so that a few useless ones are noticed at any width.
MOST_KEPT = 0.85
MOST_CONFIRMED = 2


@dataclass(frozen=True)
class Only:
    owners: frozenset[Any]

    def __call__(self, prepared: Prepared) -> Prepared:
        pairs = zip(prepared.categories.owners, prepared.level_counts, strict=True)
        counts = [count for owner, count in pairs if owner in self.owners]
        numbers, categories = prepared.numbers.only(self.owners), prepared.categories.only(self.owners)
        return replace(prepared, numbers=numbers, categories=categories, level_counts=counts)


@dataclass(frozen=True)
class Best:
    """What --select METHOD:COUNT keeps. A fold is ranked once for all counts."""

    method: str
    count: int

    def fit(self, train: Prepared, y: np.ndarray, task: Task, seed: int) -> Only:
        if (Best, self.method) not in train.cache:
            train.cache[Best, self.method] = rank_columns(self.method, train, y, task, seed)
        return Only(frozenset(train.cache[Best, self.method][: self.count]))


def run(context: Context) -> Selected | NotApplicable:
    columns = len(context.dataset.features)
    if columns < 2:
        return NotApplicable("few_columns")
    most = int(MOST_KEPT * columns)
    counts = (*(count for count in COUNTS if count < MOST_KEPT * most), most)
    bench, (setup, models) = Bench.sampled(context), stand_in(context)
    setup = setup.prepared(select=None)
    steps = {f"{method}:{count}": Best(method, count) for count in counts for method in METHODS}
    setups = {name: setup.wrapped(partial(Changed, step)) for name, step in steps.items()}
    scored = bench.fit({"all": setup} | setups)
    merits = {name: bench.merit(one) for name, one in scored.items()}
    variants = {name: bench.variant(name, scored[name], merits["all"], len(steps)) for name in steps}
    best = max(merits.values(), key=lambda merit: merit[0])
    signal = bench.has_signal(best, len(merits))

    def does_as_well(name: str) -> bool:
        near_best = bench.is_close(merits[name], best) or bench.outcome(merits[name], best) == "tie"
        return near_best and bench.as_good(merits[name], merits["all"], len(steps))

    good = [name for name in steps if signal and does_as_well(name)]
    good.sort(key=lambda name: (steps[name].count, -merits[name][0]))
    found, confirmations = _first_confirmed(context, good)
    fitted = [fit.model for fit in bench.trials(setups[found])[0].fits] if found else []
    kept = Counter(owner for model in fitted for owner in _kept(model))
    return Selected(
        metric=bench.metric,
        columns=columns,
        all_columns=METRICS[bench.metric].estimate(scored["all"]),
        counts=counts,
        methods={method: tuple(variants[f"{method}:{count}"] for count in counts) for method in METHODS},
        signal=signal,
        method=steps[found].method if found else None,
        enough=steps[found].count if found else None,
        confirmations=confirmations,
        kept={name: kept[name] for name in sorted(context.leading, key=lambda name: -kept[name]) if kept[name]},
        flag=f"--select {found}" if found else None,
        models=models,
        sample=bench.sample,
    )


def _first_confirmed(context: Context, good: list[str]) -> tuple[str | None, tuple[Variant, ...]]:
    """The real model, with more rows, may find a use for more columns. So the next count gets a turn too."""
    by_count: dict[int, str] = {}
    for name in good:
        by_count.setdefault(Selection.parse(name).count, name)
    tried: list[Variant] = []
    for name in list(by_count.values())[:MOST_CONFIRMED]:
        setup = Setup.chosen(context).prepared(select=Selection.parse(name), built=())
        variant, as_good = tried_in_full(context, name, setup)
        tried.append(variant)
        if as_good:
            return name, tuple(tried)
    return None, tuple(tried)


def _kept(model: object) -> frozenset[Any]:
    assert isinstance(model, ChangedModel) and isinstance(model.change, Only)
    return model.change.owners
