"""What is settled for a target before any model."""

from dataclasses import dataclass

from reportgen.analysis import checks
from reportgen.analysis.dataset import Dataset, Split
from reportgen.analysis.target import Labelled, label_rows
from reportgen.analysis.validation import choose_split
from reportgen.errors import InputError
from reportgen.findings import Finding
from reportgen.pipeline.loading import Loaded, require_columns


@dataclass(frozen=True)
class Design:
    """The labelled rows, their split, and the columns that may be used."""

    labelled: Labelled
    dataset: Dataset
    split: Split
    findings: tuple[Finding, ...]


def design_for(loaded: Loaded, target: str) -> Design:
    settings, (frame, given_test) = loaded.settings, loaded.labelled_rows()
    if loaded.test and target not in loaded.test.frame:
        raise InputError(f"The --test file has no column {target!r}. To rank rows without a target, use --score.")
    labelled = label_rows(frame, loaded.table.columns, target, settings, given_test)
    dataset, split, about_split = choose_split(labelled.dataset, settings)
    dataset, leaks = checks.find_leaks(dataset, split, settings)
    if not dataset.features and not settings.predictions and not leaks:
        raise InputError(
            f"No column is left to predict {target!r} from: the others are identifiers, constant, empty or dropped. "
            "Add columns, or name one with --keep. `reportgen inspect FILE` shows how each was read."
        )
    for option, table in (("--test", loaded.test), ("--score", loaded.score)):
        if table:
            require_columns(table.frame, list(dataset.features), f"The {option} file")
    return Design(labelled, dataset, split, (*labelled.findings, *about_split, *leaks, *loaded.findings))
