"""Can the verdict be trusted? Seeded simulations against known truths.

    python -m benchmarks.honesty [coverage] [shuffled] [leaks] [honest] [splits]

It prints each figure beside its goal, and exits with 1 if one is missed.
"""

import sys
from collections.abc import Iterator

import numpy as np
import pandas as pd

import reportgen
from benchmarks.planted import LEAKS, World, dates, honest
from reportgen.analysis.models import for_test_rows
from reportgen.pipeline.design import Design, design_for
from reportgen.pipeline.loading import load
from reportgen.reading import read_like
from reportgen.settings import Source, make_settings
from reportgen.tasks import METRICS, Scored
from reportgen.uncertainty import Blocks
from reportgen.workers import executor_for

FRESH_ROWS = 30_000


def screen(source: Source, target: str = "y", **options: object) -> Design:
    """A run up to the models."""
    return design_for(load(make_settings({"data": source, "target": target, **options})), target)


def ranges_that_hold(seed: int) -> dict[str, bool]:
    """Whether each test range holds the same model's score on fresh rows. Every fourth table has entities."""
    world = World.random(seed, grouped=seed % 4 == 0)
    report = reportgen.analyze(world.table(), target="y", models="linear" if seed % 5 else "boosting", jobs=1)
    settings, task = report.settings, report.analysis.design.dataset.task
    with executor_for(settings) as executor:
        chosen = for_test_rows(report.analysis.contest, settings.seed, executor)
    fresh = read_like(world.table(FRESH_ROWS, draw=1), report.loaded.table.schema, settings).frame
    y = pd.Index(task.classes).get_indexer(fresh.y.astype(str)) if task.classes else fresh.y.to_numpy()
    truth = Scored(y, chosen.predict(fresh), Blocks(np.zeros(len(y))))
    ranges = {key: estimate for key, estimate in report.results.test.items() if estimate}
    held = {key: estimate.holds(METRICS[key].replicates(truth)[0]) for key, estimate in ranges.items()}
    return {"main": held[task.metrics[0]], **held}


def refuses_shuffled(seed: int) -> bool:
    frame = World.random(seed, grouped=seed % 4 == 0).table()
    frame["y"] = np.random.default_rng(seed).permutation(frame.y.to_numpy())
    return reportgen.analyze(frame, target="y", jobs=1).results.verdict == "do_not_use"


def finds_leak(kind: str, seed: int) -> bool:
    plant, tasks = LEAKS[kind]
    frame, planted = plant(World.random(seed, tasks=tasks), np.random.default_rng(seed))
    named = {name for finding in screen(frame).findings if finding.code == "leak" for name in finding.columns}
    return "z" in named and named <= planted


def harms_honest(seed: int) -> bool:
    run = screen(honest(World.random(seed), np.random.default_rng(seed)))
    lost = any(column.reason in ("leak", "entity") for column in run.dataset.columns)
    return lost or run.split.scheme in ("group", "time")


def splits_by_entity(seed: int) -> bool:
    return screen(World.random(seed, grouped=True).table()).split.group == "who"


def splits_forward(seed: int) -> bool:
    world, random = World.random(seed), np.random.default_rng(seed)
    when = dates(random, world.rows)
    drift = (when - when.mean()) / when.std()
    return screen(world.table(push=random.uniform(0.7, 1.5) * drift.to_numpy()).assign(d=when)).split.time == "d"


#: What was measured, its share of the tables, and the least and most that the share may be.
Figure = tuple[str, list[bool], float, float]


def coverage() -> Iterator[Figure]:
    held = pd.DataFrame([ranges_that_hold(seed) for seed in range(200)])
    yield "the main test score's range holds the true score", held.main.tolist(), 0.92, 0.98
    for key in held.columns.drop("main"):
        yield f"  the same for {key}", held[key].dropna().tolist(), 0, 1


def shuffled() -> Iterator[Figure]:
    yield 'a shuffled target gets "do not use"', [refuses_shuffled(seed) for seed in range(100)], 0.95, 1


def leaks() -> Iterator[Figure]:
    for kind in LEAKS:
        yield f"leak found: {kind}", [finds_leak(kind, seed) for seed in range(100)], 0.95, 1


def honest_tables() -> Iterator[Figure]:
    yield "an honest table loses a column or is split needlessly", [harms_honest(seed) for seed in range(300)], 0, 0.02


def splits() -> Iterator[Figure]:
    yield "entities are kept apart", [splits_by_entity(seed) for seed in range(100)], 0.95, 1
    yield "a moving target is validated forward", [splits_forward(seed) for seed in range(100)], 0.95, 1


SIMULATIONS = {"coverage": coverage, "shuffled": shuffled, "leaks": leaks, "honest": honest_tables, "splits": splits}


def main(names: list[str]) -> int:
    missed = False
    for name in names or SIMULATIONS:
        for what, results, least, most in SIMULATIONS[name]():
            met = least <= np.mean(results) <= most
            goal = f"goal {least:.0%} to {most:.0%}{'' if met else ', MISSED'}" if (least, most) != (0, 1) else ""
            print(f"{what:60}{sum(results):4} of {len(results):3} {np.mean(results):7.1%}  {goal}", flush=True)
            missed |= not met
    return int(missed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
