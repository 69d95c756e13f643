"""The cheapest trip, as a circuit of cities in CP-SAT."""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from math import lcm
from typing import TYPE_CHECKING

from llmp.domain.timed_literals import minutes
from llmp.errors import UnavailableError
from llmp.language.times.units import DAY
from llmp.pddl.model import Number, PlanStep, Problem
from llmp.scheduling.shared.contents import Contents
from llmp.scheduling.shared.cpsat import Patience, run
from llmp.solving.protocol import Limits, Outcome

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpSolver, IntVar


def solve(problem: Problem, limits: Limits, earlier: Sequence[PlanStep] | None) -> Outcome:
    tour = _Tour(Contents(problem))
    tour.aim(earlier or ())
    status, solver = run(tour.model, limits, Patience(), num_workers=1)
    if status == "infeasible":
        return Outcome(status="unsolvable")
    if status == "unknown":
        return Outcome(status="gave_up", message="it found no trip in time")
    bound = problem.values.get(("total-cost",), 0) + Fraction(round(solver.best_objective_bound), tour.scale)
    return Outcome(status="solved", steps=tour.steps(solver), optimal=status == "optimal", bound=bound)


class _Tour:
    """Node 0 is where the traveller is now. The arc back to it marks the last stay."""

    def __init__(self, contents: Contents) -> None:
        from llmp.scheduling.shared.sat import cp_model

        self.model, self._contents = cp_model.CpModel(), contents
        self._cities = [city for (city,) in contents.facts("pending")]
        goals = contents.goals(
            ("visited", "attended", "here", "long-enough"),
            ("today",),
            [("long-enough",), *(("visited", city) for city in self._cities)],
        )
        self._days = {contents.whole("number", day): day for day in contents.named("day")}
        self._overlap, self._horizon = contents.whole("overlap"), len(self._days)
        self._check()
        ((self._origin,),) = contents.facts("here")
        self._first = {city: self.model.new_int_var(1, self._horizon, "") for city in self._cities}
        self._last = {city: self.model.new_int_var(1, self._horizon, "") for city in self._cities}
        self._used = self.model.new_int_var(0, self._horizon, "")
        self.model.add(self._used >= contents.whole("fewest-days"))
        self._legs: dict[tuple[str, str], IntVar] = {}
        self._returns: dict[tuple[str, str], IntVar] = {}
        self._add_stays()
        self._add_ending(self._add_circuit(), {goal[1] for goal in goals if goal[0] == "here"})
        self._add_goals({goal for goal in goals if goal[0] in ("visited", "attended")} - contents.problem.facts)
        for source, target, first, last in contents.facts("ruled-out"):
            for action in ("stay", "return")[: 1 + (first == last)]:
                self.model.add(self._taken(action, source, target, first, last) == 0)
        self._fares = [
            (contents.number("fare", *leg), taken)
            for legs in (self._legs, self._returns)
            for leg, taken in legs.items()
        ]
        self.scale = lcm(*(fare.denominator for fare, _ in self._fares))

    def aim(self, earlier: Sequence[PlanStep]) -> None:
        """Keeping one more step outweighs any saving."""
        weight = sum(abs(int(fare * self.scale)) for fare, _ in self._fares) + 1
        kept = sum(self._taken(step.action, *step.args[:3], step.args[-1]) for step in earlier)
        self.model.minimize(sum(int(fare * self.scale) * taken for fare, taken in self._fares) - weight * kept)

    def steps(self, solver: "CpSolver") -> tuple[PlanStep, ...]:
        following = {source: target for (source, target), taken in self._legs.items() if solver.value(taken)}
        steps, here = [], self._origin
        while here in following:
            first, last = (solver.value(days[following[here]]) for days in (self._first, self._last))
            args = (here, following[here], self._days[first], self._days[last])
            steps.append(PlanStep("stay", args, _midnight(first - 1), _midnight(last - first + 1)))
            here = following[here]
        day = solver.value(self._used)
        for leg in (leg for leg, taken in self._returns.items() if solver.value(taken)):
            steps.append(PlanStep("return", (*leg, self._days[day]), _midnight(day - 1), _midnight(1)))
        return tuple(steps)

    def _check(self) -> None:
        contents = self._contents
        if sorted(self._days) != list(range(1, len(contents.named("day")) + 1)) or not self._days:
            raise UnavailableError("it needs days that are numbered from 1")
        if any(
            contents.windows("today", day) not in ([], [((number - 1) * DAY, number * DAY)])
            for number, day in self._days.items()
        ):
            raise UnavailableError("it needs each day to be today from its midnight to the next")
        if len(contents.facts("here")) != 1 or contents.facts("here")[0][0] in self._cities:
            raise UnavailableError("it needs the traveller in one city, whose stay is not pending")

    def _add_stays(self) -> None:
        model, contents = self.model, self._contents
        past = [number for number, day in self._days.items() if not contents.windows("today", day)]
        barred = contents.grouped("barred")
        for city in self._cities:
            first, last = self._first[city], self._last[city]
            model.add(last - first + 1 >= max(contents.whole("shortest", city), 1))
            model.add(last - first + 1 <= contents.whole("longest", city))
            for number in past:
                model.add(first != number)
                model.add(last != number)
            for number in (contents.whole("number", day) for day in barred[city]):
                is_later = model.new_bool_var("")
                model.add(first > number).only_enforce_if(is_later)
                model.add(last < number).only_enforce_if(~is_later)
        # The circuit implies this, but only once it is whole.
        gains = sum(self._last[city] - self._first[city] + 1 - self._overlap for city in self._cities)
        if self._cities:
            model.add(self._used == contents.whole("arrival") - 1 + self._overlap + gains)
        else:
            model.add(self._used == contents.whole("days-used"))

    def _add_circuit(self) -> "dict[str, IntVar]":
        """Whether each city is the last."""
        model = self.model
        nodes = {city: node for node, city in enumerate([self._origin, *self._cities])}
        for source, target in self._contents.facts("link"):
            if source in nodes and nodes.get(target) and source != target:
                taken = self._legs[source, target] = model.new_bool_var("")
                day = self._last[source] + 1 - self._overlap if nodes[source] else self._contents.whole("arrival")
                model.add(self._first[target] == day).only_enforce_if(taken)
        if not self._cities:
            return {self._origin: model.new_constant(1)}
        is_last = {city: model.new_bool_var("") for city in self._cities}
        arcs = [(nodes[source], nodes[target], taken) for (source, target), taken in self._legs.items()]
        model.add_circuit([*arcs, *((nodes[city], 0, is_last[city]) for city in self._cities)])
        for city in self._cities:
            model.add(self._used == self._last[city]).only_enforce_if(is_last[city])
        return is_last

    def _add_ending(self, is_last: "dict[str, IntVar]", finishes: set[str]) -> None:
        model, contents = self.model, self._contents
        homes = [] if contents.holds("ended") else [city for (city,) in contents.facts("home")]
        for city in is_last:
            options = {home: model.new_bool_var("") for home in homes if contents.holds("link", city, home)}
            self._returns |= {(city, home): taken for home, taken in options.items()}
            stays = model.new_bool_var("")
            model.add(stays + sum(options.values()) == is_last[city])
            for place, chosen in [(city, stays), *options.items()]:
                if finishes - {place}:
                    model.add(chosen == 0)
        for (_, home), taken in self._returns.items():
            model.add(self._used >= 1).only_enforce_if(taken)
            for number, day in self._days.items():
                if contents.holds("barred", home, day) or not contents.windows("today", day):
                    model.add(self._used != number).only_enforce_if(taken)

    def _add_goals(self, goals: set[tuple[str, ...]]) -> None:
        model, chances = self.model, defaultdict(list)
        for event, city, day in self._contents.facts("suits"):
            if ("attended", event) in goals and city in self._first:
                chances[event].append(is_there := model.new_bool_var(""))
                number = self._contents.whole("number", day)
                model.add(self._first[city] <= number).only_enforce_if(is_there)
                model.add(self._last[city] >= number).only_enforce_if(is_there)
        for predicate, name in sorted(goals):
            if predicate == "attended":
                model.add_bool_or(chances[name])
            elif name not in self._first:
                model.add_bool_or([])

    def _taken(self, action: str, source: str, target: str, *days: str) -> "IntVar | int":
        """Whether the trip has just this step."""
        model = self.model
        if (leg := (self._legs if action == "stay" else self._returns).get((source, target))) is None:
            return 0
        variables = (self._first[target], self._last[target]) if action == "stay" else (self._used, self._used)
        parts, taken = [leg], model.new_bool_var("")
        for variable, number in zip(variables, (self._contents.whole("number", day) for day in days), strict=True):
            parts.append(model.new_bool_var(""))
            model.add(variable == number).only_enforce_if(parts[-1])
            model.add(variable != number).only_enforce_if(~parts[-1])
        model.add_min_equality(taken, parts)
        return taken


def _midnight(days: int) -> Number:
    return minutes(days * DAY)
