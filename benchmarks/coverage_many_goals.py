"""Time tasks with hundreds of items, from statements to a validated plan.

python benchmarks/coverage_many_goals.py [--items 500] [--timeout 60] [--only WORD]
"""

import argparse
import random
import time

import llmp

_DISTANCES_AND_RULE = (
    "distance: room1 to room2 is 7",
    "distance: every other move is 3",
    "never: Bot1 is in room5",
)


def delivery(items, rooms=10, robots=1, capacity="1", corridor=False, extra=()):
    pick = random.Random(1).sample
    lines = [f"now: robot Bot{robot} is in room{robot}" for robot in range(robots)]
    lines += [f"capacity: Bot{robot} can carry {capacity}" for robot in range(robots)]
    lines += [f"doors: room{room} connects to room{room + 1}" for room in range(rooms - 1) if corridor]
    for item in range(items):
        start, end = pick(range(rooms), 2)
        lines += [f"now: box{item} is in room{start}", f"goal: box{item} is in room{end}"]
    return "\n".join([*lines, *extra]), "delivery"


def logistics(items, cities=5):
    pick = random.Random(1).sample
    places = [f"{kind}{city}" for city in range(cities) for kind in ("port", "depot", "shop")]
    lines = ["now: plane P is at port0"]
    for city in range(cities):
        lines += [f"city town{city} has port{city}, depot{city}, shop{city}", f"airports: port{city}"]
        lines.append(f"now: truck T{city} is at depot{city}")
    for item in range(items):
        start, end = pick(places, 2)
        lines += [f"now: box{item} is at {start}", f"goal: box{item} is at {end}"]
    return "\n".join(lines), "logistics"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--items", type=int, default=500)
    parser.add_argument("--timeout", type=float, default=60)
    parser.add_argument("--only", default="", help="only the tasks whose name has this in it")
    options = parser.parse_args()
    items = options.items
    tasks = {
        "one robot, 10 rooms": delivery(items),
        "3 robots that carry 4, 50 rooms": delivery(items, 50, 3, "4"),
        "2 robots that carry 2, a corridor of 30 rooms": delivery(items, 30, 2, "2", corridor=True),
        "one robot that carries everything, 20 rooms": delivery(items, 20, capacity="everything"),
        "2 robots, distances and a rule, 10 rooms": delivery(items, 10, 2, "2", extra=_DISTANCES_AND_RULE),
        "logistics with 5 cities": logistics(items),
    }
    for name, (text, domain) in tasks.items():
        if options.only in name:
            started = time.monotonic()
            result = llmp.plan(text, domain, timeout=options.timeout)
            row = (result.status, f"{len(result.steps)} steps", result.backend, f"{time.monotonic() - started:.1f} s")
            print(name, *row, *(issue.message for issue in result.issues[:1]), sep="  ", flush=True)


if __name__ == "__main__":
    main()
