"""Aries, a constraint solver for tasks with time, and the one planner here that finds steps that must overlap.

Its program is given a file. The package's own wrapper would open a port, and fails in a path with a space.
"""

import os
import platform
import subprocess
import sys
from dataclasses import replace
from fractions import Fraction
from functools import partial
from math import lcm
from pathlib import Path
from threading import Event

from llmp.errors import InputError, UnavailableError
from llmp.pddl import model as m
from llmp.pddl.plans import read_plan
from llmp.solving.metrics import LEAST_TIME
from llmp.solving.protocol import Outcome
from llmp.solving.searches import Job, Search, SearchError, package_folder
from llmp.solving.worker import call_in_worker

_FOUND = "SOLUTION FOUND"
_FINEST_SCALE = 100


def searches(job: Job) -> list[Search]:
    # It takes seconds to start, by which time the others have solved most tasks.
    return [Search(partial(_search, job), after=2)]


def _search(job: Job, stop: Event) -> Outcome:
    from llmp.solving.timed.timing import tidied

    task = job.plain_task()
    needs_spelling = not job.profile.features.isdisjoint(("quantifiers", "conditional-effects"))
    work = partial(_solve, task.domain, task.problem, needs_spelling, job.limits.memory_mb)
    steps = tidied(job.domain, job.problem, task.restore(call_in_worker(job.workspace, work, stop)))
    return Outcome(status="solved", steps=steps, ignores_metric=job.problem.metric not in (None, LEAST_TIME))


def _solve(domain: m.Domain, problem: m.Problem, needs_spelling: bool, memory_mb: int) -> list[m.PlanStep]:
    """Runs in a worker."""
    from llmp.solving.planners.unified_worker import confine
    from llmp.solving.timed.spelling_out import spell_out
    from llmp.solving.timed.timing import duration_bounds

    confine(memory_mb)
    lengths = [limit for action in domain.durative_actions.values() for _, limit in duration_bounds(action)]
    numbers = [*lengths, *problem.values.values(), *(literal.time for literal in problem.timed_literals)]
    if not needs_spelling and all(isinstance(each, int | m.Fluent) for each in numbers):
        return _run(domain, problem)
    domain, problem, originals = spell_out(domain, problem)
    domain, problem, scale = _in_whole_times(domain, problem)
    return [
        replace(
            originals[each.action], start=Fraction(each.start or 0, scale), duration=Fraction(each.duration or 0, scale)
        )
        for each in _run(domain, problem)
    ]


def _in_whole_times(domain: m.Domain, problem: m.Problem) -> tuple[m.Domain, m.Problem, int]:
    """Aries takes only whole numbers. The plan gets its exact times back afterwards."""
    from llmp.pddl.logic import conjoin, fluents
    from llmp.pddl.states import World
    from llmp.solving.timed.timing import DURATION, duration_bounds

    state = World(domain, problem).mutable()
    bounds = {name: list(duration_bounds(action)) for name, action in domain.durative_actions.items()}
    fixed = {limit: state.value(limit, {}) for each in bounds.values() for _, limit in each if not any(fluents(limit))}
    times = [*fixed.values(), *(literal.time for literal in problem.timed_literals)]
    scale = min(lcm(*(time.denominator for time in times)), _FINEST_SCALE)

    def scaled(limit: m.Expression) -> m.Expression:
        return round(fixed[limit] * scale) if limit in fixed else m.Arithmetic("*", (scale, limit))

    actions = {
        name: replace(action, duration=conjoin(m.Comparison(op, DURATION, scaled(limit)) for op, limit in bounds[name]))
        for name, action in domain.durative_actions.items()
    }
    literals = tuple(replace(literal, time=round(literal.time * scale)) for literal in problem.timed_literals)
    return replace(domain, durative_actions=actions), replace(problem, timed_literals=literals), scale


def _run(domain: m.Domain, problem: m.Problem) -> list[m.PlanStep]:
    from unified_planning.grpc.proto_writer import ProtobufWriter

    from llmp.solving.interop import to_unified_planning

    try:
        task = to_unified_planning(domain, replace(problem, metric=None))
    except InputError as error:
        raise UnavailableError(str(error)) from None
    Path("task.bin").write_bytes(ProtobufWriter().convert(task).SerializeToString())
    environment = os.environ | {"ARIES_UP_ASSUME_REALS_ARE_INTS": "true", "RUST_BACKTRACE": "0"}
    command = [str(_program()), "--log-level", "error", "solve", "task.bin"]
    finished = subprocess.run(command, capture_output=True, text=True, errors="replace", env=environment, check=False)
    if _FOUND in finished.stdout:
        lines = finished.stdout.rpartition(_FOUND)[2].splitlines()
        return read_plan("\n".join(line for line in lines if ": (" in line))[0]
    if "Caused by:" in finished.stderr:
        cause = finished.stderr.partition("Stack backtrace")[0].strip().splitlines()[-1].strip()
        raise UnavailableError(f"it refused the problem ({cause[:200]})")
    raise SearchError("its search ended without a plan or a proof")


def _program() -> Path:
    system = {"darwin": "macos", "win32": "windows"}.get(sys.platform, sys.platform)
    processor = "arm64" if platform.machine().lower() in ("arm64", "aarch64") else "amd64"
    suffix = ".exe" if system == "windows" else ""
    program = package_folder("up_aries") / "bin" / f"up-aries_{system}_{processor}{suffix}"
    if not program.exists():
        raise UnavailableError("it has no build for this machine")
    return program
