"""Spell a timed task out for engines that take no quantifiers, conditional effects or metric."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from math import prod

from llmp.errors import UnavailableError
from llmp.pddl import model as m
from llmp.pddl.analysis.formulas import effects_of
from llmp.pddl.logic import Binding, conjoin, conjuncts, fluents, rename, substitute, symbols

_FALSE = m.Or()
_MAX_BINDINGS = 100_000


def spell_out(domain: m.Domain, problem: m.Problem) -> tuple[m.Domain, m.Problem, Mapping[str, m.PlanStep]]:
    """A task whose actions have no parameters, and the step that each of them stands for.

    What never changes is worked out and left out, and so is the metric. Its plans are plans of the original.
    """
    task = _Task(domain, problem)
    steps: dict[str, m.PlanStep] = {}
    actions: dict[str, m.Action] = {}
    durative: dict[str, m.DurativeAction] = {}
    lifted: list[m.Action | m.DurativeAction] = [*domain.actions.values(), *domain.durative_actions.values()]
    for action in lifted:
        for binding in task.bindings(action.parameters):
            name = f"step{len(steps)}"
            match task.instance(action, name, binding):
                case m.Action() as plain:
                    actions[name] = plain
                case m.DurativeAction() as timed:
                    durative[name] = timed
                case None:
                    continue
            steps[name] = m.PlanStep(action.name, tuple(binding.values()))
    new_domain = replace(
        domain,
        constants=task.objects,
        predicates={name: each for name, each in domain.predicates.items() if task.keeps(name, each)},
        functions={name: each for name, each in domain.functions.items() if task.keeps(name, each)},
        actions=actions,
        durative_actions=durative,
    )
    new_problem = replace(
        problem,
        objects={},
        facts=frozenset(fact for fact in problem.facts if fact[0] in task.changing),
        values={key: value for key, value in problem.values.items() if key[0] in task.changing},
        goal=task.formula(problem.goal),
        metric=None,
    )
    return new_domain, new_problem, steps


class _Task:
    def __init__(self, domain: m.Domain, problem: m.Problem) -> None:
        self._domain, self._problem = domain, problem
        self.objects = {**domain.constants, **problem.objects}
        self.changing = {"?duration", *(axiom.predicate for axiom in domain.axioms)}
        for change in (effect.change for effect in effects_of(domain)):
            self.changing.add(change.fluent.function if isinstance(change, m.Update) else change.atom.predicate)
        self._timed = {literal.fact[0] for literal in problem.timed_literals} - self.changing
        self.changing |= self._timed

    def keeps(self, name: str, parameters: Sequence[m.Parameter]) -> bool:
        """Some engines fail on a predicate over a type that has no objects."""
        return name in self.changing and all(list(self.bindings([each])) for each in parameters)

    def bindings(self, parameters: Sequence[m.Parameter]) -> Iterator[Binding]:
        ancestors = self._domain.ancestors
        members = [
            [name for name, types in self.objects.items() if any(ancestors(its) & {*each.types} for its in types)]
            for each in parameters
        ]
        if prod(map(len, members)) > _MAX_BINDINGS:
            raise UnavailableError("the problem is too large to spell out for it")
        return (dict(zip((each.name for each in parameters), names, strict=True)) for names in product(*members))

    def instance(
        self, action: m.Action | m.DurativeAction, name: str, binding: Binding
    ) -> m.Action | m.DurativeAction | None:
        """None for one that can never be taken."""
        is_plain = isinstance(action, m.Action)
        parts = []
        for field in ("precondition",) if is_plain else ("at_start", "over_all", "at_end", "duration"):
            parts.append(self.formula(substitute(getattr(action, field), binding)))
            if parts[-1] == _FALSE:
                return None
        if isinstance(action, m.Action):
            return m.Action(name, (), parts[0], self._effects(action.effects, binding))
        first, last = self._effects(action.start_effects, binding), self._effects(action.end_effects, binding)
        # Tamer misses a window that is closed already when the action starts.
        windows = [part for part in conjuncts(parts[1]) if symbols(part) <= self._timed]
        return m.DurativeAction(name, (), parts[3], conjoin([parts[0], *windows]), parts[1], parts[2], first, last)

    def formula(self, formula: m.Formula) -> m.Formula:
        if isinstance(formula, m.Atom):
            if formula.predicate in self.changing:
                return formula
            fact = (formula.predicate, *formula.terms)
            return m.TRUE if (fact[1] == fact[2] if fact[0] == "=" else fact in self._problem.facts) else _FALSE
        if isinstance(formula, m.Comparison):
            left, right = self._expression(formula.left), self._expression(formula.right)
            is_defined = all(each.function in self.changing for each in fluents(left, right))
            return m.Comparison(formula.operator, left, right) if is_defined else _FALSE
        if isinstance(formula, m.Not):
            part = self.formula(formula.part)
            return _FALSE if part == m.TRUE else m.TRUE if part == _FALSE else m.Not(part)
        if isinstance(formula, m.Imply):
            return self.formula(m.Or((m.Not(formula.condition), formula.consequence)))
        if isinstance(formula, m.Forall | m.Exists):
            cases = tuple(substitute(formula.part, binding) for binding in self.bindings(formula.parameters))
            return self.formula(m.And(cases) if isinstance(formula, m.Forall) else m.Or(cases))
        decisive, neutral = (_FALSE, m.TRUE) if isinstance(formula, m.And) else (m.TRUE, _FALSE)
        parts = []
        for part in map(self.formula, formula.parts):
            if part == decisive:
                return part
            parts += [part] if part != neutral else []
        return conjoin(parts) if isinstance(formula, m.And) or len(parts) == 1 else m.Or(tuple(parts))

    def _effects(self, effects: Sequence[m.Effect], binding: Binding) -> tuple[m.Effect, ...]:
        spelt = []
        for effect in effects:
            for inner in self.bindings(effect.parameters):
                bound = rename(replace(effect, parameters=()), {**binding, **inner})
                change, condition = bound.change, self.formula(bound.condition)
                if isinstance(change, m.Update):
                    change = replace(change, value=self._expression(change.value))
                spelt += [m.Effect(change, condition)] if condition != _FALSE else []
        return tuple(spelt)

    def _expression(self, expression: m.Expression) -> m.Expression:
        if isinstance(expression, m.Arithmetic):
            return m.Arithmetic(expression.operator, tuple(map(self._expression, expression.operands)))
        if isinstance(expression, m.Fluent) and expression.function not in self.changing:
            return self._problem.values.get((expression.function, *expression.terms), expression)
        return expression
