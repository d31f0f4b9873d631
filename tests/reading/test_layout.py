import openpyxl
import pandas as pd
import pytest

from reportgen.errors import InputError
from reportgen.reading import delimited, read_batches
from reportgen.settings import Settings

HEADER = "shop,region,sales,staff\n"
LINES = [f"s{row},{('north', 'south')[row % 2]},{row * 7 % 23 + 0.5},{row % 4 + 2}\n" for row in range(14)]
BODY = "".join(LINES)
SALES = sum(row * 7 % 23 + 0.5 for row in range(14))


@pytest.mark.parametrize(
    "text",
    [
        "Sales report\n\n" + HEADER + BODY,
        "Sales, by shop, 2024,,\n,,,\n".replace(", ", " ") + HEADER + BODY,
        "Exported,2024-01-31\nBy,finance\n" + HEADER + BODY,
        "# made by a script, version 2, in 2024, for finance, unchecked\n" + HEADER + BODY,
        "sep=,\n" + HEADER + BODY,
        "```csv\n" + HEADER + BODY + "```\n",
        "\n\n\n" + "".join(f",,{line}" for line in [HEADER, *LINES]),
        "Where,,How much,\n" + HEADER + BODY,
        "A,B,X1,X2\n" + HEADER + BODY,
        HEADER + ",,EUR,people\n" + BODY,
        HEADER + "".join(LINES[:5]) + "\n   \n,,,\n" + HEADER + "".join(LINES[5:]),
        HEADER + BODY.replace("\n", ",\n"),
        HEADER + BODY + "\nSource: the finance team\n* provisional\n",
        HEADER + BODY + "Figures are provisional,,,\n",
        (HEADER + BODY).replace(",", ", "),
        (HEADER + BODY).replace(",", "   "),
        "".join(f"| {line.strip().replace(',', ' | ')} |\n" for line in [HEADER, "---,---,---,---", *LINES]),
    ],
)
def test_an_untidy_file_reads_as_the_clean_one(read, text):
    table = read(text)
    pd.testing.assert_frame_equal(table.frame, read(HEADER + BODY).frame)
    assert table.rows_read == 14


@pytest.mark.parametrize(
    "total", [f"Total,,{SALES},47\n", f"合計,,{SALES},\n", f",,{SALES},\n", "Grand Total,all,1,1\n", "Average,,11,3\n"]
)
def test_a_total_row_is_counted_and_left_out(read, total):
    table = read(HEADER + BODY + total + "\nSource: finance\n")
    pd.testing.assert_frame_equal(table.frame, read(HEADER + BODY).frame)
    assert (table.left_out, table.rows_read) == ({"total_row": 1}, 15)


def test_subtotals_are_left_out(read):
    table = read(
        HEADER + "".join(LINES[:7]) + "Subtotal,,70,9\n" + "".join(LINES[7:]) + "Subtotal,,80,9\nTotal,,150,18\n"
    )
    assert (len(table.frame), table.left_out) == (14, {"total_row": 3})


@pytest.mark.parametrize("last", ["s99,Total,3.5,2\n", "s99,,,\n", "s99,north,,\n", ",north,3.5,2\n"])
def test_a_last_row_that_is_only_odd_stays(read, last):
    assert len(read(HEADER + BODY + last).frame) == 15


def test_a_remark_that_ends_in_total_is_no_total(read):
    rows = "".join(f"{row % 3},remark {row}\n" for row in range(20))
    assert read(f"n,remark\n{rows}1,good in total\n").left_out == {}


def test_a_units_row_gives_the_units(read):
    assert [column.unit for column in read(HEADER + "-,-,(EUR),(people)\n" + BODY).columns] == [
        None,
        None,
        "EUR",
        "people",
    ]


@pytest.mark.parametrize("first", ["s0,north,n/a,?\n", "s0,north,pending,2\n", "s0,north,pending,unsure\n"])
def test_an_odd_first_row_is_not_taken_for_a_header(read, first):
    table = read(HEADER + first + "".join(LINES[1:]))
    assert (list(table.frame)[:4], len(table.frame)) == (HEADER.strip().split(","), 14)


