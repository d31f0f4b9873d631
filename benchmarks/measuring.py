"""The time and memory of a whole process tree."""

import contextlib
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path

import psutil


def measure(command: Sequence[object], log: Path) -> dict[str, float]:
    """Seconds, and the peak proportional set size in MB."""
    peak, start = 0, time.perf_counter()
    with log.open("w") as output, psutil.Popen(list(map(str, command)), stdout=output, stderr=output) as process:
        while True:
            with contextlib.suppress(psutil.Error):  # a process may end while it is read
                peak = max(peak, sum(one.memory_full_info().pss for one in [process, *process.children(True)]))
            with contextlib.suppress(psutil.TimeoutExpired):
                status = process.wait(0.15)
                break
    if status:
        raise subprocess.CalledProcessError(status, f"{command} (see {log})")
    return {"seconds": time.perf_counter() - start, "mb": peak / 1e6}
