"""Rules hold through replanning, in the light of what has happened."""

import pytest

import llmp
from benchmarks.execution import Flat
from tests.execution.support import Robot, Search, planned


def robot_with(rules, ways, **options):
    doors = {pair for way in ways for pair in (tuple(way.split()), tuple(way.split()[::-1]))}
    robot = Robot(Flat(robot="hall", places={"mug": "hall"}, goal={"mug": "study"}, doors=doors), **options)
    robot.solution = planned(f"{robot.flat.statements()}\n{rules}")
    return robot


def entered(robot):
    return [call[2] for call in robot.calls if call[0] == "move"]


def test_a_new_plan_keeps_a_rule():
    ways = ["hall study", "hall lab", "lab study", "hall yard", "yard shed", "shed study"]
    robot = robot_with("never: robot is in lab", ways)
    robot.after[1] = lambda: robot.flat.doors.difference_update({("hall", "study"), ("study", "hall")})
    assert robot.run(retries=0).status == "done"
    assert entered(robot)[-3:] == ["yard", "shed", "study"]
    assert "lab" not in entered(robot)


@pytest.mark.parametrize("event", ["robot is in lab", "move robot to lab"])
def test_what_has_happened_is_not_asked_for_again(event):
    ways = ["hall lab", "lab yard", "yard study", "yard shed", "shed study"]
    robot = robot_with(f"at some point: {event}", ways)
    robot.after[3] = lambda: robot.flat.doors.difference_update({("yard", "study"), ("study", "yard")})
    assert robot.run(retries=0).status == "done"
    assert entered(robot).count("lab") == 1


def test_an_allowance_that_is_used_up_stays_so_after_a_resume():
    robot = robot_with("at most 1 time: pick up mug", ["hall study"])

    def slip():
        robot.flat.places["mug"] = "hall"
        robot.flat.held.clear()

    robot.after[2] = slip
    for run in (robot.run(), robot.resume()):
        assert run.status == "failed"
        assert '"at most 1 time: pick up mug"' in run.issues[-1].message
    assert [call[0] for call in robot.calls].count("pick") == 1


def test_a_run_in_which_the_world_breaks_a_rule_is_not_done():
    robot = robot_with("never: robot is in lab", ["hall study", "study lab"])
    robot.after[2] = lambda: setattr(robot.flat, "robot", "lab")
    assert robot.run().status == "failed"


def test_steps_that_a_rule_orders_do_not_run_side_by_side():
    text = "now: robot A is in x. now: robot B is in y. goal: A is in z. goal: B is in w\n"
    free, ordered = (
        llmp.run(planned(text + rule), simulate=True, parallel=2, backend=Search())
        for rule in ("", "order: B is in w before A is in z")
    )
    assert [step.depends_on for step in free.steps] == [(), ()]
    assert [(step.args[0], step.depends_on) for step in ordered.steps] == [("B", ()), ("A", (1,))]
