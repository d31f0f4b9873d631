import json
import shutil
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from reportgen.analysis.changes import compare, findings_of
from reportgen.analysis.dataset import Dataset, Split
from reportgen.analysis.hindsight import keep_list, look_back
from reportgen.analysis.record import make_record
from reportgen.columns import Column
from reportgen.publishing import history as history_module
from reportgen.publishing.history import History
from reportgen.results.estimate import Estimate
from reportgen.settings import Settings
from reportgen.tasks import Binary

SAMPLES = Path(__file__).parent / "samples"
KINDS = {"id": "id", "plan": "category"}


def customers(week, rows=1500, shift=0.0):
    random = np.random.default_rng(week)
    x = random.normal(size=rows)
    return pd.DataFrame(
        {
            "id": [f"C{week}-{number}" for number in range(rows)],
            "x": x,
            "age": random.normal(40 + 10 * shift, 10, rows),
            "plan": pd.Categorical(random.choice(["a", "b"], rows)),
            "y": (random.random(rows) < expit(2 * x - 1)).astype(float),
        }
    )


@dataclass
class Weekly:
    history: History

    def run(self, frame, to_score=None, auc=0.85, target="y", kinds=KINDS, **given):
        columns = tuple(Column(n, kinds.get(n, "number"), reason="other" if n in ("id", "y") else None) for n in frame)
        dataset = Dataset(frame, frame.y.to_numpy(int), target, Binary(("0", "1")), columns)
        rows, settings = np.arange(len(frame)), Settings(**given)
        split = Split("stratified", rows, rows[:0], (), rows)
        scores = {"roc_auc": Estimate(auc, auc - 0.03, auc + 0.03)}
        record = make_record(dataset, split, settings, scores, [("x", 0.9)], "2024-01-01", to_score)
        past = self.history.past(record)
        changes = compare(record, past, dataset, split)
        self.last_list = look_back(self.history.lists(past), dataset, split)
        self.findings = {(f.code, f.severity, f.columns) for f in findings_of(changes, record, past)}
        predicted = None if to_score is None else expit(2 * to_score[["x"]].to_numpy() - 1)
        self.history.add(record, None if to_score is None else keep_list(to_score, predicted, dataset, split, settings))
        return changes


@pytest.fixture
def weekly(tmp_path):
    return Weekly(History(tmp_path))


def test_a_quiet_week_and_a_shifted_one(weekly):
    assert len(weekly.run(customers(1)).periods) == 1
    assert weekly.run(customers(2)).quiet
    assert not weekly.findings
    assert weekly.run(customers(3, shift=1), auc=0.7).score.way == -1
    assert weekly.findings == {("drift", "warning", ("age",))}


def test_slow_drift_shows_against_the_oldest_run(weekly):
    for week in range(8):
        changes = weekly.run(customers(week, shift=0.05 * week))
    assert [(shift.column, shift.runs_ago) for shift in changes.shifts] == [("age", 7)]
    assert weekly.findings == {("drift", "info", ("age",))}


@pytest.mark.parametrize("order", [1, -1])
def test_a_shift_in_the_new_rows_of_a_growing_table_is_not_diluted(weekly, order):
    old = customers(1, 6000)
    weekly.run(old)
    changes = weekly.run(pd.concat([old, customers(2, 300, shift=0.6)][::order], ignore_index=True))
    assert (changes.new_rows, [shift.column for shift in changes.shifts]) == (300, ["age"])


def test_the_same_rows_are_stale_in_any_order_unless_the_list_is_new(weekly):
    kinds = KINDS | {"exported": "constant"}
    weekly.run(customers(1).assign(exported="Monday"), kinds=kinds)
    assert weekly.run(customers(1)[::-1].assign(exported="Friday"), kinds=kinds).stale
    assert weekly.findings == {("stale", "warning", ())}
    assert not weekly.run(customers(1), to_score=customers(2)).stale


def test_an_export_that_was_cut_short_is_not_called_quiet(weekly):
    weekly.run(customers(1))
    assert not weekly.run(customers(2, 600)).quiet
    assert weekly.findings == {("shrunk", "warning", ())}


def test_added_lost_and_retyped_columns_are_named(weekly):
    weekly.run(customers(1))
    later = customers(2).drop(columns="plan").assign(new=1.0, age=pd.Categorical(["young", "old"] * 750))
    layout = weekly.run(later, kinds={"id": "id", "age": "category"}).layout
    assert (layout.added, layout.lost, layout.retyped) == (("new",), ("plan",), (("age", "number", "category"),))
    assert weekly.findings == {("schema_change", "warning", ("new", "plan", "age"))}


