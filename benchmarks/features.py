"""Time each feature through the command and through `analyze`, as a ratio to a plain run on the same rows."""

import argparse
import json
import sqlite3
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any, get_args

import numpy as np
import pandas as pd
from measuring import measure
from reportgen_data.generate import generate
from tables import generated

from reportgen.settings import StudyName, flag_of

CALL = "import json, sys, reportgen; reportgen.analyze(**json.loads(sys.argv[1])).save()"
Case = tuple[str, dict[str, Any]]


def features(rows: int, folder: Path) -> Iterator[Case]:
    table, random = generated(rows), np.random.default_rng(0)

    def saved(frame: pd.DataFrame, name: str, write: str = "to_csv", **options: Any) -> str:
        getattr(frame, write)(folder / name, index=False, **options)
        return str(folder / name)

    plain = {"data": saved(table, "plain.csv"), "target": "y"}
    yield "plain CSV", plain
    yield "gzip", plain | {"data": saved(table, "plain.csv.gz")}
    yield "Parquet", plain | {"data": saved(table, "plain.parquet", "to_parquet")}
    yield "JSON Lines", plain | {"data": saved(table, "plain.jsonl", "to_json", orient="records", lines=True)}
    yield "xlsx", plain | {"data": saved(table, "plain.xlsx", "to_excel")}
    with closing(sqlite3.connect(folder / "plain.db")) as database:
        table.to_sql("plain", database, index=False)
    yield "SQLite", plain | {"data": str(folder / "plain.db")}
    classes = pd.qcut(table.x1 + table.x3 + random.normal(0, 0.5, rows), 20, labels=[f"k{n}" for n in range(20)])
    yield "20 classes", plain | {"data": saved(table.assign(y=classes), "classes.csv")}
    words = random.zipf(1.3, (rows, 40)) % 5000 + table.y.to_numpy()[:, None] * (random.random((rows, 40)) < 0.05)
    texts = [" ".join(f"word{word}" for word in row) for row in words]
    yield "a text column", plain | {"data": saved(table.assign(note=texts), "text.csv")}
    sample = generate(rows, seed=1)
    users, log, bought = (saved(getattr(sample, name), f"{name}.csv") for name in ("users", "purchases", "bought_x"))
    yield "related tables", {"data": users, "related": log, "target_from": bought, "target": "x"}
    yield "two targets", plain | {"target": ["y", "x3"]}
    yield "--history", plain | {"history": str(folder / "history")}
    yield "--lang ja", plain | {"lang": "ja"}
    yield "--score, a million rows", plain | {"score": saved(generated(1_000_000, 2), "new.parquet", "to_parquet")}
    yield "--tune 30", plain | {"tune": 30}
    for study in get_args(StudyName):
        yield f"--study {study}", plain | {"study": study}


def sizes(folder: Path) -> Iterator[Case]:
    for rows, numbers in ((1_000_000, 14), (10_000_000, 14), (10_000, 994), (100_000, 994)):
        generated(rows, numbers=numbers).to_parquet(folder / "table.parquet")
        yield f"{rows:,} by {numbers + 6}", {"data": str(folder / "table.parquet"), "target": "y"}


def command(settings: dict[str, Any]) -> list[Any]:
    flags = [(flag_of(name), one) for name, value in settings.items() if name != "data" for one in np.ravel(value)]
    return [sys.executable, "-m", "reportgen", "run", settings["data"], *(word for pair in flags for word in pair)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", help='a number of rows, or "sizes" for the largest tables')
    parser.add_argument("--only", default="", help="just the cases whose name holds one of these, between commas")
    parser.add_argument("--no-call", action="store_true", help="time the command alone")
    options, first = parser.parse_args(), None
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for case, settings in sizes(folder) if options.rows == "sizes" else features(int(options.rows), folder):
            if not any(part in case for part in options.only.split(",")):
                continue
            settings = settings | {"out": str(folder / "out")}
            run = measure(command(settings), folder / "log")
            first = first or run["seconds"]
            line = f"{case:26}{run['seconds']:7.1f} s{run['seconds'] / first:6.1f}x{run['mb']:7.0f} MB"
            if not options.no_call:
                call = measure([sys.executable, "-c", CALL, json.dumps(settings)], folder / "log")
                line += f"   analyze and save {call['seconds']:7.1f} s"
            print(line, flush=True)


if __name__ == "__main__":
    main()
