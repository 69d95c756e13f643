"""Users' own domains with durative actions and timed literals."""

from dataclasses import replace
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import llmp
from llmp.errors import UnavailableError
from llmp.pddl.model import PlanStep
from llmp.pddl.states import World
from llmp.pddl.validator import validate
from llmp.solving.diagnosis import why_unsolvable
from llmp.solving.solver import solve
from llmp.solving.timed.sequencing import scheduled, sequential_task
from tests.solving.tasks import needing, only, task

VANS = """
(define (domain vans) (:requirements :typing :durative-actions :numeric-fluents :timed-initial-literals)
  (:types van town)
  (:predicates (in ?v - van ?t - town) (road ?a ?b - town) (open ?t - town) (gate ?t - town) (served ?t - town))
  (:functions (km ?a ?b - town) (speed ?v - van))
  (:durative-action drive :parameters (?v - van ?a ?b - town) :duration (= ?duration (/ (km ?a ?b) (speed ?v)))
    :condition (and (at start (in ?v ?a)) (over all (road ?a ?b)))
    :effect (and (at start (not (in ?v ?a))) (at end (in ?v ?b))))
  (:durative-action serve :parameters (?v - van ?t - town) :duration (= ?duration 2.5)
    :condition (and (over all (in ?v ?t)) (over all (open ?t)) (at start (gate ?t)))
    :effect (and (at start (not (gate ?t))) (at end (gate ?t)) (at end (served ?t)))))
"""
ROADS = {"a b": 10, "b c": 10, "a c": 50, "d e": 20, "b a": 10, "e b": 7}
MAP = " ".join(f"(road {way}) (= (km {way}) {km})" for way, km in ROADS.items())
START = f"{MAP} (in v a) (in w d) (= (speed v) 3) (= (speed w) 2) (gate b) (gate c) (gate e) (open b) (open e)"

CELLAR = """
(define (domain cellar) (:requirements :durative-actions) (:predicates (match) (light) (mended))
  (:durative-action strike :parameters () :duration (= ?duration 5.5) :condition (at start (match))
    :effect (and (at start (not (match))) (at start (light)) (at end (not (light)))))
  (:durative-action mend :parameters () :duration (= ?duration 4) :condition (over all (light))
    :effect (at end (mended))))
"""


def vans(extra="(open c)", goal="(served c) (served e)"):
    return task(VANS, "v w - van a b c d e - town", f"{START} {extra}", goal)


def test_a_default_install_takes_the_quick_road_and_runs_steps_side_by_side(monkeypatch):
    only(monkeypatch, "sequential", "fast-downward")
    outcome = solve(*vans())
    assert (outcome.backend, len(outcome.steps), outcome.optimal) == ("sequential", 5, False)
    assert outcome.makespan == Fraction("12.501")


@pytest.mark.parametrize("backend", needing("sequential", "lpg", "aries"))
def test_each_backend_waits_for_a_window(backend):
    outcome = solve(*vans("(at 40 (open c)) (at 45 (not (open c)))"), backend=backend, quality="fast")
    assert [step.start for step in outcome.steps if step.action == "serve" and step.args[1] == "c"] == [
        Fraction("40.001")
    ]


def test_a_window_that_is_missed_gives_no_plan_and_no_proof(monkeypatch):
    only(monkeypatch, "sequential", "fast-downward")
    outcome = solve(*vans("(open c) (at 3 (not (open c)))"), quality="fast")
    assert outcome.status == "gave_up"
    assert "not valid" in outcome.message


@pytest.mark.parametrize("backend", needing("aries"))
def test_steps_that_must_overlap_need_aries(backend, monkeypatch):
    cellar = task(CELLAR, "", "(match)", "(mended)")
    outcome = solve(*cellar, quality="fast")
    assert (outcome.backend, outcome.makespan) == (backend, Fraction("5.5"))
    only(monkeypatch, "sequential", "fast-downward")
    outcome = solve(*cellar)
    assert outcome.status == "gave_up"
    assert "pip install 'llmp[aries]'" in outcome.message
    with pytest.raises(UnavailableError, match=r"llmp\[lpg\]"):
        solve(*cellar, backend="lpg")


def test_a_goal_that_no_road_leads_to_is_proven_impossible():
    posed = vans("(open d) (gate d)", goal="(served d)")
    posed = posed[0], replace(posed[1], facts=posed[1].facts - {("in", "w", "d")})
    assert solve(*posed, timeout=10).status == "unsolvable"
    assert "(served d)" in why_unsolvable(*posed)[0].message()


@given(st.lists(st.integers(0, 99), max_size=12))
def test_any_sequential_plan_gets_valid_times(choices):
    domain, problem = vans(goal="")
    world = World(*sequential_task(domain, problem))
    steps = [PlanStep("drive", (van, *way.split())) for van in "vw" for way in ROADS]
    steps += [PlanStep("serve", (van, town)) for van in "vw" for town in "bce"]
    state, plan = world.initial, []
    for choice in choices:
        possible = [step for step in steps if not world.unmet_preconditions(step, state)]
        plan.append(possible[choice % len(possible)])
        state = world.apply(plan[-1], state)
    timed = scheduled(domain, problem, plan)
    verdict = validate(domain, problem, timed)
    assert verdict.valid and len(timed) == len(plan)
    assert (verdict.makespan or 0) <= sum(step.duration + Fraction(1, 1000) for step in timed)


def test_statements_in_a_timed_domain_are_run_and_replanned(tmp_path, monkeypatch):
    only(monkeypatch, "sequential", "fast-downward")
    (tmp_path / "domain.pddl").write_text(VANS)
    lines = ["start: in(v, a)", "start: speed(v) = 2", "start: open(c)", "start: gate(c)", "goal: served(c)"]
    for way in ("a b", "b c", "a c"):
        lines += [f"start: road({way.replace(' ', ', ')})", f"start: km({way.replace(' ', ', ')}) = {ROADS[way]}"]
    tools, done = llmp.Tools(), []

    @tools.action
    def drive(v, a, b):
        done.append(a + b)
        return (a, b) != ("a", "b")

    @tools.action
    def serve(v, t):
        done.append(t)

    run = llmp.run(llmp.plan("\n".join(lines), tmp_path / "domain.pddl"), tools, retries=0)
    assert (run.status, done) == ("done", ["ab", "ac", "c"])
