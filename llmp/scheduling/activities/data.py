"""A problem of `llmp-scheduling` as activities, resources and windows, with time in whole ticks."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from math import lcm
from typing import Literal

from llmp.domain.timeline.windows import common, merged
from llmp.errors import UnavailableError
from llmp.language.times.units import Span
from llmp.pddl.logic import conjuncts
from llmp.pddl.model import Atom, Fact, Fluent, Metric, Number, Problem

NEVER = 2**50
"""The end of a window that stays open."""

Objective = Literal["earliest", "latest", "most"]
_OBJECTIVES: Mapping[Metric | None, Objective] = {
    None: "earliest",
    Metric("minimize", Fluent("total-time")): "earliest",
    Metric("maximize", Fluent("total-time")): "latest",
    Metric("maximize", Fluent("completed")): "most",
}
_TIMED = ("working", "open", "available")


@dataclass(frozen=True, kw_only=True)
class Activity:
    """`windows` takes in the working hours and those of every resource in `needs`. It uses one of any `choices`."""

    length: int
    needs: Mapping[str, int]
    choices: tuple[str, ...]
    windows: list[Span]
    place: str | None
    is_required: bool
    may_be_skipped: bool


@dataclass(frozen=True, kw_only=True)
class Route:
    traveller: str
    start: str
    end: str | None
    distances: Mapping[tuple[str, str], int]
    windows: list[Span]


@dataclass(frozen=True, kw_only=True)
class Workload:
    """`opens` is when work can first happen, and `ticks` is the number of ticks in a minute."""

    activities: Mapping[str, Activity]
    precedences: tuple[tuple[str, str], ...]
    capacities: Mapping[str, int]
    availability: Mapping[str, list[Span]]
    route: Route | None
    objective: Objective
    opens: int
    ticks: int

    def minutes(self, ticks: int) -> Number:
        return Fraction(ticks, self.ticks) if ticks % self.ticks else ticks // self.ticks

    def windows_with(self, name: str, choice: str | None) -> list[Span]:
        windows = self.activities[name].windows
        return common(windows, self.availability[choice]) if choice else windows


@dataclass(frozen=True)
class Booking:
    """An activity with its chosen resource, or with `activity` None a trip between two places."""

    start: int
    length: int
    activity: str | None
    choice: str | None = None
    trip: tuple[str, str] | None = None


def read_workload(problem: Problem) -> Workload:
    """Raises UnavailableError for a problem that uses the domain in a way that the encoding does not cover."""
    return _Reader(problem).workload()


class _Reader:
    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._pairs: dict[tuple[str, str], list[str]] = defaultdict(list)
        self._facts: dict[str, list[tuple[str, ...]]] = defaultdict(list)
        for fact in sorted(problem.facts):
            self._facts[fact[0]].append(fact[1:])
            if len(fact) == 3:
                subject, other = fact[:0:-1] if fact[0] == "can-do" else fact[1:]
                self._pairs[fact[0], subject].append(other)
        self._changes: dict[Fact, list[tuple[Number, bool]]] = defaultdict(list)
        for literal in problem.timed_literals:
            _require(literal.fact[0] in _TIMED, f"timed literals other than {', '.join(_TIMED)}")
            self._changes[literal.fact].append((literal.time, literal.holds))
        times = [value for key, value in problem.values.items() if key[0] in ("length", "distance")]
        times += [literal.time for literal in problem.timed_literals]
        self._ticks = lcm(*(_exact(time).denominator for time in times))
        _require(
            self._ticks <= 60_000 and all(0 <= time < 10**8 for time in times), "negative, huge or very fine times"
        )
        self._goals: dict[str, set[str]] = {"done": set(), "here": set()}
        for goal in conjuncts(problem.goal):
            _require(isinstance(goal, Atom) and goal.predicate in self._goals, "goals other than done and here")
            assert isinstance(goal, Atom)
            self._goals[goal.predicate].add(goal.terms[0])
        self._working = self._windows(("working",))
        self._availability = {name: self._windows(("available", name)) for name in self._named("resource")}

    def workload(self) -> Workload:
        problem, names = self._problem, self._named("activity")
        _require(problem.metric in _OBJECTIVES, "this metric")
        _require(problem.values.get(("completed",)) == 0, "a problem without (= (completed) 0)")
        _require(len(self._facts["pending"]) == len(names), "activities that are not pending")
        _require(not self._facts["done"], "activities that are done already")
        activities = {name: self._activity(name) for name in names}
        capacities = {name: self._whole(("free", name)) for name in self._availability}
        objective, route = _OBJECTIVES[problem.metric], self._route(activities, capacities)
        if objective == "latest":
            has_end = all(each.windows[-1][1] < NEVER for each in activities.values() if each.windows)
            _require(has_end and not route, "the latest finish of a schedule that has travel or no end")
        return Workload(
            activities=activities,
            precedences=tuple((first, second) for first, second in self._facts["precedes"]),
            capacities=capacities,
            availability=self._availability,
            route=route,
            objective=objective,
            opens=self._working[0][0] if self._working else 0,
            ticks=self._ticks,
        )

    def _activity(self, name: str) -> Activity:
        facts = self._problem.facts
        needs = {resource: self._whole(("amount", name, resource)) for resource in self._pairs["needs", name]}
        windows = common(self._working, self._windows(("open", name)))
        for resource in needs:
            windows = common(windows, self._availability[resource])
        has_choice = ("needs-one", name) in facts
        choices = tuple(each for each in self._pairs["can-do", name] if has_choice and each not in needs)
        length, places = self._time(("length", name)), self._pairs["held-at", name]
        _require(len(places) <= 1, "an activity that is held at two places")
        _require(length > 0 or not (needs or choices), "an activity that needs a resource and takes no time")
        return Activity(
            length=length,
            needs=needs,
            choices=choices,
            windows=[] if has_choice and not choices else windows,
            place=places[0] if places else None,
            is_required=name in self._goals["done"],
            may_be_skipped=("optional", name) in facts,
        )

    def _route(self, activities: Mapping[str, Activity], capacities: Mapping[str, int]) -> Route | None:
        located = [each for each in activities.values() if each.place]
        if not located and not self._goals["here"]:
            _require(not self._facts["road"] or _OBJECTIVES[self._problem.metric] != "latest", "idle travel")
            return None
        travellers, starts = self._facts["traveller"], self._facts["here"]
        _require(len(travellers) == len(starts) == 1 >= len(self._goals["here"]), "more or fewer than one traveller")
        (traveller,), (start,) = travellers[0], starts[0]
        _require(self._facts["may-leave"] == starts, "may-leave anywhere but at the traveller's start")
        attended = capacities[traveller] == 1 and all(each.needs.get(traveller) == 1 for each in located)
        _require(attended, "activities at places that do not take up the traveller")
        return Route(
            traveller=traveller,
            start=start,
            end=min(self._goals["here"], default=None),
            distances={(a, b): self._time(("distance", a, b)) for a, b in self._facts["road"]},
            windows=common(self._working, self._availability[traveller]),
        )

    def _named(self, type_name: str) -> list[str]:
        return [name for name, types in self._problem.objects.items() if type_name in types]

    def _windows(self, fact: Fact) -> list[Span]:
        windows, since = [], 0 if fact in self._problem.facts else None
        # At one instant, an addition wins over a deletion.
        for time, holds in sorted(self._changes.get(fact, ())):
            tick = int(_exact(time) * self._ticks)
            if holds and since is None:
                since = tick
            elif not holds and since is not None:
                windows.append((since, tick))
                since = None
        return merged(windows if since is None else [*windows, (since, NEVER)])

    def _value(self, key: Fact) -> Number:
        _require(key in self._problem.values, f"a problem that gives ({' '.join(key)}) no value")
        return self._problem.values[key]

    def _time(self, key: Fact) -> int:
        return int(_exact(self._value(key)) * self._ticks)

    def _whole(self, key: Fact) -> int:
        value = self._value(key)
        _require(value.denominator == 1 and 0 <= value < 2**31, "amounts and capacities that are not whole numbers")
        return int(value)


def _exact(time: Number) -> Fraction:
    """Twenty seconds are printed as 0.3333333333333333 minutes."""
    near = Fraction(time).limit_denominator(60)
    return near if abs(near - time) < 1e-9 else Fraction(time)


def _require(holds: bool, what: str) -> None:
    if not holds:
        raise UnavailableError(f"it does not take {what}")
