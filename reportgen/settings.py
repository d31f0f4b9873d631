"""Every setting, once: the flags, reportgen.toml, the Python call and the manual derive from it.

These are plain dataclasses so that `--help` stays fast. pydantic checks them in `make_settings`.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Annotated, Any, Literal, get_origin

from annotated_types import Ge, Gt, Le, Lt

from reportgen.columns import Kind
from reportgen.errors import InputError, suggestion

#: A path, "-", a database URL or a DataFrame.
Source = Any

ModelName = Literal[
    "baseline", "linear", "splines", "tree", "forest", "boosting", "blend",
    "lasso", "elastic_net", "neighbours", "naive_bayes", "svm",
]  # fmt: skip
Scheme = Literal["stratified", "kfold", "group", "time", "shuffle", "loo"]
Imputer = Literal["auto", "drop", "mean", "median", "most_frequent", "constant", "group", "flag"]
Encoder = Literal["auto", "drop", "ordinal", "onehot", "mixed", "count", "target", "catboost"]
StudyName = Literal[
    "missing", "encoding", "families", "features", "selection", "curves",
    "grid", "stability", "tree", "structure", "sparsity", "all",
]  # fmt: skip

STRICT_KEYS = {"extra": "forbid", "coerce_numbers_to_str": True, "allow_inf_nan": False}


def about(group: str, text: str, value: str | None = None, **traits: bool) -> dict[str, Any]:
    """Traits: `path` (relative to the settings file), `commas` (a,b is a list), `no_flag`."""
    return {"group": group, "help": text, "metavar": value, **traits}


@dataclass(frozen=True)
class ColumnSettings:
    __pydantic_config__ = STRICT_KEYS

    kind: Kind | None = None
    label: str | None = None
    unit: str | None = None
    order: tuple[str, ...] = ()


# fmt: off
@dataclass(frozen=True)
class Settings:
    __pydantic_config__ = STRICT_KEYS

    data: Source = field(default=None, metadata=about(
        "Reading", "The table: a file, a pattern (the newest match), - or a database URL.", path=True, no_flag=True))

    target: tuple[str, ...] = field(default=(), metadata=about(
        "Target", "The column to predict. Repeat it for a report each.", "COL"))
    task: Literal["binary", "multiclass", "regression"] | None = field(default=None, metadata=about(
        "Target", "The kind of question. Inferred from the target's values."))
    positive: str | None = field(default=None, metadata=about(
        "Target", "The outcome of interest in a two-class target.", "VALUE"))
    metric: str | None = field(default=None, metadata=about(
        "Target", "The score that compares models: roc_auc, log_loss or rmse by task, or another.", "NAME"))
    target_from: Source = field(default=None, metadata=about(
        "Target", 'Make the target "has a row in this file".', "FILE", path=True))
    target_where: str | None = field(default=None, metadata=about(
        "Target", "Count only the rows of that file that meet this SQL condition.", "SQL"))

    id: tuple[str, ...] = field(default=(), metadata=about(
        "Columns", "A column that identifies rows. No model uses it.", "COL"))
    drop: tuple[str, ...] = field(default=(), metadata=about(
        "Columns", "Leave this column out.", "COL"))
    keep: tuple[str, ...] = field(default=(), metadata=about(
        "Columns", "Use this column even if it looks like a leak or an identifier.", "COL"))
    related: tuple[Source, ...] = field(default=(), metadata=about(
        "Columns", "A table to join or summarise for each row.", "FILE", path=True))
    key: tuple[str, ...] = field(default=(), metadata=about(
        "Columns", "The column that links the tables, or MAIN=OTHER. Inferred.", "COL"))
    as_of: str | None = field(default=None, metadata=about(
        "Columns", "Features use events before this date, and the target those from it on.", "DATE"))
    horizon: str | None = field(default=None, metadata=about(
        "Columns", "How long after that date the target counts, such as 90d.", "SPAN"))
    columns: dict[str, ColumnSettings] = field(default_factory=dict, metadata=about(
        "Columns", "For each column: its kind, label, unit and order of levels.", no_flag=True))
    pin_columns: bool = field(default=False, metadata=about(
        "Columns", "Use only the columns that the settings list, and report new or lost ones.", no_flag=True))

    sheet: str | None = field(default=None, metadata=about(
        "Reading", "The sheet or table to read. Default: the largest that holds the target.", "NAME"))
    query: str | None = field(default=None, metadata=about(
        "Reading", "A SELECT to run, read-only, on the database or the file.", "SQL"))
    encoding: str | None = field(default=None, metadata=about(
        "Reading", "The text encoding, such as cp932. Detected.", "NAME"))
    date_order: Literal["dmy", "mdy", "ymd"] | None = field(default=None, metadata=about(
        "Reading", "How to read dates such as 01/02/2024."))
    decimal: Literal["point", "comma"] | None = field(default=None, metadata=about(
        "Reading", "The decimal mark, for numbers such as 1,234 that fit either."))
    missing: tuple[str, ...] = field(default=(), metadata=about(
        "Reading", "A value that means missing, or COL=VALUE. Replaces the guesses.", "VALUE"))

    test: Source = field(default=None, metadata=about(
        "Validation", "Take the test rows from this file.", "FILE", path=True))
    test_size: Annotated[float, Gt(0), Lt(1)] = field(default=0.2, metadata=about(
        "Validation", "The share of rows set aside for the test.", "SHARE"))
    cv: Scheme | None = field(default=None, metadata=about(
        "Validation", "How to cut the folds. Inferred."))
    folds: Annotated[int, Ge(2), Le(50)] = field(default=5, metadata=about(
        "Validation", "The number of folds.", "N"))
    group: str | None = field(default=None, metadata=about(
        "Validation", "Keep rows that share this column's value on one side of every split.", "COL"))
    time: str | None = field(default=None, metadata=about(
        "Validation", "Validate forward along this column and test on the latest rows.", "COL"))
    seed: Annotated[int, Ge(0), Lt(2**31)] = field(default=0, metadata=about(
        "Validation", "Fixes every random choice.", "N"))

    models: tuple[ModelName, ...] = field(default=(), metadata=about(
        "Models", "The models to compare. Default: those from baseline to blend.", commas=True))
    impute: Imputer = field(default="auto", metadata=about(
        "Models", "How to fill gaps."))
    encode: Encoder = field(default="auto", metadata=about(
        "Models", "How to encode categories."))
    select: str | None = field(default=None, metadata=about(
        "Models", "Keep the N best columns: N, or univariate:N, model:N or recursive:N.", "HOW:N"))
    tune: Annotated[int, Ge(0), Le(1000)] = field(default=0, metadata=about(
        "Models", "Search for better parameters in N trials.", "N"))
    study: tuple[StudyName, ...] = field(default=(), metadata=about(
        "Models", "Add a study to the report.", commas=True))
    column_sets: dict[str, tuple[str, ...]] = field(default_factory=dict, metadata=about(
        "Models", "Named sets of columns for the features study to compare.", no_flag=True))
    holidays: str | None = field(default=None, metadata=about(
        "Models", "The country whose holidays the features study tries, such as JP.", no_flag=True))
    sparse_columns: tuple[str, ...] = field(default=(), metadata=about(
        "Models", "The columns that the sparsity study blanks.", no_flag=True))
    sparse_shares: tuple[Annotated[float, Gt(0), Lt(1)], ...] = field(default=(), metadata=about(
        "Models", "The shares of rows in which it blanks them.", no_flag=True))

    score: Source = field(default=None, metadata=about(
        "Use", "Rank this file's rows into scores.csv.", "FILE", path=True))
    carry: tuple[str, ...] = field(default=(), metadata=about(
        "Use", "Copy this column into scores.csv. No model uses it.", "COL"))
    predictions: str | None = field(default=None, metadata=about(
        "Use", "Report on your own model's scores in this column.", "COL"))
    by: tuple[str, ...] = field(default=(), metadata=about(
        "Use", "Give rates and scores for each group of this column.", "COL"))
    capacity: str | None = field(default=None, metadata=about(
        "Use", "How many you can act on: a count (500) or a share (10% or 0.1).", "N"))
    gain: Annotated[float, Gt(0)] | None = field(default=None, metadata=about(
        "Use", "What one hit is worth.", "AMOUNT"))
    cost: Annotated[float, Ge(0)] | None = field(default=None, metadata=about(
        "Use", "What one contact costs.", "AMOUNT"))

    out: str = field(default="report", metadata=about(
        "Output", "The folder to write to.", "DIR", path=True))
    format: tuple[Literal["html", "pdf", "md"], ...] = field(default=("html", "pdf"), metadata=about(
        "Output", "What to write beside metrics.json.", commas=True))
    lang: str = field(default="en", metadata=about(
        "Output", "The report's language: en or ja.", "CODE"))
    title: str | None = field(default=None, metadata=about(
        "Output", "The report's title.", "TEXT"))
    templates: str | None = field(default=None, metadata=about(
        "Output", "A folder of templates that replace those of the same name.", "DIR", path=True))
    redact: tuple[str, ...] = field(default=(), metadata=about(
        "Output", "Never show this column's values.", "COL"))
    save_predictions: bool = field(default=False, metadata=about(
        "Output", "Write each row's fold, truth and prediction to predictions.csv."))
    quiet: bool = field(default=False, metadata=about(
        "Output", "Print errors only."))
    author: str | None = field(default=None, metadata=about(
        "Output", "Who wrote the report.", no_flag=True))
    question: str | None = field(default=None, metadata=about(
        "Output", "The question, shown under the title.", no_flag=True))
    row_name: str | None = field(default=None, metadata=about(
        "Output", 'What rows are called, in the plural: "customers".', no_flag=True))
    logo: str | None = field(default=None, metadata=about(
        "Output", "A PNG, JPEG or SVG file for page 1.", path=True, no_flag=True))
    accent: str = field(default="#0b6a94", metadata=about(
        "Output", "The accent colour, as #rrggbb.", no_flag=True))
    paper: Literal["A4", "letter"] = field(default="A4", metadata=about(
        "Output", "The paper size.", no_flag=True))
    sections: tuple[str, ...] = field(default=(), metadata=about(
        "Output", "The sections that follow the summary. Default: all.", no_flag=True))
    notes: dict[str, str] = field(default_factory=dict, metadata=about(
        "Output", "Your Markdown note for each section, by the section's name.", no_flag=True))
    answers: dict[Literal["use", "collection", "timing", "population"], str] = field(
        default_factory=dict, metadata=about(
        "Output", "What only you know, for the model card: use, collection, timing, population.", no_flag=True))

    history: str | None = field(default=None, metadata=about(
        "Schedules", "Keep a record of each run here, and report what changed.", "DIR", path=True))
    notify: tuple[str, ...] = field(default=(), metadata=about(
        "Schedules", "Send the headline and the PDF to this Apprise URL.", "URL"))
    fail_on: tuple[str, ...] = field(default=(), metadata=about(
        "Schedules", "Exit with 3 on this verdict (or a worse one) or finding code.", "CODE", commas=True))

    jobs: Annotated[int, Ge(1)] | None = field(default=None, metadata=about(
        "Resources", "How many cores to use. Default: all that this process may.", "N"))
    scheduler: str | None = field(default=None, metadata=about(
        "Resources", "Fit models on the Dask cluster at this address.", "ADDRESS"))
# fmt: on


def make_settings(given: Mapping[str, Any]) -> Settings:
    """Check what a user gave. One value may stand for a list of one."""
    from pydantic import TypeAdapter, ValidationError

    known = {setting.name: setting for setting in fields(Settings)}
    values = {}
    for name, value in given.items():
        if name not in known:
            raise InputError(f"There is no setting {name!r}. {suggestion(name, known)}")
        if value is None:
            continue
        if get_origin(known[name].type) is tuple:
            value = _as_list(value, bool(known[name].metadata.get("commas")))
        values[name] = str(value) if isinstance(value, bool) and name == "positive" else _plain(value)
    try:
        return TypeAdapter(Settings).validate_python(values)
    except ValidationError as error:
        raise InputError(_explain(error.errors()[0])) from None


def _as_list(value: Any, commas: bool) -> list[Any]:
    items = [_plain(item) for item in (value if isinstance(value, list | tuple) else [value])]
    return [part.strip() for item in items for part in str(item).split(",")] if commas else items


def _plain(value: Any) -> Any:
    """Paths and dates are kept as text, as they would be typed."""
    return str(value) if hasattr(value, "__fspath__") or hasattr(type(value), "isoformat") else value


def _explain(problem: Any) -> str:
    place = [part for part in problem["loc"] if isinstance(part, str)]
    if problem["type"] == "unexpected_keyword_argument":
        keys = [setting.name for setting in fields(ColumnSettings)]
        return f"There is no setting {'.'.join(place)!r}. {suggestion(place[-1], keys)}"
    return f"{'.'.join(place)}: {problem['input']!r} will not do. {problem['msg']}."


def flag_of(name: str) -> str:
    return "--" + name.replace("_", "-")
