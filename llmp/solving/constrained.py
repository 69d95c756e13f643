"""Planners get a task without constraints or preferences. Their plans are then judged on the task as it was given."""

from collections.abc import Callable
from dataclasses import replace

from llmp.errors import UnavailableError
from llmp.pddl.constraints import compiler
from llmp.pddl.constraints.preferences import scores_preferences
from llmp.pddl.constraints.presence import has_constraints
from llmp.pddl.model import Domain, Problem
from llmp.pddl.validator import validate
from llmp.solving.protocol import Outcome, Quality


def solve_constrained(
    domain: Domain, problem: Problem, quality: Quality, solve: Callable[[Domain, Problem], Outcome]
) -> Outcome:
    """A constraint that cannot be compiled is left out of the search. A plan that breaks it is then refused."""
    scored = scores_preferences(problem)
    if scored and quality == "optimal":
        raise UnavailableError("no backend takes preferences into account, so none can prove a plan best")
    task, left_out = compiler.compile_away(domain, problem)
    try:
        outcome = solve(*task)
    except UnavailableError as error:
        cause = " (constraints become conditions and conditional effects)" * has_constraints(domain, problem)
        raise UnavailableError(f"{error}{cause}") from None
    if outcome.status != "solved":
        return outcome
    verdict = validate(domain, problem, outcome.steps)
    if not verdict.valid:
        reasons = [*left_out[:1], f"the plan found was discarded: {verdict.issues[0].message}"]
        raise UnavailableError("; ".join(reasons))
    outcome = replace(outcome, cost=verdict.cost, makespan=verdict.makespan)
    return replace(outcome, optimal=False, bound=None, ignores_metric=True) if scored else outcome
