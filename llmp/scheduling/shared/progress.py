"""How far a schedule has got."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from llmp.pddl.model import Fact, Number, PlanStep, Problem, TimedLiteral


@dataclass(frozen=True, kw_only=True)
class Progress:
    """No new step starts before `clock`. `bans` are steps that may not be taken, each as its action and arguments.

    In a live run, what is left is checked by itself. Otherwise it is replayed after the started steps.
    """

    clock: Number
    started: Sequence[PlanStep]
    waiting: Sequence[PlanStep]
    bans: Collection[tuple[str, ...]]
    is_live: bool = False
    planned_with: Mapping[Fact, Number] | None = None
    """The values for which the steps were planned, where those are known to differ."""

    def banned(self, action: str) -> list[tuple[str, ...]]:
        return [ban[1:] for ban in self.bans if ban[0] == action]


def closed_until(problem: Problem, times: dict[Fact, Number]) -> Problem:
    """The problem with each of these facts false until its time."""
    times = {fact: time for fact, time in times.items() if time > 0}
    holds = {fact: fact in problem.facts for fact in times}
    later = []
    for literal in sorted(problem.timed_literals, key=lambda each: (each.time, each.holds)):
        if literal.time <= times.get(literal.fact, -1):
            holds[literal.fact] = literal.holds
        else:
            later.append(literal)
    reopened = [TimedLiteral(times[fact], fact, True) for fact in times if holds[fact]]
    return replace(problem, facts=problem.facts.difference(times), timed_literals=(*reopened, *later))
