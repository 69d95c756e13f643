"""Validate a plan file. This stands apart from domain folders and planners, so that `validate` starts quickly."""

from collections.abc import Callable
from fractions import Fraction
from math import inf

from llmp.errors import InputError, has_errors
from llmp.pddl.model import Domain, PlanStep, Problem
from llmp.pddl.plans import read_plan
from llmp.pddl.reader import read_domain, read_problem
from llmp.pddl.sources import Source, load, name_of
from llmp.pddl.validator import is_timed, validate
from llmp.results import Result, Step


def replay_file(
    result: Result,
    task: tuple[Domain, Problem] | None,
    plan: Source,
    tolerance: float,
    say: Callable[[PlanStep], Step] | None = None,
    *,
    back_to_back: bool = False,
) -> tuple[PlanStep, ...]:
    """Completes a result that holds the task's own faults. Returns the steps if they are valid."""
    if not 0 <= tolerance < inf:
        raise InputError(f"the tolerance must be a number of 0 or more, not {tolerance!r}")
    steps, issues = read_plan(*load(plan), timed=task is not None and is_timed(*task))
    result.issues += issues
    result.status = "invalid"
    if task is None or has_errors(issues):
        return ()
    verdict = validate(*task, steps, name_of(plan), back_to_back=back_to_back, tolerance=Fraction(str(tolerance)))
    result.issues += verdict.issues + verdict.violations
    if not verdict.valid:
        return ()
    result.status, result.steps = "valid", list(map(say or _say, steps))
    result.cost, result.makespan = _plain(verdict.cost), _plain(verdict.makespan)
    return tuple(steps)


def validate_plain(domain_file: Source, problem_file: Source, plan: Source, tolerance: float) -> Result | None:
    """For a domain that is only a PDDL file. None for llmp's own models, whose timetables have other semantics."""
    domain, issues = read_domain(*load(domain_file))
    if domain and domain.is_own_model:
        return None
    text = load(problem_file)
    problem, more = read_problem(text.content, domain, text.name)
    result = Result(status="invalid", issues=issues + more)
    task = (domain, problem) if domain and problem and not has_errors(result.issues) else None
    if task:
        result.domain, result.problem_pddl = task[0].name, text.content
    replay_file(result, task, plan, tolerance)
    return result


def _say(step: PlanStep) -> Step:
    end = None if step.start is None else step.start + (step.duration or 0)
    text = f"({' '.join([step.action, *step.args])})"
    return Step(action=step.action, args=step.args, text=text, start=_plain(step.start), end=_plain(end))


def _plain(number: int | Fraction | None) -> float | None:
    return None if number is None else number.numerator if number.denominator == 1 else float(number)
