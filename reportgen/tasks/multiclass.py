"""A question with several answers: how often the model is right, and what it confuses."""

from dataclasses import astuple, dataclass, replace
from typing import Any

import numpy as np
from scipy.special import softmax

from reportgen.results.estimate import Estimate
from reportgen.results.performance import ClassScores, Confusion, Curve, MulticlassPerformance
from reportgen.settings import Settings
from reportgen.tasks.classification import SUREST, Classification, calibration, share_where
from reportgen.tasks.metrics import Scored, class_cases
from reportgen.tasks.outlook import Audience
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

    def outcome(self, y: np.ndarray, output: int) -> np.ndarray:
        return (y == output).astype(float)

    def link(self, predicted: np.ndarray) -> np.ndarray:
        return np.log(np.maximum(predicted, SUREST))

    def unlink(self, raw: np.ndarray) -> np.ndarray:
        return softmax(raw, axis=-1)

    def objective(self, y: np.ndarray) -> dict[str, Any]:
        return {"objective": "multiclass", "num_class": self.outputs}

    def answers(self, predicted: np.ndarray) -> np.ndarray:
        return self.truths(predicted.argmax(axis=1))

    def performance(
        self, test: Scored, held_out: Scored, settings: Settings, audience: Audience
    ) -> MulticlassPerformance:
        hits, said, size = test.hits, test.predicted.argmax(axis=1), self.outputs
        matrix = np.bincount(test.y * size + said, minlength=size * size).reshape(size, size)
        measures = (hits.precision, hits.recall, hits.f1)
        roc, precision_recall = _mean_curves(test) if len(np.unique(test.y)) > 1 else (None, None)
        commonest = int(np.bincount(held_out.y).argmax())
        classes = tuple(
            _scores(label, int(matrix[k].sum()), [measure[:, k] for measure in measures])
            for k, label in enumerate(self.classes)
        )
        macro = _scores("macro", len(said), [hits.macro(measure) for measure in measures], class_cases(test.y))
        return MulticlassPerformance(
            matrix=tuple(map(tuple, matrix.tolist())),
            classes=classes,
            averages=(
                replace(macro, recall=_mean_recall(classes)),
                _scores("weighted", len(said), [hits.weighted(measure) for measure in measures]),
                _scores("micro", len(said), [hits.accuracy] * 3),
            ),
            confusions=self._confusions(test, said, matrix),
            calibration=calibration(test.predicted.max(axis=1), said == test.y, test.blocks),
            roc=roc,
            precision_recall=precision_recall,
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


def _mean_curves(test: Scored) -> tuple[Curve, Curve]:
    """The ROC and precision-recall curves of each class against the rest, averaged."""
    grid, found, precise = np.linspace(0, 1, 101), [], []
    for k in np.unique(test.y):
        is_hit = test.y[np.argsort(-test.predicted[:, k], kind="stable")] == k
        hits, misses = is_hit.cumsum(), (~is_hit).cumsum()
        found.append(np.append(0, hits)[np.searchsorted(misses, grid * misses[-1], "right")] / hits[-1])
        precise.append((hits / (hits + misses))[np.searchsorted(hits, np.maximum(grid * hits[-1], 1))])
    across = tuple(grid.tolist())
    return Curve((0, *across), (0, *np.mean(found, axis=0).tolist())), Curve(
        across, tuple(np.mean(precise, axis=0).tolist())
    )


def _mean_recall(classes: tuple[ClassScores, ...]) -> Estimate:
    """The classes' own ranges, added in quadrature: a jackknife sees no doubt in one that is always or never found."""
    counted = sum(one.f1 is not None for one in classes)
    values, lows, highs = np.array([astuple(one.recall) for one in classes if one.recall]).T / counted
    mean = float(values.sum())
    return Estimate(mean, mean - float(np.linalg.norm(values - lows)), mean + float(np.linalg.norm(highs - values)))


def _scores(label: str, rows: int, measures: list[np.ndarray], cases: float | None = None) -> ClassScores:
    def ranged(replicates: np.ndarray) -> Estimate | None:
        return share_range(replicates, cases or max(rows, 1)) if np.isfinite(replicates[0]) else None

    return ClassScores(label, rows, *map(ranged, measures))
