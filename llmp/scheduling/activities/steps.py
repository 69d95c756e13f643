"""Bookings as the steps of a PDDL plan."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise

from llmp.pddl.model import Number, PlanStep
from llmp.pddl.tokens import simplest
from llmp.scheduling.activities.workload import Booking, Workload

# By so much a timer overlaps each of the activities that it joins, in minutes.
_OVERLAP = Fraction(1, 1000)


def plan_of(workload: Workload, bookings: Sequence[Booking]) -> tuple[PlanStep, ...]:
    if not workload.is_flexible:
        return tuple(_plain_step(workload, booking) for booking in bookings)
    steps = [
        PlanStep("work", (each.activity, each.mode.choice), workload.minutes(start), workload.minutes(end - start))
        for each in bookings
        if each.activity and each.mode.choice
        for start, end in each.mode.pieces(each.start, each.end)
    ]
    steps += [*_changeovers(workload, bookings), *_timers(workload, bookings)]
    return tuple(sorted(steps, key=lambda step: (step.start or 0, bool(step.duration))))


def _plain_step(workload: Workload, booking: Booking) -> PlanStep:
    times = workload.minutes(booking.start), workload.minutes(booking.end - booking.start)
    if booking.activity is None:
        assert workload.route and booking.trip
        return PlanStep("travel", (workload.route.traveller, *booking.trip), *times)
    if booking.mode.choice:
        return PlanStep("do-with", (booking.activity, booking.mode.choice), *times)
    return PlanStep("do", (booking.activity,), *times)


def _changeovers(workload: Workload, bookings: Sequence[Booking]) -> Iterator[PlanStep]:
    for resource, changeovers in workload.changeovers.items():
        for first, second in pairwise(sorted((b for b in bookings if resource in b.mode.needs), key=lambda b: b.start)):
            if gap := changeovers.between(first.activity, second.activity):
                setups = (changeovers.setups[each.activity or ""] for each in (first, second))
                yield PlanStep("change-over", (resource, *setups), workload.minutes(first.end), workload.minutes(gap))


def _timers(workload: Workload, bookings: Sequence[Booking]) -> Iterator[PlanStep]:
    starts = {each.activity: workload.minutes(each.start) for each in bookings}
    ends = {each.activity: workload.minutes(each.end) for each in bookings}

    def measure(timer: str, start: Number, end: Number) -> PlanStep:
        return PlanStep("measure", (timer,), simplest(start), simplest(end - start))

    for wait in workload.waits:
        yield measure(wait.timer, ends[wait.first] - _OVERLAP, starts[wait.second] + _OVERLAP)
    for target in workload.targets:
        end = max(ends[name] for name in target.activities)
        yield measure(target.timer, min(end, workload.minutes(target.due)), end + target.grace)
    if workload.lead:
        yield measure(workload.lead, 0, min(starts.values(), default=0))
