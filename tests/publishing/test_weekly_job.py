"""The commands of a scheduled job, from end to end."""

import json
import os
import shlex
import shutil
import tomllib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from scipy.special import expit

from reportgen.cli import main

QUICK = ("--jobs", "1", "--models", "linear", "--format", "md")


@pytest.fixture(autouse=True)
def job_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "environ", os.environ.copy())
    Path("exports").mkdir()


def reportgen(*arguments, status=0):
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


def customers(week, rows=600):
    random = np.random.default_rng(week)
    x, age = random.normal(size=rows).round(3), random.integers(20, 70, rows)
    y = np.where(random.random(rows) < expit(2 * x - 1), "yes", "no")
    ids = [f"C{week}-{number:04d}" for number in range(rows)]
    return pd.DataFrame({"id": ids, "x": x, "age": age, "plan": random.choice(["a", "b"], rows), "y": y})


def export(frame):
    frame.to_csv("exports/latest.csv", index=False)


def metrics():
    return json.loads(Path("report/metrics.json").read_text())


def found(code):
    return [finding["columns"] for finding in metrics()["findings"] if finding["code"] == code]


def test_init_pins_the_choices_and_later_runs_keep_to_them():
    days = pd.Series(pd.date_range("2020-01-01", periods=600)).sample(frac=1, random_state=0).dt.strftime("%d/%m/%Y")
    export(customers(1).assign(refunded=lambda rows: rows.y, born=days.to_numpy()))
    reportgen("init", "exports/*.csv", "--target", "y", *QUICK)
    pinned = tomllib.loads(Path("reportgen.toml").read_text())
    choices = [pinned[name] for name in ("task", "positive", "cv", "date_order", "drop")]
    assert choices == ["binary", "yes", "stratified", "dmy", ["refunded"]]
    assert pinned["columns"]["id"] == {"kind": "id"}
    assert "exists already" in reportgen("init", "exports/*.csv", "--target", "y", status=2)

    export(customers(2).assign(extra=lambda rows: rows.x * 2, plan=lambda rows: rows.y))
    reportgen("run", "--config", "reportgen.toml", "--seed", "4")
    reasons = {column["name"]: column["reason"] for column in metrics()["columns"]}
    assert (reasons["extra"], reasons["plan"]) == ("not_in_settings", "leak")
    assert found("schema_change") == [["extra", "refunded", "born"]]
    assert metrics()["provenance"]["settings"]["seed"] == 4


def test_a_logs_columns_are_known_again_in_the_next_export_whichever_items_lead():
    def export_week(stamp, items, **more):
        ids = np.tile(customers(1).id, 3)
        log = pd.DataFrame({"id": ids, "item": np.random.default_rng(0).choice(items, len(ids)), **more})
        log.to_csv(f"exports/orders-{stamp}.csv", index=False)

    export(customers(1))
    export_week("2025-03-03", ["tea", "milk", "soap"])
    reportgen("init", "exports/latest.csv", "--related", "exports/orders-*.csv", "--key", "id", "--target", "y", *QUICK)
    export_week("2025-03-10", ["tea", "milk", "cake"], fee=np.arange(1800) % 9 / 2)
    reportgen("run", "--config", "reportgen.toml")
    assert found("schema_change") == [["total fee, from orders.csv", "average fee, from orders.csv"]]
    used = {column["name"] for column in metrics()["columns"] if column["used"]}
    assert {"different values of item, from orders.csv", "orders of item cake, from orders.csv"} <= used


@pytest.mark.parametrize("unnamed", [[], ["id"]])
def test_rows_keep_their_side_as_the_table_grows(unnamed):
    def tested(frame):
        export(frame.drop(columns=unnamed))
        reportgen("run", "exports/latest.csv", "--target", "y", "--history", "history", "--save-predictions", *QUICK)
        sheet = pd.read_csv("report/predictions.csv")
        return set(frame.id.iloc[sheet.row[sheet.part == "test"] - 1])

    first = customers(1)
    before = tested(first.assign(exported="Monday"))
    after = tested(pd.concat([first, customers(2)]).sample(frac=1, random_state=0).assign(exported="Friday"))
    assert len(before) > 80
    assert after & set(first.id) == before


