import numpy as np
import pandas as pd
import pytest

from reportgen.errors import InputError

RNG = np.random.default_rng(3)
WORDS = "the parcel came late but fine and support was kind slow great again never order size fits".split()  # noqa: SIM905


@pytest.mark.parametrize(
    ("values", "kind"),
    [
        (np.arange(300), "id"),
        (RNG.permutation(300) + 50_000, "id"),
        (RNG.choice(2000, 300, replace=False), "id"),
        (RNG.integers(10**9, 10**10, 300), "id"),
        ([f"C-{number:x}" for number in RNG.choice(10**6, 300, replace=False)], "id"),
        (RNG.choice(np.arange(80_000, 900_000), 300, replace=False), "number"),
        (RNG.normal(70, 9, 300), "number"),
        (RNG.integers(0, 300, 300), "number"),
        (np.repeat(np.arange(100), 3), "number"),
        ([f"C{number}" for number in np.repeat(np.arange(100), 3)], "category"),
        ([" ".join(RNG.choice(WORDS, 9)) for _ in range(300)], "text"),
        ([f"配送が{row}日も遅れたのですが、とても丁寧でした" for row in range(300)], "text"),
        (RNG.choice(["Bank transfer (automatic)", "Credit card on file", "Mailed check"], 300), "category"),
        (RNG.choice(["yes", "No", "YES"], 300), "boolean"),
        (RNG.choice([0.0, 1.0, np.nan], 300), "boolean"),
        (RNG.random(300) < 0.5, "boolean"),
        (RNG.choice(["M", "F"], 300), "category"),
        (["x", None] * 150, "category"),
        ([1, None] * 150, "category"),
        ([7] * 300, "constant"),
        (["same"] * 300, "constant"),
        ([None] * 300, "empty"),
        (["  "] * 300, "empty"),
    ],
)
@pytest.mark.parametrize("saved", [False, True])
def test_kinds_come_from_the_values(read, values, kind, saved):
    frame = pd.DataFrame({"other": ["a", "b"] * 150, "x": values})
    record = read(frame.to_csv(index=False) if saved else frame).columns[1]
    assert record.kind == kind
    assert record.reason == {"id": "identifier", "constant": "constant", "empty": "empty"}.get(kind)


def test_settings_overrule_the_guesses(column):
    serial = list(map(str, range(40)))
    assert column(serial, keep="x")[0].kind == "number"
    assert column(serial, target="x")[0].kind == "number"
    assert column([f"k{row}" for row in serial], keep="x")[0].kind == "category"
    assert column(["1", "2"] * 9, id="x")[0].reason == "identifier"
    assert column(["20", "60.0"] * 9, columns={"x": {"kind": "category"}})[1][:2] == ["20", "60"]
    assert column(["007", "012"], columns={"x": {"kind": "number"}})[1] == [7, 12]
    assert column(["0", "1"], columns={"x": {"kind": "number"}})[1] == [0, 1]
    with pytest.raises(InputError, match="not numbers"):
        column(["a", "b"], columns={"x": {"kind": "number"}})


def test_levels_follow_the_given_order(column):
    _, _, table = column(["high", "LOW", "mid", "odd"] * 3, columns={"x": {"order": ["Low", "Mid", "High"]}})
    assert list(table.frame["x"].cat.categories) == ["Low", "Mid", "High", "odd"]
    assert table.frame["x"].cat.ordered


def test_case_and_spacing_fold_into_the_commonest_spelling(column):
    _, values, _ = column(["New York", "new york", "New York", " NEW  YORK ", "Ｏｓｌｏ", "Oslo", "Oslo"])
    assert values == ["New York"] * 4 + ["Oslo"] * 3


def test_identifiers_are_never_folded(column):
    cells = ["a1Bx9", "A1bX9", "k77Qz", "K77qZ"] * 5
    assert column(cells)[1] == cells
    assert column(["ab", "AB"] * 5, group="x")[1] == ["ab", "AB"] * 5


@pytest.mark.parametrize(
    ("others", "kept"),
    [
        (["EU", "APAC"], True),
        (["Europe", "Asia"], True),
        (["DE", "FR"], True),
        (["M", "F"], False),
        (["YES", "NO"], False),
        (["red", "blue"], False),
        (["1.5", "2.5"], False),
    ],
)
def test_na_is_decided_for_each_column(column, others, kept):
    assert column([*others, "NA"] * 5)[1][2] == ("NA" if kept else None)


def test_none_is_an_answer_among_words_and_a_gap_among_numbers(column):
    assert column(["None", "Stone", "Brick", "n/a"])[1] == ["None", "Stone", "Brick", None]
    assert column(["None", "1.5", "2.5"])[1] == [None, 1.5, 2.5]


