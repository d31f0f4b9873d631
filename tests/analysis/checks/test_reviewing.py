from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import reportgen
from benchmarks import honesty
from benchmarks.planted import World, dates
from reportgen.findings import CODES
from reportgen.report.text import plain
from reportgen.report.wording import Wording
from reportgen.settings import Settings

BINARY, NUMBER = World(1, "binary", 1000, 0.3, 1), World(2, "regression", 1000, 0.2, 1)


def analysed(frame, **options):
    """The results, once every finding and the checks section have been put into words."""
    results = reportgen.analyze(frame, target="y", **{"models": "linear", "jobs": 1, **options}).results
    section = plain(Wording(results, Settings()).environment.get_template("sections/checks.html").render())
    assert section.count("Passed") + section.count("Flagged") + section.count("Not applicable") >= len(results.checks)
    assert " nan" not in section and "None" not in section.replace("None of", "").replace("None does", "")
    return results


def found(results, code):
    return next(finding for finding in results.findings if finding.code == code)


def status(results):
    return {check.code: check.status for check in results.checks}


@pytest.mark.parametrize("world", [BINARY, NUMBER, replace(BINARY, task="multiclass")])
def test_an_honest_table_is_ready(world):
    results = analysed(world.table())
    assert results.verdict == "ready"
    assert set(status(results)) < set(CODES)
    assert (status(results)["no_signal"], status(results)["time_order"]) == ("passed", "not_applicable")


@pytest.mark.parametrize("seed", [1, 2, 3, 4])
def test_a_shuffled_target_is_refused(seed):
    assert honesty.refuses_shuffled(seed)


@pytest.mark.parametrize("options", [{"cv": "loo"}, {"cv": "shuffle"}, {"cv": "kfold"}, {"models": "baseline"}])
def test_no_scheme_finds_a_signal_in_noise(options):
    frame = BINARY.table(60)
    results = analysed(frame.assign(y=np.random.default_rng(0).permutation(frame.y)), **options)
    assert (results.verdict, found(results, "no_signal").values["kind"]) == ("do_not_use", "folds")


def test_test_ranges_hold_the_true_score():
    assert sum(honesty.ranges_that_hold(seed)["main"] for seed in range(1, 13) if seed % 5) >= 9


@pytest.mark.parametrize(("share", "verdict", "kind"), [(1, "do_not_use", "test"), (0.6, "caution", "fell")])
def test_a_signal_that_fades_in_the_latest_rows_lowers_the_verdict(share, verdict, kind):
    random = np.random.default_rng(0)
    frame = BINARY.table(5000).assign(d=dates(random, 5000))
    late = (frame.d > frame.d.quantile(0.79)) & (random.random(5000) < share)
    frame.loc[late, "y"] = random.permutation(frame.y[late])
    results = analysed(frame, time="d")
    assert (results.verdict, found(results, "no_signal").values["kind"]) == (verdict, kind)


def test_a_table_of_nothing_but_a_leak_is_refused():
    frame = BINARY.table()
    assert found(analysed(pd.DataFrame({"y": frame.y, "z": frame.y})), "no_signal").values["kind"] == "no_columns"


def test_the_score_without_a_dominant_driver_is_that_of_the_other_columns():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(4000, 2)), columns=["big", "small"])
    frame["y"] = 2 * frame.big + 0.7 * frame.small + 1.5 * random.normal(size=4000) > 0
    results = analysed(frame)
    finding = found(results, "dominant_driver")
    assert (results.verdict, finding.columns) == ("ready", ("big",))
    assert finding.values["without"].holds(roc_auc_score(frame.y, frame.small))


def test_a_doubtful_leak_comes_with_the_score_without_it():
    frame = NUMBER.table()
    results = analysed(frame.assign(z=frame.y + np.random.default_rng(0).normal(0, 3, 1000)))
    values = found(results, "leak").values
    assert results.verdict == "caution"
    assert values["without"].high < 0.8 < values["with"].low


def test_words_that_name_the_outcome_are_in_doubt():
    frame, random = BINARY.table(), np.random.default_rng(0)
    filler = [" ".join(random.choice(list("abcdefghij"), 4) + "xyz") for _ in range(1000)]
    notes = "the customer has " + frame.y.map({"yes": "cancelled ", "no": "continued "}) + filler
    assert found(analysed(frame.assign(note=notes)), "leak").columns == ("note",)


