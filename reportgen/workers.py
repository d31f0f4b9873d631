"""The one executor that parallel work runs on. Jobs are pure functions, and never submit jobs."""

import ctypes
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar

from reportgen.errors import InputError
from reportgen.settings import Settings

T = TypeVar("T")
MOST_TARGETS_AT_ONCE = 8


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


def side_by_side(steer: Callable[[str, Executor], T], targets: Sequence[str], cluster: Executor) -> list[T]:
    """A cluster has room for the jobs of several targets. Here they take turns, since pandas is not thread-safe."""
    from threadpoolctl import threadpool_limits

    shared = _Shared(cluster)

    def in_turn(target: str) -> T:
        with shared.turn:
            threadpool_limits(1, "openmp")
            return steer(target, shared)

    with ThreadPoolExecutor(MOST_TARGETS_AT_ONCE) as threads:
        return list(threads.map(in_turn, targets))


class _Shared(Executor):
    """Whoever waits for a job gives up the turn meanwhile."""

    def __init__(self, executor: Executor) -> None:
        self.executor, self.turn = executor, Lock()

    def submit(self, job: Callable[..., T], /, *arguments: Any, **named: Any) -> Future[T]:
        future = self.executor.submit(job, *arguments, **named)

        def result(timeout: float | None = None) -> T:
            self.turn.release()
            try:
                return Future.result(future, timeout)
            finally:
                self.turn.acquire()

        future.result = result  # type: ignore[method-assign]
        return future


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
