"""Turn a table and a target into an honest HTML and PDF report."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from reportgen.collector import collector_paused
from reportgen.errors import InputError

if TYPE_CHECKING:
    from reportgen.pipeline.reports import Report, Reports

__all__ = ["InputError", "analyze"]
__version__ = "0.1.0"


def analyze(data: Any = None, target: Any = None, *, config: Any = None, **settings: Any) -> Report | Reports:
    """Analyse a DataFrame, file or database URL. Nothing is written until `save`.

    Every option of `reportgen run` is a keyword here, as in `analyze("users.csv", target="churn", test_size=0.25)`.
    Keywords win over the settings file `config`. A list of targets gives a mapping of reports.
    """
    with collector_paused():
        from reportgen.config import load_config
        from reportgen.pipeline.running import analyse_all
        from reportgen.settings import make_settings

    given = {name: value for name, value in {"data": data, "target": target, **settings}.items() if value is not None}
    return analyse_all(make_settings({**(load_config(config, given) if config else {}), **given}))
