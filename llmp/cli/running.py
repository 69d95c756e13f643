"""`run` and `resume`."""

import re
from argparse import Namespace
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

from llmp import commands, pddl_files, pipeline
from llmp.cli import terminal
from llmp.cli.pddl_files import solve_options
from llmp.cli.prose import confirmed, read_options, task_text
from llmp.cli.tools_file import load_tools, stdout_diverted
from llmp.domain.forms import CORRECTION
from llmp.domain.statements import write_readback
from llmp.errors import InputError
from llmp.execution import runs, store
from llmp.execution.records import Event, Run
from llmp.execution.state import Settings
from llmp.execution.tools import Tools
from llmp.llm.models import ModelChoice, Models
from llmp.reading.typed import as_typed
from llmp.report.text import describe_issues, describe_outcome, describe_reading
from llmp.results import Status
from llmp.solution import Solution

_BAN = re.compile(r"ban\s+(?:steps?\s+)?([0-9][0-9,\s]*)", re.IGNORECASE)
_YES, _NO = ("y", "yes"), ("n", "no")


def run(options: Namespace) -> Status:
    with stdout_diverted(), closing(Models(_model_choice(options), terminal.note)) as models:
        console = _Console(options, options.tools)
        settings = Settings(simulated=options.simulate, timeout=options.timeout, quality=options.quality)
        settings = replace(settings, **_changes(options))
        text = None if options.task.lower().endswith(".pddl") else task_text(options.task)
        while True:
            solution = _solve(options, text, console.driver.tools, models)
            console.driver = commands.starting(solution, console.driver, models, options.reflect)
            with console.resumable():
                result = runs.start(solution, replace(console.driver, backend=options.backend), settings)
                result, correction = console.converse(result, may_correct=text is not None)
            if text is None or correction is None:
                break
            # Nothing was done in its name, so the run was only a draft.
            store.remove(str(result.run_id))
            text, options.domain = _corrected(text, solution, correction), options.domain or solution.domain
    return _report(result, options)


def resume(options: Namespace) -> Status:
    goal = options.goal and "\n".join(options.goal)
    orders = runs.Orders(done=tuple(options.done), redo=tuple(options.redo), ban=tuple(options.ban), goal=goal)
    events = store.read_events(options.run_id.strip().lower())
    stored = next(event.data["settings"] for event in reversed(events) if "settings" in event.data)
    is_over = events[-1].data.get("status") == "done" and orders == runs.Orders()
    with stdout_diverted():
        console = _Console(options, None if is_over else options.tools or stored["tools_file"])
        overseen = commands.resuming(
            options.run_id, console.driver, _model_choice(options), options.reflect, terminal.note
        )
        with overseen as console.driver, console.resumable():
            result, _ = console.converse(runs.resume(options.run_id, console.driver, orders, _changes(options)))
    return _report(result, options)


class _Console:
    """Shows a run's events, and puts its questions to the user where there is one."""

    def __init__(self, options: Namespace, tools_file: str | None) -> None:
        self._may_ask = terminal.is_interactive() and not options.json
        tools = None if tools_file is None else load_tools(tools_file)
        self.driver = runs.Driver(tools=tools, approve=options.yes or self._approve, on_event=self._show)
        self._run_id: str | None = None
        self._answer = ""

    @contextmanager
    def resumable(self) -> Iterator[None]:
        try:
            yield
        except KeyboardInterrupt:
            if self._run_id:
                terminal.note(f"\nTo go on: llmp resume {self._run_id}")
            raise

    def converse(self, result: Run, may_correct: bool = False) -> tuple[Run, str | None]:
        """Goes on for as long as the user answers. A correction of a task that is not begun is handed back."""
        while self._may_ask and result.run_id and result.status == "needs_input":
            if unknown := [step for step in result.steps if step.status == "unknown"]:
                answer = terminal.ask(f"{result.questions[0]}\nyes, no, or Enter to leave it open").lower()
                if answer not in (*_YES, *_NO):
                    break
                orders = runs.Orders(done=[unknown[0].id]) if answer in _YES else runs.Orders(redo=[unknown[0].id])
            elif self._answer.lower() in ("", *_NO):
                break
            elif ban := _BAN.fullmatch(self._answer):
                orders = runs.Orders(ban=[int(number) for number in re.findall("[0-9]+", ban[1])])
            elif may_correct and not result.spent["calls"]:
                return result, self._answer
            else:
                orders = runs.Orders(goal=self._answer)
            try:
                result = runs.resume(result.run_id, self.driver, orders, {})
            except store.StoreError:
                raise
            except InputError as error:
                terminal.note(str(error))
                result = runs.resume(str(result.run_id), self.driver, runs.Orders(), {})
        return result, None

    def _approve(self, result: Run) -> bool:
        if not self._may_ask:
            return False
        left = [step for step in result.steps if step.status != "done"]
        marked = any(step.approved for step in result.steps)
        lines = [f"  {'+' if marked and not step.approved else ' '} {step.id}. {step.text}" for step in left]
        terminal.note("\n".join(["", "Plan, with + for what is new:" if marked else "Plan:", *lines, ""]))
        other = "the facts of a new goal" if result.spent["calls"] or not result.reading else "a correction"
        is_fixed = result.spent["calls"] and self.driver.hooks.owns_goal
        self._answer = terminal.ask(
            "Carry it out? yes, no, " + ("or 'ban STEP'" if is_fixed else f"'ban STEP', or {other}")
        )
        return self._answer.lower() in _YES

    def _show(self, event: Event) -> None:
        if event.kind in ("created", "resumed"):
            self._run_id = event.data["run_id"]
        if event.kind not in ("returned", "approved", "stopped"):
            # A closed terminal must not stop a robot between two steps.
            with suppress(OSError):
                terminal.note(event.text)


