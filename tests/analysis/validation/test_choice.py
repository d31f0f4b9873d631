from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

from benchmarks.honesty import screen
from benchmarks.planted import World, dates
from reportgen.analysis.dataset import Dataset
from reportgen.analysis.models import Candidate, Estimator, compare
from reportgen.analysis.validation import choice, fold_table, plain_folds, refold
from reportgen.columns import Column
from reportgen.errors import InputError
from reportgen.settings import Settings
from reportgen.tasks import Binary

BINARY, NUMBER = World(1, "binary", 1000, 0.2, 1), World(2, "regression", 1000, 0.2, 1)
GROUPED = replace(BINARY, visits=5)


def cuts(split):
    return [(split.train, split.test), *((fold.train, fold.valid) for fold in split.folds)]


def straddles(values, pairs):
    return any(set(values.iloc[one]) & set(values.iloc[other]) for one, other in pairs)


def held_out(run, name):
    return set(run.dataset.frame[name].iloc[run.split.test])


def drifting(world=BINARY):
    when = dates(np.random.default_rng(0), world.rows)
    return world.table(push=((when - when.mean()) / when.std()).to_numpy()).assign(d=when)


def with_ids(frame):
    return frame.assign(id=[f"R{number:05}" for number in range(len(frame))])


@pytest.mark.parametrize("share", [0.1, 0.2, 0.37])
def test_sizes_and_classes_are_exact(share):
    run = screen(BINARY.table(), test_size=share)
    y, split = run.dataset.y, run.split
    assert len(split.test) == round(share * 1000)
    assert abs(y[split.test].sum() - share * y.sum()) <= 1
    assert np.ptp([len(fold.valid) for fold in split.folds]) <= 1
    assert np.ptp([y[fold.valid].sum() for fold in split.folds]) <= 1
    assert sorted(np.concatenate([split.test, *(fold.valid for fold in split.folds)])) == list(range(1000))


@pytest.mark.parametrize("frame", [BINARY.table(), with_ids(NUMBER.table()), GROUPED.table(), drifting()])
def test_the_order_of_rows_changes_no_side(frame):
    one, other = screen(frame), screen(frame.sample(frac=1, random_state=0))
    assert held_out(one, "x1") == held_out(other, "x1")


def test_the_seed_changes_the_sides():
    assert held_out(screen(BINARY.table()), "x1") != held_out(screen(BINARY.table(), seed=1), "x1")


@pytest.mark.parametrize(
    "frame", [BINARY.table(), with_ids(NUMBER.table()), GROUPED.table().sample(frac=1, random_state=0)]
)
def test_with_a_history_a_row_keeps_its_side_as_the_table_grows(frame):
    before, after = screen(frame.iloc[:700], history="h").split, screen(frame, history="h").split
    assert before.test.tolist() == after.test[after.test < 700].tolist()
    assert 0.12 < len(after.test) / 1000 < 0.28


def test_with_a_history_an_edited_row_keeps_its_side():
    frame = with_ids(BINARY.table())
    assert held_out(screen(frame, history="h"), "id") == held_out(
        screen(frame.assign(x2=frame.x2 + 1), history="h"), "id"
    )


@pytest.mark.parametrize("cv", [None, "stratified", "kfold", "shuffle", "time"])
def test_copies_under_new_identifiers_never_straddle(cv):
    frame = BINARY.table()
    run = screen(with_ids(pd.concat([frame, frame.iloc[:300], frame.iloc[:100]], ignore_index=True)), cv=cv)
    rows = pd.Series(np.r_[0:1000, 0:300, 0:100])
    inner = refold(run.dataset, run.split, run.split.train, 3, 5)
    assert not straddles(rows, cuts(run.split) + [(fold.train, fold.valid) for fold in inner])
    assert [(f.severity, f.values["rows"]) for f in run.findings if f.code == "duplicates"] == [("info", 400)]


