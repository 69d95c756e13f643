"""What a run shows of itself: events as they happen, and its state as data."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from llmp.results import Result, Status, Step

EventKind = Literal[
    "created",
    "resumed",
    "observed",
    "goal_changed",
    "planned",
    "approved",
    "started",
    "returned",
    "done",
    "failed",
    "cut_off",
    "released",
    "banned",
    "unbanned",
    "noted",
    "stopped",
]
Trigger = Literal[
    "start", "tool_failed", "effect_missing", "precondition_false", "observation", "goal_changed", "step_banned"
]
StepStatus = Literal["pending", "running", "returned", "unknown", "failed", "done", "dropped"]
Evidence = Literal["observed", "assumed", "user"]
RunStatus = Status | Literal["running", "interrupted"]


_TIMES = ("start", "end", "starts_at", "ends_at")


@dataclass(frozen=True, kw_only=True)
class Event:
    """One entry of a run's log. `text` is for people, `step` is a step's id, and `data` uses the PDDL names."""

    kind: EventKind
    time: float
    text: str
    step: int | None = None
    data: Mapping[str, Any] = field(default_factory=dict, repr=False)


@dataclass(frozen=True, kw_only=True)
class RunStep(Step):
    """A step keeps its id for as long as it stays in the plan. `evidence` says why it counts as done."""

    id: int
    depends_on: tuple[int, ...] = ()
    done_when: tuple[str, ...] = ()
    status: StepStatus = "pending"
    approved: bool = False
    attempts: int = 0
    output: Any = None
    error: str | None = None
    evidence: Evidence | None = None


@dataclass(kw_only=True, repr=False)
class Run(Result):
    """`steps` are the finished ones, then the rest of the plan. `dropped` are those that replanning took out.

    `answer` is what a workflow wrote from its steps' outputs.
    """

    status: RunStatus  # type: ignore[assignment]
    steps: list[RunStep] = field(default_factory=list)  # type: ignore[assignment]
    dropped: list[RunStep] = field(default_factory=list)
    simulated: bool = False
    goal: list[str] = field(default_factory=list)
    facts: list[tuple[str, ...]] = field(default_factory=list)
    revision: int = 0
    spent: dict[str, float] = field(default_factory=dict)
    events: list[Event] = field(default_factory=list)
    answer: str | None = None

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {
            "dropped": [{k: v for k, v in asdict(step).items() if k not in _TIMES} for step in self.dropped],
            "simulated": self.simulated,
            "goal": self.goal,
            "facts": [list(fact) for fact in self.facts],
            "revision": self.revision,
            "spent": self.spent,
            "events": [{"kind": e.kind, "time": e.time, "step": e.step, "text": e.text} for e in self.events],
            "answer": self.answer,
        }

    def __repr__(self) -> str:
        done = sum(step.status == "done" for step in self.steps)
        return f"<Run {self.run_id}: {self.status}, {done} of {len(self.steps)} steps done>"


@dataclass(frozen=True, kw_only=True)
class RunSummary:
    """A line of the list of runs. For a run that cannot be read, the status is `error` and `message` says why."""

    run_id: str
    status: RunStatus
    created: float
    domain: str = ""
    goal: str = ""
    steps_done: int = 0
    simulated: bool = False
    message: str = ""