@pytest.mark.parametrize("target", ["y", "x", "grade"])
def test_the_section_tells_of_drift_and_of_the_last_list(target):
    def graded(week):
        rows = customers(week)
        return rows.assign(
            grade=pd.cut(rows.x + np.random.default_rng(9).normal(size=600), [-9, -1, 1, 9], labels=[*"ABC"])
        )

    options = ("run", "exports/latest.csv", "--target", target, "--history", "history", *QUICK, "--format", "html")
    export(graded(1))
    graded(2).drop(columns=target).to_csv("new.csv", index=False)
    assert "Nothing to compare yet" in reportgen(*options, "--score", "new.csv")
    export(graded(2).eval("age = age + 30"))
    assert "age changed sharply" in reportgen(*options, "--fail-on", "drift", status=3)
    assert found("drift") == [["age"]]
    assert "The outcome is now known for 600 of its 600 rows" in Path("report/report.html").read_text()
    assert not any("C2-" in path.read_text() for path in Path("history").glob("*.json"))


def test_the_first_settings_format_runs_and_mails_its_report_or_its_failure(inbox):
    shutil.copy(Path(__file__).parent / "samples/reportgen.toml", ".")
    os.environ["REPORTGEN_NOTIFY"] = inbox.url
    run = ("run", "--config", "reportgen.toml", "--jobs", "1")
    export(customers(1).assign(refunded="no"))
    reportgen(*run, "--score", "exports/latest.csv", "--format", "pdf")
    pdf = Path("report/report.pdf").read_bytes()
    assert [(part.get_filename(), part.get_content()) for part in inbox[0].iter_attachments()] == [("report.pdf", pdf)]
    assert inbox[0]["Subject"].startswith("What predicts y?")

    export(customers(1).drop(columns="y"))
    reportgen(*run, status=2)
    assert "failed" in inbox[1]["Subject"]
    assert "'y'" in inbox[1].get_body().get_content()
    assert Path("report/report.pdf").read_bytes() == pdf
    assert len(list(Path("history").glob("*.json"))) == 1

    inbox.refusing = True
    export(customers(1).assign(refunded="no"))
    assert "Not delivered" in reportgen(*run, "--score", "exports/latest.csv", "--format", "md", status=4)
    assert found("stale")


def test_the_schedule_names_the_file_and_its_secrets():
    Path("reportgen.toml").write_text('notify = "${MAIL}"')
    entry = reportgen("schedule", "--every", "Friday", "--at", "7:05")
    assert "MAIL=" in entry
    assert entry.splitlines()[-1].startswith("5 7 * * 5 /")
    assert str(Path("reportgen.toml").absolute()) in entry


def test_the_printed_command_repeats_an_old_run_and_leaves_the_job_alone(inbox):
    def export_orders(stamp, seed):
        ids = np.random.default_rng(seed).choice(customers(1).id, 1500)
        pd.DataFrame({"id": ids}).assign(fee=np.arange(1500) % 9).to_csv(f"orders-{stamp}.csv", index=False)

    customers(1).to_csv("customers.csv", index=False)
    export_orders("2025-03-03", 1)
    job = ("--related", "orders-*.csv", "--history", "history", "--title", "Who leaves?", "--format", "html")
    reportgen("init", "customers.csv", "--target", "y", *QUICK, *job)
    Path("reportgen.toml").write_text('notify = ["${MAIL}"]\n' + Path("reportgen.toml").read_text())
    os.environ.update(MAIL=inbox.url, SOURCE_DATE_EPOCH="1700000000")
    reportgen("run", "--config", "reportgen.toml")

    export_orders("2025-03-10", 2)
    del os.environ["MAIL"]
    reportgen(*shlex.split(metrics()["provenance"]["command"])[1:])
    assert Path("repeat/report/report.html").read_bytes() == Path("report/report.html").read_bytes()
    assert (len(inbox), len(list(Path("history").glob("*.json"))), Path("report/previous").exists()) == (1, 1, False)


def test_a_message_about_several_targets_gives_every_verdict_and_its_reasons(inbox):
    export(customers(1))
    job = ("run", "exports/latest.csv", "--target", "y", "--target", "age", "--history", "history", *QUICK)
    reportgen(*job)
    reportgen(*job, "--notify", inbox.url)
    assert "What predicts age? Do not use" in inbox[0]["subject"]
    assert "The export is stale" in inbox[0].get_body().get_content()


def test_the_mail_about_a_failed_query_quotes_no_cell(inbox):
    customers(1).assign(code="MARKCELL").to_csv("table.csv", index=False)
    query = 'SELECT code::INTEGER, y FROM "table"'
    assert "MARKCELL" in reportgen(
        "run", "table.csv", "--target", "y", "--query", query, "--notify", inbox.url, status=2
    )
    assert "failed" in inbox[0]["Subject"]
    assert "MARKCELL" not in inbox[0].get_body().get_content()
