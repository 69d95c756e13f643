"""A task as it is for planners that know no preferences."""

from dataclasses import replace

from llmp.pddl import model as m
from llmp.pddl.logic import fluents


def scores_preferences(problem: m.Problem) -> bool:
    """If so, the best plan for the compiled task need not be the best."""
    return problem.metric is not None and any(map(_is_penalty, fluents(problem.metric.expression)))


def without_preferences(domain: m.Domain, problem: m.Problem) -> tuple[m.Domain, m.Problem]:
    """The metric is then that of a plan which violates none."""
    if problem.metric and scores_preferences(problem):
        rest = _unpenalised(problem.metric.expression)
        problem = replace(problem, metric=replace(problem.metric, expression=rest) if any(fluents(rest)) else None)
    actions = {name: replace(action, preferences=()) for name, action in domain.actions.items()}
    durative = {name: replace(action, preferences=()) for name, action in domain.durative_actions.items()}
    return replace(domain, actions=actions, durative_actions=durative, preferences=()), replace(problem, preferences=())


def _is_penalty(expression: m.Expression) -> bool:
    return isinstance(expression, m.Fluent) and expression.function == "is-violated"


def _unpenalised(expression: m.Expression) -> m.Expression:
    if not isinstance(expression, m.Arithmetic):
        return 0 if _is_penalty(expression) else expression
    operands = [_unpenalised(operand) for operand in expression.operands]
    if expression.operator == "*" and 0 in operands:
        return 0
    if expression.operator == "+":
        operands = [operand for operand in operands if operand != 0]
        if len(operands) < 2:
            return operands[0] if operands else 0
    return m.Arithmetic(expression.operator, tuple(operands))
