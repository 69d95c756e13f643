"""Formulas, expressions and effects, evaluated on a state that is changed in place."""

from __future__ import annotations

import operator
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from llmp.errors import InputError
from llmp.pddl import model as m
from llmp.pddl.counting import as_count
from llmp.pddl.logic import Binding, ground, substitute, without
from llmp.pddl.queries import Case, Test, Universe
from llmp.pddl.tokens import simplest
from llmp.pddl.writer import write_expression, write_fact

_COMPARE = {"<": operator.lt, "<=": operator.le, "=": operator.eq, ">=": operator.ge, ">": operator.gt}
_CALCULATE = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": Fraction}
_JUNCTIONS = (m.And, m.Or)
_MAX_BITS = 100_000


class UndefinedError(InputError):
    """A value cannot be worked out, so the step that needs it cannot be taken."""


class Changes(NamedTuple):
    """What a step does. A fact that it both deletes and adds counts as added."""

    added: frozenset[m.Fact]
    deleted: frozenset[m.Fact]
    values: Mapping[m.Fact, m.Number]


class Situation:
    """A state under evaluation. Only `commit` changes `facts` and `values`, which must then be a set and a dict.

    If `strict`, it judges as VAL does: a condition is read from left to right, and fails at the first undefined value,
    whatever follows. So does a step whose `when` meets one, or which assigns one value twice.
    """

    def __init__(
        self, universe: Universe, facts: Collection[m.Fact], values: Mapping[m.Fact, m.Number], *, strict: bool = False
    ) -> None:
        self.universe = universe
        self.strict = strict
        self.facts = facts
        self.values = values
        self.clock: m.Number | None = None
        """The value of `?duration` or `total-time`."""
        self._met_undefined = False
        self._index: dict[tuple[str, int, str], set[m.Fact]] | None = None
        self._derived: dict[str, set[m.Fact]] = {}

    def commit(self, changes: Changes) -> None:
        """Takes time in proportion to the changes, not to the state."""
        assert isinstance(self.facts, set) and isinstance(self.values, dict)
        self.facts.difference_update(changes.deleted)
        self.facts.update(changes.added)
        self.values.update(changes.values)
        if self._derived:
            touched = {fact[0] for part in changes for fact in part}
            for predicate in [name for name in self._derived if touched & self.universe.reached[name]]:
                self._unfile(self._derived.pop(predicate))
        self._unfile(changes.deleted)
        self._file(changes.added)

    @contextmanager
    def supposing(self, changes: Changes) -> Iterator[None]:
        """Commit the changes, and take them back afterwards."""
        assert isinstance(self.values, dict)
        gone = frozenset(fact for fact in changes.deleted if fact in self.facts)
        new = frozenset(fact for fact in changes.added if fact not in self.facts)
        unset = [key for key in changes.values if key not in self.values]
        undoing = Changes(gone, new, {key: self.values.get(key, 0) for key in changes.values})
        self.commit(changes)
        try:
            yield
        finally:
            self.commit(undoing)
            for key in unset:
                del self.values[key]

    def test(self, formula: m.Formula, binding: Binding, wanted: bool = True) -> bool:
        """Whether the formula has the wanted truth value. A comparison with an undefined side has neither."""
        self._met_undefined = False
        result = self._test(formula, binding, wanted)
        if result and self._met_undefined and self.strict:
            try:
                self._read_in_order(formula, binding)
            except UndefinedError:
                return False
        return result

    def _test(self, formula: m.Formula, binding: Binding, wanted: bool) -> bool:
        if isinstance(formula, m.Atom):
            return self._is_true(ground(formula.predicate, formula.terms, binding)) == wanted
        if isinstance(formula, m.Comparison):
            try:
                left, right = self.value(formula.left, binding), self.value(formula.right, binding)
            except UndefinedError:
                self._met_undefined = True
                return False
            return bool(_COMPARE[formula.operator](left, right) == wanted)
        if isinstance(formula, m.Not):
            return self._test(formula.part, binding, not wanted)
        if isinstance(formula, _JUNCTIONS):
            needs_all = isinstance(formula, m.And) == wanted
            for part in formula.parts:
                if self._test(part, binding, wanted) != needs_all:
                    return not needs_all
            return needs_all
        if isinstance(formula, m.Imply):
            if self._test(formula.condition, binding, not wanted) == wanted:
                return wanted
            return self._test(formula.consequence, binding, wanted)
        if count := as_count(formula):
            return (len(self.bindings(count.parameters, count.atom, binding)) > count.most) == wanted
        needs_all = isinstance(formula, m.Forall) == wanted
        for case in self.universe.cases(formula.parameters, formula.part, wanted, failing=needs_all):
            for _ in self._solve(case, without(binding, case.parameters)):
                return not needs_all
        return needs_all

    def _read_in_order(self, formula: m.Formula, binding: Binding) -> bool:
        """The slow and plain evaluation, which raises at an undefined value."""
        if isinstance(formula, m.Comparison):
            return bool(
                _COMPARE[formula.operator](self.value(formula.left, binding), self.value(formula.right, binding))
            )
        if isinstance(formula, m.Atom):
            return self._test(formula, binding, True)
        if isinstance(formula, m.Not):
            return not self._read_in_order(formula.part, binding)
        if isinstance(formula, m.Imply):
            return self._read_in_order(m.Or((m.Not(formula.condition), formula.consequence)), binding)
        if isinstance(formula, m.And | m.Or):
            truths = (self._read_in_order(part, binding) for part in formula.parts)
        else:
            cases = self.bindings(formula.parameters, m.TRUE, binding)
            truths = (self._read_in_order(formula.part, inner) for inner in cases)
        return all(truths) if isinstance(formula, m.And | m.Forall) else any(truths)

    def unmet(self, formula: m.Formula, binding: Binding) -> list[m.Formula]:
        """The ground parts that are false. A disjunction or an `exists` is false as a whole."""
        if isinstance(formula, m.And):
            return list(dict.fromkeys([inner for part in formula.parts for inner in self.unmet(part, binding)]))
        if self.test(formula, binding):
            return []
        if isinstance(formula, m.Forall):
            failing = self.bindings(formula.parameters, formula.part, binding, failing=True)
            if failing:
                return list(dict.fromkeys([part for inner in failing for part in self.unmet(formula.part, inner)]))
        if isinstance(formula, m.Imply) and self.test(formula.condition, binding):
            return self.unmet(formula.consequence, binding)
        return [substitute(formula, binding)]

    def bindings(
        self, parameters: tuple[m.Parameter, ...], formula: m.Formula, binding: Binding, *, failing: bool = False
    ) -> list[Binding]:
        """Each way to bind the parameters under which the formula holds, or fails to, in a fixed order."""
        names = [parameter.name for parameter in parameters]
        found = {
            tuple([solution[name] for name in names])
            for case in self.universe.cases(parameters, formula, True, failing=failing)
            for solution in self._solve(case, without(binding, case.parameters))
        }
        return [{**binding, **dict(zip(names, objects, strict=True))} for objects in sorted(found)]

    def value(self, expression: m.Expression, binding: Binding) -> m.Number:
        if isinstance(expression, m.Fluent):
            return self._value_of(ground(expression.function, expression.terms, binding))
        if not isinstance(expression, m.Arithmetic):
            return expression
        operands = [self.value(operand, binding) for operand in expression.operands]
        if expression.operator == "-" and len(operands) == 1:
            return -operands[0]
        if expression.operator == "/" and 0 in operands[1:]:
            raise UndefinedError(f"{write_expression(expression)} divides by zero")
        return simplest(reduce(_CALCULATE[expression.operator], operands))

    def firing(self, effects: Iterable[m.Effect], binding: Binding) -> Iterator[tuple[m.Effect, Binding]]:
        for effect in effects:
            if effect.condition is m.TRUE and not effect.parameters:
                yield effect, binding
                continue
            self._met_undefined = False
            if effect.parameters:
                cases = self.bindings(effect.parameters, effect.condition, binding)
            else:
                cases = [binding] if self._test(effect.condition, binding, True) else []
            if self._met_undefined and self.strict:
                for inner in self.bindings(effect.parameters, m.TRUE, binding):
                    self._read_in_order(effect.condition, inner)
            for inner in cases:
                yield effect, inner

    def changes(self, effects: Iterable[m.Effect], binding: Binding) -> Changes:
        """All conditions and values are read before anything changes. Increases and decreases add up."""
        added: set[m.Fact] = set()
        deleted: set[m.Fact] = set()
        values: dict[m.Fact, m.Number] = {}
        replaced: set[m.Fact] = set()
        for effect, inner in self.firing(effects, binding):
            change = effect.change
            if not isinstance(change, m.Update):
                fact = ground(change.atom.predicate, change.atom.terms, inner)
                (added if isinstance(change, m.Add) else deleted).add(fact)
                continue
            key, amount = ground(change.fluent.function, change.fluent.terms, inner), self.value(change.value, inner)
            if change.operator in ("increase", "decrease"):
                new = values[key] if key in values else self._value_of(key)
                new, clash = new + (amount if change.operator == "increase" else -amount), key in replaced
            else:
                new = self._replacement(change.operator, key, amount)
                clash = key in values and (self.strict or key not in replaced or values[key] != new)
                replaced.add(key)
            if clash:
                raise UndefinedError(f"{write_fact(key)} is changed twice at once")
            if max(new.numerator.bit_length(), new.denominator.bit_length()) > _MAX_BITS:
                raise UndefinedError(f"{write_fact(key)} grows past the limit of {_MAX_BITS:,} binary digits")
            values[key] = simplest(new)
        return Changes(frozenset(added), frozenset(deleted - added), values)

    def _replacement(self, how: str, key: m.Fact, amount: m.Number) -> m.Number:
        if how == "assign":
            return amount
        if how == "scale-down" and amount == 0:
            raise UndefinedError(f"{write_fact(key)} is divided by zero")
        return self._value_of(key) * (amount if how == "scale-up" else Fraction(1, amount))

    def _value_of(self, key: m.Fact) -> m.Number:
        value = self.values.get(key)
        if value is not None and len(key) > 1:
            return value
        if self.clock is not None and key in (("?duration",), ("total-time",)):
            return self.clock
        # Planners count costs from zero even when the problem does not say so.
        if value is None and key != ("total-cost",):
            raise UndefinedError(f"{write_fact(key)} has no value")
        return value or 0

    def _is_true(self, fact: m.Fact) -> bool:
        if fact[0] == "=":
            return fact[1] == fact[2]
        return fact in (self._derive(fact[0]) if fact[0] in self.universe.reached else self.facts)

    def _solve(self, case: Case, binding: dict[str, str]) -> Iterator[dict[str, str]]:
        """Backtracking search, which takes its candidates from the facts wherever an atom must hold."""
        pending = [iter([(binding, case.tests)])]
        while pending:
            entry = next(pending[-1], None)
            if entry is None:
                pending.pop()
                continue
            current, tests = entry
            unbound = case.types.keys() - current
            waiting = []
            for test in tests:
                if not unbound.isdisjoint(test.variables):
                    waiting.append(test)
                elif self._test(test.formula, current, test.wanted) == test.failing:
                    break
            else:
                if unbound:
                    atoms = [test.source for test in waiting if test.source]
                    pending.append(_paired(self._extensions(case, atoms, current), waiting))
                else:
                    yield current

    def _extensions(self, case: Case, atoms: list[m.Atom], binding: dict[str, str]) -> Iterator[dict[str, str]]:
        if atoms:
            atom, facts = min(((atom, self._candidates(atom, binding)) for atom in atoms), key=lambda e: len(e[1]))
            return filter(None, (self.universe.match(case, atom, fact, binding) for fact in facts))
        name = next(name for name in case.types if name not in binding)
        return ({**binding, name: value} for value in self.universe.members(case.types[name]))

    def _candidates(self, atom: m.Atom, binding: Binding) -> Collection[m.Fact]:
        if self._index is None:
            self._index = {}
            for facts in (self.facts, *self._derived.values()):
                self._file(facts)
        if atom.predicate in self.universe.reached:
            self._derive(atom.predicate)
        pattern = ground(atom.predicate, atom.terms, binding)
        return min(
            (self._index.get((pattern[0], at, term), ()) for at, term in enumerate(pattern) if term[0] != "?"), key=len
        )

    def _file(self, facts: Iterable[m.Fact]) -> None:
        if self._index is not None:
            for fact in facts:
                for at, term in enumerate(fact):
                    self._index.setdefault((fact[0], at, term), set()).add(fact)

    def _unfile(self, facts: Iterable[m.Fact]) -> None:
        if self._index is not None:
            for fact in facts:
                for at, term in enumerate(fact):
                    self._index.get((fact[0], at, term), set()).discard(fact)

    def _derive(self, predicate: str) -> set[m.Fact]:
        """The predicate's facts, found on first use and kept until something that they rest on changes."""
        if predicate not in self._derived:
            for stratum in self.universe.strata(predicate):
                if stratum[0] not in self._derived:
                    self._saturate(stratum)
        return self._derived[predicate]

    def _saturate(self, stratum: Sequence[str]) -> None:
        """The least fixed point. After the first round, a rule is tried only on what the last round found."""
        self._derived.update((name, set()) for name in stratum)
        rules = [rule for name in stratum for rule in self.universe.rules(name)]
        new: set[m.Fact] | None = None
        while new is None or new:
            found: set[m.Fact] = set()
            for head, case, triggers in rules:
                seeds: Iterable[dict[str, str] | None] = [{}]
                if new is not None and triggers is not None:
                    pairs = [(atom, fact) for atom in triggers for fact in new if fact[0] == atom.predicate]
                    seeds = [self.universe.match(case, atom, fact, {}) for atom, fact in pairs]
                for seed in seeds:
                    if seed is not None:
                        found.update([ground(head.predicate, head.terms, each) for each in self._solve(case, seed)])
            new = {fact for fact in found if fact not in self._derived[fact[0]]}
            for fact in new:
                self._derived[fact[0]].add(fact)
            self._file(new)


def _paired(bindings: Iterable[dict[str, str]], tests: list[Test]) -> Iterator[tuple[dict[str, str], list[Test]]]:
    return ((binding, tests) for binding in bindings)
