import io
import pickle

import pandas as pd
import pytest

from reportgen.errors import InputError
from reportgen.reading import read_like
from reportgen.settings import Settings

MAIN = "zip,age,plan,paid,seen,region,share,weight\n" + "".join(
    f"0{1000 + row % 3},{999 if row % 10 == 0 else 20 + row % 17},{('Gold', 'Basic')[row % 2]},{row % 2},"
    f"{row % 28 + 1:02}/03/2024,{('NA', 'EU')[row % 2]},{row}%,{row % 9 + 1} kg\n"
    for row in range(60)
)


@pytest.fixture
def like(read, save):
    def like(text, **options):
        return read_like(save(text, "other.csv"), read(MAIN).schema, Settings(**options))

    return like


def test_meanings_are_replayed_in_another_dialect_and_order(like):
    table = like(
        "REGION;Seen;paid;plan;age;zip;weight;new\nNA;01/02/2024;yes;gold;999;1001;500 g;a\nNA;;0;Trial;30,5;;2;b\n"
    )
    first, second = table.frame.astype(object).to_dict("records")
    assert [column.name for column in table.columns] == ["zip", "age", "plan", "paid", "seen", "region", "weight"]
    assert (first["zip"], first["plan"], first["paid"], first["region"]) == ("01001", "Gold", "1", "NA")
    assert (first["seen"], first["weight"], first["age (marks)"]) == (pd.Timestamp("2024-02-01"), 0.5, "999")
    assert pd.isna(first["age"])
    assert (second["age"], second["plan"], second["weight"]) == (30.5, "Trial", 2)
    assert list(table.frame["plan"].cat.categories) == ["Basic", "Gold", "Trial"]


def test_a_file_that_proves_another_date_order_is_read_in_it(like):
    assert like("age,seen\n30,02/01/2024\n31,02/13/2024\n").frame["seen"][0] == pd.Timestamp("2024-02-01")


def test_dates_that_nothing_decides_are_refused(read, save):
    schema = read("n,seen\n1.5,2024-01-02\n2.5,2024-01-03\n").schema
    with pytest.raises(InputError, match=r"'seen'.*--date-order"):
        read_like(save("n,seen\n1,01/02/2024\n"), schema, Settings())


def test_a_short_file_keeps_the_learned_decimal_mark(read, save):
    schema = read("a;b\n1.25;x\n3.5;y\n").schema
    assert read_like(save("a;b\n3.125;x\n"), schema, Settings()).frame["a"][0] == 3.125


def test_words_where_numbers_were_are_refused(like):
    with pytest.raises(InputError, match="'weight' holds numbers"):
        like("age,weight\n" + "30,heavy\n" * 9)


def test_percentages_saved_as_fractions_keep_their_scale(read):
    assert read(MAIN).schema.apply(pd.DataFrame({"share": [0.15, 0.07, 0.5]}))["share"].tolist() == [15, 7, 50]


def test_a_pickled_schema_types_a_users_frame_like_the_file(read):
    table = read(MAIN)
    schema = pickle.loads(pickle.dumps(table.schema))
    for options in ({"dtype": str}, {}):
        raw = pd.read_csv(io.StringIO(MAIN), keep_default_na=False, **options)
        pd.testing.assert_frame_equal(schema.apply(raw.iloc[:, ::-1]), table.frame)
    assert len(schema.apply(raw.head(0))) == 0
    assert schema.apply(raw.iloc[[7]]).iloc[0].dropna().tolist() == table.frame.iloc[7].dropna().tolist()


def test_one_is_one_level_however_it_is_stored(read):
    typed = read(MAIN).schema.apply(pd.DataFrame({"paid": [1, 1.0, "1", "1.0", True, None]}))
    assert typed["paid"].cat.codes.tolist() == [1, 1, 1, 1, 1, -1]


@pytest.mark.parametrize(
    ("learned", "later", "expected"),
    [
        ("0 1500 82000", "a;b\n17.638;1.5\n3.364;2.5\n", [17638, 3364]),
        ("0.5 1.25 30.125", "a;b\n17.638;1,5\n3.364;2,5\n", [17.638, 3.364]),
        ("0.125 1.25 82000", "a;b\n17.638;1.5\n3.364;2.5\n", [17.638, 3.364]),
    ],
)
def test_the_learned_scale_settles_an_open_decimal_mark(read, save, learned, later, expected):
    schema = read("a,b\n" + "".join(f"{value},1\n" for value in learned.split() * 2)).schema
    assert read_like(save(later), schema, Settings()).frame["a"].tolist() == expected


def test_dates_that_a_spreadsheet_made_serial_numbers(like):
    assert like("age,seen\n30,45293\n31,\n").frame["seen"][0] == pd.Timestamp("2024-01-02")
