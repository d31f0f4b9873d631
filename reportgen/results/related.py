"""How the related tables were linked to the main one. Dates are ISO text."""

from dataclasses import dataclass
from typing import Literal

from reportgen.columns import Origin

#: `lookup` adds columns to another related table; `outcome` holds only the target's rows and gives no column,
#: nor does a `late` one, which would be joined if it did not date from after the cut-off.
Role = Literal["joined", "summarised", "lookup", "outcome", "late"]


@dataclass(frozen=True)
class Match:
    """How a table's rows met those of the table that it hangs off."""

    parent: str
    key: tuple[str, ...]
    parent_key: tuple[str, ...]
    key_inferred: bool
    rows: int
    #: The share of its rows whose key is in the parent.
    rows_matched: float
    #: The share of the parent's rows whose key is in it.
    parent_matched: float
    #: Rows that match once leading zeros, capitals and spaces are ignored.
    respelled: int = 0
    #: Rows that would too, but are left unmatched because that would merge two keys.
    doubtful: int = 0


@dataclass(frozen=True)
class RelatedTable:
    origin: Origin
    role: Role
    match: Match
    #: How many columns the main table gained from it.
    columns: int = 0
    #: The column that dates its events.
    date: str | None = None
    #: The column that the per-item columns add up. Without one they count rows.
    quantity: str | None = None
    #: Rows that no feature uses: the target's own, those from the cut-off on, and undated ones.
    own_rows: int = 0
    after_cutoff: int = 0
    undated: int = 0
    #: Date columns that were not joined because they reach past the cut-off.
    future_columns: tuple[str, ...] = ()
    #: The last day whose events score new rows, if that is past the cut-off.
    latest: str | None = None
    #: In a table with one row for each key, the share of the rows whose `date` is not before the cut-off.
    late_share: float = 0.0


@dataclass(frozen=True)
class TargetSource:
    origin: Origin
    match: Match
    date: str | None
    filtered: bool
    #: Main rows that are "yes".
    positives: int
    #: Main rows that are "no" although they have a target row before the cut-off.
    earlier: int
    #: Main rows with no target: a blank key, an undated target row, or a horizon that has not ended.
    unknown: int
    last: str | None


@dataclass(frozen=True)
class Cutoff:
    """One `date` for all rows, or each row's own date in `column`."""

    date: str | None
    column: str | None
    inferred: bool
    #: Later than the first target row, which left too little history.
    moved: bool = False
    #: The first day that the target no longer counts, and the span as given.
    until: str | None = None
    horizon: str | None = None


@dataclass(frozen=True)
class Related:
    tables: tuple[RelatedTable, ...]
    target: TargetSource | None
    cutoff: Cutoff | None

    @property
    def timing_unknown(self) -> bool:
        """Whether a dated log was used whole, because nothing dates the outcome."""
        return self.cutoff is None and any(table.date for table in self.tables)

    @property
    def undated_logs(self) -> tuple[str, ...]:
        return tuple(table.origin.name for table in self.tables if table.role == "summarised" and not table.date)

    @property
    def all_cut(self) -> bool:
        """Whether every table that gives columns keeps to the cut-off, as far as its dates show."""
        return not self.undated_logs and not any(table.role == "joined" and table.late_share for table in self.tables)
