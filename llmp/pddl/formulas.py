"""Trees to checked atoms, conditions and numeric expressions.

A faulty part is reported and left out, so that every value made here uses only declared names, rightly.
"""

from collections.abc import Mapping, Sequence
from itertools import islice, permutations
from typing import Literal, cast

from llmp.pddl import model as m
from llmp.pddl.declarations import Declarations, Types, either
from llmp.pddl.tokens import Group, Node, Word, show, suggestion, to_number
from llmp.pddl.writer import write_signature

Scope = Mapping[str, Types]

_COMPARISONS = ("<", "<=", "=", ">=", ">")
UPDATES = ("assign", "increase", "decrease", "scale-up", "scale-down")
_CONNECTIVES = ("and", "or", "not", "imply", "exists", "forall", "when")
MODALITIES = {
    "always": (0, 1),
    "sometime": (0, 1),
    "at-most-once": (0, 1),
    "at-most-times": (1, 1),
    "sometime-before": (0, 2),
    "sometime-after": (0, 2),
    "within": (1, 1),
    "always-within": (1, 2),
    "hold-during": (2, 1),
    "hold-after": (1, 1),
}
"""How many numbers, and then conditions, each operator of a constraint takes."""


class FormulaReader:
    objects_section = ":constants"

    def __init__(self, names: Declarations) -> None:
        self.names = names
        self.faults = names.faults
        self.clock: str | None = None
        """`?duration` or `total-time`, where one of them may be used."""
        self.section: str | None = None
        """The section under which the places of atoms are kept, if any."""
        self.reported: set[tuple[str, Types]] = set()
        """The terms found undeclared, or not of some type, in this action or problem. Once is enough for each."""

    def has_parts(self, group: Group, count: int, shape: str) -> bool:
        if len(group.items) != count + 1:
            found = len(group.items) - 1
            self.faults.error(
                group, "syntax", f"expected {shape}, but '{group.head}' has {counted(found, 'part')} here"
            )
        return len(group.items) > count

    def is_predicate(self, group: Group) -> bool:
        """Whether the group is an atom, even if its predicate is named like a keyword."""
        return group.head in self.names.predicates and all(isinstance(item, Word) for item in group.items)

    def condition(self, node: Node, scope: Scope) -> m.Formula:
        if isinstance(node, Word):
            self.faults.expected(node, "a condition in brackets")
            return m.TRUE
        if self.section and (fact := self.plain_fact(node)):
            self.names.mark(node, self.section, *fact)
            return m.Atom(fact[0], fact[1:])
        head, rest = node.head, node.items[1:]
        if not node.items:
            return m.TRUE
        if self.is_predicate(node) or head not in (*_CONNECTIVES, *_COMPARISONS):
            return self._plain_condition(node, scope)
        if head in _COMPARISONS:
            return self.comparison(node, scope)
        if head in ("exists", "forall"):
            parameters, inner = self.quantified(node, scope)
            parts = [self.condition(item, inner) for item in rest[1:]]
            body = parts[0] if len(parts) == 1 else m.And(tuple(parts))
            return m.Exists(parameters, body) if head == "exists" else m.Forall(parameters, body)
        parts = [self.condition(item, scope) for item in rest]
        if head in ("and", "or"):
            return m.And(tuple(parts)) if head == "and" else m.Or(tuple(parts))
        if head == "not":
            whole = self.has_parts(node, 1, "(not CONDITION)")
            dropped = whole and parts[0] is m.TRUE and not (isinstance(rest[0], Group) and not rest[0].items)
            return m.Not(parts[0]) if whole and not dropped else m.TRUE
        if head == "when":
            self.faults.error(node, "syntax", "'when' belongs in effects; a condition uses 'imply'")
        elif self.has_parts(node, 2, "(imply CONDITION CONDITION)"):
            return m.Imply(parts[0], parts[1])
        return m.TRUE

    def _plain_condition(self, group: Group, scope: Scope) -> m.Formula:
        head, nested = group.head, any(isinstance(item, Group) for item in group.items)
        if not head:
            self.faults.error(group, "syntax", "expected a predicate or a word such as 'and' after '('")
            return m.And(tuple(self.condition(item, scope) for item in group.items if isinstance(item, Group)))
        if nested and head == "preference":
            self.faults.error(group, "syntax", "a preference may stand only under 'and' and 'forall'")
        elif nested and head in MODALITIES:
            self.faults.error(group, "syntax", f"'{head}' belongs under :constraints, and not inside a condition")
        elif nested and head in UPDATES:
            self.faults.error(group, "syntax", f"'{head}' is an effect, and cannot be part of a condition")
        elif moment(group):
            self.faults.error(group, "syntax", f"'{moment(group)}' belongs at the top of a durative action's condition")
        elif atom := self.atom(group, scope):
            if self.section:
                self.names.mark(group, self.section, atom.predicate, *atom.terms)
            return atom
        elif nested and head not in self.names.predicates:
            for item in group.items[1:]:
                if isinstance(item, Group) and item.head in self.names.predicates:
                    self.condition(item, scope)
        return m.TRUE

    def quantified(self, group: Group, scope: Scope) -> tuple[tuple[m.Parameter, ...], Scope]:
        """A quantifier's variables, and the scope of its body."""
        self.has_parts(group, 2, f"({group.head} (VARIABLES) BODY)")
        variables = group.items[1] if len(group.items) > 1 else Group([], group.line, group.column)
        if isinstance(variables, Word):
            self.faults.expected(variables, "variables in brackets")
        parameters = self.names.parameters(variables.items if isinstance(variables, Group) else [variables])
        return parameters, {**scope, **scope_of(parameters)}

    def comparison(self, group: Group, scope: Scope) -> m.Formula:
        if not self.has_parts(group, 2, f"({group.head} LEFT RIGHT)"):
            return m.TRUE
        sides = group.items[1:3]
        words = [side for side in sides if isinstance(side, Word) and not self._is_numeric(side, scope)]
        if group.head == "=" and len(words) == 2:
            known = [self._types_of(word, scope) for word in words]
            return m.Atom("=", (words[0].text, words[1].text)) if all(known) else m.TRUE
        left, right = (self.expression(side, scope) for side in sides)
        if left is None or right is None:
            return m.TRUE
        return m.Comparison(cast(Literal["<", "<=", "=", ">=", ">"], group.head), left, right)

    def _is_numeric(self, word: Word, scope: Scope) -> bool:
        if word.text in scope or word.text in self.names.objects:
            return False
        return word.text == self.clock or word.text in self.names.functions or to_number(word.text) is not None

    def expression(self, node: Node, scope: Scope) -> m.Expression | None:
        if isinstance(node, Word):
            number = to_number(node.text)
            return self.fluent(node, scope) if number is None else number
        if node.head not in ("+", "-", "*", "/"):
            return self.fluent(node, scope)
        operands = [self.expression(item, scope) for item in node.items[1:]]
        count = len(operands)
        if count != 2 and not (count == 1 and node.head == "-") and not (count > 2 and node.head in "+*"):
            self.has_parts(node, 2, f"({node.head} NUMBER NUMBER)")
            return None
        whole = tuple(operand for operand in operands if operand is not None)
        return (
            m.Arithmetic(cast(Literal["+", "-", "*", "/"], node.head), whole) if len(whole) == len(operands) else None
        )

    def fluent(self, node: Node, scope: Scope) -> m.Fluent | None:
        group = node if isinstance(node, Group) else Group([node], node.line, node.column)
        head = group.head
        if head == self.clock and len(group.items) == 1:
            return m.Fluent(head)
        if head == "#t":
            self.faults.unsupported(node, "continuous effects (#t)")
        elif head == "is-violated" and head not in self.names.functions:
            return self._violations(group)
        elif not head or head[0] == "?" or (node is not group and head in self.names.objects):
            self.faults.expected(node, "a number or a function")
        elif (terms := self.application(group, "function", self.names.functions, scope)) is not None:
            return m.Fluent(head, terms)
        return None

    def _violations(self, group: Group) -> m.Fluent | None:
        if self.clock != "total-time":
            self.faults.error(group, "syntax", "'is-violated' belongs in the :metric")
        elif self.has_parts(group, 1, "(is-violated NAME)") and (
            name := self.names.name(group.items[1], "a preference")
        ):
            if name in self.names.preferences:
                return m.Fluent("is-violated", (name,))
            if not self.names.excused("preference", name):
                near = suggestion(name, self.names.preferences)
                self.faults.error(group.items[1], "undeclared-preference", f"no preference is named '{name}'{near}")
        return None

    def atom(self, node: Node, scope: Scope) -> m.Atom | None:
        if isinstance(node, Word) or not node.head or (node.head in _CONNECTIVES and not self.is_predicate(node)):
            self.faults.expected(node, "a fact such as (predicate argument ...)")
            return None
        terms = self.application(node, "predicate", self.names.predicates, scope)
        return None if terms is None else m.Atom(node.head, terms)

    def application(
        self, group: Group, kind: str, declared: Mapping[str, tuple[m.Parameter, ...]], scope: Scope
    ) -> tuple[str, ...] | None:
        """The terms of a predicate or a function, if it is declared and they suit it."""
        head = cast(Word, group.items[0])
        words = [item for item in group.items[1:] if isinstance(item, Word)]
        nested = len(words) + 1 < len(group.items)
        parameters = declared.get(head.text)
        if parameters is None:
            self._undeclared(head, kind, declared, nested)
        elif nested:
            inner = next(item for item in group.items if isinstance(item, Group))
            self.faults.expected(inner, f"an object or a variable as argument of '{head.text}'")
        if nested:
            return None
        if any(word.text == "-" for word in words):
            self.faults.error(group, "syntax", f"{show(group)} gives a type, which belongs only in a declaration")
            return None
        if parameters is not None and len(parameters) == len(words):
            given = [self._types_of(word, scope, p.types) for word, p in zip(words, parameters, strict=True)]
        else:
            given = [self._types_of(word, scope) for word in words]
        if parameters is None or (kind, head.text) in self.names.faulty:
            return None
        if len(words) != len(parameters):
            message = f"'{head.text}' takes {counted(len(parameters), 'argument')}, but {show(group)} has {len(words)}"
            self.faults.error(group, "arity", f"{message}; it is declared as {write_signature(head.text, parameters)}")
            return None
        if not all(map(self._suits, words, given, parameters)):
            self._report_types(group, list(zip(words, given, strict=True)), parameters)
            return None
        return tuple([word.text for word in words]) if all(given) else None

    def plain_fact(self, node: Node) -> m.Fact | None:
        """A short cut for the bulk of a large problem: a predicate that is not derived, with objects that suit it."""
        if isinstance(node, Word) or not node.items:
            return None
        names, fact = self.names, tuple([item.text if isinstance(item, Word) else "" for item in node.items])
        parameters = names.predicates.get(fact[0])
        if parameters is None or len(parameters) + 1 != len(fact) or fact[0] in names.derived or names.faulty:
            return None
        for at, parameter in enumerate(parameters, 1):
            types = names.objects.get(fact[at])
            if types != parameter.types and not (types and names.fits(types, parameter.types)):
                return None
        return fact

    def _undeclared(self, head: Word, kind: str, declared: Mapping[str, object], nested: bool) -> None:
        name, names = head.text, self.names
        if names.excused(kind, name):
            return
        if nested and (near := suggestion(name, (*_CONNECTIVES, *UPDATES))):
            self.faults.error(head, "syntax", f"{show(head)} is not a keyword{near}")
            return
        other = names.functions if kind == "predicate" else names.predicates
        if name in other and kind != "action":
            advice = f"it is a {'function, which has a number as its value' if kind == 'predicate' else 'predicate'}"
        elif name in names.types:
            advice = f"it is a type, which is given as in 'NAME - {name}'"
        else:
            self.faults.undeclared(head, kind, declared, f"the domain does not list it under :{kind}s")
            return
        self.faults.undeclared(head, kind, (), advice)

    def _types_of(self, word: Word, scope: Scope, wanted: Types = ()) -> Types:
        """The term's types, or none if it is undeclared."""
        name = word.text
        if types := scope.get(name) or self.names.objects.get(name):
            return types
        if name[0] == "?":
            if (name, ()) in self.reported:
                return ()
            self.reported.add((name, ()))
            advice = suggestion(name, scope) or (f"; those in scope are {' '.join(scope)}" if scope else "")
            self.faults.error(word, "undeclared-variable", f"the variable {show(word)} is not declared{advice}")
        elif not self.names.excused("object", name):
            known = [f"?{name}"] if f"?{name}" in scope else self.names.objects
            typed = f" as '{name[:60]} - {wanted[0]}'" if len(wanted) == 1 and wanted != ("object",) else ""
            self.faults.undeclared(word, "object", known, f"list it under {self.objects_section}{typed}")
        return ()

    def _suits(self, word: Word, given: Types, parameter: m.Parameter) -> bool:
        if not given or self.names.fits(given, parameter.types):
            return True
        if word.text[0] == "?":
            return self.names.overlap(given, parameter.types)
        return ("object", word.text) in self.names.faulty

    def _report_types(self, group: Group, terms: list[tuple[Word, Types]], parameters: Sequence[m.Parameter]) -> None:
        signature = write_signature(group.head, parameters)
        for order in islice(permutations(terms), 720):
            if all(self._suits(*term, parameter) for term, parameter in zip(order, parameters, strict=True)):
                mended = Group([group.items[0], *(word for word, _ in order)], group.line, group.column)
                message = f"the arguments of {show(group)} are in the wrong order for {signature}"
                self.faults.error(group, "swapped-arguments", f"{message}; did you mean {show(mended)}?")
                return
        for position, ((word, given), parameter) in enumerate(zip(terms, parameters, strict=True), 1):
            if not self._suits(word, given, parameter) and (word.text, parameter.types) not in self.reported:
                self.reported.add((word.text, parameter.types))
                wanted = f"argument {position} of '{group.head}' must have type {either(parameter.types)}"
                self.faults.error(
                    word, "type", f"in {show(group)}, {show(word)} has type {either(given)}, but {wanted}"
                )


def scope_of(parameters: Sequence[m.Parameter]) -> Scope:
    return {parameter.name: parameter.types for parameter in parameters}


def moment(group: Group) -> str | None:
    """`at start`, `over all` or `at end`, if the group is such a timed part."""
    if len(group.items) >= 3 and isinstance(group.items[1], Word) and isinstance(group.items[2], Group):
        words = f"{group.head} {group.items[1].text}"
        if words in ("at start", "over all", "at end"):
            return words
    return None


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"
