"""PDDL that is given as a path, or as the text itself."""

import os
import re
from pathlib import Path
from typing import NamedTuple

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


def name_of(source: Source) -> str:
    return source.name if isinstance(source, Text) else str(source)
