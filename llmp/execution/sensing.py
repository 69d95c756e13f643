"""From a sensor's report to what it shows, and to what that changes in the run's beliefs."""

import math
import numbers
import time
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any

from llmp.errors import InputError
from llmp.execution.knowledge import Knowledge
from llmp.execution.naming import ANY, Names
from llmp.execution.tools import action_key
from llmp.pddl.analysis.invariants import Invariant, take_census
from llmp.pddl.evaluation import Changes
from llmp.pddl.model import Fact, Number
from llmp.pddl.tokens import simplest, suggestion

_CENSUS_SECONDS = 2

_Group = tuple[int, tuple[str, ...]]


@dataclass
class Sighting:
    """One report. `absent` holds patterns: what matches one and is not in `true` is false."""

    exclusions: "Exclusions"
    true: set[Fact] = field(default_factory=set)
    false: set[Fact] = field(default_factory=set)
    absent: list[Fact] = field(default_factory=list)
    values: dict[Fact, Number] = field(default_factory=dict)
    objects: dict[str, tuple[str, str]] = field(default_factory=dict)
    goal: list[tuple[Fact, bool]] | None = None
    clock: Number | None = None

    @cached_property
    def _taken(self) -> set[_Group]:
        return {group for fact in self.true for group in self.exclusions.groups(fact)}

    def shows(self, fact: Fact) -> bool | None:
        """Whether the fact holds, or None if the report does not tell."""
        if fact in self.true:
            return True
        if fact in self.false or any(_matches(pattern, fact) for pattern in self.absent):
            return False
        return None if self._taken.isdisjoint(self.exclusions.groups(fact)) else False

    def news(self, knowledge: Knowledge, unsettled: Collection[Fact]) -> Changes:
        """Where the report differs from the beliefs. `unsettled` facts belong to steps under way, and are left be."""
        believed, groups = knowledge.now.facts, self.exclusions.groups
        busy = {group for fact in unsettled for group in groups(fact)}
        added = {f for f in self.true if f not in believed and f not in unsettled and busy.isdisjoint(groups(f))}
        predicates = {pattern[0] for pattern in self.absent}.union(*map(self.exclusions.rivals, added))
        suspects = self.false.union(*(knowledge.by_predicate[predicate] for predicate in predicates))
        deleted = {f for f in suspects - self.true if f in believed and f not in unsettled and self.shows(f) is False}
        values = {key: value for key, value in self.values.items() if key not in unsettled}
        return knowledge.flips(Changes(frozenset(added), frozenset(deleted), values))


class Exclusions:
    """Groups of facts of which one holds at a time, so that a mug seen in the hall is no longer in the kitchen."""

    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge = knowledge
        task = knowledge.task
        censuses = take_census(task.domain, task.scene.problem, time.monotonic() + _CENSUS_SECONDS)
        self._invariants: dict[str, list[tuple[int, Invariant]]] = {}
        for number, census in enumerate(censuses):
            for predicate in () if census.crowded else census.invariant.predicates:
                self._invariants.setdefault(predicate, []).append((number, census.invariant))

    def groups(self, fact: Fact) -> list[_Group]:
        members, found = self._knowledge.now.universe.members, []
        for number, invariant in self._invariants.get(fact[0], ()):
            key = invariant.key(fact[0], fact[1:]) or ()
            if all(name in members(types) for name, types in zip(key, invariant.types, strict=True)):
                found.append((number, key))
        return found

    def rivals(self, fact: Fact) -> set[str]:
        return {name for _, invariant in self._invariants.get(fact[0], ()) for name in invariant.predicates}


class Interpreter:
    """Raises InputError for a report that does not fit the domain."""

    def __init__(self, knowledge: Knowledge, sees_all: Sequence[str]) -> None:
        self._knowledge, self._exclusions = knowledge, Exclusions(knowledge)
        domain = knowledge.task.domain
        self._derived = {axiom.predicate for axiom in domain.axioms}
        hidden = self._derived | knowledge.task.bookkeeping_predicates
        visible = {action_key(name): name for name in domain.predicates if name not in hidden}
        self._absent: list[Fact] = []
        for name in sees_all:
            if (predicate := visible.get(action_key(str(name)))) is None:
                near = suggestion(str(name), visible.values())
                raise InputError(f"The sensor names '{name}', which is no predicate that it can report{near}")
            self._absent.append((predicate, *[ANY] * len(domain.predicates[predicate])))

    def read(self, report: Any) -> Sighting:
        if not isinstance(report, Iterable) or isinstance(report, str | bytes):
            raise InputError(f"it returned {report!r:.80}, not a list of facts or a dict of facts and their values")
        entries = list(report.items()) if isinstance(report, Mapping) else [(fact, True) for fact in report]
        names, seen = Names(self._knowledge, may_add=True), Sighting(self._exclusions, absent=list(self._absent))
        entries = [(given, value) for given, value in entries if not (value is True and names.declares(given))]
        for given, value in entries:
            if given == "goal":
                seen.goal = names.goal(value)
            elif given == "now":
                seen.clock = _number(given, value)
            else:
                self._take(seen, names, given, value)
        if both := seen.true & seen.false:
            raise InputError(f"it reports {min(both)} as both true and false")
        seen.objects = names.new
        return seen

    def _take(self, seen: Sighting, names: Names, given: Any, value: Any) -> None:
        functions = self._knowledge.task.domain.functions
        head = str(given).strip("( )").split(" ")[0] if not isinstance(given, tuple | list) or not given else given[0]
        if action_key(str(head)) in map(action_key, functions):
            key = names.fact(given, functions)
            if key is None or ANY in key:
                raise InputError(f"{given!r}: a value needs its objects to be named")
            seen.values[key] = _number(given, value)
            return
        if value not in (True, False):
            raise InputError(f"{given!r} is given {value!r:.80}, not True or False")
        if (fact := names.fact(given, adds=bool(value))) is None:
            return
        if fact[0] in self._derived:
            raise InputError(f"{given!r}: '{fact[0]}' is derived; report the facts that it follows from")
        if ANY not in fact:
            (seen.true if value else seen.false).add(fact)
        elif value:
            raise InputError(f"{given!r}: None stands for any object only in a fact that is False")
        else:
            seen.absent.append(fact)


def _matches(pattern: Fact, fact: Fact) -> bool:
    return pattern[0] == fact[0] and all(slot in (ANY, name) for slot, name in zip(pattern, fact, strict=True))


def _number(given: Any, value: Any) -> Number:
    if isinstance(value, bool) or not isinstance(value, numbers.Real) or not math.isfinite(value):
        raise InputError(f"{given!r} is given {value!r:.80}, not a number")
    return simplest(Fraction(str(value)))
