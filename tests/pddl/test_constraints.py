"""Constraints as the validator, the compiler and replanning see them, against a plain reading of their definitions."""

import itertools
import random
from dataclasses import replace

import pytest

import llmp
from llmp.pddl import model as m
from llmp.pddl.constraints.building import at_most, at_most_of
from llmp.pddl.constraints.compiler import compile_away
from llmp.pddl.constraints.progress import remaining
from llmp.pddl.reader import read_domain, read_problem
from llmp.pddl.states import State, World
from llmp.pddl.validator import validate
from llmp.pddl.writer import write_domain, write_problem
from llmp.solving.interop import to_unified_planning

DOMAIN = """(define (domain rooms) (:types hall - room)
  (:predicates (at ?r - room) (door ?a ?b - room) (lit ?r - room) (bright))
  (:derived (bright) (exists (?r - room) (and (at ?r) (lit ?r))))
  (:action go :parameters (?a ?b - room) :precondition (and (at ?a) (door ?a ?b)) :effect (and (not (at ?a)) (at ?b)))
  (:action flip :parameters (?r - room) :precondition (at ?r)
    :effect (and (when (lit ?r) (not (lit ?r))) (when (not (lit ?r)) (lit ?r)))))"""
ROOMS = "abc"
SHAPES = [
    *("(always {})", "(sometime {})", "(at end {})", "(at-most-once {})", "(at-most-times N {})"),
    *("(sometime-before {} {})", "(sometime-after {} {})", "(within T {})", "(always-within T {} {})"),
    *("(hold-during T T {})", "(hold-after T {})", "(at-most-steps N STEP STEP)", "(always (not ATOM))"),
]


def text(constraints, goal="(and)", more=""):
    doors = " ".join(f"(door {a} {b})" for a, b in itertools.permutations(ROOMS, 2))
    return f"""(define (problem p) (:domain rooms) (:objects a b - room c - hall) (:init (at a) (lit b) {doors})
      (:goal {goal}) (:constraints {constraints}) {more})"""


def read(problem_text, domain_text=DOMAIN):
    domain, faults = read_domain(domain_text)
    problem, issues = read_problem(problem_text, domain)
    assert {issue.code for issue in faults + issues} <= {"contradiction"}
    return domain, problem


def random_rule(rng, shape):
    terms = [*ROOMS, *["?r"] * 3 * (quantified := rng.random() < 0.4)]
    fillings = {
        "STEP": lambda: rng.choice(["(go {} {})", "(flip {})"]).format(*rng.choices([*terms, "?x", "?x"], k=2)),
        "{}": lambda: rng.choice(["ATOM", "(not ATOM)", "(or ATOM (bright))", "(and ATOM (not ATOM))"]),
        "ATOM": lambda: f"({rng.choice(['at', 'lit'])} {rng.choice(terms)})",
        "N": lambda: str(rng.randrange(3)),
        "T": lambda: rng.choice(["0", "1", "1.5", "2", "3"]),
    }
    for hole, filling in fillings.items():
        while hole in shape:
            shape = shape.replace(hole, filling(), 1)
    return f"(forall (?r - {rng.choice(['room', 'hall'])}) {shape})" if quantified else shape


def courses(length):
    """Every plan of up to so many steps, with its states."""
    world = World(*read(text("")))
    found = [((), (world.initial,))]
    for steps, states in found:
        (here,) = (fact[1] for fact in states[-1].facts if fact[0] == "at")
        options = [m.PlanStep("flip", (here,)), *(m.PlanStep("go", (here, to)) for to in ROOMS if to != here)]
        found += [((*steps, s), (*states, world.apply(s, states[-1]))) for s in options if len(steps) < length]
    return found


