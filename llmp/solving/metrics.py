"""What can be known of a metric before any search: how it is made up, and whether a step can ever improve it."""

from dataclasses import replace
from fractions import Fraction

from llmp.pddl import model as m
from llmp.pddl.analysis.formulas import conditions_of, effects_of
from llmp.pddl.logic import fluents, walk

TOTAL_TIME = m.Fluent("total-time")
LEAST_TIME = m.Metric("minimize", TOTAL_TIME)
_ONE = m.Fluent("")

Weights = dict[m.Fluent, m.Number]


def updates_of(domain: m.Domain) -> list[m.Update]:
    return [effect.change for effect in effects_of(domain) if isinstance(effect.change, m.Update)]


def functions_tested(domain: m.Domain, problem: m.Problem) -> set[str]:
    parts = [part for condition in (*conditions_of(domain), problem.goal) for part, _ in walk(condition)]
    return {
        each.function for part in parts if isinstance(part, m.Comparison) for each in fluents(part.left, part.right)
    }


def functions_read(domain: m.Domain, problem: m.Problem) -> set[str]:
    """Those on which it can depend whether a plan is valid, or what it costs."""
    amounts = [update.value for update in updates_of(domain)]
    return functions_tested(domain, problem) | {fluent.function for fluent in fluents(*amounts)}


def running_totals(domain: m.Domain, problem: m.Problem) -> set[str]:
    """Functions that steps only add to or take from, and that nothing but the metric reads."""
    updates = updates_of(domain)
    replaced = {update.fluent.function for update in updates if update.operator not in ("increase", "decrease")}
    return {update.fluent.function for update in updates} - replaced - functions_read(domain, problem)


def weights_of(domain: m.Domain, problem: m.Problem) -> Weights | None:
    """The metric as a weighted sum of what changes, to be minimised, or None if it is no such sum."""
    metric = problem.metric or LEAST_TIME
    changing = {TOTAL_TIME.function, *(update.fluent.function for update in updates_of(domain))}

    def scaled(weights: Weights, factor: m.Number) -> Weights:
        return {fluent: weight * factor for fluent, weight in weights.items()}

    def combined(operator: str, left: Weights, right: Weights) -> Weights | None:
        if operator in "+-":
            right = scaled(right, 1 if operator == "+" else -1)
            return {fluent: left.get(fluent, 0) + right.get(fluent, 0) for fluent in left | right}
        if right.keys() == {_ONE} and (operator == "*" or right[_ONE]):
            return scaled(left, right[_ONE] if operator == "*" else Fraction(1, right[_ONE]))
        return scaled(right, left[_ONE]) if operator == "*" and left.keys() == {_ONE} else None

    def linear(expression: m.Expression) -> Weights | None:
        if isinstance(expression, m.Fluent):
            if expression.function in changing:
                return {expression: 1}
            value = problem.values.get((expression.function, *expression.terms))
            return None if value is None else {_ONE: value}
        if not isinstance(expression, m.Arithmetic):
            return {_ONE: expression}
        is_negation = expression.operator == "-" and len(expression.operands) == 1
        total, *rest = map(linear, (0, *expression.operands) if is_negation else expression.operands)
        for operand in rest:
            total = combined(expression.operator, total, operand) if total and operand else None
        return total

    weights = linear(metric.expression)
    if weights is None:
        return None
    weights.pop(_ONE, None)
    return scaled(weights, 1 if metric.direction == "minimize" else -1)


def only_worsens(domain: m.Domain, problem: m.Problem, weights: Weights) -> bool:
    """True only if no step can lower the sum."""
    updates = updates_of(domain)
    signed = {fact[0] for fact, value in problem.values.items() if value < 0}

    def is_unsigned(expression: m.Expression) -> bool:
        if isinstance(expression, m.Arithmetic):
            return expression.operator != "-" and all(map(is_unsigned, expression.operands))
        return expression.function not in signed if isinstance(expression, m.Fluent) else expression >= 0

    while more := {u.fluent.function for u in updates if u.operator == "decrease" or not is_unsigned(u.value)} - signed:
        signed |= more
    return weights.get(TOTAL_TIME, 0) >= 0 and all(
        update.operator == ("increase" if weight > 0 else "decrease") and is_unsigned(update.value)
        for fluent, weight in weights.items()
        for update in updates
        if weight and update.fluent.function == fluent.function
    )


def replaced(expression: m.Expression, old: m.Fluent, new: m.Expression) -> m.Expression:
    if isinstance(expression, m.Arithmetic):
        return m.Arithmetic(expression.operator, tuple(replaced(each, old, new) for each in expression.operands))
    return new if expression == old else expression


def with_counted_time(
    domain: m.Domain, problem: m.Problem, amounts: dict[str, m.Expression]
) -> tuple[m.Domain, m.Problem]:
    """The task with a function in the place of `total-time`, to which each action adds its amount."""
    metric = problem.metric or LEAST_TIME
    if TOTAL_TIME not in fluents(metric.expression):
        return domain, problem
    # No name from a file has a space.
    clock = m.Fluent("time taken")
    actions = {
        name: replace(action, effects=(*action.effects, m.Effect(m.Update("increase", clock, amounts.get(name, 0)))))
        for name, action in domain.actions.items()
    }
    metric = replace(metric, expression=replaced(metric.expression, TOTAL_TIME, clock))
    return (
        replace(domain, actions=actions, functions={**domain.functions, clock.function: ()}),
        replace(problem, values={**problem.values, (clock.function,): 0}, metric=metric),
    )
