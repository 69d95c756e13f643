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


def measure(name: str, statements: str, domain: str, *options: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        task = Path(folder) / "task.txt"
        task.write_text(statements, encoding="utf-8")
        start = time.perf_counter()
        command = [sys.executable, "-m", "llmp", "plan", str(task), "--domain", domain, "--json", *options]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
            assert process.stdout
            result = json.load(process.stdout)
            usage = os.wait4(process.pid, 0)[2] if hasattr(os, "wait4") else None
        seconds = time.perf_counter() - start
    memory = f", {usage.ru_maxrss / (2**20 if sys.platform == 'darwin' else 2**10):.0f} MB" if usage else ""
    known = f" (optimum {OPTIMA[name]})" if name in OPTIMA else ""
    proof = "proven" if result["optimal"] else " ".join(["not proven.", *(i["message"] for i in result["issues"])])
    print(f"{name}: {result['status']}, {seconds:.1f} s{memory}, makespan {result['makespan']}{known}, {proof}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("names", nargs="*", metavar="NAME", default=[*OPTIMA, "project"], help="default: all")
    parser.add_argument("--optimal", action="store_true", help="wait for a proof, for up to ten minutes")
    options = parser.parse_args()
    for name in options.names:
        if name == "project":
            measure("project of 500", project_statements(500), "project")
        else:
            statements = jobshop_statements((options.data / "jobshop" / f"{name}.txt").read_text(encoding="utf-8"))
            measure(name, statements, "jobshop", *["--optimal", "--timeout", "600"] * options.optimal)


if __name__ == "__main__":
    main()
