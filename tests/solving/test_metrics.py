"""Metrics other than a sum of fixed costs, and the comparison of backends."""

import json
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

import llmp
from llmp.cli.main import main
from llmp.pddl.model import PlanStep
from llmp.pddl.validator import validate
from llmp.solving.planners import state_search
from llmp.solving.solver import solve
from tests.solving.tasks import ROADS, TOLLS, needing, only, task

HAULAGE = """
(define (domain haulage) (:requirements :numeric-fluents)
  (:predicates (at ?p) (road ?a ?b) (towing)) (:functions (km ?a ?b) (weight) (fuel))
  (:action drive :parameters (?a ?b) :precondition (and (at ?a) (road ?a ?b))
    :effect (and (not (at ?a)) (at ?b) (increase (fuel) (* (km ?a ?b) (weight)))))
  (:action unhitch :precondition (towing) :effect (and (not (towing)) (assign (weight) 1))))
"""
WAYS = ("a b", "b c", "a c")
PROBLEM = f"(define (problem p) (:domain roads) (:objects a b c) (:init {TOLLS}) (:goal (at c)) (:metric {{}} (spent)))"


def haulage(lengths=(3, 4, 20), metric="minimize (fuel)"):
    roads = " ".join(f"(road {way}) (= (km {way}) {km})" for way, km in zip(WAYS, lengths, strict=True))
    return task(
        HAULAGE, "a b c", f"(at a) (towing) (= (weight) 3) (= (fuel) 0) {roads}", "(at c)", f"(:metric {metric})"
    )


def test_a_cost_that_depends_on_the_state_is_minimised():
    outcome = solve(*haulage())
    assert (outcome.cost, outcome.optimal, outcome.ignores_metric) == (7, True, False)


@pytest.mark.parametrize("backend", needing("enhsp"))
def test_enhsp_minimises_a_weighted_sum(backend):
    metric = "(:metric minimize (+ (* 100 (spent)) (total-time)))"
    assert solve(*task(ROADS, "a b c", TOLLS, "(at c)", metric), backend=backend, quality="optimal").cost == 77


@given(
    lengths=st.tuples(*[st.integers(-3, 9)] * 3),
    direction=st.sampled_from([min, max]),
    expression=st.sampled_from(
        [
            "(fuel)",
            "(+ (* 5 (total-time)) (fuel))",
            "(- (fuel) (* (weight) 4))",
            "(* (fuel) (total-time))",
            "(* (- (fuel) 9) (- (fuel) 9))",
            "(- (/ (fuel) (km a b)))",
        ]
    ),
)
def test_exhaustive_search_agrees_with_trying_every_plan(lengths, direction, expression):
    domain, problem = haulage(lengths, f"{direction.__name__}imize {expression}")
    steps = [PlanStep("unhitch"), *(PlanStep("drive", tuple(way.split())) for way in WAYS)]
    verdicts = [validate(domain, problem, plan) for length in (1, 2, 3) for plan in product(steps, repeat=length)]
    best = direction((verdict.cost for verdict in verdicts if verdict.valid), default=None)
    outcome = state_search.solve(domain, problem)
    assert validate(domain, problem, outcome.steps).cost == best
    assert outcome.optimal == (best is not None)


def test_a_metric_without_a_best_value_gets_a_plan_and_no_proof():
    endless = task(ROADS, "a b c", f"{TOLLS} (road b a) (= (toll b a) 1)", "(at c)", "(:metric maximize (spent))")
    outcome = state_search.solve(*endless, seconds_to_improve=0.02)
    assert (outcome.status, outcome.optimal) == ("solved", False)


def test_a_result_says_when_its_metric_was_ignored(monkeypatch):
    result = llmp.solve(ROADS, PROBLEM.format("maximize"))
    assert (result.cost, result.optimal, [each.code for each in result.issues if each.code == "metric-ignored"]) == (
        0.8,
        True,
        [],
    )
    only(monkeypatch, "fast-downward")
    assert llmp.solve(ROADS, PROBLEM.format("maximize")).issues[-1].code == "metric-ignored"


def test_all_backends_are_compared_on_a_problem_and_on_a_folder(tmp_path, monkeypatch, capsys):
    only(monkeypatch, "fast-downward", "exhaustive")
    (tmp_path / "domain.pddl").write_text(ROADS)
    (tmp_path / "cheap.pddl").write_text(PROBLEM.format("minimize"))
    assert main(["solve", str(tmp_path / "domain.pddl"), str(tmp_path / "cheap.pddl"), "--backend", "all"]) == 0
    rows = {row.split()[0]: row.split()[1:4] for row in capsys.readouterr().out.splitlines()}
    assert rows["backend"] == ["outcome", "cost", "proof"]
    assert rows["fast-downward"] == rows["exhaustive"] == ["solved", "0.75", "best"]
    assert rows["symk"] == ["unavailable", "-", "-"] and "lpg" not in rows

    derived = ROADS.replace("(:predicates", "(:predicates (far)").replace(
        "(:action", "(:derived (far) (exists (?p) (at ?p))) (:action"
    )
    (tmp_path / "domain.pddl").write_text(derived)
    (tmp_path / "none.pddl").write_text(
        PROBLEM.format("minimize").replace("(at a)", "(at b)").replace("(road b c)", "")
    )
    assert main(["batch", str(tmp_path), "--backend", "all", "--workers", "1", "--json"]) == 0
    coverage = json.loads(capsys.readouterr().out)["coverage"]
    assert [coverage["exhaustive"][key] for key in ("tried", "solved", "optimal", "unsolvable")] == [2, 1, 1, 1]
    assert "pyperplan" not in coverage
