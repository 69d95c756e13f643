"""A workload as a CP-SAT model."""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from itertools import permutations
from math import lcm
from typing import NamedTuple

from llmp.scheduling.activities.greedy import earliest_starts
from llmp.scheduling.activities.modes import NEVER
from llmp.scheduling.activities.variables import Variables
from llmp.scheduling.activities.workload import Booking, Changeovers, Route, Workload
from llmp.scheduling.shared.sat import cp_model

_MOST_TEAMS = 20


class _Use(NamedTuple):
    activity: str
    interval: cp_model.IntervalVar
    amount: int
    taken: cp_model.IntVar


class Encoding:
    """`aims` are to be minimised in turn: the task's own, then what breaks its ties.

    No schedule that ends after `horizon` is looked at; by default it leaves room for all the work after
    `at_least`. With `watched`, only those activities' ends count.
    """

    def __init__(
        self, workload: Workload, horizon: int | None = None, watched: Sequence[str] = (), at_least: int = 0
    ) -> None:
        self.model = cp_model.CpModel()
        self._workload = workload
        self._horizon = _horizon(workload, at_least) if horizon is None else horizon
        self._finish = self.model.new_int_var(0, self._horizon, "finish")
        since = earliest_starts(workload)
        self.variables = {
            name: Variables(self.model, name, activity, since.get(name, 0), self._horizon)
            for name, activity in workload.activities.items()
        }
        self.legs: list[tuple[cp_model.IntVar, cp_model.IntVar, tuple[str, str]]] = []
        self._users: dict[str, list[_Use]] = defaultdict(list)
        for name, variables in self.variables.items():
            for resource, interval, amount, taken in variables.uses():
                self._users[resource].append(_Use(name, interval, amount, taken))
        self._add_precedences()
        if workload.route:
            self._add_route(workload.route)
        self._add_capacities()
        self._add_teams()
        for resource, changeovers in workload.changeovers.items():
            self._add_changeovers(self._users.get(resource, ()), changeovers)
        self._unit = Fraction(1)
        self.aims = self._aims([self.variables[name] for name in watched or workload.activities])

    def bookings(self, solver: cp_model.CpSolver) -> list[Booking]:
        found = [booking for each in self.variables.values() if (booking := each.booking(solver))]
        for taken, departure, trip in self.legs:
            if self._workload.route and solver.value(taken):
                start, mode = solver.value(departure), self._workload.route.mode(trip)
                found.append(Booking(start, start + mode.length, None, mode, trip))
        return found

    def bound(self, solver: cp_model.CpSolver) -> Fraction:
        """The best that any schedule can do by the first of the aims, as the PDDL metric counts it."""
        bound, objective = round(solver.best_objective_bound), self._workload.objective
        if objective == "most":
            return Fraction(-(bound // (self._horizon + 1)))
        return bound * self._unit if objective == "cheapest" else abs(bound) * self._workload.tick

    def hint(self, bookings: Sequence[Booking]) -> None:
        values: list[tuple[cp_model.LinearExprT, int]] = [(self._finish, max((b.end for b in bookings), default=0))]
        values += [pair for each in bookings if each.activity for pair in self.variables[each.activity].hints(each)]
        for variable, value in {v.index: (v, n) for v, n in values if isinstance(v, cp_model.IntVar)}.values():
            self.model.add_hint(variable, value)

    def _add_precedences(self) -> None:
        for names in self._workload.precedences:
            first, second = (self.variables[name] for name in names)
            self.model.add(first.end <= second.start).only_enforce_if(first.present, second.present)
            if not self._workload.activities[first.name].may_be_skipped:
                self.model.add_implication(second.present, first.present)
        for wait in self._workload.waits:
            self.model.add(self.variables[wait.second].start <= self.variables[wait.first].end + wait.longest)

    def _add_capacities(self) -> None:
        for resource, users in self._users.items():
            capacity = self._workload.capacities[resource]
            intervals, amounts = [use.interval for use in users], [use.amount for use in users]
            if 0 < capacity < 2 * min(amounts) and max(amounts) <= capacity:
                self.model.add_no_overlap(intervals)
            else:
                self.model.add_cumulative(intervals, amounts, capacity)

    def _add_teams(self) -> None:
        """Whoever is chosen, a team can do only so much at once. Saying so lets proofs skip the choices."""
        activities = {name: each.modes for name, each in self._workload.activities.items() if each.modes}
        teams = dict.fromkeys(
            frozenset(mode.choice or "" for mode in modes) for modes in activities.values() if modes[1:]
        )
        for team in [each for each in teams if each <= self._workload.capacities.keys()][:_MOST_TEAMS]:
            least = {
                name: min(sum(mode.needs.get(member, 0) for member in team) for mode in modes)
                for name, modes in activities.items()
            }
            intervals = [self.variables[name].interval for name, amount in least.items() if amount]
            capacity = sum(self._workload.capacities[each] for each in team)
            self.model.add_cumulative(intervals, list(filter(None, least.values())), capacity)

    def _add_changeovers(self, users: Sequence[_Use], changeovers: Changeovers) -> None:
        """Each activity holds the resource for its shortest changeover too. Where they differ, the order decides."""
        model, held = self.model, []
        gaps = {
            (a, b): changeovers.between(users[a].activity, users[b].activity)
            for a, b in permutations(range(len(users)), 2)
        }
        for number, use in enumerate(users):
            gap = min((gaps[number, other] for other in range(len(users)) if other != number), default=0)
            its = self.variables[use.activity]
            held.append(model.new_optional_interval_var(its.start, its.size + gap, its.end + gap, use.taken, ""))
        model.add_no_overlap(held)
        if len(set(gaps.values())) < 2:
            return
        is_idle = model.new_bool_var("")
        arcs: list[cp_model.ArcT] = [(0, 0, is_idle)]
        for node, use in enumerate(users, 1):
            model.add_implication(is_idle, ~use.taken)
            arcs += [(node, node, ~use.taken), (0, node, model.new_bool_var("")), (node, 0, model.new_bool_var(""))]
        for (first, second), gap in gaps.items():
            arcs.append((first + 1, second + 1, is_next := model.new_bool_var("")))
            ready = self.variables[users[first].activity].end + gap
            model.add(ready <= self.variables[users[second].activity].start).only_enforce_if(is_next)
        model.add_circuit(arcs)

    def _add_route(self, route: Route) -> None:
        """A circuit through the activities that have a place. Node 0 is both the route's start and its end."""
        model = self.model
        places = {name: each.place for name, each in self._workload.activities.items() if each.place}
        nodes: dict[str | None, int] = {None: 0} | {name: number for number, name in enumerate(places, 1)}
        arcs = [(nodes[name], nodes[name], ~self.variables[name].present) for name in places]
        is_idle = model.new_bool_var("")
        for name in places:
            model.add_implication(is_idle, ~self.variables[name].present)
        # One departure serves all trips to a node, since only one of them is taken.
        departures = {name: model.new_int_var(0, self._horizon, "") for name in nodes}
        for before, after in [(None, None), *permutations(nodes, 2)]:
            taken = is_idle if before is after else model.new_bool_var("")
            arcs.append((nodes[before], nodes[after], taken))
            source = places[before] if before else route.start
            target = places[after] if after else route.end or source
            ready = self.variables[before].end if before else 0
            due = self.variables[after].start if after else self._finish
            distance = 0 if source == target else route.distances.get((source, target))
            if distance is None:
                model.add(taken == 0)
                continue
            model.add(ready + distance <= due).only_enforce_if(taken)
            if source != target:
                departure = departures[after]
                self.legs.append((taken, departure, (source, target)))
                model.add(ready <= departure).only_enforce_if(taken)
                model.add(departure + distance <= due).only_enforce_if(taken)
                runs = route.mode((source, target)).starts(0, self._horizon).get(distance, [])
                starts = cp_model.Domain.from_intervals(runs)
                model.add_linear_expression_in_domain(departure, starts).only_enforce_if(taken)
        model.add_circuit(arcs)
        elsewhere = (mode for each in self._workload.activities.values() if not each.place for mode in each.modes)
        if any(route.traveller in mode.needs for mode in elsewhere):
            self._occupy_traveller(route)

    def _occupy_traveller(self, route: Route) -> None:
        for taken, departure, trip in self.legs:
            interval = self.model.new_optional_fixed_size_interval_var(departure, route.distances[trip], taken, "")
            self._users[route.traveller].append(_Use("", interval, 1, taken))

    def _aims(self, watched: Sequence[Variables]) -> list[cp_model.LinearExprT]:
        model, objective, total = self.model, self._workload.objective, cp_model.LinearExpr.sum
        starts = total([each.start for each in self.variables.values()])
        if objective == "backward":
            model.add_min_equality(self._finish, [self._horizon, *(each.start for each in watched)])
            return [-self._finish, -starts]
        if objective == "latest":
            ends = [model.new_int_var(0, self._horizon, "") for _ in watched]
            for each, end in zip(watched, ends, strict=True):
                model.add(end == each.end).only_enforce_if(each.present)
                model.add(end == 0).only_enforce_if(~each.present)
            model.add_max_equality(self._finish, [0, *ends])
            return [-self._finish]
        for each in watched:
            model.add(each.end <= self._finish).only_enforce_if(each.present)
        if objective == "most":
            # Among schedules with equally many activities, the one that ends first is best.
            return [self._finish - (self._horizon + 1) * total([each.present for each in self.variables.values()])]
        aims: list[cp_model.LinearExprT] = [self._score(), self._finish] if objective == "cheapest" else [self._finish]
        # Without longest waits, needless waiting is taken out afterwards, which is quicker.
        return [*aims, starts] if self._workload.waits else aims

    def _score(self) -> cp_model.LinearExprT:
        activities = self._workload.activities
        terms = [
            (taken, activities[v.name].modes[i].cost) for v in self.variables.values() for i, taken in v.modes.items()
        ]
        for target in self._workload.targets:
            lateness = self.model.new_int_var(0, self._horizon, "")
            for name in target.activities:
                self.model.add(lateness >= self.variables[name].end - target.due)
            terms.append((lateness, target.rate * self._workload.tick))
        self._unit = Fraction(1, lcm(*(weight.denominator for _, weight in terms)))
        return cp_model.LinearExpr.weighted_sum([each for each, _ in terms], [int(w / self._unit) for _, w in terms])


def _horizon(workload: Workload, at_least: int) -> int:
    """After the last window's edge nothing changes, so doing everything in turn from there takes long enough."""
    activities, route = workload.activities.values(), workload.route
    spans = [mode.windows.spans for each in activities for mode in each.modes]
    spans += [*(each.starts or [] for each in activities), route.windows if route else []]
    edges = [edge for each in spans for edge in (each[-1] if each else ()) if edge < NEVER - 1]
    gaps = [
        *(route.distances.values() if route else ()),
        *(g for c in workload.changeovers.values() for g in c.gaps.values()),
    ]
    lengths = [max((mode.length for mode in each.modes), default=0) for each in activities]
    return max([at_least, *edges]) + sum(lengths) + (len(lengths) + 1) * max(gaps, default=0)
