from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
import shap

import reportgen
from reportgen.analysis.explanation import held_out_shap, to_columns


def assert_adds_up(contest):
    with ThreadPoolExecutor(1) as executor:
        found = held_out_shap(contest, 0, executor)
    places = pd.Index(contest.positions).get_indexer(found.rows)
    summed = found.base + to_columns(found.values, found.owners).sum(axis=1)
    expected = contest.held_out(contest.chosen).predicted[places]
    np.testing.assert_allclose(contest.dataset.task.unlink(summed), expected, rtol=1e-4, atol=1e-5)


def test_the_blends_values_add_up_to_its_predictions(report):
    assert report.metrics["chosen"] == "blend"
    assert_adds_up(report.analysis.contest)


@pytest.mark.parametrize("model", ["splines", "tree", "forest", "boosting"])
@pytest.mark.parametrize("task", ["binary", "multiclass", "regression"])
def test_each_models_values_add_up(customers, task, model):
    table = customers(task, rows=250)
    if task == "regression":  # skewed, so that it is modelled by its logarithm
        table["spend"] = np.exp(table.spend / 50)
    assert_adds_up(reportgen.analyze(table, table.columns[-1], models=model).analysis.contest)


@pytest.mark.filterwarnings("ignore:LightGBM binary classifier")
def test_values_equal_those_of_the_shap_library(customers):
    contest = reportgen.analyze(customers(), "left", models="linear,boosting").analysis.contest
    inputs = contest.rows.take(contest.folds[0].valid)
    trees, line = (contest.trials[name].fits[0] for name in ("boosting", "linear"))
    matrix = trees.preparer.transform(inputs).view("trees").values
    theirs = shap.TreeExplainer(trees.model.boosters[0]).shap_values(matrix, tree_limit=trees.model.rounds)
    np.testing.assert_allclose(trees.model.inner_shap(matrix)[0][:, :, 0], theirs, atol=1e-9)
    matrix = line.preparer.transform(inputs).view("linear").values
    explainer = shap.LinearExplainer((line.model.weights[:, 0], line.model.intercept[0]), line.model.means[None])
    np.testing.assert_allclose(line.model.inner_shap(matrix)[0][:, :, 0], explainer.shap_values(matrix), atol=1e-6)


def test_planted_drivers_lead_in_their_directions(report):
    drivers = report.metrics["drivers"]
    assert {one["column"] for one in drivers[:3]} == {"age", "income", "region"}
    assert sum(one["share"] for one in drivers) == pytest.approx(1)
    effects = {effect.column: effect for effect in report.results.explanation.effects}
    lowest_class = report.metrics["task"] == "multiclass" and effects["age"].output == 0
    assert effects["age"].shape == ("rises" if lowest_class else "falls")


def test_a_many_level_noise_column_neither_helps_nor_ranks(customers):
    table = customers(rows=2000).drop(columns="branch")
    noisy = table.assign(code=np.random.default_rng(1).choice([f"k{number}" for number in range(400)], 2000))
    plain, added = (reportgen.analyze(one, "left").metrics for one in (table, noisy))
    assert added["models"][-1]["cv"]["roc_auc"]["value"] == pytest.approx(
        plain["models"][-1]["cv"]["roc_auc"]["value"], abs=0.008
    )
    assert {one["column"]: one["share"] for one in added["drivers"]}.get("code", 0) < 0.05


def test_a_planted_ratio_is_built_and_worded():
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.lognormal(3, 0.6, (2000, 4)).round(2), columns=["debt", "income", "c", "d"])
    table["risk"] = np.sin(3 * table.debt / table.income) + random.normal(0, 0.3, 2000)
    report = reportgen.analyze(table, "risk", models="boosting")
    leading = report.metrics["built_features"][0]["recipe"]
    assert (leading["operation"], set(leading["parents"])) == ("ratio", {"debt", "income"})
    assert " per ".join(leading["parents"]) in report.pages().files["report.html"].decode()
    assert_adds_up(report.analysis.contest)
