"""Every step that is learned from rows before a model sees them."""

from dataclasses import dataclass

import numpy as np

from reportgen.analysis.features.built import FeatureBuilder
from reportgen.analysis.features.encoding import CategoryEncoder
from reportgen.analysis.features.imputation import GapFiller
from reportgen.analysis.features.inputs import Block, Inputs
from reportgen.analysis.features.selection import Selection
from reportgen.analysis.features.text import WordFeatures
from reportgen.analysis.features.views import Prepared, Scaling
from reportgen.columns import Recipe
from reportgen.settings import Encoder, Imputer, Settings
from reportgen.tasks import Task


@dataclass(frozen=True)
class Preparation:
    impute: Imputer = "auto"
    encode: Encoder = "auto"
    select: Selection | None = None
    #: None for all of the dataset's features.
    columns: tuple[str, ...] | None = None
    built: tuple[Recipe, ...] = ()

    @classmethod
    def from_settings(cls, settings: Settings) -> "Preparation":
        return cls(settings.impute, settings.encode, Selection.parse(settings.select) if settings.select else None)


class Preparer:
    """A preparation, fitted on training rows."""

    def __init__(self, preparation: Preparation, task: Task, seed: int) -> None:
        self.preparation, self.task, self.seed = preparation, task, seed

    def fit_transform(self, inputs: Inputs, y: np.ndarray) -> Prepared:
        """The training rows get cross-fitted encodings, so this differs from `transform` on the same rows."""
        inputs, outcomes = self._narrow(inputs), self.task.outcomes(y)
        possible = {*inputs.numbers.owners, *inputs.codes.owners}
        self.builder = FeatureBuilder([r for r in self.preparation.built if possible.issuperset(r.parents)], inputs)
        self.filler = GapFiller(self.preparation.impute, inputs.numbers, inputs.codes)
        self.encoder = CategoryEncoder(self.preparation.encode, self.task, self.seed)
        self.words = {name: WordFeatures() for name in inputs.texts}
        categories, encoded = self.encoder.fit_transform(inputs.codes, y)
        words = {name: self.words[name].fit_transform(text, outcomes, self.seed) for name, text in inputs.texts.items()}
        numbers = self._numbers(inputs, encoded, words)
        prepared = Prepared(numbers, categories, self.encoder.level_counts, Scaling(numbers.values, outcomes))
        self.selected = None
        if self.preparation.select:
            self.selected = self.preparation.select.choose(prepared, y, self.task, self.seed)
            prepared = prepared.only(self.selected, outcomes)
        self.level_counts, self.scaling = prepared.level_counts, prepared.scaling
        return prepared

    def transform(self, inputs: Inputs) -> Prepared:
        inputs = self._narrow(inputs)
        categories, encoded = self.encoder.transform(inputs.codes)
        numbers = self._numbers(inputs, encoded, {n: self.words[n].transform(text) for n, text in inputs.texts.items()})
        if self.selected is not None:
            numbers, categories = numbers.only(self.selected), categories.only(self.selected)
        return Prepared(numbers, categories, self.level_counts, self.scaling)

    def _narrow(self, inputs: Inputs) -> Inputs:
        return inputs if self.preparation.columns is None else inputs.only(set(self.preparation.columns))

    def _numbers(self, inputs: Inputs, encoded: Block, words: dict[str, np.ndarray]) -> Block:
        from_text = [Block(values, (name,) * values.shape[1]) for name, values in words.items()]
        filled = self.filler.transform(inputs.numbers, inputs.codes)
        return Block.join([filled, self.builder.transform(inputs), encoded, *from_text])