def test_random_folds_are_shown_to_flatter_entities():
    results = analysed(replace(NUMBER, rows=2000, visits=12, noise=0.3).table())
    values = found(results, "repeated_entities").values
    assert results.verdict == "ready"
    assert values["at_random"].low > values["by_entity"].high


@pytest.mark.parametrize(
    ("world", "kind"), [(replace(NUMBER, rows=80), "rows"), (replace(BINARY, rate=0.015), "outcome")]
)
def test_few_rows_or_positives_mean_caution(world, kind):
    results = analysed(replace(world, noise=0.3).table())
    assert (results.verdict, found(results, "few_rows").values["kind"]) == ("caution", kind)


def test_overfitting_alone_leaves_the_verdict():
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(1000, 20))).add_prefix("n")
    results = analysed(replace(BINARY, noise=1.8).table().join(noise), models="forest")
    assert (results.verdict, status(results)["overfitting"]) == ("ready", "flagged")


def test_chances_that_are_too_high_are_a_warning():
    frame = BINARY.table()
    results = analysed(frame.assign(p=1 / (1 + np.exp(-frame.x1 - 1.5))), predictions="p")
    assert found(results, "poor_calibration").severity == "warning"


def test_a_test_file_from_elsewhere_is_a_warning_and_its_targets_choose_nothing():
    other = NUMBER.table(400, draw=1)
    other = other.assign(x1=other.x1 + 1.5, y=other.y + 25)
    shuffled = other.assign(y=np.random.default_rng(0).permutation(other.y))
    results, again = (analysed(NUMBER.table(), test=test, models="linear,tree") for test in (other, shuffled))
    finding = found(results, "test_unlike_training")
    assert (finding.severity, set(finding.columns)) == ("warning", {"x1", "y"})
    assert (again.columns, again.validation, again.models) == (results.columns, results.validation, results.models)
    assert again.verdict == "do_not_use"


def test_rows_that_the_split_leaves_out_are_in_the_ledger_and_in_no_rate():
    frame = replace(BINARY, visits=5).table().assign(d=dates(np.random.default_rng(0), 1000))
    report = reportgen.analyze(frame, target="y", group="who", time="d", models="linear", jobs=1)
    split, rows = report.analysis.design.split, report.results.rows
    assert rows.left_out == {"outside_split": 1000 - rows.train - rows.test}
    assert report.results.profile.overall[0].value == pytest.approx(
        (frame.y[[*split.train, *split.test]] == "yes").mean()
    )


def test_a_model_whose_answers_do_not_beat_the_plain_guess_is_not_ready():
    random = np.random.default_rng(0)
    risk = random.normal(size=3000)
    claims = (random.random(3000) < 1 / (1 + np.exp(2 - risk))) * random.uniform(50, 150, 3000)
    tiers = np.where(claims > 0, random.choice(["b", "c", "d"], 3000), "a")
    for y in (claims.round(2), tiers):
        results = analysed(pd.DataFrame({"risk": risk, "y": y}))
        assert (results.verdict, found(results, "no_signal").values["kind"]) == ("caution", "single")


def test_beating_an_outdated_mean_is_not_enough_where_no_variation_is_explained():
    random, step = np.random.default_rng(0), np.arange(900)
    frame = pd.DataFrame({"d": pd.date_range("2020", periods=900), "y": step**3 / 1e6 + random.normal(size=900)})
    results = analysed(frame, models="tree")
    assert results.test["r2"].value < 0
    assert results.verdict == "do_not_use"


def test_a_few_huge_values_do_not_lower_the_verdict_on_a_clear_average_error():
    random = np.random.default_rng(3)
    frame = pd.DataFrame({"size": random.normal(size=2500)})
    frame["y"] = np.exp(frame["size"] + random.normal(0, 0.3, 2500))
    frame.loc[2499, "y"] = 70
    results = analysed(frame[:1500], test=frame[1500:], models="splines")
    assert results.test["r2"].high - results.test["r2"].low > 0.5
    assert (found(results, "few_rows").severity, found(results, "few_rows").values["kind"]) == ("info", "extremes")
