"""What is left of the constraints once part of a plan has happened."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from llmp.pddl import model as m
from llmp.pddl.constraints.instances import Taken, instances
from llmp.pddl.constraints.judging import Stretch, allowance, extend, judge, rises, waits
from llmp.pddl.states import State, World


class Remainder(NamedTuple):
    """A rule in `broken` can no longer be kept. As far as it still forbids something, it is in `constraints` too."""

    constraints: tuple[m.PlanRule, ...]
    broken: tuple[m.PlanRule, ...]


def remaining(
    domain: m.Domain,
    problem: m.Problem,
    states: Sequence[State],
    steps: Sequence[m.PlanStep],
    times: Sequence[m.Number] | None = None,
) -> Remainder:
    """The domain's and the problem's constraints, for a plan that starts at time 0 in the last of the states.

    `states` run from the first to the present one. Their `times` are 0, 1, 2 and so on, unless given.
    """
    world, taken = World(domain, problem), Taken(steps)
    times = times or range(len(states))
    rules = [each for rule in (*domain.constraints, *problem.constraints) for each in instances(rule, world.universe)]
    histories: dict[m.Constraint, list[Stretch]] = {rule: [] for rule in rules if isinstance(rule, m.Constraint)}
    for time, state in zip(times, states, strict=True):
        for watched, history in histories.items():
            extend(history, Stretch(time, tuple([world.holds(each, state) for each in watched.conditions])))
    left: list[m.PlanRule] = []
    broken: list[m.PlanRule] = []
    for rule in rules:
        if isinstance(rule, m.StepLimit):
            spare = rule.most - len(taken.counted_by(rule))
            left.append(replace(rule, most=max(spare, 0)))
            broken += [rule] * (spare < 0 and not rule.is_floor)
        else:
            left += _left_of(rule, histories[rule], times[-1])
            broken += [rule] * bool(judge(rule, histories[rule], times[-1], ended=False))
    return Remainder(tuple(left), tuple(broken))


def _left_of(rule: m.Constraint, history: list[Stretch], now: m.Number) -> list[m.Constraint]:
    match rule.operator:
        case "sometime":
            return [] if rises(history) else [rule]
        case "at-most-once" | "at-most-times":
            # The next plan sees the present stretch again.
            spare = max(allowance(rule) - len(rises(history)), 0) + history[-1].holds
            return [rule if spare == allowance(rule) else replace(rule, operator="at-most-times", numbers=(spare,))]
        case "sometime-before":
            return [] if any(stretch.truths[1] for stretch in history) else [rule]
        case "sometime-after" | "always-within":
            owed = replace(rule, operator="within" if rule.numbers else "sometime", conditions=rule.conditions[1:])
            unanswered = [start for start, end in waits(history) if not end]
            return [rule, *(each for start in unanswered for each in _sooner(owed, now - start.since))]
        case "within":
            return [] if rises(history) else _sooner(rule, now)
        case "hold-during" | "hold-after":
            return [replace(rule, numbers=tuple(max(number - now, 0) for number in rule.numbers))]
    return [rule]


def _sooner(rule: m.Constraint, elapsed: m.Number) -> list[m.Constraint]:
    """A deadline that has passed asks nothing more."""
    numbers = tuple(number - elapsed for number in rule.numbers)
    return [] if numbers and numbers[0] < 0 else [replace(rule, numbers=numbers)]
