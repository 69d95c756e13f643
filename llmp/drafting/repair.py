"""Mend a PDDL problem: code first, and a strong model for what is left."""

import difflib
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from llmp import pddl_files, pipeline
from llmp.domain.folder import DomainFolder
from llmp.domain.library import open_domain
from llmp.drafting.edits import Edits, RefusedError, edited, goal_changes
from llmp.drafting.loop import ROUNDS, Attempt, refine
from llmp.drafting.mends import mend
from llmp.drafting.problem_text import ProblemText
from llmp.errors import InputError, Issue, has_errors
from llmp.llm.models import Models
from llmp.llm.profile import profile_of
from llmp.llm.usage import Usage
from llmp.pddl.reader import read_problem
from llmp.pddl.sources import Source, Text, load
from llmp.pddl.writer import write_domain
from llmp.prompts import prompt
from llmp.results import Result
from llmp.solution import SolveOptions

MOST_CHARACTERS = 200_000
_MENDED = "the mended problem"
_MENDED_IN_READING = ("bracket", "code-fence", "chatter", "typographic-mark")
# Two are those of the goal's section and of the definition, which may well be forgotten.
_ENDS_INSIDE_A_LIST = re.compile(r"(?!2 )\d+ '\)' are missing at the end")


@dataclass(kw_only=True, repr=False)
class Repair(Result):
    """`problem_pddl` is the mended problem, `edits` say why it differs, and `issues` are what is left."""

    diff: str = ""
    edits: list[str] = field(default_factory=list)

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"diff": self.diff, "edits": self.edits}


def repair(
    domain: Source, problem: Source, task: str | None, models: Models, solving: SolveOptions, accept: bool = False
) -> Repair:
    (folder, issues), given = open_domain(domain), load(problem)
    if folder is None or has_errors(issues):
        return Repair(status="invalid", issues=issues)
    if task is not None and not task.strip():
        raise InputError("The task is empty. Give its words, or leave it out.")
    tree, (_, faults) = ProblemText.read(given.content), read_problem(given.content, folder.pddl, given.name)
    # Reading would drop a second problem, or words between the sections, which may be a fact.
    if tree is None or any(_is_lost_in_reading(fault) for fault in faults):
        return Repair(status="invalid", domain=folder.name, issues=faults)
    changes = [f"Line {fault.line}: {fault.message}." for fault in faults if fault.code in _MENDED_IN_READING]
    changes += dict.fromkeys(mend(tree, folder.pddl))
    text = tree.write() if changes or has_errors(faults) else given.content
    mender = _Mender(domain, folder, given, text, task, replace(solving, quality="fast"))
    result = mender.checked(Repair(status="invalid", problem_pddl=text, edits=changes))
    if any(_ENDS_INSIDE_A_LIST.search(fault.message) for fault in faults) and not task:
        result.questions.append("The file ends inside a list, as if it were cut off. Is the rest of it lost?")
    if task or not result.ok:
        result = mender.with_model(result, models)
    if result.ok and result.questions:
        result = replace(result, questions=[]) if accept else replace(result, status="needs_input", provisional=True)
    old, new = given.content.splitlines(), (result.problem_pddl or "").splitlines()
    diff = "".join(f"{line}\n" for line in difflib.unified_diff(old, new, given.name, _MENDED, lineterm=""))
    return replace(result, domain=folder.name, diff=diff)


