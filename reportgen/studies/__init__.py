"""The analyst's experiments. Each is a module here with `run(context)`, and a template of the same name."""

from importlib import import_module
from typing import Any, get_args

from reportgen.settings import StudyName
from reportgen.studies.context import Context

ALWAYS = ("sparsity",)


def run_studies(context: Context) -> dict[str, Any]:
    asked = {*ALWAYS, *context.settings.study}
    names = [name for name in get_args(StudyName) if name != "all" and asked & {name, "all"}]
    return {name: import_module(f"{__name__}.{name}").run(context) for name in names}
