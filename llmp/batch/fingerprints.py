"""A hash of all that the user controls in a task, by which a later run knows that it is unchanged."""

import hashlib
import json
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

from llmp.batch import format_one
from llmp.batch.tasks import Task
from llmp.domain.folder import manifest_of, pddl_file_of
from llmp.domain.library import locate
from llmp.domain.shipped import SHIPPED
from llmp.errors import InputError
from llmp.files import read_text

_KEPT = 64


class Fingerprints:
    """Paths and llmp's version play no part, so a batch still resumes after a move or an upgrade."""

    def __init__(self) -> None:
        self._digest = lru_cache(_KEPT)(_domain_digest)
        self._first_digest = lru_cache(_KEPT)(format_one.domain_digest)

    def of(self, task: Task) -> str:
        return _hash(task, self._digest)

    def in_format_one(self, task: Task) -> str:
        return _hash(task, self._first_digest)


def _hash(task: Task, digest: Callable[[str], str]) -> str:
    parts = [task.kind, task.text.content, task.reference and task.reference.content]
    for domain in (task.domain, task.reference_domain):
        try:
            parts.append(digest(domain) if domain else "")
        except InputError:
            parts.append("")
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:16]


def _domain_digest(domain: str) -> str:
    """What ships with llmp counts by its name, and the user's own files by their text."""
    path = locate(domain)
    files: list[Path] = [pddl_file_of(path) if path.is_dir() else path]
    if (path / "domain.toml").exists():
        files += [path / name for name in ("domain.toml", "rules.lp", *manifest_of(path).shared_rules)]
    if format_one.shipped_name(path):
        files = [path]
    shipped = SHIPPED.resolve()
    parts = [
        file.relative_to(shipped).as_posix() if file.is_relative_to(shipped) else read_text(file)
        for file in map(Path.resolve, files)
        if file.exists()
    ]
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()