def test_other_targets_and_settings_are_not_compared_silently(weekly):
    weekly.run(customers(1))
    other = weekly.run(customers(2), target="x")
    assert (len(other.periods), other.other_questions) == (1, 1)
    changes = weekly.run(customers(3), auc=0.6, seed=1, query="SELECT 'hunter2'")
    assert (changes.changed_settings, changes.score, changes.periods[0].score) == (("query", "seed"), None, None)
    assert not any("hunter2" in path.read_text() for path in weekly.history.folder.glob("*.json"))


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text[:200],
        lambda text: "[]",
        lambda text: text.replace('"format_version":1', '"format_version":2'),
        lambda text: text.replace('"counts":[', '"counts":[1,'),
        lambda text: text.replace('"roc_auc"', '"other"'),
    ],
)
def test_a_damaged_record_is_named_skipped_and_kept(weekly, damage):
    weekly.run(customers(1))
    weekly.run(customers(2))
    path = max(weekly.history.folder.glob("*.json"))
    path.write_text(damaged := damage(path.read_text()))
    changes = weekly.run(customers(3))
    assert (changes.damaged, len(changes.periods), path.read_text()) == ((path.name,), 2, damaged)


def test_the_first_format_still_opens(weekly):
    shutil.copy(SAMPLES / "000001-2024-01-01.json", weekly.history.folder)
    assert json.loads((SAMPLES / "000001-2024-01-01.json").read_text())["format_version"] == 1
    changes = weekly.run(customers(1))
    assert (changes.stale, changes.changed_settings, changes.damaged) == (True, (), ())


def test_a_list_is_held_against_its_outcomes_when_they_arrive(weekly):
    listed = customers(9)
    weekly.run(customers(1), to_score=listed.drop(columns="y"))
    weekly.run(customers(2))
    assert weekly.last_list is None
    arrived = listed[:1000]
    weekly.run(pd.concat([customers(3), arrived[::-1]], ignore_index=True))
    result = weekly.last_list
    assert (result.listed, result.arrived, result.score.runs_ago) == (1500, 1000, 2)
    assert result.score.after.value == pytest.approx(roc_auc_score(arrived.y, arrived.x))
    assert result.top.achieved.value == pytest.approx(arrived.nlargest(100, "x").y.mean())


def test_outcomes_that_the_model_learned_from_do_not_count_but_new_ones_do(weekly):
    table = customers(1)
    weekly.run(table, to_score=table)
    weekly.run(table.assign(y=table.y.mask(table.index < 20, 1 - table.y)))
    assert weekly.last_list is None
    weekly.run(table.assign(y=(np.random.default_rng(5).random(1500) < expit(2 * table.x - 1)).astype(float)))
    assert (weekly.last_list.arrived, weekly.last_list.so_far) == (1500, False)


def test_rows_that_wait_for_the_outcome_are_not_held_to_the_promise_after_a_week(weekly):
    table = customers(1)
    weekly.run(table, to_score=table[table.y == 0])
    weekly.run(table.assign(y=table.y.mask(table.index % 40 == 0, 1)))
    assert weekly.last_list.so_far


def test_row_numbers_are_not_taken_for_identifiers(weekly):
    weekly.run(customers(1).assign(id=range(1, 1501)), to_score=customers(9).assign(id=range(1, 1501)))
    weekly.run(customers(2).assign(id=range(1, 1501)))
    assert weekly.last_list is None


def test_row_scores_are_private_and_kept_no_longer_than_needed(weekly, monkeypatch):
    monkeypatch.setattr(history_module, "RUNS_COMPARED", 2)
    for week in range(5):
        weekly.run(customers(week, 100), to_score=customers(9, 100))
    private = weekly.history.folder / "private"
    assert private.stat().st_mode & 0o077 == 0
    assert [path.stat().st_mode & 0o077 for path in private.glob("*.npz")] == [0, 0, 0]
    assert len(list(weekly.history.folder.glob("*.json"))) == 5
    assert not any(b"C9-" in path.read_bytes() for path in weekly.history.folder.rglob("*.*"))


@pytest.mark.parametrize("newest_first", [False, True])
def test_a_column_that_moves_with_time_is_no_fault_in_a_growing_export(weekly, newest_first):
    def grown(rows, faulty_from=1500):
        table = customers(1).assign(month=np.arange(1500) // 100.0)[:rows]
        table = table.assign(age=table.age.mask(table.index >= faulty_from, table.age * 12))
        weekly.run(table[::-1].reset_index(drop=True) if newest_first else table)
        return {(severity, *sorted(columns)) for _, severity, columns in weekly.findings}

    grown(1200)
    assert grown(1300) == {("info", "month")}
    assert grown(1400, faulty_from=1300) == grown(1500, faulty_from=1300) == {("warning", "age", "month")}
