import random
import threading
import time
from itertools import product

import pytest

import llmp
from llmp.execution.dependencies import access_of, link
from llmp.pddl.model import PlanStep
from llmp.pddl.reader import read_domain, read_problem
from llmp.pddl.states import World, bind
from tests.execution.support import Search, planned

LAMPS = """(define (domain lamps) (:requirements :adl :derived-predicates :numeric-fluents) (:types lamp)
  (:predicates (on ?l - lamp) (seen ?l - lamp) (wired ?a - lamp ?b - lamp) (lit ?l - lamp))
  (:functions (fuses ?l - lamp))
  (:derived (lit ?l - lamp) (or (seen ?l) (exists (?o - lamp) (and (wired ?o ?l) (lit ?o)))))
  (:action light :parameters (?l - lamp) :precondition (and (not (on ?l)) (< (fuses ?l) 3)) :effect (on ?l))
  (:action cut :parameters (?l - lamp) :precondition (or (on ?l) (seen ?l))
    :effect (and (not (on ?l)) (forall (?o - lamp) (when (and (wired ?l ?o) (on ?o)) (increase (fuses ?o) 1)))))
  (:action see :parameters (?l - lamp) :precondition (forall (?o - lamp) (imply (wired ?o ?l) (on ?o)))
    :effect (seen ?l))
  (:action forget :parameters (?l - lamp) :precondition (lit ?l) :effect (not (seen ?l))))"""
ROOM = """(define (problem room) (:domain lamps) (:objects a b c d - lamp)
  (:init (wired a b) (wired b c) (= (fuses a) 0) (= (fuses b) 0) (= (fuses c) 0) (= (fuses d) 0)) (:goal (on a)))"""


def test_every_order_that_keeps_to_the_dependencies_is_valid_and_ends_alike():
    domain = read_domain(LAMPS)[0]
    world, reordered = World(domain, read_problem(ROOM, domain)[0]), 0
    steps = [PlanStep(action, (lamp,)) for action, lamp in product(domain.actions, "abcd")]
    for seed in range(100):
        chance, state, plan, accesses = random.Random(seed), world.mutable(), [], []
        for number in range(12):
            plan.append(step := chance.choice([each for each in steps if not world.unmet_preconditions(each, state)]))
            action, changes = domain.actions[step.action], world.changes(step, state)
            accesses.append(
                (number, access_of([action.precondition], action.effects, bind(action, step), changes, state))
            )
            state.commit(changes)
        links, order, other = link(accesses, {}), [], world.mutable()
        while ready := [number for number in links if number not in order and set(links[number]) <= set(order)]:
            order.append(chance.choice(ready))
            assert not world.unmet_preconditions(plan[order[-1]], other), seed
            other.commit(world.changes(plan[order[-1]], other))
        assert (len(order), other.facts, other.values) == (12, state.facts, state.values), seed
        reordered += order != sorted(order)
    assert reordered > 80


@pytest.mark.parametrize("seed", range(8))
def test_a_sensor_that_looks_while_other_steps_run_does_not_confuse_them(seed):
    solution = planned("""now: robot Ann is in a1. now: robot Bob is in b1. a1 connects to a2. b1 connects to b2
    now: cup is in a1. now: pen is in b1. goal: cup is in a2. goal: pen is in b2""")
    places, lock, tools, misuses = (
        {"Ann": "a1", "Bob": "b1", "cup": "a1", "pen": "b1"},
        threading.Lock(),
        llmp.Tools(),
        [],
    )
    chances = {name: random.Random(f"{name}{seed}") for name in ("Ann", "Bob")}

    def act(robot, thing, source, target):
        chance = chances[robot]
        if chance.random() < 0.2:
            raise OSError
        with lock:
            misuses.extend([(thing, source)] * (places[thing] != source))
            places[thing] = target
        time.sleep(chance.random() / 50)

    tools.action("move")(lambda robot, source, target: act(robot, robot, source, target))
    tools.action("pick")(lambda robot, item, room: act(robot, item, room, robot))
    tools.action("drop")(lambda robot, item, room: act(robot, item, robot, room))

    @tools.sensor("robot-at", "item-at", "carrying")
    def look():
        with lock:
            for thing, place in places.items():
                yield (
                    ("carrying", place, thing)
                    if place in chances
                    else ("robot-at" if thing in chances else "item-at", thing, place)
                )

    run = llmp.run(solution, tools, parallel=2, backend=Search())
    assert run.ok and not misuses and (places["cup"], places["pen"]) == ("a2", "b2")
    assert [step.evidence for step in run.steps] == ["observed"] * 6
    assert not [event for event in run.events if event.kind == "observed"]
