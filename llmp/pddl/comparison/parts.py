"""A problem as a set of parts, each a small tree over its objects, where order counts only if it has a meaning."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import count
from typing import NamedTuple

from llmp.pddl import model as m
from llmp.pddl.declarations import either
from llmp.pddl.logic import conjuncts
from llmp.pddl.writer import write_constraint, write_expression, write_fact, write_formula, write_number

_MIRRORED = {">": "<", ">=": "<="}


class Tree(NamedTuple):
    """A string among the children is an object that may be renamed, or a variable."""

    label: str
    children: tuple["Tree | str", ...] = ()
    ordered: bool = True

    def names(self) -> Iterator[str]:
        for child in self.children:
            yield from (child,) if isinstance(child, str) else child.names()

    def key(self, rename: Callable[[str], str]) -> str:
        """The same for the same part, once its objects are renamed. It does not tell variables apart."""
        keys = [
            child.key(rename) if isinstance(child, Tree) else "?" if child[0] == "?" else rename(child)
            for child in self.children
        ]
        return f"({self.label} {' '.join(keys if self.ordered else sorted(keys))})"


class Part(NamedTuple):
    """`words` name it in a message, and `place` is its key in `Problem.places`."""

    tree: Tree
    words: str
    place: tuple[str, ...]


def parts_of(domain: m.Domain, problem: m.Problem) -> list[Part]:
    trees, parts = _Trees(problem), {}
    for section, tree, words, place in _entries(domain, problem, trees):
        part = Part(Tree(f"{section} {tree.label}", tree.children, tree.ordered), words, (section, *place))
        parts[part.tree if any(name[0] == "?" for name in tree.names()) else part.tree.key(str)] = part
    return list(parts.values())


def _entries(domain: m.Domain, problem: m.Problem, trees: "_Trees") -> Iterator[tuple[str, Tree, str, m.Fact]]:
    for name, types in problem.objects.items():
        kinds = " ".join(sorted({kind for each in types for kind in domain.ancestors(each)}))
        yield "object", Tree(kinds, (name,)), f"the object {name} - {either(types)}", (name,)
    for fact in sorted(problem.facts):
        yield "init", trees.call(fact[0], fact[1:], {}), f"the initial fact {write_fact(fact)}", fact
    for key, value in problem.values.items():
        if (key, value) != (("total-cost",), 0):
            words = f"the initial value (= {write_fact(key)} {write_number(value)})"
            yield "init", trees.call(f"= {value} {key[0]}", key[1:], {}), words, key
    for each in problem.timed_literals:
        words = f"{write_fact(each.fact)} becoming {str(each.holds).lower()} at {write_number(each.time)}"
        yield "init", trees.call(f"at {each.time} {each.holds} {each.fact[0]}", each.fact[1:], {}), words, ()
    for goal in dict.fromkeys(conjuncts(problem.goal)):
        place = (goal.predicate, *goal.terms) if isinstance(goal, m.Atom) else ()
        yield "goal", trees.formula(goal, {}), f"the goal {write_formula(goal)}", place
    for rule in dict.fromkeys(problem.constraints):
        yield "constraints", trees.rule(rule, {}), f"the constraint {write_constraint(rule)}", ()
    if problem.preferences:
        # One that is given twice counts twice, so they cannot be parts of a set.
        soft = Tree("preferences", tuple(trees.rule(each, {}) for each in problem.preferences), ordered=False)
        yield "constraints", soft, f"the preferences {' '.join(map(write_constraint, problem.preferences))}", ()
    if metric := problem.metric:
        words = f"the metric {metric.direction} {write_expression(metric.expression)}"
        yield "metric", Tree(metric.direction, (trees.expression(metric.expression, {}),)), words, ()


class _Trees:
    def __init__(self, problem: m.Problem) -> None:
        self._objects = problem.objects
        self._numbers = count()

    def call(self, name: str, terms: Sequence[str], scope: Mapping[str, str]) -> Tree:
        """The domain's constants keep their names."""
        children = (scope.get(term) or (term if term in self._objects else Tree(f"'{term}")) for term in terms)
        return Tree(name, tuple(children), ordered=name != "=")

    def expression(self, expression: m.Expression, scope: Mapping[str, str]) -> Tree:
        if isinstance(expression, m.Arithmetic):
            operands = tuple(self.expression(each, scope) for each in expression.operands)
            return Tree(expression.operator, operands, ordered=expression.operator in "-/")
        if not isinstance(expression, m.Fluent):
            return Tree(f"#{expression}")
        if expression.function == "is-violated":
            return Tree(write_expression(expression))
        return self.call(expression.function, expression.terms, scope)

    def formula(self, formula: m.Formula, scope: Mapping[str, str]) -> Tree:
        keyword = f":{type(formula).__name__}"
        match formula:
            case m.Atom(predicate, terms):
                return self.call(predicate, terms, scope)
            case m.Comparison(operator, left, right):
                sides = self.expression(left, scope), self.expression(right, scope)
                sides = sides[::-1] if operator in _MIRRORED else sides
                return Tree(f":{_MIRRORED.get(operator, operator)}", sides, ordered=operator != "=")
            case m.And() | m.Or():
                parts = dict.fromkeys(conjuncts(formula) if isinstance(formula, m.And) else formula.parts)
                trees = tuple(self.formula(part, scope) for part in parts)
                return trees[0] if len(trees) == 1 else Tree(keyword, trees, ordered=False)
            case m.Not(part):
                return Tree(keyword, (self.formula(part, scope),))
            case m.Imply(condition, consequence):
                return Tree(keyword, (self.formula(condition, scope), self.formula(consequence, scope)))
        variables, scope = self._declare(formula.parameters, scope)
        return Tree(keyword, (variables, self.formula(formula.part, scope)))

    def rule(self, rule: m.PlanRule | m.Preference, scope: Mapping[str, str]) -> Tree:
        variables, scope = self._declare(rule.parameters, scope)
        if isinstance(rule, m.Constraint):
            conditions = (self.formula(each, scope) for each in rule.conditions)
            return Tree(f"{rule.operator} {rule.numbers}", (variables, *conditions))
        if isinstance(rule, m.Preference):
            label, parts = f"preference {rule.name}", [self.rule(each, scope) for each in rule.parts]
        else:
            label, parts = f"{rule.operator} {rule.most}", [self._pattern(each, scope) for each in rule.patterns]
        return Tree(label, (variables, Tree(":And", tuple(parts), ordered=False)))

    def _pattern(self, pattern: m.Atom, scope: Mapping[str, str]) -> Tree:
        free = {term: f"?{next(self._numbers)}" for term in pattern.terms if term[0] == "?"}
        return self.call(pattern.predicate, pattern.terms, {**free, **scope})

    def _declare(self, parameters: Sequence[m.Parameter], scope: Mapping[str, str]) -> tuple[Tree, Mapping[str, str]]:
        fresh = {each.name: f"?{next(self._numbers)}" for each in parameters}
        declared = tuple(Tree(f"- {sorted(each.types)}", (fresh[each.name],)) for each in parameters)
        return Tree(":variables", declared, ordered=False), {**scope, **fresh}
