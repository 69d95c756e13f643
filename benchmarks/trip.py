"""NATURAL PLAN's trips: `python -m benchmarks.trip DATA` from statements, or with `--prose` through a model."""

import argparse
import json
import time
from collections import Counter
from itertools import pairwise
from pathlib import Path
from typing import Any

import llmp
from llmp.results import Result

Task = dict[str, Any]


def tasks_of(data: Path) -> list[Task]:
    return [json.loads(line) for line in (data / "natural-plan" / "trips.jsonl").read_text("utf-8").splitlines()]


def statements_of(task: Task) -> str:
    facts = task["constraints"]
    lines = [f"the trip lasts {facts['trip_length']} days"]
    lines += [f"I spend {each['days']} days in {each['city']}" for each in facts["city_length"]]
    lines += [f"I am in {each['city']} day {each['start']} to day {each['end']}" for each in facts["city_day_ranges"]]
    return "\n".join([*lines, *(f"one way: {source} to {target}" for source, target in task["flights"])])


def is_right(task: Task, result: Result) -> bool:
    """Judged by the task's constraints, since some have several answers."""
    facts = task["constraints"]
    stays = [(step.args[-3], *(int(day.removeprefix("day ")) for day in step.args[-2:])) for step in result.steps]
    days = {city: range(first, last + 1) for city, first, last in stays}
    return (
        sorted((city, last - first + 1) for city, first, last in stays)
        == sorted((each["city"], each["days"]) for each in facts["city_length"])
        and (stays[0][1], stays[-1][2]) == (1, facts["trip_length"])
        and all(a[2] == b[1] and [a[0], b[0]] in task["flights"] for a, b in pairwise(stays))
        and all(each[end] in days[each["city"]] for each in facts["city_day_ranges"] for end in ("start", "end"))
    )


def verdict(task: Task, result: Result) -> str:
    is_good = result.domain == "trip" and is_right(task, result)
    if result.provisional:
        return "right once confirmed" if is_good else "provisional and wrong"
    if result.status in ("solved", "unsolvable"):
        return "right" if is_good else "wrong-but-accepted"
    return "declined"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--prose", action="store_true", help="give llmp the text alone")
    parser.add_argument("--first", type=int, metavar="N", help="only the first N tasks")
    parser.add_argument("--model")
    parser.add_argument("--base-url")
    options, verdicts = parser.parse_args(), Counter[str]()
    for task in tasks_of(options.data)[: options.first]:
        start = time.perf_counter()
        if options.prose:
            result = llmp.plan(task["text"], model=options.model, base_url=options.base_url)
        else:
            result = llmp.plan(statements_of(task), "trip")
        verdicts[said := verdict(task, result)] += 1
        print(f"{task['id']}: {said}, {time.perf_counter() - start:.1f} s", *result.questions, flush=True)
    print(dict(verdicts))


if __name__ == "__main__":
    main()
