import re

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

import reportgen
from reportgen.errors import InputError
from reportgen.tasks import Scored
from reportgen.tasks.decision import Ranking, capacity_share
from reportgen.tasks.regression import prediction_range
from reportgen.uncertainty import Blocks


def run(customers, folder, **options):
    table = customers(rows=900)
    report = reportgen.analyze(table, "left", models="linear", format="md", save_predictions=True, **options)
    rows = pd.read_csv(report.save(folder) / "predictions.csv").sort_values("score", ascending=False)
    sentence = report.files().headline.splitlines()[1].replace("−", "-")
    numbers = [float(text.replace(",", "")) for text in re.findall(r"-?\d[\d,]*(?:\.\d+)?", sentence)]
    return (rows[rows.part == part].truth.eq("yes").to_numpy() for part in ("train", "test")), numbers


def with_range(hits, factor, shift=0.0):
    ends = binomtest(int(hits.sum()), len(hits)).proportion_ci(method="wilson")
    return [pytest.approx(share * factor + shift, abs=0.6) for share in (hits.mean(), *ends)]


def test_every_figure_in_the_profit_sentence(customers, tmp_path):
    (held_out, test), numbers = run(customers, tmp_path, gain=50, cost=22)
    profit = {share: (50 * held_out[: round(share * len(held_out))] - 22).sum() for share in np.arange(101) / 100}
    share = max(profit, key=profit.get)
    contacts, listed = round(share * 900), test[: round(share * len(test))]
    assert numbers == [
        *(contacts, 900),
        *with_range(listed, contacts),
        *with_range(listed, 50 * contacts, -22 * contacts),
        *with_range(test, 50 * 900, -22 * 900),
        *with_range(test, 50 * contacts, -22 * contacts),
        0,
    ]


def test_a_capacity_alone_invents_no_money(customers, tmp_path):
    (_, test), numbers = run(customers, tmp_path, capacity=90)
    assert numbers == [90, 900, *with_range(test[:18], 90), round(90 * test.mean())]


def test_nobody_is_contacted_where_no_contact_pays(customers):
    report = reportgen.analyze(customers(), "left", models="linear", gain=1, cost=5, format="md")
    assert report.metrics["performance"]["decision"]["contacts"] == 0
    assert "Contact nobody" in report.pages().headline


@pytest.mark.parametrize(("typed", "share"), [("10%", 0.1), ("0.25", 0.25), ("1,000", 0.5), ("1", 0.0005), ("9999", 1)])
def test_capacity_is_a_count_or_a_share(typed, share):
    assert capacity_share(typed, 2000) == share


@pytest.mark.parametrize("typed", ["0", "-5", "150%", "2.5", "0,1", "many", "nan"])
def test_an_unclear_capacity_is_refused(typed):
    with pytest.raises(InputError, match="--capacity"):
        capacity_share(typed, 2000)


def test_tied_scores_gain_nothing_from_a_file_sorted_by_outcome():
    y = np.repeat([1, 0], 500)
    assert y[Ranking(Scored(y, np.full((1000, 1), 0.5), Blocks(np.arange(1000)))).top(0.3)].mean() < 0.6


def test_prediction_ranges_hold_for_small_and_large_values_alike():
    random = np.random.default_rng(0)
    said = random.uniform(10, 1000, 8000)
    y = said * random.lognormal(0, 0.2, 8000)
    low, high = prediction_range(Scored(y[:4000], said[:4000, None], Blocks(np.arange(4000))), said[4000:])
    held = pd.Series((low <= y[4000:]) & (y[4000:] <= high)).groupby(said[4000:] > 500).mean()
    assert held.tolist() == pytest.approx([0.8, 0.8], abs=0.03)


def test_with_a_rare_outcome_the_list_is_long_enough_to_hold_hits_that_can_be_checked():
    random = np.random.default_rng(0)
    risk = random.normal(size=6000)
    table = pd.DataFrame({"risk": risk, "fraud": random.random(6000) < 1 / (1 + np.exp(5.5 - 1.4 * risk))})
    decision = reportgen.analyze(table, "fraud", models="linear").results.performance.decision
    assert decision.confusion[1][1] >= 5
