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


RARE = [("Ilse", "Brandvold"), ("Tunde", "Akinyele"), ("Noor", "Haddadi"), ("Radek", "Vondra")]


@pytest.mark.parametrize(
    ("name", "form"),
    [
        ("Billing Name", "{0} {1}"), ("Insured Name", "{0} {1}"), ("CUST_NM", "{0}"), ("lname", "{1}"),
        ("Provider", "{0} {1}"), ("Next of kin", "{0} {1}"), ("seen", "{1}, {0} MD"), ("seen", "{1}, {0}"),
        ("seen", "{1}, {0[0]}."), ("Owner", "{0}.{1}"), ("seen", "{1}straat 12"), ("MRN", "A4881200{2}"),
        ("Patient No", "4881200{2}"), ("WhatsApp", "49170123456{2}"),
    ],
)  # fmt: skip
@pytest.mark.parametrize("case", [str, str.upper])
def test_uncommon_people_under_many_headers(column, name, form, case):
    assert column([case(form.format(*person, row)) for row, person in enumerate(RARE)] * 9, name)[0].private


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("Provider", ["Blue Cross", "Kaiser Permanente", "Liberty Mutual", "State Farm"]),
        ("Product Name", ["Green Tea", "Oat Milk", "Rye Bread"]),
        ("City Name", ["New York", "San Jose", "Los Angeles"]),
        ("Fruit Name", ["Apple", "Pear", "Blood Orange"]),
        ("origin", ["Baltimore, MD", "Silver Spring, MD", "Austin, TX"]),
        ("Q1", ["Strongly Agree", "Somewhat Disagree", "No Opinion"]),
        ("Paid by", ["Credit Card", "Bank Transfer", "Gift Voucher"]),
        ("Owner", ["First Owner", "Second Owner", "Test Drive Car"]),
        ("Customer", ["Small Business", "Large Enterprise", "Public Sector"]),
        ("account", ["12000", "250000", "9000000"]),
        ("ledger", ["010-100-200", "410-100-200", "510-200-300"]),
    ],
)
def test_things_with_names_are_shown(column, name, cells):
    assert not column(cells * 9, name)[0].private


@pytest.mark.parametrize("contact", ["ask ilse@example.org", "ring 07700 900123", "on +44 20 7946 0958"])
def test_one_common_level_with_a_contact_hides_the_column(column, contact):
    assert column([*"abcdefgh", contact] * 6)[0].private


@pytest.mark.parametrize(("stray", "label"), [("ring Vondra 07700900123", "?"), ("not measured", "not measured")])
def test_a_remark_among_numbers_is_no_label(column, stray, label):
    record, _, table = column([*map(str, range(40)), *map(str, range(40)), *[stray] * 6])
    assert list(table.frame[record.marks].cat.categories) == [label]


def test_no_column_is_named_after_a_mail_address(read):
    assert list(read('{"n": 1, "shared": {"ilse@example.org": "editor"}}\n' * 3).frame) == ["n", "shared"]
    frame = pd.DataFrame({"to ilse@example.org": [1.5, 2.5], "to noor@example.org": [3.5, 4.5], "hits@10": [1, 3]})
    table = read(frame)
    assert "example" not in repr((table.columns, table.decisions))
    assert table.columns[2].name == "hits@10"
    pd.testing.assert_frame_equal(table.schema.apply(frame.iloc[:, ::-1]), table.frame)


def test_single_names_are_hidden_under_a_role(column):
    surnames = [name for person in RARE for name in person]
    assert column(surnames * 6, "Inspector")[0].private
    assert column(surnames[:3] * 6, "name2")[0].private
    assert not column(["Gold", "Silver", "Bronze", "Trial", "Lapsed"] * 6, "member")[0].private
    ways = ["Cash", "Card", "Cheque", "Wire", "Voucher", "Wallet", "Points", "Invoice"]
    assert not column(ways * 6, "paid by")[0].private
