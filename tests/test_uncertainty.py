import numpy as np
import pytest
from scipy import stats

from reportgen.uncertainty import Blocks, plain_range, share_range, wilson


def test_the_range_of_a_mean_is_students():
    values = np.random.default_rng(0).normal(5, 2, 60)
    found = plain_range(Blocks(np.arange(60)).mean(values))
    assert (found.low, found.high) == pytest.approx(tuple(stats.ttest_1samp(values, 0).confidence_interval()))


def test_copies_of_a_row_do_not_narrow_the_range():
    values = np.random.default_rng(1).normal(size=50)
    once = plain_range(Blocks(np.arange(50)).mean(values))
    tenfold = plain_range(Blocks(np.repeat(np.arange(50), 10)).mean(np.repeat(values, 10)))
    assert (tenfold.low, tenfold.high) == pytest.approx((once.low, once.high))


@pytest.mark.parametrize(("hits", "cases"), [(0, 20), (3, 40), (50, 50)])
def test_wilsons_range_agrees_with_scipy(hits, cases):
    found, expected = wilson(hits / cases, cases), stats.binomtest(hits, cases).proportion_ci(method="wilson")
    assert (found.low, found.high) == pytest.approx(tuple(expected), abs=1e-4)


def test_a_perfect_share_still_has_a_range():
    assert share_range(Blocks(np.arange(30)).mean(np.ones(30)), 30).low == pytest.approx(0.886, abs=0.001)


def test_a_share_without_spread_rests_on_its_cases():
    assert share_range(np.full(31, 0.2), 30) == wilson(0.2, 30)
