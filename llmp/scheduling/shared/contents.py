"""A problem's contents, sorted for a solver to read."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from llmp.errors import UnavailableError
from llmp.language.times.units import FOREVER, MINUTE, Span
from llmp.pddl.logic import conjuncts
from llmp.pddl.model import Atom, Fact, Fluent, Metric, Number, Problem, TimedLiteral
from llmp.pddl.writer import write_fact


class Contents:
    """Raises UnavailableError for whatever a solver would overlook, since its proof would then be worthless."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self._facts: dict[str, list[Fact]] = defaultdict(list)
        for fact in sorted(problem.facts):
            self._facts[fact[0]].append(fact[1:])
        self._literals: dict[Fact, list[TimedLiteral]] = defaultdict(list)
        for literal in sorted(problem.timed_literals, key=lambda each: (each.time, each.holds)):
            self._literals[literal.fact].append(literal)

    def goals(self, allowed: Collection[str], timed: Collection[str], always: Iterable[Fact]) -> set[Fact]:
        """The goal's facts. Only `allowed` predicates may be there, and only `timed` ones in timed literals."""
        problem, parts = self.problem, list(conjuncts(self.problem.goal))
        goals = {(each.predicate, *each.terms) for each in parts if isinstance(each, Atom)}
        if not all(isinstance(each, Atom) and each.predicate in allowed for each in parts):
            raise UnavailableError(f"it takes only goals of {', '.join(allowed)}")
        if missing := set(always) - goals:
            raise UnavailableError(f"it needs the goal {write_fact(min(missing))}")
        if any(fact[0] not in timed for fact in self._literals):
            raise UnavailableError(f"it takes timed literals only for {', '.join(timed)}")
        if problem.constraints or problem.preferences or problem.metric != Metric("minimize", Fluent("total-cost")):
            raise UnavailableError("it takes no constraints, and no metric but the least total-cost")
        return goals

    def named(self, type_name: str) -> list[str]:
        return [name for name, types in self.problem.objects.items() if type_name in types]

    def holds(self, *fact: str) -> bool:
        return fact in self.problem.facts

    def facts(self, predicate: str) -> list[Fact]:
        """The arguments of each."""
        return self._facts[predicate]

    def grouped(self, predicate: str) -> dict[str, list[str]]:
        """The second arguments, by the first."""
        groups: dict[str, list[str]] = defaultdict(list)
        for first, second in self._facts[predicate]:
            groups[first].append(second)
        return groups

    def number(self, *key: str) -> Number:
        if key not in self.problem.values:
            raise UnavailableError(f"it needs a value for {write_fact(key)}")
        return self.problem.values[key]

    def whole(self, *key: str, scale: int = 1) -> int:
        return _whole(self.number(*key) * scale, key)

    def seconds(self, *key: str) -> int:
        return self.whole(*key, scale=MINUTE)

    def windows(self, *fact: str) -> list[Span]:
        """When the fact holds, in seconds."""
        windows: list[Span] = []
        since = 0 if fact in self.problem.facts else None
        literals = self._literals.get(fact, [])
        # Of two literals at one time, the one that adds wins.
        for time, holds in {_whole(each.time * MINUTE, fact): each.holds for each in literals}.items():
            if holds and since is None:
                since = time
            elif not holds and since is not None:
                windows.append((since, time))
                since = None
        return windows if since is None else [*windows, (since, FOREVER)]


def _whole(number: Number, key: Fact) -> int:
    if number != int(number) or not -FOREVER <= number <= FOREVER:
        raise UnavailableError(f"{write_fact(key)} is too fine or too large for it")
    return int(number)
