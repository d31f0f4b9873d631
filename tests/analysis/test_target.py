import numpy as np
import pandas as pd
import pytest

from reportgen.analysis.target import label_rows
from reportgen.errors import InputError
from reportgen.reading import read_table
from reportgen.settings import make_settings


def label(values, **options):
    settings = make_settings({"target": "y", **options})
    table = read_table(pd.DataFrame({"x": np.random.default_rng(0).normal(size=len(values)), "y": values}), settings)
    return label_rows(table.frame, table.columns, "y", settings)


@pytest.mark.parametrize(
    ("common", "rare", "positive"),
    [("yes", "no", "yes"), (1, 0, "1"), (True, False, "True"), ("stayed", "left", "left"), (1, 2, "2")],
)
def test_the_positive_class_is_yes_or_else_the_rarer(common, rare, positive):
    values = [common] * 40 + [rare] * 10
    dataset = label(values).dataset
    assert dataset.task.classes[1] == positive
    assert dataset.y.tolist() == [str(value) == positive for value in values]


@pytest.mark.parametrize(
    ("values", "task"),
    [
        ([1, 2, 3] * 20, "multiclass"),
        ([1.5, 2.5, 3.5] * 20, "regression"),
        ([0] * 40 + [1] * 15 + [2] * 5 + [7], "regression"),
        (np.repeat([0, 1, 2, 3, 7, 12], [90, 7, 5, 5, 8, 8]), "regression"),
        (np.repeat([0, 1, 2, 3, 4, 5], [57, 32, 24, 16, 6, 5]), "regression"),
        (np.repeat([1, 2, 3, 4, 9], [50, 20, 8, 2, 1]), "regression"),
        (np.repeat([1, 2, 3, 4], [110, 45, 14, 3]), "multiclass"),
        (np.repeat([3, 4, 5, 6, 7, 8], [5, 10, 68, 64, 20, 6]), "multiclass"),
        (np.repeat(range(5), 20), "multiclass"),
        (np.repeat([0, 1, 2], [80, 15, 8]), "multiclass"),
        (["a", "b"] * 20 + ["typo"], "binary"),
    ],
)
def test_the_task_follows_the_values(values, task):
    assert label(values).dataset.task.name == task


def test_blank_and_rare_targets_are_counted():
    labelled = label(["a", "b", "c"] * 20 + [None] * 3 + ["d"] * 2)
    assert labelled.left_out == {"no_target": 3, "rare_class": 2}
    assert [finding.code for finding in labelled.findings] == ["rare_classes"]


def test_one_class_against_the_rest_keeps_the_rare_ones():
    labelled = label(["a", "b", "c"] * 20 + ["d"], task="binary", positive="B")
    assert (labelled.dataset.y.sum(), len(labelled.dataset.y)) == (20, 61)


@pytest.mark.parametrize(
    ("values", "options", "message"),
    [
        (["a"] * 50, {}, "same value"),
        (["a", "b"] * 5, {}, "at least 30"),
        (["a"] * 50 + ["b"] * 2, {}, "only 2"),
        (["left", "stayed"] * 20, {"positive": "lefft"}, "Did you mean 'left'"),
        (["a", "b"] * 20, {"task": "regression"}, "needs numbers"),
        (["a", "b"] * 20, {"metric": "rmse"}, "roc_auc"),
        (np.arange(50) * 1.7, {"gain": 3}, "yes-or-no"),
    ],
)
def test_a_target_that_cannot_work_is_refused_with_its_cause(values, options, message):
    with pytest.raises(InputError, match=message):
        label(values, **options)
