"""Keep a result in a file, for `revise` and `ask`. Nothing in it is trusted: its plan is validated again."""

import json
import os
import tempfile
from dataclasses import replace
from pathlib import Path

from pydantic import ValidationError

from llmp import pipeline
from llmp.conversation.amending import revisable, standing_reading
from llmp.conversation.forms import with_revising_forms
from llmp.conversation.progress import after
from llmp.conversation.revising import asking_back
from llmp.conversation.stored import (
    FORMAT,
    SavedFile,
    StoredDomain,
    StoredPart,
    StoredResult,
    StoredStatement,
    StoredStep,
)
from llmp.domain.folder import DomainFolder
from llmp.domain.forms import Statement
from llmp.domain.library import open_domain
from llmp.domain.shipped import SHIPPED
from llmp.domain.statements import parse_statement
from llmp.domain.values import VALUE_KINDS
from llmp.errors import InputError, has_errors
from llmp.files import read_text
from llmp.llm.usage import Usage
from llmp.outcomes import with_outcome, without_wishes
from llmp.pddl.model import PlanStep
from llmp.pddl.sources import Source, Text
from llmp.pddl.states import World
from llmp.pddl.tokens import restore_number, store_number
from llmp.pddl.writer import write_domain
from llmp.reading.claims import Claim, Part, Reading
from llmp.reading.understanding import understand
from llmp.results import Result
from llmp.scheduling import kinds
from llmp.solution import Progress, Solution
from llmp.solving.protocol import Outcome
from llmp.solving.sharing import makespan_of

_WISH_SECONDS = 15


def save(result: Result, path: str | Path) -> None:
    """Only the user can read the file. One that is there stays whole until the new one is."""
    text, target = dumps(result), Path(os.path.realpath(Path(path).expanduser()))
    try:
        if target.exists() and not target.is_file():
            raise InputError(f"{path}: cannot be written: it is not a plain file")
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".llmp-") as scratch:
            (draft := Path(scratch, "result")).touch(mode=0o600)
            draft.write_text(text, encoding="utf-8")
            draft.replace(target)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from None


def load(path: str | Path, domain: str | Path | None = None) -> Solution:
    """`domain` stands in for the one that the file names."""
    return loads(read_text(Path(path).expanduser()), str(path), domain)


def dumps(result: Result) -> str:
    solution, folder = revisable(result)
    if folder.path is None:
        domain = StoredDomain(name=folder.name, pddl=write_domain(folder.pddl))
    else:
        domain = StoredDomain(
            name=folder.name, path=None if folder.path.parent == SHIPPED.resolve() else str(folder.path)
        )
    saved = SavedFile(
        llmp="result", format=FORMAT, domain=domain, anchor=folder.anchor.pinned(), result=_stored(solution, folder)
    )
    return saved.model_dump_json(indent=1, exclude_defaults=True) + "\n"


def loads(text: str, name: str, domain: str | Path | None = None) -> Solution:
    saved = _parsed(text, name)
    source: Source = domain or saved.domain.path or SHIPPED / saved.domain.name
    try:
        folder, faults = open_domain(Text(saved.domain.pddl, name) if saved.domain.pddl and not domain else source)
    except InputError as error:
        raise InputError(f"{name}: its domain cannot be opened; name it with --domain. {error}") from None
    if folder is None or has_errors(faults):
        raise InputError(f"{name}: its domain has faults, which `llmp check` lists")
    try:
        return _restored(saved.result, with_revising_forms(replace(folder, anchor=saved.anchor)))
    except (InputError, ValueError, ZeroDivisionError) as error:
        raise InputError(f"{name}: {error}. The file or its domain has changed since; plan the task again.") from None


def _parsed(text: str, name: str) -> SavedFile:
    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        cause = f"it is damaged: {error}" if '"llmp"' in text[:40] else "this is not a result that --save wrote"
        raise InputError(f"{name}: {cause}") from None
    if not isinstance(data, dict) or data.get("llmp") != "result":
        raise InputError(f"{name}: this is not a result that --save wrote")
    if isinstance(data.get("format"), int) and data["format"] > FORMAT:
        raise InputError(f"{name}: format {data['format']} needs a newer llmp; this one reads format {FORMAT}")
    try:
        return SavedFile.model_validate(data)
    except InputError as error:
        raise InputError(f"{name}: its date or zone is damaged: {error}") from None
    except ValidationError as error:
        fault = error.errors()[0]
        raise InputError(f"{name}: it is damaged at {'.'.join(map(str, fault['loc']))}: {fault['msg']}") from None


