"""A file's habits. They settle a column whose own values could be read in two ways."""

from collections.abc import Callable
from functools import cached_property

import pyarrow as pa

from reportgen.reading.cells import Cells
from reportgen.reading.dates import may_be_dates, order_shown_by
from reportgen.reading.missing import VALUE_MARKERS
from reportgen.reading.numbers import decimal_shown_by
from reportgen.reading.raw import Raw


class Conventions:
    """Worked out only when a column asks."""

    def __init__(self, raw: Raw, decimal: str | None = None, date_order: str | None = None) -> None:
        self._raw = raw
        self.given_decimal = decimal
        self.given_date_order = date_order

    @cached_property
    def decimal(self) -> str | None:
        shown = self.given_decimal or self._agreed(lambda cells: decimal_shown_by(cells.distinct.texts[:200]))
        return shown or self._raw.likely_decimal

    @cached_property
    def date_order(self) -> str | None:
        def shown(cells: Cells) -> str | None:
            return order_shown_by(cells.distinct.texts) if may_be_dates(cells.distinct.sample(VALUE_MARKERS)) else None

        return self.given_date_order or self._agreed(shown)

    def _agreed(self, shown_by: Callable[[Cells], str | None]) -> str | None:
        columns = (self._raw.column(name) for name in self._raw.names)
        texts = (column for column in columns if column.type in (pa.string(), pa.large_string()))
        shown = {shown_by(Cells(column[:20_000])) for column in texts} - {None}
        return shown.pop() if len(shown) == 1 else None
