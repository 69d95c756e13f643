"""Walk the formulas of a domain."""

from collections.abc import Iterable, Iterator

from llmp.pddl.model import (
    And,
    Arithmetic,
    Atom,
    Domain,
    Effect,
    Exists,
    Expression,
    Fluent,
    Forall,
    Formula,
    Imply,
    Not,
    Or,
)


def subformulas(formula: Formula) -> Iterator[Formula]:
    """The formula and everything inside it."""
    pending = [formula]
    while pending:
        current = pending.pop()
        yield current
        if isinstance(current, And | Or):
            pending.extend(reversed(current.parts))
        elif isinstance(current, Not | Exists | Forall):
            pending.append(current.part)
        elif isinstance(current, Imply):
            pending += (current.consequence, current.condition)


def conjuncts(formula: Formula) -> list[Formula]:
    """The parts that must all hold, with nested `and`s opened."""
    if isinstance(formula, And):
        return [inner for part in formula.parts for inner in conjuncts(part)]
    return [formula]


def literals(formulas: Iterable[Formula], positive: bool = True) -> Iterator[tuple[Atom, bool]]:
    """Each atom other than an equality, and whether the formulas want it true."""
    for formula in formulas:
        match formula:
            case Atom(predicate) if predicate != "=":
                yield formula, positive
            case Not(part):
                yield from literals([part], not positive)
            case And(parts) | Or(parts):
                yield from literals(parts, positive)
            case Exists(_, part) | Forall(_, part):
                yield from literals([part], positive)
            case Imply(condition, consequence):
                yield from literals([Not(condition), consequence], positive)


def fluents_in(expression: Expression) -> Iterator[Fluent]:
    if isinstance(expression, Fluent):
        yield expression
    elif isinstance(expression, Arithmetic):
        for operand in expression.operands:
            yield from fluents_in(operand)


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
