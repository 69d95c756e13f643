"""The lines of `domain.toml` on which things stand, which a TOML parser does not tell."""

import re
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from llmp.errors import InputError, Issue
from llmp.files import read_text
from llmp.pddl.tokens import suggestion

if TYPE_CHECKING:
    from pydantic_core import ValidationError

Key = tuple[str | int, ...]

_TOKEN = re.compile(
    r"""(?P<string>"{3}(?:\\.|[^\\])*?"{3,5}|'{3}.*?'{3,5}|"(?:\\.|[^"\\\n])*"|'[^'\n]*')"""
    r"|#[^\n]*|(?P<word>[\w+:-]+)|(?P<mark>[][{}=,\n])",
    re.DOTALL,
)


class FolderError(InputError):
    """A domain folder cannot be used. `issues` holds each fault, with its file and line."""

    def __init__(self, issues: list[Issue]) -> None:
        errors = [each for each in issues if each.severity == "error"]
        super().__init__("\n".join(f"{each.file}:{each.line}: {each.message}" for each in errors))
        self.issues = issues


class TomlLines:
    """The file is read only once there is a fault to place."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._text = ""
        self._starts: dict[Key, int] = {}

    def issue(
        self, key: Key, code: str, message: str, severity: Literal["error", "warning"] = "error", within: str = ""
    ) -> Issue:
        """At the key, or the nearest table above one that is missing. `within` is text to point to in its value."""
        if not self._text:
            self._text = read_text(self._path)
            curled = not re.search(r"""^[^#\n=]*=\s*\[?\s*["']""", self._text, re.MULTILINE)
            self._starts = key_starts(self._text.translate(str.maketrans("“”‘’", "\"\"''")) if curled else self._text)
        start = next((self._starts[key[:size]] for size in range(len(key), 0, -1) if key[:size] in self._starts), 0)
        start = max(self._text.find(within, start), start)
        line = self._text.count("\n", 0, start) + 1
        name = f"example {key[1] + 1}" if key[0] == "examples" and key[1:] and isinstance(key[1], int) else ""
        message = f"{name or '.'.join(map(str, key))}: {message}"
        return Issue(severity=severity, code=code, message=message, file=str(self._path), line=line)


def format_faults(error: "ValidationError", lines: TomlLines) -> list[Issue]:
    """One for each key, where pydantic has one for each type that the key might have had."""
    from llmp.domain.manifest import FormEntry, Manifest

    messages: dict[Key, str] = {}
    form_keys, top_keys = ([each.name for each in fields(kind)] for kind in (FormEntry, Manifest))
    for fault in error.errors():
        key = fault["loc"][:3] if fault["loc"][0] == "forms" else fault["loc"][:2]
        message = "this key is missing" if fault["type"] == "missing" else fault["msg"][:1].lower() + fault["msg"][1:]
        if fault["type"] == "extra_forbidden":
            near = suggestion(str(key[-1]), form_keys if key[1:] else top_keys)
            is_astray = key[1:] and key[-1] in top_keys
            message = "this key belongs above the first [table]" if is_astray else f"there is no such key{near}"
        messages.setdefault(key, message)
    return [lines.issue(key, "format", message) for key, message in messages.items()]


def key_starts(text: str) -> dict[Key, int]:
    """Where each table, key and member of an array first stands in valid TOML."""
    starts: dict[Key, int] = {}
    table: Key = ()
    parts: list[str] = []
    value: Key | None = None
    """The key whose value is being read. Without one, a key or a table's header is."""
    nesting: list[tuple[Key, str]] = []
    for token in _TOKEN.finditer(text):
        mark, name = token["mark"], token["word"] or token["string"]
        if value is None and name:
            parts.append(name.strip("\"'"))
        elif value is None and parts and mark in ("=", "]"):
            key = (*(() if mark == "]" else nesting[-1][0] if nesting else table), *parts)
            for size in range(1, len(key) + 1):
                starts.setdefault(key[:size], token.start())
            table, value, parts = (key, None, []) if mark == "]" else (table, key, [])
        elif mark in ("]", "}") and nesting:
            value = nesting.pop()[0]
        elif value is None:
            continue
        elif mark == "," and nesting:
            value = (*value[:-1], int(value[-1]) + 1) if nesting[-1][1] == "[" else None
        elif mark == "\n" and not nesting:
            value = None
        elif name or mark in ("[", "{"):
            starts.setdefault(value, token.start())
            if mark:
                nesting.append((value, mark))
                value = (*value, 0) if mark == "[" else None
    return starts
