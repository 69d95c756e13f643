"""No planner and no folder outlives a solve. These tests watch real processes."""

import os
import signal
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from shutil import which

import pytest

from llmp.solving import watchdog
from llmp.solving.solver import solve
from tests.solving.tasks import errand, switches

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")

ENDLESS = """
import signal, sys
from llmp.solving.solver import solve
from tests.solving.tasks import switches
signal.signal(signal.SIGINT, signal.default_int_handler)
solve(*switches(27), backend=sys.argv[1], timeout=120)
"""


def working_in(folder):
    """The command lines of the processes that run in the folder or name it."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            command = (process / "cmdline").read_text(errors="replace")
            if str(folder) in command + str((process / "cwd").readlink()):
                found.append(command)
    return found


def eventually(condition, seconds):
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


@on_linux
@pytest.mark.parametrize(
    ("signal_name", "backend", "planner"),
    [
        ("SIGINT", "fast-downward", "--search"),
        ("SIGTERM", "fast-downward", "--search"),
        ("SIGKILL", "fast-downward", "--search"),
        ("SIGKILL", "enhsp-any", "enhsp.jar"),
    ],
)
def test_nothing_outlives_a_signal(signal_name, backend, planner, tmp_path):
    if "enhsp" in backend and not (find_spec("up_enhsp") and which("java")):
        pytest.skip("ENHSP is absent")
    environment = {**os.environ, "TMPDIR": str(tmp_path)}
    command, root = [sys.executable, "-c", ENDLESS, backend], Path(__file__).parents[2]
    with subprocess.Popen(command, env=environment, cwd=root, stderr=subprocess.DEVNULL) as llmp:
        try:
            assert eventually(lambda: any(planner in each for each in working_in(tmp_path)), 60)
            llmp.send_signal(getattr(signal, signal_name))
            llmp.wait(10)
        finally:
            llmp.kill()
    assert eventually(lambda: not working_in(tmp_path) and not list(tmp_path.iterdir()), 10)


@on_linux
def test_a_planner_that_was_never_named_to_the_watchdog_is_ended_too(tmp_path):
    (folder := tmp_path / "work").mkdir()
    with subprocess.Popen(["sleep", "60"], cwd=folder, start_new_session=True) as planner:
        subprocess.run([sys.executable, watchdog.__file__, str(folder), "60"], stdin=subprocess.DEVNULL, check=True)
        assert planner.wait(5) == -signal.SIGKILL


@on_linux
def test_nothing_outlives_a_timeout(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    assert solve(*switches(41), backend="fast-downward", timeout=1).status == "gave_up"
    assert (working_in(tmp_path), list(tmp_path.iterdir())) == ([], [])


def test_concurrent_solves_never_mix_or_write_here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    wishes = [("mug", "study"), ("mug", "hall"), ("pen", "study"), ("pen", "kitchen")] * 2
    tasks = [errand(goal=f"(lies {item} {room})") for item, room in wishes]
    with ThreadPoolExecutor(len(tasks)) as pool:
        outcomes = list(pool.map(lambda each: solve(*each, backend="fast-downward-opt"), tasks))
    assert [outcome.steps[-1].args for outcome in outcomes] == wishes
    assert list(tmp_path.iterdir()) == []
