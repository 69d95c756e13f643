"""Count the LLM+P reference problems that the default backend solves in time.

    python benchmarks/coverage.py DATA results.jsonl [--timeout 60] [--quality default]

DATA holds llm-p/DOMAIN/{domain,p*}.pddl. Each result is appended as a line, and a second run goes on from there.
"""

import argparse
import json
import time
from pathlib import Path

from llmp.files import read_text
from llmp.pddl.reader import read_domain, read_problem
from llmp.solving.solver import solve


def attempt(path, timeout, quality):
    started = time.monotonic()
    domain, _ = read_domain(read_text(path.with_name("domain.pddl")))
    problem, _ = read_problem(read_text(path), domain)
    outcome = solve(domain, problem, timeout=timeout, quality=quality)
    return {
        "status": outcome.status,
        "backend": outcome.backend,
        "steps": len(outcome.steps),
        "optimal": outcome.optimal,
        "seconds": round(time.monotonic() - started, 2),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("results", type=Path)
    parser.add_argument("--timeout", type=float, default=60)
    parser.add_argument("--quality", choices=["default", "fast", "optimal"], default="default")
    options = parser.parse_args()
    paths = sorted(options.data.glob("llm-p/*/p*.pddl"))
    if not paths:
        parser.error(f"{options.data} has no llm-p problems")
    settings = {"timeout": options.timeout, "quality": options.quality}
    earlier = map(json.loads, options.results.read_text().splitlines()) if options.results.exists() else ()
    rows = {row["problem"]: row for row in earlier if settings.items() <= row.items()}
    for path in paths:
        name = f"{path.parent.name}/{path.stem}"
        if name not in rows:
            rows[name] = {"problem": name, **settings, **attempt(path, **settings)}
            with options.results.open("a") as file:
                print(json.dumps(rows[name]), file=file)
            print(*rows[name].values(), flush=True)
    solved = [row for row in rows.values() if row["status"] == "solved" and row["seconds"] <= options.timeout]
    slowest = max((row["seconds"] for row in solved), default=0)
    print(f"solved {len(solved)} of {len(rows)}, the slowest in {slowest} s")
    print(f"proven best: {sum(row['optimal'] for row in solved)}")


if __name__ == "__main__":
    main()
