"""The everyday tasks' recorded facts, rewritten as statements."""

from collections.abc import Callable, Iterator
from typing import Any

from llmp.domain.forms import quote

Facts = dict[str, Any]


def _blocks(facts: Facts) -> Iterator[str]:
    readings = facts.get("defect", {}).get("readings", [facts])
    for stack in {tuple(stack): None for reading in readings for stack in reading["stacks"]}:
        yield f"now: from the table up: {', '.join(map(quote, stack))}"
    yield f"now: the arm holds {quote(facts['holding'])}" if facts["holding"] else "now: the arm is empty"
    yield from (f"goal: {quote(block)} is on {quote(below)}" for block, below in facts["goal_on"])
    yield from (f"goal: {quote(block)} is on the table" for block in facts["goal_on_table"])


def _delivery(facts: Facts) -> Iterator[str]:
    yield f"rooms: {', '.join(map(quote, facts['rooms']))}"
    yield from (f"{quote(room)} connects to {quote(other)}" for room, other in facts["connections"] or [])
    for name, robot in facts["robots"].items():
        yield f"now: robot {quote(name)} is in {quote(robot['at'])}"
        yield f"{quote(name)} can carry {robot['capacity']}"
        yield from (f"now: {quote(name)} holds {quote(item)}" for item in robot["carrying"])
        if robot["end_at"]:
            yield f"goal: {quote(name)} is in {quote(robot['end_at'])}"
    for name, item in facts["items"].items():
        if item["at"]:
            yield f"now: {quote(name)} is in {quote(item['at'])}"
        yield f"goal: {quote(name)} is " + (f"in {quote(item['to'])}" if item["to"] else "delivered")


def _logistics(facts: Facts) -> Iterator[str]:
    for name, city in facts["cities"].items():
        yield f"city {quote(name)} has {', '.join(map(quote, city['places']))}"
        yield from (f"airports: {quote(airport)}" for airport in city["airports"])
    yield from (f"now: truck {quote(name)} is at {quote(place)}" for name, place in facts["trucks"].items())
    yield from (f"now: plane {quote(name)} is at {quote(place)}" for name, place in facts["airplanes"].items())
    yield from (f"goal: {quote(name)} is at {quote(place)}" for name, place in facts["vehicles_end_at"].items())
    for name, package in facts["packages"].items():
        if package["at"] in {*facts["trucks"], *facts["airplanes"]}:
            yield f"now: {quote(package['at'])} holds {quote(name)}"
        else:
            yield f"now: {quote(name)} is at {quote(package['at'])}"
        yield f"goal: {quote(name)} is " + (f"at {quote(package['to'])}" if package["to"] else "delivered")


def _jobshop(facts: Facts) -> Iterator[str]:
    for job, steps in facts["jobs"].items():
        yield from (f"{quote(job)} goes on {quote(step['machine'])} for {step['minutes']} minutes" for step in steps)
    yield from _deadline(facts)


def _project(facts: Facts) -> Iterator[str]:
    yield from (f"there are {number} of {quote(name)}" for name, number in facts["resources"].items())
    for name, task in facts["tasks"].items():
        readings = facts.get("defect", {}).get("readings", [{}])
        lengths = dict.fromkeys(reading.get(f"tasks.{name}.minutes", task["minutes"]) for reading in readings)
        yield from (f"{quote(name)} takes {minutes} minutes" for minutes in lengths if minutes is not None)
        yield from (f"{quote(name)} needs {number} of {quote(what)}" for what, number in task["uses"].items())
        yield from (f"{quote(name)} comes after {quote(other)}" for other in task["after"])
    yield from _deadline(facts)


def _deadline(facts: Facts) -> list[str]:
    return [f"everything is due within {facts['deadline_minutes']} minutes"] if facts["deadline_minutes"] else []


def _meeting(facts: Facts) -> Iterator[str]:
    yield f"the meeting is for {', '.join(map(quote, facts['busy']))}"
    yield f"the meeting can be {' to '.join(facts['window'])}"
    if facts["duration_minutes"]:
        yield f"the meeting lasts {facts['duration_minutes']} minutes"
    for name, periods in facts["busy"].items():
        if periods:
            yield f"{quote(name)} is busy {', '.join(' to '.join(period) for period in periods)}"
    bounds = {"not_before": "starts no earlier than", "start_by": "starts by", "end_by": "ends by"}
    yield from (f"the meeting {words} {facts[key]}" for key, words in bounds.items() if facts[key])


SCHEDULING_WORLDS = ("jobshop", "project", "meeting")

WORLDS: dict[str, Callable[[Facts], Iterator[str]]] = {
    "blocks": _blocks,
    "delivery": _delivery,
    "logistics": _logistics,
    "jobshop": _jobshop,
    "project": _project,
    "meeting": _meeting,
}


def statements_for(task: Facts) -> str:
    return "\n".join(WORLDS[task["world"]](task["model"]))
