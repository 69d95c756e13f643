"""The `cpsat` backend."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from threading import Event, Thread
from typing import Literal

from llmp.domain.library import SHIPPED
from llmp.errors import UnavailableError
from llmp.files import read_text
from llmp.pddl.model import Domain, PlanStep
from llmp.pddl.reader import read_domain
from llmp.solving.protocol import Limits, Outcome
from llmp.solving.race import PROOF_SECONDS, available_cores
from llmp.solving.scheduling.packing import first_schedule, in_order, lower_bound, shifted_left
from llmp.solving.scheduling.shop import Booking, Shop, read_shop
from llmp.solving.searches import Job, Search

# The default quality goes on while schedules keep getting better, but no longer than this after the first.
_IMPROVING_SECONDS = 12
# Up to this many activities, one worker proves sooner than several, and always gives the same timetable.
_SMALL = 100
# Tidying the schedule and handing it over must fit in the time too.
_SPARE_SHARE = 0.05


@dataclass(frozen=True)
class Answer:
    """`bound` is in ticks, or a number of activities."""

    status: Literal["optimal", "feasible", "infeasible", "unknown"]
    bookings: Sequence[Booking] = ()
    bound: int | None = None


def searches(job: Job) -> list[Search]:
    return [Search(partial(_search, job), proves=True)]


def is_standard(domain: Domain) -> bool:
    """Whether this is the shipped model. A proof about that one says nothing about a changed copy."""
    return domain == _standard_domain()


def schedule(shop: Shop, limits: Limits, watched: Sequence[str] = ()) -> Answer:
    """The best schedule within the limits. With `watched`, only the finish of those activities counts."""
    deadline = time.monotonic() + limits.seconds * (1 - _SPARE_SHARE)
    first = None if watched else first_schedule(shop)
    if first is None:
        answer = _optimise(shop, limits, deadline, None, watched)
    else:
        bound = lower_bound(shop, first)
        is_best = all(booking.start + booking.length <= bound for booking in first)
        answer = Answer("optimal" if is_best else "feasible", first, bound)
        if not is_best and limits.quality != "fast" and (better := _optimise(shop, limits, deadline, first)).bookings:
            answer = replace(better, bound=max(bound, better.bound or 0))
    tidy = in_order(answer.bookings) if shop.objective == "latest" else shifted_left(shop, answer.bookings)
    return Answer(answer.status, tidy, answer.bound)


def _search(job: Job, stop: Event) -> Outcome:
    if not is_standard(job.domain):
        raise UnavailableError("it takes only the unchanged domain llmp-scheduling")
    shop = read_shop(job.problem)
    answer = schedule(shop, Limits(seconds=job.seconds_left, quality=job.limits.quality, stop=stop))
    if answer.status == "infeasible":
        return Outcome(status="unsolvable")
    if answer.status == "unknown":
        return Outcome(status="gave_up", message="it found no schedule in time")
    bound = answer.bound if answer.bound is None or shop.objective == "most" else shop.minutes(answer.bound)
    steps = tuple(_step(shop, booking) for booking in answer.bookings)
    return Outcome(status="solved", steps=steps, optimal=answer.status == "optimal", bound=bound)


def _optimise(
    shop: Shop, limits: Limits, deadline: float, first: Sequence[Booking] | None, watched: Sequence[str] = ()
) -> Answer:
    from ortools.sat.python import cp_model

    from llmp.solving.scheduling.encoding import Encoding

    encoding = Encoding(shop, first, watched)
    found_at = [time.monotonic()] if first is not None else []

    class Listener(cp_model.CpSolverSolutionCallback):
        def on_solution_callback(self) -> None:
            found_at.append(time.monotonic())

    solver = cp_model.CpSolver()
    solver.parameters.max_time_in_seconds = max(deadline - time.monotonic(), 0.01)
    solver.parameters.num_workers = 1 if len(shop.activities) <= _SMALL else min(max(available_cores(), 2), 8)
    solver.parameters.stop_after_first_solution = limits.quality == "fast"
    # Its own handler would swallow the user's Ctrl-C.
    solver.parameters.catch_sigint_signal = False
    if not shop.route:
        solver.parameters.linearization_level = 0
    finished = Event()

    def watch() -> None:
        while not finished.wait(0.05):
            waits = limits.quality == "default" and found_at
            enough = waits and time.monotonic() > min(found_at[-1] + PROOF_SECONDS, found_at[0] + _IMPROVING_SECONDS)
            if enough or limits.stop.is_set():
                solver.stop_search()

    Thread(target=watch, daemon=True).start()
    try:
        status = solver.solve(encoding.model, Listener())
    finally:
        finished.set()
    if status == cp_model.MODEL_INVALID:
        raise UnavailableError(f"it cannot hold this problem: {encoding.model.validate()}")
    if status not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        return Answer("infeasible" if status == cp_model.INFEASIBLE else "unknown")
    bookings, bound = encoding.bookings(solver), encoding.bound(solver)
    # The tie-break need not be proven.
    has_most = shop.objective == "most" and sum(each.activity is not None for each in bookings) == bound
    return Answer("optimal" if status == cp_model.OPTIMAL or has_most else "feasible", bookings, bound)


def _step(shop: Shop, booking: Booking) -> PlanStep:
    times = shop.minutes(booking.start), shop.minutes(booking.length)
    if booking.activity is None:
        assert shop.route and booking.trip
        return PlanStep("travel", (shop.route.traveller, *booking.trip), *times)
    if booking.choice:
        return PlanStep("do-with", (booking.activity, booking.choice), *times)
    return PlanStep("do", (booking.activity,), *times)


@cache
def _standard_domain() -> Domain | None:
    return read_domain(read_text(SHIPPED / "scheduling" / "domain.pddl"))[0]
