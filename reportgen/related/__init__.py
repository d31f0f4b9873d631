"""Join and summarise other tables for each main row, using nothing from after the cut-off."""

from reportgen.reading.table import Table
from reportgen.related.replay import Linked
from reportgen.settings import Settings

__all__ = ["Linked", "link_tables"]


def link_tables(main: Table, settings: Settings) -> Linked:
    """Add the columns of `settings.related`, and the target that `settings.target_from` defines."""
    from reportgen.related.linking import link  # DuckDB is slow to import

    return link(main, settings)
