"""Drive the robot of world.py, which runs as a process of its own.

    llmp run examples/robot/task.txt --domain delivery --tools examples/robot/tools.py

statements.txt is the same task, and needs no model. Set ROBOT_WORLD to a file to keep the world between commands.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

import llmp

world = subprocess.Popen(
    [sys.executable, Path(__file__).with_name("world.py"), *filter(None, [os.environ.get("ROBOT_WORLD")])],
    stdin=subprocess.PIPE,
    stdout=subprocess.PIPE,
    text=True,
)
tools = llmp.Tools(timeout=30)


def send(*command):
    print(json.dumps([word.lower() for word in command]), file=world.stdin, flush=True)
    answer = json.loads(world.stdout.readline())
    if answer["error"]:
        raise llmp.StepFailed(answer["error"])
    return answer["state"]


@tools.action("move")
def move(robot, source, target):
    return f"arrived in the {send('go', target)['robot']}"


@tools.action("pick")
def pick(robot, item, room):
    send("grab", item)


@tools.action("drop")
def drop(robot, item, room):
    send("release", item)


@tools.sensor("robot-at", "item-at", "carrying")
def look():
    """Sees where everything is, but learns that a door is locked only by trying it."""
    state = send("look")
    facts = {("robot-at", "robot", state["robot"]): True}
    facts |= {("item-at", item, room): True for item, room in state["items"].items()}
    facts |= {("carrying", "robot", item): True for item in state["holding"]}
    for one, other in state["found_locked"]:
        facts["door", one, other] = facts["door", other, one] = False
    return facts
