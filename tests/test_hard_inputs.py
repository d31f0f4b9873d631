"""Inputs that have crashed or misled other report tools, each taken through to the written report."""

import html
import json
import os
import re
import subprocess
import sys
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest

import reportgen

ROWS = 200


@dataclass
class Written:
    metrics: dict
    markup: str
    everything: str

    @property
    def text(self):
        visible = re.sub(r"<(style|script).*?</\1>|<[^>]+>", " ", self.markup, flags=re.DOTALL)
        return " ".join(html.unescape(visible).split())

    def column(self, name):
        return next(column for column in self.metrics["columns"] if column["name"] == name)


@pytest.fixture
def rng():
    return np.random.default_rng(11)


@pytest.fixture
def frame(rng):
    """`y` follows `signal`."""
    signal = rng.normal(size=ROWS).round(3)
    y = np.where(signal + rng.normal(size=ROWS) > 0, "yes", "no")
    return pd.DataFrame({"signal": signal, "noise": rng.normal(size=ROWS).round(3), "y": y})


@pytest.fixture
def run(tmp_path):
    def run(data, target="y", **settings):
        if isinstance(data, bytes):
            (tmp_path / "table.csv").write_bytes(data)
            data = tmp_path / "table.csv"
        out = tmp_path / "out"
        settings = {"format": "html", "folds": 3, "models": "baseline,linear,boosting", "jobs": 1, **settings}
        reportgen.analyze(data, target=target, **settings).save(out)
        files = {path.name: path.read_text("utf-8") for path in out.iterdir() if path.is_file()}
        metrics = json.loads(files["metrics.json"], parse_constant=pytest.fail)
        written = Written(metrics, files["report.html"], "\n".join(files.values()))
        rows = metrics["rows"]
        assert rows["read"] == rows["train"] + rows["test"] + sum(rows["left_out"].values())
        assert not re.search(r"\bnan\b", written.text)
        return written

    return run


def as_csv(frame, encoding="utf-8"):
    return frame.to_csv(index=False).encode(encoding)


def by_signal(frame, low, high):
    return np.where(frame.pop("signal") > 0, high, low)


@pytest.mark.parametrize(
    "name", ['size [cm], {"net"}: a', "a*b/../c?", "index", "count"], ids=["json", "path", "index", "count"]
)
def test_awkward_column_names_are_shown_as_they_are(run, frame, tmp_path, name):
    report = run(frame.rename(columns={"signal": name}))
    assert report.metrics["drivers"][0]["column"] == name
    assert name in report.text
    assert {path.stem for path in tmp_path.rglob("*.*") if path.name[0] != "."} <= {"report", "metrics", "manifest"}


def test_dollar_signs_are_drawn_as_text(run, frame):
    frame["plan"] = by_signal(frame, "$$ cheap $_$", "$5%-$10% off")
    assert "$$ cheap $_$" in html.unescape(run(frame).markup)


def test_two_columns_of_one_name_are_told_apart(run, frame):
    report = run(as_csv(frame.set_axis(["a", "a", "y"], axis=1)))
    assert report.column("a")["used"] and report.column("a (2)")["used"]
    assert "occurs more than once" in report.text


def test_integers_as_column_names(run, frame):
    assert run(frame.set_axis([0, 1, 2], axis=1), target=2).metrics["drivers"][0]["column"] == "0"


def test_chinese_text_under_an_ascii_locale(frame, tmp_path):
    frame["城市"] = by_signal(frame, "北京", "上海")
    (tmp_path / "t.csv").write_bytes(as_csv(frame))
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [sys.executable, "-m", "reportgen", "run", tmp_path / "t.csv", "--target", "y", "--format", "html"]
    subprocess.run([*command, "--out", tmp_path / "out"], env=os.environ | ascii_only, check=True)
    assert "北京" in (tmp_path / "out" / "report.html").read_text("utf-8")


def test_latin_1_is_detected_and_stated(run, frame):
    frame["ville"] = by_signal(frame, "Orléans", "Besançon")
    report = run(as_csv(frame, "latin-1"))
    assert "Besançon" in html.unescape(report.markup)
    assert "cp1252" in report.text


