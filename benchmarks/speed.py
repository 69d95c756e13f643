"""Time llmp beside other tools, as whole processes, start-up included.

    python benchmarks/speed.py DATA [--runs 5] [--only WORD]

DATA holds speed/tiny and speed/large. The two sides take turns, and the medians are compared. Use an idle machine.
"""

import argparse
import compileall
import statistics
import subprocess
import sys
import tempfile
import time
from importlib.util import find_spec
from pathlib import Path

import llmp
from llmp.pddl.plans import read_plan
from llmp.pddl.reader import read_domain, read_problem
from llmp.pddl.validator import validate

UP_READ = """
import sys
from unified_planning.io import PDDLReader
from unified_planning.shortcuts import OneshotPlanner, PlanValidator, get_environment
get_environment().error_used_name = False
problem = PDDLReader().parse_problem(sys.argv[1], sys.argv[2])
"""
UP_SOLVE = UP_READ + "assert OneshotPlanner(name='fast-downward').solve(problem).plan"
UP_VALIDATE = f"""{UP_READ}
plan = PDDLReader().parse_plan(problem, sys.argv[3])
assert PlanValidator(name='sequential_plan_validator').validate(problem, plan).status.name == 'VALID'
"""

WALK = """(define (domain walk) (:predicates (at ?x) (seen ?x) (link ?x ?y))
  (:action go :parameters (?x ?y) :precondition (and (at ?x) (link ?x ?y))
    :effect (and (not (at ?x)) (at ?y) (seen ?y))))"""


def comparisons(folder):
    """Each has a name, llmp's arguments, the other tool's, and the most of its time that llmp should take."""
    tiny, large = ([folder / size / "domain.pddl", folder / size / "problem.pddl"] for size in ("tiny", "large"))
    plan = folder / "large" / "found.plan"
    driver = Path(find_spec("up_fast_downward").origin).parent / "downward" / "fast-downward.py"
    return [
        ("solve tiny, unified-planning", ["solve", *tiny, "--fast"], ["-c", UP_SOLVE, *tiny], 1 / 4),
        ("solve large, Fast Downward", ["solve", *large, "--fast"], [driver, "--alias", "lama-first", *large], 1.3),
        ("validate large, unified-planning", ["validate", *large, plan], ["-c", UP_VALIDATE, *large, plan], 1 / 10),
    ]


def seconds(arguments):
    with tempfile.TemporaryDirectory() as folder:
        started = time.perf_counter()
        subprocess.run([sys.executable, *arguments], cwd=folder, check=True, capture_output=True)
        return time.perf_counter() - started


def read_and_validate(places):
    """Seconds to read and to validate a walk through every place, without start-up, which would hide the growth."""
    names = [f"place-{index}" for index in range(places)]
    links = " ".join(f"(link {a} {b})" for index, a in enumerate(names) for b in names[max(0, index - 1) : index + 3])
    goal = " ".join(f"(seen {name})" for name in names[1:])
    text = f"(define (problem p) (:domain walk) (:objects {' '.join(names)}) (:init (at place-0) {links})"
    text += f" (:goal (and {goal})))"
    plan = "\n".join(f"(go {names[index - 1]} {names[index]})" for index in range(1, places))
    started = time.perf_counter()
    domain, _ = read_domain(WALK)
    (problem, _), (steps, _) = read_problem(text, domain), read_plan(plan)
    read = time.perf_counter()
    assert validate(domain, problem, steps).valid
    return read - started, time.perf_counter() - read


def medians(samples):
    return [statistics.median(column) for column in zip(*samples, strict=True)]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--only", default="", help="run only the rows whose name has this word, such as 'growth'")
    options = parser.parse_args()
    # As pip does on installing. A checkout may have no bytecode.
    compileall.compile_dir(Path(llmp.__file__).parent, quiet=1)
    for name, ours, theirs, most in comparisons(options.data.resolve() / "speed"):
        if options.only in name:
            own, other = medians([(seconds(["-m", "llmp", *ours]), seconds(theirs)) for _ in range(options.runs)])
            verdict = "met" if own <= most * other else "MISSED"
            print(f"{name}: {own:.2f} s against {other:.2f} s, ratio {own / other:.2f}, target {most:.2f} {verdict}")
    if options.only in "growth":
        # 550 places give about the size of speed/large.
        small, big = (medians([read_and_validate(size) for _ in range(options.runs)]) for size in (550, 5500))
        for name, before, after in zip(("reading", "validating"), small, big, strict=True):
            print(f"growth of {name} at 10 times the size: {before:.3f} s to {after:.3f} s, {after / before:.1f} times")


if __name__ == "__main__":
    main()
