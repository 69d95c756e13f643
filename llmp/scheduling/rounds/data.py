"""A problem of the rounds model as plain values. Times are in seconds, and places are numbered."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import gcd, isqrt

from llmp.errors import UnavailableError
from llmp.language.times.units import FOREVER, HOUR, Span
from llmp.pddl.model import Problem
from llmp.scheduling.shared.contents import Contents

NO_ROAD = FOREVER
UNLIMITED = 10**13


@dataclass(frozen=True, kw_only=True)
class Vehicle:
    """Loads have one number for each measure. `space` is for all that is still to come on board or to be brought
    from the depot, and `room` for the latter alone. They differ only once it is out.
    """

    name: str
    start: int
    end: int | None
    shift: Span
    space: tuple[int, ...]
    room: tuple[int, ...]
    is_out: bool
    may_leave: bool
    blocked: frozenset[tuple[int, int]]


@dataclass(frozen=True, kw_only=True)
class Call:
    """`starts` are the ranges in which it may begin. `pickup` is the call that has to come first, on one vehicle."""

    name: str
    place: int
    service: int
    starts: tuple[Span, ...]
    brought: tuple[int, ...]
    gained: tuple[int, ...]
    vehicles: frozenset[int]
    pickup: int | None
    is_required: bool
    worth: int


@dataclass(frozen=True, kw_only=True)
class Fleet:
    """`base_cost` is the cost if nothing more is done."""

    places: Sequence[str]
    travel: Sequence[Sequence[int]]
    vehicles: Sequence[Vehicle]
    calls: Sequence[Call]
    base_cost: int

    def leg(self, vehicle: Vehicle, source: int, target: int | None) -> int:
        if target is None or source == target:
            return 0
        return NO_ROAD if (source, target) in vehicle.blocked else self.travel[source][target]


Routes = Sequence[Sequence[int]]
"""The calls of each vehicle, in order."""


def read_fleet(problem: Problem) -> Fleet:
    contents = Contents(problem)
    names = contents.named("vehicle")
    goals = contents.goals(("made", "parked"), ("on-duty", "open"), [("parked", name) for name in names])
    places = {name: number for number, name in enumerate(contents.named("place"))}
    pending = {name: number for number, (name,) in enumerate(contents.facts("pending"))}
    sites, pickups = contents.grouped("site"), contents.grouped("follows")
    loads = _Loads(contents, list(pending))
    if any(len(sites[name]) != 1 or len(pickups[name]) > 1 for name in pending):
        raise UnavailableError("it needs one site for each call, and at most one pickup")
    if any(goal[0] == "made" and goal[1] not in pending and goal not in problem.facts for goal in goals):
        raise UnavailableError("it needs each call to be pending or made")

    def call(name: str) -> Call:
        service, pickup = contents.seconds("service", name), next(iter(pickups[name]), "")
        return Call(
            name=name,
            place=places[sites[name][0]],
            service=service,
            starts=tuple((a, b - service) for a, b in contents.windows("open", name) if b - a >= service),
            brought=loads.of("brought", name),
            gained=loads.of("gained", name),
            vehicles=frozenset(
                number
                for number, vehicle in enumerate(names)
                if not contents.holds("barred", vehicle, name) and contents.windows("on-duty", vehicle)
                if not pickup or pickup in pending or contents.holds("made-by", pickup, vehicle)
            ),
            pickup=pending.get(pickup),
            is_required=("made", name) in goals and not contents.holds("made", name),
            worth=contents.seconds("worth", name),
        )

    return Fleet(
        places=list(places),
        travel=_travel(contents, list(places)),
        vehicles=[_vehicle(contents, name, places, loads) for name in names],
        calls=[call(name) for name in pending],
        base_cost=round(problem.values.get(("total-cost",), 0) * 60),
    )


class _Loads:
    """Each measure is counted in the largest unit that keeps the calls' amounts whole."""

    def __init__(self, contents: Contents, calls: Sequence[str]) -> None:
        self._contents = contents
        limited = {measure for _, measure in contents.facts("limited")}
        self.units = {
            measure: gcd(*(contents.whole(key, call, measure) for key in ("brought", "gained") for call in calls)) or 1
            for measure in sorted(limited)
        }

    def of(self, key: str, call: str) -> tuple[int, ...]:
        return tuple(self._contents.whole(key, call, measure) // unit for measure, unit in self.units.items())

    def left(self, vehicle: str, key: str) -> tuple[int, ...]:
        """The capacity, less the value of `key`."""
        whole = self._contents.whole
        return tuple(
            (whole("capacity", vehicle, measure) - whole(key, vehicle, measure)) // unit
            if self._contents.holds("limited", vehicle, measure)
            else UNLIMITED
            for measure, unit in self.units.items()
        )


def _vehicle(contents: Contents, name: str, places: dict[str, int], loads: _Loads) -> Vehicle:
    starts, ends = contents.grouped("standing")[name], contents.grouped("ends-at")[name]
    shifts = contents.windows("on-duty", name)
    if len(starts) != 1 or len(ends) > 1 or len(shifts) > 1 or not contents.holds("idle", name):
        raise UnavailableError(f"it needs {name} to be idle in one place, with one shift and at most one end")
    return Vehicle(
        name=name,
        start=places[starts[0]],
        end=places[ends[0]] if ends else None,
        shift=shifts[0] if shifts else (0, -1),
        space=loads.left(name, "held"),
        room=loads.left(name, "peak"),
        is_out=contents.holds("out", name),
        may_leave=contents.holds("may-leave", name),
        blocked=frozenset((places[a], places[b]) for each, a, b in contents.facts("blocked") if each == name),
    )


def _travel(contents: Contents, places: Sequence[str]) -> list[list[int]]:
    """Straight lines are rounded up to the second."""
    values, speed = contents.problem.values, contents.whole("speed")
    if speed <= 0 or any(
        value < 0 for key, value in values.items() if key[0] in ("travel", "service", "worth", "brought")
    ):
        raise UnavailableError("it needs a speed above 0, and no time or load below 0")
    points = {name: [contents.whole(axis, name) * HOUR for axis in "xyz"] for (name,) in contents.facts("mapped")}
    listed = set(contents.facts("listed"))

    def seconds(source: str, target: str) -> int:
        if source == target:
            return 0
        if source not in points or target not in points or (source, target) in listed:
            return contents.seconds("travel", source, target) if ("travel", source, target) in values else NO_ROAD
        (x, y, z), (a, b, c) = points[source], points[target]
        square = (x - a) ** 2 + (y - b) ** 2 + (z - c) ** 2
        return min(isqrt(square - 1) // speed + 1, NO_ROAD) if square else 0

    return [[seconds(source, target) for target in places] for source in places]
