"""Nothing from the future, and none of the target's own rows."""

import numpy as np
import pandas as pd
import pytest

from reportgen.errors import InputError, QueryError

ONE_LOG = {"target_from": "purchases", "target_where": "item = 'X'"}


def features(linked):
    return linked.table.frame.drop(columns="y")


def undated(table):
    return table.drop(columns="date")


@pytest.fixture
def clean(link, sample):
    return link(users=sample.users, purchases=sample.purchases, bought=sample.bought_x)


@pytest.fixture
def with_x(sample):
    return pd.concat([sample.purchases, sample.bought_x])


def test_events_from_the_cutoff_on_change_no_feature(link, sample, clean):
    later = pd.concat([sample.bought_x.assign(item=item) for item in "ACZ" * 30])
    linked = link(users=sample.users, purchases=pd.concat([later, sample.purchases]), bought=sample.bought_x)
    pd.testing.assert_frame_equal(linked.table.frame, clean.table.frame)
    assert linked.summary.tables[0].after_cutoff + linked.summary.tables[0].own_rows == len(later)


def test_one_log_gives_what_two_files_give(link, sample, clean, with_x):
    linked = link(ONE_LOG, users=sample.users, purchases=with_x)
    pd.testing.assert_frame_equal(linked.table.frame, clean.table.frame)
    pd.testing.assert_frame_equal(linked.extend(sample.users, True), clean.extend(sample.users, True))


def test_undated_target_rows_in_a_dated_log_count_but_are_no_features(link, sample, clean):
    gappy = sample.bought_x.assign(date=sample.bought_x["date"].mask(sample.bought_x.index % 3 == 1))
    linked = link(ONE_LOG, users=sample.users, purchases=pd.concat([sample.purchases, gappy]))
    pd.testing.assert_frame_equal(linked.table.frame, clean.table.frame)


@pytest.mark.parametrize("given", ["condition", "extract", "keys", "column"])
def test_without_dates_the_targets_rows_are_no_features(link, sample, with_x, given):
    users, bought = sample.users, undated(sample.bought_x)
    expected = link(users=users, purchases=undated(sample.purchases), bought=bought)
    options, tables = {
        "condition": (ONE_LOG, {}),
        "extract": ({}, {"bought": bought}),
        "keys": ({}, {"bought": bought[["user_id"]]}),
        "column": ({"target": "y"}, {"users": users.assign(y=users["user_id"].isin(bought["user_id"]))}),
    }[given]
    linked = link(options, **{"users": users, "purchases": undated(with_x), **tables})
    pd.testing.assert_frame_equal(features(linked), features(expected))
    assert linked.summary.tables[0].own_rows == len(bought)


def test_an_extract_is_found_where_no_item_marks_it(link, built, sample):
    log = undated(sample.purchases).assign(price=np.arange(len(sample.purchases)) / 4)
    linked = link(users=sample.users, purchases=log, bought=log[::20])
    assert built(linked, "row_count").sum() == len(log) - len(log[::20])


def test_columns_that_only_describe_the_buyer_do_not_make_an_extract(link, built, sample):
    log = undated(sample.purchases).assign(region=lambda t: "r" + t["user_id"].str[-1])
    linked = link(users=sample.users, purchases=log, bought=log[["user_id", "region"]].drop_duplicates()[:60])
    assert built(linked, "row_count").sum() == len(log)


def test_an_undated_target_takes_its_dates_from_the_log(link, sample, clean, with_x):
    log = pd.concat([with_x, sample.bought_x.assign(item="A")])
    linked = link(users=sample.users, purchases=log, bought=sample.bought_x[["user_id"]])
    pd.testing.assert_frame_equal(linked.table.frame, clean.table.frame)


