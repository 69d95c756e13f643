"""A domain folder from a description in words."""

import json
import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from pydantic import BaseModel, ConfigDict

from llmp import pddl_files
from llmp.domain.authoring.scaffold import refuse_taken, toml_key, toml_string, write_folder
from llmp.domain.building import build
from llmp.domain.folder import DomainFolder
from llmp.domain.library import open_domain
from llmp.domain.manifest import FORMAT
from llmp.drafting.account import account
from llmp.drafting.loop import ROUNDS, Attempt, refine
from llmp.errors import InputError, Issue, UnavailableError, has_errors
from llmp.llm.models import Models
from llmp.llm.profile import profile_of
from llmp.llm.usage import Usage
from llmp.pddl.validator import validate
from llmp.prompts import prompt
from llmp.results import Result

MOST_CHARACTERS = 20_000
_FILES = ("domain.pddl", "domain.toml", "rules.lp")
_FEWEST_EXAMPLES = 2


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class _Form(_Strict):
    name: str
    say: list[str]
    hint: str | None = None
    init: str | None = None
    goal: str | None = None


class _Wording(_Strict):
    name: str
    wording: str


class _Sentence(_Strict):
    sentence: str
    statements: list[str]


class _Reply(_Strict):
    summary: str
    pddl: str
    forms: list[_Form]
    rules: str
    actions: list[_Wording]
    facts: list[_Wording]
    examples: list[list[_Sentence]]
    assumptions: list[str] = []
    left_out: list[str] = []


@dataclass(kw_only=True, repr=False)
class DomainDraft(Result):
    """`explanation` says what each action needs and does. `path` is the folder, once it is written."""

    path: str | None = None
    files: dict[str, str] = field(default_factory=dict)

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"path": self.path, "files": self.files}


Approve = Callable[[DomainDraft], bool | str]
"""True has the folder written. Words are a correction, after which it is asked again."""


def draft_domain(path: Path, description: str, models: Models, approve: Approve) -> DomainDraft:
    if not description.strip():
        raise InputError("The description is empty. Say what things there are, and what can be done with them.")
    if len(description) > MOST_CHARACTERS:
        raise InputError(f"The description has {len(description):,} characters, and the limit is {MOST_CHARACTERS:,}.")
    refuse_taken(path, _FILES)
    if not profile_of(models.main).strong:
        raise UnavailableError("Drafting a domain needs a strong model. Name one with --model.")
    model = (usage := Usage()).meter(models.main, "draft")
    attempt, brief = Attempt(DomainDraft(status="invalid"), "", ()), f"The description:\n{description.strip()}"
    while True:
        attempt = refine(model, prompt("drafting"), brief, _Reply, attempt, _take, models.progress)
        draft = replace(attempt.value, domain=path.name, usage=usage.to_dict())
        if not draft.ok:
            message = f"The model's draft still had these faults after {ROUNDS} rounds. Nothing was written."
            return replace(draft, issues=[*draft.issues, Issue(code="not-drafted", message=message)])
        if (answer := approve(draft)) is True:
            write_folder(path, draft.files)
            return replace(draft, status="done", path=str(path))
        if not (isinstance(answer, str) and answer.strip()):
            return replace(
                draft, status="needs_input", questions=["The draft was not approved, so nothing was written."]
            )
        brief += f"\n\nThe author read your draft, and says:\n{answer.strip()}"
        attempt = replace(attempt, faults=())


def _take(before: DomainDraft, reply: _Reply) -> Attempt[DomainDraft]:
    """Warnings go back once. A model that stands by them may have a reason."""
    files = dict(zip(_FILES, (reply.pddl.strip() + "\n", _manifest(reply), reply.rules.strip() + "\n"), strict=True))
    with TemporaryDirectory(prefix="llmp-") as scratch:
        write_folder(path := Path(scratch, "draft"), files)
        try:
            issues = pddl_files.check(path).issues
            folder = None if has_errors(issues) else open_domain(path)[0]
            issues += [Issue(code="draft", message=message) for message in _gaps(folder)] if folder else []
        except InputError as error:
            issues, folder = [Issue(code="draft", message=str(error))], None
    issues = [_placed(issue, path, files) for issue in issues]
    draft = DomainDraft(
        status="invalid" if has_errors(issues) else "valid",
        files=files,
        issues=issues,
        explanation=account(folder) if folder else None,
        assumptions=[*reply.assumptions, *(f"Left out: {each}" for each in reply.left_out)],
    )
    faults = [f"{each.severity}: {each.message}" for each in issues if not (draft.ok and before.ok)]
    return Attempt(draft, f"Your last draft:\n{json.dumps(reply.model_dump(), ensure_ascii=False)}", faults)


def _gaps(folder: DomainFolder) -> Iterator[str]:
    """What a folder may lack, and a draft may not: its examples are its only test, and its wording its account."""
    pddl = folder.pddl
    if pddl.durative_actions or pddl.constraints:
        yield "a draft takes no durative actions and no :constraints; use costs and preconditions"
    for name in [*pddl.actions, *pddl.predicates, *pddl.functions]:
        if name != "total-cost" and name not in (
            folder.action_wording if name in pddl.actions else folder.fact_wording
        ):
            yield f'"{name}" has no wording'
    if len(folder.examples) < _FEWEST_EXAMPLES:
        yield f"there must be {_FEWEST_EXAMPLES} examples or more"
    for number, example in enumerate(folder.examples, 1):
        scene = build(folder, [statement for passage in example for statement in passage.statements]).scene
        if scene and validate(scene.folder.pddl, scene.problem, ()).valid:
            yield f"example {number} needs no step, so it tests nothing"


def _placed(issue: Issue, scratch: Path, files: dict[str, str]) -> Issue:
    """The line is quoted, as nobody has the file."""
    name = Path(issue.file).name if issue.file else ""
    lines = files.get(name, "").split("\n")
    line = lines[issue.line - 1].strip() if issue.line and issue.line <= len(lines) else ""
    message = issue.message.replace(f"{scratch}{os.sep}", "")
    place = f"{name}, at `{line[:200]}`: " if line else ""
    return Issue(
        severity="error" if issue.code == "example" else issue.severity, code=issue.code, message=place + message
    )


def _manifest(reply: _Reply) -> str:
    examples = []
    for example in reply.examples:
        lines = [line for each in example for line in (f"# {each.sentence}", *each.statements)]
        text = "\n".join(re.sub(r"[\x00-\x20\x7f]+", " ", line) for line in lines)
        examples.append(toml_string(text) if "'''" in text else f"'''\n{text}\n'''")
    lines = [f"format = {FORMAT}", f"summary = {toml_string(reply.summary)}", "", f"examples = [{', '.join(examples)}]"]
    for form in reply.forms:
        says = list(map(toml_string, form.say))
        say = says[0] if len(says) == 1 else f"[{', '.join(says)}]"
        lines += ["", f"[forms.{toml_key(form.name)}]", f"say = {say}"]
        lines += [f"{key} = {toml_string(text)}" for key in ("hint", "init", "goal") if (text := getattr(form, key))]
    for table, wordings in (("actions", reply.actions), ("facts", reply.facts)):
        lines += ["", f"[{table}]", *(f"{toml_key(each.name)} = {toml_string(each.wording)}" for each in wordings)]
    return "\n".join([*lines, ""])
