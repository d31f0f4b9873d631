"""What the analysis found, as codes and numbers. The sentences are in templates/findings."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

Severity = Literal["info", "warning", "critical"]
Verdict = Literal["ready", "caution", "do_not_use"]

# Every code, for --fail-on. Each has a template of the same name in templates/findings.
CODES = (
    "leak",
    "undated_outcome",
    "uncut_table",
    "unmatched_keys",
    "repeated_entities",
    "duplicates",
    "time_order",
    "no_signal",
    "few_rows",
    "rare_classes",
    "dominant_driver",
    "overfitting",
    "poor_calibration",
    "test_unlike_training",
    "list_unlike_training",
    "own_predictions",
    "drift",
    "schema_change",
    "stale",
    "shrunk",
)


@dataclass(frozen=True)
class Finding:
    """`info` is dealt with or worth knowing; `warning` means caution; `critical` means do not use."""

    code: str
    severity: Severity
    columns: tuple[str, ...] = ()
    values: Mapping[str, Any] = field(default_factory=dict)


def verdict_of(findings: Iterable[Finding]) -> Verdict:
    severities = {finding.severity for finding in findings}
    if "critical" in severities:
        return "do_not_use"
    return "caution" if "warning" in severities else "ready"
