"""Which facts and values a formula depends on, and who depends on a given one."""

from collections.abc import Iterable, Mapping

from llmp.pddl import model as m
from llmp.pddl.logic import fluents
from llmp.pddl.queries import Universe

Slot = str | tuple[str, ...]
"""An object, or any object of some types."""

Pattern = tuple[Slot, ...]
"""A predicate or function and its slots."""


def footprint(parts: Iterable[m.Formula | m.Effect], binding: Mapping[str, Slot], domain: m.Domain) -> set[Pattern]:
    """All that conditions and effects read, in any state. A derived atom also reads what its rules do."""
    found: set[Pattern] = set()
    pending: list[tuple[object, Mapping[str, Slot]]] = [(part, binding) for part in parts]
    while pending:
        part, slots = pending.pop()
        if isinstance(part, m.Exists | m.Forall | m.Effect) and part.parameters:
            slots = {**slots, **{parameter.name: parameter.types for parameter in part.parameters}}
        if isinstance(part, m.Atom | m.Fluent):
            name = part.predicate if isinstance(part, m.Atom) else part.function
            pattern = (name, *[slots.get(term, term) for term in part.terms])
            for axiom in domain.axioms:
                if axiom.predicate == name and pattern not in found:
                    names = [parameter.name for parameter in axiom.parameters]
                    pending.append((axiom.body, dict(zip(names, pattern[1:], strict=False))))
            found.add(pattern)
        else:
            pending += [(inner, slots) for inner in _inside(part)]
    return found


def _inside(part: object) -> Iterable[object]:
    if isinstance(part, m.And | m.Or):
        return part.parts
    if isinstance(part, m.Not | m.Exists | m.Forall):
        return [part.part]
    if isinstance(part, m.Imply):
        return [part.condition, part.consequence]
    if isinstance(part, m.Comparison):
        return fluents(part.left, part.right)
    assert isinstance(part, m.Effect)
    return [part.condition, *(fluents(part.change.value) if isinstance(part.change, m.Update) else ())]


class Readers:
    """Numbered readers, filed so that those of one fact are found without looking at the others."""

    def __init__(self, universe: Universe) -> None:
        self._universe = universe
        self._readers: dict[Pattern, set[int]] = {}
        self._shapes: dict[Slot, set[Pattern]] = {}
        self._patterns: dict[int, set[Pattern]] = {}

    def add(self, reader: int, patterns: set[Pattern]) -> None:
        self._patterns[reader] = patterns
        for pattern in patterns:
            self._readers.setdefault(pattern, set()).add(reader)
            shape = tuple([slot if isinstance(slot, tuple) else "" for slot in pattern])
            self._shapes.setdefault(pattern[0], set()).add(shape)

    def remove(self, reader: int) -> None:
        for pattern in self._patterns.pop(reader, ()):
            self._readers[pattern].discard(reader)

    def of(self, fact: m.Fact) -> set[int]:
        found: set[int] = set()
        for shape in self._shapes.get(fact[0], ()):
            pairs = list(zip(shape, fact, strict=False))
            if all(name in self._universe.members(slot) for slot, name in pairs if isinstance(slot, tuple)):
                found.update(self._readers.get(tuple([slot or name for slot, name in pairs]), ()))
        return found
