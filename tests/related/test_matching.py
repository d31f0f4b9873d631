"""Keys that are spelled differently, or match nothing."""

import pandas as pd
import pytest

import reportgen
from reportgen.errors import InputError
from reportgen.related.doubts import about_rows, about_tables

IDS = range(1, 201)
PADDED = [f"{number:04d}" for number in IDS]
MAILS = [f"user{number}@example.com" for number in IDS]


def users(keys):
    return pd.DataFrame({"user_id": keys, "age": [20 + place % 7 for place in range(len(keys))]})


def visits(keys):
    return pd.DataFrame({"user_id": [*keys, *keys], "minutes": range(2 * len(keys))})


def doubts(findings):
    return [(finding.values["kind"], finding.severity) for finding in findings]


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [(PADDED, [*range(1, 31)]), (IDS, PADDED[:30]), (MAILS, MAILS[:10] + [mail.upper() for mail in MAILS[10:30]])],
)
def test_zeros_and_capitals_lose_no_buyer(link, ours, theirs):
    linked = link(users=users(ours), bought={"user_id": theirs})
    assert linked.table.frame["y"].tolist() == ["yes"] * 30 + ["no"] * 170
    assert doubts(about_tables(linked.summary)) == [("respelled", "info")]


def test_keys_that_a_table_keeps_apart_are_not_merged(link, built):
    linked = link(users=users(PADDED), visits=visits([*PADDED[:50], *map(str, range(1, 11))]))
    assert built(linked, "row_count").tolist() == [2] * 50 + [0] * 150
    assert doubts(about_tables(linked.summary)) == [("doubtful", "warning")]


def test_where_capitals_tell_keys_apart_none_is_respelled(link):
    keys = [f"{letter}{number}" for number in range(50) for letter in "aA"] + [f"b{number}" for number in range(50)]
    linked = link(users=users(keys), bought={"user_id": [*keys[:40], "B1"]})
    assert linked.summary.target.positives == 40


@pytest.mark.parametrize(("in_the_log", "severity"), [(range(1, 201), "warning"), (range(1, 401), "info")])
def test_many_target_rows_that_match_nothing_are_pointed_out(link, in_the_log, severity):
    linked = link(users=users(IDS), visits=visits(in_the_log), bought={"user_id": range(171, 231)})
    assert doubts(about_tables(linked.summary)) == [("target", severity)]


def test_rows_to_score_are_respelled_and_strangers_are_pointed_out(link, built):
    linked = link(users=users(IDS), visits=visits(IDS[:150]), bought={"user_id": range(141, 171)})
    padded, new = users(PADDED), users(range(501, 601))
    rows = linked.extend(padded, latest=True)
    assert built(linked, "row_count", frame=rows).tolist() == [2] * 150 + [0] * 50
    assert linked.already(rows).sum() == 30
    assert doubts(about_rows(linked, padded, "list.csv", scored=True)) == [("respelled", "info")]
    assert doubts(about_rows(linked, new, "list.csv", scored=True)) == [("strangers", "info")]
    assert not list(about_rows(linked, users(IDS), "list.csv", scored=True))


def test_a_table_with_only_a_header_is_called_empty(link):
    with pytest.raises(InputError, match=r"visits\.csv has no rows"):
        link(users=users(IDS), visits=visits([]))


def test_the_summary_tells_of_an_uncut_log_and_of_strangers(sample, tmp_path):
    report = reportgen.analyze(
        sample.users,
        "y",
        related=sample.purchases.drop(columns="date"),
        target_from=sample.bought_x,
        as_of="2026-01-01",
        score=sample.users.assign(user_id="new" + sample.users["user_id"]),
        models="linear",
        format="md",
    )
    page = (report.save(tmp_path) / "report.md").read_text(encoding="utf-8")
    assert report.metrics["verdict"] != "ready"
    assert "0% of the rows of" in page and "sees only events" not in page