@dataclass(frozen=True)
class _Mender:
    """`first` is the problem as code left it."""

    domain: Source
    folder: DomainFolder
    given: Text
    first: str
    task: str | None
    solving: SolveOptions

    def checked(self, result: Repair) -> Repair:
        """It is valid if it has no error, and is not proven to lack a plan."""
        text = result.problem_pddl or ""
        name = self.given.name if text == self.given.content else _MENDED
        posed = pddl_files.check(self.domain, Text(text, name))
        # The domain is not this command's to mend.
        posed.issues = [issue for issue in posed.issues if issue.file == name or issue.severity == "error"]
        if not posed.ok:
            return replace(result, status="invalid", issues=posed.issues)
        solved = pipeline.solve(posed, self.solving)
        if solved.status == "gave_up":
            doubt = Issue(severity="warning", code="gave-up", message="No plan was found in time, so it may have none.")
            return replace(result, status="valid", issues=[*posed.issues, doubt])
        return replace(result, status="valid" if solved.ok else solved.status, issues=solved.issues)

    def with_model(self, by_code: Repair, models: Models) -> Repair:
        """Edits that leave a fault are not kept."""
        if not profile_of(models.main).strong:
            work = "Comparing the problem with its task" if by_code.ok else "Mending the rest"
            issue = Issue(code="needs-strong-model", message=f"{work} needs a strong model. Name one with --model.")
            return replace(
                by_code, status="unavailable" if by_code.ok else by_code.status, issues=[*by_code.issues, issue]
            )
        brief = f"The domain:\n{write_domain(self.folder.pddl)}"
        brief += (
            f"\nThe task, in its author's words:\n{self.task}" if self.task else "\nThe task's words are not known."
        )
        if (size := len(brief) + len(self.first)) > MOST_CHARACTERS:
            raise InputError(f"The model would be sent {size:,} characters, and the limit is {MOST_CHARACTERS:,}.")
        model = (usage := Usage()).meter(models.main, "repair")
        last = refine(model, prompt("repairing"), brief, Edits, _attempt(by_code), self._take, models.progress)
        result = last.value
        if last.faults:
            message = f"The model did not mend it in {ROUNDS} rounds. Its last try ended in: {last.faults[0]}"
            status = "invalid" if by_code.ok else by_code.status
            result = replace(
                by_code, status=status, issues=[*by_code.issues, Issue(code="not-mended", message=message)]
            )
        elif result.ok:
            doubts = goal_changes(self.first, result.problem_pddl or "", self.folder.pddl, bool(self.task))
            result = replace(result, questions=[*result.questions, *(f"{each} Is that right?" for each in doubts)])
        else:
            result = replace(by_code, status="needs_input", questions=result.questions)
        return replace(result, usage=usage.to_dict())

    def _take(self, before: Repair, reply: Edits) -> Attempt[Repair]:
        if reply.question:
            return Attempt(replace(before, status="needs_input", questions=[reply.question]), "", ())
        if not reply.edits:
            return _attempt(replace(before, assumptions=list(dict.fromkeys(before.assumptions + reply.assumptions))))
        try:
            text = edited(before.problem_pddl or "", reply.edits)
            goal_changes(self.first, text, self.folder.pddl, bool(self.task))
        except RefusedError as error:
            return _attempt(before, f"None of your last edits was made, because {error}.")
        changes = [*before.edits, *(f"The model: {edit.why}" for edit in reply.edits)]
        guessed = [] if self.task else ["With no task to go by, the model's changes are its guess at what was meant."]
        assumptions = list(dict.fromkeys([*guessed, *before.assumptions, *reply.assumptions]))
        return _attempt(self.checked(replace(before, problem_pddl=text, edits=changes, assumptions=assumptions)))


def _attempt(result: Repair, *refusals: str) -> Attempt[Repair]:
    """Warnings are hints. They keep no problem in the loop."""
    hints = "".join(f"\n- {each}" for each in _said(result, "warning"))
    shown = f"The problem as it stands:\n{result.problem_pddl}" + (f"\nPossible slips:{hints}" if hints else "")
    return Attempt(result, shown, [*refusals, *_said(result, "error")])


def _said(result: Repair, severity: str) -> Iterator[str]:
    for issue in result.issues:
        if issue.severity == severity and issue.code != "gave-up":
            yield f"line {issue.line}: {issue.message}" if issue.line else issue.message


def _is_lost_in_reading(fault: Issue) -> bool:
    return fault.message.startswith(("a second problem", "expected a section in brackets"))
