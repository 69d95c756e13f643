"""The formula for "more than so many", which PDDL can only spell out, and the way back to what it counts."""

from itertools import combinations
from typing import NamedTuple

from llmp.pddl import model as m
from llmp.pddl.logic import conjoin, substitute

_COPY = "__"


class MoreThan(NamedTuple):
    """The atom holds for more than `most` bindings of the parameters."""

    most: int
    parameters: tuple[m.Parameter, ...]
    atom: m.Formula

    def spelt_out(self) -> m.Formula:
        copies = [{p.name: f"{p.name}{_COPY}{copy}" for p in self.parameters} for copy in range(self.most + 1)]
        parts = [substitute(self.atom, copy) for copy in copies]
        for first, second in combinations(copies, 2):
            parts.append(m.Not(conjoin(m.Atom("=", (first[name], second[name])) for name in first)))
        variables = tuple(m.Parameter(copy[each.name], each.types) for copy in copies for each in self.parameters)
        return m.Exists(variables, conjoin(parts)) if variables else conjoin(parts)


def as_count(formula: m.Formula) -> MoreThan | None:
    """Searching the spelt-out formula takes time that grows with the factorial of the count. Counting does not."""
    if not (isinstance(formula, m.Exists) and isinstance(formula.part, m.And) and formula.part.parts):
        return None
    names = {p.name: p.name.removesuffix(f"{_COPY}0") for p in formula.parameters if p.name.endswith(f"{_COPY}0")}
    if not names or not isinstance(atom := formula.part.parts[0], m.Atom):
        return None
    parameters = tuple(m.Parameter(names[each.name], each.types) for each in formula.parameters if each.name in names)
    found = MoreThan(len(formula.parameters) // len(names) - 1, parameters, substitute(atom, names))
    return found if found.spelt_out() == formula else None
