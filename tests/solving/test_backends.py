from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

import pytest

from llmp.errors import InputError, UnavailableError
from llmp.pddl.validator import validate
from llmp.solving import catalogue
from llmp.solving.solver import solve
from tests.solving.tasks import ROADS, TANK, TOLLS, errand, needing, only, switches, task


@pytest.mark.parametrize(
    "backend", needing("fast-downward", "fast-downward-opt", "symk", "enhsp", "pyperplan", "exhaustive")
)
def test_each_backend_finds_and_proves_the_best_plan(backend):
    domain, problem = errand()
    outcome = solve(domain, problem, backend=backend, quality="optimal")
    assert (outcome.status, outcome.cost, outcome.optimal, outcome.backend) == ("solved", 5, True, backend)
    assert validate(domain, problem, outcome.steps).valid


@pytest.mark.parametrize("backend", needing("fast-downward", "symk", "enhsp", "pyperplan"))
def test_each_backend_has_a_quick_search(backend):
    outcome = solve(*errand(), backend=backend, quality="fast")
    assert (outcome.status, outcome.backend) == ("solved", backend)


@pytest.mark.parametrize("backend", needing("fast-downward", "symk", "enhsp", "pyperplan"))
def test_each_backend_proves_that_there_is_no_plan(backend):
    assert solve(*switches(5), backend=backend, quality="optimal").status == "unsolvable"


def test_the_default_proves_a_small_plan_best():
    outcome = solve(*errand())
    assert (len(outcome.steps), outcome.optimal) == (5, True)


def test_a_goal_that_holds_needs_no_steps():
    outcome = solve(*errand(goal="(lies pen hall)"))
    assert (outcome.status, outcome.steps, outcome.optimal) == ("solved", (), True)


def test_running_out_of_time_is_not_a_proof():
    outcome = solve(*switches(41), backend="fast-downward", timeout=0.5)
    assert outcome.status == "gave_up"
    assert "within 0.5 s" in outcome.message


def test_fractional_costs_in_any_function_are_minimised():
    outcome = solve(*task(ROADS, "a b c", TOLLS, "(at c)", "(:metric minimize (spent))"), quality="optimal")
    assert (len(outcome.steps), outcome.cost, outcome.backend) == (2, Fraction(3, 4), "fast-downward")


def test_without_a_metric_the_shortest_plan_is_best():
    assert len(solve(*task(ROADS, "a b c", TOLLS, "(at c)"), quality="optimal").steps) == 1


@pytest.mark.parametrize("metric", ["", "(:metric minimize (spent))"])
def test_an_action_whose_cost_is_undefined_is_not_used(metric):
    outcome = solve(*task(ROADS, "a b c", TOLLS.replace("(= (toll a c) 0.8)", ""), "(at c)", metric))
    assert (len(outcome.steps), outcome.optimal) == (2, True)


def test_a_metric_that_no_planner_optimises_is_never_called_optimal(monkeypatch):
    only(monkeypatch, "fast-downward")
    outcome = solve(*task(ROADS, "a b c", TOLLS, "(at c)", "(:metric maximize (spent))"))
    assert (outcome.status, outcome.optimal) == ("solved", False)


@pytest.mark.parametrize("backend", needing("enhsp"))
def test_a_plan_with_numbers_is_proven_best(backend):
    for named in (backend, None):
        outcome = solve(*task(TANK, "", "(= (level) 0)", "(= (level) 5)"), backend=named)
        assert (len(outcome.steps), outcome.optimal) == (3, True)


def test_a_planners_false_claim_of_no_plan_is_not_passed_on():
    domain = """(define (domain bell) (:requirements :numeric-fluents) (:predicates (ready ?x)) (:functions (rung))
      (:action ring :parameters (?x ?y) :precondition (and (ready ?x) (< (rung) 5))
        :effect (and (not (ready ?x)) (ready ?y) (increase (rung) 1))))"""
    outcome = solve(*task(domain, "a", "(ready a) (= (rung) 0)", "(= (rung) 2) (ready a)"), quality="fast")
    assert (outcome.status, len(outcome.steps)) == ("solved", 2)


def test_exhaustive_search_minimises_costs_and_exhausts_numbers():
    outcome = solve(*task(ROADS, "a b c", TOLLS, "(at c)", "(:metric minimize (spent))"), backend="exhaustive")
    assert (outcome.cost, outcome.optimal) == (Fraction(3, 4), True)
    assert solve(*task(TANK, "", "(= (level) 0)", "(= (level) 13)"), backend="exhaustive").status == "unsolvable"


