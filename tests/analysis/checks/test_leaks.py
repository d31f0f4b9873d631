from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from benchmarks import honesty
from benchmarks.honesty import screen
from benchmarks.planted import LEAKS, World, dates, recoded
from reportgen.analysis.checks import find_leaks
from reportgen.findings import verdict_of
from reportgen.settings import Settings

BINARY, NUMBER = World(1, "binary", 800, 0.25, 1), World(2, "regression", 800, 0.2, 1)
SHARED = Path(__file__).parents[4] / "shared" / "data"


def lost(run):
    return {column.name for column in run.dataset.columns if column.reason == "leak"}


def leaks(run):
    return [(f.columns, f.severity, f.values["kind"]) for f in run.findings if f.code == "leak"]


@pytest.mark.parametrize("kind", LEAKS)
def test_planted_leaks_are_found(kind):
    assert all(honesty.finds_leak(kind, seed) for seed in range(6))


def test_honest_tables_are_left_alone():
    assert not any(honesty.harms_honest(seed) for seed in range(24))


def test_a_certain_leak_is_dropped_unless_kept():
    frame, _ = recoded(BINARY, np.random.default_rng(0))
    dropped, kept = screen(frame), screen(frame, keep="z")
    assert (lost(dropped), verdict_of(dropped.findings)) == ({"z"}, "ready")
    assert (lost(kept), verdict_of(kept.findings)) == (set(), "caution")


def test_a_doubtful_leak_stays_with_a_warning():
    frame = BINARY.table()
    run = screen(frame.assign(z=(frame.y == "yes") ^ (np.arange(800) % 50 == 0)))
    assert (lost(run), leaks(run)) == (set(), [(("z",), "warning", "strong")])


def test_an_amount_that_only_one_outcome_has_is_in_doubt():
    frame = BINARY.table()
    run = screen(frame.assign(z=np.where((frame.y == "yes") & (np.arange(800) % 3 > 0), frame.x3.abs() + 1, 0)))
    assert leaks(run) == [(("z",), "warning", "one_outcome")]


def test_an_amount_or_a_date_that_one_class_of_several_sets_is_a_leak():
    frame = World(3, "multiclass", 800, 0.25, 1).table()
    high, random = frame.y == "high", np.random.default_rng(0)
    assert lost(screen(frame.assign(z=np.where(high, frame.x3.abs() + 1, 0)))) == {"z"}
    some = screen(frame.assign(z=np.where(high & (frame.x2 > 0), frame.x3.abs() + 1, 0)))
    assert leaks(some) == [(("z",), "warning", "one_outcome")]
    slips = screen(frame.assign(z=frame.x3.where(high ^ (np.arange(800) % 60 == 0))))
    assert leaks(slips) == [(("z",), "warning", "blank")]
    run = screen(frame.assign(z=dates(random, 800, 90) - pd.to_timedelta(90 * high, "D")))
    assert (lost(run), run.split.time) == ({"z"}, None)


def test_a_copy_of_a_rare_outcome_is_certain():
    rare = np.arange(800) < 12
    assert lost(screen(BINARY.table().assign(y=rare, z=np.where(rare, "closed", "open")))) == {"z"}


def test_a_profit_or_margin_loses_the_columns_that_it_is_calculated_from():
    random = np.random.default_rng(0)
    price, count, cost = random.uniform(50, 90, 800).round(2), random.integers(1, 9, 800), random.uniform(9, 40, 800)
    frame = NUMBER.table().assign(price=price, count=count, cost=cost.round(2))
    profit = (price * count - frame.cost).round(2)
    assert lost(screen(frame.assign(y=profit))) == {"price", "count", "cost"}
    assert lost(screen(frame.assign(y=(1 - frame.cost / price).round(4)))) == {"price", "cost"}
    assert lost(screen(frame.assign(y=profit + random.normal(0, 3, 800).round(2)))) == set()


