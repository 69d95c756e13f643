"""Short routes, by PyVRP's local search. It proves nothing."""

import time
import warnings
from collections.abc import Sequence
from math import inf
from typing import Any

import numpy as np
import pyvrp
from pyvrp.exceptions import PenaltyBoundWarning

from llmp.pddl.model import PlanStep
from llmp.scheduling.rounds.data import NO_ROAD, UNLIMITED, Call, Fleet, Routes, Vehicle
from llmp.solving.protocol import Limits

# The default quality stops after this many tries a call without a gain, or this long after the first routes.
_TRIES_A_CALL = 40
_IMPROVING_SECONDS = 30
_NONE_FOUND = np.iinfo(np.int64).max


def search(fleet: Fleet, limits: Limits, earlier: Sequence[PlanStep], *, persists: bool) -> Routes | None:
    """Legs that the `earlier` steps lack count as very long. With `persists`, it uses all its time to find routes."""
    instance = _Instance(fleet, earlier)
    deadline, patience = time.monotonic() + limits.seconds, _TRIES_A_CALL * len(fleet.calls)
    best, tries, found_at = _NONE_FOUND, 0, inf

    def should_stop(best_cost: int) -> bool:
        nonlocal best, tries, found_at
        now, tries = time.monotonic(), 0 if best_cost < best else tries + 1
        best, found_at = min(best, best_cost), min(found_at, now if best_cost < _NONE_FOUND else inf)
        if limits.stop.is_set() or now > deadline:
            return True
        if best == _NONE_FOUND:
            return tries > patience and not persists
        return limits.quality == "fast" or tries > patience or now > found_at + _IMPROVING_SECONDS

    # One second late must cost more than any call is worth.
    top = 10 * max([10_000, instance.surcharge, *(call.worth for call in fleet.calls)])
    penalties = pyvrp.PenaltyParams(solutions_between_updates=50, penalty_decrease=0.5, max_penalty=top)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", PenaltyBoundWarning)
        result = pyvrp.solve(
            instance.data, should_stop, collect_stats=False, params=pyvrp.SolveParams(penalty=penalties)
        )
    return instance.routes(result.best) if result.is_feasible() else None


