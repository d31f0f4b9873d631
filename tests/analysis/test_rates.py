import numpy as np
import pandas as pd

import reportgen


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
