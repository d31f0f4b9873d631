from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import reportgen

REAL = Path(__file__).parents[2] / "shared" / "data"
TARGETS = {"binary": "left", "multiclass": "plan", "regression": "spend"}


def make_customers(task="binary", rows=700, seed=0):
    """`age`, `income` and `region` move the target. `noise`, `branch` and `joined` do not."""
    random = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "customer": [f"C{seed}-{number:05d}" for number in range(rows)],
            "age": random.integers(18, 80, rows),
            "income": random.lognormal(6, 0.4, rows).round(1),
            "region": random.choice(["north", "south", "east"], rows),
            "noise": random.normal(size=rows).round(3),
            "branch": random.choice([f"branch {number}" for number in range(60)], rows),
            "joined": (np.datetime64("2020-01-01") + random.integers(0, 1500, rows)).astype(str),
        }
    )
    pull = (50 - table.age) / 16 + 2 * (np.log(table.income) - 6) + 1.5 * (table.region == "north") - 1
    table[TARGETS[task]] = {
        "binary": np.where(random.random(rows) < expit(pull), "yes", "no"),
        "multiclass": pd.cut(pull + random.logistic(size=rows), [-99, -1.5, 0.5, 99], labels=["a", "b", "c"]).astype(
            str
        ),
        "regression": (200 + 30 * pull + random.normal(0, 25, rows)).round(2),
    }[task]
    table.loc[random.random(rows) < 0.08, "income"] = np.nan
    return table


@pytest.fixture(scope="session")
def customers():
    return make_customers


@pytest.fixture(scope="session", params=list(TARGETS))
def report(request):
    """A default report for each task, with its table as `report.table`."""
    table = make_customers(request.param)
    made = reportgen.analyze(table, target=TARGETS[request.param], save_predictions=True, by="region")
    made.table = table
    return made


@pytest.fixture(scope="session")
def saved(report, tmp_path_factory):
    return report.save(tmp_path_factory.mktemp("saved"))


@pytest.fixture(scope="session")
def real():
    def path(name):
        if not (REAL / name).exists():
            pytest.skip("the real tables are absent")
        return REAL / name

    return path
