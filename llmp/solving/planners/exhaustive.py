"""Uniform-cost search on the validator's own semantics, in exact arithmetic. Slow, but it needs no planner."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from heapq import heappop, heappush
from math import inf
from threading import Event

from llmp.pddl.analysis.reachability import Reachability, changing_predicates, ground
from llmp.pddl.evaluation import UndefinedError
from llmp.pddl.logic import Binding
from llmp.pddl.model import Domain, Fact, Number, PlanStep, Problem
from llmp.pddl.states import State, World
from llmp.solving.protocol import Outcome
from llmp.solving.searches import Job, Search
from llmp.solving.worker import call_in_worker

_COST = ("total-cost",)

# A step, its binding, and changing facts that it needs, which are quicker to test than its precondition.
_Candidate = tuple[PlanStep, Binding, frozenset[Fact]]
_Trail = tuple[PlanStep, "_Trail"] | None


def searches(job: Job) -> list[Search]:
    return [Search(partial(search, job), proves=True, after=0.1, patience=3)]


def search(job: Job, stop: Event) -> Outcome:
    task = job.plain_task()
    outcome = call_in_worker(job.workspace, partial(solve, task.domain, task.problem), stop, job.limits.memory_mb)
    return replace(outcome, steps=task.restore(outcome.steps), optimal=task.same_ranking)


def solve(domain: Domain, problem: Problem) -> Outcome:
    """Runs in a worker, on a normalised task. With endless states and no plan, it runs until it is stopped."""
    reachable = Reachability(domain, problem, inf)
    if not reachable.possible(problem.goal, {}):
        return Outcome(status="unsolvable")
    world, candidates = World(domain, problem), list(_candidates(domain, problem, reachable))
    frontier: list[tuple[Number, int, State, _Trail]] = [(0, 0, world.initial, None)]
    expanded, pushed = set(), 0
    while frontier:
        cost, _, state, trail = heappop(frontier)
        key = (state.facts, frozenset(item for item in state.values.items() if not problem.metric or item[0] != _COST))
        if key in expanded:
            continue
        expanded.add(key)
        if world.holds(problem.goal, state):
            return Outcome(status="solved", steps=_unwind(trail))
        for step, binding, needs in candidates:
            if needs <= state.facts and world.holds(domain.actions[step.action].precondition, state, binding):
                try:
                    after = world.apply(step, state)
                except UndefinedError:
                    continue
                pushed += 1
                heappush(frontier, (after.values[_COST] if problem.metric else cost + 1, pushed, after, (step, trail)))
    return Outcome(status="unsolvable")


def _candidates(domain: Domain, problem: Problem, reachable: Reachability) -> Iterator[_Candidate]:
    stored = changing_predicates(domain, problem) - {axiom.predicate for axiom in domain.axioms}
    for rule, objects in reachable.steps:
        if rule.kind == "action":
            binding = rule.bind(objects)
            needs = frozenset(ground(atom, binding) for atom in rule.atoms if atom.predicate in stored)
            yield PlanStep(rule.name, objects), binding, needs


def _unwind(trail: _Trail) -> tuple[PlanStep, ...]:
    steps = []
    while trail:
        step, trail = trail
        steps.append(step)
    return tuple(reversed(steps))
