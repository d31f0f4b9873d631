"""What a run leaves in the history, and what changed since earlier runs.

`Record` and its parts are a file format: every later release must open what this one wrote.
Add fields only with defaults.
"""

import datetime
from dataclasses import dataclass
from typing import Literal

from reportgen.columns import Kind
from reportgen.findings import Verdict
from reportgen.results.estimate import Estimate

Aspect = Literal["gaps", "above", "level", "other", "mix"]


@dataclass(frozen=True)
class Snapshot:
    """A column's rows counted into cells. The first cell is the gaps, and the rest depend on `cells`."""

    name: str
    kind: Kind
    used: bool
    #: edges: up to each edge, then above the last. levels: any other value, then each level.
    #: buckets: by a hash of the value. present: one cell, which says nothing about the values.
    cells: Literal["edges", "levels", "buckets", "present"]
    counts: tuple[int, ...]
    edges: tuple[float, ...] = ()
    levels: tuple[str, ...] = ()
    #: Built only in some periods, as the column for a leading item is.
    optional: bool = False

    def __post_init__(self) -> None:
        expected = len(self.counts) if self.cells == "buckets" else 2 + len(self.edges) + len(self.levels)
        if len(self.counts) != max(expected, 2) or min(self.counts) < 0 or not sum(self.counts):
            raise ValueError("the counts do not fit the cells")
        if list(self.edges) != sorted(self.edges) or len(set(self.levels)) < len(self.levels):
            raise ValueError("the cells overlap")


@dataclass(frozen=True)
class Record:
    format_version: Literal[1]
    date: str
    target: str
    #: A digest of how the target is defined. Runs that differ in it are never compared.
    question: str
    #: A digest of each setting that bears on the score, unless it has its default.
    settings: dict[str, str]
    #: Digests of the labelled rows and of the rows to score, in any order.
    fingerprint: str
    scored_fingerprint: str | None
    rows: int
    target_mean: Estimate | None
    metric: str
    score: Estimate | None
    drivers: tuple[tuple[str, float], ...]
    verdict: Verdict
    columns: tuple[Snapshot, ...]

    def __post_init__(self) -> None:
        datetime.date.fromisoformat(self.date)


@dataclass(frozen=True)
class Shift:
    """A column that moved beyond noise, told by the share of rows that moved most."""

    column: str
    aspect: Aspect
    value: float | str | None
    before: float
    after: float
    #: The population stability index.
    size: float
    runs_ago: int


@dataclass(frozen=True)
class Layout:
    added: tuple[str, ...] = ()
    lost: tuple[str, ...] = ()
    retyped: tuple[tuple[str, Kind, Kind], ...] = ()

    @property
    def columns(self) -> tuple[str, ...]:
        return (*self.added, *self.lost, *(name for name, _, _ in self.retyped))


@dataclass(frozen=True)
class Period:
    date: str
    runs_ago: int
    rows: int
    target_mean: Estimate | None
    #: None also where that run had other settings.
    score: Estimate | None
    drivers: tuple[str, ...]
    verdict: Verdict


@dataclass(frozen=True)
class Move:
    """A score beside an earlier one. `way` is 1 for better, -1 for worse and 0 within noise."""

    before: Estimate
    after: Estimate
    way: int
    runs_ago: int


@dataclass(frozen=True)
class Top:
    """The highest-scored tenth of a list: its mean prediction and mean outcome, and the whole list's."""

    rows: int
    promised: float
    achieved: Estimate
    everyone: float

    @property
    def missed(self) -> bool:
        """Whether the promise lies outside about the 99% range of what was achieved."""
        return not self.achieved.scaled(1.3, -0.3 * self.achieved.value).holds(self.promised)


@dataclass(frozen=True)
class ListResult:
    """How an earlier list did, on those of its rows whose outcome has arrived."""

    listed: int
    arrived: int
    metric: str
    score: Move
    top: Top | None
    #: Its rows were all waiting for the outcome, and more may yet have it. So it cannot be held to its promise.
    so_far: bool = False


@dataclass(frozen=True)
class Changes:
    #: Oldest first, ending with this run.
    periods: tuple[Period, ...]
    metric: str
    #: Records that were passed over: unreadable ones by name, and how many asked another question.
    damaged: tuple[str, ...]
    other_questions: int
    changed_settings: tuple[str, ...] = ()
    stale: bool = False
    #: Where the table only grew, the rows that were added. They alone were tested for drift.
    new_rows: int | None = None
    tested: int = 0
    shifts: tuple[Shift, ...] = ()
    #: Columns in which a stretch of the earlier rows stands out sharply too, as it does in a month or a season.
    restless: tuple[str, ...] = ()
    layout: Layout = Layout()
    score: Move | None = None
    last_list: ListResult | None = None

    @property
    def shrunk(self) -> bool:
        """An export that was cut short looks like any other, except in its length."""
        return len(self.periods) > 1 and self.periods[-1].rows < self.periods[-2].rows / 2

    @property
    def quiet(self) -> bool:
        return not (self.shrunk or self.shifts or self.layout.columns or (self.score and self.score.way))

    def date_of(self, runs_ago: int) -> str:
        return self.periods[-1 - runs_ago].date
