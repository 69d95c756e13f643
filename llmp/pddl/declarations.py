"""What a file has declared so far, and the typed lists that declare it."""

import re
from collections.abc import Sequence

from llmp.pddl.limits import MAX_OBJECTS, TOO_MANY_OBJECTS
from llmp.pddl.model import Action, Domain, DurativeAction, Parameter
from llmp.pddl.tokens import Faults, Group, Node, Word, show, suggestion

Types = tuple[str, ...]

_NAME = re.compile(r"\w[\w.\-]*")
_REQUIREMENTS = (
    ":strips :typing :negative-preconditions :disjunctive-preconditions :equality :existential-preconditions "
    ":universal-preconditions :quantified-preconditions :conditional-effects :adl :derived-predicates :action-costs "
    ":fluents :numeric-fluents :durative-actions :duration-inequalities :timed-initial-literals "
    ":preferences :constraints "
    # Asking for these does no harm. Each is refused where a file uses it.
    ":continuous-effects :object-fluents :time :domain-axioms"
)


class Declarations:
    """The names in force. With no domain, every name that a domain would declare is taken on trust."""

    def __init__(self, faults: Faults, domain: Domain | None) -> None:
        self.faults = faults
        self.on_trust = domain is None
        domain = domain or Domain(name="")
        self.types = dict(domain.types)
        self.objects = dict(domain.constants)
        self.predicates = dict(domain.predicates)
        self.functions = dict(domain.functions)
        self.derived = {axiom.predicate for axiom in domain.axioms}
        owners: list[Domain | Action | DurativeAction] = [domain, *domain.actions.values()]
        owners += domain.durative_actions.values()
        self.preferences = {preference.name for owner in owners for preference in owner.preferences}
        self.faulty = set(domain.faulty)
        self.places: dict[tuple[str, ...], tuple[int, int]] = {}
        self._hierarchy = Domain(name="", types=self.types)
        self._fits: dict[tuple[Types, Types], bool] = {}

    def excused(self, kind: str, name: str) -> bool:
        return self.on_trust or (kind, name) in self.faulty

    def mark(self, node: Node, *key: str) -> None:
        self.places.setdefault(key, (node.line, node.column))

    def fits(self, given: Types, wanted: Types) -> bool:
        """Whether one of the given types lies under one of those wanted. An undeclared type fits anything."""
        key = (given, wanted)
        if key not in self._fits:
            unknown = any(name not in self.types for name in given + wanted)
            self._fits[key] = unknown or any(self._hierarchy.ancestors(name).intersection(wanted) for name in given)
        return self._fits[key]

    def overlap(self, first: Types, second: Types) -> bool:
        """Whether an object could have both types."""
        return (
            self.fits(first, second)
            or self.fits(second, first)
            or any(self.fits((name,), first) and self.fits((name,), second) for name in self.types)
        )

    def name(self, node: Node, what: str) -> str | None:
        if isinstance(node, Group) or node.text[0] in "?:":
            self.faults.expected(node, f"the name of {what}")
            return None
        if not _NAME.fullmatch(node.text):
            message = f"{show(node)} cannot name {what}: a name holds only letters, digits, '-' and '_'"
            self.faults.error(node, "bad-name", message)
            return "".join(_NAME.findall(node.text)[:1]) or None
        return node.text

    def requirements(self, section: Group) -> tuple[str, ...]:
        known = _REQUIREMENTS.split()
        found = []
        for node in section.items[1:]:
            if isinstance(node, Group):
                self.faults.expected(node, "a requirement such as :typing")
            elif node.text in known:
                found.append(node.text)
            else:
                message = f"the requirement {show(node)} is unknown{suggestion(node.text, known)}"
                self.faults.warning(node, "unknown-requirement", message)
        return tuple(found)

    def typed_list(self, nodes: Sequence[Node], *, declaring: bool = False) -> list[tuple[Node, Types]]:
        """Each entry of `a b - t c` with its types. Unless `declaring`, the types must be known."""
        entries: list[tuple[Node, Types]] = []
        pending: list[Node] = []
        rest = iter(nodes)
        for node in rest:
            if isinstance(node, Group) or node.text != "-":
                pending.append(node)
                continue
            after = next(rest, None)
            if after is None:
                self.faults.error(node, "syntax", "expected a type after '-'")
            types = self._types(after, declaring) if after else ("?",)
            entries += [(entry, types) for entry in pending]
            pending = []
        return entries + [(entry, ("object",)) for entry in pending]

    def _types(self, node: Node, declaring: bool) -> Types:
        either = isinstance(node, Group) and node.head == "either" and len(node.items) > 1
        names = []
        for item in node.items[1:] if either and isinstance(node, Group) else [node]:
            name = self.name(item, "a type")
            if name and not (declaring or name in self.types or self.excused("type", name)):
                advice = "list it under :types in the domain"
                self.faults.undeclared(Word(name, item.line, item.column), "type", self.types, advice)
            names.append(name or "?")
        return tuple(dict.fromkeys(names))

    def parameters(self, nodes: Sequence[Node], *, placeholders: bool = False) -> tuple[Parameter, ...]:
        """The variables of a typed list. Placeholders may repeat, and are then given distinct names."""
        found: dict[str, Parameter] = {}
        for node, types in self.typed_list(nodes):
            if isinstance(node, Group):
                self.faults.expected(node, "a variable such as ?x")
                continue
            name = node.text
            if name[0] != "?":
                self.faults.error(node, "syntax", f"expected a variable, but found {show(node)}; is a '?' missing?")
                name = f"?{name}"
            elif not _NAME.fullmatch(name, 1):
                message = f"{show(node)} cannot name a variable: after '?' come only letters, digits, '-' and '_'"
                self.faults.error(node, "bad-name", message)
                name = "?" + "".join(_NAME.findall(name)[:1])
            if name in found and not placeholders:
                self.faults.error(node, "duplicate", f"the variable {show(node)} is declared twice")
            while name in found:
                name += f"_{len(found) + 1}"
            found[name] = Parameter(name, types)
        return tuple(found.values())

    def declare_objects(self, section: Group) -> None:
        for node, types in self.typed_list(section.items[1:]):
            name = self.name(node, "an object")
            if name is None:
                continue
            earlier = self.objects.get(name)
            if earlier is None:
                self.objects[name] = types
                self.mark(node, "object", name)
                if len(self.objects) > MAX_OBJECTS:
                    raise self.faults.past_limit(TOO_MANY_OBJECTS, node)
                continue
            place = self.places.get(("object", name))
            where = f"on line {place[0]}" if place else "as a constant of the domain"
            message = f"the object '{name}' is already declared {where}"
            if set(earlier) == set(types):
                self.faults.warning(node, "duplicate", message)
            elif place:
                self.objects[name] = tuple(dict.fromkeys(earlier + types))
                # Two kinds of one thing are likely meant. Two types with nothing in common are likely a slip.
                if self._hierarchy.ancestors(earlier[0]) & self._hierarchy.ancestors(types[0]) == {"object"}:
                    self.faults.warning(node, "duplicate", f"{message}, as {either(earlier)}; it now has both types")
            else:
                self.faults.error(node, "duplicate", f"{message}, with type {either(earlier)} and not {either(types)}")
                self.faulty.add(("object", name))


def either(types: Types) -> str:
    return " or ".join(types)
