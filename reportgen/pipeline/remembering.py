"""With --history: compare an analysis with earlier runs, and prepare what it leaves for later ones."""

from dataclasses import replace
from pathlib import Path

from reportgen.analysis.changes import compare, findings_of
from reportgen.analysis.hindsight import KeptList, keep_list, look_back
from reportgen.analysis.record import make_record
from reportgen.pipeline.analysing import Analysis
from reportgen.pipeline.loading import Loaded
from reportgen.publishing.history import Entry, History


def with_changes(loaded: Loaded, analysis: Analysis, date: str) -> tuple[Analysis, Entry]:
    history, results = History(Path(str(loaded.settings.history))), analysis.results
    dataset, split = analysis.design.dataset, analysis.design.split
    shown = results.explanation.drivers if results.explanation and results.usable else ()
    drivers = [(driver.column, driver.share.value) for driver in shown]
    to_score = loaded.score.frame if loaded.score else None
    record = make_record(dataset, split, loaded.settings, results.test, drivers, date, to_score)
    past = history.past(record)
    changes = compare(record, past, dataset, split)
    named = [name for finding in loaded.findings for name in finding.columns]
    results = replace(results, findings=(*results.findings, *findings_of(changes, record, past, named)))
    changes = replace(
        changes,
        periods=(*changes.periods[:-1], replace(changes.periods[-1], verdict=results.verdict)),
        last_list=look_back(history.lists(past), dataset, split),
    )
    entry = Entry(history, replace(record, verdict=results.verdict), _kept_list(loaded, analysis))
    return replace(analysis, results=replace(results, changes=changes)), entry


def _kept_list(loaded: Loaded, analysis: Analysis) -> KeptList | None:
    if loaded.score is None or analysis.row_scores is None or analysis.already is None:
        return None
    design, waiting = analysis.design, ~analysis.already
    rows, predicted = loaded.score.frame[waiting], analysis.row_scores.predicted[waiting]
    return keep_list(rows, predicted, design.dataset, design.split, loaded.settings)
