"""Each run is one SQLite file under LLMP_HOME/runs, which holds its append-only log of events.

Beside ID.sqlite, ID.lock is held by the process that drives the run, and ID.count says how many events were
committed. SQLite silently forgets the damaged end of a write-ahead log; the count shows that it did.
"""

import json
import os
import re
import secrets
import shutil
import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock, Timeout

from llmp.errors import InputError
from llmp.execution.records import Event, RunStatus, RunSummary
from llmp.folders import home_folder, private_file, private_folder

FORMAT = 1

_SCHEMA = (
    "CREATE TABLE events (number INTEGER PRIMARY KEY, time REAL NOT NULL, kind TEXT NOT NULL, step INTEGER,"
    " text TEXT NOT NULL, data TEXT NOT NULL, checksum INTEGER NOT NULL)",
    "CREATE TRIGGER no_update BEFORE UPDATE ON events BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END",
    "CREATE TRIGGER no_delete BEFORE DELETE ON events BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END",
    f"PRAGMA user_version = {FORMAT}",
)
_RUN_ID = re.compile(r"[0-9a-z]{1,64}")
# Someone who lists the runs holds a lock for an instant.
_LOCK_SECONDS = 0.5


class StoreError(InputError):
    """The record of a run cannot be read or written, so nothing more may be done in its name."""


class Log:
    """A run's log, open for writing in this process alone. Without an id, a new run."""

    def __init__(self, run_id: str | None = None) -> None:
        self.run_id = run_id.strip().lower() if run_id is not None else secrets.token_hex(5)
        self._path = _existing(self.run_id) if run_id is not None else _folder() / f"{self.run_id}.sqlite"
        with _explained(self._path), ExitStack() as opened:
            private_folder(self._path.parent)
            try:
                opened.enter_context(FileLock(self._path.with_suffix(".lock"), timeout=_LOCK_SECONDS))
            except Timeout:
                raise InputError(f"Run {self.run_id} is being driven by another process.") from None
            self._database = opened.enter_context(_connect(private_file(self._path)))
            self.events = _read(self._database, self._path) if run_id else []
            for setting in ("synchronous = FULL", "fullfsync = ON", "journal_mode = WAL"):
                self._database.execute(f"PRAGMA {setting}")
            self._path.with_suffix(".count").touch()
            self._count = opened.enter_context(self._path.with_suffix(".count").open("r+b", buffering=0))
            self._stamp = _stamp(self._path)
            self._opened = opened.pop_all()

    def append(self, events: Sequence[Event]) -> None:
        """When this returns, all of the events are on the disk. When it raises, none may be acted on."""
        rows = []
        for number, event in enumerate(events, len(self.events) + 1):
            row = (number, event.time, event.kind, event.step, event.text, json.dumps(event.data))
            rows.append((*row, _checksum(row)))
        with _explained(self._path):
            # SQLite would go on writing to a file that is deleted or overwritten.
            if _stamp(self._path) != self._stamp:
                raise _damaged(self._path, "something else changed it during the run")
            self._database.execute("BEGIN IMMEDIATE")
            for statement in () if self.events else _SCHEMA:
                self._database.execute(statement)
            self._database.executemany("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?)", rows)
            self._database.execute("COMMIT")
            self.events += events
            self._stamp = _stamp(self._path)
            self._count.seek(0)
            self._count.write(b"%12d" % len(self.events))

    def close(self) -> None:
        self._opened.close()
        if not self.events:
            remove(self.run_id)


def read_events(run_id: str) -> list[Event]:
    path = _existing(run_id)
    with _explained(path), _reading(path) as database:
        return _read(database, path)


def remove(run_id: str) -> None:
    for suffix in (".sqlite", ".sqlite-wal", ".sqlite-shm", ".count", ".lock"):
        (_folder() / f"{run_id}{suffix}").unlink(missing_ok=True)


def status_of(run_id: str, last: Event) -> RunStatus:
    """A log that does not end with a stop is of a run that is under way, or whose process died."""
    if last.kind == "stopped":
        status: RunStatus = last.data["status"]
        return status
    try:
        with FileLock(_folder() / f"{run_id}.lock", timeout=0):
            return "interrupted"
    except Timeout:
        return "running"
    except OSError:
        return "interrupted"


