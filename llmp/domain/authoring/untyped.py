"""Find the types of an untyped domain, which spells them as facts such as `(room ?r)`."""

from dataclasses import replace

from llmp.pddl.analysis.formulas import effects_of, literals
from llmp.pddl.logic import conjuncts
from llmp.pddl.model import Atom, Domain, Parameter, Update


def with_guards_as_types(domain: Domain) -> Domain | None:
    """The same predicates and parameters with types, or None unless each plainly has one and only one."""
    if len(domain.types) > 1 or domain.constants or domain.functions or domain.axioms or domain.durative_actions:
        return None
    changed = {each.change.atom.predicate for each in effects_of(domain) if not isinstance(each.change, Update)}
    guards = {name for name, parameters in domain.predicates.items() if len(parameters) == 1} - changed
    seen: dict[tuple[str, int], set[str]] = {}
    actions = {}
    for name, action in domain.actions.items():
        needed = [part for part in conjuncts(action.precondition) if isinstance(part, Atom)]
        pairs = {(atom.terms[0], atom.predicate) for atom in needed if atom.predicate in guards}
        types = dict(pairs)
        if not len(pairs) == len(types) == len(action.parameters):
            return None
        atoms = [atom for atom, _ in literals([action.precondition, *(each.condition for each in action.effects)])]
        for atom in [*atoms, *(each.change.atom for each in action.effects if not isinstance(each.change, Update))]:
            for position, term in enumerate(atom.terms if atom.predicate != "=" else ()):
                seen.setdefault((atom.predicate, position), set()).add(types.get(term, ""))
        actions[name] = replace(
            action, parameters=tuple(Parameter(p.name, (types[p.name],)) for p in action.parameters)
        )
    predicates = {}
    for name, parameters in domain.predicates.items():
        found = [seen.get((name, position), {""}) for position in range(len(parameters))]
        if any(len(each) > 1 or "" in each for each in found):
            return None
        predicates[name] = tuple(Parameter(p.name, tuple(each)) for p, each in zip(parameters, found, strict=True))
    kinds = {name: ("object",) for name in domain.predicates if name in guards}
    return replace(domain, types={"object": (), **kinds}, predicates=predicates, actions=actions) if kinds else None