def _solve(options: Namespace, text: str | None, tools: Tools | None, models: Models) -> Solution:
    solution: Solution
    if text is not None and tools and commands.is_workflow(options.domain):
        solution = commands.plan_workflow(text, options.domain, tools, models, solve_options(options))
    elif text is not None:
        solution = pipeline.plan(text, read_options(options), solve_options(options))
    elif options.domain is None:
        raise InputError("A PDDL problem needs --domain.")
    else:
        solution = pddl_files.solve(options.domain, options.task, solve_options(options))
    if solution.scene and solution.reading and not options.json:
        terminal.note(
            "\n".join([*describe_reading(solution), *describe_issues(solution.issues if solution.ok else ())])
        )
    # --yes approves a plan, and not the reading behind it.
    return confirmed(solution, options, may_ask=not options.yes)


def _corrected(text: str, solution: Solution, correction: str) -> str:
    """A correction made of statements joins the read-back, and so needs no model."""
    assert solution.scene is not None
    typed = as_typed(correction, solution.scene.folder) if solution.passages else None
    if typed and not typed.prose and not typed.slips:
        lines = [CORRECTION + str(each).removeprefix(CORRECTION) for p in typed.passages for each in p.statements]
        return "\n".join([write_readback(solution.passages), "", *lines])
    return f"{text}\nCorrection: {correction}"


def _model_choice(options: Namespace) -> ModelChoice:
    return ModelChoice(model=options.model, base_url=options.base_url, step_model=options.step_model)


def _changes(options: Namespace) -> dict[str, Any]:
    given = {name: getattr(options, name) for name in ("forbid", "parallel", "retries", "replans")}
    given["tools_file"] = options.tools and str(Path(options.tools).expanduser().resolve())
    return {name: value for name, value in given.items() if value is not None}


def _report(result: Run, options: Namespace) -> Status:
    if options.json:
        terminal.print_json(result.to_dict())
    elif result.run_id is None:
        reading = describe_reading(result) if result.questions and not result.provisional else ()
        terminal.show("\n".join([*reading, *describe_outcome(result), *describe_issues(result.issues)]).rstrip())
    else:
        for line in describe_issues([issue for issue in result.issues if issue.code == "unused-tool"]):
            terminal.note(line)
        terminal.note("")
        if result.answer is None:
            terminal.show("\n".join([result.explanation or "", *result.questions, *_next_commands(result)]))
        else:
            # The answer alone is the result, so that it can be piped.
            report = (result.explanation or "").removesuffix(result.answer).rstrip()
            warnings = describe_issues([issue for issue in result.issues if issue.severity == "warning"])
            terminal.note("\n".join([report, *warnings, *_next_commands(result), ""]))
            terminal.show(result.answer)
    return cast(Status, result.status)


def _next_commands(result: Run) -> Iterator[str]:
    command = f"llmp resume {result.run_id}"
    if unknown := [step.id for step in result.steps if step.status == "unknown"]:
        yield f"If it did:     {command} --done {unknown[0]}"
        yield f"If it did not: {command} --redo {unknown[0]}"
    elif result.status == "needs_input":
        yield f"To approve: {command} --yes"
    elif result.status != "done":
        yield f"To try again once the cause is mended: {command}"
