"""Read a problem of either PDDL model as a workload."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import reduce
from math import ceil, gcd, lcm

from llmp.domain.timeline.windows import common, merged
from llmp.errors import UnavailableError
from llmp.language.times.units import Span
from llmp.pddl.logic import conjuncts
from llmp.pddl.model import Atom, Fact, Fluent, Metric, Number, Problem
from llmp.scheduling.activities.modes import NEVER, Mode, Windows
from llmp.scheduling.activities.workload import Activity, Changeovers, Objective, Route, Target, Wait, Workload

FLEXIBLE = "llmp-flexible-scheduling"
NOBODY = "nobody"
SECOND = Fraction(1, 60)

_OBJECTIVES: Mapping[Metric | None, Objective] = {
    None: "earliest",
    Metric("minimize", Fluent("total-time")): "earliest",
    Metric("maximize", Fluent("total-time")): "latest",
    Metric("maximize", Fluent("completed")): "most",
    Metric("minimize", Fluent("score")): "cheapest",
    Metric("maximize", Fluent("score")): "backward",
}
_OPENINGS = ("working", "open", "available")
# These stay true for a second after the last time that is meant, since a start has to find them true.
_START_TIMES = ("may-start", "on-the-mark", "in-time")
_TIMED = (*_OPENINGS, *_START_TIMES, "out-of-days")
_UNDER_WAY = ("done", "paused", "measured", "left-in", "ready-for")


def read_workload(problem: Problem, times: Iterable[Number] = (), endless: bool = False) -> Workload:
    """Raises UnavailableError for a problem that uses the model in a way that the encoding does not cover.

    `times` are more that have to be whole ticks. With `endless`, all is open once the days have run out.
    """
    return _Reader(problem, times, endless).workload()


def days_run_out(problem: Problem) -> Number | None:
    return next((each.time for each in problem.timed_literals if each.fact == ("out-of-days",)), None)


class _Reader:
    def __init__(self, problem: Problem, more_times: Iterable[Number], endless: bool) -> None:
        self._problem, self._is_flexible = problem, problem.domain_name == FLEXIBLE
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
            self._changes[literal.fact].append((exact(literal.time), literal.holds))
        self._tick = self._longest_tick(more_times)
        self._goals: dict[str, set[str]] = {"done": set(), "here": set(), "measured": set()}
        for goal in conjuncts(problem.goal):
            _require(isinstance(goal, Atom) and goal.predicate in self._goals, "goals other than done and here")
            assert isinstance(goal, Atom)
            self._goals[goal.predicate].add(goal.terms[0])
        cutoff = days_run_out(problem) if endless else None
        self._beyond = [] if cutoff is None else [(self._ticks(cutoff), NEVER)]
        self._spans: dict[Fact, list[Span]] = {}
        self._shared: dict[frozenset[Fact], Windows] = {}

    def workload(self) -> Workload:
        problem, names = self._problem, self._named("activity")
        objective = _OBJECTIVES.get(problem.metric)
        _require(
            objective is not None and not (problem.constraints or problem.preferences), "this metric, or constraints"
        )
        assert objective
        counter = "score" if self._is_flexible else "completed"
        _require(problem.values.get((counter,)) == 0, f"a problem without (= ({counter}) 0)")
        _require(len(self._facts["pending"]) == len(names), "activities that are not pending")
        _require(not any(self._facts[name] for name in _UNDER_WAY), "activities that are done already")
        activities = {name: self._activity(name) for name in names}
        capacities = {name: self._whole(("free", name)) for name in self._named("resource")}
        route, working = self._route(activities, capacities), self._windows(("working",))
        if objective in ("latest", "backward"):
            ends = [mode.windows.ends[-1] for each in activities.values() for mode in each.modes if mode.windows.ends]
            _require(NEVER not in ends and not route, "the latest times of a schedule that has travel or no end")
        workload = Workload(
            activities=activities,
            precedences=tuple((first, second) for first, second in self._facts["precedes"]),
            capacities=capacities,
            objective=objective,
            opens=working[0][0] if working else 0,
            tick=self._tick,
            route=route,
        )
        return self._with_timers_and_setups(workload) if self._is_flexible else workload

    def _longest_tick(self, more: Iterable[Number]) -> Fraction:
        """The coarser the ticks, the sooner a proof."""
        values = self._problem.values.items()
        times = [value for key, value in values if key[0] in ("length", "left", "distance", "changeover")]
        times += [value - SECOND for key, value in values if key[0] == "longest" and self._pairs["from-end-of", key[1]]]
        for fact, changes in self._changes.items():
            for time, holds in changes:
                # The end of a day on which something may start is no such second.
                is_late = fact[0] in _START_TIMES and not holds and (fact[0] != "may-start" or time.denominator > 1)
                times.append(time - SECOND if is_late else time)
        fractions = {exact(time) for time in (*times, *more)}
        scale = lcm(*(each.denominator for each in fractions))
        _require(scale <= 60_000 and all(0 <= each < 10**8 for each in fractions), "negative, huge or very fine times")
        return Fraction(gcd(*(int(each * scale) for each in fractions)) or 1, scale)

    def _activity(self, name: str) -> Activity:
        facts, places = self._problem.facts, self._pairs["held-at", name]
        _require(len(places) <= 1, "an activity that is held at two places")
        needs = {resource: self._whole(("amount", name, resource)) for resource in self._pairs["needs", name]}
        chooses = self._is_flexible or ("needs-one", name) in facts
        choices = [each for each in self._pairs["can-do", name] if each not in needs] if chooses else [NOBODY]
        marks = [("on-the-mark",)] if ("starts-on-mark", name) in facts else []
        gates = [self._windows(fact) for fact in (("may-start", name), *marks)] if self._is_flexible else []
        starts = reduce(common, gates, [(0, NEVER)])
        return Activity(
            modes=tuple(self._mode(name, choice if chooses else None, needs) for choice in choices),
            starts=None if starts == [(0, NEVER)] else [(first, end - 1) for first, end in starts],
            place=places[0] if places else None,
            is_required=name in self._goals["done"],
            may_be_skipped=("optional", name) in facts,
        )

    def _mode(self, name: str, choice: str | None, needs: Mapping[str, int]) -> Mode:
        facts, cost = self._problem.facts, Fraction(0)
        if choice and self._is_flexible:
            members, length = self._pairs["includes", choice], self._value(("left", name, choice))
            _require(needs.keys().isdisjoint(members), "a crew with a resource that the activity needs anyway")
            cost = exact(length) * self._value(("hourly", name, choice)) / 60 + self._value(("price", name, choice))
        else:
            members, length = [choice] if choice else [], self._value(("length", name))
        needs = {**needs, **dict.fromkeys(members, 1)}
        _require(length > 0 or not needs, "an activity that needs a resource and takes no time")
        gates: set[Fact] = {("available", resource) for resource in needs}
        gates |= set() if ("unattended", name) in facts else {("working",)}
        gates |= set() if self._windows(("open", name)) == [(0, NEVER)] else {("open", name)}
        if (key := frozenset(gates)) not in self._shared:
            self._shared[key] = Windows(reduce(common, map(self._windows, gates), [(0, NEVER)]))
        pauses = ("may-pause", name, choice) in facts
        return Mode(
            choice=choice, length=self._ticks(length), needs=needs, windows=self._shared[key], pauses=pauses, cost=cost
        )

    def _with_timers_and_setups(self, workload: Workload) -> Workload:
        _require(all(each.is_required for each in workload.activities.values()), "optional activities in this model")
        _require(workload.objective != "latest", "the latest finish in this model")
        waits, targets, lead = [], [], None
        for timer in self._named("timer"):
            links = [self._pairs[name, timer] for name in ("from-end-of", "to-start-of", "to-end-of", "ahead-of")]
            longest, grace, rate = (exact(self._value((name, timer))) for name in ("longest", "grace", "rate"))
            in_time, is_endless = self._windows(("in-time", timer)), longest > 10**7
            _require(timer in self._goals["measured"] and [each[0] for each in in_time] == [0], "this timer")
            match links:
                case [[first], [second], [], []] if not rate and not grace and in_time[0][1] == NEVER:
                    _require((first, second) in workload.precedences, "a longest wait between unordered activities")
                    waits.append(Wait(timer, first, second, self._ticks(longest - SECOND)))
                case [[], [], awaited, []] if awaited and is_endless and rate >= 0 and grace == SECOND:
                    _require(workload.objective != "backward", "lateness in a schedule that is planned backwards")
                    targets.append(Target(timer, tuple(awaited), in_time[0][1] - 1, rate, grace))
                case [[], [], [], ahead] if is_endless and rate == 1 and not grace and not lead:
                    _require(len(ahead) == len(workload.activities) and workload.objective == "backward", "this timer")
                    lead = timer
                case _:
                    _require(False, "this timer")
        is_free = not any(mode.cost for each in workload.activities.values() for mode in each.modes)
        _require(workload.objective != "backward" or (lead is not None and is_free), "this metric")
        sizes = {key[1]: value for key, value in self._problem.values.items() if key[0] == "size"}
        timed = replace(workload, waits=tuple(waits), targets=tuple(targets), lead=lead)
        return replace(timed, is_flexible=True, sizes=sizes, changeovers=self._changeovers(workload))

    def _changeovers(self, workload: Workload) -> dict[str, Changeovers]:
        gaps: dict[str, dict[tuple[str, str], int]] = defaultdict(dict)
        setups: dict[str, dict[str, str]] = defaultdict(dict)
        for resource, before, after in self._facts["slow-change"]:
            _require(workload.capacities[resource] <= 1, "changeovers on a resource that does several things at once")
            gaps[resource][before, after] = self._ticks(self._value(("changeover", resource, before, after)))
        for name, resource, setup in self._facts["set-up-as"]:
            _require(setups[resource].setdefault(name, setup) == setup, "two setups for one activity")
        return {resource: Changeovers(setups[resource], gaps[resource]) for resource in gaps}

    def _route(self, activities: Mapping[str, Activity], capacities: Mapping[str, int]) -> Route | None:
        located = [each for each in activities.values() if each.place]
        if not located and not self._goals["here"]:
            _require(not self._facts["road"] or _OBJECTIVES[self._problem.metric] != "latest", "idle travel")
            return None
        travellers, starts = self._facts["traveller"], self._facts["here"]
        _require(len(travellers) == len(starts) == 1 >= len(self._goals["here"]), "more or fewer than one traveller")
        (traveller,), (start,) = travellers[0], starts[0]
        _require(self._facts["may-leave"] == starts, "may-leave anywhere but at the traveller's start")
        attended = all(mode.needs.get(traveller) == 1 for each in located for mode in each.modes)
        _require(capacities[traveller] == 1 and attended, "activities at places that do not take up the traveller")
        return Route(
            traveller=traveller,
            start=start,
            end=min(self._goals["here"], default=None),
            distances={(a, b): self._ticks(self._value(("distance", a, b))) for a, b in self._facts["road"]},
            windows=common(self._windows(("working",)), self._windows(("available", traveller))),
        )

    def _named(self, type_name: str) -> list[str]:
        return [name for name, types in self._problem.objects.items() if type_name in types]

    def _windows(self, fact: Fact) -> list[Span]:
        if fact not in self._spans:
            spans = [(self._ticks(a), NEVER if b is None else self._ticks(b)) for a, b in self._holding(fact)]
            repeats = fact[0] in ("working", "available", "on-the-mark")
            self._spans[fact] = merged([*spans, *(self._beyond if repeats else ())])
        return self._spans[fact]

    def _holding(self, fact: Fact) -> list[tuple[Number, Number | None]]:
        spans: list[tuple[Number, Number | None]] = [(0, None)] if fact in self._problem.facts else []
        # At one instant, an addition wins over a deletion.
        for time, holds in sorted(self._changes.get(fact, ())):
            if holds and (not spans or spans[-1][1] is not None):
                spans.append((time, None))
            elif not holds and spans and spans[-1][1] is None:
                spans[-1] = (spans[-1][0], time)
        return spans

    def _value(self, key: Fact) -> Number:
        _require(key in self._problem.values, f"a problem that gives ({' '.join(key)}) no value")
        return self._problem.values[key]

    def _ticks(self, time: Number) -> int:
        """Only the second after a start time is no whole number of them."""
        return ceil(exact(time) / self._tick)

    def _whole(self, key: Fact) -> int:
        value = self._value(key)
        _require(value.denominator == 1 and 0 <= value < 2**31, "amounts and capacities that are not whole numbers")
        return int(value)


def exact(time: Number) -> Fraction:
    """Twenty seconds are printed as 0.3333333333333333 minutes."""
    if time.denominator <= 60:
        return Fraction(time)
    near = Fraction(time).limit_denominator(60)
    return near if abs(near - time) < 1e-9 else Fraction(time)


def _require(holds: bool, what: str) -> None:
    if not holds:
        raise UnavailableError(f"it does not take {what}")