def test_group_names_tell_repeated_names_apart(read):
    table = read(",,Sales,,Staff,\nshop,region,Q1,Q2,Q1,Q2\n" + BODY.replace("\n", ",3,4\n"))
    assert list(table.frame) == ["shop", "region", "Sales Q1", "Sales Q2", "Staff Q1", "Staff Q2"]


def test_the_header_row_that_holds_the_target_wins(read):
    assert list(read("A,B,X1,Y\n" + HEADER + BODY, target="Y").frame) == ["A", "B", "X1", "Y"]


@pytest.mark.parametrize("text", [BODY, "1.5,2,3\n2.5,7,1\n0.5,4,4\n", "a,x,p\nb,y,q\na,y,p\nb,x,q\n"])
def test_no_header(read, decided, text):
    table = read(text)
    assert (table.columns[0].name, len(table.frame)) == ("column 1", text.count("\n"))
    assert decided(table, "no_header") == {}


@pytest.mark.parametrize(
    "header", ["shop,region,2023,2024", "shop,region,2024-01,2024-02", "shop,region,0,1", "0,1,2,3"]
)
def test_numbers_can_be_names(read, header):
    assert list(read(f"{header}\n{BODY}").frame) == header.split(",")


def test_repeated_and_empty_names(read):
    assert list(read(",a,a,a (2)\n" + BODY).frame) == ["column 1", "a", "a (3)", "a (2)"]


def test_row_names_without_a_header_cell(read):
    assert read("region,sales,staff\n" + BODY).frame["staff"].tolist()[:3] == [2, 3, 4]


def test_uneven_rows_are_counted(read, decided):
    table = read(HEADER + BODY * 3 + "s20,north,1,5,3\ns21,south,2.5\n" + BODY)
    assert (table.rows_read, table.left_out) == (58, {"extra_cells": 1})
    assert decided(table, "long_rows") == {"count": 1, "line": 44}
    assert decided(table, "short_rows") == {"count": 1, "line": 45}


def test_many_overlong_rows_are_refused(read):
    with pytest.raises(InputError, match=r"Line 16 .* more cells"):
        read(HEADER + BODY + "s20,north,1,5,3\n" * 4)


@pytest.mark.parametrize("closer", ["", 's90,"south",1,2\n', 's90,south",1,2\n'])
@pytest.mark.parametrize("before", [3, 200])
def test_an_unclosed_quote_is_refused_with_its_line(read, closer, before):
    with pytest.raises(InputError, match=rf"Line {before + 2} .* never closed"):
        read(HEADER + LINES[0] * before + 's50,"north,1,2\n' + BODY + closer + BODY)


def test_quotes_and_hashes_inside_values_are_text(read):
    table = read('item,n\n5" disk,1\n#12,2\n\'t Hooft,3\nJames\',4\n"big" box,5\n')
    assert table.frame["item"].tolist() == ['5" disk', "#12", "'t Hooft", "James'", "big box"]


def test_prose_over_several_lines_is_one_cell(read):
    address = "12 High St, Leeds\nWest, North, UK\nEurope, Earth, Sol\nor, nearby"
    assert read(f'n,address,y\n1,"{address}",0\n2,x,1\n').frame["address"][0] == address


def test_blocks_may_end_anywhere(read, monkeypatch):
    text = HEADER + "".join(
        line.replace("north", '"no\r\nrth"') if row % 5 == 0 else line for row, line in enumerate(LINES * 3)
    )
    whole = read(text.replace("\n", "\r\n"))
    for size in range(7, 90, 4):
        monkeypatch.setattr(delimited, "_BLOCK_CHARACTERS", size)
        pd.testing.assert_frame_equal(read(text.replace("\n", "\r\n")).frame, whole.frame)


