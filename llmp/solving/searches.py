"""The unit that llmp races: one way of looking for a plan, and the task that all of them share."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from importlib.util import find_spec
from math import inf
from pathlib import Path
from typing import Any, TypeVar

from llmp.errors import UnavailableError
from llmp.pddl.model import Domain, PlanStep, Problem
from llmp.pddl.plans import read_plan
from llmp.pddl.validator import is_timed
from llmp.pddl.writer import write_domain, write_problem
from llmp.solving.features import Profile, profile_of
from llmp.solving.metrics import LEAST_TIME, with_counted_time
from llmp.solving.normalise import PlainTask, normalise
from llmp.solving.protocol import Backend, Limits, Outcome, Quality
from llmp.solving.workspace import Finished, StoppedError, Workspace
from llmp.stopping import Stopped, stoppable

T = TypeVar("T")


class SearchError(Exception):
    """A search ended without an answer. The message says why."""


@dataclass
class Job:
    """One call of `solve`. Its searches share the folder and whatever they prepare in it."""

    domain: Domain
    problem: Problem
    profile: Profile
    limits: Limits
    workspace: Workspace
    alone: bool = False
    """Whether one backend was named, so that no other takes part."""
    solver: Callable[..., Outcome] | None = None
    started: float = field(default_factory=time.monotonic)
    _prepared: dict[str, Any] = field(default_factory=dict)
    _locks: dict[str, threading.Lock] = field(default_factory=dict)

    @property
    def seconds_left(self) -> float:
        return self.started + self.limits.seconds - time.monotonic()

    def once(self, key: str, prepare: Callable[[], T]) -> T:
        """The first search to ask does the work, and the others wait for its result or its error."""
        with self._locks.setdefault(key, threading.Lock()):
            if key not in self._prepared:
                try:
                    self._prepared[key] = prepare()
                except Exception as error:
                    self._prepared[key] = error
        if isinstance(self._prepared[key], Exception):
            raise self._prepared[key]
        result: T = self._prepared[key]
        return result

    def plain_task(self) -> PlainTask:
        """The normalised task, which is then in the folder as domain.pddl and problem.pddl."""
        return self.once("pddl", lambda: self._written(normalise(self.domain, self.problem, self.profile), ""))

    def numeric_task(self, *, with_metric: bool) -> tuple[PlainTask, tuple[str, ...]]:
        """As `plain_task`, for ENHSP and LPG, with the options that name its files to them."""
        from llmp.solving.numeric import for_numeric_planners

        def write() -> PlainTask:
            domain, problem = for_numeric_planners(self.domain, self.problem)
            if is_timed(domain, problem):
                problem = replace(problem, metric=problem.metric or LEAST_TIME)
            elif with_metric and problem.metric:
                domain, problem = with_counted_time(domain, problem, dict.fromkeys(domain.actions, 1))
            task = normalise(domain, problem, profile_of(domain, problem), keep_metric=with_metric)
            return self._written(task, prefix)

        prefix = "metric-" if with_metric else "numeric-"
        return self.once(prefix, write), ("-o", f"{prefix}domain.pddl", "-f", f"{prefix}problem.pddl")

    def _written(self, task: PlainTask, prefix: str) -> PlainTask:
        (self.workspace.folder / f"{prefix}domain.pddl").write_text(write_domain(task.domain), encoding="utf-8")
        (self.workspace.folder / f"{prefix}problem.pddl").write_text(write_problem(task.problem), encoding="utf-8")
        return task

    def solve_part(
        self,
        domain: Domain,
        problem: Problem,
        quality: Quality,
        seconds: float,
        stop: threading.Event,
        backend: str | None = None,
    ) -> Outcome:
        """Have other backends solve a task that a search has made from this one."""
        assert self.solver
        if (seconds := min(seconds, self.seconds_left)) <= 0:
            raise StoppedError
        try:
            with stoppable(stop):
                return self.solver(domain, problem, backend=backend, quality=quality, timeout=seconds)
        except Stopped:
            raise StoppedError from None

    def run(self, *command: str, stop: threading.Event | None = None, stdin: str = "", cap: bool = True) -> Finished:
        """Without `stop`, the process runs on until the whole solve ends. `cap` limits its address space."""
        return self.workspace.run(command, stop, self.limits.memory_mb if cap else None, stdin)

    def read_plan(self, file: str) -> list[PlanStep]:
        """The steps that a planner wrote, in the names that it was given."""
        steps, issues = read_plan((self.workspace.folder / file).read_text(encoding="utf-8"))
        for issue in issues:
            if issue.severity == "error":
                raise SearchError(f"its plan cannot be read: {issue.message}")
        return steps


@dataclass(frozen=True)
class Search:
    """`run` is given an event that is set when it should stop.

    A search starts `after` seconds into the race, or as soon as nothing else runs. Once it has run for `patience`
    seconds, it gives its core to a search that waits for one. Once there is a plan, only searches that may prove or
    improve it go on; one that `improves` does not start before. After a `stopgap` plan, every search gets its turn,
    and after a `conclusive` one, none does.
    """

    run: Callable[[threading.Event], Outcome]
    proves: bool = False
    improves: bool = False
    stopgap: bool = False
    conclusive: bool = False
    after: float = 0
    patience: float = inf
    backend: str = ""


def as_search(backend: Backend, job: Job) -> Search:
    def run(stop: threading.Event) -> Outcome:
        return backend.solve(job.domain, job.problem, replace(job.limits, seconds=job.seconds_left, stop=stop))

    return Search(run, proves=True)


def package_folder(name: str) -> Path:
    """Where a package lies. It is not imported, because the planners' packages import unified-planning."""
    spec = find_spec(name)
    if spec is None or not spec.submodule_search_locations:
        raise UnavailableError(f"the package {name} is not installed")
    return Path(next(iter(spec.submodule_search_locations)))
