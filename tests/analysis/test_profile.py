import numpy as np
import pytest

from reportgen.analysis.segments import holds


def outcome_of(report, output):
    question = report.results.question
    target = report.table[question.target]
    return target.eq(question.outputs[output]) if question.classes else target


def test_target_rates_are_those_of_the_training_rows(report):
    rates = {one.column: one for one in report.results.profile.rates}
    train = report.analysis.design.split.train
    expected = outcome_of(report, rates["region"].output).iloc[train].groupby(report.table.region).agg(["mean", "size"])
    for one in rates["region"].bins:
        assert [one.rate.value, one.rows] == pytest.approx(expected.loc[one.bin.label].tolist())
    assert {name for name, one in rates.items() if one.real} == {"age", "income", "region"}


def test_distributions_count_every_row(report):
    for one in (report.results.profile.target, *report.results.profile.distributions):
        counted = sum(one.histogram.counts if one.histogram else one.counts)
        assert counted == (report.table[one.column].count() if one.histogram else len(report.table))


def test_a_segments_figures_are_from_the_test_rows(report):
    design, segment = report.analysis.design, report.results.segments[0]
    inside = np.all([holds(one, design.dataset, design.split.test) for one in segment.conditions], axis=0)
    assert segment.rate.value == pytest.approx(
        outcome_of(report, segment.output).iloc[design.split.test[inside]].mean()
    )
    assert any(one.confirmed for one in report.results.segments)
    assert segment.conditions[0].column in ("age", "income", "region")


def test_by_gives_each_groups_rate(report):
    (by,) = report.results.groups
    expected = outcome_of(report, by.output).groupby(report.table.region).mean()
    assert {group.bin.label: group.rate.value for group in by.groups} == pytest.approx(expected.to_dict())
    assert sum(group.test_rows for group in by.groups) == report.metrics["rows"]["test"]
