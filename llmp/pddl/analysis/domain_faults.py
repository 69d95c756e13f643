"""Likely slips in a domain that parses. All are warnings, since a domain may mean what it says."""

from collections.abc import Iterator, Mapping
from itertools import permutations
from typing import NamedTuple

from llmp.errors import Issue
from llmp.pddl import model as m
from llmp.pddl.analysis.formulas import conditions_of, effects_of, literals, wanted_by
from llmp.pddl.logic import conjuncts
from llmp.pddl.writer import write_formula

# A code, a message, and the key in `Domain.places` of where to point.
_Finding = tuple[str, str, tuple[str, str]]


class _Schema(NamedTuple):
    """`needs` and `forbids` must hold, and must not, when a step starts. Conditional effects are included."""

    name: str
    needs: list[m.Atom]
    forbids: list[m.Atom]
    adds: list[m.Atom]
    deletes: list[m.Atom]
    effects: tuple[m.Effect, ...]


def domain_faults(domain: m.Domain, problem: m.Problem | None = None, file: str | None = None) -> list[Issue]:
    """The domain must have been read without errors. A problem shows which facts are there for the goal's sake."""
    schemas = [_schema(each.name, each.precondition, each.effects) for each in domain.actions.values()]
    timed = domain.durative_actions.values()
    schemas += [_schema(each.name, each.at_start, each.start_effects + each.end_effects) for each in timed]
    findings = [*_impossible(schemas), *_idle(schemas, domain), *_missing_deletes(schemas), *_unused(domain, problem)]
    issues = []
    for code, message, place in findings:
        line, column = domain.places.get(place, (None, None))
        issues.append(Issue(severity="warning", code=code, message=message, file=file, line=line, column=column))
    return sorted(issues, key=lambda issue: issue.line or 0)


def _schema(name: str, condition: m.Formula, effects: tuple[m.Effect, ...]) -> _Schema:
    parts = conjuncts(condition)
    return _Schema(
        name,
        [part for part in parts if isinstance(part, m.Atom)],
        [part.part for part in parts if isinstance(part, m.Not) and isinstance(part.part, m.Atom)],
        [effect.change.atom for effect in effects if isinstance(effect.change, m.Add)],
        [effect.change.atom for effect in effects if isinstance(effect.change, m.Delete)],
        effects,
    )


def _impossible(schemas: list[_Schema]) -> Iterator[_Finding]:
    for schema in schemas:
        if why := next(_contradictions(schema, schemas), None):
            yield "never-applies", f"'{schema.name}' can never apply: it needs {why}", ("action", schema.name)


def _contradictions(schema: _Schema, schemas: list[_Schema]) -> Iterator[str]:
    for atom in schema.forbids:
        if atom in schema.needs:
            yield f"{write_formula(atom)} to be both true and false"
        elif atom.predicate == "=" and atom.terms[0] == atom.terms[1]:
            yield f"{atom.terms[0]} to differ from itself"
    for first, second in permutations(schema.needs, 2):
        if _alternate(first, second, schemas) and _alternate(second, first, schemas):
            both = f"{write_formula(first)} and {write_formula(second)}"
            yield f"both {both}, but every action that adds one of them deletes the other"


def _alternate(atom: m.Atom, other: m.Atom, schemas: list[_Schema]) -> bool:
    """Whether some action adds the atom, and each that does removes the other, which shares all objects with it."""
    if atom == other or not (set(atom.terms) <= set(other.terms) or set(other.terms) <= set(atom.terms)):
        return False
    adders = [(each, added) for each in schemas for added in each.adds if added.predicate == atom.predicate]
    return bool(adders) and all(
        any(_unify((atom, other), (added, gone)) is not None for gone in each.deletes if gone not in each.adds)
        for each, added in adders
    )


def _idle(schemas: list[_Schema], domain: m.Domain) -> Iterator[_Finding]:
    for schema in schemas:
        updates = [each.change.fluent for each in schema.effects if isinstance(each.change, m.Update)]
        is_idle = (
            all(atom in schema.needs for atom in schema.adds)
            and all(atom in schema.forbids or atom in schema.adds for atom in schema.deletes)
            and all(fluent.function == "total-cost" for fluent in updates)
        )
        if is_idle and (schema.name in domain.actions or not schema.effects):
            why = "all that it brings about must hold already" if schema.adds or schema.deletes else "it has no effect"
            yield "changes-nothing", f"'{schema.name}' changes nothing: {why}", ("action", schema.name)


