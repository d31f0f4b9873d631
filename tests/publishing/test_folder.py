import errno
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path

import pytest

from reportgen.errors import InputError
from reportgen.publishing import disk
from reportgen.publishing.folder import LOCK, check_folder, publish


def edition(number, *extra):
    return {name: f"{name} {number}".encode() for name in ("metrics.json", "report.pdf", *extra)}


def as_previous(files):
    return {f"previous/{name}": content for name, content in files.items()}


def contents(folder):
    files = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.is_file()}
    return {name: path.read_bytes() for name, path in files.items() if not name.startswith(".reportgen")}


def test_the_replaced_set_moves_to_previous_and_nothing_stale_stays(tmp_path):
    first = edition(1, "scores.csv", "churn/report.pdf")
    publish(tmp_path, first)
    publish(tmp_path, edition(2))
    assert contents(tmp_path) == edition(2) | as_previous(first)
    assert not (tmp_path / "churn").exists()
    publish(tmp_path, edition(3))
    assert contents(tmp_path) == edition(3) | as_previous(edition(2))


@pytest.mark.parametrize("name", ["scores.csv", "previous/report.pdf", "previous", "churn"])
def test_a_foreign_file_in_the_way_is_refused(tmp_path, name):
    publish(tmp_path, edition(1))
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_bytes(b"mine")
    before = contents(tmp_path)
    with pytest.raises(InputError, match="Move it"):
        publish(tmp_path, edition(2, "scores.csv", "churn/report.pdf"))
    assert contents(tmp_path) == before


def test_an_edited_file_is_kept_under_another_name_and_the_run_goes_on(tmp_path):
    publish(tmp_path, edition(0))
    for number in (1, 2):
        (tmp_path / "report.pdf").write_bytes(b"notes %d" % number)
        check_folder(tmp_path, ["report.pdf"])
        (notice,) = publish(tmp_path, edition(number))
        assert f"report-edited-{number}.pdf" in notice
    assert not publish(tmp_path, edition(3))
    mine = {"report-edited-1.pdf": b"notes 1", "report-edited-2.pdf": b"notes 2"}
    assert contents(tmp_path) == edition(3) | as_previous(edition(2)) | mine


def test_foreign_and_edited_files_beside_the_set_stay(tmp_path):
    publish(tmp_path, edition(1, "scores.csv"))
    mine = {"notes.txt": b"mine", "scores.csv": b"with my notes"}
    for name, content in mine.items():
        (tmp_path / name).write_bytes(content)
    publish(tmp_path, edition(2))
    publish(tmp_path, edition(3))
    assert contents(tmp_path) == edition(3) | as_previous(edition(2)) | mine


def test_tightened_permissions_are_kept(tmp_path):
    publish(tmp_path, edition(1))
    (tmp_path / "report.pdf").chmod(0o600)
    publish(tmp_path, edition(2))
    assert {path.stat().st_mode & 0o777 for path in tmp_path.rglob("report.pdf")} == {0o600}


@pytest.mark.parametrize("name", ["../report.pdf", "previous/report.pdf", ".reportgen/lock"])
def test_reserved_names_are_refused(tmp_path, name):
    with pytest.raises(InputError, match="cannot be"):
        publish(tmp_path / "out", {name: b""})
    assert not list(tmp_path.iterdir())


def test_checking_creates_nothing_and_fails_early(tmp_path):
    check_folder(tmp_path / "a" / "b")
    assert not list(tmp_path.iterdir())
    (tmp_path / "metrics.json").write_text("mine")
    with pytest.raises(InputError, match="in the way"):
        check_folder(tmp_path)
    with pytest.raises(InputError, match="not a folder"):
        check_folder(tmp_path / "metrics.json" / "out")


def test_a_stop_before_any_step_leaves_whole_files_and_the_next_run_completes(tmp_path, monkeypatch):
    out, old, new = tmp_path / "out", edition(1, "scores.csv"), edition(2, "churn/report.pdf")
    publish(out, edition(0))
    publish(out, old)
    steps = count()

    def copy_first(call):
        def step(*args, **options):
            shutil.copytree(out, tmp_path / f"stopped-{next(steps)}")
            return call(*args, **options)

        return step

    with monkeypatch.context() as patch:
        for name in ("replace", "unlink", "fsync"):
            patch.setattr(os, name, copy_first(getattr(os, name)))
        publish(out, new)

    stopped = list(tmp_path.glob("stopped-*"))
    assert len(stopped) > 10
    for folder in stopped:
        found = contents(folder)
        assert set(found.values()) <= {*edition(0).values(), *old.values(), *new.values()}
        assert set(old.values()) <= set(found.values())
        if found["metrics.json"] == new["metrics.json"]:
            assert found == new | as_previous(old)
        untouched = found == old | as_previous(edition(0))
        publish(folder, edition(3))
        allowed = [new, old] if untouched else [new]
        assert contents(folder) in [edition(3) | as_previous(files) for files in allowed]


@pytest.mark.parametrize("room", range(5))
def test_a_full_disk_changes_nothing(tmp_path, monkeypatch, room):
    publish(tmp_path, edition(1))
    writes = count()

    def fsync(_):
        if next(writes) >= room:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(InputError, match="is full"):
        publish(tmp_path, edition(2))
    assert contents(tmp_path) == edition(1)
    assert not (tmp_path / ".reportgen/stage").exists()


def test_runs_take_turns(tmp_path):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda number: publish(tmp_path, edition(number)), range(8)))
    pairs = [edition(a) | as_previous(edition(b)) for a in range(8) for b in range(8) if a != b]
    assert contents(tmp_path) in pairs


def test_a_long_wait_is_refused_clearly(tmp_path, monkeypatch):
    monkeypatch.setattr(disk, "LOCK_WAIT_SECONDS", 0.05)
    with disk.locked(Path(tmp_path, LOCK)), ThreadPoolExecutor(1) as pool, pytest.raises(InputError, match="Another"):
        pool.submit(publish, tmp_path, edition(1)).result()
