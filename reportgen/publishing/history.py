"""The --history folder: one JSON record for each run and target, and private row scores apart from them."""

import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
from pydantic import TypeAdapter

from reportgen.analysis.changes import Past
from reportgen.analysis.hindsight import KeptList
from reportgen.analysis.record import digest
from reportgen.errors import InputError
from reportgen.publishing.disk import check_writable, explaining_failures, locked, write_whole
from reportgen.results.changes import Record
from reportgen.tasks import METRICS

#: How many earlier runs are compared and shown. The oldest is the reference for slow drift.
RUNS_COMPARED = 26
PRIVATE = "private"
RECORD_NAME = re.compile(r"(\d+)-[\d-]+\.json")
RECORD = TypeAdapter(Record)


@dataclass(frozen=True)
class History:
    folder: Path

    def past(self, now: Record) -> Past:
        """Reads from the newest record back, and no further than it must."""
        records: list[Record] = []
        damaged, others = [], 0
        for path in self._newest_first():
            record = _read_record(path)
            if record is None:
                damaged.append(path.name)
            elif (record.target, record.question) == (now.target, now.question):
                records.append(record)
            else:
                others += 1
            if len(records) == RUNS_COMPARED:
                break
        return Past(tuple(reversed(records)), tuple(damaged), others)

    def lists(self, past: Past) -> Iterator[tuple[int, Record, KeptList]]:
        """The row scores of earlier runs, newest first, with how many runs ago each was."""
        for runs_ago, record in enumerate(reversed(past.records), 1):
            if kept := _read_list(self._list_path(record)):
                yield runs_ago, record, kept

    def add(self, record: Record, kept: KeptList | None) -> None:
        with explaining_failures(self.folder, "--history"), locked(self.folder / ".lock"):
            if kept is not None:
                self._add_list(record, kept)
            number = max(map(_number, self._newest_first()), default=0) + 1
            write_whole(self.folder / f"{number:06d}-{record.date}.json", RECORD.dump_json(record) + b"\n")

    def _add_list(self, record: Record, kept: KeptList) -> None:
        path, content = self._list_path(record), io.BytesIO()
        path.parent.mkdir(mode=0o700, exist_ok=True)
        if not (path.parent / ".gitignore").exists():
            write_whole(path.parent / ".gitignore", b"*\n")
        np.savez(content, **asdict(kept))
        write_whole(path, content.getvalue(), mode=0o600)
        # Row scores are personal data, so those that no run will look at again are not kept.
        wanted = {path, *map(self._list_path, self.past(record).records)}
        for old in path.parent.glob(f"{_series(record)}-*.npz"):
            if old not in wanted:
                old.unlink()

    def _list_path(self, record: Record) -> Path:
        run = digest((record.fingerprint, record.scored_fingerprint, sorted(record.settings.items())))
        return self.folder / PRIVATE / f"{_series(record)}-{run}.npz"

    def _newest_first(self) -> list[Path]:
        return sorted(self.folder.glob("*.json"), key=lambda path: (_number(path), path.name), reverse=True)


@dataclass(frozen=True)
class Entry:
    """What a run will add to its history, once its report is published."""

    history: History
    record: Record
    kept: KeptList | None


def check_history(folder: str, out: str) -> None:
    check_writable(Path(folder), "--history")
    if Path(folder).resolve() == Path(out).resolve():
        raise InputError("--history and --out name the same folder. Give the history one of its own.")


def _series(record: Record) -> str:
    return digest((record.target, record.question))


def _number(path: Path) -> int:
    """Records are ordered by number, since clocks go wrong."""
    match = RECORD_NAME.fullmatch(path.name)
    return int(match[1]) if match else 0


def _read_record(path: Path) -> Record | None:
    try:
        record = RECORD.validate_json(path.read_bytes())
    except (OSError, ValueError):
        return None
    return record if record.metric in METRICS else None


def _read_list(path: Path) -> KeptList | None:
    try:
        with np.load(path, allow_pickle=False) as arrays:
            return KeptList(**arrays)
    except (OSError, EOFError, ValueError, TypeError, zipfile.BadZipFile):
        return None
