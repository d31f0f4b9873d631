import numpy as np
import pandas as pd
import pytest

from reportgen.errors import InputError
from reportgen.related.keys import key_text

IDS = np.arange(1, 41)
USERS = {"user_id": IDS, "age": 20 + IDS % 7}


def test_a_key_has_one_spelling_but_leading_zeros_count():
    frame = pd.DataFrame({"int": [7, 8, 9], "float": [7.0, 8.5, None], "text": [" 7.0", "007", ""]})
    spelled = {name: key_text(frame, [name]).fillna("gap").tolist() for name in frame}
    assert spelled == {"int": ["7", "8", "9"], "float": ["7", "8.5", "gap"], "text": ["7", "007", "gap"]}
    assert key_text(frame, ["int", "text"]).isna().tolist() == [False, False, True]


def test_padded_keys_are_not_merged_with_plain_ones(link, built):
    users = {"user_id": ["7", "007", *map(str, range(10, 30))], "age": [30, 40] * 11}
    linked = link(users=users, visits={"user_id": ["007"] * 3 + ["7"] + ["10"] * 9, "minutes": range(13)})
    assert built(linked, "row_count").tolist()[:4] == [1, 3, 9, 0]


def test_keys_written_as_decimals_match(link, built):
    linked = link(users=USERS, visits={"user_id": [1.0, 1.0, 2.0, None], "minutes": [5, 6, 8, 9]})
    assert built(linked, "row_count").tolist()[:3] == [2, 1, 0]
    assert linked.summary.tables[0].match.rows_matched == 0.75
    assert linked.summary.tables[0].match.parent_matched == 0.05


@pytest.mark.parametrize(("ours", "theirs"), [("id", "user_id"), ("UserID", "user_id"), ("cust_no", "customer_id")])
def test_the_key_is_inferred_across_names_and_is_never_the_logs_own_row_number(link, built, ours, theirs):
    orders = {"id": np.arange(1, 61), theirs: np.repeat(IDS[:20], 3), "age": 20 + np.arange(60) % 7}
    linked = link(users={ours: IDS, "age": USERS["age"]}, orders=orders)
    assert linked.summary.tables[0].match.key == (theirs,)
    assert built(linked, "row_count").tolist() == [3] * 20 + [0] * 20
    assert linked.table.columns[0].reason == "identifier"


def test_text_keys_are_inferred_from_their_values(link):
    names = [f"C{number:04d}" for number in IDS]
    linked = link(users={"account": names, "age": USERS["age"]}, orders={"buyer": names[:20] * 3, "sum": 1.5})
    assert linked.summary.tables[0].match.key == ("buyer",)


def test_a_doubtful_key_is_asked_for_and_then_obeyed(link, built):
    tables = {
        "people": {"id": IDS, "age": USERS["age"]},
        "orders": {"id": range(60), "buyer_id": np.repeat(IDS[:20], 3)},
    }
    with pytest.raises(InputError, match="--key id=buyer_id"):
        link(**tables)
    assert built(link({"key": "id=buyer_id"}, **tables), "row_count").sum() == 60


def test_two_keys_make_one(link):
    days = {"shop": list("aabb") * 5, "week": np.repeat(range(10), 2) % 2 + np.tile([0, 2], 10)}
    rates = pd.DataFrame(days).drop_duplicates().assign(rate=[0.5, 1.5, 2.5, 3.5])
    linked = link({"key": ["shop", "week"]}, days=days, rates=rates)
    assert linked.table.frame["rate"].tolist() == pd.DataFrame(days).merge(rates, how="left")["rate"].tolist()


@pytest.mark.parametrize(
    ("options", "orders", "message"),
    [
        ({}, {"user_id": [901, 901, 902], "age": [20, 21, 21]}, "No value of user_id in orders.csv matches"),
        ({}, {"total": [1.5, 2.5]}, "No column links orders.csv"),
        ({"key": "userid"}, {"user_id": [1, 1]}, "Did you mean 'user_id'"),
        ({"key": "user_id"}, {"buyer": [1, 1]}, "MAIN=OTHER"),
        ({}, USERS, "is the main table itself"),
    ],
)
def test_tables_that_cannot_be_linked_are_refused(link, options, orders, message):
    with pytest.raises(InputError, match=message):
        link(options, users=USERS, orders=orders)


def test_a_join_keeps_rows_order_and_kinds(link, built):
    plans = pd.DataFrame({"user_id": IDS[::-1][:30], "plan": list("abc") * 10, "age": IDS[:30] * 1.5})
    linked = link(users=USERS, plans=pd.concat([plans, plans[:1]]))
    expected = pd.DataFrame(USERS).merge(plans, on="user_id", how="left")
    assert linked.table.frame["plan"].dtype == "category"
    assert linked.table.frame["plan"].astype("str").equals(expected["plan"])
    assert linked.table.frame["age, from plans.csv"].equals(expected["age_y"])
    assert built(linked, "has_row").tolist() == ["no"] * 10 + ["yes"] * 30


def test_a_look_up_leaves_its_key_a_feature(link):
    users = {**USERS, "country": ["JP", "DE", "US", "BR"] * 10}
    linked = link(users=users, countries={"country": ["DE", "JP", "US", "BR"], "gdp": [4.4, 4.2, 27.5, 2.1]})
    assert linked.table.frame["gdp"].tolist()[:2] == [4.2, 4.4]
    assert next(column for column in linked.table.columns if column.name == "country").used
    assert linked.group is None


def test_details_and_look_ups_reach_the_main_rows_through_a_log(link, built):
    orders = {"order_id": range(80), "user_id": np.tile(IDS, 2), "day": ["2025-01-15"] * 40 + ["2025-03-15"] * 40}
    lines = {"order_id": np.repeat(range(80), 3), "product_id": [1, 2, 3] * 80}
    products = {"product_id": [1, 2, 3, 4, 5, 6], "aisle": ["food", "food", "toys"] * 2}
    linked = link({"as_of": "2025-02-01"}, users=USERS, products=products, lines=lines, orders=orders)
    assert set(built(linked, "item_total", "aisle", item="food")) == {2}
    assert {table.origin.name: table.role for table in linked.summary.tables}["products.csv"] == "lookup"


def test_a_look_up_that_would_multiply_events_is_refused(link):
    orders = {"user_id": np.tile(IDS, 2), "product_id": [1, 2] * 40}
    with pytest.raises(InputError, match="product_id repeats"):
        link(users=USERS, orders=orders, prices={"product_id": [1, 1, 2, 2], "price": [1.5, 2.5, 3.5, 4.5]})


def test_repeated_main_keys_keep_their_rows_and_form_a_group(link):
    linked = link(users={"user_id": np.tile(IDS, 2), "age": range(80)}, bought={"user_id": [2, 2, 3]})
    assert linked.table.frame["y"].tolist() == (["no", "yes", "yes"] + ["no"] * 37) * 2
    assert linked.group == "user_id"
