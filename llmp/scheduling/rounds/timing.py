"""From the order of the calls to steps with times."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from llmp.domain.timed_literals import minutes
from llmp.language.times.units import Span
from llmp.pddl.model import PlanStep
from llmp.scheduling.rounds.data import NO_ROAD, Fleet, Routes, Vehicle

Times = Mapping[tuple[str, ...], int]
"""When steps start, by their action and arguments."""

_Task = tuple[tuple[str, ...], int, Sequence[Span]]


def timed(fleet: Fleet, routes: Routes, liked: Times) -> tuple[PlanStep, ...] | None:
    """None if the routes do not fit the hours.

    Steps keep the times that are `liked` where they can. Otherwise a round ends as early as it can, and begins as late
    as that allows.
    """
    steps = []
    for vehicle, route in zip(fleet.vehicles, routes, strict=True):
        tasks = list(_tasks(fleet, vehicle, route))
        if not tasks:
            continue
        opens, closes = vehicle.shift
        is_stuck = not vehicle.may_leave and tasks[0][0][0] == "drive"
        if is_stuck or any(length >= NO_ROAD for _, length, _ in tasks) or not (latest := _latest(tasks, closes)):
            return None
        if latest[0] < opens:
            return None
        if not vehicle.is_out and not any(key in liked for key, _, _ in tasks):
            opens = _latest(tasks, _earliest(tasks, opens, latest, {})[-1] + tasks[-1][1])[0]
        for (key, length, _), start in zip(tasks, _earliest(tasks, opens, latest, liked), strict=True):
            steps.append(PlanStep(key[0], key[1:], minutes(start), minutes(length)))
    return tuple(sorted(steps, key=lambda step: step.start or 0))


def cost(fleet: Fleet, routes: Routes) -> int:
    driving = sum(
        length
        for vehicle, route in zip(fleet.vehicles, routes, strict=True)
        for key, length, _ in _tasks(fleet, vehicle, route)
        if key[0] == "drive"
    )
    return fleet.base_cost + driving - sum(fleet.calls[call].worth for route in routes for call in route)


def _tasks(fleet: Fleet, vehicle: Vehicle, route: Sequence[int]) -> Iterator[_Task]:
    calls = [fleet.calls[number] for number in route]
    places = [vehicle.start, *(call.place for call in calls)]
    places += [vehicle.end] if vehicle.end is not None and (calls or vehicle.is_out) else []
    for index, (source, target) in enumerate(pairwise(places)):
        if source != target:
            key = ("drive", vehicle.name, fleet.places[source], fleet.places[target])
            yield key, fleet.leg(vehicle, source, target), [(0, NO_ROAD)]
        for call in calls[index : index + 1]:
            yield ("serve", vehicle.name, call.name), call.service, call.starts


def _latest(tasks: Sequence[_Task], closes: int) -> list[int]:
    """The last moment at which each can start, or nothing if there is none."""
    starts = []
    for _, length, windows in reversed(tasks):
        options = [min(last, closes - length) for first, last in windows if first <= closes - length]
        if not options:
            return []
        starts.append(closes := max(options))
    return starts[::-1]


def _earliest(tasks: Sequence[_Task], ready: int, latest: Sequence[int], liked: Times) -> list[int]:
    starts = []
    for (key, length, windows), limit in zip(tasks, latest, strict=True):
        start = liked.get(key, -1)
        if not (ready <= start <= limit and any(first <= start <= last for first, last in windows)):
            start = min(max(first, ready) for first, last in windows if last >= ready)
        starts.append(start)
        ready = start + length
    return starts