def _stored(solution: Solution, folder: DomainFolder) -> StoredResult:
    def stored(each: Statement) -> str | StoredStatement:
        again = parse_statement(str(each), folder.forms)
        if again and (again.form.name, again.fillers) == (each.form.name, each.fillers):
            return str(each)
        return StoredStatement(form=each.form.name, fillers=dict(each.fillers), is_correction=each.is_correction)

    reading, scene, confirmed = standing_reading(solution), solution.scene, solution.confirmed()
    return StoredResult(
        status=confirmed.status,
        text=reading.text,
        parts=[
            StoredPart(
                sentence=p.sentence, statements=list(map(stored, p.statements)), span=p.span, unread=p.unread, by=p.by
            )
            for p in reading.parts
        ],
        findings=reading.findings,
        unread=solution.unread,
        assumptions=solution.assumptions,
        questions=confirmed.questions,
        issues=[issue for issue in solution.issues if issue.code != "not-exported"],
        explanation=solution.explanation,
        plan=[
            StoredStep(action=s.action, args=s.args, start=store_number(s.start), duration=store_number(s.duration))
            for s in solution.plan
        ],
        labels={name: scene.label(name) for step in solution.plan for name in step.args} if scene else {},
        optimal=solution.optimal,
        backend=solution.backend,
        started=solution.progress.started,
        now=solution.progress.now,
        spent=str(solution.progress.spent),
        baseline=_stored(solution.baseline, folder) if solution.baseline else None,
    )


def _restored(stored: StoredResult, folder: DomainFolder) -> Solution:
    parts = tuple(
        Part(
            p.sentence,
            p.span,
            tuple(Claim(_statement(s, folder), (p.span,) if p.span else ()) for s in p.statements),
            p.unread,
            p.by,
        )
        for p in stored.parts
    )
    read = understand(folder, Reading(stored.text, parts, stored.findings))
    result = pipeline.pose(read, Usage(), accept=True)
    if stored.status == "solved":
        result = _with_plan(result, stored)
    elif stored.status == "needs_input" and result.scene and stored.questions:
        result = asking_back(replace(result, status="needs_input"), stored.questions[0])
    elif result.scene and stored.status in ("unsolvable", "gave_up"):
        result = replace(result, status=stored.status, backend=stored.backend)
    return replace(
        result,
        unread=stored.unread,
        assumptions=stored.assumptions,
        issues=stored.issues,
        explanation=stored.explanation,
        progress=Progress(stored.started, stored.now, restore_number(stored.spent) or 0),
        baseline=_restored(stored.baseline, folder) if stored.baseline else None,
    ).held_back(read.doubts)


def _with_plan(posed: Solution, stored: StoredResult) -> Solution:
    if posed.scene is None:
        raise InputError(f"its task now leaves a question ({posed.questions[0]})")
    outcome = _replayed(posed, stored)
    if outcome is None and (eased := without_wishes(posed, _WISH_SECONDS)):
        posed, outcome = eased, _replayed(eased, stored)
    if outcome is None:
        raise InputError("its plan is not valid for its task")
    result = with_outcome(posed, outcome, 0)
    if not set(stored.started) <= set(range(len(result.steps))):
        raise InputError("it has a started step that is not in its plan")
    return result


def _replayed(posed: Solution, stored: StoredResult) -> Outcome | None:
    """Steps that were done before some news need not be possible any more."""
    scene = posed.scene
    assert scene is not None
    domain, by_label = scene.folder.pddl, {label: name for name, label in scene.labels.items()}
    names = {
        name: name if scene.label(name) == label else by_label.get(label, "") for name, label in stored.labels.items()
    }
    steps = [
        PlanStep(
            each.action,
            tuple(names.get(name, "") for name in each.args),
            restore_number(each.start),
            restore_number(each.duration),
        )
        for each in stored.plan
    ]
    count = 0 if any(step.start is not None for step in steps) else len(stored.started)
    if count and any(map(World(domain, scene.problem).step_faults, steps[:count])):
        return None
    rest = replace(domain, constraints=()) if count else domain
    verdict = kinds.validate(rest, after(scene, steps[:count]), steps[count:])
    if not verdict.valid:
        return None
    return Outcome(
        status="solved",
        steps=tuple(steps),
        cost=(verdict.cost or 0) + (restore_number(stored.spent) or 0),
        makespan=makespan_of(domain, scene.problem, steps) or verdict.makespan,
        optimal=stored.optimal,
        backend=stored.backend,
    )


def _statement(stored: str | StoredStatement, folder: DomainFolder) -> Statement:
    if isinstance(stored, str):
        if statement := parse_statement(stored, folder.forms):
            return statement
        raise InputError(f'"{stored}" is no statement of {folder.name}')
    for form in [form for form in folder.forms if form.name == stored.form]:
        for template in form.templates:
            values = [
                (VALUE_KINDS.get(slot.value_kind or ""), stored.fillers.get(slot.name)) for slot in template.slots
            ]
            if len(values) == len(stored.fillers) and all(
                words and (kind is None or None not in map(kind.parse, words)) for kind, words in values
            ):
                literals = tuple(wordings[0] for wordings in template.wordings)
                return Statement(form, template, literals, stored.fillers, stored.is_correction)
    raise InputError(f'{folder.name} has no form "{stored.form}" that takes what the file gives it')
