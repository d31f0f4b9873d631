"""Whether the model holds on new rows: overfitting, calibration, and test rows unlike the training rows."""

import numpy as np

from reportgen.analysis.checks.evidence import Evidence, Outcome, not_applicable
from reportgen.analysis.drift import LARGE_SIZE, Contrast, find_shifts, snapshot
from reportgen.analysis.models.comparison import training_sample
from reportgen.findings import Finding, Severity
from reportgen.tasks import METRICS, Scored
from reportgen.tasks.classification import calibration
from reportgen.tasks.regression import PROMISED_COVERAGE, prediction_range
from reportgen.uncertainty import Blocks, sample_of, share_range

WIDE_GAP = {"roc_auc": 0.1, "r2": 0.2}
#: How far stated chances, or a range's coverage, may be off before that is mentioned and before it is a warning.
CHANCES_OFF, COVERAGE_OFF = (0.04, 0.1), (0.1, 0.25)
FEWEST_TO_COMPARE = 40
COMPARED_ROWS, COMPARED_COLUMNS = 20_000, 25
#: A population stability index, and the share of the explanation from which a column's shift matters.
NOTABLE_SIZE, NOTABLE_SHARE = 0.1, 0.05


def check_overfitting(evidence: Evidence) -> Outcome:
    contest, task, folds = evidence.contest, evidence.dataset.task, evidence.fold_skill
    if evidence.settings.predictions:
        return not_applicable("own_predictions")
    numbers = range(len(contest.folds))[-5:]
    rows = np.concatenate([contest.folds[n].train[training_sample(contest.folds[n])] for n in numbers])
    raw = np.concatenate([contest.fold_raw(contest.chosen, n, "train") for n in numbers])
    seen = Scored(evidence.dataset.y[rows], task.unlink(raw), Blocks(np.zeros(len(rows))))
    train = float(METRICS[task.skill].replicates(seen)[0])
    if folds is None or not np.isfinite(train):
        return not_applicable("too_few")
    values = {"metric": task.skill, "train": train, "folds": folds}
    wide = train - folds.value > WIDE_GAP[task.skill] and train > folds.high
    return Outcome(values, (Finding("overfitting", "info", (), values),) if wide else ())


def check_calibration(evidence: Evidence) -> Outcome:
    if len(evidence.test.y) < FEWEST_TO_COMPARE:
        return not_applicable("too_few")
    return evidence.dataset.task.pick(_check_chances, _check_ranges)(evidence)


def _check_chances(evidence: Evidence) -> Outcome:
    test = evidence.test
    one_chance = test.predicted.shape[1] == 1
    happened = test.y if one_chance else test.predicted.argmax(axis=1) == test.y
    points = calibration(test.predicted.max(axis=1), happened, test.blocks)
    stated, rows = np.array([(point.stated, point.rows) for point in points]).T
    seen, low, high = np.array([(point.observed.value, point.observed.low, point.observed.high) for point in points]).T
    off = float(np.average(np.abs(stated - seen), weights=rows))
    beyond_noise = float(np.average(np.abs(stated - np.clip(stated, low, high)), weights=rows))
    values = {"kind": "chances", "off": off}
    return _graded(values, off if beyond_noise > 0.015 else 0, CHANCES_OFF)


def _check_ranges(evidence: Evidence) -> Outcome:
    test = evidence.test
    low, high = prediction_range(evidence.held_out, test.predicted[:, 0])
    coverage = share_range(test.blocks.mean((low <= test.y) & (test.y <= high)), test.blocks.units)
    values = {"kind": "ranges", "promised": PROMISED_COVERAGE, "coverage": coverage}
    return _graded(values, PROMISED_COVERAGE - coverage.value if coverage.high < PROMISED_COVERAGE else 0, COVERAGE_OFF)


def _graded(values: dict[str, object], off: float, limits: tuple[float, float]) -> Outcome:
    severity: Severity = "warning" if off >= limits[1] else "info"
    return Outcome(values, (Finding("poor_calibration", severity, (), values),) if off >= limits[0] else ())


def check_likeness(evidence: Evidence) -> Outcome:
    """Under a forward split a difference is expected, and the score already bears it. So only a test file warns."""
    dataset, split, shares = evidence.dataset, evidence.split, evidence.shares
    if len(split.test) < FEWEST_TO_COMPARE:
        return not_applicable("too_few")
    leading = sorted(dataset.features, key=lambda column: -shares.get(column.name, 0))[:COMPARED_COLUMNS]
    columns = [dataset.column(dataset.target), *leading]
    frame = dataset.frame[[column.name for column in columns]]
    train, test = (sample_of(rows, COMPARED_ROWS, 0) for rows in (split.train, split.test))
    before = [snapshot(frame[column.name].iloc[train], column) for column in columns]
    units = None if split.scheme == "time" and not split.group else split.units[test]
    shifts = find_shifts([Contrast(frame.iloc[test], before, units=units)], columns, dataset.target)
    shifts = tuple(shift for shift in shifts if shift.size >= NOTABLE_SIZE)
    values = {"compared": len(columns), "forward": split.scheme == "time"}
    if not shifts:
        return Outcome(values)
    matters = any(s.size >= LARGE_SIZE and shares.get(s.column, 1) >= NOTABLE_SHARE for s in shifts)
    severity: Severity = "warning" if matters and dataset.given_test is not None and not values["forward"] else "info"
    return Outcome(values, (Finding("test_unlike_training", severity, tuple(s.column for s in shifts), values),))
