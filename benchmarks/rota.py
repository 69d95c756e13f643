"""Nurse rosters and a rota of 40 people, whole process: `python -m benchmarks.rota DATA`."""

import argparse
import json
import random
from collections import Counter, defaultdict
from itertools import groupby, pairwise
from pathlib import Path
from typing import Any

from benchmarks.processes import run_plan

Sections = dict[str, list[list[str]]]


def read_instance(text: str) -> Sections:
    sections: Sections = {}
    for line in (line.strip() for line in text.splitlines() if line.strip() and not line.startswith("#")):
        if line.startswith("SECTION_"):
            rows = sections[line.removeprefix("SECTION_")] = []
        else:
            rows.append(line.split(","))
    return sections


def statements_of(instance: Sections) -> str:
    """The instances give no hours, so every shift starts at 8:00."""
    ((under, over),) = {tuple(row[3:]) for row in instance["COVER"]}
    lines = [f"the rota lasts {instance['HORIZON'][0][0]} days", "shares need not be even"]
    lines += [f"each missing person costs {under}", f"each extra person costs {over}"]
    for shift, minutes, barred in instance["SHIFTS"]:
        lines.append(f"shift {shift} runs 08:00-{8 + int(minutes) // 60}:{int(minutes) % 60:02}")
        lines += [f"shift {shift} cannot be followed by shift {each}" for each in barred.split("|") if each]
    for name, limits, most, least, longest, shortest, off, weekends in instance["STAFF"]:
        rules = ["works shift {} at most {} times".format(*each.split("=")) for each in limits.split("|")]
        rules += [f"works at most {most} minutes in all", f"works at least {least} minutes in all"]
        rules += [f"works at most {longest} days in a row", f"works at least {shortest} days in a row"]
        rules += [f"has at least {off} days off in a row", f"works at most {weekends} weekends"]
        lines += [f"nurse {name} {rule}" for rule in rules]
    lines += [f"nurse {name} cannot work day {int(day) + 1}" for name, *days in instance["DAYS_OFF"] for day in days]
    for section, wish in (("SHIFT_ON_REQUESTS", "would like to"), ("SHIFT_OFF_REQUESTS", "would rather not")):
        for name, day, shift, weight in instance[section]:
            lines.append(f"nurse {name} {wish} work shift {shift} on day {int(day) + 1}, with weight {weight}")
    lines += [
        f"shift {shift} needs {count} people on day {int(day) + 1}" for day, shift, count, *_ in instance["COVER"]
    ]
    return "\n".join(lines)


def score(instance: Sections, steps: list[dict[str, Any]]) -> int | None:
    """The instance's own objective, or None if a hard constraint is broken."""
    days = range(int(instance["HORIZON"][0][0]))
    rows: dict[str, list[str]] = defaultdict(lambda: [""] * len(days))
    for name, shift, day in ([each.split()[1] for each in step["args"]] for step in steps):
        rows[name][int(day) - 1] += shift
    lengths = {shift: int(minutes) for shift, minutes, _ in instance["SHIFTS"]}
    barred = {(shift, each) for shift, _, others in instance["SHIFTS"] for each in others.split("|") if each}
    holds = not any(rows[name][int(day)] for name, *off in instance["DAYS_OFF"] for day in off)
    for name, limits, *numbers in instance["STAFF"]:
        (most, least, longest, shortest, off, weekends), row = map(int, numbers), rows[name]
        runs = [(is_on, len(list(run))) for is_on, run in groupby(map(bool, row))]
        holds &= (
            all(row.count(shift) <= int(count) for shift, count in (each.split("=") for each in limits.split("|")))
            and least <= sum(lengths[shift] for shift in row if shift) <= most
            and barred.isdisjoint(pairwise(row))
            and all(length <= longest for is_on, length in runs if is_on)
            and all(length >= (shortest if is_on else off) for is_on, length in runs[1:-1])
            and len({day // 7 for day in days if day % 7 > 4 and row[day]}) <= weekends
        )
    staffed = Counter((str(day), row[day]) for row in rows.values() for day in days)
    cost = sum(int(w) for name, day, shift, w in instance["SHIFT_ON_REQUESTS"] if rows[name][int(day)] != shift)
    cost += sum(int(w) for name, day, shift, w in instance["SHIFT_OFF_REQUESTS"] if rows[name][int(day)] == shift)
    for day, shift, count, under, over in instance["COVER"]:
        gap = staffed[day, shift] - int(count)
        cost += max(gap * int(over), -gap * int(under))
    return cost if holds else None


def generated(people: int, weeks: int, seed: int = 0) -> str:
    """Three shifts, a skill, two kinds of contract, some leave, and three wishes each."""
    chance, days = random.Random(seed), weeks * 7
    lines = [
        f"the rota starts on 1 March 2027\nthe rota lasts {weeks} weeks",
        "Early runs 06:00-14:00\nLate runs 14:00-22:00\nNight runs 22:00-06:00",
        f"Early, Late need {people // 4} people\nEarly, Late need {people // 6} people on weekends",
        f"Night needs {people // 8} people\nEarly, Late, Night need 1 with first aid",
        "everyone works at most 48 hours a week\neveryone works at most 5 days in a row",
        f"everyone has at least 2 days off in a row\neveryone works at most {weeks - weeks // 4} weekends",
    ]
    for name in (f"P{number}" for number in range(1, people + 1)):
        first = chance.randint(1, days - 4)
        lines.append(f"{name} is contracted for {chance.choice([40, 40, 24])} hours a week")
        lines += [f"{name} has the skill first aid"] * (chance.random() < 0.4)
        lines += [f"{name} is on leave day {first} to day {first + 4}"] * (chance.random() < 0.3)
        for day in chance.sample(range(1, days + 1), 3):
            lines.append(f"{name} would like day {day} off, with weight {chance.randint(1, 3)}")
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("names", nargs="*", metavar="NAME", help="Instance1 to Instance4, or large; default: all")
    options = parser.parse_args()
    optima = json.loads((options.data / "nurse" / "optima.json").read_text("utf-8"))
    for name in options.names or [*optima, "large"]:
        if name == "large":
            run = run_plan(generated(40, 4), "rota")
            figure = f"40 people for four weeks, {len(run.output['steps'])} shifts, cost {run.output['cost']}"
        else:
            instance = read_instance((options.data / "nurse" / f"{name}.txt").read_text("utf-8"))
            run = run_plan(statements_of(instance), "rota")
            figure = f"scores {score(instance, run.output['steps'])} (optimum {optima[name]})"
        proof = "proven" if run.output["optimal"] else " ".join(each["message"] for each in run.output["issues"])
        print(f"{name}: {run.output['status']}, {figure}, {run}. {proof}", flush=True)


if __name__ == "__main__":
    main()
