"""Small tasks as one circuit in CP-SAT, which can prove that routes are the best or that there are none."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from llmp.pddl.model import PlanStep
from llmp.scheduling.rounds.data import NO_ROAD, Fleet, Routes
from llmp.scheduling.rounds.timing import Times
from llmp.scheduling.shared.sat import cp_model
from llmp.scheduling.timetable import seconds


class Circuit:
    """The nodes are the calls, then each vehicle's start, then each one's end, which leads on to the next start.

    `objective` is the cost beyond `base_cost`.
    """

    def __init__(self, fleet: Fleet) -> None:
        self.model, self._fleet = cp_model.CpModel(), fleet
        model, calls, vehicles = self.model, fleet.calls, fleet.vehicles
        self._starts = range(len(calls), len(calls) + len(vehicles))
        self._ends = range(self._starts.stop, self._starts.stop + len(vehicles))
        self._places = [*(call.place for call in calls), *(each.start for each in vehicles)]
        horizon = self._horizon()
        self._arrives = [model.new_int_var(0, horizon, "") for _ in range(self._ends.stop)]
        self._leaves = [model.new_int_var(0, horizon, "") for _ in range(self._starts.stop)]
        self._made = [model.new_bool_var("") for _ in calls]
        self._by = [{number: model.new_bool_var("") for number in sorted(call.vehicles)} for call in calls]
        self._owner: list[cp_model.LinearExpr | int] = [
            sum(number * each for number, each in by.items()) for by in self._by
        ]
        self._owner += [*range(len(vehicles))] * 2
        self._arcs: dict[tuple[int, int], cp_model.IntVar] = {}
        self._driving: list[cp_model.LinearExpr | int] = []
        self._kept: dict[PlanStep, cp_model.IntVar] = {}
        self._add_calls()
        self._add_arcs()
        self._add_loads()
        self._add_pickups()
        self.objective = sum(self._driving) - sum(a.worth * b for a, b in zip(calls, self._made, strict=True))

    def hint(self, routes: Routes) -> None:
        taken = {
            arc
            for a, route, b in zip(self._starts, routes, self._ends, strict=True)
            for arc in pairwise([a, *route, b])
        }
        for arc, each in self._arcs.items():
            self.model.add_hint(each, arc in taken)

    def kept(self, earlier: Sequence[PlanStep]) -> cp_model.LinearExpr | int:
        """How many of these steps stay as they are."""
        model, fleet = self.model, self._fleet
        numbers = {vehicle.name: number for number, vehicle in enumerate(fleet.vehicles)}
        ways: dict[tuple[str, ...], list[tuple[cp_model.IntVar, int, cp_model.IntVar]]] = defaultdict(list)
        for node, call in enumerate(fleet.calls):
            ways["serve", call.name].append((self._made[node], node, self._arrives[node]))
        for (source, target), taken in self._arcs.items():
            if (place := self._place(target)) not in (None, self._places[source]) and not self._is_idle(source, target):
                leg = fleet.places[self._places[source]], fleet.places[place or 0]
                ways["drive", *leg].append((taken, source, self._leaves[source]))
        for step in earlier:
            options = []
            for taken, node, start in ways[step.action, *step.args[1:]]:
                options.append(is_same := model.new_bool_var(""))
                model.add_implication(is_same, taken)
                model.add(self._owner[node] == numbers[step.args[0]]).only_enforce_if(is_same)
                model.add(start == seconds(step.start or 0)).only_enforce_if(is_same)
            self._kept[step] = model.new_bool_var("")
            model.add_bool_or([~self._kept[step], *options])
        return sum(self._kept.values())

    def routes(self, solver: cp_model.CpSolver) -> Routes:
        following = dict(arc for arc, taken in self._arcs.items() if solver.value(taken))
        routes: list[list[int]] = []
        for node in self._starts:
            routes.append([])
            while (node := following[node]) not in self._ends:
                routes[-1].append(node)
        return routes

    def kept_times(self, solver: cp_model.CpSolver) -> Times:
        kept = [step for step, each in self._kept.items() if solver.value(each)]
        return {(step.action, *step.args): seconds(step.start or 0) for step in kept}

    def _horizon(self) -> int:
        return max([0, *(vehicle.shift[1] for vehicle in self._fleet.vehicles)])

    def _place(self, node: int) -> int | None:
        return self._fleet.vehicles[node - self._ends.start].end if node in self._ends else self._places[node]

    def _is_idle(self, source: int, target: int) -> bool:
        """Whether the arc stands for a vehicle that is not used."""
        is_empty = source in self._starts and target in self._ends
        return is_empty and not self._fleet.vehicles[source - self._starts.start].is_out

    def _add_calls(self) -> None:
        model = self.model
        for node, call in enumerate(self._fleet.calls):
            made, arrives = self._made[node], self._arrives[node]
            model.add(made >= call.is_required)
            model.add_exactly_one([~made, *self._by[node].values()])
            starts = cp_model.Domain.from_intervals([list(each) for each in call.starts])
            model.add_linear_expression_in_domain(arrives, starts).only_enforce_if(made)
            model.add(self._leaves[node] >= arrives + call.service).only_enforce_if(made)

    def _add_arcs(self) -> None:
        model, calls = self.model, range(len(self._fleet.calls))
        for number, vehicle in enumerate(self._fleet.vehicles):
            start, end = self._starts[number], self._ends[number]
            own = [node for node in calls if number in self._fleet.calls[node].vehicles]
            model.add(self._leaves[start] >= vehicle.shift[0])
            model.add(self._arrives[end] <= max(vehicle.shift[1], 0))
            for source, target in [(start, end), *((start, node) for node in own), *((node, end) for node in own)]:
                length = self._fleet.leg(vehicle, self._places[source], self._place(target))
                drives = self._place(target) not in (None, self._places[source])
                if source == start and target == end and not (vehicle.is_out and drives):
                    self._arcs[source, target] = model.new_bool_var("")
                elif source != start or not drives or (vehicle.may_leave and vehicle.shift[1] >= 0):
                    self._add_arc(source, target, length)
        for source, target in ((a, b) for a in calls for b in calls if a != b):
            leg = self._places[source], self._places[target]
            if (taken := self._add_arc(source, target, self._fleet.travel[leg[0]][leg[1]])) is not None:
                for number, by in self._by[source].items():
                    if leg in self._fleet.vehicles[number].blocked and leg[0] != leg[1]:
                        model.add_implication(by, ~taken)
        onward = [(end, self._starts[(number + 1) % len(self._starts)], True) for number, end in enumerate(self._ends)]
        skips = [(node, node, ~made) for node, made in enumerate(self._made)]
        model.add_circuit([*((*arc, taken) for arc, taken in self._arcs.items()), *onward, *skips])
        # A node without arcs would be no part of the circuit, and so could not fail it.
        for start in self._starts:
            model.add_exactly_one([taken for (source, _), taken in self._arcs.items() if source == start])

    def _add_arc(self, source: int, target: int, length: int) -> cp_model.IntVar | None:
        if length >= NO_ROAD:
            return None
        taken = self._arcs[source, target] = self.model.new_bool_var("")
        self.model.add(self._arrives[target] >= self._leaves[source] + length).only_enforce_if(taken)
        self.model.add(self._owner[source] == self._owner[target]).only_enforce_if(taken)
        self._driving.append(length * taken)
        return taken

    def _add_loads(self) -> None:
        """After each node: what is on board from the depot, and what has been gained since the start."""
        model, calls, vehicles = self.model, self._fleet.calls, self._fleet.vehicles
        for measure in range(len(vehicles[0].space)):
            top = sum(call.brought[measure] + abs(call.gained[measure]) for call in calls)
            brought = [model.new_int_var(0, top, "") for _ in range(self._starts.stop)]
            gained = [model.new_int_var(-top, top, "") for _ in calls] + [model.new_constant(0)] * len(vehicles)
            for (source, target), taken in self._arcs.items():
                if target not in self._ends:
                    model.add(brought[source] >= brought[target] + calls[target].brought[measure]).only_enforce_if(
                        taken
                    )
                    model.add(gained[target] >= gained[source] + calls[target].gained[measure]).only_enforce_if(taken)
            for number, vehicle in enumerate(vehicles):
                own = [(node, by[number]) for node, by in enumerate(self._by) if number in by]
                for node, by in own:
                    model.add(brought[node] + gained[node] <= min(vehicle.space[measure], 2 * top)).only_enforce_if(by)
                room = min(max(vehicle.room[measure], 0), top)
                model.add(sum(calls[node].brought[measure] * by for node, by in own) <= room)

    def _add_pickups(self) -> None:
        """Times alone cannot order calls that take none, so the calls are ranked too."""
        model, calls = self.model, self._fleet.calls
        pairs = [(call.pickup, node) for node, call in enumerate(calls) if call.pickup is not None]
        ranks = [model.new_int_var(0, len(calls), "") for _ in calls]
        for (source, target), taken in self._arcs.items() if pairs else ():
            if max(source, target) < len(calls):
                model.add(ranks[target] > ranks[source]).only_enforce_if(taken)
        for pickup, drop in pairs:
            model.add_implication(self._made[drop], self._made[pickup])
            model.add(ranks[drop] > ranks[pickup]).only_enforce_if(self._made[drop])
            model.add(self._owner[drop] == self._owner[pickup]).only_enforce_if(self._made[drop])
