"""Rotas, rounds and trips are carried out, mended when a step fails, and revised."""

from pathlib import Path

import pytest

import llmp
from tests.kinds.support import plan

TASKS = sorted(
    task
    for name in ("rota", "rounds", "trip")
    for task in Path(__file__).parents[2].glob(f"problems/{name}/*.statements")
)
ROTA = """the rota starts on Monday
the rota lasts 3 days
Early runs 06:00-14:00
Early needs 1 person
the staff are Ann, Bo, Cy"""
ROUNDS = """there are 2 vans
vehicles start at 08:00
every stop takes 10 minutes
depot is at x 0, y 0
A is at x 4, y 0
B is at x 8, y 0
A, B get 1 crate
every vehicle carries 5 crates"""
TRIP = "the trip lasts at most 9 days\nI am in Oslo on day 1\nI spend 2 days in Oslo, Riga, Bern\nI start from Oslo"


def carry_out(task, domain, actions, fails):
    """`fails` is given the plan's steps, and picks the one whose tool always fails."""
    result, tools, done = plan(task, domain), llmp.Tools(), []
    failing = fails(result.steps)

    def tool(*args):
        if args[: len(failing)] == failing:
            return False
        done.append(args)
        return True

    for action in actions:
        tools.action(action)(tool)
    run = llmp.run(result, tools)
    assert run.ok, run.issues
    return result.steps, done


@pytest.mark.parametrize("task", TASKS, ids=lambda task: task.stem)
def test_example_tasks_give_their_reference_problem_and_a_best_plan(task):
    result = plan(task.read_text(encoding="utf-8"), None, zone="UTC")
    assert (result.status, result.domain, result.optimal) == ("solved", task.parent.name, True)
    assert result.problem_pddl == task.with_suffix(".pddl").read_text(encoding="utf-8")


def test_a_shift_that_fails_goes_to_someone_else():
    steps, done = carry_out(ROTA, "rota", ["work"], lambda steps: (steps[1].args[0], "Early on Tuesday"))
    assert [slot for _, slot in done] == ["Early on Monday", "Early on Tuesday", "Early on Wednesday"]
    assert done[1][0] != steps[1].args[0]


def test_a_call_that_fails_goes_to_a_van_that_is_still_at_the_depot():
    def second_call(steps):
        return "van 1", f"call at {[step for step in steps if step.action == 'serve'][1].args[1]}"

    _, done = carry_out(ROUNDS, "rounds", ["drive", "serve"], second_call)
    assert [args[0] for args in done if len(args) == 2] == ["van 1", "van 2"]
    assert sorted(args[0] for args in done if args[-1] == "depot") == ["van 1", "van 2"]


def test_a_journey_that_fails_changes_the_order_of_the_cities():
    steps, done = carry_out(TRIP, "trip", ["stay", "return"], lambda steps: steps[1].args[:2])
    assert [args[1] for args in done] == ["Oslo", steps[2].args[1], steps[1].args[1]]


def test_a_sick_call_in_the_middle_of_a_rota_changes_only_that_shift():
    result = plan(ROTA, "rota")
    revised = llmp.revise(result, f"now: it is Tuesday 12:00\n{result.steps[2].args[0]} is ill on Wednesday")
    assert revised.steps[:2] == result.steps[:2]
    assert revised.steps[2].args[0] != result.steps[2].args[0]


def test_the_stay_that_is_under_way_can_grow():
    revised = llmp.revise(plan(TRIP, "trip"), "now: it is day 1 at 10:00\ncorrection: I spend 3 days in Oslo")
    assert revised.steps[0].args == ("Oslo", "day 1", "day 3")


def test_after_a_breakdown_another_van_makes_the_calls_that_are_left():
    result = plan(ROUNDS.replace("08:00", "08:00\nA is reached by 08:10"), "rounds")
    van = result.steps[0].args[0]
    revised = llmp.revise(result, f"now: it is 08:15\n{van} is out of use from 08:16")
    assert [step.args[0] == van for step in revised.steps if step.action == "serve"] == [True, False]


def test_a_new_stop_in_the_middle_of_the_day_is_called_at_after_it():
    revised = llmp.revise(plan(ROUNDS, "rounds"), "now: it is 08:20\nC is at x 1, y 1\nC gets 1 crate")
    (call,) = [step for step in revised.steps if step.action == "serve" and step.args[1] == "C"]
    assert (call.args[0], call.start > 500) == ("van 2", True)
