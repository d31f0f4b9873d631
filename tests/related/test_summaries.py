import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from jinja2 import Environment, PackageLoader

from reportgen.columns import Column, Recipe
from reportgen.related import branches
from reportgen.related.names import PHRASES, built_name, lasting_name


def test_summaries_equal_those_of_pandas(link, built, sample):
    linked = link(users=sample.users, purchases=sample.purchases, bought=sample.bought_x)
    log, users, launch = sample.purchases, sample.users["user_id"], pd.Timestamp("2026-01-01")
    cutoff = pd.Timestamp(linked.summary.cutoff.date)
    assert cutoff == sample.bought_x["date"].min() >= launch
    by_user = log.groupby("user_id")
    expected = {
        ("row_count",): by_user.size().reindex(users, fill_value=0),
        ("row_sum", "price"): by_user["price"].sum().reindex(users, fill_value=0),
        ("row_mean", "price"): by_user["price"].mean().reindex(users),
        ("distinct_count", "item"): by_user["item"].nunique().reindex(users, fill_value=0),
        ("days_since_last", "date"): (cutoff - by_user["date"].max()).dt.days.reindex(users),
        ("days_since_first", "date"): (cutoff - by_user["date"].min()).dt.days.reindex(users),
    }
    for recipe, values in expected.items():
        np.testing.assert_allclose(built(linked, *recipe), values, err_msg=str(recipe))
    units = log[log["item"] == "C"].groupby("user_id")["num_purchase"].sum().reindex(users, fill_value=0)
    assert linked.table.frame["purchases of item C, from purchases.csv"].tolist() == units.tolist()
    assert (linked.table.frame["y"] == "yes").tolist() == users.isin(sample.bought_x["user_id"]).tolist()


def test_rare_private_and_dropped_values_name_no_column(link, sample):
    log = sample.purchases.assign(clinic=lambda t: "clinic " + t["item"], shop=lambda t: "shop " + t["item"])
    log.loc[log["user_id"].isin(log["user_id"].unique()[:4]), "item"] = "rare"
    linked = link({"redact": ["clinic", "price"], "drop": "shop"}, users=sample.users, purchases=log)
    columns = [column for column in linked.table.columns if column.recipe]
    assert {c.recipe.item for c in columns if c.recipe.operation == "item_total"} == set("ABCDEFGHI")
    assert all(c.private for c in columns if c.recipe.parents == ("price",))
    assert not any("shop" in column.name for column in columns)


def test_a_wide_log_gives_a_bounded_number_of_columns(link, sample):
    random, rows = np.random.default_rng(0), len(sample.purchases)
    wide = {f"n{i}": random.random(rows) for i in range(20)} | {
        f"c{i}": random.choice(list("abcdefghijklmnop"), rows) for i in range(20)
    }
    linked = link(users=sample.users, purchases=sample.purchases.assign(**wide))
    assert 40 < linked.summary.tables[0].columns <= 70


def test_users_text_is_never_sql(link, built, sample):
    name, item = 'it"em; --', "O'Neil $1 {0}"
    log = sample.purchases.replace({"item": {"C": item}}).rename(columns={"item": name})
    assert built(link(users=sample.users, purchases=log), "item_total", name, item=item).sum() > 0


def test_batches_give_the_same_table_as_one_piece(link, sample, monkeypatch):
    options = {"target_from": "purchases", "target_where": "item = 'I'"}
    whole, read = link(options, users=sample.users, purchases=sample.purchases), branches.read_batches

    def in_pieces(source, settings):
        for table in read(source, settings):
            for start in range(0, len(table.frame), 500):
                yield replace(table, frame=table.frame[start : start + 500].reset_index(drop=True))

    monkeypatch.setattr(branches, "read_batches", in_pieces)
    pd.testing.assert_frame_equal(
        link(options, users=sample.users, purchases=sample.purchases).table.frame, whole.table.frame
    )


def test_new_rows_get_the_latest_events_over_an_equally_long_window(link, built, sample):
    log, known = sample.purchases, sample.users[:300]
    linked = link({"as_of": "2025-10-01"}, users=known, purchases=log, bought=sample.bought_x)
    extend, already = pickle.loads(pickle.dumps((linked.extend, linked.already)))
    rows = sample.users[250:].iloc[::-1]
    start = log["date"].min() + (log["date"].max() + pd.Timedelta(days=1) - pd.Timestamp("2025-10-01"))
    then, now = (
        events["user_id"].value_counts().reindex(rows["user_id"], fill_value=0)
        for events in (log[log["date"] < "2025-10-01"], log[log["date"] >= start])
    )
    buyers = rows["user_id"].isin(sample.bought_x["user_id"]).tolist()
    assert built(linked, "row_count", frame=extend(rows, False)).tolist() == then.tolist()
    assert built(linked, "row_count", frame=extend(rows, True)).tolist() == np.where(buyers, then, now).tolist()
    assert already(rows).tolist() == buyers == (extend(rows, False)["y"] == "yes").tolist()


@pytest.mark.parametrize("operation", PHRASES)
def test_the_english_page_calls_a_column_by_its_name(operation):
    pages = Environment(loader=PackageLoader("reportgen_templates", "."), extensions=["jinja2.ext.i18n"])
    pages.install_null_translations(newstyle=True)
    recipe = Recipe(operation, ("item",), "C")
    macros = pages.get_template("recipes.html").module
    words = macros.sourced(macros.recipe(Column("", "number", recipe=recipe), ["item"], "C", "web log"), "web_log.csv")
    assert words == built_name(recipe, "web_log.csv", ())


@pytest.mark.parametrize(
    ("file", "pattern", "lasting"),
    [
        ("orders-2025-03-03.csv", "", "orders.csv"),
        ("2025.03.03 web_log (2).csv.gz", "", "web_log.csv.gz"),
        ("orders20250303T060000Z.parquet", "", "orders.parquet"),
        ("orders_03Mar2025.csv", "", "orders.csv"),
        ("orders_2025_W10.csv", "", "orders.csv"),
        ("注文2025年3月3日.csv", "", "注文.csv"),
        ("orders-9f3ac1.csv", "orders-*.csv", "orders.csv"),
        ("orders-0303.csv", "*.csv", "orders.csv"),
        ("ga4_marketing.csv", "", "ga4_marketing.csv"),
        ("2025-03-03.csv", "", "table.csv"),
    ],
)
def test_a_tables_name_lasts_from_one_export_to_the_next(file, pattern, lasting):
    assert lasting_name(file, pattern) == lasting


def test_logs_that_differ_only_in_their_stamps_keep_them(link, sample):
    linked = link(users=sample.users, log_2024=sample.purchases[::2], log_2025=sample.purchases[1::2])
    assert {column.source for column in linked.table.columns} == {None, "log_2024.csv", "log_2025.csv"}
