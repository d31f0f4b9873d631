import json

import pytest

from reportgen.reading.cells import Cells
from reportgen.reading.raw import Request
from reportgen.reading.sources import open_source

SHAPES = {
    "titanic.csv": (891, 12), "titanic_test.csv": (418, 11), "telco_churn.csv": (7043, 21), "adult.csv": (32561, 15),
    "house_prices.csv": (1460, 81), "bank.csv": (4521, 17), "bank_full.csv": (45211, 17), "wine_red.csv": (1599, 12),
    "penguins.csv": (344, 8), "german_credit.csv": (1000, 21), "bike_hour.csv": (17379, 17),
    "california_housing.csv": (20640, 10), "hr_attrition.csv": (1470, 35), "credit_default_10k.xls": (10000, 25),
    "insurance.csv": (1338, 7), "mercedes_wide.csv": (4209, 378), "clothing_reviews.csv": (23486, 11),
    "parkinsons_telemonitoring.csv": (5875, 22), "hotel_bookings.csv": (119390, 32), "air_quality.csv": (9357, 15),
    "ecommerce_churn.xlsx": (5630, 20), "ja_ibaraki_real_estate_cp932.csv": (6310, 26), "chinook.sqlite": (3503, 9),
    "ja_ssdse_household_cp932.csv": (48, 229), "journey_demographics.parquet": (801, 8),
    "journey_transactions.parquet": (1469307, 11), "journey_products.parquet": (92331, 7),
    "journey_coupon_redemptions.parquet": (2102, 4),
}  # fmt: skip


@pytest.mark.parametrize("name", SHAPES)
def test_published_shapes(read, real_tables, name):
    table = read(real_tables / name)
    assert (table.rows_read, len(table.columns)) == SHAPES[name]


@pytest.mark.parametrize(
    ("name", "column", "kind", "missing"),
    [
        ("air_quality.csv", "CO(GT)", "number", 1683),
        ("telco_churn.csv", "TotalCharges", "number", 11),
        ("house_prices.csv", "LotFrontage", "number", 259),
        ("house_prices.csv", "MasVnrType", "category", 8),
        ("ja_ibaraki_real_estate_cp932.csv", "市区町村コード", "category", 0),
        ("titanic.csv", "Name", "text", 0),
    ],
)
def test_known_quirks(read, real_tables, name, column, kind, missing):
    assert [(c.kind, c.missing) for c in read(real_tables / name).columns if c.name == column] == [(kind, missing)]


def test_the_csv_spectrum(real_tables):
    paths = sorted((real_tables / "csv-format" / "csvs").glob("*.csv"))
    assert len(paths) == 11
    for path in paths:
        (raw,) = open_source(path, Request()).batches()
        columns = [Cells(raw.column(name)).as_typed() for name in raw.names]
        rows = [dict(zip(raw.names, row, strict=True)) for row in zip(*columns, strict=True)]
        assert rows == json.loads((path.parents[1] / "json" / f"{path.stem}.json").read_bytes()), path.name
