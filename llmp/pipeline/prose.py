"""From a task in prose to an explained plan."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from llmp.domain.folder import DomainFolder
from llmp.domain.library import named_domains, open_domain
from llmp.domain.words import WORD
from llmp.errors import InputError, Issue, UnavailableError, has_errors
from llmp.explaining.retelling import MAX_RETOLD_STEPS, UnfaithfulError, plain_account, retell
from llmp.files import tidy
from llmp.llm.choice import open_model
from llmp.llm.protocol import Model
from llmp.llm.usage import Usage
from llmp.pddl.writer import write_problem
from llmp.pipeline.solution import Solution, SolveOptions, solve_into
from llmp.reading.care import parse_care
from llmp.reading.picking import pick_domains
from llmp.reading.reader import Ask, Reader
from llmp.results import SentenceReading

MAX_TASK_CHARACTERS = 100_000


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """A model that is passed as an object stays open; one that is named is opened and closed for the task."""

    domain: str | Path | None = None
    model: str | Model | None = None
    base_url: str | None = None
    progress: Callable[[str], None] = lambda line: None
    ask: Ask | None = None
    care: str | None = None


def plan(
    text: str,
    reading: ReadOptions,
    solving: SolveOptions,
    explain: bool = True,
    on_solved: Callable[[Solution], None] = lambda solution: None,
) -> Solution:
    """`on_solved` sees the outcome at once, before the model retells it."""
    usage = Usage()
    with _model(reading) as model:
        solution = _read(text, reading, model, usage)
        if solution.scene:
            reading.progress("Solving")
            with usage.timing("solve"):
                solve_into(solution, solving)
        on_solved(solution)
        if solution.status == "solved" and explain and not solution.timetable:
            solution.explanation = plain_account([step.text for step in solution.steps])
            if usage.to_dict()["read"]["calls"] and 0 < len(solution.steps) <= MAX_RETOLD_STEPS:
                reading.progress("Retelling the plan")
                _retell_into(solution, text, usage.meter(model, "explain"))
    solution.usage = usage.to_dict()
    return solution


def translate(text: str, reading: ReadOptions) -> Solution:
    usage = Usage()
    with _model(reading) as model:
        solution = _read(text, reading, model, usage)
    solution.usage = usage.to_dict()
    return solution


def _read(text: str, options: ReadOptions, model: Model, usage: Usage) -> Solution:
    text, care = _usable(text), parse_care(options.care)
    choices = iter(list[DomainFolder]())
    if options.domain is None:
        choices = pick_domains(text, list(_named_folders()), usage.meter(model, "pick"))
        if (folder := next(choices, None)) is None:
            message = f"No domain fits this task. The domains are {', '.join(named_domains())}; name one to insist."
            return Solution(status="out_of_scope", issues=[Issue(code="out-of-scope", message=message)])
    else:
        folder, faults = open_domain(options.domain)
        if folder is None or has_errors(faults):
            return Solution(status="invalid", issues=faults)
    with usage.timing("read"):
        reader = Reader(folder, usage.meter(model, "read"), options.progress, care)
        reading = reader.read(text, options.ask, (replace(reader, folder=rival) for rival in choices))
    usage.note("read", sentences=len(reading.passages), sentences_by_model=reading.by_model)
    scene = reading.draft.scene
    return Solution(
        status="valid" if scene else "needs_input",
        domain=(scene.folder if scene else folder).name,
        scene=scene,
        passages=reading.passages,
        problem_pddl=write_problem(scene.problem) if scene else None,
        reading=[
            SentenceReading(sentence=p.sentence, statements=tuple(map(str, p.statements))) for p in reading.passages
        ],
        assumptions=list(reading.draft.assumptions),
        questions=[question.text for question in reading.draft.questions],
        issues=list(reading.warnings),
    )


def _usable(text: str) -> str:
    if len(text) > MAX_TASK_CHARACTERS:
        raise InputError(f"The task has {len(text):,} characters, and the limit is {MAX_TASK_CHARACTERS:,}.")
    text = "".join(c if c.isprintable() or c in "\n\t" else " " for c in tidy(text).replace("\u200b", "")).strip()
    if not WORD.search(text):
        raise InputError("The task is empty. Say how things stand, and what you want done.")
    return text


def _named_folders() -> Iterator[DomainFolder]:
    for path in named_domains().values():
        folder, faults = open_domain(path)
        if folder and not has_errors(faults):
            yield folder


def _retell_into(solution: Solution, text: str, model: Model) -> None:
    """The plan is proven already, so a failed retelling is only a warning."""
    assert solution.scene is not None
    try:
        solution.explanation = retell(text, solution.scene, solution.plan, model)
    except (UnfaithfulError, UnavailableError) as fault:
        message = f"The model's retelling was set aside, and the steps stand: {fault}"
        solution.issues.append(Issue(severity="warning", code="retelling-rejected", message=message))


@contextmanager
def _model(options: ReadOptions) -> Iterator[Model]:
    if options.model is not None and not isinstance(options.model, str):
        yield options.model
        return
    model = open_model(options.model, options.base_url, options.progress)
    try:
        yield model
    finally:
        model.close()
