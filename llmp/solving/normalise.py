"""Rewrite a task into PDDL that every planner reads alike.

Names get a prefix for their kind, so that none is shared or reserved. Types that do not form a tree (`either`,
several parents, an object of several types) become static predicates.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import reduce

from llmp.pddl import model as m
from llmp.pddl.analysis.formulas import conditions_of, effects_of
from llmp.pddl.logic import walk
from llmp.solving.costs import plain_costs
from llmp.solving.features import Profile
from llmp.solving.protocol import Outcome

_SAFE = re.compile(r"[a-z0-9_-]+")
_BUILT_IN = {"t": ("object",), "p": ("=",), "f": ("total-cost", "total-time", "?duration")}
_REQUIREMENTS = {
    "negative-conditions": ":negative-preconditions",
    "equality": ":equality",
    "disjunctions": ":disjunctive-preconditions",
    "quantifiers": ":quantified-preconditions",
    "conditional-effects": ":conditional-effects",
    "derived-predicates": ":derived-predicates",
    "action-costs": ":action-costs",
    "numeric-fluents": ":numeric-fluents",
    "durative-actions": ":durative-actions",
    "timed-literals": ":timed-initial-literals",
}


@dataclass(frozen=True)
class PlainTask:
    """`same_ranking` says that this task's best plans are the original's best plans."""

    domain: m.Domain
    problem: m.Problem
    original_names: Mapping[str, str]
    same_ranking: bool
    lacks_metric: bool

    def outcome(self, steps: Iterable[m.PlanStep], optimal: bool = False) -> Outcome:
        """What a plan for this task is for the original."""
        optimal = optimal and self.same_ranking
        return Outcome(status="solved", steps=self.restore(steps), optimal=optimal, ignores_metric=self.lacks_metric)

    def restore(self, steps: Iterable[m.PlanStep]) -> tuple[m.PlanStep, ...]:
        """The same steps in the original's names. An unknown name stays, for the validator to refuse."""
        name = self.original_names.get
        return tuple(
            replace(step, action=name(step.action, step.action), args=tuple(name(a, a) for a in step.args), line=None)
            for step in steps
        )


def normalise(
    domain: m.Domain, problem: m.Problem, profile: Profile, *, rename: bool = True, keep_metric: bool = False
) -> PlainTask:
    """Unless the metric is kept, it becomes a sum of whole costs, or is dropped if it is none."""
    same_ranking = True
    if not keep_metric:
        domain, problem, same_ranking = plain_costs(domain, problem, profile)
    rewriter = _Rewriter(domain, problem, rename)
    requirements = (":strips", ":typing", *sorted(_REQUIREMENTS[feature] for feature in profile.features))
    new_domain, new_problem = rewriter.task(requirements)
    names = {new: old for (_, old), new in rewriter.names.items()}
    return PlainTask(new_domain, new_problem, names, same_ranking, not same_ranking and problem.metric is None)


def _types_form_a_tree(domain: m.Domain, problem: m.Problem) -> bool:
    owners: list[m.Action | m.DurativeAction | m.Axiom | m.Effect | m.Exists | m.Forall]
    owners = [*domain.actions.values(), *domain.durative_actions.values(), *domain.axioms, *effects_of(domain)]
    for condition in (*conditions_of(domain), problem.goal):
        owners += [part for part, _ in walk(condition) if isinstance(part, m.Exists | m.Forall)]
    unions = [parameter.types for owner in owners for parameter in owner.parameters]
    unions += [*domain.constants.values(), *problem.objects.values()]
    parents = [set(parents) - {"object"} for parents in domain.types.values()]
    return all(len(types) <= 1 for types in (*unions, *parents))


