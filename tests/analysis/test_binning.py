import numpy as np
import pandas as pd
import pytest

from reportgen.analysis.binning import bin_column
from reportgen.columns import FEWEST_SHOWN, Column

SHAPES = {
    "normal": lambda random, rows: random.normal(500, 150, rows),
    "skewed": lambda random, rows: random.lognormal(0, 3, rows),
    "counts": lambda random, rows: random.poisson(1.2, rows).astype(float),
    "mostly zero": lambda random, rows: random.exponential(40, rows) * (random.random(rows) < 0.2),
    "negative": lambda random, rows: -random.integers(0, 5000, rows).astype(float),
    "last bit": lambda random, rows: 1 + random.integers(0, 40, rows) * 2.0**-52,
    "huge": lambda random, rows: random.normal(1e30, 1e29, rows),
}


def binned(values, kind="number", outcome=None, **traits):
    return bin_column(pd.DataFrame({"v": values}), Column("v", kind, **traits), np.arange(len(values)), outcome=outcome)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("rows", [30, 200, 3000])
def test_every_number_lies_in_its_bin_and_no_bin_is_thin(shape, rows):
    for seed in range(5):
        values = SHAPES[shape](np.random.default_rng(seed), rows)
        ends = np.quantile(values, [0.03, 0.97])
        for outcome in (None, 1.0 * (values <= ends[0]), 1.0 * (values >= ends[1])):
            found = binned(values, outcome=outcome)
            assert len(found.bins) <= 9
            assert np.bincount(found.codes).min() >= FEWEST_SHOWN
            for place, group in enumerate(found.bins):
                inside = values[found.codes == place]
                if group.kind == "value":
                    assert (inside == group.low).all()
                else:
                    assert group.low is None or inside.min() >= group.low
                    assert group.high is None or inside.max() < group.high


def test_income_is_cut_by_hundreds():
    found = binned(np.random.default_rng(0).normal(500, 120, 5000))
    assert [group.high for group in found.bins] == [300, 400, 500, 600, 700, None]


def test_rare_levels_are_pooled_and_a_thin_pool_is_not_shown():
    pooled = binned(pd.Categorical(["a"] * 20 + list("bcdef")), "category")
    assert [(group.kind, group.label) for group in pooled.bins] == [("level", "a"), ("other", "")]
    assert binned(pd.Categorical(["a"] * 20 + ["b", None]), "category").codes[-2:].tolist() == [-1, -1]


def test_a_private_column_has_no_bins():
    assert binned(np.arange(100.0), private=True) is None


def test_the_levels_named_are_the_large_and_the_extreme_but_never_the_thin():
    sizes = {"main": 1000, "thin": 6, "high": 40, "low": 40} | dict.fromkeys("abcdefghijkl", 80)
    levels = np.repeat(list(sizes), list(sizes.values()))
    means = pd.Series(levels).map({"thin": 3, "high": 2, "low": -2}).fillna(0).to_numpy()
    found = binned(pd.Categorical(levels), "category", np.random.default_rng(0).normal(means))
    labels = {group.label for group in found.bins}
    assert {"main", "high", "low"} <= labels and "thin" not in labels


@pytest.mark.parametrize("scale", [1, 0, np.nan])
def test_levels_that_differ_by_chance_are_not_picked_for_it(scale):
    random = np.random.default_rng(0)
    levels = pd.Categorical(random.integers(0, 60, 3000).astype(str))
    assert binned(levels, "category", random.normal(size=3000) * scale).bins == binned(levels, "category").bins


def test_a_digit_in_a_code_is_no_order():
    assert not binned(pd.Categorical(["A1", "A2", "B1", "B2"] * 9), "category").ordered
    assert binned(pd.Categorical(["<5", "5-9", "10+"] * 9), "category").ordered


@pytest.mark.parametrize("sign", [1, -1])
def test_an_end_bin_that_holds_a_rare_outcome_is_split(sign):
    random = np.random.default_rng(0)
    values = random.normal(0, 480, 8000)
    outcome = 1.0 * (sign * values + random.logistic(0, 150, 8000) > 1050)
    plain, split = (
        pd.Series(outcome).groupby(binned(values, outcome=one).codes).mean().max() for one in (None, outcome)
    )
    assert plain < 0.4 < split
