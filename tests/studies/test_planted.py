from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from reportgen.errors import InputError
from reportgen.results.estimate import Estimate
from reportgen.studies import (
    curves,
    encoding,
    families,
    features,
    grid,
    missing,
    selection,
    stability,
    stand_in,
    structure,
    tree,
)
from reportgen.studies.bench import Bench, Setup

SHARED = Path(__file__).parents[3] / "shared" / "data"


def numbers(rows, columns, seed=0):
    random = np.random.default_rng(seed)
    return pd.DataFrame(random.normal(size=(rows, columns))).add_prefix("x"), random


def shared(name):
    if not (SHARED / name).exists():
        pytest.skip(f"{name} is not here")
    return pd.read_csv(SHARED / name)


@pytest.mark.parametrize("informative", [True, False])
def test_only_informative_gaps_favour_the_flag(context_for, informative):
    frame, random = numbers(600, 2)
    gap = random.random(600) < 0.3
    frame["y"] = frame["x0"] + 2 * gap * informative + random.normal(size=600)
    frame.loc[gap, "x1"] = np.nan
    found = missing.run(context_for(frame, impute="median", models="linear"))
    assert found.informative == informative
    assert found.comparison.flag in (("--impute flag", "--impute auto") if informative else (None,))


def test_unordered_levels_beat_the_ordinal_code_unless_the_user_orders_them(context_for):
    frame, random = numbers(400, 1)
    order, rank = ["d", "a", "e", "b", "c"], random.integers(0, 5, 400)
    frame = frame.assign(grade=np.array(order)[rank], y=rank + random.normal(size=400))
    assert encoding.run(context_for(frame, models="linear")).comparison.variant("ordinal").outcome == "worse"
    ordered = encoding.run(context_for(frame, models="linear", columns={"grade": {"order": order}}))
    assert ordered.comparison.variant("ordinal").outcome != "worse"


def test_selection_keeps_three_real_columns_among_fifty(context_for):
    frame, random = numbers(700, 50)
    frame["y"] = frame["x7"] + frame["x21"] - frame["x40"] + random.normal(size=700)
    found = selection.run(context_for(frame, models="linear"))
    assert (found.enough, set(found.kept)) == (3, {"x7", "x21", "x40"})
    adopted = context_for(frame, models="linear", select=found.flag.split()[1]).contest
    assert all(fit.preparer.selected == set(found.kept) for fit in adopted.trials["linear"].fits)


def test_selection_drops_two_useless_columns_of_thirteen(context_for):
    frame, random = numbers(600, 13)
    frame["y"] = frame.iloc[:, :11].sum(axis=1) + random.normal(size=600)
    assert selection.run(context_for(frame, models="linear", folds=2)).enough == 11


def test_a_much_larger_error_is_not_close_however_large_the_lead(context_for):
    frame, random = numbers(100, 1)
    bench = Bench.sampled(context_for(frame.assign(y=100 * frame["x0"] + random.normal(size=100)), models="linear"))
    assert [bench.is_close(np.array([-error]), np.array([-1.0])) for error in (1.03, 1.2)] == [True, False]


def test_a_ring_is_won_by_a_curved_family_and_by_squares(context_for):
    frame, random = numbers(400, 2)
    frame["y"] = frame["x0"] ** 2 + frame["x1"] ** 2 + 0.3 * random.normal(size=400) > 1.4
    context = context_for(frame, models="linear")
    assert families.run(context).comparison.flag in ("--models svm", "--models neighbours", "--models boosting")
    added = features.run(context).comparison
    assert added.winner in ("polynomials", "clusters")
    assert added.confirmation.outcome == "better"


def test_an_addition_that_adds_nothing_leaves_the_linear_model_as_it_was(context_for):
    frame, random = numbers(200, 1)
    frame["y"] = frame["x0"] + 0.1 * random.normal(size=200)
    logs = features.run(context_for(frame, models="tree", folds=2)).linear.variant("logs")
    assert logs.gain.value == pytest.approx(0, abs=1e-6)


def test_a_winner_that_only_ties_with_the_real_model_is_withdrawn(context_for, monkeypatch):
    frame, random = numbers(200, 2)
    context = context_for(frame.assign(y=frame["x0"] ** 2 + random.normal(size=200)), models="linear", folds=2)
    found = features.run(context).comparison
    slight = replace(found.confirmation, gain=Estimate(0.01, -0.02, 0.04), outcome="tie")
    monkeypatch.setattr(stand_in, "tried_in_full", lambda *_: (slight, True))
    assert found.winner
    assert stand_in.confirmed(context, found, lambda _: Setup.chosen(context)).winner is None


