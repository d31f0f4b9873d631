"""Replace the set of files in an output folder, without ever leaving a broken one.

A manifest maps each file that reportgen wrote, those under previous/ included, to its digest. A run
stages every file and then writes the next manifest, called the plan. Until the plan exists nothing
has changed; once it does, this run or the next carries it out by renames alone.
"""

import hashlib
import json
import os
import shutil
from collections.abc import Iterable, Mapping
from contextlib import nullcontext, suppress
from itertools import count
from pathlib import Path, PurePosixPath

from reportgen.errors import InputError
from reportgen.publishing.disk import check_writable, explaining_failures, locked, write_durably, write_whole

PREVIOUS = "previous/"
LOCK = ".reportgen/lock"
MANIFEST = ".reportgen/manifest.json"
PLAN = ".reportgen/plan.json"
STAGE = ".reportgen/stage"


def check_folder(folder: Path, names: Iterable[str] = ("metrics.json",)) -> None:
    """Fail before the analysis if files of these names could not be published. Creates nothing."""
    check_writable(folder, "--out")
    in_use = folder / LOCK
    with explaining_failures(folder, "--out"), locked(in_use) if in_use.parent.exists() else nullcontext():
        _require_ours(folder, names)


def publish(folder: Path, files: Mapping[str, bytes]) -> list[str]:
    """Make `files` the folder's set, and keep the set that they replace under previous/.

    Returns a sentence for each edited file that was renamed to make room.
    """
    for name in files:
        if not _stays_inside(name) or name.casefold().startswith((PREVIOUS, ".reportgen/")):
            raise InputError(f"{name!r} cannot be a file's name in {folder}. Run this target alone, or rename it.")
    check_folder(folder, files)
    with explaining_failures(folder, "--out"), locked(folder / LOCK):
        try:
            notices = _carry_out_plan(folder)
            _stage(folder, files)
            return notices + _carry_out_plan(folder)
        finally:
            _discard_unplanned(folder)


def _stage(folder: Path, files: Mapping[str, bytes]) -> None:
    _discard_unplanned(folder)
    ours = [name for name in _digests(folder / MANIFEST) if _is_ours(folder, name)]
    replaced = {PREVIOUS + name: name for name in ours if not name.startswith(PREVIOUS)}
    # With nothing to replace, the older set is still the previous one.
    sources = replaced or {name: name for name in ours}
    names = [*sources, *sorted(files, key=_is_metrics)]
    _require_ours(folder, names)
    for name, source in sources.items():
        write_durably(folder / STAGE / name, (folder / source).read_bytes())
        shutil.copystat(folder / source, folder / STAGE / name)
    for name, content in files.items():
        write_durably(folder / STAGE / name, content)
        if _was_ours(folder, name):
            shutil.copymode(folder / name, folder / STAGE / name)
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
    plan = {name: _digest(folder / STAGE / name) for name in names}
    write_whole(folder / PLAN, json.dumps(plan, indent=1).encode())


def _carry_out_plan(folder: Path) -> list[str]:
    """Safe to repeat from any point: a file that is no longer staged is in place already."""
    if not (folder / PLAN).exists():
        return []
    plan = _digests(folder / PLAN)
    waiting = [name for name in plan if (folder / STAGE / name).exists()]
    _require_ours(folder, waiting)
    edited = [name for name in waiting if _was_ours(folder, name) and not _is_ours(folder, name)]
    notices = [_set_aside(folder / name) for name in edited]
    _move_in(folder, [name for name in waiting if name.startswith(PREVIOUS)])
    for name in _digests(folder / MANIFEST):
        if name not in plan and _is_ours(folder, name):
            _remove(folder, name)
    _move_in(folder, [name for name in waiting if not name.startswith(PREVIOUS)])
    (folder / PLAN).replace(folder / MANIFEST)
    return notices


def _set_aside(path: Path) -> str:
    """Someone's notes in last week's list must neither be lost nor stop every later run."""
    names = (path.with_stem(f"{path.stem}-edited-{number}") for number in count(1))
    kept = path.rename(next(name for name in names if not os.path.lexists(name)))
    return f"{path} was edited since the last run. That copy is now {kept.name}."


def _move_in(folder: Path, names: Iterable[str]) -> None:
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / STAGE / name).replace(folder / name)


def _remove(folder: Path, name: str) -> None:
    (folder / name).unlink()
    if "/" in name:
        with suppress(OSError):  # The sub-folder stays while anything else is in it.
            (folder / name).parent.rmdir()


def _discard_unplanned(folder: Path) -> None:
    if (folder / STAGE).exists() and not (folder / PLAN).exists():
        shutil.rmtree(folder / STAGE)


def _require_ours(folder: Path, names: Iterable[str]) -> None:
    for name in names:
        path = folder / name
        check_writable(path.parent, "--out")
        if (path.exists() or path.is_symlink()) and not (_was_ours(folder, name) or _is_ours(folder, name)):
            raise InputError(f"{path} is in the way: reportgen did not write it. Move it, or choose another --out.")


def _was_ours(folder: Path, name: str) -> bool:
    path = folder / name
    return name in _digests(folder / MANIFEST) and path.is_file() and not path.is_symlink()


def _is_ours(folder: Path, name: str) -> bool:
    """An edited file, such as a list with someone's notes in it, is no longer ours."""
    path = folder / name
    expected = {_digests(folder / record).get(name) for record in (MANIFEST, PLAN)} - {None}
    return bool(expected) and path.is_file() and not path.is_symlink() and _digest(path) in expected


def _digests(path: Path) -> dict[str, str]:
    if not path.exists():
        return {}
    try:
        return {
            name: str(digest) for name, digest in dict(json.loads(path.read_bytes())).items() if _stays_inside(name)
        }
    except (ValueError, TypeError):
        raise InputError(f"{path} is damaged. Move {path.parents[1]} away, or choose another --out.") from None


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _stays_inside(name: str) -> bool:
    return not Path(name).anchor and ".." not in Path(name).parts


def _is_metrics(name: str) -> bool:
    return PurePosixPath(name).name == "metrics.json"
