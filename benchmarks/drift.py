"""How often quiet periods report drift, and how often a planted shift is named alone.

Usage: python benchmarks/drift.py [TABLE ...]. Periods are drawn from each table's rows, with replacement.
"""

import sys

import numpy as np
from reportgen_data import __path__ as sample_folder

from reportgen.analysis.drift import Contrast, find_shifts, snapshot
from reportgen.reading import read_table
from reportgen.settings import Settings

PERIODS = 100
SHIFT_IN_DEVIATIONS = 0.5


def measure(source: str, rows: int) -> str:
    table = read_table(source, Settings())
    random = np.random.default_rng(0)
    numbers = [column.name for column in table.columns if column.kind == "number" and column.showable]
    references, alarms, named, others = [], 0, 0, 0
    for period in range(-1, PERIODS):
        frame = table.frame.sample(rows, replace=True, random_state=random)
        if references:
            alarms += bool(shifted_columns(frame, references, table))
            planted = numbers[period % len(numbers)]
            moved = frame.assign(**{planted: frame[planted] + SHIFT_IN_DEVIATIONS * frame[planted].std()})
            found = shifted_columns(moved, references, table)
            named, others = named + (planted in found), others + bool(found - {planted})
        references.append([snapshot(frame[column.name], column) for column in table.columns])
    return f"| {table.origin.name} | {len(table.columns)} | {rows} | {alarms} | {named} | {others} |"


def shifted_columns(frame, references, table) -> set[str]:
    contrasts = [Contrast(frame, references[-ago], ago) for ago in sorted({1, min(len(references), 26)})]
    return {shift.column for shift in find_shifts(contrasts, table.columns, target="")}


if __name__ == "__main__":
    print(
        f"| table | columns | rows | false alarms in {PERIODS} | shift named | another named |",
        "|" + " --- |" * 6,
        sep="\n",
    )
    for source in sys.argv[1:] or [f"{sample_folder[0]}/users.csv"]:
        for rows in (300, 3000):
            print(measure(source, rows), flush=True)
