"""LightGBM: boosted trees, and its forest mode."""

from dataclasses import dataclass, replace
from typing import Any

import lightgbm
import numpy as np

from reportgen.analysis.features import Prepared
from reportgen.analysis.models.base import FromChances, Learner, Model, Outer, Path, Rescale, is_skewed_amount
from reportgen.tasks import Task

#: Trees between two places on a booster's path.
STEP = 5
QUIET = {"verbosity": -1, "num_threads": 1, "deterministic": True, "force_col_wise": True}
BINNING = {"feature_pre_filter": False, "bin_construct_sample_cnt": 50_000}


@dataclass
class Trees(Model):
    """One booster for all outputs, or (a forest) one for each."""

    boosters: list[lightgbm.Booster]
    rounds: int
    outer: Outer | None = None
    #: A forest's raw scores are sums over its trees, where it means their average.
    divisor: float = 1.0

    def inner(self, matrix: np.ndarray) -> np.ndarray:
        return np.column_stack(self._predict(matrix, raw_score=True))

    def inner_shap(self, matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        values = np.hstack(self._predict(matrix, pred_contrib=True)).reshape(len(matrix), -1, matrix.shape[1] + 1)
        return values[:, :, :-1].transpose(0, 2, 1), values[0, :, -1]

    def gains(self, prepared: Prepared) -> dict[Any, float]:
        """How much the splits on each column lowered the training loss."""
        totals: dict[Any, float] = {}
        for owner, gain in zip(prepared.view("trees").owners, self.boosters[0].feature_importance("gain"), strict=True):
            totals[owner] = totals.get(owner, 0.0) + gain
        return totals

    def _predict(self, matrix: np.ndarray, **kind: Any) -> list[np.ndarray]:
        return [
            np.asarray(booster.predict(matrix, num_iteration=self.rounds, num_threads=1, **kind))
            / (booster.current_iteration() if self.divisor != 1 else 1)
            for booster in self.boosters
        ]


def _work(prepared: Prepared, task: Task) -> int:
    """How many histograms one split of every output's tree takes."""
    return len(prepared.view("trees").owners) * task.outputs


def _binning(prepared: Prepared, task: Task) -> dict[str, Any]:
    """With many columns or classes, the time goes into scanning bins."""
    work = _work(prepared, task)
    return QUIET | BINNING | {"max_bin": 255 if work <= 100 else 63 if work <= 400 else 31}


def _binned(
    prepared: Prepared, labels: np.ndarray, task: Task, reference: lightgbm.Dataset | None = None
) -> lightgbm.Dataset:
    """The rows are binned once for all of a fold's LightGBM models."""
    if "binned" not in prepared.cache:
        prepared.cache["binned"] = lightgbm.Dataset(
            prepared.view("trees").values,
            labels,
            reference=reference,
            categorical_feature=prepared.category_places,
            params=_binning(prepared, task),
        ).construct()
    return prepared.cache["binned"].set_label(labels)


def _start(train: Prepared, labels: np.ndarray, task: Task, parameters: dict[str, Any], seed: int) -> lightgbm.Booster:
    categories = {"cat_smooth": 20, "min_data_per_group": 20, "max_cat_to_onehot": 4}
    return lightgbm.Booster(
        _binning(train, task) | categories | {"seed": seed} | parameters, _binned(train, labels, task)
    )


def _finished(booster: lightgbm.Booster) -> lightgbm.Booster:
    """A copy without the training rows and histograms, which are most of its memory."""
    return lightgbm.Booster(model_str=booster.model_to_string())


def _leaves(rows: int) -> int:
    return int(np.clip(rows**0.5 / 4, 6, 127))


@dataclass(frozen=True)
class Boosting(Learner):
    #: Random split points give smoother fits, with other mistakes than a plain booster's.
    random_splits: bool = False
    #: A fixed number of trees, in place of one taken from validation losses.
    rounds: int | None = None
    #: LightGBM parameters that replace those set from the table's size.
    parameters: tuple[tuple[str, Any], ...] = ()

    def fit(self, train: Prepared, y: np.ndarray, task: Task, seed: int, effort: int = 0) -> Trees:
        booster, outer, _ = self._booster(train, y, task, seed)
        rounds = self.rounds or (effort + 1) * STEP
        for _round in range(rounds):
            booster.update()
        return Trees([_finished(booster)], rounds, outer)

    def explore(
        self, train: Prepared, y: np.ndarray, valid: Prepared, y_valid: np.ndarray, task: Task, seed: int
    ) -> Path:
        if self.rounds:
            return super().explore(train, y, valid, y_valid, task, seed)
        booster, outer, as_labels = self._booster(train, y, task, seed)
        booster.add_valid(_binned(valid, as_labels(y_valid), task, train.cache["binned"]), "valid")
        losses: list[float] = []
        while len(losses) * STEP < self._most_rounds(task) and _still_falling(losses):
            for _round in range(STEP):
                booster.update()
            losses.append(booster.eval_valid()[0][2])
        longest = Trees([_finished(booster)], 0, outer)
        return Path(np.array(losses), [replace(longest, rounds=(step + 1) * STEP) for step in range(len(losses))])

    def grown(self, effort: int, growth: float) -> int:
        return round((effort + 1) * min(growth, 10) ** 0.25) - 1

    def _most_rounds(self, task: Task) -> int:
        return max(60, (300 if self.random_splits else 600) // max(1, task.outputs // 2))

    def _booster(
        self, train: Prepared, y: np.ndarray, task: Task, seed: int
    ) -> tuple[lightgbm.Booster, Outer | None, Any]:
        rows = len(y)
        rate = (0.1 if rows < 3000 else 0.13) * (1.7 if self.random_splits else 1)
        parameters = task.objective(y) | {
            # Many classes get few rounds, so each must go further.
            "learning_rate": max(rate, 0.2) if rows >= 3000 and task.outputs >= 8 else rate,
            "num_leaves": _leaves(rows),
            "min_data_in_leaf": int(np.clip(rows // 20, 2, 5 if self.random_splits else 15)),
            "lambda_l2": 3.0,
            "extra_trees": self.random_splits,
        }
        if not self.random_splits:  # a small table needs every column within reach of each tree
            parameters |= {"feature_fraction_bynode": 0.5} if rows < 3000 else {"feature_fraction": 0.6}
        outer = None
        if is_skewed_amount(y, task):
            outer = Rescale(0, y.mean(), logarithm=True)
            parameters |= {"objective": "poisson", "poisson_max_delta_step": 0.1, "metric": "l2"}
        elif not task.classes:
            outer = Rescale(y.mean(), y.std() or 1.0)

        def as_labels(values: np.ndarray) -> np.ndarray:
            return (values - outer.centre) / outer.scale if outer else values

        return _start(train, as_labels(y), task, parameters | dict(self.parameters), seed), outer, as_labels


def _still_falling(losses: list[float]) -> bool:
    """Whether the last quarter of the trees (25 at least) lowered the loss by a quarter of a percent."""
    recent = max(5, len(losses) // 4)
    return len(losses) <= recent or min(losses[-recent:]) < 0.9975 * min(losses[:-recent])


@dataclass(frozen=True)
class Forest(Learner):
    """A random forest of mean outcomes, grown by LightGBM, which is about three times as fast as scikit-learn's."""

    trees: int = 40
    parameters: tuple[tuple[str, Any], ...] = ()
    most_rows = 100_000

    def fit(self, train: Prepared, y: np.ndarray, task: Task, seed: int, effort: int = 0) -> Model:
        parameters = {
            "objective": "l2",
            "boosting": "rf",
            "num_leaves": 40,
            "min_data_in_leaf": 3,
            "bagging_fraction": min(0.63, 6000 / len(y)),
            "bagging_freq": 1,
            "feature_fraction_bynode": 0.35 if len(train.view("trees").owners) > 8 else 0.6,
            "feature_fraction": float(np.clip(200 / len(train.view("trees").owners), 0.25, 1)),
        } | dict(self.parameters)
        outcomes, boosters = task.outcomes(y), []
        outer: Any = FromChances(task, outcomes.mean(axis=0))
        if not task.classes:
            outer = Rescale(y.mean(), y.std() or 1.0)
            outcomes = (outcomes - outer.centre) / outer.scale
        # In a large table the boosters are far ahead, and more trees would not close the gap.
        trees = max(8, min(self.trees, 3 * self.trees // task.outputs) // (2 if len(y) > 8000 else 1))
        for outcome in outcomes.T:
            booster = _start(train, outcome, task, parameters, seed)
            for _tree in range(trees):
                booster.update()
            boosters.append(_finished(booster))
        return Trees(boosters, trees, outer, divisor=trees)


#: For side questions, where like is compared with like and speed counts more than the last percent.
QUICK = Boosting(
    rounds=30,
    parameters=(
        ("learning_rate", 0.2),
        ("num_leaves", 12),
        ("feature_fraction_bynode", 1.0),
        ("feature_fraction", 1.0),
    ),
)
