"""Replay a plan, and say where it first goes wrong."""

from collections.abc import Sequence
from itertools import pairwise

from llmp.pddl.evaluation import UndefinedError
from llmp.pddl.model import Domain, PlanStep, Problem
from llmp.pddl.states import World, bind
from llmp.pddl.verdicts import Replay, Verdict, rejected

__all__ = ["Verdict", "validate"]


def validate(
    domain: Domain, problem: Problem, steps: Sequence[PlanStep], file: str | None = None, *, back_to_back: bool = False
) -> Verdict:
    """The issues are those of the first failing step, or else the unmet goals. `file` names the plan in them.

    The domain and the problem must be free of errors. With durative actions or timed literals the plan is timed, and
    `back_to_back` then orders the events of one instant: ends, then timed literals, then starts.
    """
    replay = Replay(World(domain, problem), steps, file)
    if problem.timed_literals or _is_timed(domain, steps):
        from llmp.pddl.timed import validate_timed

        return validate_timed(replay, back_to_back)
    for number, step in enumerate(steps, 1):
        if issues := replay.malformed(number):
            return rejected(issues)
        action = domain.actions[step.action]
        binding = bind(action, step)
        if not replay.state.test(action.precondition, binding):
            unmet = replay.state.unmet(action.precondition, binding)
            return rejected(replay.failures(number, "precondition", unmet, "the precondition {} is false"))
        try:
            replay.commit(replay.state.changes(action.effects, binding), number)
        except UndefinedError as error:
            return rejected([replay.issue(number, "undefined-value", str(error))])
    return replay.conclude()


def _is_timed(domain: Domain, steps: Sequence[PlanStep]) -> bool:
    """Instantaneous steps whose times rise are a plain sequence. Other times have a meaning of their own."""
    if any(step.action in domain.durative_actions for step in steps):
        return True
    starts = [step.start for step in steps if step.start is not None]
    if len(starts) < len(steps):
        return False
    return bool(domain.durative_actions) or any(earlier >= later for earlier, later in pairwise(starts))
