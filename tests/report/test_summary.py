import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from markupsafe import Markup
from scipy.special import expit

import reportgen
from reportgen.report.text import plain
from reportgen.report.wording import Wording
from reportgen.results.estimate import Estimate
from reportgen.settings import make_settings


def analysed(table, target):
    """The report, the text of page 1, and the text of the rest."""
    report = reportgen.analyze(table, target, models="linear", format="html")
    body = re.sub(r"<svg.*?</svg>", "", report.pages().files["report.html"].decode().partition("<main>")[2])
    return report, *(plain(Markup(part)) for part in body.split("<nav"))


def test_a_reversal_is_flagged_and_no_group_repeats_a_point():
    random = np.random.default_rng(0)
    student = random.random(3000) < 0.4
    debt = random.normal(1000 + 500 * student, 300).round()
    late = random.random(3000) < expit((debt - 1500) / 120 - 2 * student)
    report, first, rest = analysed(pd.DataFrame({"student": student, "debt": debt, "late": late}), "late")
    assert re.search(r"student: [^:]*the direction reverses", first)
    assert (first.count("reverses"), rest.count("points the other way")) == (1, 1)
    assert not re.search(r"Where debt is [\w ]+ or more, \d", first)
    assert report.results.segments[0].confirmed


def test_where_most_rows_are_positive_page_1_is_about_the_bottom_of_the_list():
    random = np.random.default_rng(0)
    income = random.normal(size=800)
    table = pd.DataFrame({"income": income, "card": np.where(income + random.normal(0, 0.4, 800) > -0.9, "yes", "no")})
    report, first, _rest = analysed(table, "card")
    bottom, test = report.results.performance.bottom, table.iloc[report.analysis.design.split.test]
    lowest = test.nsmallest(round(bottom.share * len(test)), "income")
    assert bottom.recall.value == pytest.approx(lowest.card.eq("no").sum() / test.card.eq("no").sum())
    assert f"{bottom.recall.value:.0%} of all with card “no”" in first
    assert "top" not in first.split()


def test_years_have_no_separator_and_missing_plots_are_explained():
    random = np.random.default_rng(0)
    late = random.random(300) < 0.5
    notes = [f"a work in {'oil' if one else 'ink'} that was the gift number {at}" for at, one in enumerate(late)]
    table = pd.DataFrame({"note": notes, "year": 1980 + 20 * late + random.integers(0, 12, 300)})
    _report, first, rest = analysed(table, "year")
    assert re.search(r"199\d\.?\d?average year", first)
    assert "no figures for note" in first
    assert "target-rate" not in rest.lower()


@pytest.mark.parametrize(
    ("low", "high", "words"),
    [(-2.3, 0.34, "worse than guessing to 34%"), (0.1, 0.34, "10% to 34%"), (-2.3, -0.4, "−2.30 to −0.40")],
)
def test_a_negative_r2_is_not_written_as_zero(low, high, words):
    skill = Wording(None, make_settings({"target": "y"})).environment.get_template("parts/skill.html").module
    assert plain(skill.plain_span(Estimate(low, low, high), "r2")) == words


def test_a_rate_plot_among_many_classes_names_its_class_even_within_noise(customers):
    results = reportgen.analyze(customers("multiclass", rows=150), "plan", models="linear").results
    rates, words = replace(results.profile.rates[0], real=False), Wording(results, make_settings({"target": "y"})).words
    assert f"“{results.question.outputs[rates.output]}”" in words.contrast(rates)


def test_page_1_lists_columns_in_the_order_of_the_drivers_and_a_common_year_is_not_rounded():
    random = np.random.default_rng(0)
    size, age = random.normal(size=(2, 600))
    built = np.where(random.random(600) < 0.8, 2014, random.integers(1990, 2024, 600))
    table = pd.DataFrame({"size": size, "rooms": size + random.normal(0, 0.5, 600), "age": age, "built": built})
    report, first, rest = analysed(table.assign(price=100 + size + 0.6 * age + random.normal(0, 0.5, 600)), "price")
    assert [one.column for one in report.results.profile.rates[:3]] == ["size", "rooms", "age"]
    assert first.index("size:") < first.index("age:") < first.index("rooms:")
    assert "At least half are 2014" in rest
    mean = Wording(report.results, make_settings({"target": "price"})).mean
    assert len(mean(99.123).partition(".")[2]) == len(mean(101.123).partition(".")[2]) > 0


def test_a_crowd_of_reminders_does_not_push_out_the_question_of_timing():
    random = np.random.default_rng(0)
    size = random.normal(size=600)
    price = (100 + size + random.normal(0, 0.5, 600)).round(2)
    table = pd.DataFrame({"size": size, "age": random.normal(size=600), "tax": price / 10, "price": price})
    _report, first, _rest = analysed(table.assign(price=table.price.mask(table.index < 20)), "price")
    assert all(part in first for part in ("left out", "relies on:", "had no value", "Read a single"))
    assert "known before the outcome" in first
