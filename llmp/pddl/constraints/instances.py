"""The instances of a quantified rule, and the steps that a limit counts."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import product
from math import prod
from typing import TypeVar

from llmp.errors import InputError
from llmp.pddl import model as m
from llmp.pddl.logic import Binding, ground, substitute
from llmp.pddl.queries import Universe

MAX_INSTANCES = 200_000

Rule = TypeVar("Rule", bound=m.PlanRule)


def bindings(parameters: Sequence[m.Parameter], universe: Universe) -> Iterator[Binding]:
    choices = [universe.members(parameter.types) for parameter in parameters]
    if prod(map(len, choices)) > MAX_INSTANCES:
        names = " ".join(parameter.name for parameter in parameters)
        raise InputError(f"a constraint for all ({names}) has more instances than the limit of {MAX_INSTANCES:,}")
    for objects in product(*choices):
        yield {parameter.name: name for parameter, name in zip(parameters, objects, strict=True)}


def bound(rule: Rule, binding: Binding) -> Rule:
    """The rule with some of its variables replaced, and no longer quantified over those."""
    parameters = tuple(parameter for parameter in rule.parameters if parameter.name not in binding)
    if isinstance(rule, m.StepLimit):
        patterns = tuple(m.Atom(each.predicate, ground("", each.terms, binding)[1:]) for each in rule.patterns)
        return replace(rule, patterns=patterns, parameters=parameters)
    assert isinstance(rule, m.Constraint)
    return replace(rule, conditions=tuple(substitute(each, binding) for each in rule.conditions), parameters=parameters)


def instances(rule: m.PlanRule, universe: Universe) -> list[m.PlanRule]:
    """Rules without parameters that together say the same. Where the quantifier can move inside, there is one."""
    if not rule.parameters:
        return [rule]
    if isinstance(rule, m.Constraint) and rule.operator in ("always", "at end", "hold-during", "hold-after"):
        return [replace(rule, conditions=(m.Forall(rule.parameters, rule.conditions[0]),), parameters=())]
    return [bound(rule, binding) for binding in bindings(rule.parameters, universe)]


class Taken:
    """The steps taken so far, filed by each of their objects."""

    def __init__(self, steps: Iterable[m.PlanStep]) -> None:
        self._filed: dict[tuple[str, int, str], list[tuple[int, m.PlanStep]]] = {}
        for position, step in enumerate(steps):
            for at, name in enumerate((step.action, *step.args)):
                self._filed.setdefault((step.action, at, name), []).append((position, step))

    def counted_by(self, limit: m.StepLimit) -> list[int]:
        """The positions of the steps that match, in order."""
        found = set()
        for pattern in limit.patterns:
            named = [(at, term) for at, term in enumerate((pattern.predicate, *pattern.terms)) if term[0] != "?"]
            candidates = min((self._filed.get((pattern.predicate, *key), []) for key in named), key=len)
            found |= {position for position, step in candidates if _matches(pattern, step)}
        return sorted(found)


def _matches(pattern: m.Atom, step: m.PlanStep) -> bool:
    seen: dict[str, str] = {}
    pairs = zip(pattern.terms, step.args, strict=True)
    return all((seen.setdefault(term, name) if term[0] == "?" else term) == name for term, name in pairs)
