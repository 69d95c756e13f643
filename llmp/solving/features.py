"""What a problem really uses, whatever its `:requirements` claim, and how its plans are ranked."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from llmp.pddl.analysis.formulas import conditions_of, effects_of
from llmp.pddl.logic import walk
from llmp.pddl.model import (
    TRUE,
    And,
    Arithmetic,
    Atom,
    Comparison,
    Domain,
    Effect,
    Exists,
    Fluent,
    Forall,
    Imply,
    Not,
    Or,
    Problem,
    Update,
)
from llmp.solving.metrics import functions_read
from llmp.solving.protocol import Feature

SHARES_WORK = "shares-work"
"""The predicate by which a problem asks for the soonest finish of workers that act side by side."""


@dataclass(frozen=True, kw_only=True)
class Profile:
    """`ranking` is what makes a plan better: fewer steps, a lower sum of fixed costs, or some other measure.

    `counters` are functions that actions change and nothing reads, so that they cannot affect which plans are valid.
    """

    features: frozenset[Feature]
    ranking: Literal["length", "costs", "other"]
    counters: frozenset[str]


def profile_of(domain: Domain, problem: Problem) -> Profile:
    effects = list(effects_of(domain))
    updates = [effect.change for effect in effects if isinstance(effect.change, Update)]
    features = set(_condition_features(domain, problem))
    changed = {update.fluent.function for update in updates}
    counters = changed - functions_read(domain, problem)
    for update in updates:
        if update.fluent.terms or not _is_fixed_cost(update, changed):
            counters.discard(update.fluent.function)
    ranking = _ranking(domain, problem, counters)
    flags: dict[Feature, object] = {
        "conditional-effects": any(effect.condition != TRUE or effect.parameters for effect in effects),
        "derived-predicates": domain.axioms,
        "action-costs": ranking == "costs",
        "numeric-fluents": changed - counters,
        "durative-actions": domain.durative_actions,
        "timed-literals": problem.timed_literals,
    }
    features.update(feature for feature, used in flags.items() if used)
    return Profile(features=frozenset(features), ranking=ranking, counters=frozenset(counters))


def _condition_features(domain: Domain, problem: Problem) -> Iterator[Feature]:
    durations = [action.duration for action in domain.durative_actions.values()]
    for condition in (*conditions_of(domain), problem.goal):
        if condition in durations:
            continue
        for part, _ in walk(condition):
            match part:
                case Atom("="):
                    yield "equality"
                case Not(Atom("=")) | Atom() | And():
                    pass
                case Not(Atom()):
                    yield "negative-conditions"
                case Not() | Imply():
                    yield from ("negative-conditions", "disjunctions")
                case Or():
                    yield "disjunctions"
                case Exists() | Forall():
                    yield "quantifiers"
                case Comparison():
                    yield "numeric-fluents"


def _is_fixed_cost(update: Update, changed: set[str]) -> bool:
    if update.operator != "increase" or isinstance(update.value, Arithmetic):
        return False
    return not isinstance(update.value, Fluent) or update.value.function not in {*changed, "?duration"}


def _ranking(domain: Domain, problem: Problem, counters: set[str]) -> Literal["length", "costs", "other"]:
    metric = problem.metric
    if domain.durative_actions:
        return "other"
    if metric is None:
        return "length"
    if metric.direction != "minimize" or not isinstance(metric.expression, Fluent):
        return "other"
    function = metric.expression.function
    if function == "total-time":
        return "length"
    if function not in counters:
        return "other"
    negative = {fact[0] for fact, value in problem.values.items() if value < 0}
    for action in domain.actions.values():
        charges = [effect for effect in action.effects if updated_function(effect) == function]
        if len(charges) > 1 or not all(_is_plain_charge(effect, negative) for effect in charges):
            return "other"
    return "costs"


def _is_plain_charge(effect: Effect, negative: set[str]) -> bool:
    match effect:
        case Effect(Update(value=Fluent(function)), And(()), ()):
            return function not in negative
        case Effect(Update(value=value), And(()), ()) if not isinstance(value, Fluent | Arithmetic):
            return value >= 0
    return False


def updated_function(effect: Effect) -> str | None:
    return effect.change.fluent.function if isinstance(effect.change, Update) else None
