"""Whether facts of one group that hold together are really alternatives, and not separate things of one kind."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from llmp.pddl.analysis.invariants import Invariant
from llmp.pddl.analysis.reachability import Rule
from llmp.pddl.model import Atom, Fact


def are_alternatives(facts: Sequence[Fact], invariant: Invariant, rules: Sequence[Rule]) -> bool:
    """Actions must be able to turn one into the other. A link and its way back are one fact, said twice."""
    passes = list(_passes(invariant, rules))
    return any(
        sorted(first) != sorted(second) and (_can_become(first, second, passes) or _can_become(second, first, passes))
        for first, second in combinations(facts, 2)
    )


def _passes(invariant: Invariant, rules: Sequence[Rule]) -> Iterator[tuple[Atom, Atom]]:
    """Each atom that an action takes from a group, with the one that it puts there instead."""
    for rule in rules:
        for taken in (atom for atom in rule.deletes if atom in rule.atoms):
            key = invariant.key(taken.predicate, taken.terms)
            given = [atom for atom in rule.adds if key is not None and invariant.key(atom.predicate, atom.terms) == key]
            yield from ((taken, atom) for atom in given)


def _can_become(fact: Fact, other: Fact, passes: Sequence[tuple[Atom, Atom]]) -> bool:
    """Follows the fact's objects through the actions. `?` stands where an action is free to choose."""
    seen, pending = {fact}, [fact]
    while pending:
        current = pending.pop()
        for taken, given in passes:
            if taken.predicate != current[0]:
                continue
            known = dict(zip(taken.terms, current[1:], strict=True))
            after = (given.predicate, *(known.get(term, "?") if term[0] == "?" else term for term in given.terms))
            if all(ours in ("?", theirs) for ours, theirs in zip(after, other, strict=False)):
                return True
            if after not in seen:
                seen.add(after)
                pending.append(after)
    return False
