"""What every command returns. The field names are those of `--json`."""

from dataclasses import asdict, dataclass, field, fields
from typing import Any, Literal

from llmp.errors import InputError, Issue, UnavailableError

Status = Literal[
    "solved",
    "valid",
    "done",
    "error",
    "invalid",
    "out_of_scope",
    "unsolvable",
    "gave_up",
    "needs_input",
    "unavailable",
    "failed",
]

UnreadReason = Literal["aside", "replaced", "inexpressible", "unknown"]


@dataclass(frozen=True, kw_only=True)
class Step:
    """One action, in the user's own names. `start` and `end` are minutes, for timed steps only.

    `starts_at` and `ends_at` are ISO 8601 with an offset, where the task has dates.
    """

    action: str
    args: tuple[str, ...]
    text: str
    start: float | None = None
    end: float | None = None
    starts_at: str | None = None
    ends_at: str | None = None


@dataclass(frozen=True, kw_only=True)
class SentenceReading:
    """A sentence of the task, beside what llmp understood from it."""

    sentence: str
    statements: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class UnreadWords:
    """Words of the task that gave no statement."""

    text: str
    reason: UnreadReason


@dataclass(frozen=True, kw_only=True)
class Attempt:
    """What one backend made of the problem, when all were asked."""

    backend: str
    status: Status
    cost: float | None = None
    makespan: float | None = None
    optimal: bool = False
    seconds: float | None = None
    message: str = ""


@dataclass(frozen=True, kw_only=True)
class Change:
    """How a step differs from the earlier plan. `step` is its number in the new one, and `before` its old text."""

    kind: Literal["added", "removed", "moved", "changed"]
    text: str
    before: str | None = None
    step: int | None = None


@dataclass(frozen=True, kw_only=True)
class Suggestion:
    """A change that was found to give a plan. `revise` takes its statements."""

    text: str
    statements: tuple[str, ...]


@dataclass(kw_only=True)
class Result:
    """The outcome of a command. What does not apply is None or empty.

    A `provisional` result holds an answer whose reading needs confirming. Its status is `needs_input`.
    """

    status: Status
    steps: list[Step] = field(default_factory=list)
    cost: float | None = None
    makespan: float | None = None
    optimal: bool = False
    backend: str | None = None
    domain: str | None = None
    problem_pddl: str | None = None
    reading: list[SentenceReading] = field(default_factory=list)
    unread: list[UnreadWords] = field(default_factory=list)
    provisional: bool = False
    assumptions: list[str] = field(default_factory=list)
    questions: list[str] = field(default_factory=list)
    issues: list[Issue] = field(default_factory=list)
    explanation: str | None = None
    changes: list[Change] = field(default_factory=list)
    suggestions: list[Suggestion] = field(default_factory=list)
    usage: dict[str, dict[str, float]] = field(default_factory=dict)
    run_id: str | None = None
    attempts: list[Attempt] = field(default_factory=list)

    @property
    def ok(self) -> bool:
        return self.status in ("solved", "valid", "done")

    def to_dict(self) -> dict[str, Any]:
        """The object that `--json` prints."""
        data = asdict(Result(**{each.name: getattr(self, each.name) for each in fields(Result)}))
        if not self.attempts:
            del data["attempts"]
        for step in data["steps"]:
            step["args"] = list(step["args"])
            if step["start"] is None:
                del step["start"], step["end"]
            if step["starts_at"] is None:
                del step["starts_at"], step["ends_at"]
        for entry in (*data["reading"], *data["suggestions"]):
            entry["statements"] = list(entry["statements"])
        return data


def failure(code: str, message: str, status: Status = "error") -> Result:
    return Result(status=status, issues=[Issue(code=code, message=message)])


def failure_of(error: Exception) -> Result:
    """An exception as a result, for where none can be raised. One of an unexpected kind is a bug."""
    if isinstance(error, InputError):
        return failure("bad-input", str(error))
    if isinstance(error, UnavailableError):
        return failure("unavailable", str(error), "unavailable")
    return failure("bug", f"This is a bug in llmp: {error!r}. Set LLMP_DEBUG=1 to see where.")
