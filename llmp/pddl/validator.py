"""Replay a plan, and say where it first goes wrong."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

from llmp.pddl.evaluation import UndefinedError
from llmp.pddl.model import Domain, Number, PlanStep, Problem
from llmp.pddl.states import World, bind
from llmp.pddl.verdicts import Replay, Verdict

__all__ = ["TOLERANCE", "Verdict", "is_timed", "validate"]

TOLERANCE = Fraction(1, 1000)


def validate(
    domain: Domain,
    problem: Problem,
    steps: Sequence[PlanStep],
    file: str | None = None,
    *,
    back_to_back: bool = False,
    tolerance: Number = TOLERANCE,
) -> Verdict:
    """The issues are the broken constraints, then those of the first failing step or else the unmet goals.

    The domain and the problem must be free of errors. `file` names the plan in the issues. A timed plan is judged as
    VAL does at this tolerance, unless `back_to_back` orders the events of one instant: ends, timed literals, starts.
    """
    if problem.timed_literals and not back_to_back and all(_is_bare(domain, step) for step in steps):
        steps = [replace(step, start=number) for number, step in enumerate(steps, 1)]
    replay = Replay(World(domain, problem), steps, file, strict=not back_to_back)
    if problem.timed_literals or _has_own_times(domain, steps, tolerance):
        from llmp.pddl.timed import validate_timed

        return validate_timed(replay, back_to_back, tolerance)
    monitor = replay.monitor
    for number, step in enumerate(steps, 1):
        if issues := replay.malformed(number):
            return replay.reject(issues)
        action = domain.actions[step.action]
        binding = bind(action, step)
        if not replay.state.test(action.precondition, binding):
            unmet = replay.state.unmet(action.precondition, binding)
            return replay.reject(replay.failures(number, "precondition", unmet, "the precondition {} is false"))
        if monitor:
            monitor.count(action.preferences, monitor.unmet(action.preferences, binding))
        try:
            replay.commit(replay.state.changes(action.effects, binding), number)
        except UndefinedError as error:
            return replay.reject([replay.issue(number, "undefined-value", str(error))])
        if monitor:
            monitor.take(number)
            monitor.settle(number if step.start is None else step.start)
    return replay.conclude()


def is_timed(domain: Domain, problem: Problem) -> bool:
    return bool(domain.durative_actions or problem.timed_literals)


def _is_bare(domain: Domain, step: PlanStep) -> bool:
    return step.start is None and step.action not in domain.durative_actions


def _has_own_times(domain: Domain, steps: Sequence[PlanStep], tolerance: Number) -> bool:
    """Instantaneous steps whose times rise are a plain sequence. Other times have a meaning of their own."""
    if any(step.action in domain.durative_actions for step in steps):
        return True
    starts = [step.start for step in steps if step.start is not None]
    if len(starts) < len(steps):
        return False
    return bool(domain.durative_actions) or any(
        10 * (later - earlier) <= tolerance for earlier, later in pairwise(starts)
    )
