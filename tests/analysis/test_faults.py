import time

import pytest

from llmp.files import read_text
from llmp.pddl.analysis.faults import analyse
from llmp.pddl.reader import read_domain, read_problem
from tests.solving.tasks import DOORS, START, errand, task


def found(domain, problem):
    return [(issue.severity, issue.code) for issue in analyse(domain, problem, seconds=60)]


def test_a_sound_problem_has_no_faults():
    assert found(*errand()) == []


def test_an_unreachable_goal_is_an_error_at_its_place():
    (issue,) = analyse(*errand(START + " (locked study)"), "p.pddl", seconds=60)
    assert (issue.severity, issue.code, issue.file, issue.line) == ("error", "unreachable-goal", "p.pddl", 4)
    assert "(locked study)" in issue.message


@pytest.mark.parametrize(
    "goal", ["(lies mug hall) (lies mug study)", "(held mug) (held pen)", "(here hall) (here study)"]
)
def test_goals_that_exclude_each_other(goal):
    assert found(*errand(goal=goal)) == [("error", "exclusive-goals")]


def test_goals_are_not_called_exclusive_when_the_start_breaks_the_invariant():
    problem = errand(START + " (here study)", "(here kitchen) (here study)")
    assert found(*problem) == [("warning", "broken-invariant")]


def test_a_thing_in_two_places():
    (issue,) = analyse(*errand(START + " (lies mug hall)"), seconds=60)
    assert issue.message.startswith("(lies mug hall) and (lies mug kitchen) hold together")


def test_two_free_hands_are_no_fault():
    domain = """(define (domain hands) (:predicates (free ?h) (holds ?h ?x) (loose ?x))
      (:action grab :parameters (?h ?x) :precondition (and (free ?h) (loose ?x))
        :effect (and (holds ?h ?x) (not (free ?h)) (not (loose ?x))))
      (:action drop :parameters (?h ?x) :precondition (holds ?h ?x)
        :effect (and (not (holds ?h ?x)) (free ?h) (loose ?x))))"""
    assert found(*task(domain, "left right ball", "(free left) (free right) (loose ball)", "(holds left ball)")) == []


def test_a_thing_with_no_place_among_others_that_have_one():
    problem = errand(START + " (lies cup hall)", objects="cup key - item")
    assert found(*problem) == [("warning", "missing-fact"), ("warning", "unused-object")]


def test_an_absent_static_fact():
    problem = errand(START.replace(DOORS, "") + " (locked study)", "(held pen)")
    assert found(*problem) == [("warning", "missing-static-fact")]


def test_a_huge_grounding_is_abandoned_in_time():
    domain = """(define (domain wide) (:predicates (p ?a ?b ?c ?d ?e) (never))
      (:action go :parameters (?a ?b ?c ?d ?e) :effect (p ?a ?b ?c ?d ?e)))"""
    wide = task(domain, " ".join(f"o{index}" for index in range(100)), "", "(p o99 o99 o99 o99 o99)")
    started = time.monotonic()
    assert analyse(*wide, seconds=0.2) == []
    assert time.monotonic() - started < 5


def test_published_problems_get_no_error(data):
    paths = [*data.glob("ipc/*/problem.pddl"), *data.glob("llm-p/*/p?1.pddl")]
    assert paths
    for path in paths:
        domain, _ = read_domain(read_text(path.with_name("domain.pddl")))
        problem, _ = read_problem(read_text(path), domain)
        assert [issue for issue in analyse(domain, problem, seconds=0.1) if issue.severity == "error"] == [], path