def test_a_frames_odd_names_and_types(read):
    frame = pd.DataFrame(
        {
            0: [[1], [2, 3], [], None],
            "when": pd.to_datetime(["2024-01-01 09:00", "2024-01-02 09:00"] * 2).tz_localize("Asia/Tokyo"),
            "mixed": [1, "2", 3.5, None],
            "size": pd.Categorical(["s", "l", "s", "m"], ["s", "m", "l"], ordered=True),
            "count": pd.array([1, None, 3, 3], "Int64"),
            "wait": pd.to_timedelta([12, 24, 36, 36], "h"),
            "band": pd.cut([1, 5, 9, 9], [0, 4, 10]),
            "huge": [2**70, 2**70 + 1, 2**70, 2**70 + 1],
        },
        index=pd.Index(["a", "b", "a", "c"], name="shop"),
    )
    before = frame.copy()
    table = read(frame)
    kinds = {column.name: column.reason or column.kind for column in table.columns}
    assert kinds == {
        "shop": "category", "0": "nested", "when": "date", "mixed": "number", "size": "category", "count": "number",
        "wait": "number", "band": "category", "huge": "category",
    }  # fmt: skip
    assert table.frame["when"][0] == pd.Timestamp("2024-01-01 09:00")
    assert list(table.frame["size"].cat.categories) == ["s", "m", "l"]
    pd.testing.assert_frame_equal(frame, before)


def test_identifiers_and_carried_columns_are_kept_as_typed(read):
    table = read("id,price,y\n007,$1.50,a\n008,$2.00,b\n009,$2.50,a\n", carry="price")
    assert table.as_typed.to_dict("list") == {"id": ["007", "008", "009"], "price": ["$1.50", "$2.00", "$2.50"]}


def test_zeros_after_the_point_tell_codes_apart(column):
    codes = ["250.0", "250.00", "250", "V45.81"] * 3
    assert column(codes)[1] == codes


def test_garbled_letters_are_named(column, decided):
    assert decided(column(["Zürich", "ZÃ¼rich", "Bern"] * 3)[2], "garbled") == {}
    assert decided(column(["Zürich", "SÃO PAULO", "CHÂTEAU"] * 3)[2], "garbled") is None


def test_a_pinned_column_that_changed_is_reported(read):
    kinds = {"paid": "number", "seen": "date", "active": "boolean", "size": "number", "y": "boolean"}
    columns = {name: {"kind": kind} for name, kind in kinds.items()}
    text = "PAID,Seen,active,size,Y\n" + ",,Yes,small,0\n,,No,large,1\n,,Paused,large,1\n" * 3
    table = read(text, columns=columns, pin_columns=True, target="y")
    assert {column.name: column.kind for column in table.columns} == {
        "paid": "empty", "seen": "empty", "active": "category", "size": "category", "y": "boolean",
    }  # fmt: skip
    changes = {d.column: d.code for d in table.decisions if d.code in ("emptied", "retyped")}
    assert changes == {"paid": "emptied", "seen": "emptied", "active": "retyped", "size": "retyped"}
    with pytest.raises(InputError, match="'active' a boolean"):
        read(text, columns=columns, pin_columns=True, target="active")
    with pytest.raises(InputError, match="'PAID' a number, but it is empty"):
        read(text, columns={"PAID": {"kind": "number"}})


@pytest.mark.parametrize(
    ("name", "levels"),
    [
        ("app_version", ["1.1", "1.2", "1.10"]),
        ("x", ["1", "2", "2a", "3", "3b", "4"]),
        ("x", ["1993-1996", "1997-1999", "2000-"]),
        ("x", ["24-", "25+"]),
        ("x", ["'00120", "'00450", "'10115"]),
    ],
)
def test_labels_that_resemble_numbers_stay_as_written(column, name, levels):
    _, values, table = column(levels[::-1] * 6, name)
    assert values == levels[::-1] * 6
    assert list(table.frame[name].cat.categories) == levels


def test_an_amount_typed_two_ways_is_one_number(column):
    assert column(["1.1", "1.10", "2.5"] * 6, "conversion")[1][:3] == [1.1, 1.1, 2.5]


def test_an_apostrophe_that_guards_a_number_is_dropped(column):
    assert column(["12.5", "'-3.25", "'7"])[1] == [12.5, -3.25, 7]
    assert column([f"'0770090012{row}" for row in range(6)] * 6)[0].private


def test_one_row_a_year_is_no_identifier(column):
    assert column(list(map(str, range(1750, 2020))))[0].kind == "number"


def test_serial_numbers_under_the_name_of_an_event_are_dates(column):
    assert column(["45292", "45300"] * 3, "Created")[1][0] == pd.Timestamp("2024-01-01")
    assert column(["45292", "45300"] * 3, "units shipped")[1][0] == 45292
