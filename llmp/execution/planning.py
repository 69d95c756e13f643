"""What the runner asks of a planner, and what sequences and schedules share."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from llmp.execution.dependencies import Access, link
from llmp.execution.records import Trigger
from llmp.execution.state import Entry, RunState
from llmp.execution.task import Signature
from llmp.pddl import model as m
from llmp.pddl.evaluation import Changes
from llmp.scheduling.kinds import solve
from llmp.solving.features import profile_of
from llmp.solving.protocol import Backend, Outcome


@dataclass(frozen=True)
class Fault:
    """Why the rest of the plan will not do."""

    trigger: Trigger
    text: str


@dataclass(frozen=True)
class Move:
    """A step, as it would go at its place in a plan."""

    step: m.PlanStep
    access: Access
    changes: Changes


@dataclass(frozen=True)
class Proposal:
    """The unfinished steps of a valid plan. `cost` and `makespan` count the finished steps too."""

    moves: Sequence[Move]
    cost: m.Number | None = None
    makespan: m.Number | None = None
    backend: str | None = None
    optimal: bool = False


@dataclass(frozen=True)
class Impasse:
    status: Literal["unsolvable", "gave_up"]
    message: str = ""


class Planner(ABC):
    """`allowed` are the actions that have a tool and are not forbidden."""

    def __init__(self, state: RunState, allowed: Collection[str], backend: str | Backend | None) -> None:
        self.state, self.task, self.knowledge = state, state.task, state.knowledge
        self.allowed, self._backend = allowed, backend
        self.counters = profile_of(self.task.domain, self.task.scene.problem).counters

    @abstractmethod
    def effects(self, entry: Entry) -> Changes:
        """What the step would change in the beliefs."""

    @abstractmethod
    def obstacle(self, entry: Entry) -> Fault | None:
        """Why the step cannot start now."""

    @abstractmethod
    def fault(self) -> Fault | None:
        """Whether the unfinished steps still lead to the goal."""

    @abstractmethod
    def adopt(self, steps: Sequence[m.PlanStep]) -> Proposal | None:
        """The plan as it is, if it is valid and allowed."""

    @abstractmethod
    def replan(self, steps: Sequence[m.PlanStep], bans: Collection[Signature]) -> Proposal | Impasse:
        """A plan from where things stand, which keeps what it can of the steps."""

    @abstractmethod
    def reasons(self) -> list[str]:
        """Why there is no plan, even with no step banned."""

    def is_due(self, entry: Entry) -> bool:
        """Whether a step that waits for no other may start."""
        return True

    def link(self, moves: dict[int, Move]) -> dict[int, list[int]]:
        return link([(number, move.access) for number, move in moves.items()], self.state.givers)

    def ban_on(self, entry: Entry) -> Fault | None:
        if self.may_use(entry.step, self.state.bans):
            return None
        by_user = self.state.bans.get(self.task.signature(entry.step), True)
        return Fault("step_banned" if by_user else entry.trigger, f"step {entry.id} is banned")

    def may_use(self, step: m.PlanStep, bans: Collection[Signature]) -> bool:
        return step.action in self.allowed and self.task.signature(step) not in bans

    def without_counters(self, access: Access) -> Access:
        """A running total that nothing reads orders no steps."""
        if not self.counters:
            return access
        reads = frozenset(key for key in access.reads if isinstance(key, str) or key[0] not in self.counters)
        return Access(reads, frozenset(key for key in access.writes if key[0] not in self.counters))

    def search(self, domain: m.Domain, problem: m.Problem) -> Outcome:
        settings = self.state.settings
        return solve(domain, problem, backend=self._backend, timeout=settings.timeout, quality=settings.quality)

    def restricted(self, problem: m.Problem, bans: Collection[Signature]) -> tuple[m.Domain, m.Problem]:
        """Without the actions that are not allowed, and with a precondition that each banned step fails."""
        domain = self.task.domain
        actions = {name: each for name, each in domain.actions.items() if name in self.allowed}
        timed = {name: each for name, each in domain.durative_actions.items() if name in self.allowed}
        predicates, bans = dict(domain.predicates), [ban for ban in bans if ban[0] in self.allowed]
        for name in {ban[0] for ban in bans}:
            spoken = tuple(each for each in self.task.actions[name].parameters if not self.task.is_bookkeeping(each))
            predicates[f"llmp-banned-{name}"] = spoken
            guard = m.Not(m.Atom(f"llmp-banned-{name}", tuple(each.name for each in spoken)))
            if name in actions:
                actions[name] = replace(actions[name], precondition=m.And((actions[name].precondition, guard)))
            else:
                timed[name] = replace(timed[name], at_start=m.And((timed[name].at_start, guard)))
        facts = problem.facts | {(f"llmp-banned-{ban[0]}", *ban[1:]) for ban in bans}
        values = {key: 0 if key[0] in self.counters else value for key, value in problem.values.items()}
        return (
            replace(domain, predicates=predicates, actions=actions, durative_actions=timed),
            replace(problem, facts=facts, values=values),
        )


def impasse(outcome: Outcome) -> Impasse:
    return Impasse("unsolvable" if outcome.status == "unsolvable" else "gave_up", outcome.message)
