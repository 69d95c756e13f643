"""Timed tasks with no temporal planner: plan one step after another, then start each as early as it can."""

from functools import partial
from threading import Event

from llmp.solving.protocol import Outcome, Quality
from llmp.solving.searches import Job, Search, SearchError

_SECONDS_TO_IMPROVE = 3


def searches(job: Job) -> list[Search]:
    first = Search(partial(_search, job, "fast"), patience=20)
    if job.limits.quality == "fast":
        return [first]
    return [first, Search(partial(_search, job, "default"), improves=True)]


def _search(job: Job, quality: Quality, stop: Event) -> Outcome:
    from llmp.solving.timed.reach import is_out_of_reach
    from llmp.solving.timed.sequencing import scheduled, sequential_task

    if quality == "fast" and is_out_of_reach(job.domain, job.problem):
        return Outcome(status="unsolvable")
    domain, problem = job.once("sequential", lambda: sequential_task(job.domain, job.problem))
    seconds = job.seconds_left if quality == "fast" else _SECONDS_TO_IMPROVE
    outcome = job.solve_part(domain, problem, quality, seconds, stop)
    if outcome.status == "unsolvable":
        raise SearchError("there is no plan that takes one step at a time, and it cannot try steps that must overlap")
    if outcome.status != "solved":
        raise SearchError(outcome.message)
    steps = scheduled(job.domain, job.problem, outcome.steps)
    if steps is None:
        raise SearchError("its steps cannot be given times")
    return Outcome(status="solved", steps=steps, ignores_metric=outcome.ignores_metric)
