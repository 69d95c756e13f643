"""Trace an unreachable goal to what the initial state lacks.

A remedy is one kind of change to the initial state that no action could make instead: a fact that nothing adds, a
place for a thing that is nowhere, or the end of a fact that blocks for ever. The remedies that make the goal
reachable are ranked, and the best is narrowed down to the facts that matter.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice, product
from math import prod

from llmp.pddl.analysis.formulas import literals
from llmp.pddl.analysis.invariants import Census
from llmp.pddl.analysis.reachability import OutOfTimeError, Reachability, ground
from llmp.pddl.analysis.reasons import Reason
from llmp.pddl.logic import conjuncts, walk
from llmp.pddl.model import Atom, Domain, Fact, Formula, Problem

_MOST_FACTS = 20_000
_MOST_GROUPS = 200
_MOST_REASONS = 4


@dataclass(eq=False)
class _Remedy:
    """`facts` are in order of likelihood. `groups` gives the empty group that each fills, as patterns."""

    facts: list[Fact]
    retracts: bool = False
    wholly_absent: bool = False
    groups: dict[Fact, list[Fact]] = field(default_factory=dict)


_Change = tuple[_Remedy, Fact]


def matches(pattern: Fact, fact: Fact) -> bool:
    return all(wanted == term or wanted[0] == "?" for wanted, term in zip(pattern, fact, strict=False))


def mirror(fact: Fact) -> Fact:
    """The same link in the other direction."""
    return (*fact[:-2], fact[-1], fact[-2]) if len(fact) > 2 else fact


class Causes:
    """Every statement made is true. What time allows is only how close to the root it gets."""

    def __init__(
        self, domain: Domain, problem: Problem, censuses: Sequence[Census], reachable: Reachability, deadline: float
    ) -> None:
        self._domain, self._problem, self._censuses = domain, problem, censuses
        self._reachable, self._deadline = reachable, deadline
        self._uses = {rule: list(literals(rule.atoms + rule.others)) for rule in reachable.rules}
        self._added = {atom.predicate for rule in reachable.rules for atom in rule.adds}
        self._added |= {each.fact[0] for each in problem.timed_literals}

    def reasons(self) -> list[Reason]:
        """A few reasons, which leave out further goals that fail for the same cause."""
        goals = [
            goal for goal in dict.fromkeys(conjuncts(self._problem.goal)) if not self._reachable.possible(goal, {})
        ]
        found: list[Reason] = []
        blamed: list[_Change] = []
        while goals and len(found) < _MOST_REASONS:
            goal, before = goals.pop(0), len(found)
            try:
                found += self._explain(goal, blamed)
                mended = self._world(blamed) if goals and blamed else self._reachable
                goals = [each for each in goals if not mended.possible(each, {})]
            except OutOfTimeError:
                goals = []
            if len(found) == before and not any(goal in reason.goals for reason in found):
                found.append(Reason(kind="unreachable", goals=(goal,)))
        return found

    def _explain(self, goal: Formula, blamed: list[_Change]) -> Iterator[Reason]:
        """Adds to `blamed` every change that the reasons stand for."""
        if isinstance(goal, Atom) and goal.predicate not in self._added:
            return
        remedies = self._remedies(goal)
        absent = [each for each in remedies if each.wholly_absent and self._helps(goal, _changes([each]))]
        chosen = self._best_single(goal, [each for each in remedies if not each.wholly_absent])
        if not absent and not chosen and len(remedies) > 1 and self._helps(goal, _changes(remedies)):
            chosen = self._fewest(goal, _changes(remedies))
        reasons = []
        for remedy, fact in chosen:
            reason = self._reason(goal, remedy, fact, [change for change in chosen if change[1] != fact])
            # A predicate that is wholly absent is a likelier cause than a guess.
            if reason not in reasons and (reason.certain or not absent or mirror(fact) in self._problem.facts):
                patterns = (fact, *reason.facts)
                blamed += [(remedy, each) for each in remedy.facts if any(matches(p, each) for p in patterns)]
                reasons.append(reason)
                yield reason
        if absent and not reasons:
            blamed += _changes(absent)
            yield self._missing(goal, [self._pattern(each.facts[0], ()) for each in absent])

    def _best_single(self, goal: Formula, remedies: list[_Remedy]) -> list[_Change]:
        """The fewest changes of one kind that help. A thing that is nowhere is the likeliest fault of all."""
        options = []
        with suppress(OutOfTimeError):
            for remedy in remedies:
                if self._helps(goal, _changes([remedy])):
                    options.append(self._fewest(goal, _changes([remedy])))
                    if remedy.groups:
                        break
        return min(options, key=len, default=[])

    def _reason(self, goal: Formula, remedy: _Remedy, fact: Fact, others: list[_Change]) -> Reason:
        if remedy.retracts:
            actions = self._needing([fact], positive=False)
            return Reason(kind="blocked" if actions else "unreachable", goals=(goal,), facts=(fact,), actions=actions)
        if remedy.groups:
            itself = ground(goal, {}) if isinstance(goal, Atom) else None
            group = [pattern for pattern in remedy.groups[fact] if pattern != itself] or [fact]
            certain = self._is_needed(goal, group, remedy, others)
            return Reason(kind="missing", goals=(goal,), facts=tuple(group), certain=certain)
        if remedy.wholly_absent:
            return self._missing(goal, [self._pattern(fact, ())])
        for pattern in (fact, *(self._pattern(fact, (index,)) for index in range(1, len(fact)) if len(fact) > 2)):
            stated = any(matches(pattern, each) for each in self._problem.facts)
            if not stated and self._is_needed(goal, [pattern], remedy, others):
                return self._missing(goal, [pattern])
        return self._missing(goal, [fact], certain=False)

    def _is_needed(self, goal: Formula, patterns: list[Fact], remedy: _Remedy, others: list[_Change]) -> bool:
        """Whether the goal stays out of reach without such a fact, whatever else of the remedy is assumed."""
        rest = [(remedy, fact) for fact in remedy.facts if not any(matches(each, fact) for each in patterns)]
        with suppress(OutOfTimeError):
            return not self._helps(goal, others + rest)
        return False

    def _missing(self, goal: Formula, patterns: list[Fact], *, certain: bool = True) -> Reason:
        actions = self._needing(patterns, positive=True)
        return Reason(kind="missing", goals=(goal,), facts=tuple(patterns), actions=actions, certain=certain)

    def _needing(self, patterns: list[Fact], *, positive: bool) -> tuple[str, ...]:
        wanted = {(pattern[0], positive) for pattern in patterns}
        rules = [rule for rule, uses in self._uses.items() if any((a.predicate, sign) in wanted for a, sign in uses)]
        return tuple(dict.fromkeys(rule.name for rule in rules))

    def _pattern(self, fact: Fact, kept: tuple[int, ...]) -> Fact:
        parameters = enumerate(self._domain.predicates[fact[0]], 1)
        return (fact[0], *(fact[index] if index in kept else "?" + p.types[0] for index, p in parameters))

    def _world(self, changes: Iterable[_Change], until: Formula | None = None) -> Reachability:
        world = Reachability(self._domain, self._problem, self._deadline)
        _apply(world, list(changes), until)
        return world

    def _helps(self, goal: Formula, changes: Iterable[_Change]) -> bool:
        return self._world(changes, goal).possible(goal, {})

    def _fewest(self, goal: Formula, changes: list[_Change]) -> list[_Change]:
        """A set from which none can be dropped. Each pass makes changes until one tips it, and keeps that one."""
        kept: list[_Change] = []
        while not (world := self._world(kept, goal)).possible(goal, {}):
            for change in changes:
                _apply(world, [change], goal)
                if world.possible(goal, {}):
                    kept.append(change)
                    break
        return kept[::-1]

    def _remedies(self, goal: Formula) -> list[_Remedy]:
        relevant = self._relevant(goal)
        named = {term for part, _ in walk(goal) if isinstance(part, Atom) for term in part.terms}
        stated = self._problem.facts
        near = named | {term for fact in stated if named.intersection(fact[1:]) for term in fact[1:]}

        def likeliest(facts: Iterable[Fact]) -> list[Fact]:
            unknown = [fact for fact in islice(facts, _MOST_FACTS) if fact not in self._reachable.facts]
            return sorted(unknown, key=lambda fact: _unlikelihood(fact, stated, named, near))

        groups = dict(islice(self._placings({name for name, positive in relevant if positive}, near), _MOST_FACTS))
        # Assuming the goal itself would explain nothing, and neither would a thing in two places.
        placings = [fact for fact in likeliest(groups) if Atom(fact[0], fact[1:]) != goal and self._has_room(fact)]
        remedies = [_Remedy(placings, groups=groups)]
        present, reflexive = {fact[0] for fact in stated}, {fact[0] for fact in stated if _repeats(fact)}
        for name, positive in sorted(relevant):
            if not positive:
                remedies.append(_Remedy(sorted(f for f in self._reachable.lasting if f[0] == name), retracts=True))
            elif name not in self._added:
                facts = likeliest(self._instances((name, *"?" * len(self._domain.predicates[name])), first=near))
                # Linking an object to itself mends many things, and is hardly ever what was meant.
                if name in present and name not in reflexive:
                    facts = [fact for fact in facts if not _repeats(fact)]
                remedies.append(_Remedy([f for f in facts if self._has_room(f)], wholly_absent=name not in present))
        return [remedy for remedy in remedies if remedy.facts]

    def _placings(self, predicates: set[str], near: set[str]) -> Iterator[tuple[Fact, list[Fact]]]:
        """Each fact that would fill an empty group, with the group's patterns."""
        for census in self._censuses:
            keys = sorted(islice(census.empty_keys(), _MOST_FACTS), key=near.isdisjoint)
            for key in keys[:_MOST_GROUPS]:
                patterns = [each for each in census.invariant.patterns(key, self._domain) if self._instances(each, 1)]
                for pattern in patterns:
                    if pattern[0] in predicates:
                        yield from ((fact, patterns) for fact in self._instances(pattern))

    def _relevant(self, goal: Formula) -> set[tuple[str, bool]]:
        """The predicates, true or false, on which the goal depends."""
        relevant = {(atom.predicate, sign) for atom, sign in literals([goal])}
        size = 0
        while size < len(relevant):
            size = len(relevant)
            for rule, uses in self._uses.items():
                changes = [(a.predicate, True) for a in rule.adds] + [(a.predicate, False) for a in rule.deletes]
                if relevant.intersection(changes):
                    relevant.update((atom.predicate, sign) for atom, sign in uses)
        return relevant

    def _instances(self, pattern: Fact, most: int = _MOST_FACTS, first: Collection[str] = ()) -> list[Fact]:
        """The well-typed facts that match. If there are too many, those about the `first` objects are kept."""
        choices = []
        for term, parameter in zip(pattern[1:], self._domain.predicates[pattern[0]], strict=True):
            members = self._reachable.members(parameter.types)
            if term[0] != "?":
                choices.append([term] * (term in members))
            else:
                preferred = [name for name in sorted(first) if name in members]
                choices.append(list(dict.fromkeys([*preferred, *islice(members, most)])))
        while prod(map(len, choices)) > most:
            longest = max(choices, key=len)
            del longest[len(longest) * 3 // 4 :]
        return [(pattern[0], *objects) for objects in product(*choices)]

    def _has_room(self, fact: Fact) -> bool:
        """Whether one of the fact's groups is still empty, if it is in any."""
        keys = [(census, census.invariant.key(fact[0], fact[1:])) for census in self._censuses]
        taken = [key in census.groups for census, key in keys if key is not None]
        return not taken or not all(taken)


def _unlikelihood(fact: Fact, stated: frozenset[Fact], named: set[str], near: set[str]) -> tuple[object, ...]:
    """The way back along a one-way link comes first, then facts about the goal's objects and their neighbours."""
    terms = set(fact[1:])
    return _repeats(fact), mirror(fact) not in stated, len(terms - near), len(terms - named), fact


def _repeats(fact: Fact) -> bool:
    return len(set(fact[1:])) < len(fact) - 1


def _changes(remedies: Iterable[_Remedy]) -> list[_Change]:
    return [(remedy, fact) for remedy in remedies for fact in remedy.facts]


def _apply(world: Reachability, changes: list[_Change], until: Formula | None) -> None:
    world.lasting.difference_update(fact for remedy, fact in changes if remedy.retracts)
    world.assume((fact for remedy, fact in changes if not remedy.retracts), until=until)
