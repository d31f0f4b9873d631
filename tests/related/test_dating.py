"""Which column dates a table, and what happens where none can."""

import numpy as np
import pandas as pd
import pytest

from reportgen.errors import InputError
from reportgen.related.doubts import about_tables

YEAR = pd.DateOffset(years=1)


def doubts(linked):
    return [(f.code, f.severity, f.values.get("kind")) for f in about_tables(linked.summary)]


@pytest.mark.parametrize("options", [{}, {"as_of": "2026-01-01"}])
@pytest.mark.parametrize("instead", [{}, {"when": "last spring"}, {"year": 2025}, {"birth_date": "1980-05-06"}])
def test_a_log_without_usable_dates_is_not_said_to_be_cut(link, sample, options, instead):
    log = sample.purchases.drop(columns="date").assign(**instead)
    if "birth_date" in log:
        log["birth_date"] = pd.Timestamp("1980") + pd.to_timedelta(pd.factorize(log["user_id"])[0], unit="D")
    linked = link(options, users=sample.users, purchases=log, bought=sample.bought_x)
    assert doubts(linked) == [("uncut_table", "warning", "undated")]
    assert not linked.summary.all_cut


@pytest.mark.parametrize(
    ("spell", "seen_until"),
    [
        (lambda d: {"y4": d.year, "year": d.year, "month": d.month, "day": d.day}, "2025-08-20"),
        (lambda d: {"sale year": d.year, "sale month": d.strftime("%b")}, "2025-08-01"),
        (lambda d: {"when": d.strftime("%Y%m")}, "2025-08-01"),
        (lambda d: {"when": d.strftime("%Y-%m")}, "2025-08-01"),
        (lambda d: {"when": "2025-Q" + d.quarter.astype(str)}, "2025-07-01"),
    ],
)
def test_a_period_is_seen_once_it_has_ended(link, built, sample, spell, seen_until):
    dates = sample.purchases["date"]
    log = sample.purchases.drop(columns="date").assign(**spell(dates.dt))
    linked = link({"as_of": "2025-08-20"}, users=sample.users, purchases=log)
    assert built(linked, "row_count").sum() == (dates < seen_until).sum()
    assert not doubts(linked)


@pytest.mark.parametrize(
    ("name", "later", "chosen"),
    [
        ("covered", lambda dates: dates + YEAR, "date"),
        ("due", lambda dates: dates + pd.to_timedelta(dates.index % 50, unit="D"), "date"),
        ("shipped", lambda dates: dates + pd.to_timedelta(dates.index % 5, unit="D"), "shipped"),
        ("closed", lambda dates: dates + pd.to_timedelta(100 + dates.index % 90, unit="D"), "closed"),
        ("period_end", lambda dates: dates + pd.DateOffset(months=1), "period_end"),
    ],
)
def test_a_log_is_dated_by_what_happened_last_and_not_by_what_is_planned(link, sample, name, later, chosen):
    log = sample.purchases.assign(**{name: later(sample.purchases["date"])})
    assert link(users=sample.users, purchases=log, bought=sample.bought_x).summary.tables[0].date == chosen


def test_the_target_is_dated_by_the_outcome_and_not_by_what_precedes_or_follows_it(link, sample):
    bought = sample.bought_x.assign(paid_to=lambda t: t["date"] + YEAR, opened=lambda t: t["date"] - 3 * YEAR)
    tables = {"users": sample.users, "purchases": sample.purchases, "bought": bought}
    summary = link(**tables).summary
    assert (summary.target.date, summary.cutoff.date) == ("date", bought["date"].min().date().isoformat())
    with pytest.raises(InputError, match=r"'date' runs from .* --drop 'date'"):
        link({"as_of": "2026-12-01"}, **tables)


@pytest.mark.parametrize(
    ("date", "late", "options", "expected"),
    [
        ("asked", 390, {}, [("uncut_table", "info", "late")]),
        ("asked", 100, {}, [("uncut_table", "warning", "joined")]),
        ("last_login", 390, {}, [("uncut_table", "warning", "joined")]),
        ("asked", 4, {}, []),
        ("asked", 390, {"drop": "asked"}, []),
        ("contract_end", 390, {}, []),
        ("renewal_date", 390, {}, []),
    ],
)
def test_a_joined_table_from_after_the_cutoff_is_left_out_or_flagged(link, sample, date, late, options, expected):
    days = np.where(np.arange(400) < late, "2026-03-15", "2025-03-15")
    survey = sample.users[["user_id"]].assign(**{date: days}, mood=np.arange(400) % 7 / 2)
    linked = link(options, users=sample.users, survey=survey, bought=sample.bought_x)
    assert doubts(linked) == expected
    assert ("mood" in linked.table.frame) == (expected != [("uncut_table", "info", "late")])


@pytest.mark.parametrize(("newcomers", "expected"), [(True, []), (False, [("uncut_table", "warning", "joined")])])
def test_those_who_arrived_after_the_cutoff_do_not_make_a_table_late(link, sample, newcomers, expected):
    late = np.arange(400) < 60
    profiles = sample.users[["user_id"]].assign(
        created=np.where(late, "2026-03-15", "2020-03-15"), tier=np.arange(400) % 3
    )
    log = sample.purchases
    log = log[~log["user_id"].isin(profiles["user_id"][late])] if newcomers else log
    linked = link(users=sample.users, purchases=log, profiles=profiles, bought=sample.bought_x)
    assert doubts(linked) == expected
    assert ("tier" in linked.table.frame, "created" in linked.table.frame) == (True, False)
