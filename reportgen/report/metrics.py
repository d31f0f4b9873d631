"""metrics.json, from the same results as the pages. data/metrics.schema.json describes it."""

import math
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any

from reportgen.columns import Column
from reportgen.results.report import NotApplicable, Results, Scores

FORMAT_VERSION = 1


def plain_data(value: Any) -> Any:
    """As strict JSON takes it: what is not a finite number becomes null."""
    if isinstance(value, NotApplicable):
        return {"not_applicable": value.reason.replace("_", " ")}
    if is_dataclass(value):
        repeatable = (field.name for field in fields(value) if not field.metadata.get("timing"))
        return {name: plain_data(getattr(value, name)) for name in repeatable}
    if isinstance(value, Mapping):
        return {str(key): plain_data(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain_data(item) for item in value]
    value = value.item() if hasattr(value, "item") else value
    return None if isinstance(value, float) and not math.isfinite(value) else value


def column_record(column: Column) -> dict[str, Any]:
    record = {"name": column.name, "kind": column.kind, "missing": column.missing, "used": column.used}
    return record | {"reason": column.reason} | ({"source": column.source} if column.source else {})


def _defined(scores: Scores) -> dict[str, Any]:
    return {key: score for key, score in scores.items() if score}


def _changes(results: Results) -> dict[str, Any] | None:
    """Without the runs' dates, since only `run` may depend on the clock."""
    changes = plain_data(results.changes)
    for period in changes["periods"] if changes else ():
        del period["date"]
    return changes


def timings_of(results: Results) -> dict[str, Any]:
    """What the studies timed, which belongs under `run`."""
    families = results.studies.get("families")
    return {"family_seconds": dict(families.seconds)} if families else {}


def metrics_of(results: Results) -> dict[str, Any]:
    """Everything but `run`."""
    question, rows, folds = results.question, results.rows, results.validation
    explanation = results.explanation if results.usable else None
    return plain_data(
        {
            "format_version": FORMAT_VERSION,
            "task": question.task,
            "target": {
                "name": question.target,
                "positive": question.outputs[0] if len(question.outputs) == 1 else None,
                "classes": question.classes,
            },
            "verdict": results.verdict,
            "rows": rows,
            "columns": [column_record(column) for column in results.columns],
            "validation": folds,
            "metric": question.metric,
            "models": [
                {"name": model.name, "cv": _defined(model.cv), "behind": model.behind, "tied": model.tied}
                for model in results.models
            ],
            "chosen": results.chosen,
            "weights": results.weights,
            "fold_scores": results.fold_scores,
            "test": _defined(results.test),
            "performance": results.performance,
            "drivers": [
                {"column": one.column, "share": one.share.value, "low": one.share.low, "high": one.share.high}
                for one in (explanation.drivers if explanation else ())
            ],
            "built_features": explanation.built if explanation else (),
            "segments": results.segments if results.usable else (),
            "groups": results.groups,
            "findings": results.findings,
            "checks": results.checks,
            "related": results.related,
            "list": results.listing,
            "changes": _changes(results),
            "tuning": results.tuning,
            "studies": results.studies,
            "provenance": results.provenance,
        }
    )
