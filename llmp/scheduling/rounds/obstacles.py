"""Reasons for there being no routes that need no search, and so hold at any size."""

from collections.abc import Callable
from math import inf

from llmp.scheduling.rounds.data import Call, Fleet

Obstacle = tuple[str, str]
"""A sentence, and the name of the call that takes the place of `{}` in it."""


def first_obstacle(fleet: Fleet) -> Obstacle | None:
    required = [call for call in fleet.calls if call.is_required]
    soonest = {
        start: _shortest(fleet, start, lambda a, b: fleet.travel[a][b]) for start in {v.start for v in fleet.vehicles}
    }
    homeward = {
        end: _shortest(fleet, end, lambda a, b: fleet.travel[b][a])
        for end in {vehicle.end for vehicle in fleet.vehicles}
        if end is not None
    }

    def is_in_time(call: Call, number: int) -> bool:
        vehicle = fleet.vehicles[number]
        arrives = vehicle.shift[0] + soonest[vehicle.start][call.place]
        leaves = vehicle.shift[1] - (0 if vehicle.end is None else homeward[vehicle.end][call.place])
        return any(max(first, arrives) <= min(last, leaves - call.service) for first, last in call.starts)

    for call in required:
        able = [
            number
            for number in call.vehicles
            if all(
                amount <= max(room, 0) for amount, room in zip(call.brought, fleet.vehicles[number].room, strict=True)
            )
        ]
        if not call.starts:
            return "There is no opening that is long enough to {}.", call.name
        if not call.vehicles:
            return "No vehicle is both in use and able to {}.", call.name
        if not able:
            return "No vehicle is both free and large enough to {}.", call.name
        if not any(is_in_time(call, number) for number in able):
            return "No vehicle can {} in time and still end its round within its hours.", call.name
    for measure in range(len(required[0].brought) if required else 0):
        if sum(call.brought[measure] for call in required) > sum(max(v.room[measure], 0) for v in fleet.vehicles):
            return "The deliveries add up to more than all the vehicles can carry in one round each.", ""
    return None


def _shortest(fleet: Fleet, origin: int, leg: Callable[[int, int], int]) -> list[float]:
    """Dijkstra's algorithm. In a table, the way through another stop may be the shorter."""
    times = [inf] * len(fleet.places)
    times[origin], waiting = 0, set(range(len(fleet.places)))
    while waiting:
        waiting.remove(place := min(waiting, key=times.__getitem__))
        for other in waiting:
            times[other] = min(times[other], times[place] + leg(place, other))
    return times
