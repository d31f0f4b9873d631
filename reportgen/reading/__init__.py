"""From a file, a query or a DataFrame to a typed table."""

from reportgen.reading.loading import read_batches, read_like, read_related, read_table
from reportgen.reading.schema import Schema
from reportgen.reading.table import Table

__all__ = ["Schema", "Table", "read_batches", "read_like", "read_related", "read_table"]
