"""Stage two: from the loaded tables to one target's results."""

from collections import Counter
from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import dataclass, replace

import numpy as np

from reportgen.analysis import checks, evaluation, rates
from reportgen.analysis.building import with_built_features
from reportgen.analysis.dataset import Dataset, Split
from reportgen.analysis.explanation import explain, held_out_shap
from reportgen.analysis.features import Preparation
from reportgen.analysis.models import Contest, Ensemble, Refit, Rows, candidates_for, compare, contest_of, for_test_rows
from reportgen.analysis.models.contest import OWN
from reportgen.analysis.models.ensemble import FinalFit
from reportgen.analysis.own_predictions import as_trial, own_predictions
from reportgen.analysis.profile import profile
from reportgen.analysis.scoring import ROWS_EXPLAINED_EXACTLY, RowScores, score_rows
from reportgen.analysis.segments import find_segments
from reportgen.analysis.target import Labelled, label_rows
from reportgen.analysis.tuning import tune
from reportgen.analysis.validation import choose_split, fold_table
from reportgen.errors import InputError
from reportgen.findings import Finding
from reportgen.pipeline.loading import Loaded, require_columns
from reportgen.pipeline.provenance import provenance
from reportgen.results.report import Ledger, Listing, Question, Results
from reportgen.results.studies import Tuning
from reportgen.studies import Context, run_studies
from reportgen.tasks import Scored
from reportgen.uncertainty import Blocks
from reportgen.workers import give_back_memory

Progress = Callable[[str], None]


@dataclass(frozen=True)
class Design:
    """What is settled before any model: the labelled rows, their split, and the columns that may be used."""

    labelled: Labelled
    dataset: Dataset
    split: Split
    findings: tuple[Finding, ...]


@dataclass(frozen=True)
class Analysis:
    """The results, and beside them what holds rows or models."""

    results: Results
    design: Design
    contest: Contest
    test: Scored
    final: FinalFit
    row_scores: RowScores | None = None
    already: np.ndarray | None = None


def design_for(loaded: Loaded, target: str) -> Design:
    settings, (frame, given_test) = loaded.settings, loaded.labelled_rows()
    if loaded.test and target not in loaded.test.frame:
        raise InputError(f"The --test file has no column {target!r}. To rank rows without a target, use --score.")
    labelled = label_rows(frame, loaded.table.columns, target, settings, given_test)
    dataset, split, about_split = choose_split(labelled.dataset, settings)
    dataset, leaks = checks.find_leaks(dataset, split, settings)
    if not dataset.features and not settings.predictions and not leaks:
        raise InputError(
            f"No column is left to predict {target!r} from: the others are identifiers, constant, empty or dropped. "
            "Add columns, or name one with --keep. `reportgen inspect FILE` shows how each was read."
        )
    for option, table in (("--test", loaded.test), ("--score", loaded.score)):
        if table:
            require_columns(table.frame, list(dataset.features), f"The {option} file")
    return Design(labelled, dataset, split, (*labelled.findings, *about_split, *leaks, *loaded.findings))


