"""Give each step of a plan its earliest start and its exact duration, keeping the order of all that interact.

Planners round durations and leave gaps of their own, and a sequential plan has no times at all.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Literal, NamedTuple

from llmp.pddl import model as m
from llmp.pddl.evaluation import Changes, Situation, UndefinedError
from llmp.pddl.footprints import Readers, footprint
from llmp.pddl.logic import Binding, conjuncts
from llmp.pddl.states import World, bind
from llmp.pddl.tokens import simplest
from llmp.pddl.validator import TOLERANCE, validate

DURATION = m.Fluent("?duration")
_GAP = TOLERANCE
_DECIMALS = 6

Operator = Literal["<", "<=", "=", ">=", ">"]
_MIRRORED: dict[Operator, Operator] = {"<": ">", "<=": ">=", "=": "=", ">=": "<=", ">": "<"}


class Event(NamedTuple):
    """The start or the end of the step with this index. An instantaneous step has only a start."""

    step: int
    is_end: bool = False


Order = Sequence[Event | m.TimedLiteral]


def tidied(domain: m.Domain, problem: m.Problem, steps: Sequence[m.PlanStep]) -> tuple[m.PlanStep, ...]:
    """A planner's timed plan with new times, or as it is if those do not make a valid plan."""
    if any(map(World(domain, problem).step_faults, steps)):
        return tuple(steps)
    moments: list[tuple[m.Number, int, Event | m.TimedLiteral]] = [(e.time, 1, e) for e in problem.timed_literals]
    for index, step in enumerate(steps):
        moments.append((step.start or 0, 2, Event(index)))
        if step.action in domain.durative_actions:
            moments.append((step.end, 0 if step.duration else 3, Event(index, True)))
    timed = with_times(domain, problem, steps, [each[2] for each in sorted(moments, key=lambda each: each[:2])])
    return timed if timed is not None and validate(domain, problem, timed).valid else tuple(steps)


def with_times(
    domain: m.Domain, problem: m.Problem, steps: Sequence[m.PlanStep], order: Order
) -> tuple[m.PlanStep, ...] | None:
    """None if the order cannot be kept. A step's own duration is kept where its action leaves a choice."""
    try:
        durations, gaps = _constraints(World(domain, problem), steps, order)
    except UndefinedError:
        return None

    def offset(event: Event) -> m.Number:
        return durations[event.step] if event.is_end else 0

    starts: list[m.Number] = [0] * len(steps)
    # Each pass settles at least one more step, unless the gaps ask for more time than some step lasts.
    for _ in range(len(steps) + 1):
        before = list(starts)
        for earlier, later in gaps:
            if isinstance(later, Event):
                time = starts[earlier.step] + offset(earlier) if isinstance(earlier, Event) else earlier.time
                starts[later.step] = max(starts[later.step], time + _GAP - offset(later))
        if starts == before:
            timed = [
                replace(
                    step, start=simplest(start), duration=length if step.action in domain.durative_actions else None
                )
                for step, start, length in zip(steps, starts, durations, strict=True)
            ]
            return tuple(sorted(timed, key=lambda step: step.start or 0))
    return None


def duration_bounds(action: m.DurativeAction) -> Iterator[tuple[Operator, m.Expression]]:
    """Each limit as `?duration OPERATOR EXPRESSION`."""
    for bound in conjuncts(action.duration):
        if isinstance(bound, m.Comparison) and bound.left == DURATION:
            yield bound.operator, bound.right
        elif isinstance(bound, m.Comparison) and bound.right == DURATION:
            yield _MIRRORED[bound.operator], bound.left


def _constraints(
    world: World, steps: Sequence[m.PlanStep], order: Order
) -> tuple[list[m.Number], list[tuple[Event | m.TimedLiteral, Event | m.TimedLiteral]]]:
    """Play the events in order, for each step's duration and for the pairs that have to stay in that order."""
    state, domain = world.mutable(), world.domain
    durations: list[m.Number] = [0] * len(steps)
    readers, writers = Readers(state.universe), defaultdict[m.Fact, list[int]](list)
    replaced: set[m.Fact] = set()
    for position, event in enumerate(order):
        if isinstance(event, m.TimedLiteral):
            fact = frozenset([event.fact])
            changes = Changes(fact, frozenset(), {}) if event.holds else Changes(frozenset(), fact, {})
        else:
            step = steps[event.step]
            action = domain.actions.get(step.action) or domain.durative_actions[step.action]
            binding = bind(action, step)
            if isinstance(action, m.Action):
                conditions, effects = [action.precondition], action.effects
            elif event.is_end:
                conditions, effects = [action.at_end, action.over_all], action.end_effects
            else:
                conditions, effects = [action.at_start, action.over_all, action.duration], action.start_effects
                durations[event.step] = _duration(action, step, state, binding)
            readers.add(position, footprint([*conditions, *effects], binding, domain))
            state.clock = durations[event.step]
            changes = state.changes(effects, binding)
            updates = [each.change for each in effects if isinstance(each.change, m.Update)]
            if any(update.operator not in ("increase", "decrease") for update in updates):
                replaced.update(changes.values)
        state.commit(changes)
        replaced |= changes.added | changes.deleted
        for written in (*changes.added, *changes.deleted, *changes.values):
            writers[written].append(position)
    pairs: set[tuple[int, int]] = set()
    for written, positions in writers.items():
        # Amounts that are added to a total that nothing reads can come in any order.
        if (reading := readers.of(written)) or written in replaced:
            pairs.update(_in_turn(set(positions), reading))
    gaps = [(order[earlier], order[later]) for earlier, later in sorted(pairs, key=lambda pair: pair[::-1])]
    return durations, [(a, b) for a, b in gaps if not (isinstance(a, Event) and b == Event(a.step, True))]


def _in_turn(writers: set[int], readers: set[int]) -> Iterator[tuple[int, int]]:
    """Each use of one fact follows its last change, and each change follows the uses since then."""
    changed: list[int] = []
    read: list[int] = []
    for position in sorted(writers | readers):
        yield from ((earlier, position) for earlier in (changed + read if position in writers else changed))
        if position in writers:
            changed, read = [position], []
        else:
            read.append(position)


def _duration(action: m.DurativeAction, step: m.PlanStep, state: Situation, binding: Binding) -> m.Number:
    duration = step.duration or 0
    for operator, expression in duration_bounds(action):
        limit = state.value(expression, binding) + {"<": -_GAP, ">": _GAP}.get(operator, 0)
        duration = limit if operator == "=" else min(duration, limit) if "<" in operator else max(duration, limit)
    # The plan that is validated has to be the one that is printed.
    return simplest(round(Fraction(duration), _DECIMALS))
