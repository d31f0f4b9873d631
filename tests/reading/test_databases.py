import os
import shutil
import socket
import sqlite3
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest

from reportgen.errors import InputError
from reportgen.reading import read_table
from reportgen.settings import Settings

PASSWORD = "s3cret-of-the-test"
TABLE = """
CREATE TABLE orders (id serial, code text, price numeric(8, 2), paid boolean, placed timestamptz, tags text[]);
INSERT INTO orders (code, price, paid, placed, tags)
SELECT '0' || n % 3, n * 1.25, n % 2 = 0, '2024-01-01 00:00+00'::timestamptz + n * interval '1 day', '{a}'
FROM generate_series(1, 30) AS n;
"""


@pytest.fixture(scope="module")
def postgres():
    """The URL of a throw-away server on loopback."""
    programs = max(Path("/usr/lib/postgresql").glob("*/bin"), default=None)
    if programs is None and not os.environ.get("CI"):
        pytest.skip("PostgreSQL is not installed")
    import psycopg

    owner = "postgres" if os.geteuid() == 0 else None  # The server refuses to run as root.
    with tempfile.TemporaryDirectory() as folder, socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
        probe.close()
        Path(folder, "password").write_text(PASSWORD)
        for path in (folder, Path(folder, "password")) if owner else ():
            shutil.chown(path, owner)

        def run(program, *arguments):
            subprocess.run([programs / program, "-D", "data", *arguments], cwd=folder, user=owner, check=True)

        run("initdb", "--no-sync", "--username=analyst", "--pwfile=password", "--auth=scram-sha-256", "-E", "UTF8")
        run("pg_ctl", "start", "--wait", "--log=log", "-o", f"-h 127.0.0.1 -p {port} -k {folder} -F")
        try:
            url = f"postgresql://analyst:{PASSWORD}@127.0.0.1:{port}/postgres"
            with psycopg.connect(url) as connection:
                connection.execute(TABLE)
            yield url
        finally:
            run("pg_ctl", "stop", "--wait", "--mode=immediate")


def test_a_query_is_read_and_typed(postgres):
    table = read_table(postgres, Settings(query="SELECT * FROM orders WHERE code LIKE '0%' AND ':a' <> ';';"))
    kinds = [column.reason or column.kind for column in table.columns]
    assert kinds == ["identifier", "category", "number", "boolean", "date", "nested"]
    assert table.frame.iloc[0].tolist()[:5] == [1, "01", 1.25, "False", pd.Timestamp("2024-01-02")]
    assert PASSWORD not in repr((table.origin, table.decisions, table.schema))


@pytest.mark.parametrize(
    "query",
    [
        "DELETE FROM orders RETURNING *",
        "WITH gone AS (DELETE FROM orders RETURNING *) SELECT * FROM gone",
        "SELECT 1; COMMIT; DELETE FROM orders; COMMIT",
        "SELECT $$'$$; COMMIT; DELETE FROM orders; COMMIT; SELECT $$'$$",
        "SELECT nextval('orders_id_seq')",
        "SELECT * INTO copied FROM orders",
    ],
)
def test_nothing_can_be_written(postgres, query):
    with pytest.raises(InputError, match="--query"):
        read_table(postgres, Settings(query=query))
    assert read_table(postgres, Settings(query="SELECT * FROM orders")).rows_read == 30


def test_failures_name_the_cause_and_never_the_password(postgres):
    cases = [
        (postgres, "SELECT nothing FROM orders", "nothing"),
        (postgres, f'SELECT "{PASSWORD}" FROM orders', "does not exist"),
        (postgres, "SELECT * FROM orders WHERE false", "no rows"),
        (postgres, None, "needs a query"),
        (postgres.replace(PASSWORD, f"{PASSWORD}-wrong"), "SELECT 1", "Cannot connect"),
        (postgres.replace(PASSWORD, f"p@{PASSWORD}"), "SELECT 1", "%40"),
        (postgres.replace("postgresql", "unheard"), "SELECT 1", "no driver"),
    ]
    for url, query, cause in cases:
        with pytest.raises(InputError, match=cause) as caught:
            read_table(url, Settings(query=query))
        assert PASSWORD not in str(caught.value)
        assert caught.value.__cause__ is None


def test_a_sqlite_url_reads_the_file_and_never_makes_one(tmp_path):
    with closing(sqlite3.connect(tmp_path / "shop.db")) as connection:
        pd.DataFrame({"a": [1.5, 2.5]}).to_sql("t", connection, index=False)
    table = read_table(f"sqlite:///{tmp_path}/shop.db", Settings(query="SELECT a FROM t"))
    assert (table.origin.name, table.frame["a"].tolist()) == ("shop.db", [1.5, 2.5])
    with pytest.raises(InputError, match="no file"):
        read_table(f"sqlite:///{tmp_path}/none.db", Settings(query="SELECT 1"))
    assert not (tmp_path / "none.db").exists()
