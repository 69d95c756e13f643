"""How a task is to be read."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from llmp.domain.folder import DomainFolder
from llmp.domain.forms import Statement
from llmp.domain.statements import Passage
from llmp.domain.timeline.anchor import Anchor
from llmp.inputs.attachments import Attachment
from llmp.llm.models import AnyModel
from llmp.reading.claims import Part

MAX_TASK_CHARACTERS = 100_000

Ask = Callable[[str], str]
"""Puts a question to the user. An empty answer gives up."""

Given = Callable[[DomainFolder, Sequence[Statement]], Sequence[Passage]]
"""The passages that files add to a task with these statements. They are not checked against the text."""


def nothing_given(folder: DomainFolder, said: Sequence[Statement]) -> Sequence[Passage]:
    return ()


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """A model that is passed as an object stays open; one that is named is opened and closed for the task.

    `answers` go to the questions in turn, before `ask` is used. `accept` takes a provisional reading as it stands.
    `on_part` sees each sentence as it is first read. A later check may still change its claims, or mark words in it.
    """

    domain: str | Path | None = None
    model: AnyModel = None
    base_url: str | None = None
    progress: Callable[[str], None] = lambda line: None
    on_part: Callable[[Part], None] = lambda part: None
    ask: Ask | None = None
    answers: Sequence[str] = ()
    accept: bool = False
    files: Sequence[str | Path | Attachment] = ()
    care: str | None = None
    anchor: Anchor = field(default_factory=Anchor)
