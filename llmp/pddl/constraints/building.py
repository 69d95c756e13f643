"""Parts for rules that PDDL has no single word for."""

from collections.abc import Sequence
from itertools import combinations, permutations
from math import comb

from llmp.errors import InputError
from llmp.pddl import model as m
from llmp.pddl.constraints.instances import MAX_INSTANCES
from llmp.pddl.logic import conjoin, substitute
from llmp.pddl.queries import Universe


def steps_with(domain: m.Domain, problem: m.Problem, action: str, things: Sequence[str] = ()) -> tuple[m.Atom, ...]:
    """Patterns for the steps of the action that have all the things, in any places that suit their types."""
    universe = Universe(domain, problem)
    parameters = (domain.actions.get(action) or domain.durative_actions[action]).parameters
    patterns = []
    for places in permutations(parameters, len(things)):
        pairs = list(zip(places, things, strict=True))
        if all(thing in universe.members(place.types) for place, thing in pairs):
            given = dict(pairs)
            patterns.append(m.Atom(action, tuple(given.get(each, each.name) for each in parameters)))
    return tuple(dict.fromkeys(patterns))


def at_most(most: int, parameters: Sequence[m.Parameter], formula: m.Formula) -> m.Formula:
    """The formula holds for at most so many bindings of the parameters."""
    copies = [{each.name: f"{each.name}__{copy}" for each in parameters} for copy in range(most + 1)]
    parts = [substitute(formula, copy) for copy in copies]
    for first, second in combinations(copies, 2):
        parts.append(m.Not(conjoin(m.Atom("=", (first[name], second[name])) for name in first)))
    variables = tuple(m.Parameter(copy[each.name], each.types) for copy in copies for each in parameters)
    return m.Not(m.Exists(variables, conjoin(parts)) if variables else conjoin(parts))


def at_most_of(most: int, formulas: Sequence[m.Formula]) -> m.Formula:
    """At most so many of the formulas hold."""
    if comb(len(formulas), most + 1) > MAX_INSTANCES:
        raise InputError(f"at most {most} of {len(formulas)} has more cases than the limit of {MAX_INSTANCES:,}")
    return conjoin(m.Not(conjoin(group)) for group in combinations(formulas, most + 1))
