"""A whole run, from settings to reports."""

from collections.abc import Callable

from reportgen.analysis.checks import check_gate_names
from reportgen.analysis.features import Preparation
from reportgen.pipeline.analysing import analyse
from reportgen.pipeline.loading import load
from reportgen.pipeline.reports import Report, Reports
from reportgen.pipeline.stopwatch import Stopwatch
from reportgen.report import check_look
from reportgen.settings import Settings
from reportgen.tasks.decision import capacity_share
from reportgen.workers import executor_for


def analyse_all(settings: Settings, announce: Callable[[str], None] | None = None) -> Report | Reports:
    _check_early(settings)
    stopwatch = Stopwatch(announce)
    with executor_for(settings) as executor:
        stopwatch("read")
        loaded = load(settings)
        reports = {
            target: Report(loaded, stopwatch, analyse(loaded, target, executor, stopwatch))
            for target in loaded.settings.target
        }
    stopwatch("")
    return Reports(loaded, stopwatch, reports) if len(reports) > 1 else next(iter(reports.values()))


def _check_early(settings: Settings) -> None:
    """A mistyped option should not cost the wait for the models."""
    check_look(settings)
    check_gate_names(settings.fail_on)
    Preparation.from_settings(settings)
    if settings.capacity:
        capacity_share(settings.capacity, 1)
