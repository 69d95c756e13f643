import pytest

import llmp
from benchmarks.execution import simulate
from tests.execution.support import Robot, Search, planned, raising, triangle, triggers


def test_a_step_that_keeps_failing_is_banned_and_the_real_planner_finds_a_way_round():
    robot = Robot(sensor=False)
    robot.flat.doors.remove(("kitchen", "study"))
    run = robot.run(backend=None)
    assert run.ok and robot.flat.shows_goal() and triggers(run) == ["tool_failed"]
    assert robot.calls.count(("move", "kitchen", "study")) == 3
    assert [step.id for step in run.steps] == [1, 2, 5, 6, 4]
    assert [(step.id, step.status) for step in run.dropped] == [(3, "failed")]
    assert "- 3. Move robot from kitchen to study\n  + 5." in next(
        e.text for e in run.events[::-1] if e.kind == "planned"
    )


def test_a_lost_goal_is_reported_with_what_was_done_and_can_be_resumed():
    robot = Robot(sensor=False, before=dict.fromkeys(range(2, 99), raising(llmp.StepFailed("the gripper is jammed"))))
    run = robot.run()
    assert run.status == "failed" and robot.calls.count(("pick", "mug", "kitchen")) == 6
    assert ("item-at", "mug", "kitchen") in run.facts
    for words in ("Done:\n  1. Move", "Not done:\n  2. Pick", "Goals not met:\n  - mug is in study", "jammed"):
        assert words in run.explanation
    robot.before.clear()
    assert robot.resume(run).ok and robot.calls.count(("move", "hall", "kitchen")) == 1


def test_a_tool_that_allows_no_retries_is_called_once():
    robot = Robot(before={2: raising(OSError())}, retries=0)
    assert (robot.run().status, len(robot.calls)) == ("failed", 2)


def test_a_missing_effect_fails_the_step_whatever_its_tool_says():
    robot = Robot(before=dict.fromkeys((3, 4, 5), lambda: "skip"))
    run = robot.run()
    assert run.ok and robot.flat.shows_goal() and triggers(run) == ["effect_missing"]
    assert "does not show: robot is in study" in run.dropped[0].error


def test_a_tool_that_acts_and_then_raises_is_not_called_again():
    robot = Robot(after={2: raising(OSError())})
    assert robot.run().ok and len(robot.calls) == 4


def test_replans_are_bounded():
    robot = Robot()
    flee = lambda: robot.flat.places.update(mug="hall" if robot.flat.robot == "kitchen" else "kitchen")  # noqa: E731
    robot.after = dict.fromkeys(range(99), flee)
    run = robot.run(replans=3)
    assert (run.status, run.issues[0].code, triggers(run)) == ("failed", "out-of-budget", ["precondition_false"] * 3)


def test_steps_that_still_hold_are_kept_and_need_no_planner_or_new_approval():
    robot, asked = (
        Robot(triangle(places={"mug": "hall", "pen": "kitchen"}, goal={"mug": "kitchen", "pen": "study"})),
        [],
    )
    robot.after[1] = lambda: robot.flat.places.update(pen="study")
    run = robot.run(approve=lambda run: not asked.append(run), backend="no such planner")
    assert run.ok and triggers(run) == ["observation"] and len(asked) == 1
    assert [step.id for step in run.steps] == [1, 2, 3] and len(run.dropped) == 3


def test_new_steps_wait_for_approval():
    robot = Robot()
    robot.after[1] = lambda: robot.flat.places.update(mug="hall")
    run = robot.run(approve=lambda run: run.revision == 1)
    assert run.status == "needs_input" and len(robot.calls) == 1
    assert [step.approved for step in run.steps] == [True, False, False, False, True]
    assert robot.resume(run).ok and robot.flat.shows_goal()


def test_the_user_can_ban_a_step_and_change_the_goal():
    robot = Robot()
    run = robot.resume(robot.run(approve=False), ban=[1], approve=False)
    assert triggers(run) == ["step_banned"] and not robot.calls
    with pytest.raises(llmp.InputError, match="no fact about known objects"):
        robot.resume(run, goal="mug is in attic")
    run = robot.resume(run, goal="goal: the MUG is in hall; not (robot-at robot hall)")
    assert run.ok and robot.flat.places["mug"] == "hall" != robot.flat.robot and triggers(run)[-1] == "goal_changed"
    assert ("move", "hall", "kitchen") not in robot.calls


