"""The tools that an agent gets. Their docstrings and parameters are what it reads."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

from pydantic import Field

from llmp import pddl_files, pipeline
from llmp.conversation import asking, revising
from llmp.conversation.suggesting import with_suggestions
from llmp.domain.forms import list_forms
from llmp.domain.library import open_domain
from llmp.domain.statements import write_readback
from llmp.domain.timeline.anchor import Anchor
from llmp.errors import InputError, has_errors
from llmp.inputs.attachments import Attachment, attachment_from
from llmp.llm.protocol import Model
from llmp.mcp.access import Access
from llmp.mcp.results import Results
from llmp.mcp.statements import plan_statements
from llmp.pddl.model import Action, DurativeAction
from llmp.pddl.sources import is_text
from llmp.reading.options import ReadOptions
from llmp.results import Result
from llmp.solution import Solution, SolveOptions
from llmp.solving.protocol import Quality

Domain = Annotated[str, Field(description="A name from list_domains, a path in the server's folders, or PDDL text")]
Problem = Annotated[str, Field(description="The PDDL problem's text, or a path in the server's folders")]
Seconds = Annotated[float, Field(gt=0, le=600, description="The planner's time, in seconds")]
Wanted = Annotated[Quality, Field(description="optimal: only a proven best plan. fast: the first plan found")]
Files = Annotated[
    Sequence[str],
    Field(
        description="Tables (CSV, xlsx), statements, or NAME=calendar (.ics): paths in the server's folders, or text"
    ),
]
Date = Annotated[str | None, Field(description="The task's first day, as 2027-03-01")]
Zone = Annotated[str | None, Field(description="The zone of the task's times, as Europe/Berlin. Default: the server's")]
ResultId = Annotated[str, Field(description="The result_id of an answer from this server")]
Answer = dict[str, Any]


class Service:
    """Nothing here calls a function of the user's, or starts a run."""

    def __init__(self, access: Access, model: Model) -> None:
        self._access, self._model, self._results = access, model, Results()

    def list_domains(self) -> Answer:
        """List the kinds of task that llmp can plan, each with a summary. Start here."""
        entries = []
        for name in self._access.domains():
            try:
                folder, _ = open_domain(self._access.domain(name))
                summary = folder.summary if folder else "Its PDDL has faults, which `check` lists."
            except InputError as error:
                summary = f"It cannot be used: {error}"
            entries.append({"name": name, "summary": summary})
        return {"status": "done", "domains": entries}

    def describe_domain(self, domain: Domain) -> Answer:
        """Show a domain's statement forms, worked examples and actions. Read this before plan_statements."""
        with self._inputs() as inputs:
            folder, issues = open_domain(inputs.domain(domain))
            if folder is None or has_errors(issues):
                return inputs.answer(Result(status="invalid", issues=issues))
        actions: list[Action | DurativeAction] = [*folder.pddl.actions.values(), *folder.pddl.durative_actions.values()]
        return {
            "status": "done",
            "name": folder.name,
            "summary": folder.summary,
            "forms": list_forms(folder.forms).split("\n"),
            "examples": [write_readback(example) for example in folder.examples],
            "actions": {action.name: [each.name[1:] for each in action.parameters] for action in actions},
        }

    def plan_statements(
        self,
        statements: Annotated[str, Field(description="One a line, in the domain's forms. # begins a comment")],
        domain: Domain,
        timeout: Seconds = 60,
        quality: Wanted = "default",
        files: Files = (),
        date: Date = None,
        zone: Zone = None,
    ) -> Answer:
        """Turn statements into a validated plan, with no language model. Prefer this to plan_prose.

        State only what the task says: llmp derives the rest, and lists its defaults in `assumptions`. If the status is
        `invalid` or `needs_input`, each of the `issues` says how to mend a statement.
        """
        with self._inputs() as inputs:
            path = inputs.domain(domain)
            solving = SolveOptions(timeout=timeout, quality=quality)
            result = plan_statements(statements, path, solving, inputs.attachments(files), Anchor(date, zone))
            result = with_suggestions(result, solving) if isinstance(result, Solution) else result
            answer = inputs.answer(result, **self._results.keep(result))
            if answer["status"] in ("invalid", "needs_input") and (folder := open_domain(path)[0]):
                answer["forms"] = list_forms(folder.forms).split("\n")
        return answer

    def plan_prose(
        self,
        task: str,
        domain: Domain | None = None,
        timeout: Seconds = 60,
        quality: Wanted = "default",
        files: Files = (),
        date: Date = None,
        zone: Zone = None,
    ) -> Answer:
        """Have the server's own model read a task, then plan it. This may take minutes, and the model may misread.

        Compare `reading` with the task before you trust the plan. Without a domain, the model picks one.
        """
        with self._inputs() as inputs:
            path = None if domain is None else inputs.domain(domain)
            reading = ReadOptions(
                domain=path, model=self._model, files=inputs.attachments(files), anchor=Anchor(date, zone)
            )
            solving = SolveOptions(timeout=timeout, quality=quality)
            result = with_suggestions(pipeline.plan(task, reading, solving), solving)
            return inputs.answer(result, **self._results.keep(result))

    def revise(self, result_id: ResultId, text: str, timeout: Seconds = 60) -> Answer:
        """Add facts, corrections or rules to an earlier result, and get the plan that changes the fewest steps.

        Prefer statements, one a line; prose goes to the server's model. Besides the domain's forms there are
        "forget: STATEMENT", "started: steps 1 to 3", "now: it is TIME" and "replan: from scratch". `changes` lists what
        moved. If there is no plan, the `statements` of any of the `suggestions` give one.
        """
        earlier, reading = self._results.get(result_id), ReadOptions(model=self._model)
        result = revising.revise(earlier, text, reading, SolveOptions(timeout=timeout))
        return result.to_dict() | self._results.keep(result)

    def ask(self, result_id: ResultId, question: str, timeout: Seconds = 60) -> Answer:
        """Ask "why not: STATEMENT", "what if: STATEMENT" or "why: step N" of an earlier result. A solver answers.

        `solved` comes with the alternative, and `unsolvable` with the reason. The `explanation` says it in words.
        """
        earlier, reading = self._results.get(result_id), ReadOptions(model=self._model)
        result = asking.ask(earlier, question, reading, SolveOptions(timeout=timeout))
        return result.to_dict() | self._results.keep(result)

    def check(self, domain: Domain, problem: Problem | None = None) -> Answer:
        """Report every fault in a PDDL domain, and in a problem if one is given, with its line and column."""
        with self._inputs() as inputs:
            file = None if problem is None else inputs.file(problem, "problem")
            return inputs.answer(pddl_files.check(inputs.domain(domain), file), problem_pddl=None)

    def solve(self, domain: Domain, problem: Problem, timeout: Seconds = 60, quality: Wanted = "default") -> Answer:
        """Solve a PDDL problem, and validate the plan. `unsolvable` is a proof; after `gave_up`, a plan may exist."""
        with self._inputs() as inputs:
            files = inputs.domain(domain), inputs.file(problem, "problem")
            result = pddl_files.solve(*files, SolveOptions(timeout=timeout, quality=quality))
            return inputs.answer(result, problem_pddl=None)

    def validate(
        self,
        domain: Domain,
        problem: Problem,
        plan: Annotated[str, Field(description="One step a line, as (action arg ...), or a plan file's path")],
    ) -> Answer:
        """Replay a plan for a PDDL problem, and name the first step that fails and why."""
        with self._inputs() as inputs:
            files = inputs.domain(domain), inputs.file(problem, "problem"), inputs.file(plan, "plan")
            return inputs.answer(pddl_files.validate(*files), problem_pddl=None)

    def compare(self, domain: Domain, problem: Problem, reference: Problem) -> Answer:
        """Say whether two PDDL problems are the same task up to renaming and order (`valid`), or list what differs."""
        with self._inputs() as inputs:
            files = inputs.domain(domain), inputs.file(problem, "problem"), inputs.file(reference, "reference")
            return inputs.answer(pddl_files.compare(*files))

    @contextmanager
    def _inputs(self) -> Iterator["_Inputs"]:
        with TemporaryDirectory(prefix="llmp-") as scratch:
            inputs = _Inputs(self._access, Path(scratch))
            try:
                yield inputs
            except InputError as error:
                raise InputError(inputs.without_scratch(str(error))) from None


class _Inputs:
    """One call's texts as files, so that they take the same way as any other."""

    def __init__(self, access: Access, scratch: Path) -> None:
        self._access, self._scratch = access, scratch

    def domain(self, given: str) -> Path:
        return self.file(given, "domain") if is_text(given) else self._access.domain(given.strip())

    def file(self, given: str, parameter: str) -> Path:
        if not is_text(given):
            return self._access.file(given.strip())
        (self._scratch / parameter).write_bytes(given.encode(errors="replace"))
        return self._scratch / parameter

    def attachments(self, files: Sequence[str]) -> list[Attachment]:
        return [attachment_from(each, f"file {number}", self._access.file) for number, each in enumerate(files, 1)]

    def answer(self, result: Result, **replaced: Any) -> Answer:
        """A fault in a text has its parameter's name as its file."""
        result.issues = [replace(each, file=each.file and self.without_scratch(each.file)) for each in result.issues]
        return result.to_dict() | replaced

    def without_scratch(self, text: str) -> str:
        return text.replace(str(self._scratch / "x")[:-1], "")
