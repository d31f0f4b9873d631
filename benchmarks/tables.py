"""The tables that reportgen and its peers are measured on, each as a training file and a test file."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.datasets import make_classification, make_friedman1
from sklearn.model_selection import train_test_split


@dataclass(frozen=True)
class Case:
    target: str
    task: str
    file: str | None = None
    separator: str = ","
    drop: tuple[str, ...] = ()
    #: Small test sets are noisy, so their errors are averaged over several splits.
    splits: int = 1


#: The defaults were chosen with these in view.
TEN = {
    "titanic": Case("Survived", "binary", "titanic.csv", splits=3),
    "german_credit": Case("default", "binary", "german_credit.csv", splits=3),
    "hr_attrition": Case("Attrition", "binary", "hr_attrition.csv", splits=3),
    "telco_churn": Case("Churn", "binary", "telco_churn.csv"),
    "adult": Case("salary", "binary", "adult.csv"),
    "bank_full": Case("y", "binary", "bank_full.csv", ";"),
    "wine_red": Case("quality", "multiclass", "wine_red.csv", ";", splits=3),
    "house_prices": Case("SalePrice", "regression", "house_prices.csv", splits=3),
    "insurance": Case("charges", "regression", "insurance.csv", splits=3),
    "california_housing": Case("median_house_value", "regression", "california_housing.csv"),
}
OTHERS = {
    "bank": Case("y", "binary", "bank.csv", ";"),
    "mercedes_wide": Case("y", "regression", "mercedes_wide.csv", drop=("ID",)),
    "bike_hour": Case("cnt", "regression", "bike_hour.csv", drop=("instant", "dteday", "casual", "registered")),
    "friedman": Case("y", "regression"),
    "clusters": Case("y", "multiclass"),
    "many_classes": Case("y", "multiclass"),
}
MILLION = {"million": Case("y", "binary")}
CASES = TEN | OTHERS | MILLION


def generated(rows: int, seed: int = 0, numbers: int = 14) -> pd.DataFrame:
    """Normal columns and six categories. The log-odds hold a line, a product, a sine, a step and level effects."""
    random, effects = np.random.default_rng(seed), np.random.default_rng(1234)
    table = {f"x{n}": random.standard_normal(rows) for n in range(numbers)}
    odds = 0.8 * table["x0"] + 0.6 * table["x1"] * table["x2"] + np.sin(2 * table["x3"]) + 0.7 * (table["x4"] > 0.5) - 1
    for levels in (3, 5, 8, 20, 100, 1000):
        codes = random.integers(levels, size=rows)
        odds += effects.normal(0, 0.2, levels)[codes]
        table[f"c{levels}"] = pd.Categorical.from_codes(codes, [f"level {n}" for n in range(levels)])
    for name in ("x0", "x5", "x6"):
        table[name][random.random(rows) < 0.1] = np.nan
    return pd.DataFrame(table | {"y": (random.random(rows) < expit(odds)).astype(int)}).round(4)


def _whole(name: str, data: Path) -> pd.DataFrame:
    case = CASES[name]
    if case.file:
        return (
            pd.read_csv(data / case.file, sep=case.separator, na_values=[" "])
            .drop_duplicates()
            .drop(columns=list(case.drop))
        )
    if name == "friedman":  # nearly free of noise
        columns, y = make_friedman1(8000, noise=0.3, random_state=0)
    else:
        rows, classes = (6000, 4) if name == "clusters" else (12_000, 15)
        columns, y = make_classification(rows, 20, n_informative=8, n_classes=classes, flip_y=0.01, random_state=0)
    return pd.DataFrame(columns).add_prefix("x").assign(y=y).round(5)


def files_for(name: str, split: int, data: Path, work: Path) -> tuple[Path, Path]:
    paths = work / f"{name}-{split}-train.csv", work / f"{name}-{split}-test.csv"
    if paths[1].exists():
        return paths
    if name == "million":
        parts = [generated(1_000_000), generated(100_000, seed=1)]
    else:
        case, whole = CASES[name], _whole(name, data)
        strata = None if case.task == "regression" else whole[case.target]
        parts = train_test_split(whole, test_size=0.25, random_state=split, stratify=strata)
    for part, path in zip(parts, paths, strict=True):
        part.to_csv(path, index=False)
    return paths
