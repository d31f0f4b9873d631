"""A whole run, from settings to reports."""

from collections.abc import Callable
from functools import partial

from reportgen.analysis.checks import check_gate_names
from reportgen.analysis.features import Preparation
from reportgen.pipeline.analysing import Analysis, analyse
from reportgen.pipeline.loading import Loaded, load
from reportgen.pipeline.remembering import with_changes
from reportgen.pipeline.reports import Report, Reports
from reportgen.pipeline.stopwatch import Stopwatch
from reportgen.publishing.delivery import check_destinations
from reportgen.publishing.history import check_history
from reportgen.report import check_look
from reportgen.settings import Settings
from reportgen.tasks.decision import capacity_share
from reportgen.workers import executor_for, give_back_memory, side_by_side


def analyse_all(settings: Settings, announce: Callable[[str], None] | None = None) -> Report | Reports:
    check_early(settings)
    stopwatch = Stopwatch(announce)
    with executor_for(settings) as executor:
        stopwatch("read")
        loaded = load(settings)
        give_back_memory()
        targets, steer = loaded.settings.target, partial(analyse, loaded, progress=stopwatch)
        analyses = (
            side_by_side(steer, targets, executor) if settings.scheduler else (steer(t, executor) for t in targets)
        )
        reports = {target: _report(loaded, one, stopwatch) for target, one in zip(targets, analyses, strict=True)}
    stopwatch("")
    return Reports(loaded, stopwatch, reports) if len(reports) > 1 else next(iter(reports.values()))


def _report(loaded: Loaded, analysis: Analysis, stopwatch: Stopwatch) -> Report:
    if loaded.settings.history is None:
        return Report(loaded, stopwatch, analysis)
    return Report(loaded, stopwatch, *with_changes(loaded, analysis, stopwatch.date.date().isoformat()))


def check_early(settings: Settings) -> None:
    """A mistyped option should not cost the wait for the models."""
    check_look(settings)
    check_destinations(settings.notify)
    if settings.history is not None:
        check_history(settings.history, settings.out)
    check_gate_names(settings.fail_on)
    Preparation.from_settings(settings)
    if settings.capacity:
        capacity_share(settings.capacity, 1)
