"""Keep the best columns, judged on a fold's training rows."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from reportgen.analysis.association import bin_codes, explained_share
from reportgen.analysis.features.views import Prepared
from reportgen.errors import InputError
from reportgen.tasks import Task

METHODS = ("univariate", "model", "recursive")


@dataclass(frozen=True)
class Selection:
    method: str
    count: int

    @classmethod
    def parse(cls, text: str) -> "Selection":
        method, _, count = text.strip().rpartition(":")
        if method not in ("", *METHODS) or not count.isdecimal() or int(count) < 1:
            raise InputError(f"--select {text!r} is not N or HOW:N, where HOW is one of {', '.join(METHODS)}.")
        return cls(method or "model", int(count))

    def choose(self, prepared: Prepared, y: np.ndarray, task: Task, seed: int) -> set[Any]:
        return set(rank_columns(self.method, prepared, y, task, seed, self.count)[: self.count])


def rank_columns(method: str, prepared: Prepared, y: np.ndarray, task: Task, seed: int, down_to: int = 1) -> list[Any]:
    """Best first. The recursive method drops the weakest third and asks again, until `down_to` are left."""
    worth = _alone(prepared, y, task) if method == "univariate" else _to_a_model(prepared, y, task, seed)
    ranked = sorted(worth, key=lambda owner: -worth[owner])
    if method != "recursive" or len(ranked) <= down_to + 1:
        return ranked
    kept = ranked[: max(down_to, len(ranked) * 2 // 3)]
    return rank_columns(method, prepared.only(set(kept)), y, task, seed, down_to) + ranked[len(kept) :]


def _alone(prepared: Prepared, y: np.ndarray, task: Task) -> dict[Any, float]:
    view, outcomes = prepared.view("trees"), task.outcomes(y)
    worth: dict[Any, float] = {}
    for place, (owner, values) in enumerate(zip(view.owners, view.values.T, strict=True)):
        codes = values.astype(int) if place in prepared.category_places else bin_codes(values)
        worth[owner] = max(worth.get(owner, -np.inf), explained_share(codes, outcomes).share)
    return worth


def _to_a_model(prepared: Prepared, y: np.ndarray, task: Task, seed: int) -> dict[Any, float]:
    from reportgen.analysis.models.boosting import QUICK

    return QUICK.fit(prepared, y, task, seed).gains(prepared)
