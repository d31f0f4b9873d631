import numpy as np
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
        (["2024-01-02T09:00:00+09:00", "2024-01-02T01:00:00Z"], ["2024-01-02 09:00", "2024-01-02 01:00"]),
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


@pytest.mark.parametrize(
    "pattern",
    [
        "%a %b %d %Y %H:%M:%S GMT+0100 (Central European Standard Time)", "%m/%d/%Y %I:%M %p PST", "%d%b%Y:%H:%M:%S",
        "%d/%b/%Y:%H:%M:%S -0700", "%Y%m%d%H%M%S", "%Y%m%d%H%M", "%Y%m%dT%H%M%SZ", "%a %b %d %H:%M:%S CET %Y",
        "%Y-%m-%dT%H:%M+09:00[Asia/Tokyo]", "%Y-%m-%d %H:%M:%S +0000 UTC", "%d.%m.%Y, %H:%M Uhr",
    ],
)  # fmt: skip
def test_written_times_keep_their_clock(column, pattern):
    moments = DAYS + pd.Timedelta("08:30:00")
    assert column(list(moments.strftime(pattern)))[1] == list(moments)


def test_stored_times_keep_their_clock(read, tmp_path):
    frame = pd.DataFrame({"at": DAYS.tz_localize("America/New_York"), "fixed": DAYS.tz_localize("+09:00")})
    frame.to_parquet(tmp_path / "zoned.parquet")
    for table in (read(frame), read(frame.astype(object)), read(tmp_path / "zoned.parquet")):
        assert table.frame["at"].tolist() == table.frame["fixed"].tolist() == list(DAYS)


@pytest.mark.parametrize("pattern", ["%b-%y", "%b '%y", "%Y%m"])
def test_months_of_a_year(column, pattern):
    months = pd.date_range("2023-07-01", periods=12, freq="MS")
    assert column(list(months.strftime(pattern)) * 2)[1] == list(months) * 2


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("x", [f"Jul-{day:02}" for day in range(1, 32)]),
        ("x", [str(200100 + 100 * group + item) for group in range(3) for item in range(1, 6)]),
        ("order no", [f"2024013100{row:02}" for row in range(20)]),
    ],
)
def test_what_only_resembles_a_date(column, name, cells):
    assert column(cells * 2, name)[0].kind != "date"


@pytest.mark.parametrize(
    ("name", "first", "last"), [("dob", 1922, 1950), ("x", 1931, 2004), ("x", 2021, 2045), ("maturity", 2030, 2060)]
)
def test_two_digit_years_stay_together(column, name, first, last):
    days = [pd.Timestamp(year, 3, 15) for year in range(first, last + 1)]
    _, values, table = column([day.strftime("%d-%b-%y") for day in days], name)
    assert values == days
    later = pd.DataFrame({name: [days[0].strftime("%d-%b-%y"), days[-1].strftime("%d-%b-%y")]})
    assert table.schema.apply(later)[name].tolist() == [days[0], days[-1]]


@pytest.mark.parametrize("unit", [1, 1000])
def test_unix_times_are_known_by_their_daily_rhythm(column, unit):
    rng = np.random.default_rng(0)
    midnights = 1_704_067_200 + 86_400 * rng.integers(0, 300, 400)
    assert column(unit * (midnights + rng.integers(8 * 3600, 20 * 3600, 400)))[0].kind == "date"
    assert column(unit * midnights)[0].kind == "date"
    assert column(unit * rng.integers(1.70e9, 1.73e9, 400))[0].kind != "date"
    blocks = rng.integers(1.70e9, 1.73e9, 4).repeat(100) + np.arange(400)
    assert column(unit * blocks)[0].kind != "date"
