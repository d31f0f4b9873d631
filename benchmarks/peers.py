"""Run reportgen beside its peers and print the ratios. Each peer is installed in an environment of its own."""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from measuring import measure
from sklearn.metrics import log_loss, roc_auc_score, root_mean_squared_error
from tables import CASES, MILLION, OTHERS, TEN, files_for

HERE = Path(__file__).parent
PACKAGES = {
    "mljar": ["mljar-supervised==1.3.2", "ipython"],
    "autogluon": ["autogluon.tabular[lightgbm,catboost,xgboost]==1.6.3"],
    "profiling": ["ydata-profiling==4.18.4", "setuptools<80"],
}
SETS = {"ten": TEN, "others": OTHERS, "million": MILLION}
OURS = {"reportgen": [], "tuned": ["--tune", "30"], "studies": ["--study", "all"]}


def environment(peer: str, work: Path) -> Path:
    python, ready = work / peer / "bin" / "python", work / peer / "ready"
    if not ready.exists():
        uv = [sys.executable, "-m", "uv"]
        subprocess.run([*uv, "venv", "--clear", "--python", sys.executable, work / peer], check=True)
        subprocess.run([*uv, "pip", "install", "--compile-bytecode", "--python", python, *PACKAGES[peer]], check=True)
        ready.touch()
    return python


def run(tool: str, name: str, split: int, options: argparse.Namespace) -> dict[str, float]:
    """The error is 1 - AUC, log loss or RMSE on the test file."""
    case, (train, test) = CASES[name], files_for(name, split, options.data, options.work)
    log = options.work / f"{tool}.log"
    with tempfile.TemporaryDirectory() as out:
        if tool in OURS:
            flags = ["--target", case.target, "--task", case.task, "--test", test, "--out", out, *OURS[tool]]
            measured = measure([sys.executable, "-m", "reportgen", "run", train, *flags], log)
            scores = {k: v["value"] for k, v in json.loads(Path(out, "metrics.json").read_text())["test"].items()}
            error = 1 - scores["roc_auc"] if case.task == "binary" else scores.get("log_loss", scores.get("rmse"))
            return measured | {"error": error}
        python = environment(tool, options.work)
        measured = measure([python, HERE / "run_peer.py", tool, train, test, case.target, case.task, out], log)
        if tool == "profiling":
            return measured
        truth, predicted = pd.read_csv(test)[case.target], pd.read_csv(Path(out, "predicted.csv")).to_numpy()
    if case.task == "binary":
        return measured | {"error": 1 - roc_auc_score(truth, predicted[:, 1])}
    return measured | {"error": (log_loss if case.task == "multiclass" else root_mean_squared_error)(truth, predicted)}


def ratios(runs: pd.DataFrame) -> pd.DataFrame:
    """Time and memory on the first split; errors as the mean over a table's splits."""
    first = runs[runs["split"] == 0].pivot(index="table", columns="tool", values=["seconds", "mb"])
    errors = runs.pivot_table(index="table", columns="tool", values="error")
    table = pd.DataFrame({"seconds": first["seconds", "reportgen"], "MB": first["mb", "reportgen"]})
    for peer in [peer for peer in ("mljar", "profiling") if peer in first["seconds"]]:
        table[f"{peer} seconds"] = first["seconds", peer]
        table[f"time / {peer}"] = table["seconds"] / first["seconds", peer]
    if {"studies", "mljar"} <= set(first["seconds"]):
        table["all studies / mljar"] = first["seconds", "studies"] / first["seconds", "mljar"]
    for tool in [tool for tool in ("reportgen", "tuned") if tool in errors and "autogluon" in errors]:
        table[f"{tool} error / autogluon"] = errors[tool] / errors["autogluon"]
    table.loc["geometric mean"] = np.exp(np.log(table).mean())
    return table


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=HERE.parent.parent / "shared" / "data", help="the real tables")
    parser.add_argument("--work", type=Path, default=HERE.parent / ".bench", help="environments, splits and results")
    parser.add_argument("--sets", nargs="+", default=list(SETS), choices=SETS)
    parser.add_argument("--tools", nargs="+", default=[*OURS, *PACKAGES], choices=[*OURS, *PACKAGES])
    options = parser.parse_args()
    options.work.mkdir(exist_ok=True)
    record = options.work / "runs.jsonl"
    for chosen in options.sets:
        for name, case in SETS[chosen].items():
            for tool in [tool for tool in options.tools if tool != "profiling" or name in MILLION]:
                for split in range(1 if tool in ("mljar", "studies") else case.splits):
                    line = json.dumps({"tool": tool, "table": name, "split": split, **run(tool, name, split, options)})
                    with record.open("a") as file:
                        print(line, file=file)
        # With --tools, the other tools' latest runs fill the table.
        runs = pd.read_json(record, lines=True).drop_duplicates(["tool", "table", "split"], keep="last")
        runs = runs[runs["table"].isin(SETS[chosen])]
        if "reportgen" in set(runs["tool"]):
            ratios(runs).to_csv(options.work / f"{chosen}.csv")
            print(ratios(runs).round(3).to_string(), end="\n\n")


if __name__ == "__main__":
    main()
