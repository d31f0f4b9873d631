"""What `analyze` returns."""

import html
import json
import re
import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from reportgen.errors import InputError
from reportgen.pipeline.analysing import Analysis
from reportgen.pipeline.estimator import ReportClassifier, ReportRegressor, as_estimator
from reportgen.pipeline.loading import Loaded
from reportgen.pipeline.sheets import as_csv, predictions_sheet, scores_sheet
from reportgen.pipeline.stopwatch import Stopwatch
from reportgen.publishing.delivery import Message, deliver
from reportgen.publishing.folder import publish
from reportgen.publishing.history import Entry
from reportgen.report import Rendered, look_of, render, render_overview
from reportgen.report.metrics import FORMAT_VERSION, metrics_of, timings_of
from reportgen.report.wording import Wording
from reportgen.results.report import Results
from reportgen.settings import Settings

#: Calls a rendering function, here or in another process.
Printer = Callable[..., Rendered]


def _here(job: Callable[..., Rendered], *arguments: Any) -> Rendered:
    return job(*arguments)


@dataclass(repr=False)
class _Publication(ABC):
    loaded: Loaded
    stopwatch: Stopwatch

    @property
    def settings(self) -> Settings:
        return self.loaded.settings

    @abstractmethod
    def files(self, printer: Printer = _here) -> Rendered: ...

    @abstractmethod
    def pages(self) -> Rendered:
        """The HTML alone."""

    @abstractmethod
    def remember(self) -> None:
        """Add this run to the history, if there is one."""

    def publish(self, folder: Path, rendered: Rendered) -> None:
        """The files, then the history, then the messages. Once the files stand, what fails joins `failures`."""
        rendered.warnings += publish(folder, rendered.files)
        try:
            self.remember()
        except InputError as error:
            rendered.failures.append(f"The history has no record of this run. {error}")
        title = rendered.headline.partition("\n")[0]
        body = "\n".join([rendered.headline, *rendered.failures, str(folder.absolute())])
        rendered.failures += deliver(self.settings.notify, Message(title, body, rendered.files.get("report.pdf")))

    def save(self, folder: str | Path | None = None) -> Path:
        """Write every file into the folder (by default `out`), and return it."""
        folder, rendered = Path(folder or self.settings.out), self.files()
        self.publish(folder, rendered)
        for message in (*rendered.warnings, *rendered.failures):
            warnings.warn(message, stacklevel=2)
        return folder

    def _repr_html_(self) -> str:
        page = html.escape(self.pages().files["report.html"].decode())
        return f'<iframe title="Report" sandbox srcdoc="{page}" style="width:100%;height:900px;border:0"></iframe>'


@dataclass(repr=False)
class Report(_Publication):
    analysis: Analysis
    entry: Entry | None = None

    @property
    def results(self) -> Results:
        return self.analysis.results

    @property
    def metrics(self) -> dict[str, Any]:
        """What metrics.json holds."""
        run = self.stopwatch.record() | timings_of(self.results)
        return {"format_version": FORMAT_VERSION, "run": run, **metrics_of(self.results)}

    @cached_property
    def model(self) -> ReportClassifier | ReportRegressor:
        """The chosen recipe, fitted on all labelled rows."""
        if self.settings.predictions:
            raise InputError("This report is on your own predictions, so it has no model.")
        final = self.analysis.final
        return as_estimator(self.loaded, final.dataset, final.refit, final.fitted())

    @cached_property
    def scores(self) -> pd.DataFrame | None:
        """What scores.csv holds. None without `score`, and under "do not use"."""
        if self.analysis.row_scores is None:
            return None
        return scores_sheet(self.loaded, self.analysis, Wording(self.results, look_of(self.settings)))

    def pages(self) -> Rendered:
        return render(self.results, look_of(self.settings, format=("html",)), self.stopwatch.date)

    def files(self, printer: Printer = _here) -> Rendered:
        rendered = printer(render, self.results, look_of(self.settings), self.stopwatch.date)
        if self.scores is not None:
            rendered.files["scores.csv"] = as_csv(self.scores)
        if self.settings.save_predictions:
            rendered.files["predictions.csv"] = as_csv(predictions_sheet(self.analysis))
        rendered.files["metrics.json"] = _as_json(self.metrics)
        return rendered

    def remember(self) -> None:
        """Once, however often the report is saved."""
        if self.entry:
            self.entry.history.add(self.entry.record, self.entry.kept)
        self.entry = None

    def __repr__(self) -> str:
        return f"<Report on {self.results.question.target!r}: {self.results.verdict}>"


@dataclass(repr=False)
class Reports(_Publication, Mapping[str, Report]):
    """A report for each target, by its name. Each is saved in a folder of its own, beside an overview."""

    reports: dict[str, Report] = field(default_factory=dict)

    def __getitem__(self, target: str) -> Report:
        return self.reports[target]

    def __iter__(self) -> Iterator[str]:
        return iter(self.reports)

    def __len__(self) -> int:
        return len(self.reports)

    @property
    def metrics(self) -> dict[str, Any]:
        each = {
            target: {"folder": folder, **metrics_of(self[target].results)} for target, folder in self.folders.items()
        }
        return {"format_version": FORMAT_VERSION, "run": self.stopwatch.record(), "targets": each}

    @property
    def folders(self) -> dict[str, str]:
        """The target's own name where it is plain, and otherwise its number."""
        folded = [target.casefold() for target in self]

        def plain(target: str) -> bool:
            reserved = re.fullmatch(r"previous|con|prn|aux|nul|(com|lpt)\d|target-\d+", target, re.IGNORECASE)
            return (
                bool(re.fullmatch(r"\w[\w-]{0,50}", target)) and not reserved and folded.count(target.casefold()) == 1
            )

        return {target: target if plain(target) else f"target-{number}" for number, target in enumerate(self, 1)}

    def pages(self) -> Rendered:
        return render_overview(self._by_folder(), look_of(self.settings, format=("html",)), self.stopwatch.date)

    def files(self, printer: Printer = _here) -> Rendered:
        rendered = printer(render_overview, self._by_folder(), look_of(self.settings), self.stopwatch.date)
        for target, folder in self.folders.items():
            one = self[target].files(printer)
            rendered.files.update({f"{folder}/{name}": content for name, content in one.files.items()})
            rendered.warnings.extend(message for message in one.warnings if message not in rendered.warnings)
        rendered.files["metrics.json"] = _as_json(self.metrics)
        return rendered

    def remember(self) -> None:
        for report in self.values():
            report.remember()

    def _by_folder(self) -> dict[str, Results]:
        return {folder: self[target].results for target, folder in self.folders.items()}

    def __repr__(self) -> str:
        return f"<Reports on {', '.join(map(repr, self))}>"


def _as_json(metrics: dict[str, Any]) -> bytes:
    return json.dumps(metrics, ensure_ascii=False, allow_nan=False, indent=1).encode() + b"\n"
