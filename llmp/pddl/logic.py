"""Small operations on formulas, which need no state."""

from collections.abc import Iterable, Iterator, Mapping

from llmp.pddl import model as m

Binding = Mapping[str, str]


def conjuncts(formula: m.Formula) -> list[m.Formula]:
    if isinstance(formula, m.And):
        return [inner for part in formula.parts for inner in conjuncts(part)]
    return [formula]


def conjoin(formulas: Iterable[m.Formula]) -> m.Formula:
    """One flat conjunction. A single part stands alone."""
    parts = [part for formula in formulas for part in conjuncts(formula)]
    return parts[0] if len(parts) == 1 else m.And(tuple(parts))


def walk(formula: m.Formula, positive: bool = True) -> Iterator[tuple[m.Formula, bool]]:
    """The formula and all its parts, each with whether it stands under an even number of negations."""
    pending = [(formula, positive)]
    while pending:
        part, sign = entry = pending.pop()
        yield entry
        if isinstance(part, m.And | m.Or):
            pending += [(inner, sign) for inner in reversed(part.parts)]
        elif isinstance(part, m.Imply):
            pending += [(part.consequence, sign), (part.condition, not sign)]
        elif isinstance(part, m.Not | m.Exists | m.Forall):
            pending.append((part.part, sign != isinstance(part, m.Not)))


def fluents(*expressions: m.Expression) -> Iterator[m.Fluent]:
    pending = list(reversed(expressions))
    while pending:
        expression = pending.pop()
        if isinstance(expression, m.Fluent):
            yield expression
        elif isinstance(expression, m.Arithmetic):
            pending += reversed(expression.operands)


def variables(formula: m.Formula) -> set[str]:
    """The variables that no quantifier within the formula binds."""
    if isinstance(formula, m.Atom):
        return {term for term in formula.terms if term[0] == "?"}
    if isinstance(formula, m.Comparison):
        return {term for fluent in fluents(formula.left, formula.right) for term in fluent.terms if term[0] == "?"}
    if isinstance(formula, m.And | m.Or):
        return set().union(*map(variables, formula.parts))
    if isinstance(formula, m.Imply):
        return variables(formula.condition) | variables(formula.consequence)
    hidden = () if isinstance(formula, m.Not) else formula.parameters
    return variables(formula.part) - {parameter.name for parameter in hidden}


def ground(name: str, terms: tuple[str, ...], binding: Binding) -> m.Fact:
    # Replaying a plan spends most of its time here, and the short cases are three times as fast.
    if len(terms) == 1:
        return name, binding.get(terms[0], terms[0])
    if len(terms) == 2:
        return name, binding.get(terms[0], terms[0]), binding.get(terms[1], terms[1])
    return (name, *map(binding.get, terms, terms))


def substitute(formula: m.Formula, binding: Binding) -> m.Formula:
    """The formula with its free variables replaced."""
    if isinstance(formula, m.Atom):
        return _atom(formula, binding)
    if isinstance(formula, m.Comparison):
        return m.Comparison(formula.operator, _expression(formula.left, binding), _expression(formula.right, binding))
    if isinstance(formula, m.Not):
        return m.Not(substitute(formula.part, binding))
    if isinstance(formula, m.And | m.Or):
        return type(formula)(tuple([substitute(part, binding) for part in formula.parts]))
    if isinstance(formula, m.Imply):
        return m.Imply(substitute(formula.condition, binding), substitute(formula.consequence, binding))
    return type(formula)(formula.parameters, substitute(formula.part, without(binding, formula.parameters)))


def rename(effect: m.Effect, binding: Binding) -> m.Effect:
    """The effect with its free variables replaced."""
    binding, change = without(binding, effect.parameters), effect.change
    if isinstance(change, m.Update):
        change = m.Update(change.operator, _fluent(change.fluent, binding), _expression(change.value, binding))
    else:
        change = type(change)(_atom(change.atom, binding))
    return m.Effect(change, substitute(effect.condition, binding), effect.parameters)


def without(binding: Binding, parameters: Iterable[m.Parameter]) -> dict[str, str]:
    rest = dict(binding)
    for parameter in parameters:
        rest.pop(parameter.name, None)
    return rest


def _atom(atom: m.Atom, binding: Binding) -> m.Atom:
    return m.Atom(atom.predicate, ground("", atom.terms, binding)[1:])


def _fluent(fluent: m.Fluent, binding: Binding) -> m.Fluent:
    return m.Fluent(fluent.function, ground("", fluent.terms, binding)[1:])


def _expression(expression: m.Expression, binding: Binding) -> m.Expression:
    if isinstance(expression, m.Arithmetic):
        return m.Arithmetic(expression.operator, tuple([_expression(part, binding) for part in expression.operands]))
    return _fluent(expression, binding) if isinstance(expression, m.Fluent) else expression


def dependencies(axioms: Iterable[m.Axiom]) -> dict[str, set[str]]:
    """For each derived predicate, every predicate and function that its rules reach, directly or not."""
    direct: dict[str, set[str]] = {}
    for axiom in axioms:
        direct.setdefault(axiom.predicate, set()).update(symbols(axiom.body))
    reached = {}
    for predicate, used in direct.items():
        found, pending = set(used), list(used)
        while pending:
            new = direct.get(pending.pop(), found) - found
            found |= new
            pending += new
        reached[predicate] = found
    return reached


def symbols(formula: m.Formula) -> set[str]:
    """The predicates and functions that the formula mentions."""
    found = set()
    for part, _ in walk(formula):
        if isinstance(part, m.Atom):
            found.add(part.predicate)
        elif isinstance(part, m.Comparison):
            found.update(fluent.function for fluent in fluents(part.left, part.right))
    return found
