"""Walk the formulas of a domain."""

from collections.abc import Iterable, Iterator

from llmp.pddl.logic import walk
from llmp.pddl.model import Atom, Domain, Effect, Formula, Problem, StepLimit


def literals(formulas: Iterable[Formula]) -> Iterator[tuple[Atom, bool]]:
    """Each atom other than an equality, and whether the formulas want it true."""
    for formula in formulas:
        yield from ((part, sign) for part, sign in walk(formula) if isinstance(part, Atom) and part.predicate != "=")


def wanted_by(owner: Domain | Problem) -> Iterator[Formula]:
    """The conditions of its constraints and preferences, and the patterns of its limits on steps."""
    for rule in (*owner.constraints, *(part for preference in owner.preferences for part in preference.parts)):
        yield from rule.patterns if isinstance(rule, StepLimit) else rule.conditions


def effects_of(domain: Domain) -> Iterator[Effect]:
    for action in domain.actions.values():
        yield from action.effects
    for timed in domain.durative_actions.values():
        yield from (*timed.start_effects, *timed.end_effects)


def conditions_of(domain: Domain) -> Iterator[Formula]:
    """Every formula that the domain evaluates."""
    yield from (action.precondition for action in domain.actions.values())
    for timed in domain.durative_actions.values():
        yield from (timed.duration, timed.at_start, timed.over_all, timed.at_end)
    yield from (effect.condition for effect in effects_of(domain))
    yield from (axiom.body for axiom in domain.axioms)
