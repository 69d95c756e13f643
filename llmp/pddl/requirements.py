"""The requirements that a domain or a problem really uses, whatever its file declares."""

from collections.abc import Iterable

from llmp.pddl import model as m
from llmp.pddl.logic import conjuncts, fluents, walk


def domain_requirements(domain: m.Domain) -> list[str]:
    durative = domain.durative_actions.values()
    effects = [effect for action in domain.actions.values() for effect in action.effects]
    effects += [effect for action in durative for effect in action.start_effects + action.end_effects]
    formulas = [action.precondition for action in domain.actions.values()]
    formulas += [part for action in durative for part in (action.at_start, action.over_all, action.at_end)]
    formulas += [effect.condition for effect in effects] + [axiom.body for axiom in domain.axioms]
    soft = [each.condition for action in domain.actions.values() for each in action.preferences]
    soft += [each.condition for action in durative for each in action.preferences]
    found = _of_formulas(formulas + soft) | _of_constraints(domain)
    updates = [effect.change for effect in effects if isinstance(effect.change, m.Update)]
    costs_only = "total-cost" in domain.functions and not durative and all(map(_is_cost, updates))
    durations = [part for action in durative for part in conjuncts(action.duration)]
    used = {
        ":typing": len(domain.types) > 1,
        ":conditional-effects": any(effect.parameters or effect.condition != m.TRUE for effect in effects),
        ":derived-predicates": bool(domain.axioms),
        ":action-costs": costs_only and ":numeric-fluents" not in found,
        ":numeric-fluents": bool(domain.functions) and not costs_only,
        ":preferences": bool(soft),
        ":durative-actions": bool(durative),
        ":duration-inequalities": any(isinstance(part, m.Comparison) and part.operator != "=" for part in durations),
    }
    return [":strips", *sorted(found | {name for name, is_used in used.items() if is_used})]


def problem_requirements(problem: m.Problem) -> list[str]:
    found = _of_formulas([problem.goal]) | _of_constraints(problem)
    return sorted(found | ({":timed-initial-literals"} if problem.timed_literals else set()))


def _of_constraints(owner: m.Domain | m.Problem) -> set[str]:
    rules = [*owner.constraints, *(part for preference in owner.preferences for part in preference.parts)]
    found = _of_formulas(part for rule in rules if isinstance(rule, m.Constraint) for part in rule.conditions)
    return found | {name for name, used in ((":constraints", rules), (":preferences", owner.preferences)) if used}


def _is_cost(update: m.Update) -> bool:
    value = update.value
    if update.operator != "increase" or update.fluent != m.Fluent("total-cost") or isinstance(value, m.Arithmetic):
        return False
    return update.fluent not in fluents(value) if isinstance(value, m.Fluent) else value >= 0


def _of_formulas(formulas: Iterable[m.Formula]) -> set[str]:
    found = set()
    for formula in formulas:
        for part, _ in walk(formula):
            if isinstance(part, m.Atom) and part.predicate == "=":
                found.add(":equality")
            elif isinstance(part, m.Not):
                simple = isinstance(part.part, m.Atom | m.Comparison)
                found.add(":negative-preconditions" if simple else ":disjunctive-preconditions")
            elif isinstance(part, m.Or | m.Imply):
                found.add(":disjunctive-preconditions")
            elif isinstance(part, m.Exists):
                found.add(":existential-preconditions")
            elif isinstance(part, m.Forall):
                found.add(":universal-preconditions")
            elif isinstance(part, m.Comparison):
                found.add(":numeric-fluents")
    return found
