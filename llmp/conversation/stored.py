"""The format of a saved result. Statements are kept as text, and the problem is built from them again."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

from llmp.domain.timeline.anchor import Anchor
from llmp.errors import Issue
from llmp.reading.claims import Finding, Span, Unread
from llmp.results import Status, UnreadWords

FORMAT = 1


class _Entry(BaseModel):
    model_config = ConfigDict(extra="forbid")


class StoredDomain(_Entry):
    """One of llmp's own by its name, a folder by its path, or bare PDDL as text."""

    name: str
    path: str | None = None
    pddl: str | None = None


class StoredStatement(_Entry):
    """For a statement whose text would parse as another, as a name from a table can make it."""

    form: str
    fillers: dict[str, tuple[str, ...]]
    is_correction: bool


class StoredPart(_Entry):
    sentence: str
    statements: list[str | StoredStatement]
    span: Span | None = None
    unread: tuple[Unread, ...] = ()
    by: Literal["user", "model", "code"] = "user"


class StoredStep(_Entry):
    """In PDDL names. Numbers are exact fractions, as text."""

    action: str
    args: tuple[str, ...]
    start: str | None = None
    duration: str | None = None


class StoredResult(_Entry):
    """`status` is the one that holds once the open `findings` are confirmed. `labels` are those of the plan's names."""

    status: Status
    text: str
    parts: list[StoredPart]
    findings: tuple[Finding, ...]
    unread: list[UnreadWords]
    assumptions: list[str]
    questions: list[str]
    issues: list[Issue]
    explanation: str | None
    plan: list[StoredStep]
    labels: dict[str, str]
    optimal: bool
    backend: str | None
    started: tuple[int, ...]
    now: str | None
    spent: str
    baseline: "StoredResult | None" = None


class SavedFile(_Entry):
    llmp: Literal["result"]
    format: int
    domain: StoredDomain
    anchor: Anchor
    result: StoredResult
