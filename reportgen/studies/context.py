"""What a study may use. It reads training rows only, and changes nothing."""

from concurrent.futures import Executor
from dataclasses import dataclass

from reportgen.analysis.dataset import Dataset, Split
from reportgen.analysis.models import Contest
from reportgen.settings import Settings


@dataclass(frozen=True)
class Context:
    contest: Contest
    #: The features' names, those that the chosen model relies on most first.
    leading: tuple[str, ...]
    settings: Settings
    executor: Executor

    @property
    def dataset(self) -> Dataset:
        return self.contest.dataset

    @property
    def split(self) -> Split:
        return self.contest.split
