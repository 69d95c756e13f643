"""The commands as functions. An outcome is a returned Result; an LlmpError means that no answer was possible."""

from __future__ import annotations

import os
from collections.abc import Awaitable, Callable, Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Literal, overload

from llmp.pddl.sources import path_or_text
from llmp.results import Result

if TYPE_CHECKING:
    from llmp.drafting.domains import DomainDraft
    from llmp.drafting.repair import Repair
    from llmp.execution.records import Event, Run, RunSummary
    from llmp.execution.tools import Tools
    from llmp.llm.connection import Client
    from llmp.llm.protocol import Model
    from llmp.solving.protocol import Backend


def plan(
    task: str,
    domain: str | Path | None = None,
    *,
    tools: Tools | None = None,
    model: str | Model | Client | None = None,
    base_url: str | None = None,
    backend: str | Backend | None = None,
    timeout: float = 60,
    quality: Literal["default", "optimal", "fast"] = "default",
    explain: bool = True,
    care: str | None = None,
    answers: Sequence[str] = (),
    accept: bool = False,
    files: Sequence[str | Path] = (),
    date: str | None = None,
    zone: str | None = None,
) -> Result:
    """Read a task, solve it, validate the plan and explain it. `task` is prose or statements, never a path.

    `answers` go to its questions in turn. `accept` takes a provisional reading as it stands.
    `files` are those of `--with`: tables, files of statements, and calendars as "NAME=FILE.ics".
    `date` is the first day, as "2027-03-01", and `zone` the time zone that times are read and shown in.
    With `tools`, the task is a request for the workflow domain. They are not called until the plan is run.
    """
    from llmp import commands
    from llmp.domain.timeline.anchor import Anchor
    from llmp.llm.models import ModelChoice, Models
    from llmp.reading.options import ReadOptions
    from llmp.solution import SolveOptions

    solving = SolveOptions(backend=backend, timeout=timeout, quality=quality)
    if tools is not None:
        with closing(Models(ModelChoice(model=model, base_url=base_url))) as models:
            return commands.plan_workflow(task, domain or commands.WORKFLOW_DOMAIN, tools, models, solving)
    reading = ReadOptions(
        domain=domain,
        model=model,
        base_url=base_url,
        care=care,
        answers=answers,
        accept=accept,
        files=files,
        anchor=Anchor(date, zone),
    )
    return commands.plan(task, reading, solving, explain)


def translate(
    task: str,
    domain: str | Path | None = None,
    *,
    model: str | Model | Client | None = None,
    base_url: str | None = None,
    care: str | None = None,
    answers: Sequence[str] = (),
    accept: bool = False,
    files: Sequence[str | Path] = (),
    date: str | None = None,
    zone: str | None = None,
) -> Result:
    """Read a task into a checked PDDL problem, which is the result's `problem_pddl`."""
    from llmp import pipeline
    from llmp.domain.timeline.anchor import Anchor
    from llmp.reading.options import ReadOptions

    reading = ReadOptions(
        domain=domain,
        model=model,
        base_url=base_url,
        care=care,
        answers=answers,
        accept=accept,
        files=files,
        anchor=Anchor(date, zone),
    )
    return pipeline.translate(task, reading)


def revise(
    result: Result | str | Path,
    text: str,
    *,
    model: str | Model | Client | None = None,
    base_url: str | None = None,
    backend: str | Backend | None = None,
    timeout: float = 60,
    quality: Literal["default", "optimal", "fast"] = "default",
    answers: Sequence[str] = (),
    accept: bool = False,
    files: Sequence[str | Path] = (),
) -> Result:
    """Add facts, corrections or rules to a result, or to a saved one, and plan again with the fewest `changes`."""
    from llmp.conversation.revising import revise
    from llmp.reading.options import ReadOptions
    from llmp.solution import SolveOptions

    reading = ReadOptions(model=model, base_url=base_url, answers=answers, accept=accept, files=files)
    return revise(_loaded(result), text, reading, SolveOptions(backend=backend, timeout=timeout, quality=quality))


