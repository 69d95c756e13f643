"""Groups of facts among which actions only pass a token, such as the places that a parcel can be in.

Groups are guessed from the action schemas, after Helmert's invariant synthesis. That is enough for a warning;
`at_most_one` proves the claim for one group on the ground steps.
"""

import time
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, product

from llmp.pddl.analysis.reachability import Reachability, Rule, ground, rules_of
from llmp.pddl.model import Atom, Domain, Fact, Problem
from llmp.pddl.queries import Universe

Key = tuple[str, ...]

_MOST_CANDIDATES = 3000


@dataclass(frozen=True)
class Invariant:
    """One group for each choice of objects of `types`. A part is a predicate and where those objects stand in it."""

    parts: frozenset[tuple[str, tuple[int, ...]]]
    types: tuple[tuple[str, ...], ...]

    @property
    def predicates(self) -> set[str]:
        return {name for name, _ in self.parts}

    def key(self, predicate: str, terms: Sequence[str]) -> Key | None:
        """Which group an atom belongs to."""
        for name, positions in self.parts:
            if name == predicate:
                return tuple([terms[position] for position in positions])
        return None

    def patterns(self, key: Key, domain: Domain) -> list[Fact]:
        """The group's facts, with `?type` where any object may stand."""
        patterns = []
        for name, positions in sorted(self.parts):
            fixed = dict(zip(positions, key, strict=True))
            terms = (fixed.get(index, "?" + p.types[0]) for index, p in enumerate(domain.predicates[name]))
            patterns.append((name, *terms))
        return patterns


@dataclass(frozen=True)
class Census:
    """An invariant's groups, with the facts that the initial state has of each. Empty groups are left out."""

    invariant: Invariant
    groups: dict[Key, list[Fact]]
    members: tuple[Sequence[str], ...]

    @property
    def crowded(self) -> list[list[Fact]]:
        return [sorted(facts) for _, facts in sorted(self.groups.items()) if len(facts) > 1]

    def empty_keys(self) -> Iterator[Key]:
        return (key for key in product(*self.members) if key not in self.groups)


def take_census(domain: Domain, problem: Problem, deadline: float) -> list[Census]:
    """The plausible invariants that were found in time, without those that are part of another."""
    if domain.durative_actions or problem.timed_literals:
        return []
    universe = Universe(domain, problem)
    by_predicate = defaultdict(list)
    for fact in problem.facts:
        by_predicate[fact[0]].append(fact)
    censuses = []
    for invariant in _synthesise(domain, universe, deadline):
        members = tuple(map(universe.members, invariant.types))
        groups = defaultdict(list)
        for name, positions in invariant.parts:
            for fact in by_predicate[name]:
                key = tuple([fact[position + 1] for position in positions])
                if all(each in allowed for each, allowed in zip(key, members, strict=True)):
                    groups[key].append(fact)
        censuses.append(Census(invariant, dict(groups), tuple(map(list, members))))
    plausible = [census for census in censuses if _is_plausible(census, censuses)]
    return [each for each in plausible if not any(each.invariant.parts < other.invariant.parts for other in plausible)]


def _is_plausible(census: Census, censuses: list[Census]) -> bool:
    """Whether the domain seems to mean one fact a group, and not several, like the empty squares of a puzzle."""
    crowded = census.crowded
    if len(crowded) * 2 < len(census.groups) or not crowded:
        return True
    # One robot in two rooms is a slip. Two free hands are not, and there a finer invariant tells the hands apart.
    finer = (other.invariant for other in censuses if len(other.members) > len(census.members))
    stated = {fact[0] for fact in crowded[0]}
    explained = any(
        each.predicates <= census.invariant.predicates or stated <= each.predicates
        for each in finer
        if len(each.parts) > 1
    )
    return len(crowded) == 1 and len(crowded[0]) == 2 and not explained


def at_most_one(invariant: Invariant, key: Key, problem: Problem, reachable: Reachability) -> bool:
    """Proves, by induction over the steps, that no reachable state has two facts of the group."""
    predicates = invariant.predicates

    def inside(facts: Iterable[Fact]) -> set[Fact]:
        return {fact for fact in facts if fact[0] in predicates and invariant.key(fact[0], fact[1:]) == key}

    adding = {rule for rule in reachable.rules if any(atom.predicate in predicates for atom in rule.adds)}
    for rule, objects in reachable.steps:
        if rule not in adding:
            continue
        binding = rule.bind(objects)
        if not (added := inside(ground(atom, binding) for atom in rule.adds)):
            continue
        needed = inside(ground(atom, binding) for atom in rule.atoms)
        deleted = inside(ground(atom, binding) for atom in rule.deletes)
        if len(needed) < 2 and (rule.kind != "action" or len(added) > 1 or not needed & (deleted | added)):
            return False
    return len(inside(problem.facts)) <= 1


def _synthesise(domain: Domain, universe: Universe, deadline: float) -> Iterator[Invariant]:
    rules = [rule for rule in rules_of(domain) if rule.kind != "axiom" and rule.adds]
    added = {atom.predicate for rule in rules for atom in rule.adds}
    pending: deque[Invariant] = deque()
    for name in sorted(added):
        parameters = domain.predicates[name]
        for size in {len(parameters), max(len(parameters) - 1, 0), min(len(parameters), 1)}:
            for positions in combinations(range(len(parameters)), size):
                types = tuple(parameters[position].types for position in positions)
                pending.append(Invariant(frozenset({(name, positions)}), types))
    seen = set(pending)
    while pending and time.monotonic() < deadline:
        candidate = pending.popleft()
        refinements = _refinements(candidate, rules, universe)
        if refinements is None:
            yield candidate
        elif len(seen) < _MOST_CANDIDATES:
            fresh = [each for each in refinements if each not in seen]
            pending += fresh
            seen.update(fresh)


def _refinements(candidate: Invariant, rules: list[Rule], universe: Universe) -> list[Invariant] | None:
    """None if every action that adds to a group also takes from it. Otherwise, larger candidates that may."""
    for rule in rules:
        consumed = [atom for atom in rule.deletes if atom in rule.atoms]
        filled: dict[Key, Atom] = {}
        for atom in rule.adds:
            key = candidate.key(atom.predicate, atom.terms)
            if key is None or atom in rule.atoms or not _may_concern(candidate, key, rule, universe):
                continue
            if filled.setdefault(key, atom) != atom:
                return []
            if all(candidate.key(each.predicate, each.terms) != key for each in consumed):
                return [
                    Invariant(candidate.parts | {(each.predicate, tuple(map(each.terms.index, key)))}, candidate.types)
                    for each in consumed
                    if candidate.key(each.predicate, each.terms) is None and set(key) <= set(each.terms)
                ]
    return None


def _may_concern(candidate: Invariant, key: Key, rule: Rule, universe: Universe) -> bool:
    """Whether the key's terms can be objects of the candidate's types."""
    declared = {parameter.name: parameter.types for parameter in rule.parameters}
    for term, types in zip(key, candidate.types, strict=True):
        if term in declared and declared[term] != types:
            objects = universe.members(types).keys()
            if objects and objects.isdisjoint(universe.members(declared[term])):
                return False
    return True
