"""Time `llmp plan` on job-shop instances and a large project, whole process: `python -m benchmarks.scheduling DATA`."""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

OPTIMA = {"ft06": 55, "la01": 666, "la02": 655, "la03": 597, "la04": 590, "la05": 593, "la16": 945, "ft10": 930}


def jobshop_statements(instance: str) -> str:
    """From the usual format: the numbers of jobs and machines, then a line of machines and times for each job."""
    _, *jobs = [line.split() for line in instance.splitlines() if line.strip() and not line.startswith("#")]
    return "\n".join(
        f"J{job} goes on M{machine} for {length} minutes"
        for job, row in enumerate(jobs, 1)
        for machine, length in zip(row[::2], row[1::2], strict=True)
    )


def project_statements(size: int, seed: int = 0) -> str:
    """Each task needs up to three of eight pools, and waits for up to three of the forty tasks before it."""
    chance = random.Random(seed)
    lines = [f"there are {chance.randint(4, 8)} of P{pool}" for pool in range(8)]
    for task in range(size):
        lines.append(f"T{task} takes {chance.randint(5, 120)} minutes")
        pools = chance.sample(range(8), chance.randint(1, 3))
        lines += [f"T{task} needs {chance.randint(1, 4)} of P{pool}" for pool in pools]
        if earlier := chance.sample(range(max(task - 40, 0), task), min(chance.randint(0, 3), task)):
            lines.append(f"T{task} comes after {', '.join(f'T{each}' for each in earlier)}")
    return "\n".join(lines)


def year_statements(size: int, seed: int = 0) -> str:
    """Tasks of up to eight days for twelve people, with a lunch break, holidays, leave and part-time weeks."""
    chance = random.Random(seed)
    lines = ["work starts on 2027-01-04", "working hours are Mon-Fri 9:00-12:00, 13:00-17:00"]
    lines += ["holidays are 2027-03-26, 2027-03-29, 2027-05-03, 2027-12-24 to 2027-12-31"]
    lines += ["P0 is only free Mon-Thu", "P1 is only free 9:00-15:00", "P2 is busy every other Friday"]
    lines += [f"P{person} is busy 2027-{person + 1:02}-08 to 2027-{person + 1:02}-19" for person in range(12)]
    for task in range(size):
        lines.append(f"T{task} takes {chance.choice(['2 hours', '4 hours', *(f'{n} days' for n in range(2, 9))])}")
        people = chance.sample(range(12), chance.choice([1, 1, 2]))
        lines.append(f"T{task} needs {'either ' * (len(people) - 1)}{', '.join(f'P{each}' for each in people)}")
        if earlier := chance.sample(range(max(task - 60, 0), task), min(chance.randint(0, 2), task)):
            lines.append(f"T{task} comes after {', '.join(f'T{each}' for each in earlier)}")
    return "\n".join(lines)


class Timed(NamedTuple):
    result: dict[str, Any]
    seconds: float
    cpu: float
    megabytes: float


def timed(command: list[str]) -> Timed:
    """Run a command that prints JSON."""
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        assert process.stdout
        result = json.load(process.stdout)
        usage = os.wait4(process.pid, 0)[2]
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Timed(result, time.perf_counter() - start, usage.ru_utime + usage.ru_stime, megabytes)


def measure(name: str, statements: str, domain: str, *options: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        (task := Path(folder) / "task.txt").write_text(statements, encoding="utf-8")
        command = [sys.executable, "-m", "llmp", "plan", str(task), "--domain", domain, "--json", *options]
        result, seconds, cpu, megabytes = timed(command)
    known = f" (optimum {OPTIMA[name]})" if name in OPTIMA else ""
    known += f", until {end}" if (end := max((step.get("ends_at", "") for step in result["steps"]), default="")) else ""
    proof = "proven" if result["optimal"] else " ".join(["not proven.", *(i["message"] for i in result["issues"])])
    spent = f"{seconds:.1f} s (CPU {cpu:.1f}), {megabytes:.0f} MB"
    print(f"{name}: {result['status']}, {spent}, makespan {result['makespan']}{known}, {proof}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("names", nargs="*", metavar="NAME", default=[*OPTIMA, "project", "year"], help="default: all")
    parser.add_argument("--optimal", action="store_true", help="wait for a proof, for up to ten minutes")
    options = parser.parse_args()
    for name in options.names:
        if name == "project":
            measure("project of 500", project_statements(500), "project")
        elif name == "year":
            measure("500 tasks over a year", year_statements(500), "project", "--zone", "Europe/Berlin")
        else:
            statements = jobshop_statements((options.data / "jobshop" / f"{name}.txt").read_text(encoding="utf-8"))
            measure(name, statements, "jobshop", *["--optimal", "--timeout", "600"] * options.optimal)


if __name__ == "__main__":
    main()
