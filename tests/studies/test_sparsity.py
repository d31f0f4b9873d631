import numpy as np
import pandas as pd

import reportgen


def importance(study, column):
    return {table["name"]: table["importance"][column]["mean"] for table in study["tables"]}


def test_pclass_loses_its_credit_when_blanked_and_regains_it_where_present(real):
    table = pd.read_csv(real("titanic.csv")).drop(columns=["Name", "Ticket", "Cabin"])
    blanked = ["SibSp", "Parch", "Pclass", "Embarked"]
    report = reportgen.analyze(
        table, "Survived", models="linear", sparse_columns=blanked, sparse_shares=0.8, study="sparsity"
    )
    credit = importance(report.metrics["studies"]["sparsity"], "Pclass")
    assert credit["sparse"] < credit["full"] / 4
    assert credit["present"] > 2.5 * max(credit["sparse"], credit["control"])


def test_only_the_sparse_column_that_matters_is_called_understated():
    random = np.random.default_rng(0)
    active = random.random(2500) < 0.2
    table = pd.DataFrame({"age": random.normal(size=2500), "flag": (random.random(2500) < 0.1).astype(int)})
    table[["visits", "clicks"]] = np.where(active[:, None], random.normal(size=(2500, 2)), np.nan)
    table["y"] = table.age + 2 * table.visits.fillna(0) + random.normal(size=2500)
    study = reportgen.analyze(table, "y", models="linear").metrics["studies"]["sparsity"]
    assert not study["simulated"]
    assert {one["column"]: one["understated"] for one in study["sparse"]} == {"visits": True, "clicks": False}
    rows = {one["name"]: one["rows"] for one in study["tables"]}
    assert rows["control"] == rows["present"] < rows["sparse"] / 4


def test_a_simulation_says_so_and_stays_off_page_1(report):
    first, rest = report.pages().files["report.html"].decode().split("<nav", 1)
    assert report.metrics["studies"]["sparsity"]["simulated"]
    assert "This is a simulation" in rest
    assert "blank or zero" not in first