def test_a_copy_with_one_slip_in_twenty_is_in_doubt():
    frame = BINARY.table()
    assert leaks(screen(frame.assign(z=(frame.y == "yes") ^ (np.arange(800) % 20 == 0))))[0][:2] == (("z",), "warning")


def test_a_total_of_more_parts_than_rows_loses_its_parts():
    parts = pd.DataFrame(np.random.default_rng(0).gamma(2, 500, (50, 120))).add_prefix("p")
    frame = parts.round().assign(y=parts.iloc[:, 5:100].sum(axis=1).round())
    assert lost(screen(frame)) == set(parts.columns[5:100])


def test_a_total_with_a_few_slips_loses_its_parts():
    frame = NUMBER.table()
    assert lost(screen(frame.assign(a=frame.x4 * 50, b=frame.y - frame.x4.fillna(0) * 50 + 90 * (frame.x3 > 1.8)))) == {
        "a",
        "b",
    }


def test_bands_of_the_target_leak_and_a_strong_cause_does_not():
    frame, flag = NUMBER.table(), np.arange(800) % 2
    assert lost(screen(frame.assign(z=pd.qcut(frame.y, 3, labels=["b", "c", "a"])))) == {"z"}
    assert lost(screen(frame.assign(z=flag, y=frame.y + 400 * flag))) == set()


def test_a_rounded_product_leaks():
    random = np.random.default_rng(0)
    frame = NUMBER.table().assign(price=random.uniform(1, 90, 800).round(2), amount=random.uniform(1, 9, 800).round(1))
    assert lost(screen(frame.assign(y=(frame.price * frame.amount).round(2)))) == {"price", "amount"}


def test_a_difference_is_found_among_many_columns_that_tell_nothing_alone():
    random = np.random.default_rng(0)
    frame = NUMBER.table().join(pd.DataFrame(random.normal(size=(800, 100)).round(2)).add_prefix("n"))
    before = random.uniform(0, 1e5, 800).round(2)
    assert lost(screen(frame.assign(before=before, after=before + frame.y))) == {"before", "after"}


def test_a_close_but_noisy_fit_is_only_in_doubt():
    frame = NUMBER.table()
    noise = np.random.default_rng(0).normal(0, 0.02, 800)
    assert leaks(screen(frame.assign(y=frame.x1 + frame.x2 + noise))) == [(("x1", "x2"), "warning", "formula")]


def test_copies_of_a_few_rows_make_no_formula():
    few = (
        pd.DataFrame(np.random.default_rng(0).normal(size=(40, 25)).round(2))
        .add_prefix("n")
        .rename(columns={"n0": "y"})
    )
    assert leaks(screen(pd.concat([few] * 5), test_size=0.6)) == []


def test_a_steady_trend_is_time_and_no_leak():
    frame, when = NUMBER.table(), dates(np.random.default_rng(0), 800)
    run = screen(frame.assign(d=when, y=frame.y + (when - when.min()).dt.days))
    assert (run.split.time, leaks(run)) == ("d", [])


def test_a_date_set_by_the_outcome_never_orders_the_split():
    frame, random = BINARY.table(), np.random.default_rng(0)
    due = dates(random, 800, days=300)
    closed = due + pd.to_timedelta(np.where(frame.y == "yes", -random.integers(1, 200, 800), 3), "D")
    run = screen(frame.assign(a=due.dt.year, b=due.dt.month_name(), c=due.dt.day, z=closed))
    assert (run.split.scheme, lost(run)) == ("stratified", {"z"})


def test_only_training_rows_are_searched():
    run = screen(NUMBER.table())
    planted = run.dataset.frame.copy()
    planted.loc[run.split.train, "x3"] = run.dataset.y[run.split.train]
    assert find_leaks(replace(run.dataset, frame=planted), run.split, Settings())[0].column("x3").reason == "leak"


