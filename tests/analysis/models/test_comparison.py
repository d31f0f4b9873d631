from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import reportgen
from reportgen.analysis.features import Preparation
from reportgen.analysis.models import candidates_for, compare
from reportgen.analysis.models.blending import fit_blend
from reportgen.settings import Settings
from reportgen.tasks import Binary, Regression


def test_a_folds_predictions_do_not_depend_on_its_own_targets(report):
    """Its rows still train the other folds, so every learner is held to one effort here."""
    dataset, fold = report.analysis.design.dataset, report.analysis.design.split.folds[0]
    shuffled = dataset.y.copy()
    shuffled[fold.valid] = np.random.default_rng(0).permutation(shuffled[fold.valid])
    fixed = {"linear": {"strengths": (1.0,)}, "splines": {"strengths": (1.0,)}, "boosting": {"rounds": 20}}
    candidates = [
        replace(one, learner=replace(one.learner, **fixed.get(one.name, {})))
        for one in candidates_for(Settings(models=("linear", "splines", "tree", "forest", "boosting")), Preparation())
    ]
    with ThreadPoolExecutor(1) as executor:
        before, after = (compare(candidates, replace(dataset, y=y), [fold], executor, 0) for y in (dataset.y, shuffled))
    for name in before:
        np.testing.assert_array_equal(before[name].raw, after[name].raw)


def test_choosing_trees_and_weights_does_not_flatter_pure_noise():
    found = []
    for seed in range(6):
        random = np.random.default_rng(seed)
        table = pd.DataFrame(random.normal(size=(300, 6))).assign(y=random.integers(2, size=300))
        found.append([model["cv"]["roc_auc"]["value"] for model in reportgen.analyze(table, "y").metrics["models"]])
    assert np.mean(found, axis=0).max() < 0.53


def test_the_blend_finds_planted_weights_and_drops_a_useless_member():
    random = np.random.default_rng(0)
    raw = {name: random.normal(size=(20_000, 1)) for name in "abc"}
    total = (0.7 * raw["a"] + 0.3 * raw["b"] - 1)[:, 0]
    for task, y in (
        (Regression(), total + random.normal(size=20_000)),
        (Binary(), random.random(20_000) < expit(total)),
    ):
        blend = fit_blend(raw, y, task)
        assert blend.weights == pytest.approx({"a": 0.7, "b": 0.3}, abs=0.04)
        assert blend.intercept == pytest.approx(-1, abs=0.05)


def test_all_models_are_compared_and_beat_the_baseline(report):
    baseline, *others = report.metrics["models"]
    assert [model["name"] for model in others] == ["linear", "splines", "tree", "forest", "boosting", "blend"]
    assert baseline["behind"]["low"] > 0
    assert all(model["behind"]["value"] < baseline["behind"]["value"] for model in others)


def test_words_in_a_text_column_are_learned_in_japanese_too():
    random = np.random.default_rng(0)
    angry = random.random(400) < 0.4
    filler = ["".join(random.choice(list("商品配送価格店員品質包装注文確認"), 25)) for _ in angry]
    texts = [
        f"{text}、{'返金希望' if flag ^ (random.random() < 0.1) else '満足'}です。"
        for text, flag in zip(filler, angry, strict=True)
    ]
    metrics = reportgen.analyze(pd.DataFrame({"note": texts, "n": random.normal(size=400), "y": angry}), "y").metrics
    assert metrics["drivers"][0]["column"] == "note"
    assert metrics["test"]["roc_auc"]["value"] > 0.8


def test_a_large_table_is_compared_on_a_sample_and_says_so(customers, monkeypatch):
    monkeypatch.setattr("reportgen.analysis.validation.choice.MOST_FOLD_ROWS", 300)
    monkeypatch.setattr("reportgen.analysis.models.ensemble.MOST_REFIT_ROWS", 450)
    report = reportgen.analyze(customers(), "left", score=customers())
    assert (report.metrics["rows"]["fitted"], report.metrics["rows"]["train"]) == (450, 560)
    assert report.metrics["rows"]["compared"] <= 300
    assert "compared on a sample" in report.pages().files["report.html"].decode()
    assert (report.scores.held_out == "yes").all()


def test_a_trend_alone_earns_no_auc_under_a_forward_split():
    random = np.random.default_rng(0)
    days = np.datetime64("2022-01-01") + np.arange(1500) // 2
    table = pd.DataFrame({"day": days, "x": random.normal(size=1500)})
    table["y"] = random.random(1500) < np.linspace(0.05, 0.95, 1500)
    models = reportgen.analyze(table, "y", time="day", models="linear").metrics["models"]
    assert models[0]["cv"]["roc_auc"]["value"] == pytest.approx(0.5)
    assert models[1]["cv"]["roc_auc"]["value"] < 0.6


def test_leaving_one_out_gives_the_baseline_an_auc_of_a_half(customers):
    models = reportgen.analyze(customers(rows=50), "left", cv="loo", models="linear").metrics["models"]
    assert models[0]["cv"]["roc_auc"]["value"] == pytest.approx(0.5)


def test_a_blend_that_trails_guessing_is_not_chosen_however_wide_the_noise(customers):
    contest = reportgen.analyze(customers("regression"), "spend", models="linear,splines,blend").analysis.contest
    sound = contest.held_out("blend")
    wild = sound.predicted + 3000 * (np.arange(len(sound.y)) == 0)[:, None]
    spoiled = replace(contest, _scored={"blend": replace(sound, predicted=wild)})
    assert spoiled.lead("linear", "blend").low < 0
    assert (contest.chosen, spoiled.chosen != "blend") == ("blend", True)
