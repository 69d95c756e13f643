"""Replies kept on disk, so that a benchmark pays for each request once."""

import hashlib
import json
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

from llmp.errors import InputError
from llmp.llm.protocol import Model, Reply, Request
from llmp.llm.wrapper import ModelWrapper

# Part of every key, so that replies in another format are never read.
_FORMAT = 1


@dataclass(frozen=True, kw_only=True)
class TimedReply(Reply):
    """`seconds` is how long the reply first took."""

    seconds: float


class CachedModel(ModelWrapper):
    """Asks `model` only what the SQLite file at `path` cannot answer. Several processes may share the file.

    A stored reply keeps its token counts and its time, so a benchmark's totals do not depend on the cache.
    """

    def __init__(self, model: Model, path: str | Path) -> None:
        super().__init__(model)
        self._path = Path(path)

    def complete(self, request: Request) -> TimedReply:
        key = hashlib.sha256(json.dumps([_FORMAT, self.name, asdict(request)], default=dict).encode()).hexdigest()
        with self._database() as database:
            row = database.execute("SELECT reply FROM replies WHERE key = ?", (key,)).fetchone()
        if row:
            return TimedReply(**json.loads(row[0]))
        start = time.perf_counter()
        reply = TimedReply(**asdict(self.model.complete(request)), seconds=time.perf_counter() - start)
        with self._database() as database:
            database.execute("INSERT OR REPLACE INTO replies VALUES (?, ?)", (key, json.dumps(asdict(reply))))
        return reply

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self._path, timeout=30)) as database, database:
                database.execute("CREATE TABLE IF NOT EXISTS replies (key TEXT PRIMARY KEY, reply TEXT NOT NULL)")
                yield database
        except (OSError, sqlite3.Error) as error:
            raise InputError(f"{self._path} cannot be used as a cache of replies: {error}.") from None