def test_a_target_that_starts_with_the_log_moves_the_cutoff(link, built, sample):
    log, users = sample.purchases, sample.users["user_id"]
    linked = link({**ONE_LOG, "target_where": "item = 'C'", "horizon": "2m"}, users=sample.users, purchases=log)
    cutoff, hits = linked.summary.cutoff, log[log["item"] == "C"]
    assert cutoff.moved and cutoff.inferred and "2025-06-01" < cutoff.date < "2025-07-05"
    assert pd.Timestamp(cutoff.until) == pd.Timestamp(cutoff.date) + pd.DateOffset(months=2)
    before, within = hits[hits["date"] < cutoff.date], hits[hits["date"].between(cutoff.date, cutoff.until, "left")]
    yes = users.isin(within["user_id"])
    assert (linked.table.frame["y"] == "yes").tolist() == yes.tolist()
    assert built(linked, "item_total", "item", item="C").sum() == before["num_purchase"].sum()
    assert linked.summary.target.earlier == (users.isin(before["user_id"]) & ~yes).sum() > 0
    assert linked.already(linked.table.frame).tolist() == users.isin(hits["user_id"]).tolist()


def test_stray_dates_move_neither_the_cutoff_nor_the_latest_window(link, sample, clean):
    stray = sample.purchases[:1].assign(date=pd.Timestamp("2099-01-01"))
    linked = link(users=sample.users, purchases=pd.concat([sample.purchases, stray]), bought=sample.bought_x)
    pd.testing.assert_frame_equal(linked.extend(sample.users, True), clean.extend(sample.users, True))


def test_a_table_that_only_buyers_are_in_gives_no_column(link, sample):
    buyers = sample.bought_x[["user_id"]].drop_duplicates()
    linked = link(users=sample.users, delivery=buyers.assign(fee=np.arange(len(buyers)) / 2), bought=sample.bought_x)
    assert [(table.role, table.columns) for table in linked.summary.tables] == [("outcome", 0)]


def test_the_target_can_be_joined_but_its_copy_is_not(link, sample):
    labels = sample.users[["user_id"]].assign(y=np.arange(400) % 2)
    joined = link({"target": "y"}, users=sample.users, labels=labels)
    assert joined.table.frame["y"].astype(int).tolist() == labels["y"].tolist()
    assert link({"target": "y"}, users=sample.users.merge(labels), labels=labels).summary.tables[0].columns == 0


def test_joined_dates_past_the_cutoff_are_left_out(link, sample):
    days = pd.to_timedelta(np.arange(400), unit="D")
    status = sample.users[["user_id"]].assign(born=pd.Timestamp("1980") + days, seen=pd.Timestamp("2025-06") + days)
    linked = link(users=sample.users, status=status, bought=sample.bought_x)
    assert "born" in linked.table.frame and "seen" not in linked.table.frame
    assert linked.summary.tables[0].future_columns == ("seen",)


def test_single_events_are_cut_like_any_other(link, built, sample):
    calls = pd.DataFrame({"user_id": sample.users["user_id"][:100], "day": ["2025-05-01", "2026-05-01"] * 50})
    linked = link(users=sample.users, calls=calls, bought=sample.bought_x)
    assert built(linked, "row_count").tolist() == [1, 0] * 50 + [0] * 300


def test_rows_with_their_own_date_see_only_their_own_past(link, built, sample):
    users = sample.users["user_id"]
    rows = pd.concat(
        [pd.DataFrame({"user_id": users, "on": day}) for day in ("2025-04-01", "2025-08-01", "2025-12-20")]
    )
    rows = rows.assign(joined="2019-01-01", on=pd.to_datetime(rows["on"]))
    linked = link({**ONE_LOG, "target_where": "item = 'C'", "horizon": "60d"}, rows=rows, purchases=sample.purchases)
    assert (linked.summary.cutoff.column, linked.group) == ("on", "user_id")
    pairs = rows.reset_index(drop=True).reset_index().merge(sample.purchases)
    age = (pairs["date"] - pairs["on"]).dt.days
    assert built(linked, "row_count").tolist() == np.bincount(pairs["index"][age < 0], minlength=1200).tolist()
    hits = np.bincount(pairs["index"][age.between(0, 59) & (pairs["item"] == "C")], minlength=1200) > 0
    assert (linked.table.frame["y"] == "yes").tolist()[:800] == hits[:800].tolist()
    assert linked.table.frame["y"][800:].isna().all()


