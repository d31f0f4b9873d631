"""Second looks that need a model: without the leading column, and on folds that ignore the entities."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from reportgen.analysis.checks.evidence import Evidence, Outcome, not_applicable
from reportgen.analysis.dataset import Dataset, affordable
from reportgen.analysis.models import Boosting, Candidate, Refit, compare
from reportgen.analysis.validation.counting import part_of
from reportgen.analysis.validation.entities import entity_numbers
from reportgen.analysis.validation.folds import UnfitSplitError, covered, refold, strata_of
from reportgen.analysis.validation.layout import Layout
from reportgen.analysis.validation.outcome_dates import DOUBTFUL
from reportgen.columns import leave_out
from reportgen.findings import Finding
from reportgen.results.estimate import Estimate
from reportgen.tasks import Scored
from reportgen.uncertainty import Blocks, sample_of

#: A driver dominates with the first share of the explanation, or with the second if it is well ahead of the next.
DOMINANT, LEADING, WELL_AHEAD = 0.4, 0.25, 1.5
REFIT_ROWS, REFIT_CELLS, SCORED_ROWS = 30_000, 1_500_000, 30_000
FLATTERY_ROWS, FLATTERY_CELLS = 5_000, 150_000
#: Quick, and flexible enough to recognise an entity.
MEMORISER = Boosting(rounds=30, parameters=(("learning_rate", 0.25), ("num_leaves", 31), ("min_data_in_leaf", 5)))


def check_dominance(evidence: Evidence, doubted: Collection[str]) -> Outcome:
    """`doubted` columns have a finding of their own, which gives the score without them."""
    if evidence.settings.predictions or not evidence.shares:
        return not_applicable("own_predictions" if evidence.settings.predictions else "no_signal")
    name, share = next(iter(evidence.shares.items()))
    runner_up = [*evidence.shares.values(), 0][1]
    values = {"column": name, "share": share}
    if share < DOMINANT and share < max(LEADING, WELL_AHEAD * runner_up):
        return Outcome(values)
    if name in doubted:
        return Outcome(values, (Finding("dominant_driver", "info", (name,), {"share": share, "in_doubt": True}),))
    found = [Finding("dominant_driver", "info", (name,), {"share": share, **score_without(evidence, [name])})]
    if evidence.dataset.column(name).kind == "text" and (leak := _telling_words(evidence, name)):
        found.append(leak)
    return Outcome(values, tuple(found))


def score_without(evidence: Evidence, names: Collection[str]) -> dict[str, object]:
    """The chosen model's test score with and without these columns. On a large table both come from one sample."""
    rows, features = _refit_rows(evidence), [column.name for column in evidence.dataset.features]
    sampled = len(rows) < len(evidence.split.train)
    return {
        "metric": evidence.dataset.task.skill,
        "sampled": sampled,
        "with": _refitted(evidence, features) if sampled else evidence.test_skill,
        "without": _refitted(evidence, [name for name in features if name not in names]),
    }


def _telling_words(evidence: Evidence, name: str) -> Finding | None:
    """Counting cannot see a word that names the outcome, so leading text gets a model of its own."""
    dataset, folds = _only(evidence.dataset, [name]), evidence.split.folds[-1:]
    trial = compare([Candidate("text", MEMORISER)], dataset, folds, evidence.executor, evidence.settings.seed)["text"]
    alone = evidence.skill(
        trial.scored(dataset, Blocks(evidence.split.units[trial.rows]), evidence.split.periods(trial.folds))
    )
    if alone is None or alone.value < DOUBTFUL:
        return None
    values = {"kind": "strong", "certain": False, "dropped": False, "against": (), "strength": alone.value}
    return Finding("leak", "warning", (name,), {**values, "metric": dataset.task.skill})


def _only(dataset: Dataset, names: Collection[str]) -> Dataset:
    others = [column.name for column in dataset.features if column.name not in names]
    return replace(dataset, columns=leave_out(dataset.columns, others, "dropped"))


def _sample(dataset: Dataset, rows: np.ndarray, units: np.ndarray, most_rows: int, most_cells: int) -> np.ndarray:
    most = affordable(min(most_cells // max(len(dataset.features), 1), most_rows), dataset.task)
    most = max(most, most_rows // 5)
    if len(rows) <= most:
        return rows
    layout = Layout(np.unique(units, return_inverse=True)[1], strata_of(replace(dataset, y=dataset.y[rows]), "kfold"))
    return rows[layout.sample(np.arange(len(rows)), most, np.random.default_rng(0).permutation(len(rows)))]


def _refit_rows(evidence: Evidence) -> np.ndarray:
    rows = evidence.split.train if len(evidence.split.train) <= REFIT_ROWS else covered(evidence.split)
    return _sample(evidence.dataset, rows, np.random.default_rng(0).permutation(len(rows)), REFIT_ROWS, REFIT_CELLS)


def _refitted(evidence: Evidence, names: list[str]) -> Estimate | None:
    if not names:
        return None
    dataset, split = _only(evidence.dataset, names), evidence.split
    model = Refit.of(evidence.contest, evidence.settings.seed).fit(dataset, _refit_rows(evidence), evidence.executor)
    rows = sample_of(split.test, SCORED_ROWS, 0)
    predicted = model.predict(dataset.frame, rows, evidence.executor)
    return evidence.skill(Scored(dataset.y[rows], predicted, Blocks(split.units[rows])))


def flattery(evidence: Evidence, entity: str) -> dict[str, object]:
    """One quick model on the same training rows, with folds by entity and with random folds."""
    rows = covered(evidence.split)
    units = entity_numbers(evidence.dataset.frame[entity].iloc[rows])
    units = np.random.default_rng(0).permutation(units.max() + 1)[units]
    drawn = _sample(evidence.dataset, rows, units, FLATTERY_ROWS, FLATTERY_CELLS)
    dataset, units, every = part_of(evidence.dataset, drawn), units[rows.searchsorted(drawn)], np.arange(len(drawn))
    # Whoever overlooks the entities also takes their column for an ordinary one.
    unaware = tuple(replace(c, reason=None) if c.reason == "entity" and c.kind != "id" else c for c in dataset.columns)
    scores: dict[str, object] = {"metric": dataset.task.skill}
    for name, seen, ties in (("by_entity", dataset, units), ("at_random", replace(dataset, columns=unaware), every)):
        try:
            folds = refold(seen, replace(evidence.split, scheme="group", units=ties), every, 3, evidence.settings.seed)
        except UnfitSplitError:
            return {}
        trial = compare([Candidate(name, MEMORISER)], seen, folds, evidence.executor, evidence.settings.seed)[name]
        scores[name] = evidence.skill(trial.scored(seen, Blocks(units[trial.rows])))
    return scores if all(scores.values()) else {}
