"""Keeps the engine's work on fixed prompt prefixes on disk, for later calls and later processes."""

import hashlib
import json
import os
import secrets
import time
import zlib
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version
from itertools import takewhile
from pathlib import Path

from llmp.llm.connection import Connection, StatusError
from llmp.llm.protocol import Message

MOST_BYTES = 2_000_000_000
_FORMAT = 1
_SECONDS_UNTIL_ABANDONED = 3600


class PrefixStore:
    """A file is named `key-checksum.kv`. The checksum is ours, as llama.cpp would load damaged numbers unawares."""

    def __init__(
        self, folder: Path, model: Path, connection: Connection, address: str, progress: Callable[[str], None]
    ) -> None:
        self._folder = folder
        self._connection = connection
        self._address = address
        self._progress = progress
        facts = model.stat()
        self._identity = [_FORMAT, version("xllamacpp"), str(model), facts.st_size, facts.st_mtime_ns]
        self._in_engine: tuple[Message, ...] = ()

    def prepare(self, prefix: tuple[Message, ...]) -> int:
        """Call before every request. Leaves `prefix` in the engine, and returns how many tokens that took."""
        if prefix == self._in_engine or not prefix:
            self._in_engine = prefix
            return 0
        self._in_engine = prefix
        try:
            tokens = self._tokens_of(prefix)
            key = hashlib.sha256(json.dumps([self._identity, tokens]).encode()).hexdigest()[:32]
            if not tokens or self._restore(key):
                return 0
            self._progress(f"Preparing a prompt of {len(tokens)} tokens (first use only)")
            answer = self._connection.post(f"{self._address}/completion", {"prompt": tokens, "n_predict": 0})
            self._save(key)
        except StatusError:
            # Saving is only a short cut. If the prompt itself is at fault, the request will say so.
            return 0
        return int(answer["timings"]["prompt_n"])

    def _tokens_of(self, prefix: tuple[Message, ...]) -> list[int]:
        """What two conversations that go on differently have in common, which suits any chat template."""
        versions = []
        for next_words in ("A", "1"):
            messages = [{"role": m.role, "content": m.text} for m in (*prefix, Message("user", next_words))]
            body = {"messages": messages, "chat_template_kwargs": {"enable_thinking": False}}
            text = self._connection.post(f"{self._address}/apply-template", body)["prompt"]
            answer = self._connection.post(f"{self._address}/tokenize", {"content": text, "add_special": True})
            versions.append(answer["tokens"])
        return [token for token, _ in takewhile(lambda pair: pair[0] == pair[1], zip(*versions, strict=False))]

    def _restore(self, key: str) -> bool:
        for file in self._folder.glob(f"{key}-*.kv"):
            with suppress(OSError, StatusError):
                if file.name == f"{key}-{_checksum(file)}.kv":
                    self._connection.post(f"{self._address}/slots/0?action=restore", {"filename": file.name})
                    with suppress(OSError):
                        os.utime(file)
                    return True
            with suppress(OSError):
                file.unlink()
        return False

    def _save(self, key: str) -> None:
        partial = self._folder / f"{secrets.token_hex(8)}.partial"
        with suppress(OSError, StatusError):
            try:
                answer = self._connection.post(f"{self._address}/slots/0?action=save", {"filename": partial.name})
                if answer["n_written"] == partial.stat().st_size > 0:
                    partial.replace(self._folder / f"{key}-{_checksum(partial)}.kv")
            finally:
                partial.unlink(missing_ok=True)
            self._drop_least_recently_used()

    def _drop_least_recently_used(self) -> None:
        room = MOST_BYTES
        for file in sorted(self._folder.glob("*.kv"), key=lambda file: -file.stat().st_mtime):
            room -= file.stat().st_size
            if room < 0:
                file.unlink()
        for file in self._folder.glob("*.partial"):
            if time.time() - file.stat().st_mtime > _SECONDS_UNTIL_ABANDONED:
                file.unlink()


def _checksum(path: Path) -> str:
    checksum = 0
    with path.open("rb") as file:
        while piece := file.read(1 << 20):
            checksum = zlib.crc32(piece, checksum)
    return f"{checksum:08x}"
