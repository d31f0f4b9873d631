"""What a study may use. It reads training rows only, and changes nothing."""

from concurrent.futures import Executor
from dataclasses import dataclass

from reportgen.analysis.dataset import Dataset, Split
from reportgen.analysis.features import Preparation
from reportgen.analysis.models import Contest
from reportgen.analysis.models.contest import OWN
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

    @property
    def preparation(self) -> Preparation:
        return self.contest.trials["baseline"].candidate.preparation

    @property
    def fitted_models(self) -> list[str]:
        return [name for name in self.contest.trials if name != OWN]

    @property
    def model(self) -> str:
        """The chosen model. The user's own predictions cannot be refitted, so then the last of the others."""
        chosen = self.contest.chosen
        return [name for name in self.contest.names if name != OWN][-1] if chosen == OWN else chosen

    @property
    def weights(self) -> dict[str, float]:
        """That model's members, with shares that sum to 1."""
        weights = {name: max(weight, 1e-9) for name, weight in self.contest.blend_for(self.model).weights.items()}
        return {name: weight / sum(weights.values()) for name, weight in weights.items()}
