"""Which steps a rule keeps in order, though neither needs the other."""

from collections.abc import Collection, Sequence

from llmp.pddl.logic import dependencies, fluents, walk
from llmp.pddl.model import Atom, Comparison, Constraint, Domain, Fact, PlanRule


class Watched:
    """The facts that each constraint looks at. Steps that change one constraint's facts must not be swapped."""

    def __init__(self, domain: Domain, constraints: Sequence[PlanRule]) -> None:
        reached = dependencies(domain.axioms)
        self._patterns: dict[str, list[tuple[int, tuple[str, ...]]]] = {}
        for number, rule in enumerate(constraints):
            for condition in rule.conditions if isinstance(rule, Constraint) else ():
                for part, _ in walk(condition):
                    if isinstance(part, Atom):
                        looks = [(part.predicate, part.terms), *((n, ()) for n in reached.get(part.predicate, ()))]
                    elif isinstance(part, Comparison):
                        looks = [(each.function, each.terms) for each in fluents(part.left, part.right)]
                    else:
                        continue
                    for name, terms in looks:
                        self._patterns.setdefault(name, []).append((number, terms))

    def touched_by(self, changed: Collection[Fact]) -> set[Fact]:
        """A stand-in fact for each constraint that looks at one of these, which no domain can have."""
        return {
            ("the rule", str(number))
            for fact in changed
            for number, terms in self._patterns.get(fact[0], ())
            if all(term[0] == "?" or term == name for term, name in zip(terms, fact[1:], strict=False))
        }