def analyse(loaded: Loaded, target: str, executor: Executor, progress: Progress) -> Analysis:
    progress("check")
    settings, design = loaded.settings, design_for(loaded, target)
    dataset, split, task, findings = design.dataset, design.split, design.dataset.task, design.findings
    group_columns = rates.check_group_columns(dataset, settings.by)
    own, own_form = own_predictions(dataset, split, settings.predictions) if settings.predictions else (None, None)

    progress("fit")
    give_back_memory()
    contest, tuning = _contest(loaded, design, own, executor)
    give_back_memory()
    held_out, models = contest.held_out(contest.chosen), evaluation.model_scores(contest)
    tested = for_test_rows(contest, settings.seed, executor) if own is None else None
    predicted = tested.predict(dataset.frame, split.test, executor) if tested else np.asarray(own)[split.test]
    test = Scored(dataset.y[split.test], predicted, Blocks(split.units[split.test]))
    if own_form:
        findings += (Finding("own_predictions", "warning", (str(settings.predictions),), {"form": own_form}),)

    progress("explain")
    explanation = explain(contest, held_out_shap(contest, settings.seed, executor)) if tested else None
    shares = {driver.column: driver.share.value for driver in explanation.drivers} if explanation else {}
    review = checks.review(dataset, split, contest, test, shares, findings, settings, executor)
    ranked = rates.rank_columns(dataset, split)
    leading = tuple(dict.fromkeys([*shares, *ranked, *(column.name for column in dataset.features)]))
    shown = [name for name in leading if name in ranked]
    already = _already(loaded)

    progress("study")
    results = Results(
        question=Question(
            target,
            task.name,
            design.labelled.task_reason,
            task.classes,
            task.classes[-task.outputs :],
            contest.metric,
            task.skill,
        ),
        rows=_ledger(loaded, design, contest, tested),
        columns=dataset.columns,
        decisions=loaded.table.decisions,
        related=loaded.linked.summary if loaded.linked else None,
        validation=fold_table(dataset, split, settings),
        models=models,
        chosen=contest.chosen,
        weights=contest.blend_for("blend").weights if "blend" in contest.names else {},
        fold_scores=evaluation.fold_scores(contest),
        test=task.scores(test),
        performance=task.performance(
            test, held_out, settings, max(int((~already).sum()), 1) if loaded.score else len(dataset.y)
        ),
        explanation=explanation,
        profile=profile(dataset, split, rates.target_rates(dataset, split, ranked), shown),
        segments=find_segments(dataset, split, shown),
        groups=tuple(rates.by_group(dataset, split, name, test) for name in group_columns),
        advice=tuple(evaluation.advise(contest, models, explanation)) if explanation else (),
        findings=review.findings,
        checks=review.checks,
        studies=run_studies(Context(contest, leading, settings, executor)),
        provenance=provenance(loaded, dataset.columns),
        tuning=tuning,
    )
    analysis = Analysis(results, design, contest, test, FinalFit(Refit.of(contest, settings.seed), dataset))
    if loaded.score is None or tested is None:
        return analysis
    if not results.usable:
        return replace(analysis, results=replace(results, listing=Listing(len(already), written=False)))
    progress("score")
    scores = score_rows(loaded.score.frame, already, contest, tested, analysis.final, settings.seed, executor)
    listing = Listing(
        len(already), True, int(scores.held_out.sum()), int(already.sum()), min(len(already), ROWS_EXPLAINED_EXACTLY)
    )
    return replace(analysis, results=replace(results, listing=listing), row_scores=scores, already=already)


def _contest(
    loaded: Loaded, design: Design, own: np.ndarray | None, executor: Executor
) -> tuple[Contest, Tuning | None]:
    settings, dataset, split = loaded.settings, design.dataset, design.split
    rows = Rows.of(dataset, split.folds)
    preparation = with_built_features(
        Preparation.from_settings(settings), dataset, split, rows, settings.seed, executor
    )
    trials = compare(candidates_for(settings, preparation), dataset, split.folds, executor, settings.seed, rows)
    contest = contest_of(trials, dataset, split, rows, settings)
    contest, tuning = tune(contest, settings, executor) if settings.tune else (contest, None)
    if own is not None:
        trials = contest.trials | {OWN: as_trial(trials["baseline"], dataset.task.link(own))}
        contest = contest_of(trials, dataset, split, rows, settings)
    return contest, tuning


def _already(loaded: Loaded) -> np.ndarray:
    """The rows of the --score file that have done what the target asks about."""
    if loaded.score is None:
        return np.zeros(0, bool)
    return loaded.linked.already(loaded.score.frame) if loaded.linked else np.zeros(len(loaded.score.frame), bool)


def _ledger(loaded: Loaded, design: Design, contest: Contest, tested: Ensemble | None) -> Ledger:
    tables, split = [table for table in (loaded.table, loaded.test) if table], design.split
    left_out = sum((Counter(table.left_out) for table in tables), Counter(design.labelled.left_out))
    left_out += Counter(outside_split=len(design.dataset.y) - len(split.train) - len(split.test))
    return Ledger(
        read=sum(table.rows_read for table in tables),
        train=len(split.train),
        test=len(split.test),
        left_out=dict(left_out),
        compared=len(contest.rows.positions),
        fitted=tested.rows_fitted if tested else len(split.train),
    )
