"""Writing that survives a kill, a full disk and a second run."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from reportgen.errors import InputError

LOCK_WAIT_SECONDS = 60.0


def write_durably(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def write_whole(path: Path, content: bytes, mode: int = 0o666) -> None:
    """The file appears complete or not at all. The caller holds the folder's lock."""
    draft = path.with_name(".reportgen-draft")
    try:
        draft.unlink(missing_ok=True)
        draft.touch(mode)
        write_durably(draft, content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """The operating system releases this lock when its holder dies, so it is never stale."""
    from filelock import FileLock, Timeout

    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(path, timeout=LOCK_WAIT_SECONDS):
            yield
    except Timeout:
        raise InputError(f"Another run holds {path}. Let it finish and run again.") from None


@contextmanager
def explaining_failures(folder: Path, option: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise InputError(f"The disk that holds {folder} is full. Free some space and run again.") from None
        raise InputError(
            f"Cannot write {error.filename2 or error.filename or folder}: {error.strerror}. "
            f"Close any program that has it open, check its permissions, or choose another {option}."
        ) from None


def check_writable(folder: Path, option: str) -> None:
    """Fail if the folder could not be made or written to. Creates nothing."""
    with explaining_failures(folder, option):
        nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists() or path.is_symlink())
    if not nearest.is_dir():
        raise InputError(f"{nearest} is not a folder. Move it, or choose another {option}.")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise InputError(f"You may not write to {nearest}. Change its permissions, or choose another {option}.")
