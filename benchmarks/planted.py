"""Generated tables with a known truth. The target is always `y`, and no other name gives a hint."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

TASKS = ("binary", "regression", "multiclass")
START = pd.Timestamp("2022-01-01")


@dataclass(frozen=True)
class World:
    """A population from which any number of tables can be drawn."""

    seed: int
    task: str
    rows: int
    #: The share of the rarest class.
    rate: float
    noise: float
    #: The mean number of rows for each entity. 1 means that there are none.
    visits: float = 1

    @classmethod
    def random(cls, seed: int, grouped: bool = False, tasks: tuple[str, ...] = TASKS) -> "World":
        random = np.random.default_rng([seed, 1])
        rows, rate = int(np.exp(random.uniform(np.log(300), np.log(3000)))), random.uniform(0.08, 0.45)
        visits = random.choice([1.4, 4, 10]) if grouped else 1
        return cls(seed, tasks[seed % len(tasks)], rows * (2 if grouped else 1), rate, random.uniform(0.6, 2), visits)

    def table(self, rows: int | None = None, draw: int = 0, push: np.ndarray | float = 0) -> pd.DataFrame:
        """`push` is added to whatever else decides each row's target."""
        rows, random = rows or self.rows, np.random.default_rng([self.seed, 2, draw])
        frame = pd.DataFrame(random.normal(size=(rows, 4)).round(3), columns=["x1", "x2", "x3", "x4"])
        frame["x5"] = random.choice(["red", "green", "blue", "grey"], rows)
        cause = frame.x1 - 0.6 * frame.x2 + 0.4 * frame.x3 * frame.x1 + 0.6 * (frame.x5 == "red") + push
        if self.visits > 1:
            count = round(rows / self.visits)
            entity = np.append(np.arange(count), random.integers(count, size=rows - count))
            frame["who"] = [f"K{draw}{number:06}" for number in entity]
            frame["t1"], frame["t2"] = (
                random.integers(20, 80, count)[entity],
                random.normal(size=count).round(2)[entity],
            )
            cause += 0.5 * frame.t2 + random.normal(size=count)[entity]
        frame["y"] = self._target(cause.to_numpy() + self.noise * random.normal(size=rows))
        frame.loc[random.random(rows) < 0.1, "x4"] = np.nan
        return frame

    def _target(self, cause: np.ndarray) -> np.ndarray:
        from scipy.stats import norm

        if self.task == "regression":
            return (100 + 15 * cause).round(2)
        cut = norm.isf(self.rate) * (1.6 + self.noise**2) ** 0.5
        if self.task == "binary":
            return np.where(cause > cut, "yes", "no")
        return np.where(cause > cut + 0.5, "high", np.where(cause > -0.3, "middle", "low"))


#: Adds to a world's table, and returns it with the columns that must be named as leaks.
Plant = Callable[[World, np.random.Generator], tuple[pd.DataFrame, set[str]]]


def dates(random: np.random.Generator, rows: int, days: int = 700, start: pd.Timestamp = START) -> pd.Series:
    return pd.Series(start + pd.to_timedelta(random.integers(days, size=rows), "D"))


def _rarest(frame: pd.DataFrame) -> np.ndarray:
    return (frame.y == frame.y.value_counts().idxmin()).to_numpy()


def _number(frame: pd.DataFrame) -> np.ndarray:
    return frame.y.to_numpy() if frame.y.dtype.kind == "f" else pd.factorize(frame.y, sort=True)[0]


def recoded(world: World, random: np.random.Generator) -> tuple[pd.DataFrame, set[str]]:
    frame = world.table()
    if world.task == "regression":
        frame["z"] = (np.log(frame.y - frame.y.min() + 1) if random.random() < 0.5 else frame.y * 0.37).round(3)
    elif random.random() < 0.5:
        frame["z"] = [f"state {2 * number + random.integers(2)}" for number in _number(frame)]
    else:
        frame["z"] = (_number(frame) * 40 + random.uniform(0, 39, len(frame))).round(1)
    frame.loc[random.random(len(frame)) < random.choice([0, 0.3]), "z"] = None
    return frame, {"z"}


def nearly_recoded(world: World, random: np.random.Generator) -> tuple[pd.DataFrame, set[str]]:
    frame = world.table()
    noise = 0.1 * frame.y.std() if world.task == "regression" else 0.22
    return frame.assign(z=(_number(frame) + noise * random.normal(size=len(frame))).round(2)), {"z"}


