"""The checks that need the models."""

from collections.abc import Mapping
from concurrent.futures import Executor
from typing import Any

from reportgen.analysis.dataset import Dataset, Split
from reportgen.findings import Finding
from reportgen.results.checks import Review
from reportgen.settings import Settings
from reportgen.tasks import Scored


def review(
    dataset: Dataset,
    split: Split,
    contest: Any,
    test: Scored,
    shares: Mapping[str, float],
    earlier: tuple[Finding, ...],
    settings: Settings,
    executor: Executor,
) -> Review:
    return Review(earlier, ())
