"""Everything that one target's report says. The pages and metrics.json are both made from this."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from reportgen.columns import Column, Decision, Origin
from reportgen.findings import Finding, Verdict, verdict_of
from reportgen.results.changes import Changes
from reportgen.results.checks import Check
from reportgen.results.estimate import Estimate
from reportgen.results.explanation import Explanation
from reportgen.results.performance import Performance
from reportgen.results.profile import Groups, Profile, Segment
from reportgen.results.related import Related
from reportgen.results.studies import Tuning
from reportgen.results.validation import FoldTable

Scores = Mapping[str, Estimate | None]


@dataclass(frozen=True)
class NotApplicable:
    #: A code, worded in templates/reasons.html.
    reason: str


@dataclass(frozen=True)
class Question:
    target: str
    task: str
    #: Why this task: "given", "two_values", "labels", "few_numbers" or "numbers".
    reason: str
    classes: tuple[str, ...]
    #: The class that each output stands for. Empty for regression.
    outputs: tuple[str, ...]
    metric: str
    skill: str


@dataclass(frozen=True)
class Ledger:
    read: int
    train: int
    test: int
    left_out: Mapping[str, int]
    #: Training rows that the folds used, and that the tested model was fitted on. Fewer in a very large table.
    compared: int
    fitted: int

    @property
    def labelled(self) -> int:
        return self.train + self.test


@dataclass(frozen=True)
class ModelScores:
    name: str
    cv: Scores
    #: How far it is behind the chosen model on the metric, paired row by row.
    behind: Estimate

    @property
    def tied(self) -> bool:
        return self.behind.holds(0)


@dataclass(frozen=True)
class FoldScore:
    train: float | None
    valid: float | None


@dataclass(frozen=True)
class Advice:
    code: str
    columns: tuple[str, ...] = ()
    values: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Listing:
    """What became of the --score file."""

    rows: int
    written: bool
    held_out: int = 0
    already: int = 0
    #: How many rows, from the top, have reasons from the model's own SHAP values.
    explained: int = 0


@dataclass(frozen=True)
class Provenance:
    #: The main table first.
    inputs: tuple[Origin, ...]
    #: Those that differ from their defaults, with no folder and no secret.
    settings: Mapping[str, Any]
    command: str
    versions: Mapping[str, str]


@dataclass(frozen=True)
class Results:
    question: Question
    rows: Ledger
    columns: tuple[Column, ...]
    decisions: tuple[Decision, ...]
    related: Related | None
    validation: FoldTable
    models: tuple[ModelScores, ...]
    chosen: str
    weights: Mapping[str, float]
    fold_scores: tuple[FoldScore, ...]
    test: Scores
    performance: Performance
    #: None for the user's own predictions.
    explanation: Explanation | None
    profile: Profile
    segments: tuple[Segment, ...]
    groups: tuple[Groups, ...]
    advice: tuple[Advice, ...]
    findings: tuple[Finding, ...]
    checks: tuple[Check, ...]
    studies: Mapping[str, Any]
    provenance: Provenance
    listing: Listing | None = None
    tuning: Tuning | None = None
    #: None without --history.
    changes: Changes | None = None

    @property
    def verdict(self) -> Verdict:
        return verdict_of(self.findings)

    @property
    def usable(self) -> bool:
        """Whether drivers, advice and a list may be given."""
        return self.verdict != "do_not_use"

    @property
    def features(self) -> tuple[Column, ...]:
        return tuple(column for column in self.columns if column.used)

    def column(self, name: str) -> Column | None:
        return next((column for column in self.columns if column.name == name), None)

    def model(self, name: str) -> ModelScores | None:
        return next((model for model in self.models if model.name == name), None)
