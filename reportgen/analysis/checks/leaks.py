"""Columns that give the target away. Only training rows are looked at."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from reportgen.analysis.checks.alone import giveaway
from reportgen.analysis.checks.lookups import find_own_averages, find_pair, find_rated
from reportgen.analysis.checks.sums import MOST_ROWS, find_comparison, find_formula
from reportgen.analysis.checks.totals import find_total
from reportgen.analysis.dataset import Dataset, Split
from reportgen.analysis.validation.counting import Target, as_numbers, part_of
from reportgen.analysis.validation.dealing import draw
from reportgen.analysis.validation.folds import covered, strata_of
from reportgen.analysis.validation.outcome_dates import outcome_dates
from reportgen.columns import leave_out, resolve_names
from reportgen.findings import Finding
from reportgen.settings import Settings

SAMPLE_ROWS, SAMPLE_CELLS = 20_000, 1_000_000
MOST_TERMS_TRIED = 600


@dataclass(frozen=True)
class Leak:
    kind: str
    columns: tuple[str, ...]
    certain: bool
    strength: float
    against: tuple[str, ...] = ()


def find_leaks(dataset: Dataset, split: Split, settings: Settings) -> tuple[Dataset, tuple[Finding, ...]]:
    """Certain leaks are left out, unless --keep names them. Doubtful ones stay."""
    kept = resolve_names(settings.keep, [column.name for column in dataset.columns], "--keep")
    sample, target = training_sample(dataset, split)
    averages = [Leak("average", (name,), True, 1.0) for name in find_own_averages(dataset, split.train, sample)]
    leaks = list(_leaks(sample, target, split.time, averages))
    dropped = {name for leak in leaks if leak.certain for name in leak.columns if name not in kept}
    findings = [finding for leak in leaks for finding in _findings(leak, dropped, dataset.task.skill)]
    return replace(dataset, columns=leave_out(dataset.columns, dropped, "leak")), tuple(findings)


def training_sample(dataset: Dataset, split: Split) -> tuple[Dataset, Target]:
    """Training rows in a random order, since a file may be sorted by its target."""
    rows, random = covered(split), np.random.default_rng(0)
    rows = rows[np.argsort(split.units[rows], kind="stable")]
    rows = rows[random.permutation(len(rows))]
    most = int(np.clip(SAMPLE_CELLS // max(len(dataset.features), 1), MOST_ROWS, SAMPLE_ROWS))
    rows = rows[draw(np.arange(len(rows)), strata_of(replace(dataset, y=dataset.y[rows]), "kfold"), most)]
    sample = part_of(dataset, rows)
    return sample, Target.of(sample, split.units[rows])


def _leaks(sample: Dataset, target: Target, time: str | None, known: list[Leak]) -> Iterator[Leak]:
    """One leak for each column at most, and the certain ones first."""
    found = [
        Leak(sign.kind, (column.name,), sign.certain, sign.strength)
        for column in sample.features
        if (sign := giveaway(sample.frame[column.name], target))
        # That the target follows the calendar is what a forward split tests.
        and (column.name != time or sign.kind == "blank")
    ]
    found += known
    found += [Leak("formula", (name,), True, 1.0, (by,)) for name, by in find_rated(sample, _gone(found))]
    dates = [column.name for column in sample.features if column.kind == "date" and column.name not in _gone(found)]
    found += [
        Leak("date", (date.column,), date.certain, date.skill, date.against)
        for date in outcome_dates(sample, dates, target)
        if date.column != time or date.against
    ]
    while formula := _formula(sample, target, _gone(found)):
        found.append(formula)
        if not formula.certain:
            break
    if pair := find_pair(sample, target, {name for leak in found for name in leak.columns}):
        found.append(Leak("formula", pair, False, 1.0))
    named: set[str] = set()
    for leak in sorted(found, key=lambda leak: not leak.certain):
        if not named.intersection(leak.columns):
            yield leak
            named.update(leak.columns)


def _gone(leaks: list[Leak]) -> set[str]:
    return {name for leak in leaks if leak.certain for name in leak.columns}


def _formula(sample: Dataset, target: Target, gone: set[str]) -> Leak | None:
    columns = [c for c in sample.features if c.kind in ("number", "boolean") and c.name not in gone]
    names = [c.name for c in sorted(columns, key=lambda column: column.kind != "number")][:MOST_TERMS_TRIED]
    if not names:
        return None
    numbers = np.column_stack([as_numbers(sample.frame[name]) for name in names])
    formula = find_formula(numbers, sample.y.astype(float), products=not sample.task.classes)
    amounts = sum(sample.column(name).kind == "number" for name in names)
    unexplained = not (sample.task.classes or (formula and formula.exact))
    if unexplained and (parts := find_total(numbers[:, :amounts], sample.y)):
        return Leak("formula", tuple(names[part] for part in parts), True, 1.0)
    if formula and (formula.exact or not sample.task.classes):
        terms = tuple(names[term] for term in formula.terms)
        kind = "formula" if len(terms) > 1 else "exact" if formula.exact else "strong"
        return Leak(kind, terms, formula.exact, formula.explained)
    compared = find_comparison(numbers[:, :amounts], target) if sample.task.classes else ()
    return Leak("formula", tuple(names[term] for term in compared), True, 1.0) if compared else None


def _findings(leak: Leak, dropped: set[str], skill: str) -> Iterator[Finding]:
    values = {"kind": leak.kind, "certain": leak.certain, "strength": leak.strength, "metric": skill}
    for gone in (True, False):
        if columns := tuple(name for name in leak.columns if (name in dropped) == gone):
            against = (*leak.against, *(name for name in leak.columns if name not in columns))
            yield Finding(
                "leak", "info" if gone else "warning", columns, {**values, "dropped": gone, "against": against}
            )
