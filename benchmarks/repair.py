"""Repair the problems that GPT-4 got wrong for LLM+P's tasks: `python -m benchmarks.repair DATA --model NAME`.

A mended problem is right if it is the same task as the reference, or if its plan is valid on the reference.
"""

import argparse
import json
from collections import Counter
from pathlib import Path

import llmp
from llmp.pddl.writer import write_plan


def verdict(result, domain: Path, reference: Path, timeout: float) -> str:
    if not (result.ok or result.provisional):
        return f"not mended ({result.status})"
    note = ", once confirmed" if result.provisional else ""
    if llmp.compare(domain, result.problem_pddl, reference).ok:
        return f"right, the same task{note}"
    solved = llmp.solve(domain, result.problem_pddl, quality="fast", timeout=timeout)
    if not solved.ok:
        return f"differs, and {solved.status}{note}"
    is_right = llmp.validate(domain, reference, write_plan(solved.plan)).ok
    return f"right, by its plan{note}" if is_right else f"WRONG yet solvable{note}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("names", nargs="*", help="such as termes/p01 (default: all 20)")
    parser.add_argument("--model")
    parser.add_argument("--base-url")
    parser.add_argument("--timeout", type=float, default=20)
    options = parser.parse_args()
    outcomes = json.loads((options.data / "generated" / "outcomes.json").read_text())
    names = [name for name, outcome in outcomes.items() if outcome in ("unsolvable", "plan-fails-on-reference")]
    tally = Counter()
    for name in options.names or names:
        task = options.data / "llm-p" / name
        domain, problem = task.with_name("domain.pddl"), options.data / "generated" / f"{name}.pddl"
        text, models = task.with_suffix(".txt").read_text(), {"model": options.model, "base_url": options.base_url}
        try:
            result = llmp.repair(domain, problem, text, timeout=options.timeout, **models)
        except llmp.UnavailableError:
            said, calls = "no reply", 0
        else:
            said = verdict(result, domain, task.with_suffix(".pddl"), options.timeout)
            calls = result.usage.get("repair", {}).get("calls", 0)
        tally[said] += 1
        print(f"{name}: {said}; {calls} calls", flush=True)
    print(dict(tally))


if __name__ == "__main__":
    main()
