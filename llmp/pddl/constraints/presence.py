"""Whether a task uses PDDL 3 at all. One that does not never loads the rest of this package."""

from llmp.pddl import model as m


def has_constraints(domain: m.Domain, problem: m.Problem) -> bool:
    return bool(domain.constraints or problem.constraints)


def uses_pddl3(domain: m.Domain, problem: m.Problem) -> bool:
    actions: list[m.Action | m.DurativeAction] = [*domain.actions.values(), *domain.durative_actions.values()]
    soft = domain.preferences or problem.preferences or any(action.preferences for action in actions)
    return bool(soft) or has_constraints(domain, problem)
