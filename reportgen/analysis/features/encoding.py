"""Categories, encoded on a fold's training rows."""

from typing import Any

import numpy as np
import pandas as pd

from reportgen.analysis.features.inputs import BLANK, Block
from reportgen.settings import Encoder
from reportgen.tasks import Task

#: The most levels that stay categories (one-hot for linear models) under each choice. The others become numbers.
MOST_LEVELS = {"auto": 30, "onehot": 250, "mixed": 12}


class CategoryEncoder:
    """Gives codes from 0 for the columns that stay categories, and numbers for the rest."""

    def __init__(self, how: Encoder, task: Task, seed: int) -> None:
        self.how, self.task, self.seed = how, task, seed

    def fit_transform(self, codes: Block, y: np.ndarray) -> tuple[Block, Block]:
        counts = [np.bincount(column) for column in codes.values.T]
        levels = np.array([np.count_nonzero(count) for count in counts], int)
        useful = (levels > 1) & (self.how != "drop")
        self.stays = useful & ((levels <= MOST_LEVELS.get(self.how, 0)) | (self.how == "onehot"))
        self.encoded = useful & ~self.stays
        self.lookups = [self._lookup(counts[place]) for place in np.flatnonzero(self.stays)]
        self.encoders: list[Any] = []
        many = codes.where(self.encoded)
        return self._categories(codes), self._as_block(many, self._fit_numbers(many.values, y) if many.owners else None)

    def transform(self, codes: Block) -> tuple[Block, Block]:
        many = codes.where(self.encoded)
        parts = [np.asarray(encoder.transform(self._given(many.values))) for encoder in self.encoders]
        return self._categories(codes), self._as_block(many, self._interleave(parts) if parts else None)

    @property
    def level_counts(self) -> list[int]:
        return [int(lookup.max()) + 1 for lookup in self.lookups]

    def _lookup(self, counts: np.ndarray) -> np.ndarray:
        """Old code to new. The last entry, and code 0, take every level that is too rare or was not seen."""
        common = np.argsort(-counts, kind="stable")[: min(MOST_LEVELS[self.how], np.count_nonzero(counts > 1))]
        lookup = np.zeros(len(counts) + 1, np.int32)
        lookup[np.sort(common)] = np.arange(1, len(common) + 1)
        return lookup

    def _categories(self, codes: Block) -> Block:
        kept = codes.where(self.stays)
        columns = zip(kept.owners, self.lookups, kept.values.T, strict=True)
        recoded = [(owner, lookup[np.minimum(column, len(lookup) - 1)]) for owner, lookup, column in columns]
        return Block.of(recoded, len(codes.values), np.int32)

    def _fit_numbers(self, codes: np.ndarray, y: np.ndarray) -> np.ndarray:
        outcomes = self.task.outcomes(y).T
        if self.how in ("ordinal", "mixed"):
            self.encoders = [_InLevelOrder()]
        elif self.how in ("count", "catboost"):
            from category_encoders import CatBoostEncoder, CountEncoder

            names = self._given(codes[:1]).columns.tolist()
            counted = self.how == "count"
            self.encoders = [CountEncoder(cols=names)] if counted else [CatBoostEncoder(cols=names) for _ in outcomes]
        else:
            from sklearn.model_selection import KFold
            from sklearn.preprocessing import TargetEncoder

            inner = KFold(min(5, len(y)), shuffle=True, random_state=self.seed)
            self.encoders = [TargetEncoder(target_type="continuous", smooth=10.0, cv=inner) for _ in outcomes]
        # CatBoost's encoder learns from the rows above each one, and a file may be sorted by its target.
        order = np.random.default_rng(self.seed).permutation(len(y))
        parts = [
            np.asarray(encoder.fit_transform(self._given(codes[order]), outcome[order]))
            for encoder, outcome in zip(self.encoders, outcomes, strict=False)
        ]
        return self._interleave(parts)[np.argsort(order)]

    def _given(self, codes: np.ndarray) -> Any:
        return pd.DataFrame(codes).add_prefix("c") if self.how in ("count", "catboost") else codes

    @staticmethod
    def _interleave(parts: list[np.ndarray]) -> np.ndarray:
        return np.stack(parts, axis=2).reshape(len(parts[0]), -1).astype(float)

    @staticmethod
    def _as_block(many: Block, numbers: np.ndarray | None) -> Block:
        if numbers is None:
            return Block(np.empty((len(many.values), 0)), ())
        each = numbers.shape[1] // len(many.owners)
        return Block(numbers, tuple(owner for owner in many.owners for _ in range(each)))


class _InLevelOrder:
    """The codes already follow the column's levels, which are in the user's order if there is one."""

    def transform(self, codes: np.ndarray, y: np.ndarray | None = None) -> np.ndarray:
        return np.where(codes > BLANK + 1, codes, np.nan)

    fit_transform = transform
