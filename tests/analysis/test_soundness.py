"""On random small tasks, the analysis never denies what brute force can do."""

import random
from itertools import combinations, product
from math import inf

import pytest

from llmp.pddl.analysis.faults import analyse
from llmp.pddl.analysis.reachability import Reachability
from llmp.solving.planners import pyperplan, state_search
from tests.solving.tasks import task

OBJECTS = ("a", "b")
ARITIES = {"p": 0, "q": 1, "r": 1, "s": 2}


def atoms(terms):
    return [(name, *chosen) for name, arity in ARITIES.items() for chosen in product(terms, repeat=arity)]


def written(facts, template="({})"):
    return " ".join(template.format(" ".join(fact)) for fact in facts)


def random_action(rng):
    """What it needs true, needs false, adds and deletes. It mostly deletes what it needs, as real actions do."""
    pool = atoms(("?x", "?y"))
    needs = rng.sample(pool, rng.randint(1, 2))
    forbids = rng.sample([atom for atom in pool if atom not in needs], rng.random() < 0.3)
    return needs, forbids, rng.sample(pool, rng.randint(1, 2)), rng.sample(needs * 4 + pool, rng.randint(1, 3))


def distances(actions, start):
    reached, queue = {start: 0}, [start]
    for state in queue:
        for action, (x, y) in product(actions, product(OBJECTS, repeat=2)):
            needs, forbids, adds, deletes = (
                {tuple({"?x": x, "?y": y}.get(term, term) for term in atom) for atom in part} for part in action
            )
            if needs <= state and not forbids & state and (after := state - deletes | adds) not in reached:
                reached[after] = reached[state] + 1
                queue.append(after)
    return reached


def random_tasks(seed):
    rng = random.Random(seed)
    actions = [random_action(rng) for _ in range(3)]
    start = frozenset(rng.sample(atoms(OBJECTS), 3))
    text = "(define (domain d) (:requirements :negative-preconditions) (:predicates (p) (q ?x) (r ?x) (s ?x ?y))"
    for index, (needs, forbids, adds, deletes) in enumerate(actions):
        text += f"""(:action a{index} :parameters (?x ?y)
          :precondition (and {written(needs)} {written(forbids, "(not ({}))")})
          :effect (and {written(adds)} {written(deletes, "(not ({}))")}))"""
    states = distances(actions, start)
    for goal in rng.sample(list(combinations(atoms(OBJECTS), 2)), 8):
        best = min((steps for state, steps in states.items() if set(goal) <= state), default=None)
        yield (*task(text + ")", " ".join(OBJECTS), written(sorted(start)), written(goal)), states, best)


def test_an_error_means_that_there_is_no_plan():
    codes = set()
    for seed in range(40):
        for domain, problem, states, best in random_tasks(seed):
            assert frozenset().union(*states) <= Reachability(domain, problem, inf).facts
            errors = {issue.code for issue in analyse(domain, problem) if issue.severity == "error"}
            assert best is None or not errors, seed
            codes |= errors
    assert codes == {"unreachable-goal", "exclusive-goals"}


def test_exhaustive_search_finds_the_shortest_plan():
    for seed in range(25):
        for domain, problem, _, best in random_tasks(seed):
            outcome = state_search.solve(domain, problem)
            assert (len(outcome.steps) if outcome.status == "solved" else None) == best, seed


def test_pyperplan_agrees_with_brute_force_on_the_grounded_task():
    pytest.importorskip("pyperplan")
    for seed in range(40):
        for domain, problem, _, best in random_tasks(seed):
            shortest, greedy = (pyperplan.solve(domain, problem, optimal) for optimal in (True, False))
            assert (len(shortest.steps) if shortest.status == "solved" else None) == best, seed
            assert greedy.status == shortest.status, seed
