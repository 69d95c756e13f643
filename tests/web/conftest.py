"""Real servers for the tests of the page, with an imitation of a model's server behind them."""

import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import pytest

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
    """Gives its `replies`, then its `notes`, once `may_answer` is set. It tests the flow of control, and no reading."""
    model = SimpleNamespace(calls=0, replies=[], notes=[], may_answer=threading.Event())

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            model.calls += 1
            model.may_answer.wait(30)
            text = model.replies.pop(0) if model.replies else json.dumps({"sentences": model.notes, "faults": []})
            message = {"role": "assistant", "content": text}
            self.reply(200, {"choices": [{"index": 0, "message": message, "finish_reason": "stop"}]})

        def do_GET(self):
            self.reply(404, {})

        def reply(self, status, body):
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

        def log_message(self, *words):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        model.url = f"http://127.0.0.1:{server.server_port}/v1"
        yield model
        model.may_answer.set()
        server.shutdown()


@pytest.fixture(scope="module")
def served(model, tmp_path_factory):
    yield from serving(model, tmp_path_factory.mktemp("served"), TOOLS)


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