def test_holidays_help_where_planted_and_named_sets_are_compared(context_for):
    frame, random = numbers(1000, 2)
    frame["day"] = pd.Timestamp("2023-01-01") + pd.to_timedelta(random.integers(0, 140, 1000), "D")
    off = frame["day"].dt.strftime("%m-%d").isin(["01-01", "01-02", "01-09", "02-11", "02-23", "03-21", "05-03"])
    frame["y"] = frame["x0"] + 8 * off + random.normal(size=1000)
    sets = {"real": ["x0", "day"], "noise": ["x1"]}
    found = features.run(context_for(frame, models="linear", cv="kfold", holidays="jp", column_sets=sets))
    assert found.comparison.winner == "days_off"
    assert [found.column_sets.variant(name).outcome for name in sets] == ["tie", "worse"]
    with pytest.raises(InputError, match="no known country"):
        features.run(context_for(frame, models="linear", holidays="Atlantis"))


def test_more_rows_help_a_wide_table_and_not_a_narrow_one(context_for):
    for rows, columns, helps in ((400, 40, True), (400, 1, False), (150, 3, None)):
        frame, random = numbers(rows, columns)
        frame["y"] = frame.sum(axis=1) + random.normal(size=rows)
        assert curves.run(context_for(frame, models="linear")).more_rows_help is helps


def test_planted_clusters_are_found_and_described(context_for):
    frame, random = numbers(300, 3)
    far = random.random(300) < 0.4
    frame += 8 * far[:, None]
    found = structure.run(context_for(frame.assign(y=3 * far + random.normal(size=300)), models="linear"))
    assert found.differ
    assert [round(cluster.mean.value) for cluster in found.clusters] == [3, 0]
    assert all(trait.inside > 0.9 and trait.rule.bin.high is None for trait in found.clusters[0].traits)


def test_the_drawn_tree_counts_the_rows_that_its_words_describe(context_for):
    frame, random = numbers(900, 1)
    frame["age"] = np.where(random.random(900) < 0.1, np.nan, random.integers(18, 80, 900))
    frame["y"] = 5.0 * (frame["age"] < 40) + random.normal(size=900)
    context = context_for(frame, models="linear")
    young, rest = (node for node in tree.run(context).nodes if node.depth == 1)
    training = context.dataset.frame.iloc[context.split.train]
    assert (young.rule.bin.high, rest.rule.bin.low, rest.rule.or_blank) == (40, 40, True)
    assert young.rows == (training["age"] < 40).sum()
    assert young.mean == pytest.approx(training.loc[training["age"] < 40, "y"].mean())


def test_noise_has_no_winner_and_a_nested_score_at_chance(context_for, mixed_table):
    winners, nested = [], []
    for seed in range(4):
        frame = mixed_table("binary", seed=seed).assign(y=np.random.default_rng(seed + 100).integers(0, 2, 240))
        context = context_for(frame, models="linear", folds=2, seed=seed)
        searched = grid.run(context)
        winners += [study.run(context).comparison.winner for study in (missing, encoding, families, features)]
        winners += [searched.search.winner, selection.run(context).flag]
        nested.append(searched.nested.score.value)
    assert sum(winner is not None for winner in winners) <= len(winners) // 10
    assert np.mean(nested) == pytest.approx(0.5, abs=0.05)


def test_titanic_splits_on_sex_and_an_unpruned_tree_overfits(context_for):
    context = context_for(shared("titanic.csv"), target="Survived", drop="Name,Ticket,Cabin", models="linear", folds=5)
    assert [splits[0] for splits in tree.run(context).fold_splits] == ["Sex"] * 5
    unpruned = stability.run(context).gaps[0]
    assert unpruned.train > 0.93
    assert 0.72 < unpruned.held_out.value < 0.83


def test_house_prices_forest_is_near_the_published_error(context_for):
    context = context_for(shared("house_prices.csv"), target="SalePrice", models="linear", folds=5)
    scored = Bench.sampled(context).fit({"forest": Setup.of(stand_in.FULL_FOREST, context.preparation)})["forest"]
    assert np.abs(scored.errors).mean() == pytest.approx(17_100, rel=0.1)