@pytest.mark.parametrize("levels", [(2, 3, 3), (6, 7, 8), (40, 12, 5)])
def test_rows_that_merely_coincide_are_not_copies(levels):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({f"c{n}": random.integers(count, size=4000) for n, count in enumerate(levels)})
    frame = frame.assign(alias=frame.c0 * 3, parent=frame.c1 // 2, y=random.random(4000) < 0.2 + 0.4 * (frame.c0 % 2))
    run = screen(frame)
    assert (run.findings, len(np.unique(run.split.units))) == ((), 4000)


@pytest.mark.parametrize("visits", [1.15, 5, 40])
@pytest.mark.parametrize(
    "spell", [str, lambda k: int(k[1:]), lambda k: f"{k}@example.com", lambda k: int(k[1:]) * 7919 % 899999 + 100000]
)
def test_an_entity_stays_on_one_side_and_out_of_sight(visits, spell):
    frame = replace(BINARY, visits=visits).table()
    run = screen(frame.assign(who=frame.who.map(spell)))
    assert (run.split.scheme, run.split.group) == ("group", "who")
    assert not straddles(frame.who, cuts(run.split))
    assert (run.dataset.column("who").reason, run.dataset.column("who").showable) == ("entity", False)
    assert pd.Series(run.split.units).groupby(frame.who).nunique().max() == 1


def test_stores_in_a_weekly_table_stay_a_column():
    random, store = np.random.default_rng(0), np.arange(2000) % 40
    frame = NUMBER.table(2000, push=3 * random.normal(size=40)[store])
    run = screen(frame.assign(Store=store + 1, size=random.integers(100, 900, 40)[store]))
    assert (run.split.group, run.dataset.column("Store").used) == (None, True)


def test_a_random_scheme_on_entities_is_a_warning():
    run = screen(GROUPED.table(), cv="stratified")
    assert [(f.code, f.severity) for f in run.findings] == [("repeated_entities", "warning")]


def test_a_moving_target_is_tested_on_the_latest_rows():
    run = screen(drifting())
    when, split = run.dataset.frame.d, run.split
    inner = refold(run.dataset, split, split.train, 3, 0)
    assert (split.scheme, split.time, len(split.folds)) == ("time", "d", 5)
    assert all(when[a].max() < when[b].min() for a, b in cuts(split) + [(f.train, f.valid) for f in inner])
    assert when.groupby(split.units).min().iloc[1:].gt(when.groupby(split.units).max().shift().iloc[1:]).all()


@pytest.mark.parametrize(
    "spell",
    [
        lambda d: {"sale_year": d.year, "sale_month": d.month_name()},
        lambda d: {"p": d.year * 100 + d.month},
        lambda d: {"p": "Q" + d.quarter.astype(str) + " " + d.year.astype(str)},
    ],
)
def test_periods_date_the_rows(spell):
    frame = drifting()
    split = screen(frame.drop(columns="d").assign(**spell(frame.d.dt))).split
    assert all(frame.d[a].max() < frame.d[b].min() for a, b in cuts(split))


def test_a_bare_year_dates_only_a_file_in_its_order():
    frame = drifting()
    frame = frame.assign(year=2010 + (frame.pop("d").rank() // 101))
    assert [f.values["kind"] for f in screen(frame).findings] == ["milestone"]
    assert screen(frame.sort_values("year")).split.time == "year"


def test_ambiguous_dates_stop_the_run_only_if_the_target_moves_with_them():
    written = drifting().d.dt.strftime("03/%m/%Y")
    assert screen(BINARY.table().assign(d=written)).split.scheme == "stratified"
    with pytest.raises(InputError, match="--date-order"):
        screen(drifting().assign(d=written))
    with pytest.raises(InputError, match="--by: The dates"):
        screen(BINARY.table().assign(d=written), by="d")


def test_copies_under_new_time_stamps_never_straddle():
    rows = pd.Series(np.r_[0:1000, 0:300])
    run = screen(BINARY.table().iloc[rows].assign(loaded=pd.date_range("2024", periods=1300, freq="min")))
    assert not straddles(rows, cuts(run.split))


@pytest.mark.parametrize("who", [np.arange(1000) // 5, np.r_[0:700, np.arange(300) // 4]])
def test_an_entity_is_known_by_its_outcomes_alone(who):
    frame = BINARY.table(push=np.random.default_rng(0).normal(0, 2.5, 1000)[who])
    assert screen(frame.assign(k=[f"K-{number}" for number in who])).split.group == "k"


def test_events_that_differ_only_in_time_and_outcome_are_not_copies():
    places = pd.DataFrame(np.random.default_rng(0).normal(size=(50, 8))).add_prefix("t").iloc[np.arange(1000) % 50]
    run = screen(places.assign(at=pd.date_range("2024", periods=1000, freq="h"), y=BINARY.table().y.to_numpy()))
    assert run.findings == ()


def test_visits_within_patients_are_split_by_patient():
    random, visit = np.random.default_rng(0), np.arange(1200) // 3
    frame = NUMBER.table(1200, push=random.normal(0, 2, 100)[visit // 4])
    frame = frame.assign(t1=random.normal(size=100)[visit // 4], t2=random.normal(size=400)[visit])
    assert screen(frame.assign(a=[f"V{n:03}" for n in visit], b=[f"P{n:03}" for n in visit // 4])).split.group == "b"


def test_a_few_snapshots_are_validated_forward():
    frame = drifting()
    assert screen(frame.assign(d=frame.d.groupby(pd.qcut(frame.d, 4)).transform("min"))).split.time == "d"


def test_a_cause_that_turns_with_time_is_validated_forward():
    frame = BINARY.table().assign(d=dates(np.random.default_rng(0), 1000))
    assert screen(frame).split.time is None
    assert screen(frame.assign(x1=frame.x1.where(frame.d < frame.d.median(), -frame.x1))).split.time == "d"


def test_entities_and_time_are_respected_together():
    run = screen(drifting(GROUPED))
    assert (run.split.group, run.split.time) == ("who", "d")
    assert not straddles(run.dataset.frame.who, cuts(run.split))
    assert all(run.dataset.frame.d[a].max() < run.dataset.frame.d[b].min() for a, b in cuts(run.split))


def test_a_sorted_file_is_split_at_random_with_a_mention():
    run = screen(drifting().sort_values("d").drop(columns="d"))
    assert run.split.scheme == "stratified"
    assert [(f.code, f.severity, f.values["kind"]) for f in run.findings] == [("time_order", "info", "row_order")]
    assert screen(run.dataset.frame, cv="time").split.test.tolist() == list(range(800, 1000))


@pytest.mark.parametrize("name", ["signup_date", "DateOfBirth"])
def test_a_milestone_does_not_date_the_rows(name):
    assert screen(drifting().rename(columns={"d": name})).split.scheme == "stratified"


def test_a_date_with_a_tenure_beside_it_does_not_date_the_rows():
    frame = drifting()
    assert screen(frame.assign(t=(frame.d.max() - frame.d).dt.days // 30)).split.scheme == "stratified"


def test_test_file_rows_choose_nothing_and_their_overlap_is_named():
    test = pd.concat([GROUPED.table().iloc[:100], GROUPED.table(draw=1).iloc[:300]])
    run = screen(GROUPED.table(), test=test)
    split, findings, other = (
        run.split,
        run.findings,
        screen(GROUPED.table(), test=test.assign(y=test.y.to_numpy()[::-1])).split,
    )
    assert split.test.tolist() == list(range(1000, 1400))
    assert [fold.valid.tolist() for fold in split.folds] == [fold.valid.tolist() for fold in other.folds]
    overlaps = {f.code: (f.severity, f.values["rows"]) for f in findings if f.values["kind"] == "in_test_file"}
    assert overlaps == {"duplicates": ("warning", 100), "repeated_entities": ("warning", 100)}


def test_folds_of_a_large_table_cover_a_sample_of_whole_entities(monkeypatch):
    monkeypatch.setattr(choice, "MOST_FOLD_ROWS", 2000)
    run = screen(GROUPED.table(6000))
    who, rows = run.dataset.frame.who, np.concatenate([fold.valid for fold in run.split.folds])
    assert 1900 < len(rows) <= 2000 < len(run.split.train)
    assert who.isin(who[rows]).sum() == len(rows)


def test_leave_one_out_has_a_fold_for_each_row():
    split = screen(NUMBER.table(50), cv="loo").split
    assert sorted(fold.valid.item() for fold in split.folds) == split.train.tolist()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"cv": "loo"}, "limit is 300"),
        ({"cv": "group"}, "Name one with --group"),
        ({"group": "x5"}, "Lower --folds"),
        ({"group": "x55"}, "Did you mean 'x5'"),
        ({"group": "y"}, "other than the target"),
        ({"time": "x5"}, "no order in time"),
        ({"time": "x1", "cv": "kfold"}, "Leave one of them out"),
        ({"test_size": 0.0001}, "--test-size"),
    ],
)
def test_a_split_that_cannot_be_made_is_refused_with_a_fix(options, message):
    with pytest.raises(InputError, match=message):
        screen(BINARY.table(), **options)


def test_plain_folds_have_the_published_sizes_and_shares():
    y, task = np.repeat([1, 0], [342, 549]), Binary(("0", "1"))
    assert [len(fold.valid) for fold in plain_folds(task, y, 5, 42, stratified=False)] == [179, 178, 178, 178, 178]
    assert {round(y[fold.valid].mean(), 4) for fold in plain_folds(task, y, 3, 42, stratified=True)} == {0.3838}


def test_the_fold_table_follows_the_rarest_class():
    run = screen(World(3, "multiclass", 600, 0.1, 1).table())
    table, rare = fold_table(run.dataset, run.split, Settings()), run.dataset.frame.y == "high"
    assert table.label == "high"
    assert [row.valid_mean for row in table.folds] == [rare[fold.valid].mean() for fold in run.split.folds]
    assert np.ptp([row.valid_mean for row in table.stratified]) < np.ptp([row.valid_mean for row in table.plain])


def test_a_tree_on_embarked_alone_has_the_published_accuracy_in_each_fold(real):
    passengers = pd.read_csv(real("titanic.csv")).fillna({"Embarked": "C"})
    frame, y, task = passengers[["Embarked"]].astype("category"), passengers.Survived.to_numpy(), Binary(("0", "1"))
    dataset, folds = (
        Dataset(frame, y, "Survived", task, (Column("Embarked", "category"),)),
        plain_folds(task, y, 3, 42, True),
    )
    with ThreadPoolExecutor(1) as executor:
        trial = compare([Candidate("tree", Estimator(DecisionTreeClassifier(), "trees"))], dataset, folds, executor, 0)[
            "tree"
        ]
    accuracy = [((fit.valid[:, 0] > 0) == y[fold.valid]).mean() for fit, fold in zip(trial.fits, folds, strict=True)]
    assert accuracy == pytest.approx([0.6498, 0.6195, 0.6465], abs=5e-5)


def panel(heads, periods, trend=0.0):
    random, rows = np.random.default_rng(0), len(heads) * len(periods)
    own = random.normal(0, 0.4, len(heads)).repeat(len(periods))
    frame = pd.DataFrame({"k": np.repeat(heads, len(periods)), "t": np.tile(periods, len(heads))})
    frame = frame.assign(x=random.normal(size=rows).round(3))
    return frame.assign(y=(frame.x + own + trend * frame.t + random.normal(size=rows)).round(3))


def test_unevenly_numbered_people_with_a_row_for_each_wave_are_kept_whole():
    heads = np.unique(np.random.default_rng(0).lognormal(7, 1, 200).astype(int))
    assert screen(panel(heads, range(8))).split.group == "k"


def test_a_repeated_column_that_is_just_called_id_is_an_entity():
    frame = panel(range(100), range(20)).drop(columns="t").rename(columns={"k": "ID"})
    assert screen(frame.assign(y=frame.x + np.random.default_rng(1).normal(size=2000))).split.group == "ID"


def test_a_grid_of_two_settings_has_no_entity():
    frame = panel(range(40), range(10))
    assert screen(frame.assign(y=frame.y + frame.k / 5)).split.scheme == "kfold"


def test_a_year_with_one_row_for_each_place_dates_the_rows():
    frame = panel([f"land {chr(65 + n // 9)}{chr(97 + n % 9)}" for n in range(50)], range(1950, 2010, 5), trend=0.05)
    split = screen(frame.rename(columns={"k": "country", "t": "year"})).split
    assert (split.scheme, split.time, split.group) == ("time", "year", None)


def test_serial_numbers_of_several_shapes_are_never_shown():
    numbers = np.random.default_rng(0).integers(10_000, 99_999, 400)
    tickets = [f"{['', 'PC ', 'A/5 ', 'S.O. '][n % 4]}{n}" for n in numbers]
    frame = BINARY.table().assign(slip=np.random.default_rng(1).choice(tickets, 1000))
    assert not screen(frame).dataset.column("slip").showable


def test_rows_of_one_person_stay_together_although_no_column_names_them():
    random, person = np.random.default_rng(0), np.arange(1500) // 5
    traits = {"age": random.integers(18, 80, 300), "pay": random.lognormal(6, 1, 300), "cm": random.normal(170, 9, 300)}
    frame = pd.DataFrame(traits).round(1).iloc[person].assign(x=random.normal(size=1500))
    frame = frame.assign(y=frame.x + random.normal(size=300)[person]).reset_index(drop=True)
    run = screen(frame)
    assert not straddles(pd.Series(person), cuts(run.split))
    assert [(set(f.columns), f.values["rows"]) for f in run.findings] == [(set(traits), 1500)]
    assert len(run.dataset.features) == 4
    alone = frame.assign(**{name: random.permutation(frame[name]) for name in traits})
    assert len(np.unique(screen(alone).split.units)) == 1500


@pytest.mark.parametrize(("labels", "is_sorted"), [("ash elm oak", True), ("Jan Feb Mar", False)])
def test_a_file_in_the_order_of_a_label_is_merely_sorted(labels, is_sorted):
    frame = NUMBER.table(900).assign(label=np.repeat(labels.split(), 300))
    (finding,) = screen(frame.assign(y=frame.y + frame.y.std() * (np.arange(900) // 300))).findings
    assert finding.values == {"kind": "row_order", "sorted": is_sorted}
