"""The findings that come from choosing the split."""

import numpy as np

from reportgen.analysis.dataset import Dataset, Split
from reportgen.analysis.validation.entities import entity_numbers
from reportgen.analysis.validation.layout import moments_of
from reportgen.analysis.validation.plan import Plan
from reportgen.analysis.validation.traits import Traits
from reportgen.findings import Finding, Severity
from reportgen.reading.periods import calendar_numbers
from reportgen.settings import Settings

#: Shares of a --test file that may be known from training before its score is doubtful, or worthless.
SOME_OVERLAP, MOSTLY_OVERLAP = 0.03, 0.5


def plan_findings(dataset: Dataset, plan: Plan, split: Split, settings: Settings) -> tuple[Finding, ...]:
    unmet = "ignored" if settings.cv or settings.group or settings.time else "unsplittable"
    entities = _by_traits(plan.traits) if plan.traits else _entities(dataset, plan, unmet)
    found = (_duplicates(plan.copies), entities, _time(dataset, plan, split, unmet))
    return tuple(finding for finding in found if finding)


def _duplicates(copies: np.ndarray | None) -> Finding | None:
    if copies is None:
        return None
    extra = len(copies) - int(np.count_nonzero(np.bincount(copies)))
    return Finding("duplicates", "info", (), {"kind": "kept_together", "rows": extra, "share": extra / len(copies)})


def _by_traits(traits: Traits) -> Finding:
    values = {"kind": "by_traits", "rows": int((np.bincount(traits.sets)[traits.sets] > 1).sum())}
    return Finding("repeated_entities", "info", traits.columns, values)


def _entities(dataset: Dataset, plan: Plan, unmet: str) -> Finding | None:
    if plan.entity is None:
        return None
    sizes = dataset.frame[plan.entity].value_counts(sort=False).to_numpy()
    if sizes.max() < 2:
        return None
    values = {
        "kind": "kept_together" if plan.group else unmet,
        "entities": int((sizes > 0).sum()),
        "repeated": int((sizes > 1).sum()),
        "rows": int(sizes.sum()),
    }
    return Finding("repeated_entities", "info" if plan.group else "warning", (plan.entity,), values)


def _time(dataset: Dataset, plan: Plan, split: Split, unmet: str) -> Finding | None:
    if plan.scheme == "time":
        unused = len(dataset.y) - len(split.train) - len(split.test)
        values = {"kind": "forward", "left_out": unused}
        return Finding("time_order", "info", (plan.time,) if plan.time else (), values)
    if plan.trend is None:
        return None
    if plan.trend.column is None:
        return Finding("time_order", "info", (), {"kind": "row_order", "sorted": _is_sorted_by_label(dataset, plan)})
    if plan.trend.dates_rows:
        return Finding("time_order", "warning", (plan.trend.column,), {"kind": unmet})
    return Finding("time_order", "info", (plan.trend.column,), {"kind": "milestone"})


def _is_sorted_by_label(dataset: Dataset, plan: Plan) -> bool:
    """Whether all the rows of each country or customer stand together, which explains the order without time."""
    labels = [c.name for c in dataset.features if c.kind == "category" and c.distinct > 2]
    labels = [name for name in labels if calendar_numbers(dataset.frame[name]).hasnans]
    levels = (entity_numbers(dataset.frame[name]) for name in filter(None, [plan.entity, *labels]))
    return any(np.count_nonzero(np.diff(level)) == level.max() for level in levels)


def overlap_findings(
    dataset: Dataset, split: Split, entity: str | None, copies: np.ndarray | None
) -> tuple[Finding, ...]:
    """Where the rows of a --test file are not as new to the model as the split would have made them."""
    overlaps: list[tuple[str, str | None, np.ndarray]] = []
    if copies is not None:
        overlaps.append(("duplicates", None, np.isin(copies[split.test], copies[split.train])))
    if entity:
        numbers = entity_numbers(dataset.frame[entity])
        overlaps.append(("repeated_entities", entity, np.isin(numbers[split.test], numbers[split.train])))
    if split.time:
        moments = moments_of(dataset.frame, split.time, None)
        overlaps.append(("time_order", split.time, moments[split.test] < moments[split.train].max()))
    return tuple(_overlap(code, column, known) for code, column, known in overlaps if known.any())


def _overlap(code: str, column: str | None, known: np.ndarray) -> Finding:
    share = float(known.mean())
    worthless = code == "duplicates" and share >= MOSTLY_OVERLAP
    severity: Severity = "critical" if worthless else "warning" if share >= SOME_OVERLAP else "info"
    values = {"kind": "in_test_file", "rows": int(known.sum()), "share": share}
    return Finding(code, severity, (column,) if column else (), values)
