"""`reportgen run`: progress, files and the exit status."""

import gc
import multiprocessing
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from reportgen.collector import collector_paused
from reportgen.config import destinations, load_config
from reportgen.errors import InputError, QueryError
from reportgen.publishing.delivery import Message, deliver
from reportgen.report import Rendered, look_of, warm_up
from reportgen.settings import Settings, make_settings
from reportgen.workers import usable_cores

if TYPE_CHECKING:
    from reportgen.results.report import Question

WRITTEN, GATE_TRIPPED, IN_PART = 0, 3, 4
STEPS = {
    "read": "Reading the data",
    "check": "Checking it and setting test rows aside",
    "fit": "Comparing models",
    "explain": "Explaining the best one",
    "study": "Running the studies",
    "score": "Scoring the list",
    "render": "Drawing the pages",
}


def run_command(flags: dict[str, Any], config: str | None) -> int:
    try:
        return _run(make_settings({**(load_config(config, flags) if config else {}), **flags}))
    except Exception as error:
        _report_failure(error, flags.get("notify") or (destinations(config) if config else ()), config)
        raise


def _report_failure(error: Exception, urls: Sequence[str], config: str | None) -> None:
    """Only our own messages are known to hold no secret."""
    own = isinstance(error, InputError) and not isinstance(error, QueryError)
    cause = str(error) if own else f"{type(error).__name__}. The job's log has the details."
    body = f"The run did not finish. {cause}\n{Path(config or '').absolute()}"
    for problem in deliver(urls, Message("The reportgen run failed", body, failure=True)):
        click.echo(f"Warning: {problem}", err=True)


def _run(settings: Settings) -> int:
    # Before NumPy is imported: its idle threads would spin, and --jobs bounds them all.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
    with _printer(settings) as printer, _progress(settings) as announce:
        with collector_paused():
            from reportgen.analysis.checks import gate_tripped
            from reportgen.pipeline.reports import Reports
            from reportgen.pipeline.running import analyse_all
            from reportgen.publishing.folder import check_folder

            gc.freeze()  # modules last as long as the process
        folder = Path(settings.out)
        check_folder(folder, ["metrics.json", *(f"report.{ending}" for ending in settings.format)])
        report = analyse_all(settings, announce)
        report.stopwatch("render")
        rendered = report.files(printer)
        report.publish(folder, rendered)
    each = [one.results for one in (report.values() if isinstance(report, Reports) else [report])]
    _tell(rendered, [one.question for one in each], folder, settings)
    if rendered.failures:
        return IN_PART
    return GATE_TRIPPED if any(gate_tripped(settings.fail_on, one.verdict, one.findings) for one in each) else WRITTEN


def _tell(rendered: Rendered, questions: Sequence["Question"], folder: Path, settings: Settings) -> None:
    if not settings.quiet:
        click.echo(rendered.headline)
        for one in questions:
            positive = f", with {one.outputs[0]!r} as the positive class" if len(one.outputs) == 1 else ""
            click.echo(f"The task for {one.target!r} is {one.task}{positive}.")
        click.echo(f"Wrote {', '.join(name for name in rendered.files if '/' not in name)} in {folder}")
    for message in (*rendered.warnings, *rendered.failures):
        click.echo(f"Warning: {message}", err=True)


@contextmanager
def _progress(settings: Settings) -> Iterator[Callable[[str], None]]:
    """One line that is rewritten on a terminal, and plain lines in a log."""
    terminal = sys.stderr.isatty() and not settings.quiet

    def announce(step: str) -> None:
        if not settings.quiet:
            click.echo(f"\r\033[K{STEPS[step]}…" if terminal else STEPS[step], nl=not terminal, err=True)

    try:
        yield announce
    finally:
        click.echo("\r\033[K" if terminal else "", nl=False, err=True)


@contextmanager
def _printer(settings: Settings) -> Iterator[Callable[..., Rendered]]:
    """A second process loads the drawing libraries while this one loads and runs the modelling ones."""
    if usable_cores(settings) == 1:
        yield lambda job, *arguments: job(*arguments)
        return
    pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _end_with_parent)
    pool.submit(warm_up, look_of(settings))
    try:
        yield lambda job, *arguments: pool.submit(job, *arguments).result()
    finally:
        _stop(pool)


def _stop(pool: ProcessPoolExecutor) -> None:
    for process in multiprocessing.active_children():
        process.kill()
    pool.shutdown()


def _end_with_parent() -> None:
    import threading

    def wait() -> None:
        parent = multiprocessing.parent_process()
        assert parent is not None
        parent.join()
        os._exit(1)

    threading.Thread(target=wait, daemon=True).start()
