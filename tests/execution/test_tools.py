import asyncio
import threading
import time
from pathlib import Path

import pytest

import llmp
from tests.execution.support import Robot, Search, planned, raising, triangle

TASK = 'now: robot R2 is in Hall. now: "Zoë\'s mug" is in 厨房. goal: "Zoë\'s mug" is in Hall'
TWO = """now: robot Ann is in a1. now: robot Bob is in b1. a1 connects to a2. b1 connects to b2
now: cup is in a1. now: pen is in b1. goal: cup is in a2. goal: pen is in b2"""


def tools_of(**functions):
    tools = llmp.Tools()
    for name, function in ({"move": print, "pick": print, "drop": print} | functions).items():
        tools.action(name)(function)
    return tools


def test_tools_get_the_users_names_and_as_much_bookkeeping_as_they_take():
    tools, calls = llmp.Tools(), []
    tools.action("MOVE")(lambda robot, source, target, speed="slow": calls.append((robot, source, target, speed)))
    tools.action("Drop")(lambda *args: calls.append(args))

    @tools.action
    async def pick(robot, item, room):
        calls.append((robot, item, room))

    run = llmp.run(planned(TASK), tools)
    assert run.ok and [step.evidence for step in run.steps] == ["assumed"] * 4
    assert calls[:2] == [("R2", "Hall", "厨房", "slow"), ("R2", "Zoë's mug", "厨房")] and len(calls[3]) == 5
    assert run.steps[1].done_when == ("R2 holds Zoë's mug", "not: Zoë's mug is in 厨房")
    assert ("item-at", "Zoë's mug", "Hall") in run.facts and "no sensor shows it" in run.explanation


def test_every_misfit_is_reported_before_anything_runs():
    def generator(robot, item, room):
        yield

    with pytest.raises(llmp.InputError, match=r"(?s)move\(robot, from, to\).*\"pick\" is a generator"):
        llmp.run(planned(TASK), tools_of(move=lambda robot: None, pick=generator))
    tools = llmp.Tools()
    tools.action("move")(raising(AssertionError))
    tools.action("pik")(print)
    with pytest.raises(llmp.InputError, match=r"(?s)pick\(robot, item, room\).*\"drop\".*did you mean 'pick'"):
        llmp.run(planned(TASK), tools)
    with pytest.raises(llmp.InputError, match="either tools or simulate"):
        llmp.run(planned(TASK))
    assert llmp.runs() == []


def test_inputs_are_stored_outputs_and_the_key_is_the_same_on_a_retry():
    seen = []

    def drop(robot, item, room, idempotency_key, *, inputs, step):
        seen.append((idempotency_key, {each.action: each.output for each in inputs}))
        return step.attempts > 1

    run = llmp.run(planned(TASK), tools_of(pick=lambda *_: {"at": Path("x"), "grams": (1, float("nan"))}, drop=drop))
    assert run.ok and run.spent["retries"] == 1
    assert seen == [(f"{run.run_id}-4", {"pick": {"at": "x", "grams": [1, "nan"]}, "move": None})] * 2


def test_an_awkward_output_does_not_lose_the_step_and_a_key_is_not_stored(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-not-a-real-key")
    loop = []
    loop.append(loop)
    run = llmp.run(planned(TASK), tools_of(pick=lambda *_: loop, drop=lambda *_: "\ud800 sk-not-a-real-key"))
    assert [step.output for step in llmp.runs(run.run_id).steps][1::2] == [
        "<list that cannot be stored>",
        r"\ud800 [key]",
    ]


def test_independent_steps_run_side_by_side_only_when_asked():
    both, order = threading.Barrier(2, timeout=20), []

    def step(robot, *_, step):
        both.wait()
        order.append((robot, step.action))

    run = llmp.run(planned(TWO), tools_of(move=step, pick=step, drop=step), parallel=4)
    assert run.ok and run.spent["retries"] == 0
    assert [action for robot, action in order if robot == "Bob"] == ["pick", "move", "drop"]
    owners = {step.id: step.args[0] for step in run.steps}
    assert all(owners[number] == step.args[0] for step in run.steps for number in step.depends_on)
    threads = set()
    llmp.run(planned(TWO), tools_of(move=lambda *_: threads.add(threading.current_thread())))
    assert threads == {threading.current_thread()}


def test_a_step_waits_for_one_whose_precondition_it_threatens():
    steps = llmp.run(planned(TASK), simulate=True).steps
    assert [step.depends_on for step in steps] == [(), (1,), (1, 2), (2, 3)]


def test_a_call_that_outlasts_its_timeout_is_not_repeated_while_it_may_still_act():
    release = threading.Event()
    robot = Robot(before={1: lambda: release.wait(20) and "skip"}, timeout=0.05)
    run = robot.run()
    release.set()
    assert (run.status, run.steps[0].status, len(robot.calls)) == ("needs_input", "unknown", 1)
    assert "no answer within 0.05 s" in run.questions[0]


def test_a_coroutine_is_cancelled_at_its_timeout_and_repeated_if_idempotent():
    tools, loops = llmp.Tools(), []

    @tools.action("move", timeout=0.2, idempotent=True)
    async def move(*_):
        loops.append(asyncio.get_running_loop())
        await asyncio.sleep(60 if len(loops) == 1 else 0)

    began = time.monotonic()
    run = llmp.run(planned("now: the robot is in hall. goal: the robot is in study"), tools)
    assert run.ok and run.steps[0].attempts == 2 and len(set(loops)) == 1 and time.monotonic() - began < 30


def test_an_idempotent_step_that_never_answers_is_put_to_the_user():
    robot = Robot(sensor=False, before=dict.fromkeys(range(99), raising(TimeoutError())), idempotent=True)
    assert (robot.run().status, len(robot.calls)) == ("needs_input", 3)


def test_forbidden_actions_are_withheld_from_the_planner():
    run = llmp.run(planned(triangle().statements()), simulate=True, forbid=["Pick"], backend=Search())
    assert (
        run.status == "unsolvable" and run.spent["calls"] == 0 and "forbidden or have no tool: pick" in run.explanation
    )
    with pytest.raises(llmp.InputError, match="did you mean 'move'"):
        llmp.run(planned(TASK), simulate=True, forbid=["mov"])


def test_a_result_without_a_plan_comes_back_and_leaves_no_run():
    run = llmp.run(llmp.plan("goal: mug is in study", "delivery"), simulate=True)
    assert (run.status, run.run_id, llmp.runs()) == ("needs_input", None, []) and run.questions
