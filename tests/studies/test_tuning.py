from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import reportgen
from reportgen.analysis.explanation import held_out_shap
from reportgen.analysis.tuning import tune
from reportgen.results.estimate import Estimate
from reportgen.results.studies import least_gain, outcome_of


def tuned(context, trials):
    return tune(context.contest, replace(context.settings, tune=trials), context.executor)


def test_a_search_on_noise_does_not_flatter_the_score(context_for):
    scores = []
    for seed in range(3):
        random = np.random.default_rng(seed)
        frame = pd.DataFrame(random.normal(size=(300, 5))).add_prefix("x").assign(y=random.integers(0, 2, 300))
        scores.append(tuned(context_for(frame, models="boosting", seed=seed), 8)[1].tuned.value)
    assert np.mean(scores) < 0.54


def test_tuning_gains_where_the_default_leaves_are_too_few_and_shap_still_adds_up(context_for):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.uniform(size=(900, 2))).add_prefix("x")
    frame["y"] = np.sin(9 * frame["x0"]) * np.sin(9 * frame["x1"]) + 0.05 * random.normal(size=900)
    context = context_for(frame, models="boosting", folds=2)
    contest, tuning = tuned(context, 6)
    assert tuning.gain.low > 0
    assert tuning.outcome == "better"
    assert tuning.gain.value == pytest.approx(tuning.default.value - tuning.tuned.value)
    shap = held_out_shap(contest, 0, context.executor)
    predicted = pd.Series(contest.held_out("boosting").predicted[:, 0], contest.positions)
    assert (shap.values.sum(axis=1) + shap.base)[:, 0] == pytest.approx(predicted[shap.rows].to_numpy(), abs=1e-5)


def test_a_sure_but_negligible_loss_is_a_tie():
    least = least_gain("error", -10.0, -30.0)
    assert [outcome_of(Estimate(-loss, -loss - 0.01, -loss + 0.01), least) for loss in (0.05, 0.2)] == ["tie", "worse"]


@pytest.mark.parametrize(("models", "says"), [("forest", "Gain, row by row"), ("linear", "Nothing was tuned")])
def test_the_report_shows_the_tuning_and_its_model_predicts(mixed_table, tmp_path, models, says):
    frame = mixed_table("multiclass")
    report = reportgen.analyze(frame, target="y", models=models, tune=2, folds=2, format="html")
    report.save(tmp_path)
    assert says in (tmp_path / "report.html").read_text()
    assert (report.model.predict(frame) == frame["y"]).mean() > 0.6
