"""Convert problems and plans to and from unified-planning, which is imported on first use."""

import warnings
from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from llmp.errors import InputError
from llmp.pddl.constraints.presence import uses_pddl3
from llmp.pddl.model import Domain, PlanStep, Problem
from llmp.pddl.reader import read_domain, read_problem
from llmp.pddl.writer import write_domain, write_problem
from llmp.solving.features import profile_of
from llmp.solving.normalise import normalise


def to_unified_planning(domain: Domain, problem: Problem) -> Any:
    """An equivalent `unified_planning.model.Problem`, with the same names for actions and objects.

    It lives in the global environment, which the engines expect. Raises InputError for what that library cannot
    read, such as derived predicates.
    """
    from unified_planning.environment import get_environment
    from unified_planning.io import PDDLReader

    if domain.axioms:
        raise InputError("unified-planning does not support derived predicates")
    if uses_pddl3(domain, problem):
        raise InputError("constraints and preferences are not converted to unified-planning")
    task = normalise(domain, problem, profile_of(domain, problem), rename=False, keep_metric=True)
    environment = get_environment()
    # PDDL lets an object, a type and a predicate share a name.
    strict, environment.error_used_name = environment.error_used_name, False
    try:
        with warnings.catch_warnings(action="ignore"):
            return PDDLReader().parse_problem_string(write_domain(task.domain), write_problem(task.problem))
    except Exception as error:
        raise InputError(f"unified-planning cannot read this problem: {error}") from error
    finally:
        environment.error_used_name = strict


def from_unified_planning(task: Any) -> tuple[Domain, Problem]:
    """The task as unified-planning writes it in PDDL: in lower case, with names that PDDL forbids replaced."""
    from unified_planning.exceptions import UPException
    from unified_planning.io import PDDLWriter

    try:
        writer = PDDLWriter(task, rewrite_bool_assignments=True)
        domain_text, problem_text = writer.get_domain(), writer.get_problem()
    except UPException as error:
        raise InputError(f"this problem cannot be written as PDDL: {error}") from error
    domain, issues = read_domain(domain_text)
    problem, issues = read_problem(problem_text, domain) if domain else (None, issues)
    errors = [issue.message for issue in issues if issue.severity == "error"]
    if domain is None or problem is None or errors:
        raise InputError("llmp cannot read this problem: " + "; ".join(errors))
    return domain, problem


def plan_to_unified_planning(steps: Iterable[PlanStep], task: Any) -> Any:
    """A sequential plan for the unified-planning problem `task`, or a time-triggered one if the steps have times."""
    from unified_planning.plans import ActionInstance, SequentialPlan, TimeTriggeredPlan

    writer = _writer_for(task)
    actions = {name: each for each in task.actions for name in (each.name.lower(), writer.get_pddl_name(each))}
    objects = {name: each for each in task.all_objects for name in (each.name.lower(), writer.get_pddl_name(each))}
    timed = []
    for step in steps:
        try:
            instance = ActionInstance(actions[step.action], tuple(objects[name] for name in step.args))
        except KeyError as error:
            raise InputError(f"the problem has no action or object called {error}") from None
        duration = None if step.duration is None else Fraction(step.duration)
        timed.append((None if step.start is None else Fraction(step.start), instance, duration))
    if timed and all(start is not None for start, _, _ in timed):
        return TimeTriggeredPlan(timed, task.environment)
    return SequentialPlan([instance for _, instance, _ in timed], task.environment)


def plan_from_unified_planning(plan: Any, task: Any = None) -> tuple[PlanStep, ...]:
    """The steps, with names in lower case. Given `task`, the names are those of `from_unified_planning`."""
    from unified_planning.plans import PlanKind

    writer = task and _writer_for(task)

    def name(item: Any) -> str:
        return str(writer.get_pddl_name(item) if writer else item.name.lower())

    if plan.kind == PlanKind.TIME_TRIGGERED_PLAN:
        timed = sorted(plan.timed_actions, key=lambda entry: entry[0])
    elif plan.kind == PlanKind.SEQUENTIAL_PLAN:
        timed = [(None, instance, None) for instance in plan.actions]
    else:
        raise InputError(f"llmp takes sequential and time-triggered plans, not a {plan.kind.name.lower()}")
    return tuple(
        PlanStep(name(instance.action), tuple(name(a.object()) for a in instance.actual_parameters), start, duration)
        for start, instance, duration in timed
    )


def _writer_for(task: Any) -> Any:
    """A writer settles its names only as it writes."""
    from unified_planning.io import PDDLWriter

    writer = PDDLWriter(task, rewrite_bool_assignments=True)
    writer.get_domain()
    writer.get_problem()
    return writer
