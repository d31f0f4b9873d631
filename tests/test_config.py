import glob
import tomllib
from dataclasses import fields
from pathlib import Path

import pytest

from reportgen.config import destinations, load_config, variables
from reportgen.errors import InputError
from reportgen.publishing.config_file import write_config
from reportgen.settings import Settings, make_settings


@pytest.fixture
def config(tmp_path):
    def write(text):
        path = tmp_path / "job [1]" / "reportgen.toml"
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    return write


def test_paths_are_relative_to_the_file(config):
    path = config('data = "in/*.csv"\nrelated = ["b.csv", "/c.csv", "sqlite:///d.db", "mysql://host/db"]\ntest = "-"')
    folder = path.parent
    (folder / "in").mkdir()
    (folder / "in/a.csv").touch()
    given = load_config(path)
    assert glob.glob(given.pop("data")) == [str(folder / "in/a.csv")]  # noqa: PTH207
    related = [str(folder / "b.csv"), "/c.csv", f"sqlite:///{folder}/d.db", "mysql://host/db"]
    assert given == {"related": related, "test": "-", "out": str(folder / "report")}


def test_secrets_come_from_the_environment_and_never_into_text(config, monkeypatch):
    monkeypatch.setenv("WORD", "p@ss/1")
    monkeypatch.setenv("HOOK", "slack://a/b")
    path = config('data = "postgresql://me:${WORD}@db/x"\nnotify = ["${HOOK}"]\ntitle = "${WORD}"')
    given = load_config(path)
    assert given["data"] == "postgresql://me:p%40ss%2F1@db/x"
    assert (given["notify"], given["title"]) == (["slack://a/b"], "${WORD}")
    assert variables(path) == ("WORD", "HOOK")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('targte = "y"', "Did you mean 'target'"),
        ('[columns]\nage = {knd = "number"}', "Did you mean 'kind'"),
        ('data = "${NOT_SET_ANYWHERE}"', "needs the environment variable NOT_SET_ANYWHERE"),
        ("format_version = 2", "Upgrade"),
        ('data = "C:\\Users"', "line 1.*single quotes"),
        ("folds = 1", "folds"),
    ],
)
def test_a_fault_is_named_with_its_fix(config, text, message):
    with pytest.raises(InputError, match=message):
        make_settings(load_config(config(text)))


def test_a_faulty_file_still_says_where_to_report_it(config):
    path = config('notify = "slack://a/b"\ndata = "${NOT_SET_ANYWHERE}"')
    assert destinations(path) == ["slack://a/b"]
    assert "data" not in load_config(path, overridden={"data"})


def test_a_written_file_reads_back_and_explains_every_setting(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    columns = {name: {"kind": "number"} for name in ("a.b", 'say "x"\n[y]', "年齢", "${HOME}", "")}
    chosen = {"data": "in/a.csv", "target": ("y",), "seed": 3, "columns": columns}
    path = Path("job/reportgen.toml")
    write_config(path, chosen, {"a.b": "a remark"})
    given = load_config(path)
    assert Path(given.pop("data")).resolve() == tmp_path / "in/a.csv"
    assert given == {"target": ["y"], "seed": 3, "columns": columns, "out": str(tmp_path / "job/report")}
    assert all(setting.metadata["help"] in path.read_text() for setting in fields(Settings))


def test_no_secret_is_written_and_no_file_is_replaced(tmp_path):
    path = tmp_path / "reportgen.toml"
    urls = {"data": "mysql://me:hunter2@db/x", "score": "mysql://db/x?password=hunter2", "notify": ("slack://hunter2",)}
    write_config(path, urls, {})
    assert "hunter2" not in path.read_text()
    with pytest.raises(InputError, match="exists already"):
        write_config(path, {}, {})
    assert tomllib.loads(path.read_text())["data"] == "${REPORTGEN_DATA}"
