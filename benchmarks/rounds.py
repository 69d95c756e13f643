"""Solomon's instances and 200 stops beside PyVRP, whole process: `python -m benchmarks.rounds DATA`."""

import argparse
import json
import random
import tempfile
from itertools import combinations
from math import dist, floor
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.processes import run_module, run_plan

Instance = dict[str, Any]
"""As the library vrplib reads it. Times and distances are in minutes, and place 0 is the depot."""


def random_instance(stops: int, vans: int, seed: int = 0) -> Instance:
    """Half of the stops have a window of two hours, in a day of ten."""
    chance = random.Random(seed)
    opens = [chance.randrange(0, 421, 30) if chance.random() < 0.5 else None for _ in range(stops)]
    demand = [chance.randint(1, 9) for _ in range(stops)]
    return {
        "vehicles": vans,
        "capacity": sum(demand) * 6 // 5 // vans,
        "service_time": 5,
        "node_coord": [(0, 0), *((chance.randint(-300, 300) / 10, chance.randint(-300, 300) / 10) for _ in opens)],
        "demand": [0, *demand],
        "time_window": [(0, 600), *((0, 600) if each is None else (each, each + 120) for each in opens)],
    }


def statements_of(instance: Instance, *, as_table: bool) -> str:
    """Solomon's distances are cut to one decimal, which takes a table. Coordinates are exact."""
    lines = [f"there are {instance['vehicles']} vans", f"every vehicle carries {instance['capacity']}"]
    lines += ["c0 is the depot", f"every stop takes {instance['service_time']} minutes"]
    lines.append(f"everything is done within {instance['time_window'][0][1]} minutes")
    for number, (load, (first, last)) in list(enumerate(zip(instance["demand"], instance["time_window"], strict=True)))[
        1:
    ]:
        lines += [f"c{number} gets {load}", f"c{number} is reached between {first} minutes and {last} minutes"]
    places = list(enumerate(instance["node_coord"]))
    if as_table:
        lines += [f"c{a} to c{b} takes {_tenths(p, q) / 10} minutes" for (a, p), (b, q) in combinations(places, 2)]
    else:
        lines += ["vehicles drive at 60 km/h", *(f"c{number} is at x {x}, y {y}" for number, (x, y) in places)]
    return "\n".join(lines)


def generated(stops: int, vans: int) -> str:
    names = ", ".join(f"c{number}" for number in range(1, stops + 1))
    return f"the stops are {names}\n{statements_of(random_instance(stops, vans), as_table=False)}"


def length_of(instance: Instance, steps: list[dict[str, Any]]) -> float:
    legs = [[instance["node_coord"][int(name[1:])] for name in s["args"][1:]] for s in steps if s["action"] == "drive"]
    return sum(_tenths(*leg) for leg in legs) / 10


def _tenths(one: Any, other: Any) -> int:
    return floor(10 * dist(one, other))


def compare(name: str, instance: Instance, statements: str, optimum: float | None) -> float:
    """How many times as long llmp takes. PyVRP is told llmp's length, and stops on reaching it or after a minute."""
    ours = run_plan(statements, "rounds")
    length = length_of(instance, ours.output["steps"])
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder) / "instance.json").write_text(json.dumps(instance, default=lambda each: each.tolist()))
        theirs = run_module("benchmarks.rounds_peer", str(file), str(length))
    gap = f" ({length / optimum - 1:+.1%} on {optimum})" if optimum else ""
    print(f"{name}: llmp {ours.output['status']} {length}{gap}, {ours}; PyVRP {theirs.output}, {theirs}", flush=True)
    return ours.seconds / theirs.seconds


def main() -> None:
    import vrplib

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("names", nargs="*", metavar="NAME", help="such as C101.25, or large; default: all")
    options, ratios = parser.parse_args(), []
    optima = json.loads((options.data / "vrptw" / "optima.json").read_text("utf-8"))
    for name in options.names or [*optima, "large"]:
        if name == "large":
            ratio = compare("200 stops for 10 vans", random_instance(200, 10), generated(200, 10), None)
            print(f"On that, llmp takes {ratio:.1f} times as long.")
        else:
            instance = vrplib.read_instance(options.data / "vrptw" / f"{name}.vrptw", compute_edge_weights=False)
            ratios.append(compare(name, instance, statements_of(instance, as_table=True), optima[name]["distance"]))
    if ratios:
        print(f"On Solomon's instances, llmp takes a median of {median(ratios):.1f} times as long.")


if __name__ == "__main__":
    main()