def test_a_second_table_below_is_not_read_as_rows(read):
    rows = "".join(f"{20 + row},{row * 1.5},{'ab'[row % 2]}\n" for row in range(40))
    first = f"age,spend,plan\n{rows}\n"
    assert read(f"{first}By plan\nplan,rows,mean\na,20,39\nb,20,40\n").frame.spend.sum() == 1170
    assert len(read(f"{first}{rows}").frame) == 80
    with pytest.raises(InputError, match=r"second table.*first 40 rows"):
        read(f"{first}height,weight,team\n{rows}")


def test_one_column_with_decimal_commas_stays_one(read):
    assert read("Wert\n1,5\n22,25\n3\n").frame.to_dict("list") == {"Wert": [1.5, 22.25, 3]}


def test_a_later_header_in_another_order_places_its_cells(read, decided, save, monkeypatch):
    text = "shop,paid,count\n" + "north,1.5,7\n" * 20 + "count,shop,paid\n" + "7,north,1.5\n" * 200
    table = read(text)
    assert table.frame.drop_duplicates().astype(object).values.tolist() == [["north", 1.5, 7]]
    assert (table.rows_read, decided(table, "reordered")) == (220, {"count": 1})
    monkeypatch.setattr("reportgen.reading.loading.BATCH_ROWS", 50)
    monkeypatch.setattr("reportgen.reading.delimited._BLOCK_CHARACTERS", 600)
    batches = list(read_batches(save(text), Settings()))
    assert len(batches) > 2
    assert all((batch.frame["paid"] == 1.5).all() for batch in batches)
    with pytest.raises(InputError, match="second header"):
        read(text.replace("count,shop,paid", "count,shop,tax"))


def test_values_that_are_also_the_names_are_no_header(read):
    assert read("a,b,c\n" + "b,a,c\nc,a,b\n" * 9).frame["a"].tolist() == ["b", "c"] * 9


def test_the_records_that_open_and_close_a_bank_file(read):
    rows = "".join(f"{row},north,{row}.5,2,yes\n" for row in range(20))
    table = read(f"HDR,20240101,BANK\nid,shop,paid,count,y\n{rows}TRL,20,200.00,,\n")
    assert (list(table.frame), table.rows_read) == (["id", "shop", "paid", "count", "y"], 20)


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (r'"55\" TV, black"', '55" TV, black'),
        (r'"TV 55\""', 'TV 55"'),
        (r'"C:\tv\"', "C:\\tv\\"),
        (r'"a\""b"', 'a\\"b'),
    ],
)
def test_a_backslash_may_guard_a_quote(read, written, meant):
    table = read("n,item,paid\n" + '1,"radio",2\n' * 150 + f"2,{written},3\n" + '1,"radio",2\n')
    assert (table.frame["item"][150], table.rows_read) == (meant, 152)


def test_cells_merged_down_a_column_all_hold_its_value(read, tmp_path):
    book = openpyxl.Workbook()
    for row, cells in enumerate([("region", "paid"), ("north", 1), (None, 2), (None, 3), ("south", 4), (None, 5)], 3):
        for place, cell in enumerate(cells, 2):
            book.active.cell(row, place, cell)
    book.active.merge_cells("B4:B5")
    book.active.merge_cells("B7:B8")
    book.save(tmp_path / "merged.xlsx")
    regions = read(tmp_path / "merged.xlsx").frame["region"].astype(object).fillna("")
    assert regions.tolist() == ["north", "north", "", "south", "south"]


@pytest.mark.parametrize("heading", ["Region,Sum", ","])
def test_a_summary_beside_the_table_is_skipped(read, decided, heading):
    def sheet(beside):
        rows = (f"{'NS'[row % 2]},{row % 7}.5,{row % 3},,{beside.get(row, ',')}\n" for row in range(40))
        return f"region,sales,units,,{heading}\n" + "".join(rows)

    table = read(sheet({0: "N,70", 1: "S,65", 2: "Total,135"}))
    assert (list(table.frame), len(table.frame)) == (["region", "sales", "units"], 40)
    assert decided(table, "side_table") == {"count": 2}
    assert len(read(sheet({0: "N,70", 35: "S,65"})).columns) == 5
