"""A question with several answers: how often the model is right, and what it confuses."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import softmax

from reportgen.results.estimate import Estimate
from reportgen.results.performance import ClassScores, Confusion, MulticlassPerformance
from reportgen.settings import Settings
from reportgen.tasks.classification import SUREST, Classification, calibration, share_where
from reportgen.tasks.metrics import Scored
from reportgen.uncertainty import share_range


@dataclass(frozen=True)
class Multiclass(Classification):
    name = "multiclass"
    metrics = ("log_loss", "accuracy", "f1_macro", "f1_weighted", "roc_auc", "average_precision")

    @property
    def outputs(self) -> int:
        return len(self.classes)

    def outcomes(self, y: np.ndarray) -> np.ndarray:
        return np.eye(self.outputs)[y]

    def link(self, predicted: np.ndarray) -> np.ndarray:
        return np.log(np.maximum(predicted, SUREST))

    def unlink(self, raw: np.ndarray) -> np.ndarray:
        return softmax(raw, axis=-1)

    def objective(self, y: np.ndarray) -> dict[str, Any]:
        return {"objective": "multiclass", "num_class": self.outputs}

    def answers(self, predicted: np.ndarray) -> np.ndarray:
        return self.truths(predicted.argmax(axis=1))

    def performance(self, test: Scored, held_out: Scored, settings: Settings, population: int) -> MulticlassPerformance:
        hits, said, size = test.hits, test.predicted.argmax(axis=1), self.outputs
        matrix = np.bincount(test.y * size + said, minlength=size * size).reshape(size, size)
        measures = (hits.precision, hits.recall, hits.f1)
        commonest = int(np.bincount(held_out.y).argmax())
        return MulticlassPerformance(
            matrix=tuple(map(tuple, matrix.tolist())),
            classes=tuple(
                _scores(label, int(matrix[k].sum()), [measure[:, k] for measure in measures])
                for k, label in enumerate(self.classes)
            ),
            averages=(
                _scores("macro", len(said), [hits.macro(measure) for measure in measures]),
                _scores("weighted", len(said), [hits.weighted(measure) for measure in measures]),
                _scores("micro", len(said), [hits.accuracy] * 3),
            ),
            confusions=self._confusions(test, said, matrix),
            calibration=calibration(test.predicted.max(axis=1), said == test.y, test.blocks),
            commonest=self.classes[commonest],
            guessing=float((test.y == commonest).mean()),
        )

    def _confusions(self, test: Scored, said: np.ndarray, matrix: np.ndarray) -> tuple[Confusion, ...]:
        mistakes = matrix - np.diag(np.diag(matrix))
        worst = np.unravel_index(np.argsort(-mistakes, axis=None, kind="stable")[:5], matrix.shape)
        return tuple(
            Confusion(self.classes[actual], self.classes[taken], int(mistakes[actual, taken]), share)
            for actual, taken in zip(*worst, strict=True)
            if mistakes[actual, taken] and (share := share_where(test.blocks, said == taken, test.y == actual))
        )


def _scores(label: str, rows: int, measures: list[np.ndarray]) -> ClassScores:
    def ranged(replicates: np.ndarray) -> Estimate | None:
        return share_range(replicates, max(rows, 1)) if np.isfinite(replicates[0]) else None

    return ClassScores(label, rows, *map(ranged, measures))
