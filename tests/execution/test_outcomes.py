"""What a tool's ending, an approval and a stop mean for a run."""

import asyncio
import os
import subprocess
import sys
import threading
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

import llmp
from llmp.reading import lessons
from llmp.stopping import stoppable
from tests.execution.support import Robot, Search, planned, raising

TWO_MOVES = "now: the robot is in a. a connects to b. b connects to c. goal: the robot is in c"


def mover(function, **options):
    tools = llmp.Tools()
    tools.action("move", **options)(function)
    return tools


@pytest.mark.parametrize(
    "error", [subprocess.TimeoutExpired("x", 1), TimeoutError(), ConnectionResetError(), KeyError("reply")]
)
def test_a_tool_that_may_have_acted_is_not_called_again(error):
    robot = Robot(sensor=False, after={1: raising(error)})
    run = robot.run()
    assert (run.status, run.steps[0].status, len(robot.calls)) == ("needs_input", "unknown", 1)
    assert robot.resume(run, done=[1]).ok and len(robot.calls) == 4


def test_a_tool_that_says_nothing_happened_is_called_again():
    robot = Robot(sensor=False, before={1: raising(llmp.StepFailed("the door stuck"))})
    run = robot.run()
    assert run.ok and len(robot.calls) == 5 and "Step 1 failed: the door stuck" in [e.text for e in run.events]


@pytest.mark.parametrize("answer", [True, False, "no", 1, None])
def test_only_true_approves_and_callbacks_may_be_async(answer):
    robot, kinds = Robot(), []

    async def approve(run):
        return answer

    async def on_event(event):
        await asyncio.sleep(0)
        kinds.append(event.kind)

    run = robot.run(approve=approve, on_event=on_event)
    assert (run.status, len(robot.calls)) == (("done", 4) if answer is True else ("needs_input", 0))
    assert kinds == [event.kind for event in run.events]


@pytest.mark.parametrize("sensor", [True, False])
def test_a_stop_lets_the_call_end_and_starts_no_other(sensor):
    signal = threading.Event()
    robot = Robot(sensor=sensor, before={2: signal.set})
    with stoppable(signal):
        run = robot.run()
    assert (run.status, llmp.runs()[0].status, len(robot.calls)) == ("interrupted", "interrupted", 2)
    assert robot.resume(run).ok and len(robot.calls) == 4


def test_async_tools_and_events_run_on_the_callers_loop():
    loops = []

    async def move(*_):
        loops.append(asyncio.get_running_loop())

    async def main():
        solution = await llmp.aplan(TWO_MOVES, "delivery", backend=Search())
        run = await llmp.arun(solution, mover(move), on_event=lambda _: loops.append(asyncio.get_running_loop()))
        assert run.ok and len(loops) == 2 + len(run.events) and set(loops) == {asyncio.get_running_loop()}
        with pytest.raises(llmp.InputError, match="no run"):
            await llmp.aresume("missing")

    asyncio.run(main())


@pytest.mark.parametrize("moment", ["approval", "intent", "call", "return"])
def test_a_cancelled_run_starts_no_further_tool_and_resumes(moment):
    calls, tasks = [], []

    async def reach(point, seconds=0):
        if point == moment and tasks:
            tasks.pop().cancel()
            if seconds:
                await asyncio.sleep(seconds)
        return True

    async def move(robot, source, target):
        calls.append(target)
        await reach("call", 60)
        await reach("return")

    async def main():
        options = {
            "approve": lambda _: reach("approval", 60),
            "on_event": lambda e: e.kind == "started" and reach("intent"),
        }
        tasks.append(task := asyncio.create_task(llmp.arun(planned(TWO_MOVES), mover(move), **options)))
        with pytest.raises(asyncio.CancelledError):
            await task
        (listed,) = llmp.runs()
        assert (listed.status, calls) == ("interrupted", ["b"] if moment in ("call", "return") else [])
        run = await llmp.aresume(listed.run_id, mover(move))
        if moment == "call":
            assert (run.status, calls) == ("needs_input", ["b"])
            run = await llmp.aresume(listed.run_id, mover(move), done=[1])
        assert run.ok and calls == ["b", "c"]

    asyncio.run(main())


def test_cancelling_a_plan_stops_its_planner():
    began, ended = threading.Event(), threading.Event()

    class Endless(Search):
        def solve(self, domain, problem, limits):
            began.set()
            if limits.stop.wait(30):
                ended.set()

    async def main():
        task = asyncio.create_task(llmp.aplan(TWO_MOVES, "delivery", backend=Endless()))
        await asyncio.to_thread(began.wait, 30)
        task.cancel()
        with pytest.raises(asyncio.CancelledError):
            await task

    start = time.monotonic()
    asyncio.run(main())
    assert ended.wait(5) and time.monotonic() - start < 25


def test_an_async_tool_may_make_a_run_of_its_own():
    async def inner(*_):
        pass

    async def outer(*_):
        return llmp.run(planned(TWO_MOVES), mover(inner)).ok

    assert llmp.run(planned(TWO_MOVES), mover(outer, timeout=20)).ok


@pytest.mark.skipif(os.name != "posix", reason="needs file modes")
def test_runs_and_lessons_are_private_even_in_an_open_folder():
    home = Path(os.environ["LLMP_HOME"])
    (home / "runs").mkdir()
    for folder in (home, home / "runs"):
        folder.chmod(0o755)
    run = Robot().run()
    lessons.all_lessons()
    for path in (home / "runs", home / "runs" / f"{run.run_id}.sqlite", home / "lessons.sqlite"):
        assert not path.stat().st_mode & 0o077


@pytest.mark.skipif(os.name != "posix", reason="needs file modes")
def test_a_read_only_store_is_listed_and_shown(monkeypatch):
    script = """
import os, llmp, llmp.execution.runs
llmp.runs(llmp.runs()[0].run_id)
home = os.environ["LLMP_HOME"]
for path in [home, f"{home}/runs", *(entry.path for entry in os.scandir(f"{home}/runs"))]:
    os.chmod(path, 0o555)
if os.getuid() == 0:  # No mode binds the superuser.
    os.setuid(65534)
(listed,) = llmp.runs()
print(listed.status, listed.steps_done, llmp.runs(listed.run_id).status)
"""
    with TemporaryDirectory() as home:
        monkeypatch.setenv("LLMP_HOME", home)
        Robot().run()
        assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["done", "4", "done"]
