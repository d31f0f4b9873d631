import numpy as np
import pandas as pd
import pytest

import reportgen
from reportgen.analysis.rates import rank_columns, target_rates


def test_a_wild_or_tiny_group_does_not_speak_for_its_column():
    random = np.random.default_rng(0)
    use = np.repeat(["home", "shop", "works", "island"], [1500, 1450, 40, 10])
    price = random.normal(np.select([use == "shop", use == "island"], [140, 400], 100), 20)
    price[np.flatnonzero(use == "works")[::8]] = 4000
    report = reportgen.analyze(pd.DataFrame({"use": use, "price": price}), "price", models="linear")
    rates = report.results.profile.rates[0]
    assert rates.real
    assert rates.highest.bin.label != "island"
    assert rates.lowest.bin.label == "home"


def test_the_extremes_of_many_levels_are_quoted_and_drawn_wherever_the_alphabet_puts_them():
    town = np.repeat(np.arange(30), 40)
    price = np.random.default_rng(0).normal(100 + 30 * (town == 25) - 30 * (town == 20), 5)
    table = pd.DataFrame({"area": [f"area {number + 10}" for number in town], "price": price}).sample(
        frac=1, random_state=0
    )
    profile = reportgen.analyze(table, "price", models="linear", cv="kfold").results.profile
    assert (profile.rates[0].highest.bin.label, profile.rates[0].lowest.bin.label) == ("area 35", "area 30")
    assert {"area 35", "area 30"} <= {one.group.label for one in profile.violins[0].violins}
    assert profile.distributions == ()


def test_a_plateau_is_quoted_whole_and_a_peak_alone():
    random = np.random.default_rng(0)
    age, dose = random.integers(20, 80, (2, 1500))
    cost = 50 * (age >= 50) - 2 * (age >= 70) + 40 * ((dose >= 40) & (dose < 50)) + random.normal(0, 5, 1500)
    table = pd.DataFrame({"age": age, "dose": dose, "cost": cost})
    report = reportgen.analyze(table, "cost", models="linear")
    by_age, by_dose = report.results.profile.rates
    assert (by_age.highest.bin.high, by_age.lowest.bin.low) == (None, None)
    old = table.iloc[report.analysis.design.split.train].query(f"age >= {by_age.highest.bin.low}")
    assert by_age.highest not in by_age.bins
    assert (by_age.highest.rows, by_age.highest.rate.value) == (len(old), pytest.approx(old.cost.mean()))
    assert (by_dose.highest.bin.low, by_dose.highest.bin.high) == (40, 50)


def test_a_leading_driver_is_charted_though_six_columns_are_stronger_alone():
    random = np.random.default_rng(0)
    size, age, noise = random.normal(size=(3, 600))
    table = pd.DataFrame({f"size {at}": size + random.normal(0, 0.6, 600) for at in range(7)})
    table = table.assign(age=age, noise=noise, price=size + 0.5 * age + random.normal(0, 0.5, 600))
    design = reportgen.analyze(table, "price", models="linear").analysis.design
    ranked = rank_columns(design.dataset, design.split)
    charted = [one.column for one in target_rates(design.dataset, design.split, ranked, ["noise", "age"])]
    assert charted == [*list(ranked)[:5], "age"]
