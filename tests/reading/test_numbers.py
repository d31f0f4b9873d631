import numpy as np
import pandas as pd
import pytest

from reportgen.errors import InputError

PLAIN = [str(value) for value in (12, 15, 15, 18, 21, 21, 24, 27, 30, 30, 33, 36, 39, 42, 45)]


@pytest.mark.parametrize(
    ("cells", "expected", "unit"),
    [
        (["1,234.5", "12", "1,000,000"], [1234.5, 12, 1e6], None),
        (["1.234,5", "12,25", "7"], [1234.5, 12.25, 7], None),
        (["1\u00a0234,5", "2 000", "3,5"], [1234.5, 2000, 3.5], None),
        (["1'234.50", "12.5", "9"], [1234.5, 12.5, 9], None),
        (["12,34,567", "1,00,000", "950"], [1234567, 100000, 950], None),
        (["1.250", "980", "12.431"], [1250, 980, 12431], None),
        (["1.251", "2.500", "3.125"], [1.251, 2.5, 3.125], None),
        (["$1,200", "-$5.50", "($30)", "$(4)"], [1200, -5.5, -30, -4], "$"),
        (["12,50 €", "1.300,00 €", "-3 €"], [12.5, 1300, -3], "€"),
        (["USD 5", "USD 7.5", "USD 11"], [5, 7.5, 11], "USD"),
        (["$1.5M", "$900K", "$25"], [1.5e6, 9e5, 25], "$"),
        (["15%", "7.5 %", "-2%"], [15, 7.5, -2], "%"),
        (["15%", "0.07", "0.2", "0.31"], [15, 7, 20, 31], "%"),
        (["(12)", "5", "7-", "−3", "▲40", "+2"], [-12, 5, -7, -3, -40, 2], None),
        (["１２３", "４．５", "1,０００"], [123, 4.5, 1000], None),
        (["1.5e3", "2E-2", ".5", "7."], [1500, 0.02, 0.5, 7], None),
        (["2 kg", "1.5kg", "500 g"], [2, 1.5, 0.5], "kg"),
        (["1 year", "3 years", "18 months"], [1, 3, 1.5], "year"),
        (["45000", "3万円", "12000"], [45000, 30000, 12000], "円"),
        (["6:30 PM", "00:15", "18.45.00"], [18.5, 0.25, 18.75], None),
    ],
)
def test_written_numbers(column, cells, expected, unit):
    record, values, _ = column(cells)
    assert record.kind == "number"
    assert values == pytest.approx(expected)
    assert (record.unit or "").removesuffix("s") == (unit or "")


def test_bounds_and_ranges_keep_their_information(column, decided):
    record, values, table = column([*PLAIN, "2,000㎡以上", "30-60", "<5", "10～20", "65+"])
    assert values[-5:] == [2000, 45, 5, 15, 65]
    assert table.frame[record.marks].tolist()[-5:] == ["2,000㎡以上", "30-60", "<5", "10～20", "65+"]
    assert table.frame[record.marks][:-5].isna().all()
    assert decided(table, "bounds") == {"count": 5}


def test_a_column_of_bands_keeps_its_labels_in_their_order(column):
    record, _, table = column(["100-149K", "Under 15K", "250K+", "15-24K", "35-49K"] * 4)
    assert record.kind == "category"
    assert list(table.frame["x"].cat.categories) == ["Under 15K", "15-24K", "35-49K", "100-149K", "250K+"]


