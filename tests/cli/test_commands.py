import json
import subprocess
import sys
from dataclasses import fields

import pandas as pd
import pytest
from click.testing import CliRunner

from reportgen.cli import main
from reportgen.report import pdf
from reportgen.settings import Settings, flag_of
from reportgen.workers import _quota


@pytest.fixture
def run(customers, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    customers(rows=200).to_csv("t.csv", index=False)
    return lambda *flags: CliRunner().invoke(main, ["run", "t.csv", "--jobs", "1", "--models", "linear", *flags])


def test_the_demo_runs_from_any_folder_without_a_warning_and_finds_what_was_planted(tmp_path):
    done = subprocess.run([sys.executable, "-m", "reportgen", "demo", "--quiet"], cwd=tmp_path, capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    folder = tmp_path / "report"
    assert {"report.html", "report.pdf", "metrics.json", "scores.csv"} <= {path.name for path in folder.iterdir()}
    drivers = [one["column"] for one in json.loads((folder / "metrics.json").read_text())["drivers"]]
    assert set(drivers[:5]) == {
        "income",
        "age",
        "web_visits",
        "support_calls",
        "purchases of item C, from purchases.csv",
    }
    assert pd.read_csv(folder / "scores.csv").already.is_monotonic_increasing


def test_help_groups_every_flag_and_loads_no_heavy_library():
    text = CliRunner().invoke(main, ["run", "--help"]).output
    flagged = [setting for setting in fields(Settings) if not setting.metadata.get("no_flag")]
    assert all(flag_of(one.name) in text.split(f"\n{one.metadata['group']}:\n")[1] for one in flagged)
    code = "import sys, reportgen.cli; print({'numpy', 'pandas', 'pydantic', 'jinja2'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_flags_reach_the_run(run, tmp_path):
    result = run(
        "--target",
        "left",
        "--positive",
        "no",
        "--test-size",
        "0.3",
        "--folds",
        "3",
        "--drop",
        "noise,joined",
        "--metric",
        "log_loss",
        "--format",
        "md",
    )
    figures = json.loads((tmp_path / "report" / "metrics.json").read_text())
    assert "'no' as the positive class" in result.stdout
    assert (figures["rows"]["test"], len(figures["validation"]["folds"]), figures["metric"]) == (60, 3, "log_loss")
    assert [one["name"] for one in figures["columns"] if one["reason"] == "dropped"] == ["noise", "joined"]
    assert sorted(path.name for path in (tmp_path / "report").glob("*.*") if path.is_file()) == [
        "metrics.json",
        "report.md",
    ]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ([], "--target"),
        (["--target", "lefft"], "Did you mean 'left'"),
        (["--target", "left", "--folds", "1"], "folds"),
        (["--target", "left", "--study", "tre"], "'tree'"),
        (["--target", "left", "--lang", "xx"], "no catalogue"),
        (["--target", "left", "--by", "customer"], "identifiers"),
        (["--target", "left", "--cost", "3"], "--gain"),
        (["--target", "left", "--score", "absent.csv"], "absent.csv"),
        (["--target", "left", "--drop", "age,income,region,noise,branch,joined"], "No column is left"),
    ],
)
def test_bad_input_gets_one_message_and_writes_nothing(run, tmp_path, flags, message):
    result = run("--quiet", *flags)
    assert (result.exit_code, result.stdout, len(result.stderr.splitlines())) == (2, "", 1)
    assert message in result.stderr
    assert not (tmp_path / "report").exists()


def test_a_gate_gives_3_and_a_missing_pango_4(run, tmp_path, monkeypatch):
    assert run("--target", "noise", "--format", "md", "--fail-on", "no_signal").exit_code == 3
    monkeypatch.setattr(pdf, "_weasyprint", lambda: None)
    assert run("--target", "left").exit_code == 4
    assert (tmp_path / "report" / "report.html").exists()


@pytest.mark.parametrize(("limit", "cores"), [("150000 100000", 2), ("max 100000", None)])
def test_a_containers_quota_bounds_the_cores(tmp_path, limit, cores):
    (tmp_path / "cpu.max").write_text(limit)
    assert _quota(tmp_path) == cores
