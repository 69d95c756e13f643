"""Timed tasks with no temporal planner: plan one step after another, then start each as early as it can."""

import time
from contextlib import suppress
from dataclasses import replace
from functools import partial
from threading import Event

from llmp.solving.protocol import Outcome, Quality
from llmp.solving.searches import Job, Search, SearchError

_SECONDS_TO_IMPROVE = 3
_SECONDS_TO_ANALYSE = 2


def searches(job: Job) -> list[Search]:
    first = Search(partial(_search, job, "fast"), patience=20)
    if job.limits.quality == "fast":
        return [first]
    return [first, Search(partial(_search, job, "default"), improves=True)]


def _search(job: Job, quality: Quality, stop: Event) -> Outcome:
    from llmp.solving.timed.sequencing import scheduled, sequential_task

    if quality == "fast" and _is_out_of_reach(job):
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


def _is_out_of_reach(job: Job) -> bool:
    """A proof that holds however steps overlap."""
    from llmp.pddl.analysis.reachability import OutOfTimeError, Reachability, changing_predicates
    from llmp.pddl.logic import conjoin, conjuncts, symbols

    changing = changing_predicates(job.domain, job.problem)
    actions = {}
    # The analysis reads only start conditions. What never changes, and must hold at the end, holds at the start too.
    for name, action in job.domain.durative_actions.items():
        later = [action.at_end, action.over_all]
        fixed = [part for each in later for part in conjuncts(each) if changing.isdisjoint(symbols(part))]
        actions[name] = replace(action, at_start=conjoin([action.at_start, *fixed]))
    with suppress(OutOfTimeError):
        domain = replace(job.domain, durative_actions=actions)
        return not Reachability(domain, job.problem, time.monotonic() + _SECONDS_TO_ANALYSE).possible(
            job.problem.goal, {}
        )
    return False