def test_na_as_a_region(run, frame):
    frame["area"] = by_signal(frame, "NA", "EU")
    frame["noise"] = frame["noise"].astype(str).mask(frame.index < 7, "NA")
    report = run(as_csv(frame))
    assert (report.column("area")["missing"], report.column("noise")["missing"]) == (0, 7)
    assert "does not mean missing" in report.text


def test_dates_in_an_open_order_are_not_guessed(run, frame, rng):
    frame["seen"] = [f"{day:02}/{month:02}/2024" for day, month in rng.integers(1, 13, (ROWS, 2))]
    report = run(frame)
    assert not report.column("seen")["used"]
    assert "--date-order" in report.text
    with pytest.raises(reportgen.InputError, match=r"seen.*--date-order"):
        run(frame, time="seen")
    months = np.arange(ROWS) * 12 // ROWS + 1
    rising = frame.assign(seen=[f"01/{month:02}/2024" for month in months], y=months + 3 * frame["signal"])
    with pytest.raises(reportgen.InputError, match=r"seen.*--date-order"):
        run(rising.drop(columns="signal"))


def test_dates_thousands_of_years_ahead(run, frame, rng):
    days = (np.datetime64("2023-01-01") + rng.integers(0, 400, ROWS)).astype(str)
    report = run(frame.assign(ends=[*days[8:], *["9999-12-31"] * 7, "4712-12-31"]))
    assert (report.column("ends")["kind"], report.column("ends")["missing"]) == ("date", 8)
    assert "placeholder" in report.text


def test_numbers_and_text_in_one_column(run, frame):
    report = run(frame.assign(signal=[*frame["signal"][3:], "see note", "ask", "x17"]))
    assert (report.column("signal")["kind"], report.column("signal")["missing"]) == ("number", 3)
    assert "3 cells are not numbers" in report.text


def test_infinity_and_huge_numbers(run, frame):
    frame.loc[:2, "signal"] = [np.inf, -np.inf, 1e300]
    assert "3 values are infinite or too large" in run(frame).text


def test_an_extreme_outlier_does_not_multiply_the_bins(run, frame):
    frame["signal"] = [1e15, *(frame["signal"][1:] / 1e6)]
    assert len(run(frame).markup) < 2_000_000


def test_values_that_barely_differ(run, frame, rng):
    frame["close"] = np.where(frame["signal"] > 0, 1.0, np.nextafter(1.0, 2))
    frame["vast"] = 2**62 + rng.integers(0, 3, ROWS)
    frame["large"] = 1e17 + 16.0 * rng.integers(0, 30, ROWS)
    assert run(frame).column("close")["kind"] == "number"


def test_lists_are_skipped_with_a_reason(run, frame):
    assert run(frame.assign(tags=[["a", row] for row in range(ROWS)])).column("tags")["reason"] == "nested"


def test_empty_columns(run, frame):
    report = run(as_csv(frame.assign(nothing=None, spaces="  ")))
    assert report.column("nothing")["kind"] == report.column("spaces")["kind"] == "empty"


def test_a_gap_in_every_row(run, frame, rng):
    for part in range(3):
        frame[f"part {part}"] = pd.Series(rng.normal(size=ROWS)).mask(frame.index % 3 == part)
    report = run(frame)
    assert report.metrics["rows"]["left_out"] == {}
    assert report.metrics["drivers"][0]["column"] == "signal"


def test_only_categories(run, frame, rng):
    report = run(frame.assign(noise=rng.choice(list("pqr"), ROWS), signal=np.where(frame["signal"] > 0, "up", "down")))
    assert report.metrics["drivers"][0]["column"] == "signal"
    assert report.markup.count("<figure") >= 5


def test_a_wide_table_gives_a_small_page(run, frame, rng):
    report = run(frame.join(pd.DataFrame(rng.normal(size=(ROWS, 150))).add_prefix("x")))
    assert len(report.markup.encode()) < 2_000_000
    assert len(report.metrics["columns"]) == 153


def test_a_class_with_one_member_is_left_out_openly(run, frame):
    frame.loc[0, "y"] = "lone"
    report = run(frame)
    assert report.metrics["rows"]["left_out"] == {"rare_class": 1}
    assert "rare_classes" in [finding["code"] for finding in report.metrics["findings"]]


