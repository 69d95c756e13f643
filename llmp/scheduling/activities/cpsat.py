"""The `cpsat` backend."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from threading import Event
from typing import TYPE_CHECKING

from llmp.domain.timeline.openings import MAX_DAYS
from llmp.pddl.model import Domain, Number, Problem
from llmp.scheduling.activities.greedy import (
    finish_of,
    first_schedule,
    improved,
    in_smallest_rooms,
    lower_bound,
    shifted_left,
)
from llmp.scheduling.activities.problems import FLEXIBLE, days_run_out, read_workload
from llmp.scheduling.activities.steps import plan_of
from llmp.scheduling.activities.workload import Booking, Workload
from llmp.scheduling.shared.cpsat import Patience, Status, run
from llmp.scheduling.shared.shipped import require_shipped
from llmp.solving.protocol import Limits, Outcome
from llmp.solving.race import available_cores
from llmp.solving.searches import Job, Search

if TYPE_CHECKING:
    from llmp.scheduling.activities.encoding import Encoding

# Up to this many activities, one worker proves sooner than several, and always gives the same timetable.
_SMALL = 100
# Beyond that, reordering a greedy schedule gains more in its first seconds than CP-SAT does.
_ROUNDS, _ROUNDS_SECONDS = 40, 3
# Tidying the schedule and handing it over must fit in the time too.
_SPARE_SHARE = 0.05
# For each aim that only breaks ties.
_TIE_SECONDS = 3


@dataclass(frozen=True)
class Answer:
    """`bound` is on the PDDL metric."""

    status: Status
    bookings: Sequence[Booking] = ()
    bound: Number | None = None


def searches(job: Job) -> list[Search]:
    return [Search(partial(_search, job), proves=True)]


def require_standard(domain: Domain) -> None:
    require_shipped(domain, "scheduling", "flexible.pddl" if domain.name == FLEXIBLE else "domain.pddl")


def schedule(workload: Workload, limits: Limits, watched: Sequence[str] = ()) -> Answer:
    """The best schedule within the limits. With `watched`, only the finish of those activities counts."""
    deadline = time.monotonic() + limits.seconds * (1 - _SPARE_SHARE)
    first = None if watched else first_schedule(workload)
    answer, finish = Answer("unknown"), None
    if first is not None and workload.objective == "earliest":
        bound = lower_bound(workload)
        if len(workload.activities) > _SMALL and limits.quality != "fast" and finish_of(first) > bound:
            first = improved(workload, first, _ROUNDS, time.monotonic() + min(limits.seconds / 4, _ROUNDS_SECONDS))
        finish = finish_of(first)
        answer = Answer("optimal" if finish <= bound else "feasible", first, workload.minutes(bound))
    elif first is not None and workload.objective == "cheapest":
        answer = Answer("feasible", first)
    if answer.status == "unknown" or (answer.status == "feasible" and limits.quality != "fast"):
        from llmp.scheduling.activities.encoding import Encoding

        encoding = Encoding(workload, finish, watched)
        if answer.bookings:
            encoding.hint(answer.bookings)
        better = optimise(workload, encoding, limits, deadline, has_answer=bool(answer.bookings))
        if better.bookings or answer.status == "unknown":
            answer = replace(better, bound=max(answer.bound, better.bound or 0) if answer.bound else better.bound)
    return replace(answer, bookings=in_smallest_rooms(workload, shifted_left(workload, answer.bookings)))


def optimise(workload: Workload, encoding: "Encoding", limits: Limits, deadline: float, has_answer: bool) -> Answer:
    """Each of the encoding's aims in turn. The status and the bound speak of the first."""
    model, answer = encoding.model, None
    workers = 1 if len(workload.activities) <= _SMALL else min(max(available_cores(), 2), 8)
    settings = {"num_workers": workers} | ({} if workload.route else {"linearization_level": 0})
    for aim in encoding.aims:
        model.minimize(aim)
        seconds = deadline - time.monotonic()
        limits = replace(limits, seconds=min(seconds, _TIE_SECONDS) if answer else seconds)
        status, solver = run(model, limits, Patience(), has_answer=has_answer, **settings)
        if status not in ("optimal", "feasible"):
            break
        bookings = encoding.bookings(solver)
        answer = replace(answer or Answer(status, bound=encoding.bound(solver)), bookings=bookings)
        # The tie-break need not be proven.
        if workload.objective == "most" and len(encoding.aims) == 1:
            has_most = sum(each.activity is not None for each in bookings) == answer.bound
            answer = replace(answer, status="optimal") if has_most else answer
        if limits.quality == "fast" or limits.stop.is_set():
            break
        model.add(aim <= solver.value(aim))
        model.clear_hints()  # type: ignore[no-untyped-call]
        for index, value in enumerate(solver.response_proto.solution):
            model.add_hint(model.get_int_var_from_proto_index(index), value)
    return answer or Answer(status)


def outcome_of(problem: Problem, workload: Workload, answer: Answer, limits: Limits) -> Outcome:
    if answer.status == "unknown":
        return Outcome(status="gave_up", message="it found no schedule in time")
    if answer.status != "infeasible":
        is_proven = answer.status == "optimal"
        return Outcome(status="solved", steps=plan_of(workload, answer.bookings), optimal=is_proven, bound=answer.bound)
    if days_run_out(problem) is not None:
        endless = replace(read_workload(problem, endless=True), objective="earliest")
        if schedule(endless, replace(limits, quality="fast")).status != "infeasible":
            limit = f"hours that repeat go on for at most {MAX_DAYS:,} days after the last day that the task names"
            return Outcome(status="gave_up", message=f"the work does not fit within the limit: {limit}")
    return Outcome(status="unsolvable")


def _search(job: Job, stop: Event) -> Outcome:
    require_standard(job.domain)
    workload = read_workload(job.problem)
    answer = schedule(workload, Limits(seconds=job.seconds_left, quality=job.limits.quality, stop=stop))
    return outcome_of(job.problem, workload, answer, Limits(seconds=job.seconds_left, stop=stop))
