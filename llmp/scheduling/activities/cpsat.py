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
from llmp.scheduling.activities.data import Booking, Workload, read_workload
from llmp.scheduling.activities.greedy import first_schedule, in_order, lower_bound, shifted_left
from llmp.solving.protocol import Limits, Outcome
from llmp.solving.race import PROOF_SECONDS, available_cores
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


def schedule(workload: Workload, limits: Limits, watched: Sequence[str] = ()) -> Answer:
    """The best schedule within the limits. With `watched`, only the finish of those activities counts."""
    deadline = time.monotonic() + limits.seconds * (1 - _SPARE_SHARE)
    first = None if watched else first_schedule(workload)
    if first is None:
        answer = _optimise(workload, limits, deadline, None, watched)
    else:
        bound = lower_bound(workload, first)
        is_best = all(booking.start + booking.length <= bound for booking in first)
        answer = Answer("optimal" if is_best else "feasible", first, bound)
        if (
            not is_best
            and limits.quality != "fast"
            and (better := _optimise(workload, limits, deadline, first)).bookings
        ):
            answer = replace(better, bound=max(bound, better.bound or 0))
    tidy = in_order(answer.bookings) if workload.objective == "latest" else shifted_left(workload, answer.bookings)
    return Answer(answer.status, tidy, answer.bound)


def _search(job: Job, stop: Event) -> Outcome:
    if not is_standard(job.domain):
        raise UnavailableError("it takes only the unchanged domain llmp-scheduling")
    workload = read_workload(job.problem)
    answer = schedule(workload, Limits(seconds=job.seconds_left, quality=job.limits.quality, stop=stop))
    if answer.status == "infeasible":
        return Outcome(status="unsolvable")
    if answer.status == "unknown":
        return Outcome(status="gave_up", message="it found no schedule in time")
    bound = answer.bound if answer.bound is None or workload.objective == "most" else workload.minutes(answer.bound)
    steps = tuple(_step(workload, booking) for booking in answer.bookings)
    return Outcome(status="solved", steps=steps, optimal=answer.status == "optimal", bound=bound)


def _optimise(
    workload: Workload, limits: Limits, deadline: float, first: Sequence[Booking] | None, watched: Sequence[str] = ()
) -> Answer:
    from ortools.sat.python import cp_model

    from llmp.scheduling.activities.encoding import Encoding

    encoding = Encoding(workload, first, watched)
    found_at = [time.monotonic()] if first is not None else []

    class Listener(cp_model.CpSolverSolutionCallback):
        def on_solution_callback(self) -> None:
            found_at.append(time.monotonic())

    solver = cp_model.CpSolver()
    solver.parameters.max_time_in_seconds = max(deadline - time.monotonic(), 0.01)
    solver.parameters.num_workers = 1 if len(workload.activities) <= _SMALL else min(max(available_cores(), 2), 8)
    solver.parameters.stop_after_first_solution = limits.quality == "fast"
    # Its own handler would swallow the user's Ctrl-C.
    solver.parameters.catch_sigint_signal = False
    if not workload.route:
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
    has_most = workload.objective == "most" and sum(each.activity is not None for each in bookings) == bound
    return Answer("optimal" if status == cp_model.OPTIMAL or has_most else "feasible", bookings, bound)


def _step(workload: Workload, booking: Booking) -> PlanStep:
    times = workload.minutes(booking.start), workload.minutes(booking.length)
    if booking.activity is None:
        assert workload.route and booking.trip
        return PlanStep("travel", (workload.route.traveller, *booking.trip), *times)
    if booking.choice:
        return PlanStep("do-with", (booking.activity, booking.choice), *times)
    return PlanStep("do", (booking.activity,), *times)


@cache
def _standard_domain() -> Domain | None:
    return read_domain(read_text(SHIPPED / "scheduling" / "domain.pddl"))[0]
