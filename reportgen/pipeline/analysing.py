"""Stage two: from the loaded tables to one target's results."""

from collections import Counter
from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import dataclass, replace

import numpy as np

from reportgen.analysis import checks, evaluation, rates
from reportgen.analysis.explanation import explain, held_out_shap
from reportgen.analysis.models import Contest, Ensemble, Refit
from reportgen.analysis.models.ensemble import FinalFit
from reportgen.analysis.profile import profile
from reportgen.analysis.scoring import ROWS_EXPLAINED_EXACTLY, RowScores, score_rows
from reportgen.analysis.segments import find_segments
from reportgen.analysis.validation import fold_table
from reportgen.pipeline.design import Design, design_for
from reportgen.pipeline.loading import Loaded
from reportgen.pipeline.modelling import Modelled, model
from reportgen.pipeline.provenance import provenance
from reportgen.results.report import Ledger, Listing, Question, Results
from reportgen.studies import Context, run_studies
from reportgen.tasks import Scored
from reportgen.tasks.outlook import Audience

Progress = Callable[[str], None]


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


def analyse(loaded: Loaded, target: str, executor: Executor, progress: Progress) -> Analysis:
    progress("check")
    settings, design = loaded.settings, design_for(loaded, target)
    settings = replace(settings, by=rates.check_group_columns(design.dataset, settings.by))
    progress("fit")
    modelled = model(design, settings, executor)
    progress("explain")
    already = _already(loaded)
    audience = Audience(max(int((~already).sum()), 1) if loaded.score else len(design.dataset.y))
    results = _results(replace(loaded, settings=settings), design, modelled, audience, executor, progress)
    final = FinalFit(Refit.of(modelled.contest, settings.seed), design.dataset)
    analysis = Analysis(results, design, modelled.contest, modelled.test, final)
    if loaded.score is None or modelled.tested is None:
        return analysis
    if not results.usable:
        return replace(analysis, results=replace(results, listing=Listing(len(already), written=False)))
    progress("score")
    scores = score_rows(loaded.score.frame, already, modelled.contest, modelled.tested, final, settings.seed, executor)
    explained = min(len(already), ROWS_EXPLAINED_EXACTLY)
    listing = Listing(len(already), True, int(scores.held_out.sum()), int(already.sum()), explained)
    audience = replace(audience, scores=scores.score[scores.order[: (~already).sum()]])
    held_out = modelled.contest.held_out(modelled.contest.chosen)
    performance = design.dataset.task.performance(modelled.test, held_out, settings, audience)
    results = replace(results, listing=listing, performance=performance)
    return replace(analysis, results=results, row_scores=scores, already=already)


def _results(
    loaded: Loaded, design: Design, modelled: Modelled, audience: Audience, executor: Executor, progress: Progress
) -> Results:
    settings, dataset, split, task = loaded.settings, design.dataset, design.split, design.dataset.task
    contest, test, models = modelled.contest, modelled.test, evaluation.model_scores(modelled.contest)
    explanation = explain(contest, held_out_shap(contest, settings.seed, executor)) if modelled.tested else None
    shares = {driver.column: driver.share.value for driver in explanation.drivers} if explanation else {}
    findings = design.findings + modelled.findings
    findings += checks.check_listed_rows(loaded.score.frame, dataset, split, shares) if loaded.score else ()
    review = checks.review(dataset, split, contest, test, shares, findings, settings, executor)
    ranked = rates.rank_columns(dataset, split)
    leading = tuple(dict.fromkeys([*shares, *ranked, *(column.name for column in dataset.features)]))
    shown, outputs = [name for name in leading if name in ranked], task.classes[-task.outputs :]
    progress("study")
    return Results(
        question=Question(
            dataset.target, task.name, design.labelled.task_reason, task.classes, outputs, contest.metric, task.skill
        ),
        rows=_ledger(loaded, design, contest, modelled.tested),
        columns=dataset.columns,
        decisions=loaded.table.decisions,
        related=loaded.linked.summary if loaded.linked else None,
        validation=fold_table(dataset, split, settings),
        models=models,
        chosen=contest.chosen,
        weights=contest.blend_for("blend").weights if "blend" in contest.names else {},
        fold_scores=evaluation.fold_scores(contest),
        test=task.scores(test),
        performance=task.performance(test, contest.held_out(contest.chosen), settings, audience),
        explanation=explanation,
        profile=profile(dataset, split, rates.target_rates(dataset, split, ranked, shown), shown),
        segments=find_segments(dataset, split, shown),
        groups=tuple(rates.by_group(dataset, split, name, test) for name in settings.by),
        advice=tuple(evaluation.advise(contest, models, explanation)) if explanation else (),
        findings=review.findings,
        checks=review.checks,
        studies=run_studies(Context(contest, leading, settings, executor)),
        provenance=provenance(loaded, dataset.columns),
        tuning=modelled.tuning,
    )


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
