"""Say why a problem has no plan: first by analysis, and where that shows nothing, by trying smaller problems."""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from llmp.errors import UnavailableError
from llmp.pddl.analysis.causes import mirror
from llmp.pddl.analysis.faults import proven_reasons
from llmp.pddl.analysis.formulas import literals
from llmp.pddl.analysis.invariants import Census, take_census
from llmp.pddl.analysis.reachability import changing_predicates
from llmp.pddl.analysis.reasons import Reason
from llmp.pddl.logic import conjuncts
from llmp.pddl.model import And, Domain, Fact, Formula, Problem
from llmp.solving.solver import solve

__all__ = ["Reason", "why_unsolvable"]

T = TypeVar("T")


def why_unsolvable(domain: Domain, problem: Problem, *, seconds: float = 5) -> list[Reason]:
    """The reasons, for a problem already proven unsolvable. More time only makes them sharper."""
    deadline = time.monotonic() + seconds
    if domain.durative_actions:
        from llmp.solving.timed.reach import with_ends_apart

        # What a step needs in its middle or at its end is a cause too.
        return proven_reasons(with_ends_apart(domain, problem), problem, (), deadline)
    censuses = take_census(domain, problem, deadline - seconds * 0.8)
    if reasons := proven_reasons(domain, problem, censuses, deadline - seconds * 0.2):
        return reasons

    def gets(status: str, variant: Problem) -> bool:
        left = deadline - time.monotonic()
        try:
            return left > 0.05 and solve(domain, variant, timeout=left / 2, quality="fast").status == status
        except UnavailableError:
            return False

    def fail(goals: Sequence[Formula]) -> bool:
        return gets("unsolvable", replace(problem, goal=And(tuple(goals)), metric=None))

    # Unless the problem has no plan even without its constraints, they are to blame.
    rules = (*domain.constraints, *problem.constraints)
    domain, problem = replace(domain, constraints=()), replace(problem, constraints=(), metric=None)
    if rules and not gets("unsolvable", problem):
        # Rules that clash among themselves are the plainest reason, and the quickest to test.
        problem = replace(problem, constraints=rules)
        goals = [] if fail(()) else conjuncts(problem.goal)
        aimed = replace(problem, goal=And(tuple(goals)))
        rules = _shrink(rules, lambda some: gets("unsolvable", replace(aimed, constraints=tuple(some))), deadline)
        problem = replace(problem, constraints=rules)
        needed = _shrink(goals, fail, deadline)
        return [Reason(kind="constraints", goals=needed, rules=rules, certain=time.monotonic() < deadline - 0.2)]

    def mends(facts: Sequence[Fact]) -> bool:
        return gets("solved", replace(problem, facts=problem.facts.union(facts), metric=None))

    suspects = _suspects(domain, problem, censuses)
    facts = _shrink(suspects, mends, deadline) if suspects and mends(suspects) else ()
    goals = list(dict.fromkeys(conjuncts(problem.goal)))
    core = _shrink(goals, fail, deadline)
    return [Reason(kind="conflict", goals=core, facts=facts, certain=not facts)]


def _suspects(domain: Domain, problem: Problem, censuses: Sequence[Census]) -> list[Fact]:
    """Facts whose absence looks like a slip: the way back along a link, and a flag for an object that has no state."""
    changing = changing_predicates(domain, problem)
    links = [fact for fact in problem.facts if fact[0] not in changing and mirror(fact) != fact]
    two_way = Counter((fact[0], mirror(fact) in problem.facts) for fact in links)
    suspects = {mirror(fact) for fact in links if two_way[fact[0], True] >= two_way[fact[0], False]}
    stated = {fact[0] for fact in problem.facts}
    for census in censuses:
        for key in census.empty_keys() if len(census.members) == 1 else ():
            patterns = census.invariant.patterns(key, domain)
            suspects.update([fact for fact in patterns if fact[1:] == key and fact[0] in stated][:1])
    return sorted(suspects - problem.facts - {(g.predicate, *g.terms) for g, _ in literals([problem.goal])})


def _shrink(items: Sequence[T], enough: Callable[[Sequence[T]], bool], deadline: float) -> tuple[T, ...]:
    """Drop ever smaller runs of items while the rest are still enough. The whole is known to be."""
    kept, size = list(items), len(items)
    while size > 1:
        size, start = (size + 1) // 2, 0
        while start < len(kept) and time.monotonic() < deadline:
            rest = kept[:start] + kept[start + size :]
            if rest and enough(rest):
                kept = rest
            else:
                start += size
    return tuple(kept)
