"""Measure the runner: how it copes with a world that misbehaves, and what it costs a step.

    python benchmarks/execution.py simulate [--seeds 200] [--retries 2]
    python benchmarks/execution.py overhead [--steps 100 1000 5000]

Runs are stored in a temporary folder, which is on the disk that TMPDIR names.
"""

import argparse
import os
import random
import tempfile
import time
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from unittest.mock import patch

import llmp
from llmp.execution.store import Log
from llmp.pddl.model import PlanStep
from llmp.solving.protocol import Outcome

ROOMS = ("hall", "Zoë's office", "厨房", "Store 2", "porch")
ITEMS = ("mug", "blue folder", "keys")
LAYOUTS = 10

CORRIDOR = """(define (domain corridor) (:requirements :typing) (:types room)
  (:predicates (at ?room - room) (next ?from - room ?to - room))
  (:action move :parameters (?from - room ?to - room)
    :precondition (and (at ?from) (next ?from ?to)) :effect (and (at ?to) (not (at ?from)))))"""


@dataclass
class Flat:
    """The truth, kept apart from llmp's code. An item whose place is None is in the robot's hands."""

    robot: str
    places: dict
    goal: dict
    doors: set
    capacity: int = 1
    misuses: list = field(default_factory=list)

    def statements(self):
        lines = [f'now: the robot is in "{self.robot}"', f"the robot can carry {self.capacity}"]
        lines += [f'"{one}" connects to "{other}"' for one, other in sorted(self.doors) if one < other]
        lines += [f'now: "{item}" is in "{room}"' for item, room in self.places.items()]
        return "\n".join(lines + [f'goal: "{item}" is in "{room}"' for item, room in self.goal.items()])

    def act(self, action, robot, subject, room):
        held = sum(place is None for place in self.places.values())
        if action == "move" and self.robot == subject and (subject, room) in self.doors:
            self.robot = room
        elif action == "pick" and self.places.get(subject) == room == self.robot and held < self.capacity:
            self.places[subject] = None
        elif action == "drop" and self.places.get(subject, "") is None and room == self.robot:
            self.places[subject] = room
        else:
            self.misuses.append((action, subject, room))
            raise llmp.StepFailed(f"cannot {action} now")

    def facts(self):
        items = [("item-at", i, room) if room else ("carrying", "robot", i) for i, room in self.places.items()]
        return [("robot-at", "robot", self.robot), *items]

    def shows_goal(self):
        return all(self.places.get(item) == room for item, room in self.goal.items())


def random_flat(layout):
    chance = random.Random(layout)
    rooms, items = chance.sample(ROOMS, chance.randint(3, 5)), ITEMS[: chance.randint(2, 3)]
    doors = {pair for one, other in pairwise([*rooms, rooms[0]]) for pair in ((one, other), (other, one))}
    trips = {item: chance.sample(rooms, 2) for item in items}
    places, goal = ({item: trip[end] for item, trip in trips.items()} for end in (0, 1))
    return Flat(rooms[0], places, goal, doors, chance.randint(1, 2))


def unreliable_tools(flat, seed, tally):
    """One call in five fails: it raises, or claims success and does nothing, or acts and then raises.

    After a call, someone may move an item, even out of the robot's hands. For one seed in ten, an item is stolen.
    """
    chance, tools, rooms = random.Random(f"faults {seed}"), llmp.Tools(), sorted({one for one, _ in flat.doors})
    theft_at, calls = chance.randint(1, 3) if seed // LAYOUTS % 10 == 9 else None, Counter()

    def call(action, *args):
        fault = chance.choice(["raises", "lies", "acts and raises"]) if chance.random() < 0.2 else None
        calls["made"] += 1
        tally.update({"calls": 1, "calls that failed": bool(fault)})
        flat.has_acted = fault in (None, "acts and raises")
        if flat.has_acted:
            flat.act(action, *args)
        if calls["made"] == theft_at:
            del flat.places[chance.choice(sorted(flat.places))]
        elif calls["moves"] < 4 and chance.random() < 0.15:
            flat.places[chance.choice(sorted(flat.places))] = chance.choice(rooms)
            calls["moves"] += 1
            tally["items moved"] += 1
        if fault in ("raises", "acts and raises"):
            raise RuntimeError("the motor stalled")

    for action in ("move", "pick", "drop"):
        tools.action(action)(lambda robot, subject, room, action=action: call(action, robot, subject, room))
    tools.sensor("robot-at", "item-at", "carrying")(flat.facts)
    return tools


