import pandas as pd
import pytest
from reportgen_data.generate import generate

from reportgen.reading import read_table
from reportgen.related import link_tables
from reportgen.settings import make_settings


@pytest.fixture(scope="session")
def sample():
    return generate(400, seed=1)


@pytest.fixture
def link(tmp_path):
    """Link tables given as `name=frame`. The first is the main one; `bought` is the --target-from table."""

    def run(options=None, **tables):
        paths = {name: str(tmp_path / f"{name}.csv") for name in tables}
        for name, table in tables.items():
            pd.DataFrame(table).to_csv(paths[name], index=False)
        main, *others = tables
        given = {"related": [paths[name] for name in others if name != "bought"], **(options or {})}
        if target_from := paths.get(given.get("target_from", "bought")):
            given = {"target": "y", **given, "target_from": target_from}
        settings = make_settings(given)
        return link_tables(read_table(paths[main], settings), settings)

    return run


@pytest.fixture
def built():
    """The values of the column that a recipe made."""

    def find(linked, operation, *parents, item=None, frame=None):
        recipes = {
            (c.recipe.operation, c.recipe.parents, c.recipe.item): c.name for c in linked.table.columns if c.recipe
        }
        return (linked.table.frame if frame is None else frame)[recipes[operation, parents, item]]

    return find