def list_runs() -> list[RunSummary]:
    """The newest first. One run that cannot be read does not hide the others."""
    summaries = []
    for path in _folder().glob("*.sqlite"):
        try:
            with _explained(path), _reading(path) as database:
                if _format(database) or _committed(path):
                    summaries.append(_summary(path.stem, _read(database, path)))
        except StoreError as error:
            if path.exists():
                created = path.stat().st_mtime
                summaries.append(RunSummary(run_id=path.stem, status="error", created=created, message=str(error)))
    return sorted(summaries, key=lambda summary: -summary.created)


def _summary(run_id: str, events: list[Event]) -> RunSummary:
    first = events[0]
    return RunSummary(
        run_id=run_id,
        status=status_of(run_id, events[-1]),
        created=first.time,
        domain=first.data["task"]["name"],
        goal=next(e.data["words"] for e in reversed(events) if e.kind in ("created", "goal_changed")),
        steps_done=sum(event.kind == "done" for event in events),
        simulated=first.data["settings"]["simulated"],
    )


def _read(database: sqlite3.Connection, path: Path) -> list[Event]:
    committed = _committed(path)
    if (version := _format(database)) > FORMAT:
        raise StoreError(f"{path}: format {version} needs a newer llmp; this one reads format {FORMAT}")
    events = []
    query = "SELECT number, time, kind, step, text, data, checksum FROM events ORDER BY number"
    for expected, row in enumerate(database.execute(query) if version else (), 1):
        if row[0] != expected or row[-1] != _checksum(row[:-1]):
            raise _damaged(path, f"event {expected} is not as it was written")
        events.append(Event(time=row[1], kind=row[2], step=row[3], text=row[4], data=json.loads(row[5])))
    if not events or len(events) < committed:
        raise _damaged(path, f"it holds {len(events)} of its {committed} events" if committed else "it is empty")
    return events


def _format(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])


def _committed(path: Path) -> int:
    try:
        return int(path.with_suffix(".count").read_bytes())
    except (FileNotFoundError, ValueError):
        return 0


def _checksum(row: Sequence[object]) -> int:
    return zlib.crc32("\0".join(map(str, row)).encode())


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = os.stat(path)  # noqa: PTH116
    except FileNotFoundError:
        return None
    return status.st_size, status.st_mtime_ns


def _folder() -> Path:
    return home_folder().absolute() / "runs"


def _existing(run_id: str) -> Path:
    path = _folder() / f"{run_id}.sqlite"
    if not _RUN_ID.fullmatch(run_id) or not os.path.isfile(path):  # noqa: PTH113
        raise InputError(f"There is no run '{run_id}' in {path.parent}. 'llmp runs' lists them.")
    return path


def _connect(path: Path) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(f"{path.as_uri()}?mode=rw", uri=True, isolation_level=None))


@contextmanager
def _reading(path: Path) -> Iterator[sqlite3.Connection]:
    """SQLite has to write beside a file to read its write-ahead log, so a read-only run is read from a copy."""
    with ExitStack() as opened:
        if not (os.access(path.parent, os.W_OK) and os.access(path, os.W_OK)):
            folder = Path(opened.enter_context(TemporaryDirectory(prefix="llmp-")))
            for file in filter(Path.exists, (path, path.with_suffix(".sqlite-wal"))):
                shutil.copyfile(file, folder / file.name)
            path = folder / path.name
        yield opened.enter_context(_connect(path))


def _damaged(path: Path, why: str) -> StoreError:
    advice = "It no longer tells which steps ran, so llmp will call no tool for it; look at the world and start anew"
    return StoreError(f"{path}: the record of run {path.stem} is damaged ({why}). {advice}.")


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.Error, UnicodeDecodeError) as error:
        code = getattr(error, "sqlite_errorname", "")
        if not isinstance(error, OSError) and not re.search("FULL|IOERR|CANTOPEN|READONLY|BUSY|PERM", code):
            raise _damaged(path, str(error)) from None
        reason = error.strerror if isinstance(error, OSError) else error
        advice = f"No further tool was called. Free space or mend the folder, then: llmp resume {path.stem}"
        raise StoreError(f"{path}: the run cannot be recorded ({reason}). {advice}") from None
