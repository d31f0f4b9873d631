"""Time and peak memory of summarising a large log: `python benchmarks/related.py [EVENTS] [csv|parquet]`."""

import multiprocessing
import resource
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from reportgen.reading import read_table
from reportgen.related import link_tables
from reportgen.settings import make_settings

EVENTS_PER_USER = 100


def write_tables(folder: Path, events: int, suffix: str) -> None:
    """A year of purchases. Item J is the target and starts in October, so both windows are summarised."""
    users = events // EVENTS_PER_USER
    duckdb.execute("SET enable_progress_bar = false")
    duckdb.execute(
        f"COPY (SELECT printf('U%07d', i) AS user_id, 18 + hash(i) % 60 AS age FROM range({users}) AS n(i)) TO ?",
        [str(folder / "users.csv")],
    )
    duckdb.execute(
        f"""COPY (SELECT printf('U%07d', hash(i) % {users}) AS user_id,
                         DATE '2025-01-01' + (hash(i * 3 + 1) % 365)::INTEGER AS date,
                         CASE WHEN i % 200 = 0 AND month(date) > 9 THEN 'J'
                              ELSE chr(65 + (hash(i * 5 + 2) % 9)::INTEGER) END AS item,
                         (hash(i * 7 + 3) % 10000) / 100 AS price, 1 + hash(i * 11 + 4) % 3 AS quantity
                  FROM range({events}) AS numbers(i)) TO ?""",
        [str(folder / f"purchases.{suffix}")],
    )


def main(events: int, suffix: str) -> None:
    with TemporaryDirectory() as name:
        folder, log = Path(name), f"{name}/purchases.{suffix}"
        writer = multiprocessing.get_context("spawn").Process(target=write_tables, args=(folder, events, suffix))
        writer.start()  # its memory is not counted
        writer.join()
        settings = make_settings({"related": log, "target_from": log, "target_where": "item = 'J'", "target": "y"})
        start = time.process_time()
        table = link_tables(read_table(str(folder / "users.csv"), settings), settings).table
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**30 if sys.platform == "darwin" else 2**20)
        print(f"{events:,} events ({suffix}) to {len(table.frame):,} rows of {len(table.columns)} columns")
        print(f"{time.process_time() - start:.0f} s of CPU, {peak:.2f} GB at the peak")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 20_000_000, sys.argv[2] if sys.argv[2:] else "csv")
