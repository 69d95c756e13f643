"""Distances, robots that are out of use, and the soonest finish."""

import pytest

import llmp
from llmp.report.text import describe_outcome
from tests.rules.test_rules import plan, rooms

MUG = "now: the robot is in hall. now: mug is in hall. goal: mug is in study\n"
FAR = "distance: hall to study is 50 m. distance: hall to lab is 10. distance: lab to study is 15\n"
TEAM = "now: robot Ada is in hall. now: robot Max is in hall. now: a, b are in shed. goal: every item is in study\n"
SOONEST = "aim: finish as soon as possible\n"


def test_distances_are_costs():
    result = plan(MUG + FAR)
    assert (rooms(result), result.cost, result.optimal) == (["lab", "study"], 27, True)
    assert plan(MUG + FAR + "picking up or setting down costs 0").cost == 25


@pytest.mark.parametrize(
    ("more", "words"),
    [
        ("hall connects to lab, study. distance: hall to lab is 3", "How far is it between hall and study"),
        ("distance: hall to lab is 3", "How far is study"),
        ("distance: hall to study is 3. distance: study to hall is 4", "3 or 4"),
        ("hall connects to lab. distance: hall to lab is 1. distance: hall to study is 3", "Is there a door"),
    ],
)
def test_a_missing_distance_is_a_question(more, words):
    assert words in " ".join(plan(MUG + more).questions)


def test_a_printed_problem_with_distances_solves_in_the_domain(tmp_path):
    text = MUG + "rooms: lab. distance: hall to study is 9. distance: every other move is 2"
    (problem := tmp_path / "problem.pddl").write_text(llmp.translate(text, "delivery").problem_pddl)
    assert llmp.solve("delivery", problem).cost == 6
    assert llmp.check("delivery", problem).ok


def test_the_same_tools_serve_a_task_with_distances():
    calls, tools = [], llmp.Tools()
    for action in ("move", "pick", "drop"):
        tools.action(action)(lambda robot, one, other: calls.append(other))
    assert llmp.run(plan(MUG + FAR), tools).status == "done"
    assert calls == ["hall", "lab", "study", "study"]


def test_a_robot_that_is_out_of_use_does_nothing():
    for idle, busy in (("Ada", "Max"), ("Max", "Ada")):
        assert {step.args[0] for step in plan(f"{TEAM}robot {idle} is out of use").steps} == {busy}
    result = plan(TEAM + "# Both are broken.\nrobot Ada, Max are out of use")
    assert result.status == "unsolvable"
    assert '"Both are broken."' in result.explanation


def test_robots_share_the_work_to_finish_soonest():
    result = plan(TEAM + SOONEST)
    assert (result.makespan, result.cost, result.optimal) == (4, 8, True)
    assert list(describe_outcome(result))[-1].startswith("  8. 3-4  Set ")
    assert sorted(step.args[0] for step in result.steps) == ["Ada"] * 4 + ["Max"] * 4


def test_the_soonest_finish_costs_more_where_that_is_sooner():
    text = TEAM + "every robot can carry 2. distance: hall to shed is 4. distance: shed to study is 6\n"
    cheapest, soonest = plan(text), plan(text + SOONEST)
    assert (cheapest.cost, cheapest.makespan) == (14, None)
    assert (soonest.cost, soonest.makespan, soonest.optimal) == (24, 12, True)


def test_a_rule_makes_one_robot_wait_for_the_other():
    assert plan(TEAM + SOONEST + "at most 1 at once: any robot is in shed", quality="fast").makespan > 4


def test_work_is_shared_where_there_is_no_time_for_a_proof():
    result = plan(TEAM.replace("a, b", "a, b, c, d") + SOONEST, quality="fast")
    assert (result.makespan, len(result.steps)) == (8, 16)
