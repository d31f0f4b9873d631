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
