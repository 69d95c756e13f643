"""NATURAL PLAN's calendar and visits tasks: their constraints as statements, and judges that use no llmp code."""

import re
from collections.abc import Iterator
from typing import Any

import llmp
from llmp.domain.forms import quote

Task = dict[str, Any]

_WEEK = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_DAY = 24 * 60


def calendar_statements(task: Task) -> str:
    lines = [
        f"the meeting lasts {_length(task)} minutes",
        f"the meeting can be {', '.join(_days(task))}, 00:00 to 24:00",
        *(f"everyone is busy {day}, {_clock(start)} to {_clock(end)}" for day, start, end in _barred(task)),
    ]
    return "\n".join(lines)


def calendar_is_right(task: Task, result: llmp.Result) -> bool:
    """Any slot that meets the constraints, and the earliest where the text asks for that."""
    days, length = _days(task), _length(task)
    free = [
        (_WEEK.index(day) - _WEEK.index(days[0])) * _DAY + start
        for day in days
        for start in range(_DAY - length + 1)
        if not any(on == day and start < end and begin < start + length for on, begin, end in _barred(task))
    ]
    slots = free[:1] if re.search("earli?e?st", task["text"]) else free
    return len(result.steps) == 1 and (step := result.steps[0]).start in slots and step.end == step.start + length


def visits_statements(task: Task) -> str:
    return "\n".join(_visits(task["constraints"]))


def visits_is_right(task: Task, result: llmp.Result) -> bool:
    """A feasible day, going straight from each meeting to the next, that meets as many people as the reference."""
    facts = task["constraints"]
    people = {person["name"].casefold(): person for person in facts["people_to_meet"]}
    walks = {(each["place"]["from"], each["place"]["to"]): each["walking_time"] for each in facts["travel_distances"]}
    place, now = facts["start"]["location"], _minutes(facts["start"]["time_of_day"])
    meetings = [step for step in result.steps if step.action != "travel"]
    for step in meetings:
        if not (person := people.pop(step.args[0].casefold(), None)):
            return False
        now += 0 if place == person["location"] else walks[place, person["location"]]
        opens, closes = (_minutes(person["time_of_day"][edge]) for edge in ("from", "to"))
        if not (max(now, opens) <= step.start <= step.end - person["min_meeting_duration"] and step.end <= closes):
            return False
        place, now = person["location"], step.end
    return len(meetings) >= sum(line.startswith("You meet") for line in task["reference"])


def _visits(facts: Task) -> Iterator[str]:
    yield f"I start from {quote(facts['start']['location'])}"
    yield f"I start at {facts['start']['time_of_day']}"
    for each in facts["travel_distances"]:
        yield f"{quote(each['place']['from'])} to {quote(each['place']['to'])} takes {each['walking_time']} minutes"
    for person in facts["people_to_meet"]:
        name, hours = quote(person["name"]), person["time_of_day"]
        yield f"{name} is at {quote(person['location'])} during {hours['from']} to {hours['to']}"
        yield f"I see {name} for {person['min_meeting_duration']} minutes"


def _length(task: Task) -> int:
    return round(task["constraints"]["meeting_duration"] * 60)


def _days(task: Task) -> list[str]:
    return sorted({each["day"] for each in task["constraints"]["disallowed_ranges"]}, key=_WEEK.index)


def _barred(task: Task) -> list[tuple[str, int, int]]:
    ranges = task["constraints"]["disallowed_ranges"]
    return [(each["day"], round(each["start"] * 60), round(each["end"] * 60)) for each in ranges]


def _clock(minutes: int) -> str:
    return f"{minutes // 60:02}:{minutes % 60:02}"


def _minutes(text: str) -> int:
    hour, minute = map(int, text[:-2].split(":"))
    return (hour % 12 + 12 * text.endswith("PM")) * 60 + minute