def by_definition(rule, binding, world, steps, states):
    if isinstance(rule, m.StepLimit):
        wanted = {
            (p.predicate, *({**binding, "?x": x}.get(t, t) for t in p.terms)) for p in rule.patterns for x in ROOMS
        }
        return sum((step.action, *step.args) in wanted for step in steps) <= rule.most
    p, q = ([world.holds(rule.conditions[at], state, binding) for state in states] for at in (0, -1))
    times, (t, u) = range(len(states)), (*rule.numbers, 99, 99)[:2]
    rises = sum(p[i] and not (i and p[i - 1]) for i in times)
    return {
        "always": all(p),
        "sometime": any(p),
        "at end": p[-1],
        "at-most-once": rises <= 1,
        "at-most-times": rises <= t,
        "sometime-before": all(any(q[:i]) for i in times if p[i]),
        "sometime-after": all(any(q[i:]) for i in times if p[i]),
        "within": any(p[i] for i in times if i <= t),
        "always-within": all(any(q[j] for j in times if i <= j <= i + t) for i in times if p[i]),
    }.get(rule.operator, all(p[min(half // 2, times[-1])] for half in range(20) if t <= half / 2 < u))


@pytest.mark.parametrize("shape", SHAPES)
def test_the_validator_the_compiler_and_the_remainder_agree_with_brute_force(shape):
    rng, plans, outcomes = random.Random(shape), courses(4), set()
    for round_ in range(8):
        shapes = [shape, *rng.sample(SHAPES, 2)] if round_ == 7 else [shape]
        given = text(f"(and {' '.join(random_rule(rng, each) for each in shapes)})")
        domain, problem = read(given)
        assert read(write_problem(problem))[1] == problem
        (plain_domain, plain_problem), left_out = compile_away(domain, problem)
        compiled = read(write_problem(plain_problem), write_domain(plain_domain))
        assert not (left_out or compiled[1].constraints)
        world = World(domain, problem)
        for steps, states in rng.sample(plans[:13], 3) + rng.sample(plans, 12):
            keeps = all(
                by_definition(rule, {"?r": room}, world, steps, states)
                for rule in problem.constraints
                for room in (world.universe.members(rule.parameters[0].types) if rule.parameters else "a")
            )
            cut = rng.randrange(len(states))
            left, broken = remaining(domain, problem, states[: cut + 1], steps[:cut])
            later = replace(problem, facts=states[cut].facts, constraints=left)
            assert validate(domain, problem, steps).valid == keeps, (given, steps)
            assert validate(*compiled, steps).valid == keeps, (given, steps)
            assert (not broken and validate(domain, later, steps[cut:]).valid) == keeps, (given, steps, cut)
            outcomes.add(keeps)
    assert outcomes == {True, False}


@pytest.mark.parametrize(
    ("rule", "step", "words"),
    [
        ("(forall (?r - hall) (always (not (at ?r))))", 3, "is broken: (not (at c)) is false"),
        ("(always (lit a))", None, "at the start, (lit a) is false"),
        ("(at-most-once (at a))", 2, "(at a) is true once more"),
        ("(sometime-before (at b) (at c))", 1, "(at c) has not been true before"),
        ("(sometime-after (at c) (at b))", 3, "(at b) is not true afterwards"),
        ("(sometime (lit c))", None, "(lit c) is never true"),
        ("(within 2 (at c))", 3, "first true at time 3"),
        ("(at-most-steps 1 (go a ?to))", 3, "one too many"),
    ],
)
def test_the_step_that_breaks_a_constraint_is_named(rule, step, words):
    (issue,) = llmp.validate(DOMAIN, text(rule), "(go a b)\n(go b a)\n(go a c)").issues
    assert (issue.code, issue.step) == ("constraint", step)
    assert words in issue.message


def test_a_constraint_broken_before_a_step_fails_comes_first():
    issues = llmp.validate(DOMAIN, text("(and (sometime (lit c)) (always (at a)))"), "(go a b) (go a c)").issues
    assert [(issue.code, issue.step) for issue in issues] == [("constraint", 1), ("precondition", 2)]


def test_preferences_are_scored_once_for_each_instance_and_step():
    domain = DOMAIN.replace("(door ?a ?b))", "(door ?a ?b) (preference seeing (bright)))")
    metric = "(:metric minimize (+ (is-violated seeing) (* 10 (is-violated dark)) (* 100 (is-violated tour))))"
    tour = "(preference tour (forall (?r - room) (sometime (at ?r))))"
    problem = text(tour, "(and (at a) (forall (?r - room) (preference dark (lit ?r))))", metric)
    result = llmp.validate(domain, problem, "(go a b) (go b a)")
    assert (result.status, result.cost) == ("valid", 121)
    assert "'dark' 2 times" in result.issues[0].message
    assert llmp.validate(domain, problem, "(go a b) (go b c) (go c a) (flip a)").cost == 12
    first = read(problem, domain)
    again = read(write_problem(first[1]), write_domain(first[0]))
    assert (again[0].actions, again[1]) == (first[0].actions, first[1])
    solved = llmp.solve(domain, problem)
    assert (solved.cost, solved.optimal, solved.issues[-1].code) == (120, False, "preferences-ignored")
    with pytest.raises(llmp.UnavailableError, match="preferences"):
        llmp.solve(domain, problem, quality="optimal")


TIMED = """(define (domain rooms) (:predicates (hot) (baked) (calm))
  (:durative-action heat :duration (= ?duration 4) :effect (and (at start (hot)) (at end (not (hot)))))
  (:durative-action bake :duration (= ?duration 2) :condition (preference warm (over all (hot)))
    :effect (at end (baked))))"""


@pytest.mark.parametrize(
    ("rule", "valid"),
    [
        ("(within 5 (baked))", True),
        ("(within 4.9 (baked))", False),
        ("(hold-during 1 4.5 (hot))", True),
        ("(hold-during 0.2 4 (hot))", False),
        ("(hold-after 4.5 (not (hot)))", True),
        ("(always-within 4.5 (hot) (baked))", True),
        ("(always-within 4 (hot) (baked))", False),
    ],
)
def test_timed_constraints_use_the_plans_clock(rule, valid):
    problem = f"""(define (problem p) (:domain rooms) (:init) (:goal (baked)) (:constraints {rule})
      (:metric minimize (is-violated warm)))"""
    result = llmp.validate(TIMED, problem, "0.5: (heat) [4]\n3: (bake) [2]")
    assert (result.ok, result.cost) == (valid, 1 if valid else None)


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ("(at a)", "put a condition in (always ...)"),
        ("(allways (at a))", "did you mean 'always'?"),
        ("(within soon (at a))", "a time of 0 or more"),
        ("(sometime-before (at a))", "(sometime-before CONDITION CONDITION)"),
        ("(always (sometime (at a)))", "not inside a condition"),
        ("(at-most-steps 1 (go a))", "takes 2 arguments"),
        ("(at-most-steps 1 (run a))", "'run' is not declared"),
        ("(preference tidy (always (at a)))) (:metric minimize (is-violated tydy)", "did you mean 'tidy'?"),
    ],
)
def test_a_faulty_constraint_is_an_error(rule, words):
    (issue,) = llmp.check(DOMAIN, text(rule)).issues
    assert words in issue.message


def test_solve_keeps_the_constraints_and_blames_only_those_in_conflict():
    rules = "(sometime (lit c)) (sometime-before (at c) (at b)) (at-most-steps 0 (go b c))"
    result = llmp.solve(DOMAIN, text(f"(and {rules})", "(at a)"), quality="optimal")
    assert (result.cost, result.optimal) == (5, True)
    result = llmp.solve(DOMAIN, text("(and (sometime (lit c)) (at-most-once (lit b)) (at-most-once (at a)))", "(at a)"))
    assert result.status == "unsolvable"
    assert "keeps the constraint (sometime (lit c)) and the constraint (at-most-once (at a))" in result.explanation


def test_a_constraint_that_cannot_be_honoured_is_refused_by_name():
    with pytest.raises(llmp.UnavailableError, match=r"no backend can honour the constraint \(within 900 \(lit c\)\)"):
        llmp.solve(DOMAIN, text("(within 900 (lit c))"))
    domain, problem = read(text("(sometime (lit c))"))
    with pytest.raises(llmp.InputError, match="constraints"):
        to_unified_planning(replace(domain, axioms=()), problem)


def test_the_parts_for_counting():
    domain, problem = read(text(""))
    world = World(domain, problem)
    for most, lit in itertools.product(range(3), range(4)):
        state = State(frozenset(("lit", room) for room in ROOMS[:lit]))
        assert world.holds(at_most(most, [m.Parameter("?r", ("room",))], m.Atom("lit", ("?r",))), state) == (
            lit <= most
        )
        assert world.holds(at_most_of(most, [m.Atom("lit", (room,)) for room in ROOMS]), state) == (lit <= most)