def test_conditional_effects_are_solved_optimally():
    domain = """(define (domain lamps) (:requirements :adl) (:predicates (wired ?l) (lit ?l))
      (:action wire :parameters (?l) :effect (wired ?l))
      (:action switch :effect (forall (?l) (when (wired ?l) (lit ?l)))))"""
    outcome = solve(*task(domain, "a b", "", "(forall (?l) (lit ?l))"), backend="fast-downward-opt")
    assert (len(outcome.steps), outcome.optimal) == (3, True)


@pytest.mark.parametrize("backend", needing("fast-downward", "pyperplan"))
def test_union_types_and_shared_or_foreign_names(backend):
    domain = """(define (domain pets) (:requirements :typing) (:types cat dog stone)
      (:predicates (feed ?x) (near ?x ?x))
      (:action feed :parameters (?x - (either cat dog)) :precondition (near ?x ?x) :effect (feed ?x)))"""
    objects, init = "cat - cat zoë - dog stone - stone", "(near cat cat) (near zoë zoë) (near stone stone)"
    outcome = solve(*task(domain, objects, init, "(feed cat) (feed zoë)"), backend=backend, quality="fast")
    assert sorted(step.args for step in outcome.steps) == [("cat",), ("zoë",)]
    assert solve(*task(domain, objects, init, "(feed stone)"), backend=backend, quality="fast").status == "unsolvable"


@pytest.mark.parametrize("backend", needing("pyperplan"))
def test_pyperplan_stands_in_where_nothing_else_installs(backend, monkeypatch):
    only(monkeypatch, backend)
    outcome = solve(*errand())
    assert (outcome.backend, len(outcome.steps), outcome.optimal) == (backend, 5, True)
    with pytest.raises(UnavailableError, match=r"numeric-fluents.*pip install up-enhsp"):
        solve(*task(TANK, "", "(= (level) 0)", "(= (level) 5)"))
    with pytest.raises(UnavailableError, match="pip install 'up-symk"):
        solve(*errand(), backend="symk")


@pytest.mark.parametrize("backend", needing("pyperplan"))
def test_the_default_falls_back_when_a_planner_refuses(backend, monkeypatch):
    only(monkeypatch, "fast-downward", backend)
    monkeypatch.setattr("llmp.solving.planners.downward._LAMA_FIRST", "no_such_search()")
    monkeypatch.setattr("llmp.solving.planners.downward._EXPLORING", "no_such_search()")
    assert solve(*errand(), quality="fast").backend == backend
    with pytest.raises(UnavailableError, match="refused"):
        solve(*errand(), backend="fast-downward", quality="fast")


def test_an_entry_is_preferred_for_the_problems_that_it_recognises(monkeypatch):
    base = next(entry for entry in catalogue.ENTRIES if entry.name == "fast-downward-opt")
    special = replace(base, name="special", recognises=lambda domain, _: domain.name == "errands")
    monkeypatch.setattr(catalogue, "ENTRIES", (*catalogue.ENTRIES, special))
    assert solve(*errand()).backend == "special"
    assert solve(*switches(2)).backend != "special"
    with pytest.raises(UnavailableError, match="this kind of problem"):
        solve(*switches(2), backend="special")


def test_a_backend_refuses_by_feature():
    with pytest.raises(UnavailableError, match="does not support numeric-fluents; use enhsp"):
        solve(*task(TANK, "", "(= (level) 0)", "(= (level) 5)"), backend="fast-downward")


@pytest.mark.parametrize("options", [{"timeout": 0}, {"timeout": float("nan")}, {"quality": "best"}, {"backend": 3}])
def test_bad_options_are_refused(options):
    with pytest.raises(InputError):
        solve(*errand(), **options)


def two_roads(long_toll, short_toll):
    """Of 110 cheap stretches or 80 dear ones, the first way is best."""
    init = ["(at s) (= (spent) 0)"]
    for prefix, count, toll in (("a", 110, long_toll), ("b", 80, short_toll)):
        way = ["s", *(f"{prefix}{index}" for index in range(1, count)), "t"]
        init += [f"(road {a} {b}) (= (toll {a} {b}) {toll})" for a, b in pairwise(way)]
    names = " ".join(f"a{index} b{index}" for index in range(1, 110))
    return task(ROADS, f"s t {names}", " ".join(init), "(at t)", "(:metric minimize (spent))")


def test_a_cost_beyond_a_planners_integers_is_not_proven_by_it():
    problem = two_roads("5.100001", "9.999999")
    assert solve(*problem, backend="fast-downward-opt", quality="optimal").status == "gave_up"
    outcome = solve(*problem, quality="optimal")
    assert (outcome.cost, outcome.optimal) == (Fraction("561.00011"), True)
    assert solve(*two_roads("5.1", "9.9"), backend="fast-downward-opt").optimal
