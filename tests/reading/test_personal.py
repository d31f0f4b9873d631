import pandas as pd
import pytest

from reportgen.errors import InputError

GIVEN, FAMILY = ("Mary", "Tobiah", "James", "Ingrid"), ("Smith", "Quill", "Okafor", "Lindqvist", "Garcia")
PEOPLE = [f"{given} {family}" for given in GIVEN for family in FAMILY]


@pytest.mark.parametrize(
    "cells",
    [
        PEOPLE,
        [name.upper() for name in PEOPLE],
        [f"{family}, Mr. {given}" for given in GIVEN for family in FAMILY],
        [
            f"{family}{gap}{given}"
            for family in ("佐藤", "鈴木", "東海林")
            for given in ("太郎", "花子")
            for gap in ("", "　")
        ],
        [f"user{row}@example.com" for row in range(12)],
        [f"(202) 555-01{row:02}" for row in range(12)],
        [f"+44 20 7946 0{row:03}" for row in range(12)],
        [f"090-0000-{row:04}" for row in range(12)],
        [f"0900000{row:04}" for row in range(12)],
        [f"+1202555{row:04}" for row in range(12)],
        [str(2025550100 + 7 * row) for row in range(12)],
        [f"{row + 1} Example Street, Springfield" for row in range(12)],
        [f"東京都千代田区見本町{row + 1}-2-3" for row in range(12)],
    ],
)
@pytest.mark.parametrize("repeats", [1, 8])
def test_personal_values_are_recognised_under_any_header(column, cells, repeats):
    record, _, _ = column(cells * repeats)
    assert not record.showable
    assert record.private or record.kind == "id"


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("last_name", ["Quill", "Okafor", "Lindqvist"]),
        ("Account manager", ["Tobiah Quill", "Ingrid Okafor"]),
        ("氏名", ["東海林", "小鳥遊"]),
        ("Address", ["Rose Cottage, Ambridge", "The Old Mill, Ambridge"]),
        ("mobile", [5550100, 5550177, 5550123]),
        ("Phone", [9000000001.0, 9000000002.0, None]),
    ],
)
def test_the_header_lowers_the_evidence_needed(read, name, cells):
    assert read(pd.DataFrame({name: cells * 9})).columns[0].private


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("PhoneService", ["Yes", "No"]),
        ("phone", ["iPhone", "Pixel", "none"]),
        ("phone_calls", ["1", "4", "12"]),
        ("Department Name", ["Human Resources", "Field Sales", "Research"]),
        ("city", ["New York", "San Jose", "Los Angeles", "St. Louis", "Santa Barbara"]),
        ("市区町村名", ["石岡市", "中野区", "太田市", "松本市"]),
        ("amount", ["1200000123", "3400000456", "5600000789"]),
        ("day", ["01-02-2024", "13-02-2024"]),
    ],
)
def test_ordinary_columns_are_shown(column, name, cells):
    assert not column(cells * 9, name=name)[0].private


def test_distinct_names_are_private_text(column):
    record, _, _ = column(PEOPLE)
    assert (record.kind, record.private, record.used) == ("text", True, True)


def test_decisions_hold_no_redacted_or_rare_value(column):
    cells = [*map(str, range(20, 60)), *map(str, range(20, 60))]
    assert "9999" in repr(column([*cells, *["9999"] * 5])[2].decisions)
    assert "9999" not in repr(column([*cells, *["9999"] * 4])[2].decisions)
    assert "9999" not in repr(column([*cells, *["9999"] * 5], redact="x")[2].decisions)
    assert "secret" not in repr(column([*cells, *["secret"] * 5])[2].decisions)


def test_a_mistyped_redact_is_refused(column):
    with pytest.raises(InputError, match="Did you mean 'salary'"):
        column(["1", "2"], name="salary", redact="salery")


@pytest.mark.parametrize(
    ("name", "cells", "private"),
    [
        ("f7", ["Zorblat Quenwick", "Ixchel Varnhagen", "Thaddeus Okonkwo", "Kwabena Szymanski"], True),
        ("payment", ["Credit Card", "Bank Transfer", "Mobile Wallet", "Mailed Check"], False),
        ("f7", ["North Hills", "North Shore", "South Hills", "South Shore"], False),
        ("f7", [f"192.0.2.{row}" for row in range(6)], True),
        ("f7", [f"DE00 0000 0000 0000 0000 0{row}" for row in range(6)], True),
    ],
)
def test_uncommon_names_and_account_numbers_are_known_by_their_shape(column, name, cells, private):
    assert column(cells * 10, name)[0].private == private


def test_long_sentences_are_text_even_where_they_repeat(column):
    cells = [f"She rang {times} to say that nobody ever came to her flat" for times in ("once", "twice", "often")]
    assert column(cells * 10)[0].kind == "text"
