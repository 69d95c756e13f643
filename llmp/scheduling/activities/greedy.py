"""Place activities one after another, each as early as it fits. This gives a first schedule, and tidies the last."""

import random
import time
from bisect import bisect_left, bisect_right, insort
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from heapq import heappop, heappush

from llmp.domain.timeline.windows import merged
from llmp.scheduling.activities.modes import NEVER, Mode, Windows
from llmp.scheduling.activities.workload import Activity, Booking, Workload


def can_pack(workload: Workload) -> bool:
    """Whether starting something earlier can never do harm."""
    return not workload.waits and workload.objective not in ("latest", "backward")


def first_schedule(
    workload: Workload, earlier: Mapping[str, Booking] | None = None, haste: Mapping[str, int] | None = None
) -> list[Booking] | None:
    """Those with the longest chain of work behind them go first. None says nothing about whether a schedule exists.

    With an `earlier` schedule, activities keep its order, and its times where they can. `haste` moves some forward.
    """
    if workload.route or not can_pack(workload) or not all(each.is_required for each in workload.activities.values()):
        return None
    packer, earlier = _Packer(workload), earlier or {}
    for name in _by_urgency(workload, earlier, haste or {}) or [""]:
        old = earlier.get(name)
        if (old and (booking := packer.earliest(name, old.mode, old.start)) and booking.start == old.start) or (
            name and (booking := packer.soonest(name, old.start if old else 0))
        ):
            packer.book(booking)
        else:
            return None
    return packer.bookings


def improved(workload: Workload, schedule: list[Booking], rounds: int, deadline: float) -> list[Booking]:
    """Try again and again, each time with more haste for whatever ended last."""
    best, haste, chance = schedule, dict.fromkeys(workload.activities, 0), random.Random(0)
    for _ in range(rounds):
        if time.monotonic() > deadline:
            break
        span = finish_of(schedule) - workload.opens
        for booking in schedule:
            if booking.activity and booking.end > workload.opens + 0.9 * span:
                haste[booking.activity] += round(chance.uniform(0, 0.02) * span)
        schedule = first_schedule(workload, haste=haste) or schedule
        best = min(best, schedule, key=finish_of)
    return best


def finish_of(schedule: Iterable[Booking]) -> int:
    return max((booking.end for booking in schedule), default=0)


def earliest_starts(workload: Workload) -> dict[str, int]:
    """When what each activity waits for could end at best."""
    ends, starts = _earliest_ends(workload), dict.fromkeys(workload.activities, 0)
    for first, second in workload.precedences:
        starts[second] = max(starts[second], ends.get(first, 0))
    return starts