def test_a_small_minority_is_never_copied(run, frame):
    metrics = run(frame.assign(y=(frame["signal"] + frame["noise"]).rank() > ROWS - 15)).metrics
    assert metrics["rows"]["train"] + metrics["rows"]["test"] == ROWS
    assert sum(fold["valid_rows"] for fold in metrics["validation"]["folds"]) == metrics["rows"]["train"]


def test_blank_targets_are_no_class(run, frame):
    frame.loc[:11, "y"] = ["", " ", None] * 4
    metrics = run(as_csv(frame)).metrics
    assert (metrics["task"], metrics["rows"]["left_out"]) == ("binary", {"no_target": 12})


def test_the_positive_class_is_stated_and_can_be_chosen(run, frame):
    frame["y"] = np.where(frame["signal"] + frame["noise"] > 1, "churned", "stayed")
    report = run(frame.drop(columns="noise"))
    assert report.metrics["target"]["positive"] == "churned"
    assert "churned" in report.text
    assert run(frame.drop(columns="noise"), positive="stayed").metrics["target"]["positive"] == "stayed"


def test_a_numeric_target_with_few_values(run, frame):
    frame["y"] = (frame["signal"] + frame.pop("noise")).clip(-2, 2).round() + 3
    assert "--task" in run(frame).text
    for task in ("regression", "multiclass"):
        assert run(frame, task=task).metrics["task"] == task


def test_a_numeric_target_with_some_text(run, frame):
    amounts = (frame["signal"] + frame.pop("noise")).round(2)
    metrics = run(as_csv(frame.assign(y=[*amounts[3:], "pending", "refused", "pending"]))).metrics
    assert (metrics["task"], sum(metrics["rows"]["left_out"].values())) == ("regression", 3)


def test_a_heavily_imbalanced_target(run, rng):
    signal = rng.normal(size=3000)
    rare = pd.Series(signal + rng.normal(size=3000)).rank() > 2970
    metrics = run(pd.DataFrame({"signal": signal, "y": rare.astype(int)})).metrics
    assert (metrics["task"], metrics["target"]["positive"]) == ("binary", "1")


def test_a_score_that_cannot_be_computed_is_not_zero(run, frame):
    frame["y"] = np.where(frame["y"] == "yes", "a", np.where(frame["noise"] > 0, "b", "c"))
    report = run(frame, test=frame[frame["y"] == "a"].assign(noise=0.123))
    assert (report.metrics["test"].get("roc_auc") or {}).get("value") is None
    assert "not available" in report.text.lower()


def test_a_category_with_many_levels_neither_helps_nor_leads(run, rng):
    signal = rng.normal(size=1000)
    shops = [f"shop {number}" for number in rng.integers(0, 300, 1000)]
    frame = pd.DataFrame({"signal": signal, "shop": shops, "y": signal + rng.normal(size=1000) > 0})
    with_shop, without = run(frame).metrics, run(frame.drop(columns="shop")).metrics
    assert with_shop["test"]["roc_auc"]["value"] < without["test"]["roc_auc"]["value"] + 0.05
    assert with_shop["drivers"][0]["column"] == "signal"
    assert with_shop["drivers"][0]["share"] > 0.7


def test_personal_values_appear_in_no_output(run, frame):
    high = frame.pop("signal") > 0
    frame["who"] = np.where(high, "Mary Zqxmarker", "James Zqxmarker")
    frame["reach"] = np.where(frame["noise"] > 0, "zqxmarker@example.com", "other.zqxmarker@example.com")
    frame["line"] = np.where(high, 2025550147, 2025550183)
    frame["note"] = [f"zqxmarker said the parcel number {row} came late" for row in range(ROWS)]
    frame["illness"], frame["salary"] = np.where(high, "Zqxmarker A", "Zqxmarker B"), np.where(high, 731_313, 424_242)
    written = run(frame, redact=["illness", "salary"], format="html,md").everything
    assert not re.search(r"(?i)zqxmarker|2,?025,?550|731,?313|424,?242", written)
