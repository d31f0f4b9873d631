import csv
import io
from pathlib import Path

import pytest

from reportgen.reading import read_table
from reportgen.settings import make_settings


@pytest.fixture
def save(tmp_path):
    def save(content, name="table.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return str(path)

    return save


@pytest.fixture
def read(save):
    """Read a file's text or bytes, a path or a DataFrame."""

    def read(content, **options):
        source = save(content) if isinstance(content, str | bytes) else content
        return read_table(source, make_settings(options))

    return read


@pytest.fixture
def column(read):
    """Read cells as one column of a CSV file: its record, its values with None for gaps, and the table."""

    def column(cells, name="x", **options):
        text = io.StringIO()
        csv.writer(text).writerows([("label", name), *(("ab"[row % 2], cell) for row, cell in enumerate(cells))])
        table = read(text.getvalue(), **options)
        values = table.frame[name]
        return table.columns[1], values.astype(object).where(values.notna(), None).tolist(), table

    return column


@pytest.fixture
def decided():
    def decided(table, code):
        return next((dict(decision.values) for decision in table.decisions if decision.code == code), None)

    return decided


@pytest.fixture
def real_tables():
    folder = Path(__file__).resolve().parents[3] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public tables are not beside this checkout")
    return folder