class _Instance:
    """A set of vehicles that some call is kept to becomes one more measure, of which the others can carry nothing."""

    def __init__(self, fleet: Fleet, earlier: Sequence[PlanStep]) -> None:
        self._fleet = fleet
        self._nowhere = len(fleet.places)
        self._fit = [number for number, each in enumerate(fleet.vehicles) if each.shift[0] <= each.shift[1]]
        # A vehicle that is out drives to its end even with no calls, which a call of its own stands for.
        self._homing = [number for number in self._fit if fleet.vehicles[number].is_out]
        sets = {call.vehicles for call in fleet.calls} | {frozenset([number]) for number in self._homing}
        self._sets = sorted(sets - {frozenset(self._fit)}, key=sorted)
        self._clients: list[pyvrp.Client] = []
        self._groups: list[pyvrp.ClientGroup] = []
        self._shipments: list[pyvrp.Shipment] = []
        self._call_of: dict[tuple[str, int], int] = {}
        self._add_calls()
        self._legs = {vehicle.name: set[tuple[str, ...]]() for vehicle in fleet.vehicles}
        for step in (step for step in earlier if step.action == "drive"):
            self._legs[step.args[0]].add(step.args[1:])
        longest = max((each for row in fleet.travel for each in row if each < NO_ROAD), default=0)
        self.surcharge = 4 * longest if earlier else 0
        self._types: dict[Any, list[int]] = {}
        for number in self._fit:
            self._types.setdefault(self._description(number), []).append(number)
        self.data = self._problem()

    def routes(self, solution: pyvrp.Solution) -> Routes:
        routes: list[list[int]] = [[] for _ in self._fleet.vehicles]
        unused = [list(numbers) for numbers in self._types.values()]
        for route in sorted(solution.routes(), key=lambda each: each.start_time()):
            keys = [(each.type.name, each.idx) for each in route]
            routes[unused[route.vehicle_type()].pop(0)] = [self._call_of[key] for key in keys if key in self._call_of]
        return routes

    def _add_calls(self) -> None:
        calls = self._fleet.calls
        pickups = {call.pickup for call in calls}
        for number, call in enumerate(calls):
            if call.pickup is not None:
                self._call_of["PICKUP", len(self._shipments)] = call.pickup
                self._call_of["DELIVERY", len(self._shipments)] = number
                self._shipments.append(self._shipment(calls[call.pickup], call))
            elif number not in pickups and call.starts and call.vehicles:
                self._add_clients(number, call)
        for number in self._homing:
            vehicle = self._fleet.vehicles[number]
            nothing = [0] * len(vehicle.space)
            tag = [*nothing, *self._tags(frozenset([number]))]
            if vehicle.end is not None:
                self._clients.append(pyvrp.Client(vehicle.end, delivery=[0] * len(tag), pickup=tag))

    def _add_clients(self, number: int, call: Call) -> None:
        """A call with several windows is a choice of one client for each."""
        group = len(self._groups) if len(call.starts) > 1 else None
        members = range(len(self._clients), len(self._clients) + len(call.starts))
        if group is not None:
            self._groups.append(pyvrp.ClientGroup(list(members), required=call.is_required))
        for member, (first, last) in zip(members, call.starts, strict=True):
            self._call_of["CLIENT", member] = number
            client = pyvrp.Client(
                call.place,
                delivery=[a - min(b, 0) for a, b in zip(call.brought, call.gained, strict=True)]
                + [0] * len(self._sets),
                pickup=[max(each, 0) for each in call.gained] + self._tags(call.vehicles),
                service_duration=call.service,
                tw_early=first,
                tw_late=last,
                prize=0 if call.is_required else call.worth,
                required=call.is_required and group is None,
                group=group,
            )
            self._clients.append(client)

    def _shipment(self, pickup: Call, drop: Call) -> pyvrp.Shipment:
        """PyVRP has one window at each end, so this takes the widest that leave the pickup first."""
        pairs = [(a, b) for a in pickup.starts for b in drop.starts]
        trip = pickup.service + self._fleet.travel[pickup.place][drop.place]
        first, second = max(
            pairs or [((0, 0), (0, 0))],
            key=lambda pair: min(pair[0][1], pair[1][1] - trip) - pair[0][0] + min(pair[1][1] - pair[1][0], 0),
        )
        amount = [max(each, 0) for each in pickup.gained] + self._tags(pickup.vehicles, drop.vehicles)
        return pyvrp.Shipment(pickup.place, drop.place, *first, pickup.service, *second, drop.service, amount)

    def _tags(self, *allowed: frozenset[int]) -> list[int]:
        return [int(each in allowed) for each in self._sets]

    def _description(self, number: int) -> tuple[Any, ...]:
        """Vehicles with the same description are of one type."""
        vehicle = self._fleet.vehicles[number]
        aboard = [call for call in self._fleet.calls if call.pickup is None and number in call.vehicles]
        unloaded = [-sum(min(call.gained[index], 0) for call in aboard) for index in range(len(vehicle.space))]
        capacity = [max(a + b, 0) for a, b in zip(vehicle.space, unloaded, strict=True)]
        capacity += [UNLIMITED * (number in each) for each in self._sets]
        is_special = self.surcharge or vehicle.blocked or not vehicle.may_leave
        return vehicle.start, vehicle.end, vehicle.shift, tuple(capacity), vehicle if is_special else None

    def _problem(self) -> pyvrp.ProblemData:
        """Location `nowhere` is no distance from anywhere. The one after it is a start that cannot be driven from."""
        nowhere, depots, profiles, types = self._nowhere, dict[int, int](), dict[Vehicle | None, int](), []
        for (start, end, shift, capacity, special), numbers in self._types.items():
            start = nowhere + 1 if special and not special.may_leave else start
            types.append(
                pyvrp.VehicleType(
                    len(numbers),
                    list(capacity),
                    start_depot=depots.setdefault(start, len(depots)),
                    end_depot=depots.setdefault(nowhere if end is None else end, len(depots)),
                    tw_early=shift[0],
                    tw_late=shift[1],
                    profile=profiles.setdefault(special, len(profiles)),
                )
            )
        durations = [self._durations(vehicle) for vehicle in profiles]
        distances = [self._distances(*pair) for pair in zip(profiles, durations, strict=True)]
        locations = [pyvrp.Location(0, 0) for _ in range(nowhere + 2)]
        ends = [pyvrp.Depot(place) for place in depots]
        return pyvrp.ProblemData(
            locations, self._clients, ends, types, distances, durations, self._groups, self._shipments
        )

    def _durations(self, vehicle: Vehicle | None) -> Any:
        nowhere = self._nowhere
        matrix = np.zeros((nowhere + 2, nowhere + 2), dtype=np.int64)
        matrix[:nowhere, :nowhere] = self._fleet.travel
        for leg in vehicle.blocked if vehicle else ():
            matrix[leg] = NO_ROAD * (leg[0] != leg[1])
        if vehicle and not vehicle.may_leave:
            matrix[nowhere + 1, :nowhere] = NO_ROAD
            matrix[nowhere + 1, vehicle.start] = 0
        return matrix

    def _distances(self, vehicle: Vehicle | None, durations: Any) -> Any:
        if not vehicle or not self.surcharge:
            return durations
        places = {name: number for number, name in enumerate(self._fleet.places)}
        is_new = 1 - np.eye(self._nowhere, dtype=np.int64)
        for source, target in self._legs[vehicle.name]:
            is_new[places[source], places[target]] = 0
        return durations + np.pad(is_new * self.surcharge, (0, 2))
