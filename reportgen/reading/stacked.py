"""Exports that were joined end to end, where a later one has its columns in another order."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.errors import InputError
from reportgen.reading.cells import PADDING, flags, share
from reportgen.reading.header import is_value

Columns = Sequence[pa.ChunkedArray]


class Realigner:
    """Puts cells under the first header's names. An order holds until the next header, also across batches."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = list(names)
        #: For each name, the position that holds it now.
        self._sources = list(range(len(names)))
        self.reordered = 0

    def __call__(self, columns: Columns) -> Columns:
        starts, orders = [0], [self._sources]
        for position in self._header_rows(columns):
            sources = self._sources_under([column[position].as_py().strip(PADDING) for column in columns])
            if sources and sources != orders[-1]:
                starts.append(position)
                orders.append(sources)
        self._sources, self.reordered = orders[-1], len(orders) - 1
        if orders == [sorted(self._sources)]:
            return columns
        spans = list(zip(pairwise([*starts, len(columns[0])]), orders, strict=True))
        return [
            pa.chunked_array([chunk for (a, b), order in spans for chunk in columns[order[i]][a:b].chunks], column.type)
            for i, column in enumerate(columns)
        ]

    def _header_rows(self, columns: Columns) -> list[int]:
        named = [name for name in self.names if name]
        if len(set(self.names)) < max(len(self.names), 2) or share(named, is_value) > 0.5:
            return []
        sought = pa.array(named, columns[0].type)
        found = np.flatnonzero(flags(pc.is_in(columns[0], sought)))
        if not len(found):
            return []
        hits = sum(flags(pc.is_in(column.take(found), sought)).astype(int) for column in columns)
        found = found[hits > len(named) / 2]
        # In a table of rankings, the values are the names.
        return found.tolist() if len(found) <= len(columns[0]) / 3 else []

    def _sources_under(self, cells: list[str]) -> list[int] | None:
        if sorted(cells) == sorted(self.names):
            return [cells.index(name) for name in self.names]
        known = [(cell, name) for cell, name in zip(cells, self.names, strict=True) if cell and cell in self.names]
        if len(dict(known)) == len(known) and any(cell != name for cell, name in known):
            raise InputError(
                "A second header, with other columns than the first, stands among the rows. "
                "Give both parts the same columns, or save them as two files."
            )
        return None
