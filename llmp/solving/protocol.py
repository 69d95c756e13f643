"""What a planner is to llmp. Implement `Backend` to bring your own."""

from collections.abc import Collection
from dataclasses import dataclass, field
from threading import Event
from typing import Literal, Protocol

from llmp.pddl.model import Domain, Number, PlanStep, Problem
from llmp.results import Attempt

Quality = Literal["default", "optimal", "fast"]

Feature = Literal[
    "negative-conditions",
    "equality",
    "disjunctions",
    "quantifiers",
    "conditional-effects",
    "derived-predicates",
    "action-costs",
    "numeric-fluents",
    "durative-actions",
    "timed-literals",
]
"""What a problem may use beyond typed STRIPS."""


@dataclass(frozen=True, kw_only=True)
class Limits:
    """What a backend may spend. `stop` is set once its answer is no longer wanted."""

    seconds: float = 60
    memory_mb: int = 4096
    quality: Quality = "default"
    stop: Event = field(default_factory=Event, compare=False)


@dataclass(frozen=True, kw_only=True)
class Outcome:
    """A planner's answer.

    `unsolvable` and `optimal` are claims of proof. `bound` is a proven limit on the best plan's cost or makespan.
    A backend may leave out `cost`, `makespan` and `backend`: llmp fills them in when it replays the plan.
    `ignores_metric` says that the search paid no heed to the problem's metric. `attempts` are for `--backend all`.
    """

    status: Literal["solved", "unsolvable", "gave_up"]
    steps: tuple[PlanStep, ...] = ()
    cost: Number | None = None
    makespan: Number | None = None
    optimal: bool = False
    bound: Number | None = None
    backend: str | None = None
    message: str = ""
    ignores_metric: bool = False
    attempts: tuple[Attempt, ...] = ()


class Backend(Protocol):
    """A planner. It is only given problems whose features it supports, and its plans are replayed before use."""

    @property
    def name(self) -> str: ...

    @property
    def supports(self) -> Collection[str]:
        """The features that it handles, out of `Feature`. Typed STRIPS is taken for granted."""

    def solve(self, domain: Domain, problem: Problem, limits: Limits) -> Outcome:
        """Runs in a thread of its own. An exception counts as giving up, and UnavailableError as refusing."""
