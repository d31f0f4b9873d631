import json
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files

import jsonschema
import numpy as np
import pandas as pd
import pytest
from pypdf import PdfReader
from sklearn import metrics

import reportgen
from reportgen.workers import side_by_side

SCHEMA = json.loads((files("reportgen_data") / "metrics.schema.json").read_text())


def without_run(figures):
    return {key: value for key, value in figures.items() if key != "run"}


def recomputed(rows, task, prefix=""):
    scores = rows.filter(regex=f"^{prefix}score").squeeze()
    if task == "regression":
        return {"rmse": metrics.root_mean_squared_error(rows.truth, scores), "r2": metrics.r2_score(rows.truth, scores)}
    return {
        "roc_auc": metrics.roc_auc_score(rows.truth, scores, multi_class="ovr"),
        "log_loss": metrics.log_loss(rows.truth, scores),
    }


def test_metrics_follow_the_schema_and_the_ledger_adds_up(report, saved):
    figures = json.loads((saved / "metrics.json").read_text())
    jsonschema.validate(figures, SCHEMA)
    rows = figures["rows"]
    assert rows["read"] == len(report.table) == rows["train"] + rows["test"] + sum(rows["left_out"].values())
    assert [column["name"] for column in figures["columns"]] == list(report.table)
    assert without_run(figures) == without_run(report.metrics)


def test_scores_agree_between_the_pdf_the_json_and_the_saved_predictions(report, saved):
    figures, rows, pdf = report.metrics, pd.read_csv(saved / "predictions.csv"), PdfReader(saved / "report.pdf")
    text = " ".join(page.extract_text() for page in pdf.pages)
    printed = np.array([float(number.replace(",", "")) for number in re.findall(r"\d[\d,]*\.\d+", text)])
    assert rows.truth.tolist() == report.table.iloc[rows.row - 1, -1].tolist()
    parts = [(figures["test"], recomputed(rows[rows.part == "test"], figures["task"]))]
    for model in figures["models"]:
        prefix = "" if model["name"] == figures["chosen"] else model["name"] + "_"
        parts.append((model["cv"], recomputed(rows[rows.part == "train"], figures["task"], prefix)))
    for stated, expected in parts:
        assert {key: stated[key]["value"] for key in expected} == pytest.approx(expected, rel=1e-6)
    shown = [stated[figures["metric"]]["value"] for stated, _ in parts]
    shown += [figures["test"][key][end] for key in parts[0][1] for end in ("value", "low", "high")]
    for value in shown:
        assert np.abs(printed - value).min() <= (0.0005 if value < 5 else 0.05)
    assert json.loads(pdf.attachments["metrics.json"][0]) == without_run(figures)


def test_equal_runs_give_equal_bytes_whatever_the_jobs(customers, tmp_path, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1700000000")
    first, second = (reportgen.analyze(customers(), "left", jobs=jobs).save(tmp_path / str(jobs)) for jobs in (1, 3))
    for name in ("report.html", "report.pdf"):
        assert (first / name).read_bytes() == (second / name).read_bytes()
    assert "November 14, 2023" in (first / "report.html").read_text()


def test_shuffling_the_test_files_targets_changes_no_choice(customers):
    test = customers(rows=200, seed=1)
    shuffled = test.assign(left=np.random.default_rng(0).permutation(test.left))
    honest, other = (reportgen.analyze(customers(), "left", test=one).metrics for one in (test, shuffled))
    for key in ("columns", "validation", "models", "chosen", "weights", "rows"):
        assert honest[key] == other[key]
    assert honest["performance"]["decision"]["share"] == other["performance"]["decision"]["share"]
    assert honest["test"]["roc_auc"]["low"] > other["test"]["roc_auc"]["high"]


def test_several_targets_get_a_report_each_and_never_predict_one_another(customers, tmp_path):
    table = customers().assign(**{"../spend": customers("regression").spend})
    reports = reportgen.analyze(table, ["left", "../spend"], models="linear", format="html,pdf,md")
    folder = reports.save(tmp_path / "out")
    jsonschema.validate(json.loads((folder / "metrics.json").read_text()), SCHEMA)
    assert len(PdfReader(folder / "report.pdf").pages) == 1
    for target, name in (("left", "left"), ("../spend", "target-2")):
        figures = json.loads((folder / name / "metrics.json").read_text())
        assert figures["target"]["name"] == target
        assert not any(column["used"] for column in figures["columns"] if column["name"] in reports)
        assert f'href="{name}/report.html"' in (folder / "report.html").read_text()


@pytest.mark.parametrize("scale", [1, 800])
def test_own_predictions_are_scored_as_given_and_never_ready(customers, scale):
    table = customers().assign(mine=lambda rows: (80 - rows.age) / 70 * scale)
    report = reportgen.analyze(table, "left", predictions="mine", models="linear")
    test = table.iloc[report.analysis.design.split.test]
    assert report.metrics["test"]["roc_auc"]["value"] == pytest.approx(metrics.roc_auc_score(test.left, test.mine))
    assert (report.metrics["verdict"], report.metrics["chosen"]) == ("caution", "own")
    assert "nothing to explain" in report.pages().files["report.html"].decode()


def test_a_notebook_shows_the_report(report):
    assert re.match(r'<iframe .*srcdoc="&lt;!DOCTYPE html&gt;.*What predicts', report._repr_html_(), re.DOTALL)


def test_a_cluster_gives_the_same_figures_although_a_worker_is_killed(customers):
    distributed = pytest.importorskip("distributed")
    from reportgen.pipeline.running import analyse_all
    from reportgen.settings import make_settings

    options = {
        "data": customers(),
        "target": "left",
        "score": customers(rows=50, seed=1),
        "tune": 3,
        "study": "missing",
    }
    here = analyse_all(make_settings(options))
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        victim = next(iter(cluster.workers.values())).process.process
        killed = []

        class KillOnce(distributed.SchedulerPlugin):
            def transition(self, key, start, finish, *args, **kwargs):
                if finish == "processing":
                    killed.append(key)
                    if len(killed) == 6:
                        victim._process.kill()

        cluster.scheduler.add_plugin(KillOnce())
        there = analyse_all(make_settings(options | {"scheduler": cluster.scheduler_address}))
        assert len(killed) > 6
        assert not victim.is_alive()
    assert without_run(there.metrics) == without_run(here.metrics)
    pd.testing.assert_frame_equal(there.scores, here.scores)


def test_targets_on_a_cluster_wait_side_by_side_and_give_the_same_figures(customers):
    both_waiting = threading.Barrier(2, timeout=20)
    with ThreadPoolExecutor(2) as pool:
        met = side_by_side(lambda name, jobs: jobs.submit(both_waiting.wait).result(), ["one", "other"], pool)
    assert sorted(met) == [0, 1]
    options = {"data": customers(rows=300), "target": ["left", "income"], "models": "linear,boosting"}
    with pytest.importorskip("distributed").LocalCluster(
        n_workers=2, processes=False, host="127.0.0.1", dashboard_address=None, protocol="tcp"
    ) as cluster:
        there = reportgen.analyze(**options, scheduler=cluster.scheduler_address)
    assert there.metrics["targets"] == reportgen.analyze(**options).metrics["targets"]