def simulate(seeds, **options):
    """`options` go to llmp.run. The counts that begin with WRONG must be zero."""
    tally, solutions = Counter(), {}
    for seed in seeds:
        flat = random_flat(seed % LAYOUTS)
        if seed % LAYOUTS not in solutions:
            solutions[seed % LAYOUTS] = llmp.plan(flat.statements(), "delivery", backend=options.get("backend"))
        tools = unreliable_tools(flat, seed, tally)
        run = llmp.run(solutions[seed % LAYOUTS], tools, **options)
        # Where a call raised and its item was moved too, the sensor cannot tell what happened, so the user is asked.
        while unknown := [step.id for step in run.steps if step.status == "unknown"]:
            tally["questions"] += 1
            answer = {"done" if flat.has_acted else "redo": unknown}
            run = llmp.resume(run.run_id, tools, backend=options.get("backend"), **answer)
        is_reachable = flat.goal.keys() <= flat.places.keys()
        tally[f"goal {'reachable' if is_reachable else 'lost'}, run {run.status}"] += 1
        tally["replans"] += run.spent["replans"]
        tally["WRONG: goal claimed but not shown"] += run.status == "done" and not flat.shows_goal()
        tally["WRONG: calls whose precondition was false"] += len(flat.misuses)
    return tally


class Walk:
    """The corridor's only plan, so that no time goes into search."""

    name, supports = "walk", ()

    def solve(self, domain, problem, limits):
        return Outcome(status="solved", steps=tuple(PlanStep("move", pair) for pair in pairwise(problem.objects)))


def overhead(steps, folder, sensor=False, parallel=1):
    """Milliseconds a step, setting up included. The state has a fact for each step, so it grows with the plan.

    `syncs` is the time that commits spend off the processor, waiting for the disk.
    """
    rooms = [f"r{number}" for number in range(steps + 1)]
    links = " ".join(f"(next {one} {other})" for one, other in pairwise(rooms))
    problem = f"(:objects {' '.join(rooms)} - room) (:init (at r0) {links}) (:goal (at {rooms[-1]}))"
    (folder / "domain.pddl").write_text(CORRIDOR)
    (folder / "problem.pddl").write_text(f"(define (problem walk) (:domain corridor) {problem})")
    solution = llmp.solve(folder / "domain.pddl", folder / "problem.pddl", backend=Walk(), quality="fast")
    tools, trail, waits, append = llmp.Tools(), ["r0"], [], Log.append
    tools.action("move")(lambda source, target: trail.append(target))
    if sensor:
        tools.sensor("at")(lambda: [("at", trail[-1])])

    def timed_append(log, events):
        began = time.perf_counter() - time.thread_time()
        append(log, events)
        waits.append(time.perf_counter() - time.thread_time() - began)

    with patch.object(Log, "append", timed_append):
        began, cpu_began = time.perf_counter(), time.process_time()
        run = llmp.run(solution, tools, parallel=parallel)
        total, cpu = time.perf_counter() - began, time.process_time() - cpu_began
    assert run.status == "done" and trail == rooms
    times = {"total": total, "syncs": sum(waits), "beyond syncs": total - sum(waits), "processor": cpu}
    return {name: seconds * 1000 / steps for name, seconds in times.items()} | {"commits": len(waits) / steps}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("what", choices=["simulate", "overhead"])
    parser.add_argument("--seeds", type=int, default=200)
    parser.add_argument("--retries", type=int, default=2)
    parser.add_argument("--steps", type=int, nargs="+", default=[100, 1000, 5000])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["LLMP_HOME"] = folder
        if options.what == "simulate":
            for name, count in sorted(simulate(range(options.seeds), retries=options.retries).items()):
                print(f"{count:6}  {name}")
            return
        overhead(10, Path(folder), sensor=True)  # Imports happen once, and are no part of a step.
        for name, setup in (("plain", {}), ("sensor", {"sensor": True}), ("parallel 4", {"parallel": 4})):
            for steps in options.steps:
                figures = overhead(steps, Path(folder), **setup)
                print(f"{name:<10} {steps:5} steps:", ", ".join(f"{key} {ms:.2f}" for key, ms in figures.items()))


if __name__ == "__main__":
    main()
