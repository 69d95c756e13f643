"""Domains, problems and plans to PDDL text. The same value always gives the same text."""

import re
from collections.abc import Iterable, Mapping, Sequence
from decimal import Context, Decimal
from itertools import groupby

from llmp.pddl import model as m
from llmp.pddl.logic import conjuncts
from llmp.pddl.requirements import domain_requirements, problem_requirements

_WIDTH = 100
_DIGITS = re.compile(r"[0-9]+")


def write_domain(domain: m.Domain) -> str:
    typed = len(domain.types) > 1
    sections = [_list(":requirements", *domain_requirements(domain))]
    if typed:
        sections.append(_block(":types", _type_lines(domain), 2))
    if domain.constants:
        sections.append(_block(":constants", _object_lines(domain.constants), 2))
    if domain.predicates:
        sections.append(_block(":predicates", [write_signature(*entry) for entry in domain.predicates.items()], 2))
    if domain.functions:
        sections.append(_block(":functions", [write_signature(*entry) for entry in domain.functions.items()], 2))
    sections += _constraints(domain)
    for axiom in domain.axioms:
        sections.append(f"(:derived {write_signature(axiom.predicate, axiom.parameters)}\n    {_laid(axiom.body, 4)})")
    sections += map(_action, domain.actions.values())
    sections += map(_durative_action, domain.durative_actions.values())
    return _definition("domain", domain.name, sections)


def write_problem(problem: m.Problem) -> str:
    sections = [_list(":domain", problem.domain_name)]
    if requirements := problem_requirements(problem):
        sections.append(_list(":requirements", *requirements))
    if problem.objects:
        sections.append(_block(":objects", _object_lines(problem.objects), 2))
    initial = sorted(map(write_fact, problem.facts), key=_natural)
    values = (_list("=", write_fact(key), write_number(value)) for key, value in problem.values.items())
    initial += sorted(values, key=_natural)
    for literal in problem.timed_literals:
        fact = write_fact(literal.fact)
        initial.append(_list("at", write_number(literal.time), fact if literal.holds else _list("not", fact)))
    sections += [_block(":init", initial, 2), f"(:goal {_laid(problem.goal, 2)})", *_constraints(problem)]
    if problem.metric:
        sections.append(_list(":metric", problem.metric.direction, write_expression(problem.metric.expression)))
    return _definition("problem", problem.name, sections)


def write_formula(formula: m.Formula) -> str:
    """The formula on one line."""
    if isinstance(formula, m.Atom):
        return _list(formula.predicate, *formula.terms)
    if isinstance(formula, m.Comparison):
        return _list(formula.operator, write_expression(formula.left), write_expression(formula.right))
    head, parts = _opened(formula)
    return _list(head, *map(write_formula, parts))


def write_constraint(rule: m.PlanRule | m.Preference) -> str:
    if isinstance(rule, m.Preference):
        parts = [write_constraint(part) for part in rule.parts]
        text = _preference(rule.name, parts[0] if len(parts) == 1 else _list("and", *parts))
    elif isinstance(rule, m.StepLimit):
        text = _list(rule.operator, str(rule.most), *map(write_formula, rule.patterns))
    else:
        text = _list(rule.operator, *map(write_number, rule.numbers), *map(write_formula, rule.conditions))
    return _for_all(rule.parameters, text)


def name_rule(rule: m.PlanRule) -> str:
    """For a message."""
    return f'the rule "{rule.wording}"' if rule.wording else f"the constraint {write_constraint(rule)}"


def write_expression(expression: m.Expression) -> str:
    if isinstance(expression, m.Arithmetic):
        return _list(expression.operator, *map(write_expression, expression.operands))
    if isinstance(expression, m.Fluent):
        return "?duration" if expression.function == "?duration" else _list(expression.function, *expression.terms)
    return write_number(expression)


def write_number(number: m.Number) -> str:
    """A decimal. It is exact unless it would never end, and then has about 16 digits."""
    numerator, denominator = number.numerator, number.denominator
    ends = pow(10, denominator.bit_length(), denominator) == 0
    digits = numerator.bit_length() + denominator.bit_length() + 1 if ends else 16
    return f"{Context(prec=digits).divide(Decimal(numerator), Decimal(denominator)):f}"


def write_fact(fact: m.Fact) -> str:
    return _list(*fact)


def write_signature(name: str, parameters: Sequence[m.Parameter]) -> str:
    return _list(name, *_parameters(parameters))


def write_step(step: m.PlanStep) -> str:
    """`(move a b)`, or for a timed step `2.5: (move a b) [3.0]`."""
    start = "" if step.start is None else f"{_time(step.start)}: "
    duration = "" if step.duration is None else f" [{_time(step.duration)}]"
    return f"{start}{_list(step.action, *step.args)}{duration}"


def write_plan(steps: Iterable[m.PlanStep]) -> str:
    return "".join(f"{write_step(step)}\n" for step in steps)


def _time(time: m.Number) -> str:
    """Always with a point, so that it cannot be taken for a step's number."""
    return write_number(time) + ".0" * (time.denominator == 1)


def _list(*parts: str) -> str:
    return f"({' '.join(parts)})"


