"""Real servers for the tests of the page, with an imitation of a model's server behind them."""

import json
import os
import subprocess
import sys
import threading
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.loopback import loopback

TOOLS = """
import time
from pathlib import Path
import llmp

tools, folder = llmp.Tools(), Path(__file__).parent

def act(*words):
    with (folder / "calls").open("a") as calls:
        print(*words, file=calls)
    while (folder / "hold").exists():
        time.sleep(0.02)
    if (folder / "lose").exists():
        (folder / "lose").unlink()
        raise ConnectionError("the line went dead")

@tools.action("move")
def move(robot, source, target):
    if (source, target) == ("kitchen", "study"):
        raise llmp.StepFailed("the door is locked")
    act("move", target)

tools.action("pick")(lambda robot, item, room: act("pick", item))
tools.action("drop")(lambda robot, item, room: act("drop", item))
"""
SHOP_TOOLS = """
import llmp

tools = llmp.Tools()
tools.action("sales", idempotent=True)(lambda: 40)
"""


@pytest.fixture(scope="module")
def model():
    """Gives its `replies` once `may_answer` is set, and repeats the last. It tests control flow, and no reading."""
    model = SimpleNamespace(calls=0, replies=[], may_answer=threading.Event())

    def respond(handler):
        if handler.command != "POST":
            return 404, {}
        model.calls += 1
        model.may_answer.wait(30)
        text = model.replies.pop(0) if len(model.replies) > 1 else model.replies[0]
        message = {"role": "assistant", "content": text}
        return 200, {"choices": [{"index": 0, "message": message, "finish_reason": "stop"}]}

    with loopback(respond) as url:
        model.url = f"{url}/v1"
        yield model
        model.may_answer.set()


@pytest.fixture(scope="module")
def served(model, tmp_path_factory):
    yield from serving(model, tmp_path_factory.mktemp("served"), TOOLS)


@pytest.fixture
def calls(served):
    """The file in which the tools note their calls, of which there are none yet."""
    file = served.folder / "calls"
    file.unlink(missing_ok=True)
    return file


@pytest.fixture
def shop(model, tmp_path):
    yield from serving(model, tmp_path, SHOP_TOOLS)


def serving(model, folder, tools):
    (folder / "tools.py").write_text(tools)
    command = [sys.executable, "-m", "llmp", "serve", "--json", "--tools", "tools.py", "--zone", "Europe/Berlin"]
    command += ["--base-url", model.url, "--model", "imitation", "--strength", "strong"]
    settings = {name: value for name, value in os.environ.items() if not name.startswith(("LLMP_", "OPENAI_"))}
    settings |= {"LLMP_HOME": str(folder), "PYTHONPATH": str(Path(__file__).parents[2])}
    with subprocess.Popen(
        command, cwd=folder, env=settings, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE
    ) as server:
        try:
            yield SimpleNamespace(url=json.loads(server.stdout.readline())["url"], folder=folder)
        finally:
            (folder / "hold").unlink(missing_ok=True)
            server.terminate()
        assert server.wait(20) == 0
