"""Scores from the user's own model, entered in the contest as one more source."""

from dataclasses import replace

import numpy as np
import pandas as pd

from reportgen.analysis.dataset import Dataset, Split
from reportgen.analysis.models import Trial
from reportgen.analysis.models.comparison import training_sample
from reportgen.errors import InputError


def own_predictions(dataset: Dataset, split: Split, name: str) -> tuple[np.ndarray, str]:
    """Predictions for every row, and what the column held: "values", "scores" (any scale) or "labels"."""
    task, values = dataset.task, dataset.frame[name]
    numbers = values if values.dtype.kind in "fi" else pd.to_numeric(values.astype(str), errors="coerce")
    labels = values.map("{:.15g}".format) if values.dtype.kind == "f" else values.astype(str)
    said = pd.Index([label.casefold() for label in task.classes]).get_indexer(pd.Index(labels.str.casefold()))
    if task.classes and (said >= 0).all():
        right = np.clip((said == dataset.y)[split.train].mean(), 1.01 / len(task.classes), 0.999)
        chances = np.where(np.eye(len(task.classes))[said], right, (1 - right) / (len(task.classes) - 1))
        return chances[:, -task.outputs :], "labels"
    if numbers.isna().any() or task.outputs > 1:
        expected = "the predicted class, spelled as in the target" if task.outputs > 1 else "a number"
        raise InputError(f"--predictions: {name!r} must hold {expected} in every row.")
    predicted = numbers.to_numpy(float)[:, None]
    if not task.classes or (predicted.min() >= 0 and predicted.max() <= 1):
        return predicted, "values"
    return _as_chances(predicted, dataset, split), "scores"


def _as_chances(scores: np.ndarray, dataset: Dataset, split: Split) -> np.ndarray:
    """A rising curve fitted on training rows. It keeps the order, so a reversed score stays bad."""
    from sklearn.linear_model import LogisticRegression

    ranks = pd.Series(scores[:, 0]).rank().to_numpy()[:, None] / (len(scores) + 1)
    spread = dataset.task.link(ranks)
    fit = LogisticRegression().fit(spread[split.train], dataset.y[split.train])
    return dataset.task.unlink(max(fit.coef_[0, 0], 0.01) * spread + fit.intercept_)


def as_trial(baseline: Trial, raw: np.ndarray) -> Trial:
    fits = tuple(
        replace(fit, valid=raw[fold.valid], train=raw[fold.train[training_sample(fold)]])
        for fold, fit in zip(baseline.folds, baseline.fits, strict=True)
    )
    return replace(baseline, fits=fits)