def _block(head: str, lines: Sequence[str], indent: int) -> str:
    margin = "\n" + " " * (indent + 2)
    return f"({head}{''.join(margin + line for line in lines)})"


def _definition(kind: str, name: str, sections: Sequence[str]) -> str:
    return _block(f"define ({kind} {name})", sections, 0) + "\n"


def _natural(text: str) -> tuple[str, str]:
    """Sorts b2 before b10."""
    return _DIGITS.sub(lambda match: match[0].zfill(12), text), text


def _opened(formula: m.Not | m.And | m.Or | m.Imply | m.Exists | m.Forall) -> tuple[str, tuple[m.Formula, ...]]:
    keyword = type(formula).__name__.lower()
    if isinstance(formula, m.And | m.Or):
        return keyword, formula.parts
    if isinstance(formula, m.Imply):
        return keyword, (formula.condition, formula.consequence)
    if isinstance(formula, m.Not):
        return keyword, (formula.part,)
    return f"{keyword} {_list(*_parameters(formula.parameters))}", (formula.part,)


def _laid(formula: m.Formula, indent: int) -> str:
    """The formula on one line if it fits, otherwise a part a line."""
    flat = write_formula(formula)
    if indent + len(flat) <= _WIDTH or indent > _WIDTH // 2 or isinstance(formula, m.Atom | m.Comparison):
        return flat
    head, parts = _opened(formula)
    return _block(head, [_laid(part, indent + 2) for part in parts], indent)


def _all_of(parts: Sequence[str]) -> str:
    flat = _list("and", *parts)
    return flat if len(flat) <= _WIDTH else _block("and", parts, 4)


def _type(types: tuple[str, ...]) -> str:
    return types[0] if len(types) == 1 else _list("either", *types)


def _parameters(parameters: Sequence[m.Parameter]) -> list[str]:
    if all(parameter.types == ("object",) for parameter in parameters):
        return [parameter.name for parameter in parameters]
    return [f"{parameter.name} - {_type(parameter.types)}" for parameter in parameters]


def _type_lines(domain: m.Domain) -> list[str]:
    """Parents come before their children, which some planners need."""
    children: dict[str, list[str]] = {}
    for name in sorted(domain.types, key=lambda name: (len(domain.ancestors(name)), name)):
        for parent in domain.types[name] or (() if name == "object" else ("object",)):
            children.setdefault(parent, []).append(name)
    return [f"{' '.join(names)} - {parent}" for parent, names in children.items()]


def _object_lines(objects: Mapping[str, tuple[str, ...]]) -> list[str]:
    typed = any(types != ("object",) for types in objects.values())
    lines = []
    for types, run in groupby(objects, key=objects.__getitem__):
        names = list(run)
        count = max(1, _WIDTH // (1 + max(map(len, names))))
        suffix = f" - {_type(types)}" if typed else ""
        lines += [" ".join(names[at : at + count]) + suffix for at in range(0, len(names), count)]
    return lines


def _effect(effect: m.Effect) -> str:
    change = effect.change
    if isinstance(change, m.Update):
        text = _list(change.operator, write_expression(change.fluent), write_expression(change.value))
    else:
        text = write_formula(change.atom if isinstance(change, m.Add) else m.Not(change.atom))
    if effect.condition != m.TRUE:
        text = _list("when", write_formula(effect.condition), text)
    return _for_all(effect.parameters, text)


def _for_all(parameters: Sequence[m.Parameter], text: str) -> str:
    return _list("forall", _list(*_parameters(parameters)), text) if parameters else text


def _preference(name: str, text: str) -> str:
    return _list("preference", name, text) if name else _list("preference", text)


def _constraints(owner: m.Domain | m.Problem) -> list[str]:
    parts = [*map(write_constraint, owner.constraints), *map(write_constraint, owner.preferences)]
    return [f"(:constraints {_all_of(parts)})"] if parts else []


def _action(action: m.Action) -> str:
    precondition = _laid(action.precondition, 4)
    if action.preferences:
        soft = [_for_all(p.parameters, _preference(p.name, write_formula(p.condition))) for p in action.preferences]
        precondition = _all_of([*map(write_formula, conjuncts(action.precondition)), *soft])
    fields = [
        f":parameters {_list(*_parameters(action.parameters))}",
        f":precondition {precondition}",
        f":effect {_all_of([_effect(effect) for effect in action.effects])}",
    ]
    return _block(f":action {action.name}", fields, 2)


def _durative_action(action: m.DurativeAction) -> str:
    timed = (("at start", action.at_start), ("over all", action.over_all), ("at end", action.at_end))
    conditions = [_list(when, write_formula(part)) for when, formula in timed for part in conjuncts(formula)]
    for soft in action.preferences:
        text = _preference(soft.name, _list(soft.moment, write_formula(soft.condition)))
        conditions.append(_for_all(soft.parameters, text))
    effects = [_list("at start", _effect(effect)) for effect in action.start_effects]
    effects += [_list("at end", _effect(effect)) for effect in action.end_effects]
    fields = [
        f":parameters {_list(*_parameters(action.parameters))}",
        f":duration {write_formula(action.duration)}",
        f":condition {_all_of(conditions)}",
        f":effect {_all_of(effects)}",
    ]
    return _block(f":durative-action {action.name}", fields, 2)
