"""The models' scores side by side, and what they suggest trying next."""

from collections.abc import Iterator

import numpy as np

from reportgen.analysis.models import Contest
from reportgen.analysis.models.comparison import training_sample
from reportgen.results.explanation import Explanation
from reportgen.results.report import Advice, FoldScore, ModelScores
from reportgen.tasks import METRICS, Scored
from reportgen.uncertainty import Blocks


def model_scores(contest: Contest) -> tuple[ModelScores, ...]:
    scores = contest.dataset.task.scores
    return tuple(ModelScores(n, scores(contest.held_out(n)), contest.lead(contest.chosen, n)) for n in contest.names)


def fold_scores(contest: Contest) -> tuple[FoldScore, ...]:
    """The chosen model on each fold's training rows beside its validation rows."""
    dataset = contest.dataset

    def score(rows: np.ndarray, raw: np.ndarray) -> float | None:
        scored = Scored(dataset.y[rows], dataset.task.unlink(raw), Blocks(np.zeros(len(rows))))
        value = METRICS[contest.metric].replicates(scored)[0]
        return float(value) if np.isfinite(value) and len(rows) > 1 else None

    return tuple(
        FoldScore(
            score(fold.train[training_sample(fold)], contest.fold_raw(contest.chosen, number, "train")),
            score(fold.valid, contest.fold_raw(contest.chosen, number)),
        )
        for number, fold in enumerate(contest.folds)
    )


def advise(contest: Contest, models: tuple[ModelScores, ...], explanation: Explanation) -> Iterator[Advice]:
    dataset, drivers = contest.dataset, explanation.drivers
    by_name = {model.name: model for model in models}
    skill = by_name[contest.chosen].cv[dataset.task.skill]
    if skill and skill.high - skill.low > 0.04:
        yield Advice("more_rows", values={"rows": len(contest.positions), "width": skill.high - skill.low})
    for driver in drivers[:5]:
        column = dataset.column(driver.column)
        if driver.share.value > 0.05 and (gaps := dataset.frame[column.name].isna().mean()) > 0.05:
            yield Advice("fill_gaps", (column.name,), {"share": float(gaps)})
            break
    # A tie may only mean a wide range. Advice needs the gap itself to be small.
    near = {m.name for m in models if m.tied and m.behind.high < 0.1 * by_name["baseline"].behind.value}
    if contest.chosen != "linear" and "linear" in near:
        yield Advice("simple_model")
    if near & {"linear", "splines"} and near & {"forest", "boosting"} and skill and skill.value < 0.9:
        yield Advice("new_information")
    elif {"boosting", "linear"} <= set(by_name) and by_name["boosting"].behind.high < by_name["linear"].behind.low:
        yield Advice("tune")
    enough = int(np.searchsorted(np.cumsum([driver.share.value for driver in drivers]), 0.9)) + 1
    if len(drivers) >= 8 and enough <= 0.7 * len(drivers):
        yield Advice("fewer_columns", values={"enough": enough, "columns": len(drivers)})
