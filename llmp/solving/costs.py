"""Put action costs in the one shape that every planner reads: whole numbers added to `(total-cost)`."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from math import lcm

from llmp.pddl.logic import conjoin, ground
from llmp.pddl.model import TRUE, Atom, Domain, Effect, Fluent, Metric, Number, PlanStep, Problem, Update
from llmp.solving.features import Profile, updated_function

TOTAL_COST = Fluent("total-cost")

# Larger costs are rounded, as a few dozen of them would overflow a planner's sums.
_LARGEST_COST = 10**7

LARGEST_PATH_COST = 2**29 - 1
"""Fast Downward, and what is built on it, keeps a path's cost in 30 bits with a sign, and wraps around silently."""


def plain_costs(domain: Domain, problem: Problem, profile: Profile) -> tuple[Domain, Problem, bool]:
    """An equivalent task, and whether its best plans are still those of the original."""
    if domain.durative_actions:
        return domain, problem, True
    domain, problem = _require_defined_costs(domain, problem, profile)
    expression = problem.metric.expression if problem.metric else None
    kept = expression.function if profile.ranking == "costs" and isinstance(expression, Fluent) else None
    charges = {
        name: effect.change.value
        for name, action in domain.actions.items()
        for effect in action.effects
        if isinstance(effect.change, Update) and effect.change.fluent.function == kept
    }
    tables = {charge.function for charge in charges.values() if isinstance(charge, Fluent)}
    amounts = [charge for charge in charges.values() if isinstance(charge, int | Fraction)]
    amounts += [value for fact, value in problem.values.items() if fact[0] in tables]
    # A table of costs may also be read by a numeric condition, so there it has to stay as it is.
    numeric = "numeric-fluents" in profile.features
    scale: Number = 1 if numeric else lcm(*(amount.denominator for amount in amounts))
    exact = numeric or max(amounts, default=0) * scale <= _LARGEST_COST
    if not exact:
        scale = Fraction(10_000) / max(amounts)

    def scaled(amount: Number) -> Number:
        return amount if numeric else round(amount * scale)

    clash = "total-cost" in domain.functions and "total-cost" not in profile.counters and kept is not None
    if clash:
        charges, kept, exact = {}, None, False
    actions = {}
    for name, action in domain.actions.items():
        effects = [effect for effect in action.effects if updated_function(effect) not in profile.counters]
        if name in charges:
            charge = charges[name]
            amount = scaled(charge) if isinstance(charge, int | Fraction) else charge
            effects.append(Effect(Update("increase", TOTAL_COST, amount)))
        actions[name] = replace(action, effects=tuple(effects))
    functions = {
        name: parameters
        for name, parameters in domain.functions.items()
        if name not in profile.counters and (numeric or name in tables)
    }
    values = {fact: scaled(value) for fact, value in problem.values.items() if fact[0] in functions}
    if kept:
        functions["total-cost"], values["total-cost",] = (), 0
    return (
        replace(domain, actions=actions, functions=functions),
        replace(problem, values=values, metric=Metric("minimize", TOTAL_COST) if kept else None),
        exact and profile.ranking != "other",
    )


def path_cost(domain: Domain, problem: Problem, steps: Sequence[PlanStep], spare_steps: int) -> Number:
    """What the steps of a task with plain costs add up to, with so many more of the dearest kind."""
    if problem.metric is None:
        return len(steps) + spare_steps
    charges = {
        name: effect.change.value
        for name, action in domain.actions.items()
        for effect in action.effects
        if isinstance(effect.change, Update)
    }
    fixed = [charge for charge in charges.values() if isinstance(charge, int | Fraction)]
    total = spare_steps * max([*fixed, *problem.values.values()])
    for step in steps:
        charge = charges.get(step.action, 0)
        if isinstance(charge, Fluent):
            binding = dict(zip((each.name for each in domain.actions[step.action].parameters), step.args, strict=True))
            total += problem.values[ground(charge.function, charge.terms, binding)]
        elif isinstance(charge, int | Fraction):
            total += charge
    return total


def _require_defined_costs(domain: Domain, problem: Problem, profile: Profile) -> tuple[Domain, Problem]:
    """An action whose cost has no value cannot apply. Say so in its precondition, as the cost may be dropped."""
    actions, predicates = dict(domain.actions), dict(domain.predicates)
    for name, action in domain.actions.items():
        for effect in action.effects:
            table = effect.change.value if isinstance(effect.change, Update) else None
            always = effect.condition == TRUE and not effect.parameters
            if always and isinstance(table, Fluent) and updated_function(effect) in profile.counters:
                # No name from a file has a space.
                defined = Atom(f"defined {table.function}", table.terms)
                predicates[defined.predicate] = domain.functions[table.function]
                actions[name] = replace(action, precondition=conjoin((actions[name].precondition, defined)))
    facts = {(f"defined {fact[0]}", *fact[1:]) for fact in problem.values if f"defined {fact[0]}" in predicates}
    return replace(domain, actions=actions, predicates=predicates), replace(problem, facts=problem.facts | facts)
