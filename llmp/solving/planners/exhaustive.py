"""llmp's own search through every state. Slow, but it needs no planner, is exact, and takes any metric."""

from functools import partial
from threading import Event

from llmp.solving.protocol import Outcome
from llmp.solving.searches import Job, Search
from llmp.solving.worker import call_in_worker

# How long to go on after the first plan, where only the last state can show that none is better.
_SECONDS_TO_IMPROVE = {"fast": 0, "default": 2, "optimal": float("inf")}


def searches(job: Job) -> list[Search]:
    return [Search(partial(search, job), proves=True, after=0.1, patience=3)]


def search(job: Job, stop: Event) -> Outcome:
    from llmp.solving.planners.state_search import solve

    work = partial(solve, job.domain, job.problem, _SECONDS_TO_IMPROVE[job.limits.quality])
    return call_in_worker(job.workspace, work, stop, job.limits.memory_mb)
