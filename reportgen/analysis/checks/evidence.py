"""What the checks that follow the models look at, and what each hands back."""

from collections.abc import Mapping
from concurrent.futures import Executor
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from reportgen.analysis.dataset import Dataset, Split
from reportgen.analysis.models import Contest
from reportgen.findings import Finding
from reportgen.results.estimate import Estimate
from reportgen.settings import Settings
from reportgen.tasks import METRICS, Scored


@dataclass(frozen=True)
class Evidence:
    dataset: Dataset
    split: Split
    contest: Contest
    test: Scored
    #: Each column's share of the explanation, the largest first.
    shares: Mapping[str, float]
    settings: Settings
    executor: Executor

    @property
    def held_out(self) -> Scored:
        return self.contest.held_out(self.contest.chosen)

    def skill(self, scored: Scored) -> Estimate | None:
        return METRICS[self.dataset.task.skill].estimate(scored)

    @cached_property
    def test_skill(self) -> Estimate | None:
        return self.skill(self.test)

    @cached_property
    def fold_skill(self) -> Estimate | None:
        return self.skill(self.held_out)


@dataclass(frozen=True)
class Outcome:
    values: Mapping[str, Any] = field(default_factory=dict)
    findings: tuple[Finding, ...] = ()
    applies: bool = True


def not_applicable(why: str) -> Outcome:
    return Outcome({"why": why}, applies=False)
