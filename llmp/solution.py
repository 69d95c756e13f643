"""What the stages of the pipeline hand on, and the options for solving."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from llmp.domain.folder import DomainFolder
from llmp.domain.scene import Scene, plain_number
from llmp.domain.statements import Passage
from llmp.errors import Issue
from llmp.pddl.model import Number, PlanStep
from llmp.reading.claims import Reading
from llmp.results import Result, Status
from llmp.scheduling.kinds import solve
from llmp.scheduling.timetable import Timetable
from llmp.solving.protocol import Backend, Outcome, Quality


@dataclass(frozen=True, kw_only=True)
class SolveOptions:
    """`solver` stands in for `solve` where another process is to do the searching."""

    backend: str | Backend | None = None
    timeout: float = 60
    quality: Quality = "default"
    solver: Callable[..., Outcome] = solve

    def search(self, scene: Scene) -> Outcome:
        domain = scene.folder.pddl
        return self.solver(domain, scene.problem, backend=self.backend, timeout=self.timeout, quality=self.quality)


@dataclass(frozen=True)
class Progress:
    """The indices of the steps that have started, the present time in the user's words, and what those steps cost."""

    started: tuple[int, ...] = ()
    now: str | None = None
    spent: Number = 0


@dataclass(kw_only=True, repr=False)
class Solution(Result):
    """A result that keeps what later stages need. These extra fields are not public.

    A revision that has no plan keeps the last result that had one as its `baseline`.
    """

    scene: Scene | None = None
    plan: tuple[PlanStep, ...] = ()
    passages: Sequence[Passage] = field(default_factory=tuple)
    timetable: Timetable | None = None
    understood: Reading = field(default_factory=Reading)
    status_if_confirmed: Status | None = None
    folder: DomainFolder | None = None
    progress: Progress = field(default_factory=Progress)
    baseline: "Solution | None" = None

    def held_back(self, doubts: Sequence[str]) -> Self:
        """With doubts about its reading, an answer is provisional."""
        if not doubts or self.status not in ("valid", "solved", "unsolvable"):
            return self
        return replace(
            self, status="needs_input", provisional=True, status_if_confirmed=self.status, questions=list(doubts)
        )

    def confirmed(self) -> Self:
        if self.status_if_confirmed is None:
            return self
        return replace(self, status=self.status_if_confirmed, provisional=False, status_if_confirmed=None, questions=[])

    def with_issues(self, *issues: Issue) -> Self:
        return replace(self, issues=[*self.issues, *issues])


def as_float(number: Number | None) -> float | None:
    return None if number is None else plain_number(float(number))
