"""How the rows fall into directions and clusters when the target is not looked at, and where the target then lies."""

from collections.abc import Iterator

import numpy as np

from reportgen.analysis.features import Preparation, Preparer
from reportgen.analysis.features.encoding import MOST_LEVELS
from reportgen.analysis.features.inputs import Block
from reportgen.columns import FEWEST_SHOWN, Column
from reportgen.results.report import NotApplicable
from reportgen.results.shapes import Cell, Cluster, Component, Map, Structure, Trait
from reportgen.studies.context import Context
from reportgen.studies.rules import Question, questions_about
from reportgen.uncertainty import Blocks, plain_range, sample_of, seed_for

FEWEST_ROWS, MOST_ROWS, MOST_TSNE_ROWS = 50, 3000, 500
MOST_COMPONENTS, MOST_CLUSTERS, MOST_TRAITS = 6, 6, 3
#: A trait is this much more common inside its cluster than overall.
LEAST_CONTRAST = 0.1


def run(context: Context) -> Structure | NotApplicable:
    dataset, task, seed = context.dataset, context.dataset.task, seed_for(context.settings.seed, "structure")
    rows = sample_of(context.contest.rows.positions, MOST_ROWS, seed)
    if len(rows) < FEWEST_ROWS:
        return NotApplicable("few_rows")
    names = tuple(column.name for column in dataset.features if _measurable(column))
    # A constant in the target's place: nothing here can learn from it.
    preparer = Preparer(Preparation(columns=names), task, seed)
    view = preparer.fit_transform(context.contest.rows.take(rows), np.zeros_like(dataset.y[rows])).view("linear")
    if len(set(view.where(np.ptp(view.values, axis=0) > 0).owners)) < 2:
        return NotApplicable("few_columns")
    scores, components, variances = _principal_components(view)
    some = sample_of(np.arange(len(rows)), MOST_TSNE_ROWS, seed)
    embedding = context.executor.submit(_tsne, scores[some], seed)
    labels, silhouette = context.executor.submit(_kmeans, scores, seed).result()
    outcomes, blocks = task.outcomes(dataset.y[rows]), Blocks(context.split.units[rows])
    members = [inside for label in np.unique(labels) if (inside := labels == label).sum() >= FEWEST_SHOWN]
    output = int(np.ptp([outcomes[inside].mean(axis=0) for inside in members], axis=0).argmax())
    outcome, questions = outcomes[:, output], questions_about(context, rows, 6)
    members.sort(key=lambda inside: -outcome[inside].mean())
    means = [blocks.mean(outcome, inside) for inside in members]
    pairs = max(len(members) * (len(members) - 1) // 2, 1) * task.outputs
    return Structure(
        rows=len(rows),
        columns=len(names),
        output=output,
        overall=float(outcome.mean()),
        components=components,
        most_variance_in=int(np.searchsorted(variances.cumsum(), 0.8)) + 1,
        pca=_binned_map(scores[:, :2], outcome),
        tsne=_binned_map(embedding.result(), outcome[some]),
        clusters=tuple(
            Cluster(
                int(inside.sum()), task.mean_range(mean, min(inside.sum(), blocks.units)), _traits(questions, inside)
            )
            for inside, mean in zip(members, means, strict=True)
        ),
        silhouette=silhouette,
        differ=plain_range(means[0] - means[-1], 1 - 0.05 / pairs).low > 0,
    )


def _measurable(column: Column) -> bool:
    """Categories with more levels than one-hot takes are encoded by the target, which must stay out."""
    return column.showable and (column.kind != "category" or column.distinct < MOST_LEVELS["auto"])


def _principal_components(view: Block) -> tuple[np.ndarray, tuple[Component, ...], np.ndarray]:
    from sklearn.decomposition import PCA

    pca = PCA(svd_solver="covariance_eigh")
    scores = pca.fit_transform(view.values.astype(float))[:, :30]
    components = []
    for loadings, variance in zip(pca.components_[:MOST_COMPONENTS], pca.explained_variance_ratio_, strict=False):
        weights = dict.fromkeys(view.owners, 0.0)
        for owner, loading in zip(view.owners, loadings, strict=True):
            weights[owner] += loading**2
        leading = sorted(weights, key=lambda owner: -weights[owner])[:2]
        components.append(Component(float(variance), tuple(n for n in leading if weights[n] > weights[leading[0]] / 3)))
    return scores, tuple(components), pca.explained_variance_ratio_


def _tsne(scores: np.ndarray, seed: int) -> np.ndarray:
    from sklearn.manifold import TSNE

    perplexity = min(20, len(scores) / 4)
    return TSNE(perplexity=perplexity, max_iter=350, angle=0.8, random_state=seed).fit_transform(scores)


def _kmeans(scores: np.ndarray, seed: int) -> tuple[np.ndarray, float]:
    """The number of clusters with the best silhouette."""
    from sklearn.cluster import KMeans
    from sklearn.metrics import silhouette_score

    some, found = sample_of(np.arange(len(scores)), 800, seed), []
    for count in range(2, MOST_CLUSTERS + 1):
        labels = KMeans(count, n_init=3, random_state=seed).fit_predict(scores)
        apart = len(np.unique(labels[some])) > 1
        found.append((labels, float(silhouette_score(scores[some], labels[some])) if apart else 0.0))
    return max(found, key=lambda one: one[1])


def _binned_map(points: np.ndarray, outcome: np.ndarray) -> Map:
    """Square cells in place of dots, so that no row can be picked out."""
    size = int(np.clip((len(points) / 8) ** 0.5, 3, 12))
    low, high = np.quantile(points, [0.01, 0.99], axis=0)
    across, up = np.clip((points - low) / np.maximum(high - low, 1e-12) * size, 0, size - 1).astype(int).T
    cell = across * size + up
    counts, sums = np.bincount(cell), np.bincount(cell, outcome)
    shown = np.flatnonzero(counts >= FEWEST_SHOWN).tolist()
    return Map(size, len(points), tuple(Cell(*divmod(n, size), int(counts[n]), sums[n] / counts[n]) for n in shown))


def _traits(questions: list[Question], inside: np.ndarray) -> tuple[Trait, ...]:
    """The most telling answer of each of the most telling columns."""
    found: dict[str, Trait] = {}
    for trait in sorted(_answers(questions, inside), key=lambda trait: trait.overall - trait.inside):
        if trait.inside - trait.overall >= LEAST_CONTRAST:
            found.setdefault(trait.rule.column, trait)
    return tuple(found.values())[:MOST_TRAITS]


def _answers(questions: list[Question], inside: np.ndarray) -> Iterator[Trait]:
    for question in questions:
        for rule, holds in ((question.yes, question.answers), (question.no, ~question.answers & ~question.blank)):
            if holds[inside].sum() >= FEWEST_SHOWN:
                yield Trait(rule, float(holds[inside].mean()), float(holds.mean()))
