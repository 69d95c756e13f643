"""Real processes are killed with SIGKILL. They are forked, which saves starting Python for each."""

import json
import os
import signal
import traceback
from itertools import count

import pytest

import llmp
from llmp.execution.store import Log
from tests.execution.support import Search, planned, triangle

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork and SIGKILL")


class Victim:
    """A run around a locked door. It passes a point just before and after each commit, and each real effect."""

    def __init__(self, folder, mode):
        self.mode, self.trace, self.points = mode, folder / "trace", count(1)
        self.kill_at, self.tools = None, llmp.Tools()
        self.trace.write_text("")
        for action in ("move", "pick", "drop"):
            self.tools.action(action, idempotent=mode == "idempotent")(self._tool(action))
        if mode == "sensor":
            self.tools.sensor("robot-at", "item-at", "carrying")(lambda: self.flat().facts())

    def read(self, kind):
        return [entry[1:] for entry in map(json.loads, self.trace.read_text().splitlines()) if entry[0] == kind]

    def flat(self):
        flat = triangle()
        flat.doors.remove(("kitchen", "study"))
        for _, *effect in self.read("effect"):
            flat.act(*effect)
        return flat

    def run_until(self, point):
        """Whether the process was killed."""
        if (child := os.fork()) == 0:
            try:
                self._live(point)
            except BaseException:
                traceback.print_exc()
                os._exit(1)
            os._exit(0)
        code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert code in (0, -signal.SIGKILL)
        return code != 0

    def _live(self, point):
        append, self.kill_at = Log.append, point

        def watched(log, events):
            self._pass()
            append(log, events)
            for event in events:
                self._write("committed", event.kind, event.step, event.time)
            self._pass()

        Log.append = watched
        llmp.run(planned(triangle().statements()), self.tools, retries=1, backend=Search())

    def _tool(self, action):
        def tool(robot, subject, room, *, step):
            self._write("call", step.id)
            if self.mode == "idempotent" and any(effect[0] == step.id for effect in self.read("effect")):
                return
            self.flat().act(action, robot, subject, room)
            self._pass()
            self._write("effect", step.id, action, robot, subject, room)
            self._pass()

        return tool

    def _pass(self):
        if next(self.points) == self.kill_at:
            os.kill(os.getpid(), signal.SIGKILL)

    def _write(self, *entry):
        with self.trace.open("a") as file:
            print(json.dumps(entry), file=file)


@pytest.mark.parametrize("mode", ["sensor", "idempotent", "user"])
def test_a_run_killed_at_any_point_loses_nothing_and_repeats_nothing(mode, quick_home, monkeypatch):
    planned(triangle().statements())
    questions = 0
    for point in count(1):
        monkeypatch.setenv("LLMP_HOME", str(quick_home / str(point)))
        victim = Victim(quick_home, mode)
        if not victim.run_until(point):
            break
        committed, calls = victim.read("committed"), victim.read("call")
        if not committed:
            assert llmp.runs() == [] and not calls
            continue
        (listed,) = llmp.runs()
        assert listed.status == ("done" if committed[-1][0] == "stopped" else "interrupted")
        run = llmp.resume(listed.run_id, victim.tools, backend=Search())
        if run.status == "needs_input":
            questions += 1
            # A repeat that fails at the locked door says nothing about the call that was cut off.
            assert (
                victim.read("call") == calls
                if mode == "user"
                else (mode, run.steps[2].status) == ("idempotent", "unknown")
            )
            (step,) = [step.id for step in run.steps if step.status == "unknown"]
            happened = any(effect[0] == step for effect in victim.read("effect"))
            run = llmp.resume(run.run_id, victim.tools, backend=Search(), **{"done" if happened else "redo": [step]})
        assert run.status == "done" and victim.flat().shows_goal(), point
        assert [[event.kind, event.step, event.time] for event in run.events[: len(committed)]] == committed
        assert [effect[0] for effect in victim.read("effect")] == [step.id for step in run.steps] == [1, 2, 5, 6, 4]
        finished = {step for kind, step, _ in committed if kind in ("returned", "done")}
        assert finished.isdisjoint(call[0] for call in victim.read("call")[len(calls) :])
    assert point > 40 and (questions > 20) == (mode == "user")
    print(f"{mode}: killed at {point - 1} points")
