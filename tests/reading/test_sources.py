import gzip
import hashlib
import io
import json
import os
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

from reportgen.errors import InputError
from reportgen.reading import limits, loading, read_batches
from reportgen.settings import Settings

FRAME = pd.DataFrame(
    {
        "code": ["007", "012", "007", "045"] * 3,
        "day": pd.to_datetime(["2024-01-02", "2024-02-03", "2024-03-04", None] * 3),
        "price": [1.234, 2.5, None, 1000.0] * 3,
        "city": ["Zürich", "東京", "NA", "EU"] * 3,
        "y": [0, 1, 1, 0] * 3,
    }
)
CSV = FRAME.to_csv(index=False).encode()
DATED = FRAME.assign(day=FRAME["day"].dt.strftime("%Y-%m-%d"))


def zipped(**members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


def workbook(engine="openpyxl", **placement):
    content = io.BytesIO()
    FRAME.to_excel(content, index=False, engine=engine, **placement)
    return content.getvalue()


def database(**tables):
    with closing(sqlite3.connect(":memory:")) as connection:
        for name, frame in tables.items():
            frame.to_sql(name, connection, index=False)
        return connection.serialize()


def sheets(**rows_by_name):
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.active.title = "blank"
    for name, rows in rows_by_name.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name == "hidden" else "visible"
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


FORMATS = {
    "csv": lambda: CSV,
    "gzip": lambda: gzip.compress(CSV),
    "zip": lambda: zipped(**{"README": "About the data.", "__MACOSX/._t.csv": "\0\5", "d/t.csv": CSV}),
    "xlsx": workbook,
    "xlsx at C4": lambda: workbook(startrow=3, startcol=2),
    "zipped xlsx": lambda: zipped(book=workbook()),
    "ods": lambda: workbook("odf"),
    "parquet": FRAME.to_parquet,
    "sqlite": lambda: database(small=FRAME.head(2), rows=FRAME),
    "json lines": lambda: DATED.to_json(orient="records", lines=True),
    "json records": lambda: DATED.to_json(orient="records"),
    "json columns": DATED.to_json,
    "json split": lambda: DATED.to_json(orient="split"),
    "json wrapped": lambda: f'{{"count": 12, "results": {DATED.to_json(orient="records")}}}',
    "utf-16": lambda: FRAME.to_csv(index=False, sep="\t").encode("utf-16"),
}


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_reads_alike_under_any_extension(read, name):
    table, expected = read(FORMATS[name]()), read(FRAME)
    pd.testing.assert_frame_equal(table.frame, expected.frame)
    assert table.columns == expected.columns


def test_standard_input(read, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(CSV))))
    assert read(Path("-")).rows_read == 12


def test_the_origin_is_a_bare_name_and_a_hash(read):
    assert (read(CSV).origin.name, read(CSV).origin.sha256) == ("table.csv", hashlib.sha256(CSV).hexdigest())
    assert read(FRAME).origin == read(FRAME.copy()).origin != read(FRAME.assign(y=1)).origin


def test_a_pattern_takes_the_newest_match_unless_a_file_has_that_name(read, save, tmp_path):
    for age, name in enumerate(["s1.csv", "s2.csv", "s[1].csv"]):
        os.utime(save(CSV, name), (1000 - age, 1000 - age))
    assert read(tmp_path / "s*.csv").origin.name == "s1.csv"
    assert read(tmp_path / "s[1].csv").origin.name == "s[1].csv"


@pytest.mark.parametrize(
    ("encoding", "word"), [("cp1252", "Crème brûlée à 5 €"), ("cp932", "髙橋商店の売上データ①"), ("utf-8-sig", "naïve")]
)
def test_encodings_are_detected_however_late_they_show(read, encoding, word):
    table = read(("word,n\n" + "plain,1\n" * 150_000 + f"{word},2\n").encode(encoding))
    assert (table.columns[0].name, table.frame["word"].iloc[-1]) == ("word", word)


def test_a_given_encoding_is_used_strictly(read):
    content = "word,n\nplain,1\nłódź,2\n".encode("cp1250")
    assert read(content, encoding="cp1250").frame["word"][1] == "łódź"
    with pytest.raises(InputError, match=r"Line 3 .* --encoding"):
        read(content, encoding="utf-8")
    with pytest.raises(InputError, match="not known"):
        read(content, encoding="base64")


def test_the_largest_visible_sheet_with_the_target_is_read(read, decided):
    def rows(name, count):
        return [["x", name], *([row, row % 2] for row in range(count))]

    content = sheets(
        hidden=rows("y", 50), small=rows("y", 5), other=rows("z", 40), first=rows("y", 9), tie=rows("y", 9)
    )
    assert decided(read(content, target="y"), "sheet")["name"] == "first"
    assert decided(read(content), "sheet")["name"] == "other"
    assert read(content, target="y", sheet="hidden").rows_read == 50
    with pytest.raises(InputError, match="Did you mean 'small'"):
        read(content, sheet="smal")


