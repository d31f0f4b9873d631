import numpy as np
import pandas as pd
import pytest

from reportgen.analysis.drift import Contrast, find_shifts, judge_scores, snapshot
from reportgen.columns import Column
from reportgen.results.estimate import Estimate

COLUMNS = (
    Column("age", "number"),
    Column("spend", "number"),
    Column("battery", "number"),
    Column("plan", "category"),
    Column("town", "category"),
    Column("email", "category", private=True),
    Column("joined", "date"),
)


def period(seed, rows=1000):
    random = np.random.default_rng(seed)
    return pd.DataFrame(
        {
            "age": np.where(random.random(rows) < 0.1, np.nan, random.normal(40, 10, rows)),
            "spend": np.where(random.random(rows) < 0.9, 0, random.lognormal(3, 1, rows)),
            "battery": np.where(random.random(rows) < 0.95, 100, random.uniform(0, 100, rows)),
            "plan": pd.Categorical([*random.choice(["a", "b", "c"], rows - 2, p=[0.6, 0.3, 0.1]), "rare", "rare"]),
            "town": pd.Categorical(random.integers(0, 150, rows).astype(str)),
            "email": pd.Categorical(random.choice(["x@example.org", "y@example.org"], rows)),
            "joined": pd.Timestamp("2024-01-01") + pd.Timedelta(days=seed),
        }
    )


def shifts(before, after, units=None, columns=COLUMNS):
    reference = [snapshot(before[column.name], column) for column in COLUMNS]
    return find_shifts([Contrast(after, reference, units=units)], columns, "none")


@pytest.mark.parametrize(("before", "after"), [(200, 200), (2000, 60), (60, 2000)])
def test_quiet_periods_seldom_report_drift(before, after):
    assert sum(bool(shifts(period(seed, before), period(seed + 1, after))) for seed in range(100)) <= 5


def test_repeated_entities_are_not_counted_as_independent_rows():
    units = np.repeat(np.arange(100), 15)
    periods = [period(seed, 100).iloc[units] for seed in range(41)]
    assert shifts(periods[0], periods[1])
    assert sum(bool(shifts(periods[n], periods[n + 1], units)) for n in range(40)) <= 2
    moved = periods[1].assign(age=periods[1].age + 20)
    assert [shift.column for shift in shifts(periods[0], moved, units)] == ["age"]


@pytest.mark.parametrize(
    ("name", "change", "aspect"),
    [
        ("age", lambda values: values + 5, "above"),
        ("age", lambda values: values.mask(values.index < 200), "gaps"),
        ("spend", lambda values: values.mask(values.index < 200, 7), "above"),
        ("battery", lambda values: values.mask(values.index < 200, 7), "above"),
        ("plan", lambda values: values.mask(values.index < 300, "c"), "level"),
        ("plan", lambda values: values.cat.rename_categories({"b": "B", "c": "C"}), "other"),
        ("town", lambda values: values.mask(values.index < 200, "7"), "mix"),
        ("email", lambda values: values.mask(values.index < 100), "gaps"),
    ],
)
def test_a_planted_shift_is_named_and_nothing_else(name, change, aspect):
    after = period(2)
    found = shifts(period(1), after.assign(**{name: change(after[name])}))
    assert [(shift.column, shift.aspect) for shift in found] == [(name, aspect)]


def test_the_shares_that_describe_a_shift_are_true():
    before, after = period(1), period(2).eval("age = age + 5")
    (shift,) = shifts(before, after)
    assert (shift.before, shift.after) == pytest.approx([(frame.age > shift.value).mean() for frame in (before, after)])


def test_a_real_but_tiny_shift_is_passed_over():
    assert not shifts(period(1, 60_000), period(2, 60_000).eval("age = age + 0.6"))


def test_snapshots_hold_no_rare_or_private_value():
    frame = period(1)
    snapshots = {column.name: snapshot(frame[column.name], column) for column in COLUMNS}
    assert snapshots["plan"].levels == ("a", "b", "c")
    assert "example" not in repr(snapshots)
    assert not frame.age.isin(snapshots["age"].edges).any()


def test_a_column_that_is_redacted_later_is_not_described():
    after = period(2).eval("age = age + 9")
    assert not shifts(period(1), after, columns=[Column("age", "number", private=True)])


@pytest.mark.parametrize(("metric", "value", "way"), [("roc_auc", 0.83, 0), ("roc_auc", 0.7, -1), ("mae", 0.7, 1)])
def test_scores_are_judged_by_their_ranges(metric, value, way):
    assert judge_scores(metric, Estimate(0.8, 0.77, 0.83), Estimate(value, value - 0.03, value + 0.03), 1).way == way