class _Rewriter:
    def __init__(self, domain: m.Domain, problem: m.Problem, rename: bool) -> None:
        self.domain, self.problem, self.rename = domain, problem, rename
        self.typed = _types_form_a_tree(domain, problem)
        self.names: dict[tuple[str, str], str] = {}
        self.guards: dict[tuple[str, ...], str] = {}

    def name(self, kind: str, old: str) -> str:
        new = self.names.get((kind, old))
        if new is None:
            if not self.rename or old in _BUILT_IN.get(kind, ()):
                return old
            # A prefix keeps the names' order, on which planners break ties.
            new = self.names[kind, old] = f"{kind}_{old}" if _SAFE.fullmatch(old) else f"{kind}{len(self.names)}"
        return new

    def term(self, term: str) -> str:
        return "?" + self.name("v", term[1:]) if term[0] == "?" else self.name("o", term)

    def fact(self, kind: str, fact: m.Fact) -> m.Fact:
        return (self.name(kind, fact[0]), *[self.name("o", term) for term in fact[1:]])

    def types(self, types: tuple[str, ...]) -> tuple[str, ...]:
        return (self.name("t", types[0]),) if self.typed and len(types) == 1 else ("object",)

    def parameters(self, parameters: tuple[m.Parameter, ...]) -> tuple[m.Parameter, ...]:
        return tuple(m.Parameter(self.term(p.name), self.types(p.types)) for p in parameters)

    def signature(self, parameters: tuple[m.Parameter, ...]) -> tuple[m.Parameter, ...]:
        """A declaration may repeat a variable, which some planners take for one argument."""
        return tuple(m.Parameter(f"?x{index}", self.types(p.types)) for index, p in enumerate(parameters))

    def guard(self, parameters: tuple[m.Parameter, ...]) -> tuple[m.Formula, ...]:
        """The atoms that stand in for the parameters' types."""
        return tuple(
            m.Atom(self.guards.setdefault(p.types, "is-of-type-" + str(len(self.guards))), (self.term(p.name),))
            for p in parameters
            if not self.typed and "object" not in p.types
        )

    def guarded(self, parameters: tuple[m.Parameter, ...], formula: m.Formula) -> m.Formula:
        guard, inner = self.guard(parameters), self.formula(formula)
        return m.And((*guard, *(inner.parts if isinstance(inner, m.And) else (inner,)))) if guard else inner

    def atom(self, atom: m.Atom) -> m.Atom:
        return m.Atom(self.name("p", atom.predicate), tuple(map(self.term, atom.terms)))

    def fluent(self, fluent: m.Fluent) -> m.Fluent:
        return m.Fluent(self.name("f", fluent.function), tuple(map(self.term, fluent.terms)))

    def expression(self, expression: m.Expression) -> m.Expression:
        if isinstance(expression, m.Arithmetic):
            # Some planners read only two operands.
            operator, operands = expression.operator, list(map(self.expression, expression.operands))
            if operator == "-" and len(operands) == 1:
                operands.insert(0, 0)
            return reduce(lambda left, right: m.Arithmetic(operator, (left, right)), operands)
        return self.fluent(expression) if isinstance(expression, m.Fluent) else expression

    def formula(self, formula: m.Formula) -> m.Formula:
        match formula:
            case m.Atom():
                return self.atom(formula)
            case m.Not(part):
                return m.Not(self.formula(part))
            case m.And(parts) | m.Or(parts):
                return type(formula)(tuple(map(self.formula, parts)))
            case m.Imply(condition, consequence):
                return m.Imply(self.formula(condition), self.formula(consequence))
            case m.Exists(parameters, part):
                return m.Exists(self.parameters(parameters), self.guarded(parameters, part))
            case m.Forall(parameters, part):
                guard, inner = self.guard(parameters), self.formula(part)
                return m.Forall(self.parameters(parameters), m.Imply(m.And(guard), inner) if guard else inner)
            case m.Comparison(operator, left, right):
                return m.Comparison(operator, self.expression(left), self.expression(right))

    def effects(self, effects: tuple[m.Effect, ...]) -> tuple[m.Effect, ...]:
        return tuple(
            m.Effect(self.change(e.change), self.guarded(e.parameters, e.condition), self.parameters(e.parameters))
            for e in effects
        )

    def change(self, change: m.Add | m.Delete | m.Update) -> m.Add | m.Delete | m.Update:
        if isinstance(change, m.Update):
            fluent, value = self.fluent(change.fluent), self.expression(change.value)
            if change.operator in ("scale-up", "scale-down"):
                scaled = m.Arithmetic("*" if change.operator == "scale-up" else "/", (fluent, value))
                return m.Update("assign", fluent, scaled)
            return m.Update(change.operator, fluent, value)
        return type(change)(self.atom(change.atom))

    def action(self, action: m.Action) -> m.Action:
        precondition = self.guarded(action.parameters, action.precondition)
        parameters = self.parameters(action.parameters)
        return m.Action(self.name("a", action.name), parameters, precondition, self.effects(action.effects))

    def durative_action(self, action: m.DurativeAction) -> m.DurativeAction:
        return m.DurativeAction(
            self.name("a", action.name),
            self.parameters(action.parameters),
            self.formula(action.duration),
            self.guarded(action.parameters, action.at_start),
            self.formula(action.over_all),
            self.formula(action.at_end),
            self.effects(action.start_effects),
            self.effects(action.end_effects),
        )

    def axiom(self, axiom: m.Axiom) -> m.Axiom:
        body = self.guarded(axiom.parameters, axiom.body)
        return m.Axiom(self.name("p", axiom.predicate), self.parameters(axiom.parameters), body)

    def hierarchy(self) -> dict[str, tuple[str, ...]]:
        hierarchy: dict[str, tuple[str, ...]] = {"object": ()}
        for name, parents in self.domain.types.items():
            if self.typed and name != "object":
                hierarchy[self.name("t", name)] = self.types(tuple(set(parents) - {"object"}))
        return hierarchy

    def guard_facts(self) -> set[m.Fact]:
        facts: set[m.Fact] = set()
        for name, types in {**self.domain.constants, **self.problem.objects}.items() if self.guards else ():
            above = set[str]().union(*map(self.domain.ancestors, types))
            facts.update((guard, self.term(name)) for union, guard in self.guards.items() if above.intersection(union))
        return facts

    def task(self, requirements: tuple[str, ...]) -> tuple[m.Domain, m.Problem]:
        domain, problem = self.domain, self.problem
        # Formulas come first, because they create the guards that are then declared.
        actions = [self.action(action) for action in domain.actions.values()]
        timed = [self.durative_action(action) for action in domain.durative_actions.values()]
        axioms, goal = tuple(map(self.axiom, domain.axioms)), self.formula(problem.goal)
        predicates = {self.name("p", name): self.signature(each) for name, each in domain.predicates.items()}
        new_domain = m.Domain(
            name=self.name("d", domain.name),
            requirements=requirements,
            types=self.hierarchy(),
            constants={self.term(name): self.types(types) for name, types in domain.constants.items()},
            predicates=predicates | dict.fromkeys(self.guards.values(), (m.Parameter("?x0"),)),
            functions={self.name("f", name): self.signature(each) for name, each in domain.functions.items()},
            actions={action.name: action for action in actions},
            durative_actions={action.name: action for action in timed},
            axioms=axioms,
        )
        return new_domain, m.Problem(
            name=self.name("q", problem.name),
            domain_name=new_domain.name,
            objects={self.term(name): self.types(types) for name, types in problem.objects.items()},
            facts=frozenset({self.fact("p", fact) for fact in problem.facts} | self.guard_facts()),
            values={self.fact("f", fact): value for fact, value in problem.values.items()},
            timed_literals=tuple(replace(each, fact=self.fact("p", each.fact)) for each in problem.timed_literals),
            goal=goal,
            metric=problem.metric and replace(problem.metric, expression=self.expression(problem.metric.expression)),
        )
