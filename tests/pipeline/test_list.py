import csv
import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone, is_classifier
from sklearn.metrics import roc_auc_score
from sklearn.utils.validation import check_is_fitted

import reportgen
from reportgen.errors import InputError


@pytest.mark.parametrize("task", ["binary", "multiclass", "regression"])
def test_the_model_gives_the_lists_scores_for_new_rows(customers, task):
    table, new = customers(task, rows=400), customers(task, rows=60, seed=1).iloc[:, :-1]
    new.loc[0, "region"] = "never seen"
    report = reportgen.analyze(table, table.columns[-1], score=new[new.columns[::-1]])
    model, listed = pickle.loads(pickle.dumps(report.model)), report.scores.set_index("customer").loc[new.customer]
    check_is_fitted(model)
    own = model.predict(new) if not is_classifier(model) else model.predict_proba(new)
    own = {"binary": lambda: own[:, 1], "multiclass": lambda: own.max(axis=1), "regression": lambda: own}[task]()
    np.testing.assert_allclose(listed.score, own, rtol=1e-6)
    assert listed.prediction.tolist() == pytest.approx(model.predict(new).tolist())
    assert list(report.scores.columns[:4]) == ["customer", "rank", "score", "prediction"]
    assert report.scores.score.is_monotonic_decreasing


def test_the_model_speaks_the_users_labels_and_can_be_fitted_again(customers):
    table = customers().assign(left=lambda rows: (rows.left == "yes").astype(int))
    model = clone(reportgen.analyze(table, "left", models="linear").model).fit(table[:500], table.left[:500])
    assert model.classes_.tolist() == [0, 1]
    assert roc_auc_score(table.left[500:], model.predict_proba(table[500:])[:, 1]) > 0.75
    with pytest.raises(InputError, match="no column 'age'"):
        model.predict(table.drop(columns="age"))


@pytest.mark.parametrize("options", [{}, {"time": "joined"}])
def test_a_labelled_row_gets_its_held_out_score(customers, tmp_path, options):
    table = customers()
    report = reportgen.analyze(
        table, "left", score=table.sample(frac=1, random_state=0), save_predictions=True, format="md", **options
    )
    saved = pd.read_csv(report.save(tmp_path) / "predictions.csv")
    listed = report.scores.set_index("customer").score
    np.testing.assert_allclose(listed[table.customer[saved.row - 1]], saved.score, rtol=1e-5)
    assert roc_auc_score(table.left, listed[table.customer]) < 0.87  # the true chances give about 0.84


def test_reasons_name_the_planted_columns_all_down_the_list(customers):
    scores = reportgen.analyze(customers(), "left", score=customers(rows=1500, seed=2)).scores
    assert scores.reason_1.str.match(r"(age|income|region) is .+ \((raises|lowers) the score\)$").mean() > 0.97
    assert scores.reason_1[:50].str.contains("raises").all()
    assert scores.reason_1[-50:].str.contains("lowers").all()


def test_identifiers_come_back_as_typed_and_no_cell_is_a_formula(customers, tmp_path):
    table = customers(rows=300).assign(customer=[f"{number:06d}" for number in range(300)], note="x")
    table.loc[:5, "note"] = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "-12.5", '山田, "太郎"']
    table.rename(columns={"age": "=age"}).to_csv(tmp_path / "t.csv", index=False)
    report = reportgen.analyze(
        tmp_path / "t.csv", "left", score=tmp_path / "t.csv", carry="note", models="linear", format="md"
    )
    content = (report.save(tmp_path / "out") / "scores.csv").read_bytes()
    rows = {row["customer"]: row for row in csv.DictReader(content.decode("utf-8-sig").splitlines())}
    assert content.startswith(b"\xef\xbb\xbf")
    assert sorted(rows) == table.customer.tolist()
    assert [rows[f"{n:06d}"]["note"] for n in range(6)] == [
        "'=1+1",
        "'+A1",
        "'-2+3",
        "'@SUM(A1)",
        "-12.5",
        '山田, "太郎"',
    ]
    assert not any(cell.startswith("=") for row in rows.values() for cell in row.values())
    assert not next(column for column in report.metrics["columns"] if column["name"] == "note")["used"]


def test_no_list_under_do_not_use(customers, tmp_path):
    table = customers().assign(left=lambda rows: np.random.default_rng(0).permutation(rows.left))
    report = reportgen.analyze(table, "left", score=table, format="html")
    assert (report.metrics["verdict"], report.metrics["drivers"]) == ("do_not_use", [])
    assert not (report.save(tmp_path) / "scores.csv").exists()
    assert "No list was written" in (tmp_path / "report.html").read_text()


@pytest.mark.parametrize(
    ("change", "flagged"),
    [
        (lambda rows: rows.assign(income=rows.income / 1000), [("income",)]),
        (lambda rows: rows.assign(region=rows.region.str[0] + "1", age=np.nan), [("age", "region")]),
        (lambda rows: rows[rows.age < 30].assign(joined="2031-05-17"), []),
    ],
)
def test_a_list_of_values_that_the_model_never_met_is_flagged(customers, change, flagged):
    report = reportgen.analyze(customers(), "left", models="linear", score=change(customers(rows=200, seed=1)))
    assert [f.columns for f in report.results.findings if f.code == "list_unlike_training"] == flagged
    assert report.results.verdict == ("caution" if flagged else "ready")
    assert ("unlike the training rows</b>" in report.pages().files["report.html"].decode()) == bool(flagged)
