"""The one executor that parallel work runs on. Jobs are pure functions, and never submit jobs."""

import ctypes
import os
import sys
from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from reportgen.errors import InputError
from reportgen.settings import Settings


def usable_cores(settings: Settings) -> int:
    """--jobs, or the cores that this process may use, within its container's quota."""
    if settings.jobs:
        return settings.jobs
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(1, min(cores, _quota(Path("/sys/fs/cgroup")) or cores))


def _quota(cgroup: Path) -> int | None:
    # joblib.cpu_count does the same, but imports NumPy, whose thread count has to be set first.
    for names in (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]):
        if all((cgroup / name).is_file() for name in names):
            allowed, period = " ".join((cgroup / name).read_text() for name in names).split()
            return -(-int(allowed) // int(period)) if allowed.isdigit() else None
    return None


def give_back_memory() -> None:
    """glibc keeps what was freed for the thread that freed it, so the next stage's threads would add to it."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


@contextmanager
def executor_for(settings: Settings) -> Iterator[Executor]:
    """Libraries get one thread each, so that the executor alone spends cores and their number changes no figure."""
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1):
        if settings.scheduler:
            with _cluster(settings.scheduler) as executor:
                yield executor
            return
        # OpenMP keeps its limit per thread.
        pool = ThreadPoolExecutor(usable_cores(settings), initializer=threadpool_limits, initargs=(1, "openmp"))
        try:
            yield pool
        finally:
            pool.shutdown(cancel_futures=True)


@contextmanager
def _cluster(address: str) -> Iterator[Executor]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError('--scheduler needs Dask. In the reportgen folder, run: pip install ".[dask]"') from None
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError):
        raise InputError(f"--scheduler: no Dask scheduler answers at {address}. Check the address.") from None
    with client:
        yield client.get_executor(pure=False)