def ask(
    result: Result | str | Path,
    question: str,
    *,
    model: str | Model | Client | None = None,
    base_url: str | None = None,
    backend: str | Backend | None = None,
    timeout: float = 60,
    answers: Sequence[str] = (),
    accept: bool = False,
) -> Result:
    """Answer "why not: STATEMENT", "what if: STATEMENT" or "why: step N" with the alternative, or as `unsolvable`."""
    from llmp.conversation.asking import ask
    from llmp.reading.options import ReadOptions
    from llmp.solution import SolveOptions

    reading = ReadOptions(model=model, base_url=base_url, answers=answers, accept=accept)
    return ask(_loaded(result), question, reading, SolveOptions(backend=backend, timeout=timeout))


def save(result: Result, path: str | Path) -> None:
    """Keep a result of `plan`, `revise` or `ask` in a file that only the user can read."""
    from llmp.conversation.saving import save

    save(result, path)


def load(path: str | Path, domain: str | Path | None = None) -> Result:
    """A saved result, with its plan validated again. `domain` is for a folder that has moved."""
    from llmp.conversation.saving import load

    return load(path, domain)


def _loaded(result: Result | str | Path) -> Result:
    return load(result) if isinstance(result, str | Path) else result


def solve(
    domain: str | Path,
    problem: str | Path,
    *,
    backend: str | Backend | None = None,
    timeout: float = 60,
    quality: Literal["default", "optimal", "fast"] = "default",
) -> Result:
    """Solve a PDDL problem, and validate the plan. Here and below, each input is a path or the text itself."""
    from llmp import pddl_files
    from llmp.solution import SolveOptions

    return pddl_files.solve(
        path_or_text(domain, "domain"),
        path_or_text(problem, "problem"),
        SolveOptions(backend=backend, timeout=timeout, quality=quality),
    )


def check(domain: str | Path, problem: str | Path | None = None, *more: str | Path) -> Result:
    """Find every fault in the files. Warnings leave the status `valid`.

    With several problems, or a folder of them, the result also has `files` and `summary`.
    """
    from llmp import pddl_files

    if problem is not None and (more or os.path.isdir(problem)):  # noqa: PTH112
        problems = [path_or_text(each, f"problem {number}") for number, each in enumerate((problem, *more), 1)]
        return pddl_files.check_many(path_or_text(domain, "domain"), problems)
    return pddl_files.check(
        path_or_text(domain, "domain"), None if problem is None else path_or_text(problem, "problem")
    )


def validate(domain: str | Path, problem: str | Path, plan: str | Path, *, tolerance: float = 0.001) -> Result:
    """Replay a plan, and name the first step that fails. `tolerance` is for times and durations, as in VAL."""
    from llmp import pddl_files

    return pddl_files.validate(
        path_or_text(domain, "domain"), path_or_text(problem, "problem"), path_or_text(plan, "plan"), tolerance
    )


def compare(domain: str | Path, problem: str | Path, reference: str | Path) -> Result:
    """`valid` if the problems are the same task up to renaming and order. If not, the issues are what differs."""
    from llmp import pddl_files

    given = path_or_text(domain, "domain"), path_or_text(problem, "problem"), path_or_text(reference, "reference")
    return pddl_files.compare(*given)


def repair(
    domain: str | Path,
    problem: str | Path,
    task: str | None = None,
    *,
    model: str | Model | Client | None = None,
    base_url: str | None = None,
    backend: str | Backend | None = None,
    timeout: float = 60,
    accept: bool = False,
) -> Repair:
    """Mend a problem, by the words of its `task` if they are given. No file is changed."""
    from llmp.drafting.repair import repair
    from llmp.llm.models import ModelChoice, Models
    from llmp.solution import SolveOptions

    given = path_or_text(domain, "domain"), path_or_text(problem, "problem")
    with closing(Models(ModelChoice(model=model, base_url=base_url))) as models:
        return repair(*given, task, models, SolveOptions(backend=backend, timeout=timeout), accept)


