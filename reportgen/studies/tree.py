"""A small tree that can be read aloud, and whether its first splits hold from fold to fold."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.tree import DecisionTreeRegressor

from reportgen.analysis.models.base import FromChances
from reportgen.columns import FEWEST_SHOWN
from reportgen.results.report import NotApplicable
from reportgen.results.shapes import DrawnTree, Node, Rule
from reportgen.studies.bench import Bench
from reportgen.studies.context import Context
from reportgen.studies.rules import Question, questions_about
from reportgen.tasks import METRICS

DEPTH, BINS = 3, 16
MOST_ROWS = 8000
#: A split must remove this many rows' worth of variance, which the best of some hundred chance splits seldom does.
LEAST_EVIDENCE = 14


def run(context: Context) -> DrawnTree | NotApplicable:
    bench, task = Bench.sampled(context, MOST_ROWS), context.dataset.task
    rows = np.unique(np.concatenate([part for fold in bench.folds for part in (fold.train, fold.valid)]))
    questions = questions_about(context, rows, BINS)
    if not questions:
        return NotApplicable("no_columns_to_show")
    answers = np.column_stack([question.answers for question in questions])
    outcomes = task.outcomes(context.dataset.y[rows])
    parts = [np.searchsorted(rows, fold.train) for fold in bench.folds] + [np.arange(len(rows))]
    *of_folds, drawn = context.executor.map(_grow, [answers[p] for p in parts], [outcomes[p] for p in parts])
    predicted = [
        tree.predict(answers[np.searchsorted(rows, fold.valid)]).reshape(len(fold.valid), -1)
        for tree, fold in zip(of_folds, bench.folds, strict=True)
    ]
    scored = bench.scored(task.unlink(FromChances(task, outcomes.mean(axis=0))(np.concatenate(predicted))))
    splits = tuple(_upper_splits(tree.tree_, questions) for tree in of_folds)
    first = next(iter(_upper_splits(drawn.tree_, questions)), None)
    return DrawnTree(
        nodes=tuple(_nodes(drawn.tree_, questions, outcomes, np.arange(len(rows)))),
        first=first,
        fold_splits=splits,
        agreeing=sum(columns[:1] == (first,) for columns in splits),
        metric=bench.metric,
        score=bench.variant("tree", scored, bench.baseline),
        chosen_score=METRICS[bench.metric].estimate(context.contest.held_out(context.contest.chosen)),
        sample=bench.sample,
    )


def _grow(answers: np.ndarray, outcomes: np.ndarray) -> DecisionTreeRegressor:
    """Squared error on the classes' indicators is Gini impurity, so one kind of tree serves every task."""
    return DecisionTreeRegressor(
        max_depth=DEPTH,
        min_samples_leaf=max(FEWEST_SHOWN, len(answers) // 100),
        min_impurity_decrease=LEAST_EVIDENCE * outcomes.var(axis=0).mean() / len(answers),
        random_state=0,
    ).fit(answers, outcomes)


def _upper_splits(tree: Any, questions: list[Question]) -> tuple[str, ...]:
    upper = [0, tree.children_right[0], tree.children_left[0]] if tree.node_count > 1 else []
    return tuple(questions[tree.feature[node]].yes.column for node in upper if tree.children_left[node] >= 0)


def _nodes(
    tree: Any,
    questions: list[Question],
    outcomes: np.ndarray,
    rows: np.ndarray,
    node: int = 0,
    depth: int = 0,
    rule: Rule | None = None,
) -> Iterator[Node]:
    means, leaf = outcomes[rows].mean(axis=0), bool(tree.children_left[node] < 0)
    yield Node(depth, rule, len(rows), int(means.argmax()), float(means.max()), leaf)
    if not leaf:
        question = questions[tree.feature[node]]
        yes, no = rows[question.answers[rows]], rows[~question.answers[rows]]
        otherwise = replace(question.no, or_blank=bool(question.blank[no].any()))
        yield from _nodes(tree, questions, outcomes, yes, tree.children_right[node], depth + 1, question.yes)
        yield from _nodes(tree, questions, outcomes, no, tree.children_left[node], depth + 1, otherwise)
