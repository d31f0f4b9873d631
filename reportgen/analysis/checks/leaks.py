"""Columns that give the target away."""

from reportgen.analysis.dataset import Dataset, Split
from reportgen.findings import Finding
from reportgen.settings import Settings


def find_leaks(dataset: Dataset, split: Split, settings: Settings) -> tuple[Dataset, tuple[Finding, ...]]:
    return dataset, ()
