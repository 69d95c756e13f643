"""Place activities one after another, each as early as it fits. This gives a first schedule, and tidies the last."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter

from llmp.language.times.units import Span
from llmp.scheduling.activities.data import NEVER, Booking, Workload


def first_schedule(workload: Workload) -> list[Booking] | None:
    """Those with the longest chain of work behind them go first. None says nothing about whether a schedule exists."""
    if (
        workload.route
        or workload.objective != "earliest"
        or not all(each.is_required for each in workload.activities.values())
    ):
        return None
    successors: dict[str, list[str]] = {name: [] for name in workload.activities}
    for first, second in workload.precedences:
        successors[first].append(second)
    tails: dict[str, int] = {}
    try:
        for name in TopologicalSorter(successors).static_order():
            tails[name] = workload.activities[name].length + max((tails[each] for each in successors[name]), default=0)
    except CycleError:
        return None
    packer = _Packer(workload)
    for name in sorted(tails, key=tails.__getitem__)[::-1]:
        if not (booking := packer.earliest_with_anyone(name)):
            return None
        packer.book(booking)
    return packer.bookings


def lower_bound(workload: Workload, schedule: Sequence[Booking]) -> int:
    """No schedule ends before its longest chain, or its busiest resource. `schedule` is from `first_schedule`."""
    unlimited = _Packer(replace(workload, capacities=dict.fromkeys(workload.capacities, NEVER)))
    work: dict[str, int] = defaultdict(int)
    for booking in schedule:
        assert booking.activity
        unlimited.book(unlimited.earliest_with_anyone(booking.activity) or booking)
        for resource, amount in workload.activities[booking.activity].needs.items():
            work[resource] += amount * booking.length
    ends = [booking.start + booking.length for booking in unlimited.bookings]
    ends += [workload.opens - (-total // workload.capacities[resource]) for resource, total in work.items() if total]
    return max(ends, default=0)


def shifted_left(workload: Workload, bookings: Iterable[Booking]) -> list[Booking]:
    """The same schedule without needless waiting. Nothing starts later than it did."""
    packer, ordered = _Packer(workload), in_order(bookings)
    # Steps that take no time can tie with what they precede, so the sort alone cannot order them.
    ranks = {booking.activity: rank for rank, booking in enumerate(ordered)}
    if any(ranks[a] > ranks[b] for a, b in workload.precedences if a in ranks and b in ranks):
        return ordered
    for booking in ordered:
        packer.book(packer.earliest(booking) or booking)
    return in_order(packer.bookings)


def in_order(bookings: Iterable[Booking]) -> list[Booking]:
    return sorted(bookings, key=lambda booking: (booking.start, booking.length > 0))


class _Load:
    """How much of a resource is in use from each time until the next."""

    def __init__(self) -> None:
        self._times, self._levels = [0], [0]

    def clash(self, start: int, end: int, room: int) -> int | None:
        """The end of the last stretch in this period during which more than `room` is in use."""
        for index in range(bisect_right(self._times, end - 1) - 1, bisect_right(self._times, start) - 2, -1):
            if self._levels[index] > room:
                return self._times[index + 1]
        return None

    def add(self, start: int, end: int, amount: int) -> None:
        for index in range(self._split(start), self._split(end)):
            self._levels[index] += amount

    def _split(self, time: int) -> int:
        index = bisect_right(self._times, time) - 1
        if self._times[index] == time:
            return index
        self._times.insert(index + 1, time)
        self._levels.insert(index + 1, self._levels[index])
        return index + 1


class _Packer:
    def __init__(self, workload: Workload) -> None:
        self.bookings: list[Booking] = []
        self._workload = workload
        self._loads: dict[str, _Load] = defaultdict(_Load)
        self._ends: dict[str | None, int] = {}
        self._route_end = 0
        self._predecessors: dict[str | None, list[str]] = defaultdict(list)
        for first, second in workload.precedences:
            self._predecessors[second].append(first)

    def earliest_with_anyone(self, name: str) -> Booking | None:
        activity = self._workload.activities[name]
        choices: Sequence[str | None] = activity.choices or [None]
        options = (self.earliest(Booking(0, activity.length, name, choice)) for choice in choices)
        return min(filter(None, options), key=lambda booking: booking.start, default=None)

    def earliest(self, booking: Booking) -> Booking | None:
        windows, needs = self._demands(booking)
        rooms = {resource: self._workload.capacities[resource] - amount for resource, amount in needs.items()}
        if min(rooms.values(), default=0) < 0:
            return None
        start = max((self._ends.get(each, 0) for each in self._predecessors[booking.activity]), default=0)
        start = max(start, self._route_end if self._is_on_route(booking) else 0)
        for opening, closing in windows:
            start = max(start, opening)
            while (end := start + booking.length) <= closing:
                clashes = (self._loads[resource].clash(start, end, room) for resource, room in rooms.items())
                if (later := max(filter(None, clashes), default=None)) is None:
                    return replace(booking, start=start)
                start = later
        return None

    def book(self, booking: Booking) -> None:
        end = booking.start + booking.length
        for resource, amount in self._demands(booking)[1].items():
            self._loads[resource].add(booking.start, end, amount)
        self._ends[booking.activity] = end
        self._route_end = end if self._is_on_route(booking) else self._route_end
        self.bookings.append(booking)

    def _is_on_route(self, booking: Booking) -> bool:
        return booking.activity is None or self._workload.activities[booking.activity].place is not None

    def _demands(self, booking: Booking) -> tuple[list[Span], Mapping[str, int]]:
        if booking.activity is None:
            assert self._workload.route
            return self._workload.route.windows, {self._workload.route.traveller: 1}
        needs = self._workload.activities[booking.activity].needs
        windows = self._workload.windows_with(booking.activity, booking.choice)
        return windows, {**needs, booking.choice: 1} if booking.choice else needs
