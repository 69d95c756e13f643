"""Tasks about hundreds of separate things: have the other backends solve them a part at a time."""

from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from threading import Event

from llmp.pddl.logic import conjuncts
from llmp.pddl.model import Domain, PlanStep, Problem
from llmp.solving.protocol import Outcome
from llmp.solving.searches import Job, Search, SearchError

_DIRECT_LOTS = 50
_FREE_LOTS = 20
_LEAST_SECONDS = 10
# With more, no search of the whole task gets anywhere in the few seconds that it is given for a better plan.
_MOST_GOALS_TO_IMPROVE = 200


def suits(domain: Domain, problem: Problem) -> bool:
    if len(conjuncts(problem.goal)) < _FREE_LOTS:
        return False
    from llmp.solving.parts import MANY, PART, Parts

    return problem.name != PART and sum(bool(lot.goals) for lot in Parts(domain, problem).lots) >= MANY


def searches(job: Job) -> list[Search]:
    if job.limits.quality == "optimal" and not job.alone:
        return []
    is_vast = len(conjuncts(job.problem.goal)) > _MOST_GOALS_TO_IMPROVE
    return [Search(partial(_search, job), stopgap=True, conclusive=is_vast)]


def _search(job: Job, stop: Event) -> Outcome:
    from llmp.pddl.states import World
    from llmp.solving.parts import Parts

    parts, world = Parts(job.domain, job.problem), World(job.domain, job.problem)
    state, steps, left, direct = world.mutable(), list[PlanStep](), parts.lots, True
    # A part that is not quick is given up while the other backends still have time for the whole.
    seconds = max(_LEAST_SECONDS, job.limits.seconds / 4)
    # On a busy machine, racing other planners for each part only slows the one that will win.
    is_classical = "numeric-fluents" not in job.profile.features
    backend = "fast-downward" if is_classical and find_spec("up_fast_downward") else None
    while True:
        size = _DIRECT_LOTS if direct else _FREE_LOTS
        now = replace(job.problem, facts=frozenset(state.facts), values=dict(state.values))
        task = parts.task(now, left[:size], is_last=len(left) <= size, direct=direct)
        outcome = job.solve_part(*task, "fast", seconds, stop, backend)
        if outcome.status == "unsolvable" and direct:
            direct = False
            continue
        if outcome.status != "solved":
            raise SearchError("it found no plan for a part of the goal")
        for step in outcome.steps:
            if world.unmet_preconditions(step, state):
                raise SearchError("a part of the goal cannot be planned apart from the others")
            state.commit(world.changes(step, state))
        steps += outcome.steps
        if not (left := left[size:]):
            return Outcome(status="solved", steps=tuple(steps), ignores_metric=job.profile.ranking == "other")
