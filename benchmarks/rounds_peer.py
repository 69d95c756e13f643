"""PyVRP by itself, with its default settings, until it reaches a length: `benchmarks.rounds` runs this."""

import json
import sys
import time
from pathlib import Path

import numpy as np
import pyvrp


def main() -> None:
    instance, target = json.loads(Path(sys.argv[1]).read_text()), round(float(sys.argv[2]) * 10)
    points, windows = np.array(instance["node_coord"]), np.array(instance["time_window"]) * 10
    tenths = np.floor(10 * np.linalg.norm(points[:, None] - points, axis=2)).astype(np.int64)
    clients = [
        pyvrp.Client(place, [instance["demand"][place]], [0], instance["service_time"] * 10, *windows[place])
        for place in range(1, len(points))
    ]
    vans = pyvrp.VehicleType(instance["vehicles"], [instance["capacity"]], tw_late=windows[0][1])
    locations = [pyvrp.Location(*point) for point in points]
    data = pyvrp.ProblemData(locations, clients, [pyvrp.Depot(0)], [vans], [tenths], [tenths])
    deadline = time.monotonic() + 60
    result = pyvrp.solve(data, lambda cost: cost <= target or time.monotonic() > deadline, collect_stats=False)
    print(result.cost() / 10)


if __name__ == "__main__":
    main()