@pytest.mark.parametrize(
    "cells",
    [
        ["01234", "90210", "02134"] * 4,
        ["12345678901234567890", "12345678901234567891", "12345678901234567892"] * 4,
        ["12E3", "14E2", "11E5"] * 4,
        ["1A", "2B", "3A", "4C"] * 4,
        ["1.2.3", "1.10.2", "2.0.1"] * 4,
        [*(str(536365 + row // 2) for row in range(60)), "C536379", "C536383", "C536391"],
        [f"555-{1000 + 37 * row}" for row in range(40)] * 2,
    ],
)
def test_codes_stay_as_written(column, cells):
    record, values, _ = column(cells)
    assert record.kind == "category"
    assert values == cells


def test_another_column_settles_the_decimal_mark(read):
    assert read('a,b\n"1,234","2,5"\n"2,111","3,75"\n').frame["a"].tolist() == [1.234, 2.111]
    assert read("a;b\n1,234;2.5\n2,111;3.75\n").frame["a"].tolist() == [1234, 2111]
    assert read("a;b\n1.234;2,5\n2.111;3,75\n").frame["a"].tolist() == [1234, 2111]
    assert read("a;b\n1.234;2.5\n2.111;3.75\n").frame["a"].tolist() == [1.234, 2.111]


def test_an_assumed_decimal_mark_is_stated_and_can_be_changed(column, decided):
    _, values, table = column(["1,234", "2,111"])
    assert values == [1234, 2111]
    assert decided(table, "decimal_assumed") == {"mark": "point"}
    assert column(["1,234", "2,111"], decimal="comma")[1] == [1.234, 2.111]


def test_a_whole_placeholder_does_not_make_three_decimals_thousands(column):
    assert column([f"{value / 8:.3f}" for value in range(9, 40)] + ["999"] * 3)[1][:2] == [1.125, 1.25]


def test_stray_text_is_counted(column, decided):
    record, values, table = column([*PLAIN, "see note"])
    assert (record.kind, record.missing, values[-1]) == ("number", 1, None)
    assert decided(table, "stray") == {"count": 1}


def test_a_common_word_among_numbers_is_kept_as_a_mark(column):
    record, _, table = column([*PLAIN, *["never"] * 10])
    assert record.kind == "number"
    assert table.frame[record.marks].value_counts().to_dict() == {"never": 10}


def test_a_targets_stray_text_is_marked_and_its_word_classes_are_kept(column):
    record, values, table = column([*PLAIN, "pending"], target="x")
    assert values[-1] is None
    assert table.frame[record.marks].notna().sum() == 1
    assert column(["1", "2", "3"] * 30 + ["other"] * 6, target="x")[0].kind == "category"


def test_mixed_currencies_are_not_added_up(column):
    assert column([f"{'$€£'[row % 3]}{row + 3}" for row in range(30)] * 2)[0].kind == "category"


def test_infinity_and_huge_values_are_set_aside(column, read, decided):
    _, values, table = column([*PLAIN, "inf", "-Infinity", "1e300"])
    assert values[-3:] == [None] * 3
    assert decided(table, "infinite")["count"] == 3
    assert read(pd.DataFrame({"x": [1.5, np.inf, 2.5, 1e39]})).columns[0].missing == 2


@pytest.mark.parametrize(
    ("others", "value", "is_placeholder"),
    [
        (range(2, 1400, 7), -200, True),
        (range(18, 90), 999, True),
        (range(18, 90), -1, True),
        (range(-20, 40), -9999, True),
        (range(1, 6), 99, True),
        (range(600, 1200, 13), 999, False),
        (range(100, 900, 13), 999, False),
        ((19, 29, 49, 99, 199), 999, False),
        (range(0, 30), -1, False),
        (range(-180, 300, 9), -200, False),
        (range(1, 40), 5000, False),
    ],
)
def test_a_placeholder_repeats_and_lies_far_outside(column, others, value, is_placeholder):
    record, values, table = column([*map(str, others), *map(str, others), *[str(value)] * 6])
    assert values[-1] == (None if is_placeholder else value)
    if is_placeholder:
        assert table.frame[record.marks].value_counts().to_dict() == {str(value): 6}


def test_one_far_value_is_an_outlier(column):
    assert column([*PLAIN, "9999"])[1][-1] == 9999


def test_missing_replaces_the_guesses(column):
    cells = [*PLAIN, "999", "999", "0.0", "0"]
    assert column(cells, missing="0")[1][-4:] == [999, 999, None, None]
    assert column(cells, missing="x=")[1][-4:] == [999, 999, 0, 0]
    assert column(cells, missing="label=a")[1][-4:] == [None, None, 0, 0]
    assert column(["0", "1", "9", "1", "0"], missing="9")[1][2] is None
    with pytest.raises(InputError, match="Did you mean 'label'"):
        column(cells, missing="lable=a")


@pytest.mark.parametrize("pattern", ["{}", " {} ", "{} €"])
def test_a_long_column_of_distinct_values(column, decided, pattern):
    truth = np.random.default_rng(0).normal(size=60_000).round(5).tolist()
    cells = [pattern.format(value) for value in truth]
    for row, gap in ((0, ""), (7, "NA"), (30_000, "#DIV/0!"), (59_999, "")):
        truth[row], cells[row] = None, gap
    _, values, table = column(cells)
    assert values == truth
    assert decided(table, "markers")["count"] == 2


@pytest.mark.parametrize(
    ("cells", "minus"),
    [
        (["1,200.50", "30.25 CR", "7.00"], "CR"),
        (["1,200.50 Cr", "30.25 Dr", "7.00 Cr"], "DR"),
        (["1,200.50", "30.25DR", "7.00"], "DR"),
        (["1.200,50 H", "30,25 S", "7,00 H"], "S"),
    ],
)
def test_ledger_marks_are_signs(column, decided, cells, minus):
    record, values, table = column(cells)
    assert (values, record.unit, decided(table, "signs")) == ([1200.5, -30.25, 7], None, {"minus": minus})
    assert table.schema.apply(pd.DataFrame({"x": cells[1:2]}))["x"][0] == -30.25


def test_crore_is_no_credit(column):
    assert column(["1.5 Cr", "2.25 Cr", "7"])[1] == [1.5, 2.25, 7]


def test_every_conversion_is_stated(column, decided):
    assert decided(column(["2 h", "3 h", "30 min"])[2], "converted") == {"units": ("min",)}
    assert decided(column(["2 hours", "3 hours", "1 hour"])[2], "converted") is None
    assert decided(column(["15%", "20%", "30%", "40%", "0.1", "0.2", "0.35"])[2], "fractions") == {}


@pytest.mark.parametrize("cells", [[" $-   ", " $   1,200.50 ", "$ -"], ["-   €", "1.200,50 €", "- €"]])
def test_the_accounting_dash_is_zero(column, cells):
    assert column(cells)[1] == [0, 1200.5, 0]


def test_a_target_too_large_for_the_models_says_so(column):
    with pytest.raises(InputError, match=r"beyond 3\.4e\+38"):
        column([f"{row}e40" for row in range(40)], target="x")
