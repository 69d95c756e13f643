"""Trees to checked constraints and preferences."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import cast

from llmp.pddl import model as m
from llmp.pddl.formulas import MODALITIES, FormulaReader, Scope, moment
from llmp.pddl.tokens import Group, Node, Word, show, suggestion, to_number

Signatures = Mapping[str, tuple[m.Parameter, ...]]
Wanted = tuple[str, tuple[m.Parameter, ...], Node, Scope]
"""A preference's name, the variables around it, its body, and the body's scope."""


def take_preferences(reader: FormulaReader, node: Node, scope: Scope, found: list[Wanted]) -> Node:
    """The tree without the preferences that stand under `and` and `forall` alone. Those go to `found`."""

    def strip(node: Node, scope: Scope, around: tuple[m.Parameter, ...]) -> list[Node]:
        if isinstance(node, Word) or not _has_preference(node):
            return [node]
        if node.head == "preference":
            named = isinstance(node.items[1], Word)
            name = (named and reader.names.name(node.items[1], "a preference")) or ""
            reader.names.preferences.add(name)
            if reader.has_parts(node, 1 + named, "(preference NAME CONDITION)"):
                found.append((name, around, node.items[1 + named], scope))
            return []
        head = 1
        if node.head == "forall":
            parameters, scope = reader.quantified(node, scope)
            around, head = _nested(around, parameters), 2
        kept = [part for item in node.items[head:] for part in strip(item, scope, around)]
        return [Group([*node.items[:head], *kept], node.line, node.column)] if kept else []

    return next(iter(strip(node, scope, ())), Group([], node.line, node.column))


def _has_preference(node: Node) -> bool:
    if isinstance(node, Word):
        return False
    if node.head == "preference":
        return any(isinstance(item, Group) for item in node.items)
    return node.head in ("and", "forall") and any(map(_has_preference, node.items))


def _nested(outer: tuple[m.Parameter, ...], inner: tuple[m.Parameter, ...]) -> tuple[m.Parameter, ...]:
    """One flat row of variables. One that is hidden cannot be used, so it gets another name."""
    hidden = {parameter.name for parameter in inner}
    kept = (replace(p, name=f"{p.name}__{at}") if p.name in hidden else p for at, p in enumerate(outer))
    return (*kept, *inner)


def read_constraints(
    reader: FormulaReader, sections: list[Group], actions: Signatures
) -> tuple[tuple[m.PlanRule, ...], tuple[m.Preference, ...]]:
    rules = _RuleReader(reader, actions)
    wanted: list[Wanted] = []
    hard: list[m.PlanRule] = []
    for section in sections:
        reader.names.mark(section, "constraints")
        for node in section.items[1:]:
            hard += rules.read(take_preferences(reader, node, {}, wanted), {})
    soft = [m.Preference(name, tuple(rules.read(body, scope)), around) for name, around, body, scope in wanted]
    return tuple(hard), tuple(soft)


class _RuleReader:
    def __init__(self, reader: FormulaReader, actions: Signatures) -> None:
        self.reader = reader
        self.faults = reader.faults
        self.actions = actions

    def read(self, node: Node, scope: Scope) -> Iterator[m.PlanRule]:
        if isinstance(node, Word):
            self.faults.expected(node, "a constraint in brackets")
        elif node.head == "and" or not node.items:
            for item in node.items[1:]:
                yield from self.read(item, scope)
        elif node.head == "forall":
            parameters, inner = self.reader.quantified(node, scope)
            for item in node.items[2:]:
                for rule in self.read(item, inner):
                    yield replace(rule, parameters=_nested(parameters, rule.parameters))
        elif moment(node) == "at end":
            self.reader.has_parts(node, 2, "(at end CONDITION)")
            yield m.Constraint("at end", (self.reader.condition(node.items[2], scope),))
        elif node.head in ("at-most-steps", "at-least-steps"):
            yield from self._limit(node, scope)
        elif node.head in MODALITIES:
            yield from self._constraint(node, scope)
        else:
            advice = suggestion(node.head, MODALITIES) or "; put a condition in (always ...) or (at end ...)"
            self.faults.error(node, "syntax", f"expected a constraint, but found {show(node)}{advice}")

    def _constraint(self, group: Group, scope: Scope) -> Iterator[m.Constraint]:
        numbers, conditions = MODALITIES[group.head]
        shape = " ".join([group.head, *["NUMBER"] * numbers, *["CONDITION"] * conditions])
        if not self.reader.has_parts(group, numbers + conditions, f"({shape})"):
            return
        given = [self._number(item, whole=group.head == "at-most-times") for item in group.items[1 : 1 + numbers]]
        parts = [self.reader.condition(item, scope) for item in group.items[1 + numbers :]]
        yield m.Constraint(cast(m.Modality, group.head), tuple(parts[:conditions]), tuple(given))

    def _number(self, node: Node, *, whole: bool) -> m.Number:
        number = to_number(node.text) if isinstance(node, Word) else None
        if number is None or number < 0 or (whole and number.denominator != 1):
            self.faults.expected(node, f"a {'whole number' if whole else 'time'} of 0 or more")
            return 0
        return number

    def _limit(self, group: Group, scope: Scope) -> Iterator[m.StepLimit]:
        if len(group.items) < 2:
            self.reader.has_parts(group, 2, f"({group.head} NUMBER STEP ...)")
            return
        most = int(self._number(group.items[1], whole=True))
        patterns = [self._pattern(item, scope) for item in group.items[2:]]
        yield m.StepLimit(
            most, tuple(pattern for pattern in patterns if pattern), is_floor=group.head == "at-least-steps"
        )

    def _pattern(self, node: Node, scope: Scope) -> m.Atom | None:
        if isinstance(node, Word) or not node.head:
            self.faults.expected(node, "a step such as (action ?any object)")
            return None
        free = {item.text: ("?",) for item in node.items if isinstance(item, Word) and item.text[0] == "?"}
        terms = self.reader.application(node, "action", self.actions, {**free, **scope})
        return None if terms is None else m.Atom(node.head, terms)


def signatures(*actions: Mapping[str, m.Action | m.DurativeAction]) -> Signatures:
    return {name: action.parameters for some in actions for name, action in some.items()}
