"""Time `compare` on the LLM+P references against shuffled, renamed copies, and try it on the problems that GPT-4 wrote.

Usage: python benchmarks/compare.py DATA
"""

import json
import random
import re
import sys
import time
from collections import Counter
from pathlib import Path

import llmp
from llmp.pddl.logic import conjuncts, substitute
from llmp.pddl.model import And, Domain, Problem
from llmp.pddl.reader import read_domain, read_problem
from llmp.pddl.writer import write_problem


def disguised(problem: Problem, rng: random.Random) -> Problem:
    names = {name: f"x{at}" for at, name in enumerate(rng.sample(list(problem.objects), len(problem.objects)))}
    goals = [substitute(goal, names) for goal in conjuncts(problem.goal)]
    return Problem(
        name="copy",
        domain_name=problem.domain_name,
        objects={new: problem.objects[old] for old, new in names.items()},
        facts=frozenset((fact[0], *(names.get(term, term) for term in fact[1:])) for fact in problem.facts),
        values={(key[0], *(names.get(term, term) for term in key[1:])): value for key, value in problem.values.items()},
        goal=And(tuple(rng.sample(goals, len(goals)))),
        metric=problem.metric,
    )


def read(domain_file: Path, problem_file: Path) -> tuple[Domain, Problem]:
    domain, _ = read_domain(domain_file.read_text())
    problem, _ = read_problem(problem_file.read_text(), domain)
    assert domain and problem
    return domain, problem


def main(data: Path) -> None:
    statuses, slowest = Counter[str](), 0.0
    for reference in sorted(data.glob("llm-p/*/p[0-9]*.pddl")):
        domain = reference.with_name("domain.pddl")
        copy = write_problem(disguised(read(domain, reference)[1], random.Random(1)))
        started = time.process_time()
        statuses[llmp.compare(domain, copy, reference).status] += 1
        slowest = max(slowest, time.process_time() - started)
    print(f"Copies: {dict(statuses)}; the slowest took {slowest:.2f} s of CPU time")
    found, slowest = Counter[tuple[str, str]](), 0.0
    for name, outcome in json.loads((data / "generated/outcomes.json").read_text()).items():
        reference = data / "llm-p" / f"{re.sub('no-example-', '', name)}.pddl"
        started = time.process_time()
        result = llmp.compare(reference.with_name("domain.pddl"), data / "generated" / f"{name}.pddl", reference)
        slowest = max(slowest, time.process_time() - started)
        found[outcome, "same" if result.ok else "different" if result.domain else "faulty"] += 1
    for (outcome, verdict), count in sorted(found.items()):
        print(f"Generated, {outcome}: {count} {verdict}")
    print(f"The slowest took {slowest:.2f} s")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
