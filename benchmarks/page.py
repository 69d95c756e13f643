"""Time the page: the README's task against the command, or a corrected statement.

python -m benchmarks.page readme [OPTIONS OF SERVE AND PLAN]
python -m benchmarks.page corrections
"""

import json
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.request import urlopen

LLMP = [sys.executable, "-m", "llmp"]
README_TASK = "The robot is in the hall. Bring the mug from the kitchen to the study."
# Another task loads the model, so that none of the timed one is in its cache.
FIRST_TASK = "The robot is in the porch. Take the parcel from the garage to the attic."


@contextmanager
def tab(options):
    with subprocess.Popen([*LLMP, "serve", "--json", "--no-open", *options], stdout=subprocess.PIPE) as server:
        try:
            with urlopen(json.loads(server.stdout.readline())["url"]) as page:
                yield page.url
        finally:
            server.terminate()


def timed(desk, **order):
    """The seconds from the click to the drawn result, and the page's state."""
    began, state = time.monotonic(), {"job": "sent", "version": ""}
    urlopen(f"{desk}act", json.dumps(order).encode()).close()
    while state["job"]:
        with urlopen(f"{desk}state?after={state['version']}") as reply:
            state = json.load(reply)
    if state["failed"]:
        sys.exit(state["regions"]["alert"])
    return time.monotonic() - began, state


def readme(options):
    with tab(options) as desk:
        timed(desk, action="plan", text=FIRST_TASK, domain="delivery")
        seconds, state = timed(desk, action="plan", text=README_TASK, domain="delivery")
    print(f"page: {seconds:.1f} s ({re.search('<h1>(.*?)</h1>', state['regions']['result'])[1]})")
    began = time.monotonic()
    done = subprocess.run([*LLMP, "plan", "--domain", "delivery", README_TASK, *options], capture_output=True)
    print(f"command: {time.monotonic() - began:.1f} s (exit {done.returncode})")


def corrections(options):
    """Each example's last statement is entered again, which builds and solves the task anew."""
    with tab(options) as desk:
        for file in sorted(Path(__file__).parents[1].glob("problems/*/*.statements")):
            text = file.read_text(encoding="utf-8").strip()
            first, state = timed(desk, action="plan", text=text, domain=file.parent.name)
            part, claim = re.findall(r'id="claim-(\d+)-(\d+)"', state["regions"]["reading"])[-2]
            order = {"seen": state["seen"], "part": part, "claim": claim, "text": text.splitlines()[-1]}
            print(f"{file.parent.name}/{file.stem}: plan {first:.2f} s, correction", end=" ")
            print(f"{timed(desk, action='correct', **order)[0]:.2f} s")


if __name__ == "__main__":
    {"readme": readme, "corrections": corrections}[sys.argv[1]](sys.argv[2:])
