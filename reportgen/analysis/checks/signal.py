"""Whether the model beats guessing, and whether there are enough rows to tell."""

import numpy as np
import pandas as pd

from reportgen.analysis.checks.evidence import Evidence, Outcome
from reportgen.analysis.validation.counting import ranked
from reportgen.findings import Finding, Severity
from reportgen.tasks import Scored, Task
from reportgen.uncertainty import plain_range, ratio

#: Folds share training rows and the best of several models is judged, so a 95% range would pass too many.
FOLD_LEVEL = 0.998
#: A skill this close to chance is of little use, however certain.
SLIGHT = {"roc_auc": 0.07, "r2": 0.03}
TOO_WIDE = {"roc_auc": 0.25, "r2": 0.5}
#: The model's misses, as a share of those of the plain guess.
SLIGHT_LEAD, CLEAR_LEAD = 0.98, 0.8
FEWEST_ROWS, FEWEST_OF_AN_OUTCOME = 100, 30


def check_signal(evidence: Evidence) -> Outcome:
    task, contest = evidence.dataset.task, evidence.contest
    values = {"metric": task.skill, "chance": task.chance, "folds": evidence.fold_skill, "test": evidence.test_skill}
    # A fold of one row has no order, and what one row's absence does to a model never flatters it.
    parts = np.zeros_like(contest.fold_of) if evidence.split.scheme == "loo" else contest.fold_of
    in_folds = _beats(task, evidence.held_out, contest.held_out("baseline").predicted, parts, FOLD_LEVEL)
    fault = _fault(evidence, in_folds)
    if fault is None:
        return Outcome(values)
    severity: Severity = "warning" if fault in ("slight", "fell", "single") else "critical"
    return Outcome(values, (Finding("no_signal", severity, (), {"kind": fault, **values}),))


def _fault(evidence: Evidence, in_folds: bool) -> str | None:
    task, split, test, folds = evidence.dataset.task, evidence.split, evidence.test_skill, evidence.fold_skill
    guess = evidence.dataset.y[split.train].mean()

    def on_test(level: float) -> bool:
        guesses = np.full((len(split.test), 1), guess)
        return _beats(task, evidence.test, guesses, np.zeros(len(guesses), int), level)

    if not in_folds and not (test and test.low > task.chance and on_test(FOLD_LEVEL)):
        return "folds" if evidence.dataset.features or evidence.settings.predictions else "no_columns"
    if test is None or folds is None:
        return None
    if max(test.low, folds.value) <= task.chance:  # it may still beat a guess that time has overtaken
        return "folds"
    # Few test rows excuse an unclear score, unless they are the only ones like those that the model will meet.
    decisive = split.scheme == "time" or test.high < folds.low
    if test.high < task.chance or (decisive and test.low <= task.chance and not on_test(0.95)):
        return "test"
    if test.high < folds.low and test.value - task.chance < (folds.value - task.chance) / 2:
        return "fell"
    if max(test.low, folds.value) < task.chance + SLIGHT[task.skill]:
        return "slight"
    return None if len(task.classes) == 2 or _answers_better(evidence) else "single"


def _answers_better(evidence: Evidence) -> bool:
    """Page 1 sets its answers beside the commonest class or the middle value. Good chances may not beat those."""
    own, guessed = _misses(evidence, evidence.held_out)
    in_folds = plain_range(evidence.held_out.blocks.mean(1.0 * guessed - own))
    own, guessed = _misses(evidence, evidence.test)
    return bool(in_folds.low > 0 and own.sum() < SLIGHT_LEAD * guessed.sum())


def _misses(evidence: Evidence, scored: Scored) -> tuple[np.ndarray, np.ndarray]:
    """How far each of the model's answers is off, and how far the plain guess."""
    known = evidence.held_out.y
    if evidence.dataset.task.classes:
        return scored.predicted.argmax(axis=1) != scored.y, np.bincount(known).argmax() != scored.y
    return np.abs(scored.predicted[:, 0] - scored.y), np.abs(np.median(known) - scored.y)


def _beats(task: Task, scored: Scored, guesses: np.ndarray, parts: np.ndarray, level: float) -> bool:
    """Whether the model puts each part's rows in the right order, beyond noise.

    Order within a part is immune to outliers, and to the folds' different base rates. A number must also be
    missed by less than guessing misses it.
    """
    ranks = pd.DataFrame(scored.predicted).groupby(parts).rank()
    order = (ranks / ranks.groupby(parts).transform("mean") - 1).to_numpy()
    truth = ranked(task.outcomes(scored.y))
    truth = truth - (pd.DataFrame(truth).groupby(parts).transform("mean").to_numpy())
    agreement = plain_range(scored.blocks.mean((order * truth).sum(axis=1)), level)
    if task.classes:
        return agreement.low > 0
    gain = plain_range(scored.blocks.mean(task.loss(scored.y, guesses) - task.loss(scored.y, scored.predicted)), level)
    return gain.low > 0 or (agreement.low > 0 and gain.value > 0)


def _only_extremes_are_unsure(evidence: Evidence) -> bool:
    """A few huge values can leave R squared in doubt, while many rows settle the average error."""
    test = evidence.test
    if evidence.dataset.task.classes or test.blocks.units < FEWEST_ROWS:
        return False
    own, guessed = (test.blocks.mean(misses) for misses in _misses(evidence, test))
    return plain_range(ratio(own, guessed)).high < CLEAR_LEAD


def check_size(evidence: Evidence) -> Outcome:
    dataset, split, task, test = evidence.dataset, evidence.split, evidence.dataset.task, evidence.test_skill
    values = {"rows": len(split.train) + len(split.test), "test_rows": len(split.test), "metric": task.skill}
    values |= {"test": test, "entities": evidence.test.blocks.units if split.group else None}
    rarest = FEWEST_OF_AN_OUTCOME
    if task.classes:
        counts = np.bincount(dataset.y[np.append(split.train, split.test)], minlength=len(task.classes))
        rarest = int(counts.min())
        values |= {"label": task.classes[counts.argmin()], "label_rows": rarest}

    def flagged(kind: str, severity: Severity = "warning") -> Outcome:
        return Outcome(values, (Finding("few_rows", severity, (), {"kind": kind, **values}),))

    if test is None:
        return flagged("one_outcome")
    if len(dataset.y) < FEWEST_ROWS:
        return flagged("rows")
    if rarest < FEWEST_OF_AN_OUTCOME and task.outputs == 1:
        return flagged("outcome")
    folds = evidence.fold_skill
    unproven = test.low <= task.chance and folds is not None and task.chance < folds.low <= test.high
    if test.high - test.low > TOO_WIDE[task.skill] or unproven:
        return flagged("extremes", "info") if _only_extremes_are_unsure(evidence) else flagged("range")
    return flagged("outcome", "info") if rarest < FEWEST_OF_AN_OUTCOME else Outcome(values)
