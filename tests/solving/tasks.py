"""Small tasks for the tests of solving and analysis."""

from dataclasses import replace

import pytest

from llmp.pddl.reader import read_domain, read_problem
from llmp.solving import catalogue

ERRANDS = """
(define (domain errands) (:requirements :typing :negative-preconditions)
  (:types room item)
  (:predicates (here ?r - room) (door ?a ?b - room) (locked ?r - room) (lies ?i - item ?r - room)
               (held ?i - item) (free))
  (:action walk :parameters (?a ?b - room) :precondition (and (here ?a) (door ?a ?b) (not (locked ?b)))
    :effect (and (not (here ?a)) (here ?b)))
  (:action take :parameters (?i - item ?r - room) :precondition (and (here ?r) (lies ?i ?r) (free))
    :effect (and (not (lies ?i ?r)) (not (free)) (held ?i)))
  (:action leave :parameters (?i - item ?r - room) :precondition (and (here ?r) (held ?i))
    :effect (and (lies ?i ?r) (free) (not (held ?i)))))
"""
DOORS = "(door kitchen hall) (door hall kitchen) (door hall study) (door study hall)"
START = f"(here hall) (free) (lies mug kitchen) (lies pen hall) {DOORS}"

# Each move flips two switches, so an odd number is never on. No planner sees that without trying every state.
SWITCHES = """
(define (domain switches) (:predicates (on ?s) (off ?s) (apart ?a ?b))
  (:action light :parameters (?a ?b) :precondition (and (apart ?a ?b) (off ?a) (off ?b))
    :effect (and (on ?a) (on ?b) (not (off ?a)) (not (off ?b))))
  (:action dim :parameters (?a ?b) :precondition (and (apart ?a ?b) (on ?a) (on ?b))
    :effect (and (off ?a) (off ?b) (not (on ?a)) (not (on ?b)))))
"""

ROADS = """
(define (domain roads) (:requirements :action-costs)
  (:predicates (at ?p) (road ?a ?b)) (:functions (toll ?a ?b) (spent))
  (:action drive :parameters (?a ?b) :precondition (and (at ?a) (road ?a ?b))
    :effect (and (not (at ?a)) (at ?b) (increase (spent) (toll ?a ?b)))))
"""
TOLLS = (
    "(at a) (road a b) (road b c) (road a c) (= (spent) 0) (= (toll a b) 0.25) (= (toll b c) 0.5) (= (toll a c) 0.8)"
)

TANK = """
(define (domain tank) (:requirements :numeric-fluents) (:functions (level))
  (:action fill :precondition (< (level) 10) :effect (increase (level) 3))
  (:action drain :precondition (> (level) 0) :effect (decrease (level) 1)))
"""


def task(domain_text, objects, init, goal, metric=""):
    domain, issues = read_domain(domain_text)
    assert not [issue for issue in issues if issue.severity == "error"]
    text = f"(define (problem p) (:domain {domain.name})\n(:objects {objects})\n(:init {init})\n(:goal (and {goal}))"
    problem, issues = read_problem(f"{text} {metric})", domain)
    assert not [issue for issue in issues if issue.severity == "error"]
    return domain, problem


def errand(init=START, goal="(lies mug study)", objects=""):
    """The best plan for the default goal has 5 steps."""
    return task(ERRANDS, f"kitchen hall study - room mug pen - item {objects}", init, goal)


def switches(count):
    """Unsolvable when `count` is odd, which takes for ever to prove by explicit search when it is large."""
    names = [f"s{index}" for index in range(count)]
    init = [f"(off {a})" for a in names] + [f"(apart {a} {b})" for a in names for b in names if a < b]
    return task(SWITCHES, " ".join(names), " ".join(init), " ".join(f"(on {name})" for name in names))


INSTALLED = {entry.name for entry in catalogue.ENTRIES if entry.installed}


def needing(*names):
    return [pytest.param(n, marks=pytest.mark.skipif(n not in INSTALLED, reason=f"{n} is absent")) for n in names]


def only(monkeypatch, *names):
    entries = [e if e.name in names else replace(e, package="absent_planner") for e in catalogue.ENTRIES]
    monkeypatch.setattr(catalogue, "ENTRIES", entries)
