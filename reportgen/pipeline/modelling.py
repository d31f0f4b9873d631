"""Compare the models for one target, and score the chosen one on the test rows."""

from concurrent.futures import Executor
from dataclasses import dataclass

import numpy as np

from reportgen.analysis.building import with_built_features
from reportgen.analysis.features import Preparation
from reportgen.analysis.models import Contest, Ensemble, Rows, candidates_for, contest_of, for_test_rows, run_contest
from reportgen.analysis.models.contest import OWN
from reportgen.analysis.own_predictions import as_trial, own_predictions
from reportgen.analysis.tuning import tune
from reportgen.findings import Finding
from reportgen.pipeline.design import Design
from reportgen.results.studies import Tuning
from reportgen.settings import Settings
from reportgen.tasks import Scored
from reportgen.uncertainty import Blocks
from reportgen.workers import give_back_memory


@dataclass(frozen=True)
class Modelled:
    contest: Contest
    tuning: Tuning | None
    #: The model behind `test`. None where the predictions are the user's own.
    tested: Ensemble | None
    test: Scored
    findings: tuple[Finding, ...] = ()


def model(design: Design, settings: Settings, executor: Executor) -> Modelled:
    dataset, split = design.dataset, design.split

    def on_test(predicted: np.ndarray) -> Scored:
        return Scored(dataset.y[split.test], predicted, Blocks(split.units[split.test]))

    if settings.predictions:
        own, form = own_predictions(dataset, split, settings.predictions)
        contest, tuning = _contest(design, settings, executor)
        trials = contest.trials | {OWN: as_trial(contest.trials["baseline"], dataset.task.link(own))}
        caveat = Finding("own_predictions", "warning", (settings.predictions,), {"form": form})
        contest = contest_of(trials, dataset, split, contest.rows, settings)
        return Modelled(contest, tuning, None, on_test(own[split.test]), (caveat,))
    contest, tuning = _contest(design, settings, executor)
    give_back_memory()
    tested = for_test_rows(contest, settings.seed, executor)
    return Modelled(contest, tuning, tested, on_test(tested.predict(dataset.frame, split.test, executor)))


def _contest(design: Design, settings: Settings, executor: Executor) -> tuple[Contest, Tuning | None]:
    give_back_memory()
    dataset, split = design.dataset, design.split
    rows, asked = Rows.of(dataset, split.folds), Preparation.from_settings(settings)
    preparation = with_built_features(asked, dataset, split, rows, settings.seed, executor)
    contest = run_contest(candidates_for(settings, preparation), dataset, split, rows, settings, executor)
    return tune(contest, settings, executor) if settings.tune else (contest, None)
