import time
from fractions import Fraction

import pytest

from llmp.errors import InputError
from llmp.pddl import model as m
from llmp.pddl.plans import read_plan
from llmp.pddl.reader import read_domain, read_problem
from llmp.pddl.states import World
from llmp.pddl.validator import validate

DOMAIN, FAULTS = read_domain("""
(define (domain mains)
  (:types junction crew)
  (:predicates (source ?j - junction) (pipe ?a ?b - junction) (wet ?j - junction) (dry ?j - junction)
               (at ?c - crew ?j - junction) (seen ?j - junction))
  (:functions (stock) (length ?j - junction) (total-cost))
  (:derived (wet ?j - junction) (or (source ?j) (exists (?a - junction) (and (wet ?a) (pipe ?a ?j)))))
  (:derived (dry ?j - junction) (not (wet ?j)))
  (:action lay :parameters (?a ?b - junction)
    :precondition (and (not (pipe ?a ?b)) (>= (stock) 1))
    :effect (and (pipe ?a ?b) (decrease (stock) 1) (increase (total-cost) (/ (length ?b) 2))))
  (:action cut :parameters (?a - junction)
    :effect (forall (?b - junction) (when (pipe ?a ?b) (and (not (pipe ?a ?b)) (increase (stock) 1)))))
  (:action walk :parameters (?c - crew ?a ?b - junction)
    :precondition (and (at ?c ?a) (forall (?d - crew) (imply (at ?d ?b) (= ?c ?d))))
    :effect (and (not (at ?c ?a)) (at ?c ?b)))
  (:action survey :parameters (?j - junction)
    :effect (when (source ?j) (forall (?j - junction) (seen ?j))))
  (:action recount :effect (and (assign (stock) 5) (increase (stock) 1))))
""")


def town(goal, metric=""):
    text = f"""(define (problem town) (:domain mains) (:objects well mill farm - junction red blue - crew)
      (:init (source well) (at red well) (at blue farm) (= (stock) 2) (= (length mill) 3) (= (length farm) 4))
      (:goal {goal}) {metric})"""
    problem, issues = read_problem(text, DOMAIN)
    assert FAULTS == issues == []
    return problem


def verdict(plan, goal="(and)", metric=""):
    return validate(DOMAIN, town(goal, metric), read_plan(plan)[0], "plan.txt")


def messages(plan, goal="(and)"):
    return [issue.message for issue in verdict(plan, goal).issues]


def test_cost_is_the_metric_or_else_the_length():
    plan = "(lay well mill) (lay mill farm)"
    assert verdict(plan, "(wet farm)").cost == 2
    assert verdict(plan, "(wet farm)", "(:metric minimize (total-cost))").cost == Fraction(7, 2)


def test_derived_facts_follow_the_state():
    assert verdict("(lay mill farm)", "(dry farm)").valid
    world = World(DOMAIN, town("(and)"))
    state, wet = world.mutable(), []
    for step in read_plan("(lay mill farm) (lay well mill) (cut well)")[0]:
        state.commit(world.changes(step, state))
        wet.append((world.holds(m.Atom("wet", ("farm",)), state), world.holds(m.Atom("dry", ("farm",)), state)))
    assert wet == [(False, True), (True, False), (False, True)]


def test_each_false_precondition_names_the_step_that_made_it_false():
    result = verdict("(lay well mill)\n(lay mill farm)\n\n(lay well mill)\n(fly)", "(seen well)")
    assert [(issue.step, issue.line, issue.file) for issue in result.issues] == [(3, 4, "plan.txt")] * 2
    assert "(not (pipe well mill)) is false; step 1 (lay well mill) made it false" in result.issues[0].message
    assert "(stock) is 0 since step 2 (lay mill farm)" in result.issues[1].message
    assert (result.valid, result.cost) == (False, None)


def test_only_the_unmet_goals_are_named():
    result = verdict("(walk red well mill)", "(and (at red well) (at blue farm) (forall (?j - junction) (wet ?j)))")
    assert [(issue.code, issue.step) for issue in result.issues] == [("goal", None)] * 3
    assert "(at red well) is not met at the end; step 1 (walk red well mill) made it false" in result.issues[0].message


def test_effects_that_meet():
    assert verdict("(walk red well well)", "(at red well)").valid
    assert verdict("(lay well mill) (lay well farm) (cut well)", "(= (stock) 2)").valid
    assert "changed twice" in messages("(recount)")[0]


def test_an_inner_variable_hides_an_outer_one():
    assert verdict("(survey well)", "(seen farm)").valid
    assert not verdict("(survey mill)", "(seen well)").valid


def test_an_undefined_value_is_never_taken_for_zero():
    assert "(length well) has no value" in messages("(lay mill well)")[0]
    for goal in ("(< (length well) 1)", "(not (< (length well) 1))"):
        assert "(length well) has no value" in messages("", goal)[0]


@pytest.mark.parametrize(
    ("step", "words"),
    [
        ("(wallk red well mill)", "did you mean 'walk'"),
        ("(cut)", "takes 1 argument, not 0"),
        ("(cut mil)", "did you mean 'mill'"),
        ("(cut red)", "'red' has type crew, but argument 1 of 'cut' must have type junction"),
    ],
)
def test_a_step_that_is_no_action(step, words):
    (issue,) = verdict(f"(cut well) {step}").issues
    assert issue.step == 2
    assert words in issue.message
    world = World(DOMAIN, town("(and)"))
    with pytest.raises(InputError, match=words):
        world.apply(read_plan(step)[0][0], world.initial)


def test_states_are_values():
    world = World(DOMAIN, town("(and)"))
    there, back = read_plan("(walk red well mill) (walk red mill well)")[0]
    moved = world.apply(there, world.initial)
    assert world.changes(there, world.initial) == ({("at", "red", "mill")}, {("at", "red", "well")}, {})
    assert world.unmet_preconditions(there, moved) == [m.Atom("at", ("red", "well"))]
    assert len({world.initial, moved, world.apply(back, moved)}) == 2
    assert tuple(world.universe.members(("crew",))) == ("red", "blue")


def test_reading_and_validating_grow_linearly():
    def seconds(size):
        objects = " ".join(f"j{n} - junction c{n} - crew" for n in range(size + 1))
        facts = " ".join(f"(at c{n} j{n + 1}) (pipe j{n} j{n + 1})" for n in range(size))
        text = f"(define (problem p) (:domain mains) (:objects {objects}) (:init (source j0) {facts})"
        plan = "\n".join(f"(walk c{n} j{n + 1} j{n})" for n in range(size))
        started = time.process_time()
        problem, _ = read_problem(f"{text} (:goal (wet j{size})))", DOMAIN)
        assert validate(DOMAIN, problem, read_plan(plan)[0]).valid
        return time.process_time() - started

    assert seconds(4000) < 30 * seconds(400)
