"""What evaluation needs that no state changes: objects by type, and quantified formulas made into searches."""

from collections.abc import Mapping
from typing import NamedTuple

from llmp.pddl import model as m
from llmp.pddl.counting import as_count
from llmp.pddl.logic import Binding, dependencies, symbols, variables

_MAX_CASES = 16
_MAX_REMEMBERED = 10_000


class Test(NamedTuple):
    """The formula must have the `wanted` truth value; or, if `failing`, must not.

    `source` is the atom, if the test is that one holds.
    """

    formula: m.Formula
    wanted: bool
    failing: bool
    variables: set[str]
    source: m.Atom | None


class Case(NamedTuple):
    """A search for objects that pass all the tests."""

    parameters: tuple[m.Parameter, ...]
    types: Mapping[str, tuple[str, ...]]
    tests: list[Test]


class Rule(NamedTuple):
    """One way to derive `head`. Only a new fact that matches a trigger can make it fire again; None means any can."""

    head: m.Atom
    case: Case
    triggers: list[m.Atom] | None


class Universe:
    def __init__(self, domain: m.Domain, problem: m.Problem) -> None:
        self.domain = domain
        self.objects = {**domain.constants, **problem.objects}
        self.reached = dependencies(domain.axioms)
        self._members: dict[tuple[str, ...], dict[str, None]] = {}
        self._cases: dict[tuple[int, int, bool, bool], tuple[object, list[Case]]] = {}
        self._rules: dict[str, list[Rule]] = {}
        self._strata: dict[str, list[tuple[str, ...]]] = {}

    def members(self, types: tuple[str, ...]) -> dict[str, None]:
        """The objects of any of the types, in the order of their declaration."""
        if types not in self._members:
            kinds = {kind for kinds in self.objects.values() for kind in kinds}
            fitting = {kind for kind in kinds if not self.domain.ancestors(kind).isdisjoint(types)}
            self._members[types] = {name: None for name, own in self.objects.items() if not fitting.isdisjoint(own)}
        return self._members[types]

    def match(self, case: Case, atom: m.Atom, fact: m.Fact, binding: Binding) -> dict[str, str] | None:
        """The binding, extended so that the atom becomes the fact, if that can be done."""
        extended = dict(binding)
        for term, value in zip(atom.terms, fact[1:], strict=True):
            if term in case.types and term not in extended:
                if value not in self.members(case.types[term]):
                    return None
                extended[term] = value
            elif extended.get(term, term) != value:
                return None
        return extended

    def cases(
        self, parameters: tuple[m.Parameter, ...], formula: m.Formula, wanted: bool, *, failing: bool
    ) -> list[Case]:
        """Searches that together find each binding under which the formula has the wanted value, or fails to."""
        # Hashing a formula costs as much as testing it. The entry keeps its keys alive, so that no id is reused.
        key = (id(parameters), id(formula), wanted, failing)
        if key not in self._cases:
            if len(self._cases) > _MAX_REMEMBERED:
                self._cases.clear()
            self._cases[key] = ((parameters, formula), _cases(parameters, formula, wanted, failing))
        return self._cases[key][1]

    def strata(self, predicate: str) -> list[tuple[str, ...]]:
        """The groups of mutually recursive predicates that this one needs, each after those that it needs itself."""
        if predicate not in self._strata:
            needed = (self.reached[predicate] & self.reached.keys()) | {predicate}
            ordered = sorted(needed, key=lambda name: (len(self.reached[name] | {name}), name))
            self._strata[predicate] = list(dict.fromkeys(map(self._stratum, ordered)))
        return self._strata[predicate]

    def _stratum(self, predicate: str) -> tuple[str, ...]:
        mutual = {name for name in self.reached[predicate] if predicate in self.reached.get(name, ())}
        return tuple(sorted(mutual | {predicate}))

    def rules(self, predicate: str) -> list[Rule]:
        if predicate not in self._rules:
            stratum = set(self._stratum(predicate))
            self._rules[predicate] = rules = []
            for axiom in (axiom for axiom in self.domain.axioms if axiom.predicate == predicate):
                head = m.Atom(predicate, tuple(parameter.name for parameter in axiom.parameters))
                for case in _cases(axiom.parameters, axiom.body, True, False):
                    sources = [test.source for test in case.tests if stratum & symbols(test.formula)]
                    triggers = [source for source in sources if source]
                    rules.append(Rule(head, case, triggers if len(triggers) == len(sources) else None))
        return self._rules[predicate]


_Branch = tuple[tuple[m.Parameter, ...], list[Test]]


def _cases(parameters: tuple[m.Parameter, ...], formula: m.Formula, wanted: bool, failing: bool) -> list[Case]:
    taken = variables(formula) | {parameter.name for parameter in parameters}
    return [
        Case(parameters + inner, {parameter.name: parameter.types for parameter in parameters + inner}, tests)
        for inner, tests in _branches(formula, wanted, failing, taken)
    ]


def _branches(formula: m.Formula, wanted: bool, failing: bool, taken: set[str]) -> list[_Branch]:
    """The formula as a few alternatives, each a conjunction of tests over some further variables."""
    positive = wanted != failing
    if isinstance(formula, m.Not):
        return _branches(formula.part, not wanted, failing, taken)
    if isinstance(formula, m.Imply):
        return _branches(m.Or((m.Not(formula.condition), formula.consequence)), wanted, failing, taken)
    if isinstance(formula, m.And | m.Or):
        choices = [_branches(part, wanted, failing, taken) for part in formula.parts]
        if isinstance(formula, m.And) != positive:
            return [branch for choice in choices for branch in choice]
        branches: list[_Branch] = [((), [])]
        for part, choice in zip(formula.parts, choices, strict=True):
            if len(choice) > 1 and len(branches) * len(choice) > _MAX_CASES:
                choice = [((), [_test(part, wanted, failing)])]
            branches = [(first + more, tests + others) for first, tests in branches for more, others in choice]
        return branches
    if isinstance(formula, m.Exists | m.Forall) and isinstance(formula, m.Exists) == positive and not as_count(formula):
        names = {parameter.name for parameter in formula.parameters}
        if taken.isdisjoint(names):
            taken |= names
            inner = _branches(formula.part, wanted, failing, taken)
            return [(formula.parameters + more, tests) for more, tests in inner]
    return [((), [_test(formula, wanted, failing)])]


def _test(formula: m.Formula, wanted: bool, failing: bool) -> Test:
    source = formula if isinstance(formula, m.Atom) and formula.predicate != "=" and wanted != failing else None
    return Test(formula, wanted, failing, variables(formula), source)
