"""PDDL that is given as a path, or as the text itself."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from llmp.errors import InputError
from llmp.files import read_text, tidy

_TEXT = re.compile(r"\A[\s\ufeff]*(?:[;(]|```|[\d.]+\s*:|\Z)|\n.*\S", re.DOTALL)


class Text(NamedTuple):
    """`name` stands for the file in faults."""

    content: str
    name: str


Source = str | Path | Text


def is_text(given: str) -> bool:
    return _TEXT.search(given) is not None


def path_or_text(given: str | Path, name: str) -> Source:
    """A string that reads like PDDL or a plan is text, unless a file has that very name."""
    if isinstance(given, str) and is_text(given) and not os.path.exists(given):  # noqa: PTH110
        return Text(tidy(given), name)
    return given


def load(source: Source) -> Text:
    return source if isinstance(source, Text) else Text(read_text(source), str(source))


def is_domain(text: str) -> bool:
    header = re.search(r"\(\s*define\s*\(\s*(domain|problem)\b", re.sub(r";.*", "", text), re.IGNORECASE)
    return header is not None and header[1].lower() == "domain"


def expand(sources: Iterable[Source], but: Source) -> Iterator[Source]:
    """A folder stands for its PDDL files, with those named like a domain first. No file comes twice."""
    seen = set() if isinstance(but, Text) else {os.path.realpath(but)}
    for source in sources:
        if isinstance(source, Text):
            yield source
            continue
        paths: list[str | Path] = [source]
        if os.path.isdir(source):  # noqa: PTH112
            held = [each for each in Path(source).iterdir() if each.suffix.lower() == ".pddl" and each.name[0] != "."]
            if not held:
                raise InputError(f"{source}: this folder holds no .pddl files")
            paths = [*sorted(held, key=lambda each: ("domain" not in each.name.lower(), each.name))]
        for path in paths:
            if (real := os.path.realpath(path)) not in seen:
                seen.add(real)
                yield path


def name_of(source: Source) -> str:
    return source.name if isinstance(source, Text) else str(source)
