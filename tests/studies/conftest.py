from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from threadpoolctl import threadpool_limits

from reportgen.analysis.features import Preparation
from reportgen.analysis.models import Rows, candidates_for, run_contest
from reportgen.analysis.target import label_rows
from reportgen.analysis.validation import choose_split
from reportgen.reading import read_table
from reportgen.settings import make_settings
from reportgen.studies import Context


@pytest.fixture
def context_for():
    """A study's context for the target `y`, without the rest of a run."""

    def make(frame, **given):
        settings = make_settings({"target": "y", "folds": 3, "models": "linear,boosting,blend", **given})
        table = read_table(frame, settings)
        labelled = label_rows(table.frame, table.columns, settings.target[0], settings).dataset
        dataset, split, _ = choose_split(labelled, settings)
        candidates = candidates_for(settings, Preparation.from_settings(settings))
        contest = run_contest(candidates, dataset, split, Rows.of(dataset, split.folds), settings, executor)
        return Context(contest, tuple(column.name for column in dataset.features), settings, executor)

    with threadpool_limits(1), ThreadPoolExecutor(1) as executor:
        yield make


@pytest.fixture
def mixed_table():
    """Numbers with gaps, a category and a date, of which `size` and `shop` drive the target."""

    def make(task, rows=240, seed=0):
        random = np.random.default_rng(seed)
        size, shop = random.normal(size=rows), random.choice(["north", "south", "east"], rows)
        level = 2 * size + (shop == "north") + random.normal(size=rows)
        targets = {
            "binary": np.where(level > 0.5, "yes", "no"),
            "multiclass": np.array(["low", "mid", "high"])[np.digitize(level, [-1, 1.5])],
            "regression": level,
        }
        day = pd.Timestamp("2023-01-01") + pd.to_timedelta(random.integers(0, 500, rows), "D")
        spend = np.where(random.random(rows) < 0.2, np.nan, random.lognormal(size=rows))
        return pd.DataFrame({"size": size, "spend": spend, "shop": shop, "day": day, "y": targets[task]})

    return make
