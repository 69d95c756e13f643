"""Each constraint as new facts, with the effects that keep them and the conditions that test them.

A step reads the state before it, so the facts tell of all states but the present one. The goal reads the last.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from math import ceil, floor

from llmp.pddl import model as m
from llmp.pddl.constraints.judging import allowance
from llmp.pddl.logic import conjoin

MAX_COUNT = 500
FALSE = m.Or()

NewFact = Callable[[tuple[m.Parameter, ...]], m.Atom]


class UncompilableError(Exception):
    """A constraint that no planner can be made to keep. The message says why."""


@dataclass
class Tracker:
    """`check` must hold in every state, and `goal` in the last. Both are for all of `parameters`."""

    parameters: tuple[m.Parameter, ...]
    new_fact: NewFact
    check: m.Formula = m.TRUE
    goal: m.Formula = m.TRUE
    effects: list[m.Effect] = field(default_factory=list)

    def fact(self) -> m.Atom:
        return self.new_fact(self.parameters)

    def when(self, change: m.Add | m.Delete, *conditions: m.Formula) -> None:
        self.effects.append(m.Effect(change, conjoin(conditions), self.parameters))

    def counter(self, most: int) -> list[m.Formula]:
        """The formula at n says that the count is n or more."""
        if most > MAX_COUNT:
            raise UncompilableError(f"it counts further than the limit of {MAX_COUNT}")
        return [m.TRUE, *(self.fact() for _ in range(most))]

    def count(self, counter: Sequence[m.Formula], *conditions: m.Formula) -> None:
        for lower, higher in pairwise(counter):
            assert isinstance(higher, m.Atom)
            self.when(m.Add(higher), *conditions, lower)


def negated(formula: m.Formula) -> m.Formula:
    if formula in (m.TRUE, FALSE):
        return FALSE if formula == m.TRUE else m.TRUE
    return formula.part if isinstance(formula, m.Not) else m.Not(formula)


def track(rule: m.Constraint, new_fact: NewFact) -> Tracker:
    """Time is the number of steps taken."""
    tracker = Tracker(rule.parameters, new_fact)
    first, second = rule.conditions[0], rule.conditions[-1]
    match rule.operator:
        case "at end":
            tracker.goal = first
        case "always":
            tracker.check = first
        case "sometime" | "within":
            if rule.numbers:
                first = conjoin([first, negated(_after(tracker, floor(rule.numbers[0]) + 1))])
            tracker.when(m.Add(seen := tracker.fact()), first)
            tracker.goal = m.Or((seen, first))
        case "at-most-once" | "at-most-times":
            _track_rises(tracker, first, allowance(rule))
        case "sometime-before":
            tracker.when(m.Add(seen := tracker.fact()), second)
            tracker.check = m.Or((seen, negated(first)))
        case "sometime-after" | "always-within":
            _track_wait(tracker, first, second, rule.numbers)
        case "hold-during" | "hold-after":
            _track_hold(tracker, first, rule.numbers)
    return tracker


def _after(tracker: Tracker, steps: int) -> m.Formula:
    """True once so many steps have been taken."""
    clock = Tracker((), tracker.new_fact, effects=tracker.effects)
    clock.count(counter := clock.counter(steps))
    return counter[-1]


def _track_rises(tracker: Tracker, condition: m.Formula, most: int) -> None:
    if not most:
        tracker.check = negated(condition)
        return
    held, counter = tracker.fact(), tracker.counter(most)
    tracker.when(m.Add(held), condition)
    tracker.when(m.Delete(held), negated(condition))
    tracker.count(counter, condition, m.Not(held))
    tracker.check = m.Or((held, negated(counter[-1]), negated(condition)))


def _track_wait(tracker: Tracker, first: m.Formula, second: m.Formula, longest: tuple[m.Number, ...]) -> None:
    age = tracker.counter(floor(longest[0]) + 1 if longest else 1)
    for at, older in enumerate(age[1:]):
        assert isinstance(older, m.Atom)
        tracker.when(m.Add(older), age[at] if at else first, negated(second))
        tracker.when(m.Delete(older), second)
    if longest:
        tracker.check = m.Not(age[-1])
    tracker.goal = m.Or((second, conjoin([m.Not(age[1]), negated(first)])))


def _track_hold(tracker: Tracker, condition: m.Formula, times: tuple[m.Number, ...]) -> None:
    if times[1:] and times[1] <= times[0]:
        return
    over = [_after(tracker, ceil(stop)) for stop in times[1:]]
    tracker.check = m.Or((negated(_after(tracker, floor(times[0]))), *over, condition))
    tracker.goal = m.Or((*over, condition))