def _missing_deletes(schemas: list[_Schema]) -> Iterator[_Finding]:
    for schema in schemas:
        for atom in schema.needs:
            touched = atom in schema.adds or any(_may_cover(gone, atom, schema) for gone in schema.deletes)
            if not touched and (why := _moved(atom, schema, schemas) or _restored(atom, schema, schemas)):
                message = f"'{schema.name}' needs {write_formula(atom)} and leaves it true, but {why}"
                advice = f"is the effect {write_formula(m.Not(atom))} missing?"
                yield "missing-delete", f"{message}; {advice}", ("action", schema.name)


def _may_cover(gone: m.Atom, atom: m.Atom, schema: _Schema) -> bool:
    every = {parameter.name for effect in schema.effects for parameter in effect.parameters}
    return gone.predicate == atom.predicate and all(
        ours == theirs or ours in every for ours, theirs in zip(gone.terms, atom.terms, strict=True)
    )


def _moved(atom: m.Atom, schema: _Schema, schemas: list[_Schema]) -> str | None:
    """A thing gets a new place and keeps the old one. A fact about one object may as well be meant to spread."""
    is_alone = len(atom.terms) == 1
    deleted = {gone.predicate for each in (schemas if is_alone else [schema]) for gone in each.deletes}
    if atom.predicate in deleted or sum(each.predicate == atom.predicate for each in schema.needs) > 1:
        return None
    for added in schema.adds:
        if (added.predicate, added.terms[:-1]) == (atom.predicate, atom.terms[:-1]):
            return f"it also adds {write_formula(added)}"
    return None


def _restored(atom: m.Atom, schema: _Schema, schemas: list[_Schema]) -> str | None:
    """Another action uses up what this one brings about, and gives the fact back as if it had been taken."""
    products = [each for each in schema.adds if each not in schema.deletes]
    products = [each for each in products if not atom.terms or set(each.terms) & set(atom.terms)]
    for other in schemas:
        given = [each for each in other.adds if each.predicate == atom.predicate and each not in other.deletes]
        for back in given if other is not schema else ():
            for made in products:
                for used in (each for each in other.needs if each in other.deletes and each not in other.adds):
                    names = _unify((used, back), (made, atom))
                    if names is not None and _undoes(other, schema, names):
                        return f"'{other.name}', which undoes it, adds that fact again"
    return None


def _undoes(other: _Schema, schema: _Schema, names: Mapping[str, str]) -> bool:
    """Whether all that the other adds, under these names, held before the first action."""
    return all(any(_unify((each,), (need,), names) is not None for need in schema.needs) for each in other.adds)


def _unify(
    ours: tuple[m.Atom, ...], theirs: tuple[m.Atom, ...], known: Mapping[str, str] | None = None
) -> dict[str, str] | None:
    """The one-to-one renaming of variables, if any, that extends the known one and makes our atoms theirs."""
    names = dict(known or {})
    for first, second in zip(ours, theirs, strict=True):
        if first.predicate != second.predicate:
            return None
        for term, other in zip(first.terms, second.terms, strict=True):
            if (names.setdefault(term, other) if term[0] == "?" else term) != other:
                return None
    return names if len(set(names.values())) == len(names) else None


def _unused(domain: m.Domain, problem: m.Problem | None) -> Iterator[_Finding]:
    formulas = [*conditions_of(domain), *wanted_by(domain), *([problem.goal, *wanted_by(problem)] if problem else [])]
    for actions in (domain.actions, domain.durative_actions):
        formulas += [soft.condition for action in actions.values() for soft in action.preferences]
    read = {atom.predicate for atom, _ in literals(formulas)}
    changes = {
        (type(e.change), e.change.atom.predicate) for e in effects_of(domain) if not isinstance(e.change, m.Update)
    }
    derived = {axiom.predicate for axiom in domain.axioms}
    for name in domain.predicates:
        added, deleted = (m.Add, name) in changes, (m.Delete, name) in changes
        if name in read or name in derived:
            continue
        if not added and not deleted:
            yield "unused-predicate", f"'{name}' is declared, but no action uses it", ("predicate", name)
        elif problem and deleted:
            message = f"actions change '{name}', but no condition or goal asks about it; is a precondition missing?"
            yield "unused-predicate", message, ("predicate", name)