@pytest.mark.skipif(not SHARED.is_dir(), reason="the public tables are not here")
@pytest.mark.parametrize(
    ("file", "target", "gone", "group", "time"),
    [
        (
            "hotel_bookings.csv",
            "is_canceled",
            {"reservation_status", "reservation_status_date"},
            None,
            "arrival_date_year",
        ),
        ("bike_hour.csv", "cnt", {"casual", "registered"}, None, "dteday"),
        ("parkinsons_telemonitoring.csv", "total_UPDRS", set(), "subject#", None),
        ("penguins.csv", "species", set(), None, None),
        ("titanic.csv", "Survived", set(), None, None),
        ("telco_churn.csv", "Churn", set(), None, None),
        ("house_prices.csv", "SalePrice", set(), None, None),
        ("clothing_reviews.csv", "Rating", set(), None, None),
        ("ja_ibaraki_real_estate_cp932.csv", "取引価格（総額）", set(), None, None),
    ],
)
def test_real_tables(file, target, gone, group, time):
    run = screen(SHARED / file, target=target)
    assert (lost(run), run.split.group, run.split.time, verdict_of(run.findings)) == (gone, group, time, "ready")


def test_a_class_that_a_ratio_decides_loses_both_terms():
    random = np.random.default_rng(0)
    debt, income = random.lognormal(9, 1, 800).round(), random.lognormal(10, 1, 800).round()
    assert lost(screen(BINARY.table().assign(debt=debt, income=income, y=debt / income > 0.4))) == {"debt", "income"}


def test_a_number_that_is_nearly_a_ratio_is_in_doubt():
    random = np.random.default_rng(0)
    months, fee = random.integers(1, 72, 800), random.lognormal(4, 0.9, 800).round(2)
    paid = (months * fee * random.normal(1, 0.04, 800)).round(2)
    run = screen(NUMBER.table().assign(fee=fee, paid=paid, y=months))
    assert leaks(run) == [(("fee", "paid"), "warning", "formula")]


def test_two_categories_that_fix_the_outcome_are_in_doubt():
    one, other = np.random.default_rng(0).choice(list("abcd"), (2, 800))
    run = screen(BINARY.table().assign(one=one, other=other, y=one == other))
    assert leaks(run) == [(("one", "other"), "warning", "formula")]


@pytest.mark.parametrize(("world", "scale"), [(NUMBER, 1), (BINARY, 1), (BINARY, 100)])
def test_a_groups_average_is_a_leak_only_if_it_was_taken_over_these_rows(world, scale):
    random = np.random.default_rng(0)
    area, usual = random.integers(150, size=3000), random.uniform(0.2, 0.7, 150)
    y = pd.Series(random.random(3000) < usual[area] if world is BINARY else random.normal(usual[area]))
    frame = world.table(3000).assign(y=y)
    assert lost(screen(frame.assign(z=(scale * y.groupby(area).transform("mean")).round(3)))) == {"z"}
    assert lost(screen(frame.assign(z=(scale * usual[area]).round(3)))) == set()


def test_a_rounded_difference_costs_no_bystander():
    for seed in range(5):
        random = np.random.default_rng(seed)
        young, old = random.uniform(20, 90, 200), random.uniform(3, 40, 200)
        others = {f"other{n}": random.normal(50, 20, 200) for n in range(12)}
        frame = pd.DataFrame({**others, "all": (young + old).round(), "old": old.round(), "y": young.round()})
        assert {name for names, *_ in leaks(screen(frame)) for name in names} == {"all", "old"}


def test_a_tax_whose_rate_depends_on_a_category_is_left_out_and_the_category_stays():
    frame = NUMBER.table().assign(kind=np.random.default_rng(0).choice(["food", "books", "other"], 800))
    frame = frame.assign(y=(frame.y - frame.y.min()).round(2) * 100)
    run = screen(frame.assign(z=(frame.y * frame.kind.map({"food": 0.07, "books": 0.1, "other": 0.25})).round(2)))
    assert (lost(run), run.findings[0].values["against"]) == ({"z"}, ("kind",))
