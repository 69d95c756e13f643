"""Pyperplan's searches, which run wherever Python does.

They are given a task that llmp has grounded, because Pyperplan's own reader takes neither negation nor equality.
"""

from dataclasses import replace
from functools import partial
from math import inf
from threading import Event
from typing import Any

from llmp.pddl.analysis.reachability import Reachability, changing_predicates, ground
from llmp.pddl.logic import Binding, conjuncts
from llmp.pddl.model import Atom, Domain, Fact, Formula, Not, PlanStep, Problem
from llmp.solving.protocol import Outcome
from llmp.solving.searches import Job, Search
from llmp.solving.worker import call_in_worker

# Always true. Pyperplan's heuristics mishandle an empty precondition or goal.
_TRUE = "true"


def searches(job: Job) -> list[Search]:
    greedy = Search(partial(_search, job, False), patience=20)
    optimal = Search(partial(_search, job, True), proves=True)
    if job.limits.quality == "optimal" and job.profile.ranking == "length":
        return [optimal]
    return [greedy] if job.limits.quality == "fast" or job.profile.ranking != "length" else [greedy, optimal]


def _search(job: Job, optimal: bool, stop: Event) -> Outcome:
    task = job.plain_task()
    work = partial(solve, task.domain, task.problem, optimal)
    outcome = call_in_worker(job.workspace, work, stop, job.limits.memory_mb)
    # It counts steps, and knows nothing of costs.
    is_length = job.profile.ranking == "length"
    return replace(
        outcome, steps=task.restore(outcome.steps), optimal=optimal and is_length, ignores_metric=not is_length
    )


def solve(domain: Domain, problem: Problem, optimal: bool) -> Outcome:
    """Runs in a worker. Both searches are complete, so finding nothing proves that there is no plan."""
    from pyperplan.heuristics.lm_cut import LmCutHeuristic
    from pyperplan.heuristics.relaxation import hFFHeuristic
    from pyperplan.search import astar_search, greedy_best_first_search

    reachable = Reachability(domain, problem, inf)
    if not reachable.possible(problem.goal, {}):
        return Outcome(status="unsolvable")
    task, steps = _strips_task(domain, problem, reachable)
    plan = astar_search(task, LmCutHeuristic(task)) if optimal else greedy_best_first_search(task, hFFHeuristic(task))
    if plan is None:
        return Outcome(status="unsolvable")
    return Outcome(status="solved", steps=tuple(steps[operator.name] for operator in plan))


def _strips_task(domain: Domain, problem: Problem, reachable: Reachability) -> tuple[Any, dict[str, PlanStep]]:
    """Each fact that is needed false gets an opposite, which the actions keep up to date."""
    from pyperplan.task import Operator, Task

    changing = changing_predicates(domain, problem)
    negated: set[Fact] = set()

    def literals(formula: Formula, binding: Binding) -> set[str]:
        found = {_TRUE}
        for part in conjuncts(formula):
            if isinstance(part, Atom) and part.predicate in changing:
                found.add(_name(ground(part, binding)))
            elif isinstance(part, Not) and isinstance(part.part, Atom) and part.part.predicate in changing:
                negated.add(fact := ground(part.part, binding))
                found.add(_name(("not", *fact)))
        return found

    grounded = []
    for rule, objects in reachable.steps:
        binding = rule.bind(objects)
        adds = {ground(atom, binding) for atom in rule.adds}
        deletes = {ground(atom, binding) for atom in rule.deletes} - adds
        needs = literals(domain.actions[rule.name].precondition, binding)
        grounded.append((PlanStep(rule.name, objects), needs, adds, deletes))
    goal = literals(problem.goal, {})

    def names(true: set[Fact], false: set[Fact]) -> set[str]:
        return {_name(fact) for fact in true} | {_name(("not", *fact)) for fact in false & negated}

    operators = [
        Operator(str(index), needs, names(adds, deletes), names(deletes, adds))
        for index, (_, needs, adds, deletes) in enumerate(grounded)
    ]
    start = names({fact for fact in problem.facts if fact[0] in changing}, negated - problem.facts) | {_TRUE}
    facts = start.union(goal, *(each.preconditions | each.add_effects | each.del_effects for each in operators))
    steps = {str(index): entry[0] for index, entry in enumerate(grounded)}
    return Task(problem.name, facts, frozenset(start), frozenset(goal), operators), steps


def _name(fact: Fact) -> str:
    return " ".join(fact)
