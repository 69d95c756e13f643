"""Rewrite what planners for numbers get wrong: `forall` in effects, and values that are undefined or never tested."""

from dataclasses import replace
from itertools import product
from math import prod

from llmp.pddl import model as m
from llmp.pddl.logic import conjoin, fluents, rename
from llmp.pddl.queries import Universe
from llmp.solving.metrics import functions_tested, updates_of

_MAX_COPIES = 20_000
_BEYOND_USE = 10**9


def for_numeric_planners(domain: m.Domain, problem: m.Problem) -> tuple[m.Domain, m.Problem]:
    """A value that some step assigns starts at 0. A plan that leans on that 0 fails its replay on the original."""
    universe, named = Universe(domain, problem), set[str]()

    def choices(parameters: tuple[m.Parameter, ...]) -> list[tuple[str, ...]] | None:
        members = [universe.members(parameter.types) for parameter in parameters]
        return list(product(*members)) if prod(map(len, members)) <= _MAX_COPIES else None

    def copies(effect: m.Effect) -> list[m.Effect]:
        if not effect.parameters or (rows := choices(effect.parameters)) is None:
            return [effect]
        named.update(*rows)
        names, single = [parameter.name for parameter in effect.parameters], replace(effect, parameters=())
        return [rename(single, dict(zip(names, objects, strict=True))) for objects in rows]

    def rewritten(action: m.Action) -> m.Action:
        effects = tuple(each for effect in action.effects for each in copies(effect))
        amounts = [e.change.value for e in effects if isinstance(e.change, m.Update) and e == m.Effect(e.change)]
        # ENHSP forgets a value that no condition reads, even where a cost depends on it.
        kept = [m.Comparison("<", each, _BEYOND_USE) for each in fluents(*amounts) if each.function in forgotten]
        return replace(action, effects=effects, precondition=conjoin([action.precondition, *kept]))

    tested = functions_tested(domain, problem)
    forgotten = {update.fluent.function for update in updates_of(domain)} - tested
    actions = {name: rewritten(action) for name, action in domain.actions.items()}
    assigned = sorted({update.fluent.function for update in updates_of(domain) if update.operator == "assign"})
    zeros = {(name, *objects): 0 for name in assigned for objects in choices(domain.functions[name]) or ()}
    zeros |= {("total-cost",): 0} if "total-cost" in domain.functions else {}
    constants = {name: types for name, types in universe.objects.items() if name in named or name in domain.constants}
    objects = {name: types for name, types in problem.objects.items() if name not in constants}
    return (
        replace(domain, actions=actions, constants=constants),
        replace(problem, objects=objects, values={**zeros, **problem.values}),
    )
