"""A workload as a CP-SAT model."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import permutations

from ortools.sat.python import cp_model

from llmp.domain.timeline.windows import gaps
from llmp.language.times.units import Span
from llmp.scheduling.activities.data import NEVER, Booking, Route, Workload


class Encoding:
    """`hint` is a known schedule, which also bounds the search. With `watched`, only those activities' ends count."""

    def __init__(self, workload: Workload, hint: Sequence[Booking] | None = None, watched: Sequence[str] = ()) -> None:
        self.model = cp_model.CpModel()
        self._workload = workload
        self._horizon = max((each.start + each.length for each in hint), default=0) if hint else _horizon(workload)
        self._finish = self.model.new_int_var(0, self._horizon, "finish")
        self._starts: dict[str, cp_model.IntVar] = {}
        self._present: dict[str, cp_model.IntVar] = {}
        self._intervals: dict[str, cp_model.IntervalVar] = {}
        self._chosen: dict[str, dict[str, cp_model.IntVar]] = defaultdict(dict)
        self._users: dict[str, list[tuple[cp_model.IntervalVar, int]]] = defaultdict(list)
        self._legs: list[tuple[cp_model.IntVar, cp_model.IntVar, tuple[str, str]]] = []
        for name in workload.activities:
            self._add_activity(name)
        self._add_precedences()
        if workload.route:
            self._add_route(workload.route)
        self._add_capacities()
        self._add_teams()
        self._add_objective(watched or list(workload.activities))
        if hint:
            self._add_hint(hint)

    def bookings(self, solver: cp_model.CpSolver) -> list[Booking]:
        route = self._workload.route
        found = [
            Booking(solver.value(start), route.distances[trip], None, trip=trip)
            for taken, start, trip in self._legs
            if route and solver.value(taken)
        ]
        for name, activity in self._workload.activities.items():
            if solver.value(self._present[name]):
                choice = next((each for each, taken in self._chosen[name].items() if solver.value(taken)), None)
                found.append(Booking(solver.value(self._starts[name]), activity.length, name, choice))
        return found

    def bound(self, solver: cp_model.CpSolver) -> int:
        """The best that any schedule can do: a finish in ticks, or a number of activities."""
        bound = round(solver.best_objective_bound)
        return -(-bound // (self._horizon + 1)) if self._workload.objective == "most" else bound

    def _add_activity(self, name: str) -> None:
        model, activity = self.model, self._workload.activities[name]
        starts = self._starts_within(activity.windows, activity.length)
        start = self._starts[name] = model.new_int_var_from_domain(
            cp_model.Domain(0, 0) if starts.is_empty() else starts, name
        )
        present = self._present[name] = model.new_constant(1) if activity.is_required else model.new_bool_var("")
        if starts.is_empty():
            model.add(present == 0)
        interval = model.new_optional_fixed_size_interval_var(start, activity.length, present, "")
        self._intervals[name] = interval
        for resource, amount in activity.needs.items():
            self._users[resource].append((interval, amount))
        for choice in activity.choices:
            taken = self._chosen[name][choice] = model.new_bool_var("")
            self._users[choice].append(
                (model.new_optional_fixed_size_interval_var(start, activity.length, taken, ""), 1)
            )
            its_starts = self._starts_within(self._workload.availability[choice], activity.length)
            model.add_linear_expression_in_domain(start, its_starts).only_enforce_if(taken)
        if activity.choices:
            model.add(sum(self._chosen[name].values()) == present)

    def _starts_within(self, windows: Sequence[Span], length: int) -> cp_model.Domain:
        latest = [(start, min(end, self._horizon) - length) for start, end in windows]
        return cp_model.Domain.from_intervals([[first, last] for first, last in latest if first <= last])

    def _end(self, name: str) -> cp_model.LinearExprT:
        return self._starts[name] + self._workload.activities[name].length

    def _add_precedences(self) -> None:
        for first, second in self._workload.precedences:
            both = [self._present[first], self._present[second]]
            self.model.add(self._end(first) <= self._starts[second]).only_enforce_if(both)
            if not self._workload.activities[first].may_be_skipped:
                self.model.add_implication(self._present[second], self._present[first])

    def _add_capacities(self) -> None:
        for resource, users in self._users.items():
            capacity = self._workload.capacities[resource]
            intervals, amounts = zip(*users, strict=True)
            if 0 < capacity < 2 * min(amounts) and max(amounts) <= capacity:
                self.model.add_no_overlap(intervals)
            else:
                self.model.add_cumulative(intervals, amounts, capacity)

    def _add_teams(self) -> None:
        """Whoever is chosen, a team can do only so much at once. Saying so lets proofs skip the choices."""
        activities = self._workload.activities
        for team in list(dict.fromkeys(frozenset(each.choices) for each in activities.values() if each.choices))[:20]:
            amounts = {
                name: sum(each.needs.get(member, 0) for member in team)
                + (bool(each.choices) and team >= {*each.choices})
                for name, each in activities.items()
            }
            intervals = [self._intervals[name] for name in amounts]
            self.model.add_cumulative(
                intervals, [*amounts.values()], sum(self._workload.capacities[each] for each in team)
            )

    def _add_route(self, route: Route) -> None:
        """A circuit through the activities that have a place. Node 0 is both the route's start and its end."""
        model = self.model
        places = {name: each.place for name, each in self._workload.activities.items() if each.place}
        nodes: dict[str | None, int] = {None: 0} | {name: number for number, name in enumerate(places, 1)}
        arcs = [(nodes[name], nodes[name], ~self._present[name]) for name in places]
        is_idle = model.new_bool_var("")
        for name in places:
            model.add_implication(is_idle, ~self._present[name])
        # One departure serves all trips to a node, since only one of them is taken.
        departures = {name: model.new_int_var(0, self._horizon, "") for name in nodes}
        for before, after in [(None, None), *permutations(nodes, 2)]:
            taken = is_idle if before is after else model.new_bool_var("")
            arcs.append((nodes[before], nodes[after], taken))
            source = places[before] if before else route.start
            target = places[after] if after else route.end or source
            ready = self._end(before) if before else 0
            due = self._starts[after] if after else self._finish
            distance = 0 if source == target else route.distances.get((source, target))
            if distance is None:
                model.add(taken == 0)
                continue
            model.add(ready + distance <= due).only_enforce_if(taken)
            if source != target:
                departure = departures[after]
                self._legs.append((taken, departure, (source, target)))
                model.add(ready <= departure).only_enforce_if(taken)
                model.add(departure + distance <= due).only_enforce_if(taken)
                starts = self._starts_within(route.windows, distance)
                model.add_linear_expression_in_domain(departure, starts).only_enforce_if(taken)
        model.add_circuit(arcs)
        if any(
            route.traveller in (*each.needs, *each.choices)
            for each in self._workload.activities.values()
            if not each.place
        ):
            self._occupy_traveller(route)

    def _occupy_traveller(self, route: Route) -> None:
        for taken, departure, trip in self._legs:
            interval = self.model.new_optional_fixed_size_interval_var(departure, route.distances[trip], taken, "")
            self._users[route.traveller].append((interval, 1))

    def _add_objective(self, watched: Sequence[str]) -> None:
        model, objective = self.model, self._workload.objective
        if objective == "latest":
            ends = [model.new_int_var(0, self._horizon, "") for _ in watched]
            for name, end in zip(watched, ends, strict=True):
                model.add(end == self._end(name)).only_enforce_if(self._present[name])
                model.add(end == 0).only_enforce_if(~self._present[name])
            model.add_max_equality(self._finish, [0, *ends])
            model.maximize(self._finish)
            return
        for name in watched:
            model.add(self._end(name) <= self._finish).only_enforce_if(self._present[name])
        if objective == "earliest":
            model.minimize(self._finish)
        else:
            # Among schedules with equally many activities, the one that ends first is best.
            model.maximize((self._horizon + 1) * sum(self._present.values()) - self._finish)

    def _add_hint(self, hint: Sequence[Booking]) -> None:
        self.model.add_hint(self._finish, self._horizon)
        for booking in hint:
            assert booking.activity
            self.model.add_hint(self._starts[booking.activity], booking.start)
            for choice, taken in self._chosen[booking.activity].items():
                self.model.add_hint(taken, choice == booking.choice)


def _horizon(workload: Workload) -> int:
    """After the last window's edge nothing changes, so doing everything in turn from there takes long enough."""
    activities = workload.activities.values()
    windows = [*(each.windows for each in activities), *workload.availability.values()]
    windows += [workload.route.windows] if workload.route else []
    edges = (edge for each in windows for gap in gaps(each, NEVER) for edge in gap if edge < NEVER)
    longest_trip = max(workload.route.distances.values(), default=0) if workload.route else 0
    return max(edges, default=0) + sum(each.length + longest_trip for each in activities) + longest_trip
