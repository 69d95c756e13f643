"""How a task is to be read."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from llmp.llm.protocol import Model

MAX_TASK_CHARACTERS = 100_000

Ask = Callable[[str], str]
"""Puts a question to the user. An empty answer gives up."""


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """A model that is passed as an object stays open; one that is named is opened and closed for the task."""

    domain: str | Path | None = None
    model: str | Model | None = None
    base_url: str | None = None
    progress: Callable[[str], None] = lambda line: None
    ask: Ask | None = None
    care: str | None = None
