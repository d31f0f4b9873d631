"""What was checked before the verdict was given."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from reportgen.findings import Finding

Status = Literal["passed", "flagged", "not_applicable"]


@dataclass(frozen=True)
class Check:
    """`code` is that of the findings it can raise. `values` is what it measured, or why it could not."""

    code: str
    status: Status
    values: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Review:
    #: The gravest first.
    findings: tuple[Finding, ...]
    checks: tuple[Check, ...]
