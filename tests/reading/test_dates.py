import pandas as pd
import pytest

DAYS = pd.to_datetime(
    ["2024-01-02", "2024-02-13", "2023-11-30", "2024-03-05"] + [f"2024-04-{d}" for d in range(10, 29, 3)]
)


@pytest.mark.parametrize(
    "pattern",
    [
        "%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y%m%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d-%m-%Y", "%d/%m/%y",
        "%m/%d/%y", "%y/%m/%d", "%d %b %Y", "%d-%b-%y", "%B %d, %Y", "%a, %d %b %Y", "%Y年%m月%d日", "%d%b%Y",
    ],
)  # fmt: skip
def test_written_dates(column, pattern):
    record, values, _ = column([day.strftime(pattern) for day in DAYS])
    assert (record.kind, record.reason) == ("date", None)
    assert values == list(DAYS)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (
            ["2024-01-02", "2024-01-03 10:30:00", "2024-01-04T08:00"],
            ["2024-01-02", "2024-01-03 10:30", "2024-01-04 8:00"],
        ),
        (["2024-01-02T09:00:00+09:00", "2024-01-02T01:00:00Z"], ["2024-01-02 00:00", "2024-01-02 01:00"]),
        (["1/13/2024 12:05 AM", "2/1/2024 3:00:30 PM"], ["2024-01-13 00:05", "2024-02-01 15:00:30"]),
        (["令和6年1月2日", "平成元年12月3日", "２０２４年５月６日"], ["2024-01-02", "1989-12-03", "2024-05-06"]),
        (["2024-01", "Feb 2024", "2024年3月"], ["2024-01-01", "2024-02-01", "2024-03-01"]),
    ],
)
def test_times_zones_and_eras(column, cells, expected):
    assert column(cells)[1] == list(map(pd.Timestamp, expected))


def test_one_late_day_decides_the_whole_column(column):
    _, values, _ = column(["01/02/2024", "05/03/2024"] * 250 + ["13/02/2024"])
    assert values[:2] == [pd.Timestamp("2024-02-01"), pd.Timestamp("2024-03-05")]


@pytest.mark.parametrize(
    "cells", [["01/02/2024", "03/04/2024"], ["01.02.2024", "03.04.2024"], ["13/01/2024", "01/13/2024"]]
)
def test_an_open_order_is_not_guessed(column, cells):
    record, values, table = column(cells * 3)
    assert (record.kind, record.reason, record.missing) == ("date", "ambiguous_dates", 0)
    assert set(values) == {None}
    assert [(d.column, d.option) for d in table.decisions if d.code == "ambiguous_dates"] == [("x", "--date-order")]


def test_the_option_or_another_column_gives_the_order(column, read):
    assert column(["01/02/2024", "03/04/2024"], date_order="mdy")[1][0] == pd.Timestamp("2024-01-02")
    table = read("a,b\n01/02/2024,25/02/2024\n03/04/2024,26/04/2024\n")
    assert table.frame["a"][0] == pd.Timestamp("2024-02-01")


@pytest.mark.parametrize("placeholder", ["9999-12-31", "1900-01-01", "0001-01-01", "1970-01-01"])
def test_far_dates_are_placeholders(column, placeholder):
    record, values, table = column([*DAYS.strftime("%Y-%m-%d"), placeholder, placeholder])
    assert values == [*DAYS, None, None]
    assert table.frame[record.marks].notna().sum() == 2


def test_a_birthday_on_the_first_day_of_1970_stays(column):
    assert None not in column(["1955-03-02", "1970-01-01", "1970-01-01", "1991-07-20"])[1]


def test_counted_dates_need_a_name_that_says_so(column):
    assert column(["45293", "45335.5"], name="order date")[1] == [DAYS[0], pd.Timestamp("2024-02-13 12:00")]
    assert column(["1704153600", "1707782400"], name="created_at")[1] == list(DAYS[:2])
    assert column(["45293", "45335"], name="salary")[0].kind == "number"


@pytest.mark.parametrize(
    ("cells", "kind"), [(["May", "June", "March"] * 3, "category"), (map(str, range(1990, 2024)), "number")]
)
def test_months_and_years_are_not_dates(column, cells, kind):
    assert column(list(cells))[0].kind == kind
