"""The commands as functions. An outcome is a returned Result; an LlmpError means that no answer was possible."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Literal

from llmp.results import Result

if TYPE_CHECKING:
    from llmp.llm.protocol import Model
    from llmp.solving.protocol import Backend


def plan(
    task: str,
    domain: str | Path | None = None,
    *,
    model: str | Model | None = None,
    base_url: str | None = None,
    backend: str | Backend | None = None,
    timeout: float = 60,
    quality: Literal["default", "optimal", "fast"] = "default",
    explain: bool = True,
) -> Result:
    """Read a task, solve it, validate the plan and explain it. `task` is prose or statements, never a path."""
    from llmp.pipeline import prose
    from llmp.pipeline.solution import SolveOptions

    reading = prose.ReadOptions(domain=domain, model=model, base_url=base_url)
    return prose.plan(task, reading, SolveOptions(backend=backend, timeout=timeout, quality=quality), explain)


def translate(
    task: str, domain: str | Path | None = None, *, model: str | Model | None = None, base_url: str | None = None
) -> Result:
    """Read a task into a checked PDDL problem, which is the result's `problem_pddl`."""
    from llmp.pipeline import prose

    return prose.translate(task, prose.ReadOptions(domain=domain, model=model, base_url=base_url))


def solve(
    domain: str | Path,
    problem: str | Path,
    *,
    backend: str | Backend | None = None,
    timeout: float = 60,
    quality: Literal["default", "optimal", "fast"] = "default",
) -> Result:
    """Solve a PDDL problem file, and validate the plan."""
    from llmp.pipeline import pddl_files
    from llmp.pipeline.solution import SolveOptions

    return pddl_files.solve(domain, problem, SolveOptions(backend=backend, timeout=timeout, quality=quality))


def check(domain: str | Path, problem: str | Path | None = None) -> Result:
    """Find every fault in the files. Warnings leave the status `valid`."""
    from llmp.pipeline import pddl_files

    return pddl_files.check(domain, problem)


def validate(domain: str | Path, problem: str | Path, plan: str | Path) -> Result:
    """Replay a plan file, and name the first step that fails."""
    from llmp.pipeline import pddl_files

    return pddl_files.validate(domain, problem, plan)
