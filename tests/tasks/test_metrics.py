import numpy as np
import pytest
from scipy.special import softmax
from scipy.stats import norm
from sklearn import metrics

from reportgen.tasks import METRICS, Binary, Multiclass, Regression, Scored
from reportgen.uncertainty import Blocks


def scores(task, y, predicted):
    return {key: one.value for key, one in task.scores(Scored(y, predicted, Blocks(np.arange(len(y))))).items()}


@pytest.mark.parametrize("decimals", [1, 9])
def test_binary_scores_equal_scikit_learns_with_and_without_ties(decimals):
    random = np.random.default_rng(decimals)
    chance = random.uniform(0.06, 0.94, 900).round(decimals)
    y, said = (random.random(900) < chance).astype(int), chance > 0.5
    assert scores(Binary(("no", "yes")), y, chance[:, None]) == pytest.approx(
        {
            "roc_auc": metrics.roc_auc_score(y, chance),
            "average_precision": metrics.average_precision_score(y, chance),
            "log_loss": metrics.log_loss(y, chance),
            "accuracy": metrics.accuracy_score(y, said),
            "precision": metrics.precision_score(y, said),
            "recall": metrics.recall_score(y, said),
            "f1": metrics.f1_score(y, said),
            "f1_macro": metrics.f1_score(y, said, average="macro"),
        }
    )


def test_multiclass_scores_equal_scikit_learns_when_a_class_is_never_named():
    random = np.random.default_rng(0)
    y = random.integers(4, size=500)
    chances = softmax(random.normal(size=(500, 4)) + np.eye(4)[y] - [0, 0, 0, 9], axis=1)
    said = chances.argmax(axis=1)
    assert scores(Multiclass(tuple("abcd")), y, chances) == pytest.approx(
        {
            "log_loss": metrics.log_loss(y, chances),
            "accuracy": metrics.accuracy_score(y, said),
            "f1_macro": metrics.f1_score(y, said, average="macro"),
            "f1_weighted": metrics.f1_score(y, said, average="weighted"),
            "roc_auc": metrics.roc_auc_score(y, chances, multi_class="ovr"),
            "average_precision": metrics.average_precision_score(np.eye(4)[y], chances),
        }
    )


def test_regression_scores_equal_scikit_learns_far_from_zero():
    random = np.random.default_rng(0)
    y = 1e9 + random.normal(size=300)
    said = y + random.normal(0, 0.5, 300)
    expected = [
        one(y, said) for one in (metrics.root_mean_squared_error, metrics.mean_absolute_error, metrics.r2_score)
    ]
    assert list(scores(Regression(), y, said[:, None]).values()) == pytest.approx(expected)


def test_auc_without_a_positive_is_not_available():
    assert METRICS["roc_auc"].estimate(Scored(np.zeros(9, int), np.ones((9, 1)) / 2, Blocks(np.arange(9)))) is None


def test_the_range_of_auc_holds_the_truth_95_times_in_100():
    random, held = np.random.default_rng(0), []
    for _ in range(400):
        y = (random.random(400) < 0.2).astype(int)
        estimate = METRICS["roc_auc"].estimate(
            Scored(y, (y + random.normal(size=400))[:, None], Blocks(np.arange(400)))
        )
        held.append(estimate.holds(norm.cdf(0.5**0.5)))
    assert 0.92 <= np.mean(held) <= 0.98


def test_a_perfect_accuracy_rests_on_all_rows_and_a_perfect_auc_on_the_rarer_class():
    y = np.repeat([0, 1], [59, 10])
    found = Binary(("no", "yes")).scores(Scored(y, y[:, None] * 0.8 + 0.1, Blocks(np.arange(69))))
    assert (found["accuracy"].low, found["roc_auc"].low) == pytest.approx((69 / 72.84, 10 / 13.84), abs=0.001)


def test_one_tiny_class_does_not_void_a_perfect_mean_over_many():
    y = np.repeat(range(5), [20, 20, 20, 20, 1])
    found = METRICS["roc_auc"].estimate(Scored(y, np.eye(5)[y], Blocks(np.arange(81))))
    assert 0.8 < found.low < 0.9


@pytest.mark.parametrize("slips", [0, 1])
def test_the_mean_recall_allows_for_small_classes_that_were_never_found(slips):
    y = np.repeat(range(3), [90, 5, 5])
    scored = Scored(y, np.eye(3)[1 * (np.arange(100) < slips)], Blocks(np.arange(100)))
    recall = Multiclass(tuple("abc")).performance(scored, scored, None, None).averages[0].recall
    assert recall.value == pytest.approx((1 - slips / 90) / 3)
    assert 0.3 < recall.low < recall.value < 0.5 < recall.high