def test_nested_json_is_flattened_and_lists_are_skipped(read):
    rows = [{"user": {"age": 20 + row % 3}, "tags": ["a"], **({"late": 1.5 * row} if row else {})} for row in range(6)]
    table = read(json.dumps(rows))
    assert [(c.name, c.reason) for c in table.columns] == [("user.age", None), ("tags", "nested"), ("late", None)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b"\n \n", "is empty"),
        (b"a,b\n", "no rows"),
        (b"[]", "is empty"),
        (bytes(range(256)) * 20, "not a table"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1\0\0\0\1\x08\x06", "not a table"),
        (b"<html><table></table></html>", "web page"),
        (gzip.compress(CSV)[:-20], "damaged"),
        (zipped(t=CSV)[:-30], "damaged"),
        (zipped(), "no visible table"),
        (FRAME.to_parquet()[:-30], "damaged"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "workbook"),
        (b"SQLite format 3\0" + bytes(600), "SQLite"),
        (b'{"a": 1}\n{"a": 2,}\n', "Line 2"),
        (b"[" * 100_000, "nested"),
        (b"a," * 20_001 + b"\n", "limit is 20,000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_get_one_message(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_a_missing_file_suggests_its_neighbour(read, save, tmp_path):
    save(CSV, "customers.csv")
    with pytest.raises(InputError, match=r"Did you mean 'customers\.csv'"):
        read(tmp_path / "customer.csv")
    with pytest.raises(InputError, match="is a folder"):
        read(tmp_path)


def test_limits(read, monkeypatch):
    with pytest.raises(InputError, match=r"Line 3 .* limit"):
        read("a,b\n1,x\n2," + "x" * (limits.LONGEST_CELL + 1) + "\n")
    far = openpyxl.Workbook()
    far.active["A1"], far.active["XFD1000000"] = "a", 1
    far.save(content := io.BytesIO())
    with pytest.raises(InputError, match="stray cells"):
        read(content.getvalue())
    monkeypatch.setattr(limits, "ALWAYS_UNPACKED", 10_000)
    for packed in (gzip.compress(b"1,2\n" * 500_000), zipped(t=b"1,2\n" * 500_000)):
        with pytest.raises(InputError, match="unpacks to more"):
            read(packed)


@pytest.mark.parametrize("write", [lambda frame: frame.to_csv(index=False), pd.DataFrame.to_parquet])
def test_batches_share_one_typing(save, monkeypatch, write):
    monkeypatch.setattr(loading, "BATCH_ROWS", 100)
    monkeypatch.setattr("reportgen.reading.delimited._BLOCK_CHARACTERS", 300)
    frame = pd.DataFrame({"user": [row % 7 for row in range(450)], "shop": ["a"] * 300 + ["b"] * 150})
    frame["quantity"] = [0, 1] * 150 + [5] * 150
    batches = list(read_batches(save(write(frame)), Settings()))
    assert len(batches) >= 4
    assert {tuple(column.kind for column in batch.columns) for batch in batches} == {("number", "category", "number")}
    assert pd.concat(batch.frame for batch in batches).to_numpy().tolist() == frame.to_numpy().tolist()


def test_a_query_sees_files_as_they_were_read(read, save):
    text = "Report\n\nid;price;y\n1;1.200,50 €;1\n2;3,00 €;0\n3;7,25 €;1\nTotal;1.210,75 €;\n"
    assert read(text, query="SELECT sum(price) AS total FROM data WHERE y = 1").frame["total"][0] == 1207.75
    other = save("id,size\n1,5\n3,9\n", "sizes.csv")
    joined = read(text, query='SELECT size FROM "table" JOIN sizes USING (id) ORDER BY id', related=other)
    assert joined.frame["size"].tolist() == [5, 9]
    book = sheets(north=[["a", "b"], [1, 5], [2, 6]], south=[["a", "b"], [3, 7]])
    assert read(book, query="SELECT * FROM north UNION ALL SELECT * FROM south").rows_read == 3


@pytest.mark.parametrize("content", [CSV, database(data=FRAME)], ids=["csv", "sqlite"])
def test_a_query_can_only_read_its_own_tables(read, save, tmp_path, content):
    other, written = save(CSV, "other.csv"), tmp_path / "written"
    assert read(content, query="SELECT * FROM data WHERE y = 1").rows_read == 6
    attempts = [
        "DELETE FROM data",
        "SELECT 1; DROP TABLE data",
        f"COPY data TO '{written}'",
        f"ATTACH '{written}' AS w",
    ]
    for query in [*attempts, f"SELECT * FROM read_csv('{other}')", "SELECT nothing FROM data"]:
        with pytest.raises(InputError, match="--query"):
            read(content, query=query)
    assert not written.exists()
    assert (tmp_path / "table.csv").read_bytes() == content
