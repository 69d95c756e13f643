"""Projects and job shops, beside PyJobShop, each as a whole process: `python -m benchmarks.shops DATA [NAME ...]`."""

import argparse
import json
import statistics
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from benchmarks.scheduling import OPTIMA, timed

_SECONDS = 60


@dataclass
class Instance:
    """A task has its modes, each a length and what it needs. In a shop, `jobs` lists each job's tasks in order."""

    capacities: list[int]
    tasks: list[list[tuple[int, dict[int, int]]]]
    order: list[tuple[int, int]]
    jobs: list[range]


def read_instance(path: Path) -> Instance:
    lines = [line.split() for line in path.read_text(encoding="utf-8").splitlines() if not line.startswith("#")]
    head, *rows = [list(map(int, line)) for line in lines if line]
    if path.suffix == ".rcp":
        capacities, *rows = rows
        tasks = [[(row[0], {r: n for r, n in enumerate(row[1 : head[1] + 1]) if n})] for row in rows]
        order = [(task, later - 1) for task, row in enumerate(rows) for later in row[head[1] + 2 :]]
        return Instance(capacities, tasks, order, [])
    shop = Instance([1] * head[1], [], [], [])
    is_flexible = path.parent.name == "fjsp"
    for row in rows:
        numbers, first = iter(row), len(shop.tasks)
        for _ in range(next(numbers) if is_flexible else len(row) // 2):
            pairs = [(next(numbers), next(numbers)) for _ in range(next(numbers) if is_flexible else 1)]
            shop.tasks.append([(length, {machine: 1}) for machine, length in pairs])
        shop.jobs.append(range(first, len(shop.tasks)))
        shop.order += [(task, task + 1) for task in shop.jobs[-1][:-1]]
    return shop


def statements(instance: Instance) -> str:
    lines = []
    for job, tasks in enumerate(instance.jobs):
        visited = set()
        for modes in (instance.tasks[task] for task in tasks):
            machines = ", ".join(f"M{machine}" for _, needs in modes for machine in needs)
            verb = "on either" if modes[1:] else "back on" if machines in visited else "on"
            lines.append(f"J{job} goes {verb} {machines} for {', '.join(f'{length} min' for length, _ in modes)}")
            visited.add(machines)
    if not instance.jobs:
        lines += [f"there are {count} of R{resource}" for resource, count in enumerate(instance.capacities)]
        for task, ((length, needs),) in enumerate(instance.tasks):
            lines += [f"T{task} takes {length} min", *(f"T{task} needs {n} of R{r}" for r, n in needs.items())]
        lines += [f"T{later} comes after T{task}" for task, later in instance.order]
    return "\n".join(lines)


def solve_with_peer(instance: Instance, seconds: float) -> None:
    from pyjobshop import Model

    model = Model()
    resources = [model.add_machine() if instance.jobs else model.add_renewable(n) for n in instance.capacities]
    tasks = [model.add_task() for _ in instance.tasks]
    for task, modes in zip(tasks, instance.tasks, strict=True):
        for length, needs in modes:
            demands = None if instance.jobs else list(needs.values())
            model.add_mode(task, [resources[each] for each in needs], length, demands)
    for first, second in instance.order:
        model.add_end_before_start(tasks[first], tasks[second])
    result = model.solve(time_limit=seconds, display=False)
    print(json.dumps({"makespan": round(result.objective), "optimal": result.status.value == "Optimal"}))


def compare(path: Path, optimum: int) -> tuple[float, float] | None:
    """The ratios of time and of CPU time, if both prove the optimum. Without llmp's proof, the peer gets as long."""
    instance = read_instance(path)
    with tempfile.TemporaryDirectory() as folder:
        (task := Path(folder) / "task.txt").write_text(statements(instance), encoding="utf-8")
        domain = "jobshop" if instance.jobs else "project"
        ours = timed([sys.executable, "-m", "llmp", "plan", str(task), "--domain", domain, "--json"])
    seconds = _SECONDS if ours.result["optimal"] else ours.seconds
    peer = timed([sys.executable, "-m", "benchmarks.shops", str(path), "--peer", str(seconds)])
    said = (
        f"{e.result['makespan']}{' proven' * e.result['optimal']} in {e.seconds:.1f} s (CPU {e.cpu:.1f})"
        for e in (ours, peer)
    )
    print("{}: optimum {}; llmp {}; PyJobShop {}".format(path.stem, optimum, *said), flush=True)
    return (
        (ours.seconds / peer.seconds, ours.cpu / peer.cpu)
        if ours.result["optimal"] and peer.result["optimal"]
        else None
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("names", nargs="*", metavar="NAME", help="instances (default: all)")
    parser.add_argument("--peer", type=float, metavar="SECONDS", help="only run PyJobShop, on the one instance DATA")
    options = parser.parse_args()
    if options.peer:
        return solve_with_peer(read_instance(options.data), options.peer)
    optima = {options.data / "jobshop" / f"{name}.txt": value for name, value in OPTIMA.items()}
    for folder, suffix in (("rcpsp", "rcp"), ("fjsp", "txt")):
        known = json.loads((options.data / folder / "optima.json").read_text(encoding="utf-8"))
        optima |= {options.data / folder / f"{name}.{suffix}": value for name, value in known.items()}
    chosen = {path: value for path, value in optima.items() if path.stem in options.names or not options.names}
    if ratios := list(filter(None, (compare(path, value) for path, value in chosen.items()))):
        wall, cpu = map(statistics.median, zip(*ratios, strict=True))
        print(f"Over {len(ratios)} proofs, llmp's median time is {wall:.2f} times PyJobShop's (CPU {cpu:.2f}).")
    return None


if __name__ == "__main__":
    main()