def test_the_sensor_can_reveal_an_item_and_change_the_goal():
    robot = Robot(triangle(capacity=2), sensor=False)
    robot.after[1] = lambda: robot.flat.places.update({"Spare Keys": "kitchen"})
    orders = lambda: [("item-at", item, "study") for item in robot.flat.places]  # noqa: E731
    robot.tools.sensor(lambda: {**dict.fromkeys(robot.flat.facts(), True), "goal": orders()})
    run = robot.run()
    assert run.ok and triggers(run) == ["goal_changed"] and robot.flat.places["Spare Keys"] == "study"
    assert len(robot.calls) == 6, "both items go in one trip, though the problem only counted to one"
    assert llmp.runs(run.run_id).to_dict() == run.to_dict()


def test_the_load_follows_what_the_robot_is_seen_to_carry():
    robot = Robot()
    robot.flat.places.update(hat=None, coat=None)
    run = robot.run()
    assert run.ok and robot.flat.shows_goal() and not robot.flat.misuses
    assert "robot is seen to hold 2 items, which is over its limit." in run.assumptions


def test_the_sensor_is_asked_before_planning():
    robot = Robot(sensor=False)
    robot.solution = planned(
        robot.flat.statements() + "\nthe way between study and hall is blocked"
        "\nthe way between study and kitchen is blocked"
    )
    assert robot.run().status == "unsolvable"
    robot.tools.sensor(lambda: ["a door leads from kitchen to study"])
    assert robot.run().ok and robot.flat.shows_goal()


def test_a_thing_seen_in_one_place_is_no_longer_in_another():
    robot = Robot(sensor=False, before={4: lambda: robot.flat.places.update(mug="hall") or "skip"})
    robot.tools.sensor(lambda: [("item-at", "mug", "hall")] if robot.flat.places["mug"] == "hall" else [])
    assert robot.run().ok and robot.flat.shows_goal() and not robot.flat.misuses


def test_blocks_need_only_be_seen_where_they_are():
    solution = planned("now: A, B, C are on the table. goal: A is on B", "blocks")
    tools, calls = llmp.Tools(), []
    for name in ("pickup", "putdown", "stack", "unstack"):
        tools.action(name)(lambda *args, name=name: calls.append((name, *args)))
    tools.sensor(lambda: [] if calls else [("on", "C", "B")])
    assert llmp.run(solution, tools, backend=Search()).ok
    assert calls[0] == ("unstack", "C", "B") and calls[-1] == ("stack", "A", "B")


@pytest.mark.parametrize(
    ("sensor", "words"),
    [
        (raising(OSError("no camera")), "no camera"),
        (lambda: None, "not a list of facts"),
        (lambda: [("item-et", "mug", "hall")], "did you mean 'item-at'"),
        (lambda: [("item-at", "hall", "mug")], "has type room, not item"),
        (lambda: [("item-at", "mug")], "takes 2 arguments"),
        (lambda: [("has-load", "robot", "load 1")], "bookkeeping"),
        (lambda: {("item-at", "mug", "hall"): "no"}, "not True or False"),
    ],
)
def test_an_unusable_report_stops_the_run(sensor, words):
    robot = Robot(sensor=False)
    robot.tools.sensor(sensor)
    run = robot.run()
    assert run.status == "failed" and words in run.issues[0].message and not robot.calls


def test_a_step_whose_tool_returned_is_not_repeated_when_the_sensor_comes_back():
    robot, down = Robot(sensor=False), []
    robot.after[2] = lambda: down.append(True)
    robot.tools.sensor(lambda: None if down else robot.flat.facts())
    run = robot.run()
    assert (run.status, run.steps[1].status, run.steps[1].output) == ("failed", "returned", 2)
    down.clear()
    assert robot.resume(run).ok and len(robot.calls) == 4


def test_every_reachable_goal_is_reached_in_an_unreliable_world(quick_home):
    tally = simulate(range(200), backend=Search())
    outcomes = {name: count for name, count in tally.items() if name.startswith("goal")}
    assert outcomes == {"goal reachable, run done": 180, "goal lost, run failed": 20}
    assert not any(count for name, count in tally.items() if name.startswith("WRONG"))
    assert 0.18 < tally["calls that failed"] / tally["calls"] < 0.22 and tally["items moved"] > 200
