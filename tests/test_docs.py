"""Every command, snippet and link in the manual works."""

import re
import runpy
import shlex
import sqlite3
import tomllib
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner
from reportgen_data.generate import generate

from reportgen.cli import main
from reportgen.settings import make_settings

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL)


def pages_with(language):
    return [pytest.param(page, id=page.name) for page in PAGES if blocks(page, language)]


@pytest.fixture
def examples(customers, tmp_path, monkeypatch):
    """The files that the manual names."""
    monkeypatch.chdir(tmp_path)
    table = customers(rows=300).rename(columns={"left": "churn"}).replace({"north": "EU"})
    table = table.assign(spend=customers("regression", 300).spend, old_score=(80 - table.age) / 70, name="A. Person")
    (tmp_path / "exports").mkdir()
    for name in ("customers.csv", "exports/customers-1.csv"):
        table.to_csv(name, index=False)
    table.drop(columns="churn").head(80).to_csv("prospects.csv", index=False)
    table.to_excel("customers.xlsx", index=False)
    with closing(sqlite3.connect("shop.db")) as database:
        table.to_sql("customers", database, index=False)
    sample = generate(400, seed=1)
    for name in ("users", "purchases", "bought_x"):
        getattr(sample, name).to_csv(f"{name}.csv", index=False)
    pd.concat([sample.purchases, sample.bought_x]).to_csv("log.csv", index=False)


@pytest.mark.parametrize("page", pages_with("sh"))
def test_commands_run(page, examples):
    for line in "".join(blocks(page, "sh")).splitlines():
        # The tests of queries start a real server. Here a file stands in for it.
        words = shlex.split(re.sub(r"postgresql://\S+", "sqlite:///shop.db", line), comments=True)
        if words[0] == "make":
            assert f"\n{words[1]}:" in (ROOT / "Makefile").read_text()
        elif words[0] == "python":
            assert (ROOT / words[1]).is_file()
        else:
            start = words.index("reportgen")
            quick = ["--jobs", "1"] * (words[start + 1] in ("run", "demo"))
            variables = dict(word.split("=") for word in words[:start])
            result = CliRunner().invoke(main, [*words[start + 1 :], *quick], env=variables, catch_exceptions=False)
            assert result.exit_code in ((0, 3) if "--fail-on" in words else (0,)), f"{line}\n{result.output}"


@pytest.mark.parametrize("page", pages_with("python"))
def test_python_runs(page, examples):
    exec("".join(blocks(page, "python")), {})
    assert Path("report/report.pdf").is_file()


@pytest.mark.parametrize("page", pages_with("toml"))
def test_settings_are_accepted(page):
    for block in blocks(page, "toml"):
        assert make_settings(tomllib.loads(block)) != make_settings({})


def test_links_lead_somewhere():
    for page in PAGES:
        for path, anchor in re.findall(r'(?:\]\(|src=")(?!https?:)([^)"#]*)#?([^)"]*)', page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), f"{page.name}: {path}"
            if anchor:
                assert re.search(rf"^#+ {anchor.replace('-', '[- ]')}$", target.read_text(), re.M | re.I), anchor


def test_the_settings_page_is_current():
    assert runpy.run_path(str(ROOT / "docs" / "generate.py"))["page"]() == (ROOT / "docs" / "settings.md").read_text()