def test_a_sign_up_date_is_no_cutoff(link, sample):
    joined = pd.Timestamp("2023-01-01") + pd.to_timedelta(np.arange(400), unit="D")
    summary = link(users=sample.users.assign(joined=joined), purchases=sample.purchases).summary
    assert summary.cutoff is None and summary.timing_unknown


def test_ambiguous_dates_stop_only_a_run_that_needs_them(link, built, sample):
    log = sample.purchases[sample.purchases["date"].dt.day <= 12]
    tables = {"users": sample.users, "purchases": log.assign(date=log["date"].dt.strftime("%d/%m/%Y"))}
    with pytest.raises(InputError, match="--date-order"):
        link(**tables, bought=sample.bought_x)
    assert built(link(**tables), "row_count").sum() == len(log)
    cut = link({"date_order": "dmy", "as_of": "2025-07-01"}, **tables)
    assert built(cut, "row_count").sum() == (log["date"] < "2025-07-01").sum()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"as_of": "01/02/2025"}, "a date such as"),
        ({"as_of": "2020-01-01"}, "No event in purchases.csv precedes"),
        ({"as_of": "2030-01-01"}, "earlier --as-of"),
        ({"redact": "itme"}, "Did you mean 'item'"),
        ({"horizon": "soon"}, "90d"),
        ({"target": "age"}, "already has a column"),
        ({"target": ["a", "b"]}, "one name"),
        ({"target_where": "item = 'x'"}, "No row of bought.csv meets"),
        ({"target_where": "itme = 'X'"}, "The columns are user_id, date, item"),
        ({"target_where": "price"}, "not a condition"),
        ({"target_where": "true; SELECT 1"}, "one SQL condition"),
        ({"target_where": "price > avg(price)"}, "one SQL condition"),
    ],
)
def test_bad_options_name_their_fix(link, sample, options, message):
    with pytest.raises(InputError, match=message):
        link(options, users=sample.users, purchases=sample.purchases, bought=sample.bought_x)


def test_a_condition_reads_no_file(link, sample, tmp_path):
    where = f"user_id IN (SELECT user_id FROM read_csv('{tmp_path / 'users.csv'}'))"
    with pytest.raises(InputError, match="disabled"):
        link({"target_where": where}, users=sample.users, bought=sample.bought_x)


@pytest.mark.parametrize("options", [{"as_of": "2025-06-01"}, {"horizon": "30d"}, {"target_from": "purchases"}])
def test_undated_tables_cannot_be_cut(link, sample, options):
    with pytest.raises(InputError, match="date"):
        link(options, users=sample.users, purchases=undated(sample.purchases), bought=undated(sample.bought_x))


@pytest.mark.parametrize(("source", "where"), [("orders", "channel = 'x'"), ("lines", "item = 'X'")])
def test_an_order_and_its_lines_are_the_targets_rows_together(link, sample, source, where):
    orders = pd.DataFrame({"order_id": range(1200), "user_id": np.tile(sample.users["user_id"], 3)})
    orders["channel"] = np.where(orders["order_id"] < 50, "x", "shop")
    lines = pd.DataFrame({"order_id": np.tile(range(1200), 2), "item": ["X"] * 50 + ["A"] * 2350})
    linked = link({"target_from": source, "target_where": where}, users=sample.users, orders=orders, lines=lines)
    assert linked.table.frame["y"].tolist() == ["yes"] * 50 + ["no"] * 350
    assert linked.table.frame["number of orders, from orders.csv"].tolist() == [2] * 50 + [3] * 350
    assert linked.table.frame["number of lines, from lines.csv"][0] == (4 if source == "orders" else 5)


@pytest.mark.parametrize("where", ["user_id::INTEGER > 1", "error(user_id)::BOOLEAN", 'user_id = "{0}"', "'{0}' '{0}'"])
def test_a_failed_condition_is_an_error_that_is_never_sent(link, sample, where):
    first = sample.bought_x["user_id"].iloc[0]
    with pytest.raises(QueryError, match=f"--target-where failed.*{first}"):
        link({"target_where": where.format(first)}, users=sample.users, bought=sample.bought_x)
