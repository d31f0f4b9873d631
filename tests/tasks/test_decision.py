import re

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

import reportgen
from reportgen.errors import InputError
from reportgen.tasks import Scored
from reportgen.tasks.decision import Ranking, capacity_share
from reportgen.tasks.outlook import Rate
from reportgen.tasks.regression import prediction_range
from reportgen.uncertainty import Blocks


def run(customers, folder, **options):
    table = customers(rows=900)
    report = reportgen.analyze(table, "left", models="linear", format="md", save_predictions=True, **options)
    rows = pd.read_csv(report.save(folder) / "predictions.csv").sort_values("score", ascending=False)
    sentence = report.files().headline.splitlines()[1].replace("−", "-")
    numbers = [float(text.replace(",", "")) for text in re.findall(r"-?\d[\d,]*(?:\.\d+)?", sentence)]
    return (rows[rows.part == part].truth.eq("yes").to_numpy() for part in ("train", "test")), numbers


def with_range(hits, rows, gain=1, cost=0):
    rate, (low, high) = hits.mean(), binomtest(int(hits.sum()), len(hits)).proportion_ci(method="wilson")
    luck = 1.96**2 * rate * (1 - rate) / rows
    shares = rate, rate - ((rate - low) ** 2 + luck) ** 0.5, rate + ((high - rate) ** 2 + luck) ** 0.5
    return [pytest.approx((share * gain - cost) * rows, abs=0.6) for share in shares]


def test_every_figure_in_the_profit_sentence(customers, tmp_path):
    (held_out, test), numbers = run(customers, tmp_path, gain=50, cost=22)
    profit = {share: (50 * held_out[: round(share * len(held_out))] - 22).sum() for share in np.arange(101) / 100}
    share = max(profit, key=profit.get)
    contacts, listed = round(share * 900), test[: round(share * len(test))]
    assert numbers == [
        *(contacts, 900),
        *with_range(listed, contacts),
        *with_range(listed, contacts, 50, 22),
        *with_range(test, 900, 50, 22),
        *with_range(test, contacts, 50, 22),
        0,
    ]


def test_a_capacity_alone_invents_no_money(customers, tmp_path):
    (_, test), numbers = run(customers, tmp_path, capacity=90)
    assert numbers == [90, 900, *with_range(test[:18], 90), round(90 * test.mean())]


@pytest.mark.parametrize("ages", [(18, 30), (60, 80), (18, 80)])
@pytest.mark.parametrize("options", [{"capacity": "30%"}, {"gain": 50, "cost": 15}])
def test_the_hits_promised_for_a_warmer_or_colder_list_are_those_that_it_holds(customers, ages, options):
    new = customers(rows=3000, seed=1).query("@ages[0] <= age <= @ages[1]").set_index("customer", drop=False)
    table = customers(rows=4000)
    report = reportgen.analyze(table, "left", models="linear", score=new.drop(columns="left"), **options)
    action, chosen = report.results.performance.decision, report.scores.query("selected == 'yes'")
    assert action.unlike_test == (ages != (18, 80))
    assert action.hits.holds(new.left[chosen.customer].eq("yes").sum())
    assert action.hits_at_random / action.contacts == pytest.approx(new.left.eq("yes").mean(), abs=0.04)
    if "gain" in options:
        assert chosen.score.min() == pytest.approx(15 / 50, abs=0.1)


def test_page_1_says_why_nobody_on_a_cold_list_pays_although_the_test_rows_do(customers):
    cold = customers(rows=3000, seed=1).query("age > 70 and region != 'north' and income < 400")
    report = reportgen.analyze(customers(), "left", models="linear", score=cold, gain=50, cost=25)
    page = report.pages()
    assert "Contact nobody" in page.headline
    assert "score lower than those tested" in page.files["report.html"].decode()


def test_the_range_of_hits_holds_the_count_of_a_short_list():
    random, held = np.random.default_rng(0), []
    for _ in range(200):
        chances, own = random.beta(2, 4, 5000), np.sort(random.beta(2, 8, 40))
        test = Scored((random.random(5000) < chances).astype(int), chances[:, None], Blocks(np.arange(5000)))
        held.append(Rate.at(test, own).hits(40).holds((random.random(40) < own).sum()))
    assert 0.92 <= np.mean(held) <= 0.99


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
