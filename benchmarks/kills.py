"""Kill runs at any moment and check the folder; then time a run beside one with 500 records in its history.

Usage: python benchmarks/kills.py [KILLS]. Half the kills are spread over the run, half over the writing.
"""

import json
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd

ENDINGS = {"report.html": b"</html>", "report.pdf": b"%%EOF", "metrics.json": b"}"}
RECORDS = 500


def start(folder: Path, seed: int, history: str = "history") -> subprocess.Popen:
    options = ["--target", "y", "--seed", str(seed), "--title", f"Run {seed}", "--history", history, "--quiet"]
    return subprocess.Popen([sys.executable, "-m", "reportgen", "run", "table.csv", *options], cwd=folder)


def published(out: Path) -> dict[str, bytes]:
    paths = [out / place / name for place in ("", "previous") for name in ENDINGS]
    return {path.relative_to(out).as_posix(): path.read_bytes() for path in paths if path.exists()}


def wait_for_writing(run: subprocess.Popen, out: Path) -> None:
    """Staging is the first thing that changes this folder."""
    before = (out / ".reportgen").stat().st_mtime_ns
    while run.poll() is None and (out / ".reportgen").stat().st_mtime_ns == before:
        time.sleep(0.0001)


def check_after_kill(folder: Path, before: dict[str, bytes]) -> str:
    out = folder / "report"
    after = published(out)
    assert set(after) == set(before), "a file is gone"
    assert all(content.rstrip().endswith(ENDINGS[Path(name).name]) for name, content in after.items()), "partial"
    assert all(before[name] in (after[name], after[f"previous/{name}"]) for name in ENDINGS), "the last set is lost"
    assert all(json.loads(path.read_bytes()) for path in (folder / "history").glob("*.json"))
    assert (out / "notes.txt").read_text() == "mine"
    if (out / ".reportgen/plan.json").exists():
        return "while swapping"
    if after != before:
        return "after swapping"
    return "while staging" if (out / ".reportgen/stage").exists() else "before writing"


def kill_runs(folder: Path, kills: int) -> Counter:
    out, random, moments = folder / "report", np.random.default_rng(0), Counter()
    assert start(folder, 0).wait() == 0
    began = time.monotonic()
    run = start(folder, 1)
    wait_for_writing(run, out)
    writing, written = time.monotonic(), (out / "metrics.json").stat().st_mtime_ns
    while run.poll() is None and (out / "metrics.json").stat().st_mtime_ns == written:
        time.sleep(0.0001)
    until_writing, of_writing = writing - began, time.monotonic() - writing
    assert run.wait() == 0
    (out / "notes.txt").write_text("mine")
    for number in range(kills):
        before, run = published(out), start(folder, number + 2)
        if number % 2:
            wait_for_writing(run, out)
        time.sleep(random.uniform(0, 1.3 * of_writing if number % 2 else until_writing))
        run.kill()
        run.wait()
        moments[moment := check_after_kill(folder, before)] += 1
        if moment == "while swapping":
            assert start(folder, 0).wait() == 0
            assert f"Run {number + 2}".encode() in published(out)["previous/report.html"], "not completed"
    assert start(folder, 0).wait() == 0
    return moments


def cpu_seconds(folder: Path, history: str) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    assert start(folder, 0, history).wait() == 0
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def slowdown(folder: Path) -> float:
    cpu_seconds(folder, "long")
    (first,) = (folder / "long").glob("*.json")
    for number in range(2, RECORDS + 1):
        shutil.copy(first, first.with_name(f"{number:06d}{first.name[6:]}"))
    return median(cpu_seconds(folder, "long") / cpu_seconds(folder, f"empty-{turn}") for turn in range(5)) - 1


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        table = pd.DataFrame(np.random.default_rng(0).normal(size=(1000, 7)), columns=[*"abcdef", "y"])
        table.assign(y=table.a + table.y > 1).to_csv(Path(scratch, "table.csv"), index=False)
        moments = kill_runs(Path(scratch), int(sys.argv[1]) if sys.argv[1:] else 100)
        print(f"Nothing lost or partial after kills {dict(moments)}", flush=True)
        print(f"CPU time with {RECORDS} records, against an empty history: {slowdown(Path(scratch)):+.1%}")