def blank(world: World, random: np.random.Generator) -> tuple[pd.DataFrame, set[str]]:
    frame = world.table()
    if world.task == "regression":
        frame.loc[frame.y < frame.y.quantile(0.6), "y"] = 0
    marked = (frame.y > 0).to_numpy() if world.task == "regression" else _rarest(frame)
    values = pd.Series(random.gamma(2, 30, len(frame)).round(2))
    return frame.assign(z=values.where(marked if random.random() < 0.7 else ~marked)), {"z"}


def summed(world: World, random: np.random.Generator) -> tuple[pd.DataFrame, set[str]]:
    frame = world.table()
    parts = {
        f"z{n}": random.gamma(4, 10 ** random.uniform(0, 2), len(frame)).round(2) for n in range(random.integers(1, 4))
    }
    signs = random.choice([-1, 1], len(parts))
    frame = frame.assign(**parts, z=(_number(frame) - signs @ np.array(list(parts.values()))).round(2))
    frame.loc[random.random(len(frame)) < random.choice([0, 0.1]), "z"] = None
    return frame, {"z", *parts}


def compared(world: World, random: np.random.Generator) -> tuple[pd.DataFrame, set[str]]:
    """The class is whether one amount exceeds another."""
    frame = world.table()
    limit, gap = random.uniform(500, 5000, len(frame)).round(), random.uniform(1, 300, len(frame)).round()
    return frame.assign(z0=limit, z=limit + np.where(frame.y == "yes", gap, -gap)), {"z", "z0"}


def dated(world: World, random: np.random.Generator) -> tuple[pd.DataFrame, set[str]]:
    frame = world.table()
    if world.task == "regression":
        frame["y"] = delay = frame.y.round().clip(lower=0)
    else:
        delay = _number(frame) * 30 + random.integers(1, 30, len(frame))
    opened = dates(random, len(frame))
    return frame.assign(d=opened, z=opened + pd.to_timedelta(np.asarray(delay), "D")), {"z"}


def dated_if_it_happened(world: World, random: np.random.Generator) -> tuple[pd.DataFrame, set[str]]:
    frame = world.table()
    return frame.assign(z=dates(random, len(frame)).where(_rarest(frame) & (random.random(len(frame)) < 0.8))), {"z"}


#: Each kind of leak, with the tasks that it applies to.
LEAKS: dict[str, tuple[Plant, tuple[str, ...]]] = {
    "the target under another code": (recoded, TASKS),
    "the target with a little noise": (nearly_recoded, TASKS),
    "blank for one outcome": (blank, TASKS),
    "a sum or difference": (summed, TASKS),
    "one amount above another": (compared, ("binary",)),
    "a date set by the outcome": (dated, TASKS),
    "a date that only one outcome has": (dated_if_it_happened, ("binary", "multiclass")),
}


def honest(world: World, random: np.random.Generator) -> pd.DataFrame:
    """A strong cause among columns that look like entities, dates and copies, and are not."""
    rows = world.rows
    strong, age = random.normal(size=rows), random.integers(18, 85, rows)
    levels = int(random.choice([12, 40, 150]))
    place = random.choice(levels, rows, p=random.dirichlet(np.full(levels, 2)))
    effect = random.normal(size=levels) * random.uniform(0.2, 1)
    frame = world.table(push=random.uniform(1.5, 3.5) * strong + effect[place] + (age - 50) / 30)
    frame["c1"] = (50 + 10 * strong).round(int(random.integers(3)))
    frame["c2"] = [f"A{number:03}" for number in place] if random.random() < 0.5 else place + 100
    frame["c3"] = [f"zone {number % 6}" for number in place]
    frame["c4"] = START - pd.to_timedelta(age * 365 + random.integers(365, size=rows), "D")
    frame["c5"], frame["c6"] = dates(random, rows), random.integers(1900, 2020, rows)
    frame["c7"] = random.poisson(np.exp(3 + 0.5 * strong))
    frame["c8"] = frame.c1.where(random.random(rows) < 0.3) + random.normal(size=rows).round(1)
    return frame.sort_values(str(random.choice(["y", "c1", "c2", "c5", "x2"])), ignore_index=True)
