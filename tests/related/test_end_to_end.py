"""From customer tables to a list, against the known chance of buying."""

from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
import reportgen_data
from reportgen_data.generate import generate
from sklearn.metrics import roc_auc_score

import reportgen
from reportgen.errors import InputError

SHARED = Path(__file__).parents[3] / "shared" / "data"


def analyse(sample, folder, **settings):
    sample.save(folder)
    users = folder / "users.csv"
    tables = {"related": folder / "purchases.csv", "target_from": folder / "bought_x.csv", "score": users}
    return reportgen.analyze(users, "bought_x", jobs=1, format="html", **tables, **settings)


def list_auc(report, sample):
    return roc_auc_score(report.scores["user_id"].isin(sample.bought_x["user_id"]), report.scores["score"])


@pytest.fixture(scope="module")
def market():
    return generate(10_000, seed=2)


@pytest.fixture(scope="module")
def report(market, tmp_path_factory):
    return analyse(market, tmp_path_factory.mktemp("market"))


def test_the_list_is_nearly_as_good_as_the_true_chances(market, report):
    best = roc_auc_score(market.users["user_id"].isin(market.bought_x["user_id"]), market.chance)
    assert list_auc(report, market) == pytest.approx(best, abs=0.03)
    assert {driver["column"] for driver in report.metrics["drivers"][:5]} == {
        "purchases of item C, from purchases.csv", "income", "age", "web_visits", "support_calls",
    }  # fmt: skip


def test_events_after_the_cutoff_raise_no_score(market, report, tmp_path):
    """Each buyer of X also buys much of the item that predicts it."""
    later = market.bought_x.assign(item="C", num_purchase=5)
    tempted = analyse(replace(market, purchases=pd.concat([market.purchases, later])), tmp_path)
    assert tempted.metrics["test"] == report.metrics["test"]
    assert list_auc(tempted, market) == list_auc(report, market)


def test_the_page_states_the_key_and_the_cutoff(report, tmp_path):
    page = (report.save(tmp_path) / "report.html").read_text(encoding="utf-8")
    assert "Related tables, cut off at January 1, 2026" in page
    assert "summarised: 18 columns" in page


def test_a_logs_column_can_be_dropped_and_an_undated_outcome_is_pointed_out(sample, tmp_path):
    users = sample.users.assign(y=sample.users["user_id"].isin(sample.bought_x["user_id"]))
    report = reportgen.analyze(
        users, "y", related=sample.purchases, drop="price,branch", models="linear", format="html"
    )
    used = [column["name"] for column in report.metrics["columns"] if column["used"]]
    assert "total num_purchase, from DataFrame" in used
    assert not any("price" in name or name == "branch" for name in used)
    assert "Nothing dates the outcome" in (report.save(tmp_path) / "report.html").read_text(encoding="utf-8")


def test_the_bundled_sample_is_what_the_generator_makes(tmp_path):
    generate().save(tmp_path)
    for made in tmp_path.iterdir():
        assert made.read_text() == (Path(reportgen_data.__file__).parent / made.name).read_text()


@pytest.mark.skipif(not (SHARED / "journey_transactions.parquet").exists(), reason="needs the journey tables")
def test_which_households_redeem_a_coupon():
    households, log, redeemed = (
        SHARED / f"journey_{name}.parquet" for name in ("demographics", "transactions", "coupon_redemptions")
    )
    report = reportgen.analyze(households, "redeemed", related=log, target_from=redeemed, models="linear", jobs=1)
    summary, rows = report.results.related, pd.read_parquet(redeemed)
    later = rows["household_id"][rows["redemption_date"] >= summary.cutoff.date]
    assert summary.cutoff.moved
    assert summary.target.positives == pd.read_parquet(households)["household_id"].isin(later).sum()
    assert report.metrics["rows"]["train"] + report.metrics["rows"]["test"] == 801
    assert 0.7 < report.metrics["test"]["roc_auc"]["value"] < 0.9


def test_the_sheets_of_one_workbook_can_be_the_related_tables(sample, tmp_path):
    book, options = tmp_path / "shop.xlsx", {"target": "x", "models": "linear"}
    with pd.ExcelWriter(book) as sheets:
        for name in ("users", "purchases", "bought_x"):
            getattr(sample, name).to_excel(sheets, sheet_name=name, index=False)
    report = reportgen.analyze(f"{book}#users", related=f"{book}#purchases", target_from=f"{book}#bought_x", **options)
    apart = reportgen.analyze(book, sheet="users", related=sample.purchases, target_from=sample.bought_x, **options)
    assert report.metrics["test"] == apart.metrics["test"]
    assert report.results.column("number of purchases, from shop.xlsx#purchases").used
    assert "--related 'shop.xlsx#purchases'" in report.results.provenance.command
    with pytest.raises(InputError, match="Did you mean 'purchases'"):
        reportgen.analyze(book, sheet="users", related=f"{book}#purchase", target="age")