def lower_bound(workload: Workload) -> int:
    """No schedule of all the activities ends before its longest chain, or before its busiest resource is through."""
    work: dict[str, list[tuple[int, Windows]]] = defaultdict(list)
    for modes in (each.modes for each in workload.activities.values()):
        for resource in modes[0].needs if modes else ():
            least = min(mode.needs.get(resource, 0) * mode.length for mode in modes)
            work[resource] += [(least * (mode is modes[0]), mode.windows) for mode in modes if least]
    ends = list(_earliest_ends(workload).values())
    for resource, uses in work.items():
        length = -(-sum(each for each, _ in uses) // max(workload.capacities[resource], 1))
        windows = Windows(merged(span for each in {each for _, each in uses} for span in each.spans))
        ends += (
            (Mode(choice=None, length=length, needs={}, windows=windows, pauses=True).earliest(0) or ())[1:]
            if uses
            else ()
        )
    return max(ends, default=0)


def _earliest_ends(workload: Workload) -> dict[str, int]:
    """Of the activities that have to be done, if nothing had to share a resource."""
    unlimited = dict.fromkeys(workload.capacities, NEVER)
    packer = _Packer(replace(workload, capacities=unlimited, changeovers={}, objective="earliest"))
    for name in _by_urgency(workload, {}, {}):
        activity = workload.activities[name]
        if activity.is_required and not activity.place and (booking := packer.soonest(name, 0)):
            packer.book(replace(booking, mode=replace(booking.mode, needs={})))
    return {each.activity: each.end for each in packer.bookings if each.activity}


def shifted_left(
    workload: Workload, bookings: Iterable[Booking], fixed: Collection[Booking] = (), since: int = 0
) -> list[Booking]:
    """The same schedule without needless waiting. Nothing starts later than it did, and what is `fixed` stays."""
    packer, ordered, staying = _Packer(workload), in_order(bookings), set(map(id, fixed))
    # Steps that take no time can tie with what they precede, so the sort alone cannot order them.
    ranks = {booking.activity: rank for rank, booking in enumerate(ordered)}
    if not can_pack(workload) or any(ranks[a] > ranks[b] for a, b in workload.precedences if a in ranks and b in ranks):
        return ordered
    for booking in ordered:
        moved = booking if id(booking) in staying else packer.earliest(booking.activity, booking.mode, since)
        # Moving one activity can put two others next to each other that need a longer changeover.
        if moved is None or moved.start > booking.start or not packer.is_clear(moved):
            return ordered
        packer.book(replace(moved, trip=booking.trip))
    return in_order(packer.bookings)


def in_smallest_rooms(workload: Workload, bookings: list[Booking], fixed: Collection[Booking] = ()) -> list[Booking]:
    """Each activity with the smallest of its choices that is free at that time."""
    for index, booking in enumerate(bookings if workload.sizes else ()):
        if booking.activity is None or any(booking is each for each in fixed):
            continue
        others = _Packer(workload)
        for other in (*bookings[:index], *bookings[index + 1 :]):
            others.book(other)
        modes = sorted(workload.activities[booking.activity].modes, key=lambda m: workload.sizes.get(m.choice or "", 0))
        options = (
            others.earliest(booking.activity, mode, booking.start) for mode in modes if mode.cost <= booking.mode.cost
        )
        bookings[index] = next((e for e in options if e and (e.start, e.end) == (booking.start, booking.end)), booking)
    return bookings


def in_order(bookings: Iterable[Booking]) -> list[Booking]:
    return sorted(bookings, key=lambda booking: (booking.start, booking.end > booking.start))


def _by_urgency(workload: Workload, earlier: Mapping[str, Booking], haste: Mapping[str, int]) -> list[str]:
    """Empty if the activities wait for each other in a circle."""
    successors: dict[str, list[str]] = {name: [] for name in workload.activities}
    waiting = dict.fromkeys(workload.activities, 0)
    for first, second in workload.precedences:
        successors[first].append(second)
        waiting[second] += 1
    due = {name: target.due for target in workload.targets for name in target.activities}
    latest: dict[str, int] = {}
    try:
        for name in TopologicalSorter(successors).static_order():
            modes = workload.activities[name].modes
            closes = max((mode.windows.ends[-1] for mode in modes if mode.windows.ends), default=0)
            ends = [closes, due.get(name, NEVER), *(latest[each] for each in successors[name])]
            latest[name] = min(ends) - min((mode.length for mode in modes), default=0) - haste.get(name, 0)
    except CycleError:
        return []
    keys = {name: (earlier[name].start if name in earlier else NEVER, latest[name], name) for name in latest}
    ready, order = sorted(keys[name] for name, count in waiting.items() if not count), []
    while ready:
        order.append(name := heappop(ready)[2])
        for each in successors[name]:
            waiting[each] -= 1
            if not waiting[each]:
                heappush(ready, keys[each])
    return order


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
        self._turns: dict[str, list[Booking]] = defaultdict(list)
        self._ends: dict[str | None, int] = {}
        self._route_end = 0
        self._predecessors: dict[str | None, list[str]] = defaultdict(list)
        for first, second in workload.precedences:
            self._predecessors[second].append(first)

    def soonest(self, name: str, since: int) -> Booking | None:
        """In the mode that ends first, or that costs least where that is the aim."""
        options = filter(None, (self.earliest(name, mode, since) for mode in self._workload.activities[name].modes))
        minds_cost = self._workload.objective == "cheapest"
        return min(options, key=lambda booking: (booking.mode.cost * minds_cost, booking.end), default=None)

    def earliest(self, name: str | None, mode: Mode, since: int) -> Booking | None:
        if any(self._workload.capacities[resource] < amount for resource, amount in mode.needs.items()):
            return None
        activity = self._workload.activities[name] if name else Activity(modes=())
        on_route = self._route_end if name is None or activity.place else 0
        start = max(since, on_route, *(self._ends.get(each, 0) for each in self._predecessors[name]))
        while found := activity.earliest(mode, start):
            if (later := self._blocked_until(booking := Booking(*found, name, mode))) is None:
                return booking
            start = later
        return None

    def is_clear(self, booking: Booking) -> bool:
        return self._blocked_until(booking) is None

    def book(self, booking: Booking) -> None:
        for resource, amount in booking.mode.needs.items():
            self._loads[resource].add(booking.start, booking.end, amount)
            if resource in self._workload.changeovers:
                insort(self._turns[resource], booking, key=lambda each: each.start)
        self._ends[booking.activity] = booking.end
        if booking.activity is None or self._workload.activities[booking.activity].place:
            self._route_end = booking.end
        self.bookings.append(booking)

    def _blocked_until(self, booking: Booking) -> int | None:
        times = []
        for resource, amount in booking.mode.needs.items():
            room = self._workload.capacities[resource] - amount
            times.append(self._loads[resource].clash(booking.start, booking.end, room))
            if changeovers := self._workload.changeovers.get(resource):
                turns = self._turns[resource]
                index = bisect_left(turns, booking.start, key=lambda each: each.start)
                for before in turns[max(index - 1, 0) : index]:
                    ready = before.end + changeovers.between(before.activity, booking.activity)
                    times += [ready] if ready > booking.start else []
                for after in turns[index : index + 1]:
                    ready = booking.end + changeovers.between(booking.activity, after.activity)
                    times += [after.end] if ready > after.start else []
        return max(filter(None, times), default=None)
