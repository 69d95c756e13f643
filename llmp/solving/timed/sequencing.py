"""A timed task as one in which each action runs alone, from its start to its end, for planners that know no time.

Its plans are only candidates: it lacks those in which steps must overlap, and knows the order of timed literals but
not their times.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import groupby

from llmp.pddl import model as m
from llmp.pddl.evaluation import Situation, UndefinedError
from llmp.pddl.logic import Binding, conjoin, conjuncts, fluents, ground
from llmp.pddl.states import World
from llmp.solving.metrics import replaced, updates_of, with_counted_time
from llmp.solving.timed.timing import DURATION, Event, duration_bounds, with_times

_MAX_DURATIONS = 200_000
# No name from a file has a space.
_WAIT, _BEFORE, _LASTS, _HAS_LENGTH = "wait {}", "before {}", "duration of {}", "has duration {}"


def sequential_task(domain: m.Domain, problem: m.Problem) -> tuple[m.Domain, m.Problem]:
    """Where the original asks for the least time, this asks for the least sum of durations."""
    actions, predicates, functions = dict(domain.actions), dict(domain.predicates), dict(domain.functions)
    facts, values = set(problem.facts), dict(problem.values)
    changing = {update.fluent.function for update in updates_of(domain)}
    state, amounts = World(domain, problem).mutable(), dict[str, m.Expression]()
    for name, action in domain.durative_actions.items():
        bounds = sorted(duration_bounds(action), key=lambda bound: "<" in bound[0])
        duration = bounds[0][1] if bounds else 0
        needs: m.Formula = m.TRUE
        read = list(fluents(duration))
        amounts[name] = 1 if read else duration
        if read and changing.isdisjoint(fluent.function for fluent in read):
            # A table of fixed costs keeps the task within reach of classical planners.
            parameters = tuple(p for p in action.parameters if any(p.name in fluent.terms for fluent in read))
            terms = tuple(parameter.name for parameter in parameters)
            if (table := _table(duration, read, state)) is not None:
                amounts[name], needs = m.Fluent(_LASTS.format(name), terms), m.Atom(_HAS_LENGTH.format(name), terms)
                functions[_LASTS.format(name)] = predicates[_HAS_LENGTH.format(name)] = parameters
                for binding, value in table:
                    if all(binding[p.name] in state.universe.members(p.types) for p in parameters):
                        values[ground(_LASTS.format(name), terms, binding)] = value
                        facts.add(ground(_HAS_LENGTH.format(name), terms, binding))
        if whole := _in_one_step(action, duration, needs):
            actions[name] = whole
    for index, literals in enumerate(_by_time(problem)):
        now, then = m.Atom(_BEFORE.format(index)), m.Atom(_BEFORE.format(index + 1))
        changes = [(m.Add if each.holds else m.Delete)(m.Atom(each.fact[0], each.fact[1:])) for each in literals]
        effects = tuple(map(m.Effect, (m.Delete(now), m.Add(then), *changes)))
        actions[_WAIT.format(index)] = m.Action(_WAIT.format(index), (), now, effects)
        predicates[now.predicate] = predicates[then.predicate] = ()
        facts.add((_BEFORE.format(0),))
        amounts[_WAIT.format(index)] = 1
    # The actions that stand for timed literals name objects, which a domain can only do with constants.
    named = {name for literal in problem.timed_literals for name in literal.fact[1:]}
    constants = {**domain.constants, **{name: types for name, types in problem.objects.items() if name in named}}
    objects = {name: types for name, types in problem.objects.items() if name not in named}
    return with_counted_time(
        replace(
            domain,
            actions=actions,
            durative_actions={},
            predicates=predicates,
            functions=functions,
            constants=constants,
        ),
        replace(problem, facts=frozenset(facts), values=values, timed_literals=(), objects=objects),
        amounts,
    )


def scheduled(domain: m.Domain, problem: m.Problem, plan: Sequence[m.PlanStep]) -> tuple[m.PlanStep, ...] | None:
    """A plan of the sequential task as one of the original, in which independent steps run side by side."""
    steps: list[m.PlanStep] = []
    order: list[Event | m.TimedLiteral] = []
    literals = iter(_by_time(problem))
    for step in plan:
        if action := domain.durative_actions.get(step.action):
            order += [Event(len(steps)), Event(len(steps), True)]
            # With only an upper limit, a step takes all of it, as it does in the sequential task.
            operators = [operator for operator, _ in duration_bounds(action)]
            is_open = bool(operators) and all("<" in operator for operator in operators)
            steps.append(replace(step, duration=10**12 if is_open else 0))
        elif step.action in domain.actions:
            order.append(Event(len(steps)))
            steps.append(step)
        else:
            order += next(literals)
    return with_times(domain, problem, steps, order)


def _by_time(problem: m.Problem) -> list[list[m.TimedLiteral]]:
    ordered = sorted(problem.timed_literals, key=lambda literal: (literal.time, literal.holds))
    return [list(group) for _, group in groupby(ordered, key=lambda literal: literal.time)]


def _table(duration: m.Expression, read: Sequence[m.Fluent], state: Situation) -> list[tuple[Binding, m.Number]] | None:
    """The duration under each binding that gives it a value, or None if there are too many."""
    bindings: list[dict[str, str]] = [{}]
    for fluent in read:
        rows = [fact[1:] for fact in state.values if fact[0] == fluent.function]
        if len(bindings) * len(rows) > _MAX_DURATIONS:
            return None
        joined = [dict(zip(fluent.terms, row, strict=True)) | binding for binding in bindings for row in rows]
        unique = {frozenset((k, v) for k, v in each.items() if k[0] == "?") for each in joined}
        bindings = [each for each in map(dict, unique) if ground(fluent.function, fluent.terms, each) in state.values]
    table: list[tuple[Binding, m.Number]] = []
    for binding in bindings:
        with suppress(UndefinedError):
            if (value := state.value(duration, binding)) >= 0:
                table.append((binding, round(Fraction(value), 3)))
    return table


def _in_one_step(action: m.DurativeAction, duration: m.Expression, needs: m.Formula) -> m.Action | None:
    """None for an action whose start undoes what it needs later, so that only another step could help it."""
    made: dict[m.Formula, bool] = {}
    for effect in sorted(action.start_effects, key=lambda each: isinstance(each.change, m.Add)):
        if effect == m.Effect(effect.change) and not isinstance(effect.change, m.Update):
            made[effect.change.atom] = isinstance(effect.change, m.Add)
            made[m.Not(effect.change.atom)] = isinstance(effect.change, m.Delete)
    later = conjuncts(m.And((action.over_all, action.at_end)))
    if not all(made.get(part, True) for part in later):
        return None
    parts = dict.fromkeys([*conjuncts(action.at_start), needs, *(part for part in later if part not in made)])
    undone = {replace(e, change=m.Add(e.change.atom)) for e in action.end_effects if isinstance(e.change, m.Delete)}
    effects = [effect for effect in action.start_effects if effect not in undone] + list(action.end_effects)
    return m.Action(action.name, action.parameters, conjoin(parts), _merged(effects, duration))


def _merged(effects: Sequence[m.Effect], duration: m.Expression) -> tuple[m.Effect, ...]:
    """Planners take one change of a value in a step, so what the end does to it is applied to what the start did."""
    merged: dict[object, m.Effect] = {}
    for effect in effects:
        change = effect.change
        if not isinstance(change, m.Update):
            merged[effect] = effect
            continue
        change = replace(change, value=replaced(change.value, DURATION, duration))
        key = (change.fluent, effect.condition, effect.parameters)
        first = merged[key].change if key in merged else None
        if isinstance(first, m.Update) and {first.operator, change.operator} <= {"increase", "decrease", "assign"}:
            is_same_way = (first.operator == "decrease") == (change.operator == "decrease")
            total = m.Arithmetic("+" if is_same_way else "-", (first.value, change.value))
            change = change if change.operator == "assign" else replace(first, value=total)
        merged[key] = replace(effect, change=change)
    return tuple(merged.values())
