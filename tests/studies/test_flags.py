"""Whatever a study prints must work as an option."""

from typing import get_args

import numpy as np
import pytest

import reportgen
from reportgen.analysis.explanation import held_out_shap
from reportgen.analysis.features.selection import METHODS
from reportgen.analysis.models import for_test_rows
from reportgen.analysis.models.families import ON_REQUEST
from reportgen.errors import InputError
from reportgen.settings import Encoder, Imputer

TASKS = ("binary", "multiclass", "regression")
PREPARATIONS = [
    *({"impute": fill, "encode": code} for fill, code in zip(get_args(Imputer), get_args(Encoder), strict=True)),
    *({"select": f"{method}:2"} for method in METHODS),
]


def assert_predicts_and_adds_up(context):
    contest, task = context.contest, context.dataset.task
    predicted = for_test_rows(contest, 0, context.executor).predict(context.dataset.frame, context.split.test)
    truth = task.outcomes(context.dataset.y[context.split.test])
    assert np.corrcoef(predicted.ravel(), truth.ravel())[0, 1] > 0.25
    shap = held_out_shap(contest, 0, context.executor)
    assert task.unlink(shap.values.sum(axis=1) + shap.base) == pytest.approx(
        contest.held_out(contest.chosen).predicted, abs=1e-4
    )
    return shap


@pytest.mark.parametrize("task", TASKS)
def test_every_preparation_works(context_for, mixed_table, task):
    for given in PREPARATIONS:
        assert_predicts_and_adds_up(context_for(mixed_table(task), models="linear,forest,blend", folds=2, **given))


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize("model", ON_REQUEST)
def test_every_family_can_be_chosen_and_explained(context_for, mixed_table, task, model):
    if (task, model) == ("regression", "naive_bayes"):
        with pytest.raises(InputError, match="predicts classes"):
            context_for(mixed_table(task), models=model)
        return
    context = context_for(mixed_table(task), models=model)
    shap = assert_predicts_and_adds_up(context)
    assert context.contest.chosen == model
    assert shap.owners[np.abs(shap.values).mean(axis=(0, 2)).argmax()] == "size"


def test_a_kernel_svm_gives_reasons_for_its_scores(mixed_table, tmp_path):
    new = mixed_table("binary", rows=30, seed=1).drop(columns="y")
    reportgen.analyze(mixed_table("binary"), target="y", models="svm", score=new, format="md").save(tmp_path)
    assert "size is" in (tmp_path / "scores.csv").read_text().splitlines()[1]
