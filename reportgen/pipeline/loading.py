"""Stage one: read every table that the run needs, once."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from reportgen.analysis.pinning import keep_to_listed, without_lost
from reportgen.columns import Column, resolve_names
from reportgen.errors import InputError, suggestion
from reportgen.findings import Finding
from reportgen.reading import Table, read_like, read_table
from reportgen.reading.readers import ambiguous_dates_message
from reportgen.related import Linked, link_tables
from reportgen.related.doubts import about_rows, about_tables
from reportgen.settings import Settings, Source


@dataclass(frozen=True)
class Loaded:
    table: Table
    test: Table | None
    score: Table | None
    linked: Linked | None
    #: With column names resolved, and whatever the related tables imply.
    settings: Settings
    #: Columns that differ from those that the settings list, and doubts about the related tables.
    findings: tuple[Finding, ...] = ()

    def labelled_rows(self) -> tuple[pd.DataFrame, np.ndarray | None]:
        """The main table followed by the --test file, and which rows are the latter's."""
        own = self.table.frame
        if self.test is None:
            return own, None
        test, parts = self.test.frame, {}
        for name, values in own.items():
            other = test[name] if name in test else values.iloc[:0].reindex(test.index)
            if isinstance(values.dtype, pd.CategoricalDtype):
                levels = values.cat.categories
                levels = levels.append(
                    pd.Index(other.dropna().unique().tolist(), dtype=levels.dtype).difference(levels)
                )
                values, other = values.cat.set_categories(levels), other.astype("category").cat.set_categories(levels)
                other = other.astype(values.dtype)
            parts[name] = pd.concat([values, other], ignore_index=True)
        return pd.DataFrame(parts, copy=False), np.arange(len(own) + len(test)) >= len(own)


def load(settings: Settings) -> Loaded:
    if settings.data is None:
        raise InputError("Name the table to read, as in: reportgen run customers.csv --target churn")
    if not settings.target:
        raise InputError("Name the column to predict with --target. `reportgen inspect FILE` lists the columns.")
    table = read_table(settings.data, settings)
    linked = link_tables(table, settings) if settings.related or _defines_target(settings) else None
    table = linked.table if linked else table
    columns, findings = keep_to_listed(table.columns, settings)
    table = replace(table, columns=columns)
    settings = _resolved(without_lost(settings, table.frame.columns), table, linked)

    findings += about_tables(linked.summary) if linked else ()
    test, about_test = _read_more(settings.test, table, linked, settings, scored=False)
    score, about_score = _read_more(settings.score, table, linked, settings, scored=True)
    return Loaded(table, test, score, linked, settings, (*about_score, *findings, *about_test))


def _read_more(
    source: Source | None, table: Table, linked: Linked | None, settings: Settings, scored: bool
) -> tuple[Table | None, tuple[Finding, ...]]:
    if source is None:
        return None, ()
    same = source is settings.data or (
        isinstance(source, str) and isinstance(settings.data, str) and source == settings.data
    )
    if not linked:
        return table if same else read_like(source, table.schema, settings), ()
    more = read_like(source, table.schema, settings)
    findings = () if same else tuple(about_rows(linked, more.frame, more.origin.name, scored))
    return replace(more, frame=linked.extend(more.frame, latest=scored)), findings


def _defines_target(settings: Settings) -> bool:
    if not settings.related and settings.target_from is None and (settings.as_of or settings.horizon or settings.key):
        raise InputError("--as-of, --horizon and --key apply to other tables. Add --related or --target-from.")
    return settings.target_from is not None or settings.target_where is not None


def _resolved(settings: Settings, table: Table, linked: Linked | None) -> Settings:
    names = [column.name for column in table.columns]
    if settings.carry and settings.score is None:
        raise InputError("--carry copies a column into scores.csv, which --score writes. Add --score FILE.")
    if settings.predictions and settings.score is not None:
        raise InputError("--score needs a model, and --predictions brings only its scores. Leave one of them out.")
    if settings.cost is not None and settings.gain is None:
        raise InputError("--cost needs --gain too: what one hit is worth.")
    if linked:  # a log's dropped column was never summarised, so the table lacks it
        dropped = resolve_names(settings.drop, [*names, *linked.names], "--drop")
        settings = replace(settings, drop=tuple(name for name in dropped if name in names))
    for option in ("id", "drop", "keep"):
        resolve_names(getattr(settings, option), names, f"--{option}")
    by = resolve_names(settings.by, names, "--by")
    if unread := [column.name for column in table.columns if column.name in by and column.reason == "ambiguous_dates"]:
        raise InputError(f"--by: {ambiguous_dates_message(unread[0])}")
    group = settings.group or (linked.group if linked and not settings.cv else None)
    return replace(settings, target=resolve_names(settings.target, names, "--target"), group=group)


def require_columns(frame: pd.DataFrame, columns: list[Column], where: str) -> None:
    absent = [column.name for column in columns if column.name not in frame]
    if absent:
        more = f" (nor {len(absent) - 1} more)" if len(absent) > 1 else ""
        raise InputError(
            f"{where} has no column {absent[0]!r}{more}, which the model needs. "
            f"{suggestion(absent[0], frame.columns)} Add the column, or leave it out with --drop."
        )
