"""When a run started and how long each step took. No figure depends on either."""

import os
import time
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

from reportgen.errors import InputError


class Stopwatch:
    def __init__(self, announce: Callable[[str], None] | None = None) -> None:
        self.started, self.announce = datetime.now(UTC), announce
        self.seconds: dict[str, float] = {}
        self._step, self._since = "", time.perf_counter()
        epoch = os.environ.get("SOURCE_DATE_EPOCH", "")
        if epoch and not (epoch.isdecimal() and len(epoch) < 12):
            raise InputError(f"SOURCE_DATE_EPOCH is {epoch!r}. Set it to the seconds since 1970, or unset it.")
        #: The date that the pages carry.
        self.date = datetime.fromtimestamp(int(epoch), UTC) if epoch else self.started.replace(microsecond=0)

    def __call__(self, step: str) -> None:
        """End the current step and start the next, if there is one."""
        self.seconds, self._step, self._since = self._so_far(), step, time.perf_counter()
        if self.announce and step:
            self.announce(step)

    def record(self) -> dict[str, Any]:
        seconds = {step: round(taken, 3) for step, taken in self._so_far().items()}
        return {"started": self.started.isoformat(timespec="seconds"), "seconds": seconds}

    def _so_far(self) -> dict[str, float]:
        running = (
            {self._step: self.seconds.get(self._step, 0) + time.perf_counter() - self._since} if self._step else {}
        )
        return self.seconds | running
