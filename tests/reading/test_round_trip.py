"""A table written in any dialect reads back equal."""

import csv
import gzip
import io
import random
from datetime import date, timedelta

import pandas as pd
import pytest

WORDS = {
    "utf-8": ["東京", "Zürich", 'say "hi"', "a,b;c|d", "two\nlines", "tab\there", "😀"],
    "utf-8-sig": ["naïve", "x, y", "plain"],
    "utf-16": ["Ωmega", "semi;colon", "plain"],
    "cp1252": ["Crème brûlée", "Müller & Söhne", "déjà vu, encore"],
    "cp932": ["東京都の店舗", "大阪、梅田", "ソフト表示"],
}
DATES = ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%Y/%m/%d", "%d %b %Y"]


def write_number(value, grouping, decimal, brackets):
    text = f"{abs(value):,.2f}".translate({ord(","): grouping, ord("."): decimal})
    return text if value >= 0 else f"({text})" if brackets else f"-{text}"


@pytest.mark.parametrize("seed", range(150))
def test_any_dialect_reads_back(read, seed):
    rng = random.Random(seed)
    encoding, rows = rng.choice(list(WORDS)), rng.randint(25, 60)
    truth = {
        "amount": [None if rng.random() < 0.1 else round(rng.uniform(-3000, 90_000), 2) for _ in range(rows)],
        "code": [f"{rng.randint(1, 6):05}" for _ in range(rows)],
        "day": [date(2023, 1, 25), *(date(2023, 1, 1) + timedelta(rng.randint(0, 700)) for _ in range(rows - 1))],
        "word, or words": [rng.choice(WORDS[encoding]) for _ in range(rows)],
        "visits": [rng.randint(0, 9) for _ in range(rows)],
    }
    style = (*rng.choice([("", "."), (",", "."), ("", ","), (".", ","), (" ", ",")]), rng.random() < 0.3)
    gap, pattern = rng.choice(["", "NA", "n/a", "-"]), rng.choice(DATES)
    written = truth | {
        "amount": [gap if value is None else write_number(value, *style) for value in truth["amount"]],
        "day": [day.strftime(pattern) for day in truth["day"]],
    }
    names = rng.sample(list(truth), len(truth))
    text, quoting = io.StringIO(), rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    writer = csv.writer(text, delimiter=rng.choice(",;\t|"), quoting=quoting)
    writer.writerows([["Monthly export"], []] * rng.randint(0, 1))
    writer.writerows([names, *zip(*(written[name] for name in names), strict=True)])
    writer.writerows([[], ["Source: our own records"]] * rng.randint(0, 1))
    content = text.getvalue().replace("\r\n", rng.choice(["\n", "\r\n", "\r"])).encode(encoding)

    frame = read(gzip.compress(content) if rng.random() < 0.2 else content).frame

    assert list(frame) == names
    truth["day"] = list(map(pd.Timestamp, truth["day"]))
    assert frame.astype(object).where(frame.notna(), None).to_dict("list") == truth
