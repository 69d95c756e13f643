"""Goals that can each be met, but provably not at the same time."""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence

from llmp.pddl.analysis.invariants import Census, at_most_one
from llmp.pddl.analysis.reachability import Reachability
from llmp.pddl.analysis.reasons import Reason
from llmp.pddl.logic import conjuncts
from llmp.pddl.model import Atom, Not, Problem


def exclusive_goals(
    problem: Problem, censuses: Sequence[Census], reachable: Reachability, deadline: float
) -> Iterator[Reason]:
    goals = dict.fromkeys(conjuncts(problem.goal))
    atoms = [goal for goal in goals if isinstance(goal, Atom)]
    yield from (Reason(kind="exclusive", goals=(atom, Not(atom))) for atom in atoms if Not(atom) in goals)
    reported = set()
    for census in censuses:
        groups = defaultdict(list)
        for atom in atoms:
            if (key := census.invariant.key(atom.predicate, atom.terms)) is not None:
                groups[key].append(atom)
        for key, group in groups.items():
            pair = tuple(group[:2])
            if len(pair) < 2 or pair in reported or time.monotonic() > deadline:
                continue
            if at_most_one(census.invariant, key, problem, reachable):
                reported.add(pair)
                yield Reason(kind="exclusive", goals=pair)
