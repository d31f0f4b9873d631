"""Time reading and typing beside pandas, in CPU seconds: python benchmarks/reading.py [csv] [wide] [parquet]."""

import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet

from reportgen.reading import read_table
from reportgen.settings import Settings

#: Rows, columns and the file's name.
CASES = {"csv": (1_000_000, 20, "t.csv"), "wide": (100_000, 1000, "t.csv"), "parquet": (10_000_000, 20, "t.parquet")}
CHUNK_CELLS = 10_000_000


def make_rows(first: int, rows: int, columns: int) -> pa.Table:
    """An identifier and a date, then measurements, amounts with gaps, counts and categories in turn."""
    rng = np.random.default_rng(first)
    words = pa.array(["north", "south", "east", "west", "overseas"])
    makers = (
        lambda: pa.array(rng.normal(size=rows).round(6)),
        lambda: pa.array(rng.lognormal(4, 1, rows).round(2), mask=rng.random(rows) < 0.1),
        lambda: pa.array(rng.poisson(20, rows)),
        lambda: words.take(rng.integers(0, len(words), rows)),
    )
    table = {"id": np.arange(first, first + rows), "day": np.datetime64("2020-01-01") + rng.integers(0, 1500, rows)}
    return pa.table(table | {f"x{position}": makers[position % 4]() for position in range(columns - 2)})


def write(path: Path, rows: int, columns: int) -> None:
    writer_of = pyarrow.csv.CSVWriter if path.suffix == ".csv" else pyarrow.parquet.ParquetWriter
    step = CHUNK_CELLS // columns
    with writer_of(path, make_rows(0, 1, columns).schema) as writer:
        for first in range(0, rows, step):
            writer.write_table(make_rows(first, step, columns))


def measure(reader: str, path: Path) -> str:
    started = time.process_time()
    if reader == "reportgen":
        read_table(path, Settings())
    else:
        (pd.read_csv if path.suffix == ".csv" else pd.read_parquet)(path)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    return f"{reader} {time.process_time() - started:.1f} s, {peak:.1f} GB"


def main() -> None:
    # A process for each job, so that each has its own peak of memory.
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool, TemporaryDirectory() as folder:
        for case in sys.argv[1:] or CASES:
            rows, columns, name = CASES[case]
            path = Path(folder, name)
            pool.submit(write, path, rows, columns).result()
            results = [pool.submit(measure, reader, path).result() for reader in ("pandas", "reportgen")]
            print(f"{case}, {rows:,} x {columns:,}: {'; '.join(results)}")


if __name__ == "__main__":
    main()
