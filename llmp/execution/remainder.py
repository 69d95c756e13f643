"""What is left of a timed problem once some steps have started, as a problem of its own."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from llmp.execution.planning import Planner
from llmp.execution.task import Signature
from llmp.pddl.model import Domain, Number, PlanStep, Problem
from llmp.scheduling.kinds import kind_of, validate


@dataclass(frozen=True)
class Remainder:
    """Its time 0 is the run's `offset`. `stand_ins` are steps that only hold what started steps still hold."""

    domain: Domain
    problem: Problem
    earliest: Number
    offset: Number = 0
    stand_ins: tuple[PlanStep, ...] = ()

    def flaw(self, steps: Sequence[PlanStep]) -> tuple[int | None, str] | None:
        """Why the steps are no plan for it, with the position of the step to blame."""
        for position, step in enumerate(steps):
            if (step.start or 0) < self.earliest:
                return position, "can no longer start on time"
        shifted = [replace(step, start=(step.start or 0) - self.offset) for step in steps]
        verdict = validate(self.domain, self.problem, [*shifted, *self.stand_ins])
        for issue in verdict.issues:
            if issue.step and issue.step <= len(steps):
                return issue.step - 1, f"no longer fits: {issue.message.partition('): ')[2]}"
            return None, issue.message if issue.step is None else "the plan clashes with what has started"
        return None

    def restored(self, steps: Sequence[PlanStep]) -> list[PlanStep]:
        holding = {step.args for step in self.stand_ins}
        return [replace(step, start=(step.start or 0) + self.offset) for step in steps if step.args not in holding]


def remainder_of(
    planner: Planner, problem: Problem, started: Sequence[PlanStep], bans: Collection[Signature]
) -> Remainder:
    """`problem` has the effects of the started steps, and the timed literals that are still to come."""
    clock = planner.state.clock
    if kind := kind_of(planner.task.domain):
        planned = [entry.step for entry in planner.state.entries.values()]
        rest, stand_ins = kind.remainder(problem, clock, started, bans, planner.allowed, planned)
        return Remainder(planner.task.domain, rest, earliest=clock, stand_ins=stand_ins)
    # PDDL cannot say that an action is under way, so in other domains new steps wait for the started ones to end.
    offset = max([clock, *(step.end for step in started)])
    facts = set(problem.facts)
    for literal in problem.timed_literals:
        if literal.time <= offset:
            (facts.add if literal.holds else facts.discard)(literal.fact)
    later = tuple(replace(each, time=each.time - offset) for each in problem.timed_literals if each.time > offset)
    problem = replace(problem, facts=frozenset(facts), timed_literals=later)
    return Remainder(*planner.restricted(problem, bans), earliest=offset, offset=offset)