def draft_domain(
    folder: str | Path,
    description: str,
    *,
    model: str | Model | Client | None = None,
    base_url: str | None = None,
    approve: Callable[[DomainDraft], bool | str] = lambda draft: True,
) -> DomainDraft:
    """Have a strong model write a domain folder. `approve` answers True, False or the words of a correction."""
    from llmp.drafting.domains import draft_domain
    from llmp.llm.models import ModelChoice, Models

    with closing(Models(ModelChoice(model=model, base_url=base_url))) as models:
        return draft_domain(Path(folder).expanduser(), description, models, approve)


def run(
    solution: Result,
    tools: Tools | None = None,
    *,
    simulate: bool = False,
    approve: bool | Callable[[Run], bool | Awaitable[bool]] = True,
    on_event: Callable[[Event], object] | None = None,
    forbid: Sequence[str] = (),
    parallel: int = 1,
    retries: int = 2,
    replans: int = 20,
    backend: str | Backend | None = None,
    timeout: float = 60,
    quality: Literal["default", "optimal", "fast"] = "default",
    model: str | Model | Client | None = None,
    base_url: str | None = None,
    step_model: str | Model | None = None,
    reflect: bool = False,
) -> Run:
    """Carry out the result of `plan` or `solve`, replanning where the world differs, and keep a record to resume from.

    `approve` is asked whenever the plan holds steps that it has not approved; a no stops the run as `needs_input`.
    `forbid` names actions that no plan may use. `backend`, `timeout` and `quality` are for replanning.
    The rest is for workflows: `model` writes the answer, and is by default the one that read the request.
    """
    from llmp.commands import starting
    from llmp.execution import runs
    from llmp.execution.state import Settings
    from llmp.llm.models import ModelChoice, Models

    settings = Settings(
        simulated=simulate,
        forbid=(forbid,) if isinstance(forbid, str) else tuple(forbid),
        parallel=parallel,
        retries=retries,
        replans=replans,
        timeout=timeout,
        quality=quality,
    )
    driver = runs.Driver(tools=tools, approve=approve, on_event=on_event, backend=backend)
    with closing(Models(ModelChoice(model=model, base_url=base_url, step_model=step_model))) as models:
        return runs.start(solution, starting(solution, driver, models, reflect), settings)


def resume(
    run_id: str,
    tools: Tools | None = None,
    *,
    approve: bool | Callable[[Run], bool | Awaitable[bool]] = True,
    on_event: Callable[[Event], object] | None = None,
    done: Sequence[int] = (),
    redo: Sequence[int] = (),
    ban: Sequence[int] = (),
    goal: str | Sequence[str | Sequence[str]] | None = None,
    backend: str | Backend | None = None,
    model: str | Model | Client | None = None,
    base_url: str | None = None,
    step_model: str | Model | None = None,
    reflect: bool = False,
) -> Run:
    """Go on with a stored run. No finished step is repeated.

    `done` and `redo` say, of steps whose outcome is unknown, that they did or did not happen. `ban` rules steps out.
    `goal` lists the facts of a goal that replaces the run's. By default a workflow keeps the models it named.
    """
    from llmp.commands import resuming
    from llmp.execution import runs
    from llmp.llm.models import ModelChoice

    driver = runs.Driver(tools=tools, approve=approve, on_event=on_event, backend=backend)
    orders = runs.Orders(done=tuple(done), redo=tuple(redo), ban=tuple(ban), goal=goal)
    with resuming(
        run_id, driver, ModelChoice(model=model, base_url=base_url, step_model=step_model), reflect
    ) as driver:
        return runs.resume(run_id, driver, orders, {})


@overload
def runs() -> list[RunSummary]: ...


@overload
def runs(run_id: str) -> Run: ...


def runs(run_id: str | None = None) -> list[RunSummary] | Run:
    """The stored runs, newest first, or one of them in full."""
    from llmp.execution.runs import show
    from llmp.execution.store import list_runs

    return list_runs() if run_id is None else show(run_id)


def _as_html(result: Result) -> str:
    from llmp.report.page import fragment

    return fragment(result)


# Notebooks show the report, which stands on every layer above `results`.
Result._repr_html_ = _as_html  # type: ignore[attr-defined]
