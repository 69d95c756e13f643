"""The way in to reading: check the text, open or pick its domain, and read it."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial

from llmp.domain.folder import DomainFolder
from llmp.domain.library import named_domains, open_domain
from llmp.errors import InputError, Issue, has_errors
from llmp.files import tidy
from llmp.inputs.attachments import open_attachments
from llmp.inputs.task_files import TaskFiles
from llmp.language.words import WORD
from llmp.llm.models import ModelChoice, Models
from llmp.llm.usage import Usage
from llmp.reading.answers import with_answers
from llmp.reading.care import parse_care
from llmp.reading.claims import Finding, Reading
from llmp.reading.loop import Loop
from llmp.reading.options import MAX_TASK_CHARACTERS, ReadOptions
from llmp.reading.picking import pick_domains
from llmp.reading.understanding import Understanding, understand
from llmp.results import Result


def read_task(text: str, options: ReadOptions, usage: Usage) -> Understanding | Result:
    """A result says why there is no domain to read the text in."""
    text = _usable(text, may_be_empty=bool(options.files))
    files = TaskFiles(text, open_attachments(options.files))
    with _models(options) as models:
        choices = iter(list[DomainFolder]())
        if options.domain is None:
            suited = files.suited(list(_named_folders()))
            choices = pick_domains(text, suited, usage.meter(models.main, "pick")) if suited[1:] else iter(suited)
            if (folder := next(choices, None)) is None:
                message = f"No domain fits this task. The domains are {', '.join(named_domains())}; name one to insist."
                return Result(status="out_of_scope", issues=[Issue(code="out-of-scope", message=message)])
        else:
            folder, faults = open_domain(options.domain)
            if folder is None or has_errors(faults):
                return Result(status="invalid", issues=faults)
        anchor = files.anchored(options.anchor)
        folder, choices = replace(folder, anchor=anchor), (replace(each, anchor=anchor) for each in choices)
        return _read(files, folder, Reading(), replace(options, model=models.main), usage, choices)


def read_more(text: str, folder: DomainFolder, earlier: Reading, options: ReadOptions, usage: Usage) -> Understanding:
    """Read prose or statements against an earlier reading, whose parts stay as they are and come first."""
    return _read(
        TaskFiles(_usable(text, may_be_empty=True), open_attachments(options.files)), folder, earlier, options, usage
    )


def _read(
    files: TaskFiles,
    folder: DomainFolder,
    earlier: Reading,
    options: ReadOptions,
    usage: Usage,
    rivals: Iterable[DomainFolder] = (),
) -> Understanding:
    """Where the text raises questions, its reading in a rival domain that raises none takes its place."""
    with _models(options) as models, usage.timing("read"):
        model, care = usage.meter(models.main, "read"), parse_care(options.care)

        def more(folder: DomainFolder, reading: Reading, text: str, asked: str = "") -> Reading:
            return Loop(folder, model, options, care, files.passages).extend(reading, text, asked)

        def read_in(folder: DomainFolder) -> Understanding:
            text = files.rest(folder)
            reading = more(folder, earlier, text) if text else earlier
            doubts = [Finding(-1, f"Can this be left out? {each}") for each in files.given(folder).unknown]
            return understand(folder, replace(reading, findings=(*doubts, *reading.findings)), files.passages)

        if (understood := read_in(folder)).draft.questions:
            understood = next((other for other in map(read_in, rivals) if other.draft.scene), understood)
        understood = with_answers(understood, options, files.passages, partial(more, understood.folder))
    parts = understood.reading.parts[len(earlier.parts) :]
    usage.note("read", sentences=len(parts), sentences_by_model=sum(part.by == "model" for part in parts))
    return replace(understood, left_out=files.given(understood.folder).unread)


def _models(options: ReadOptions) -> closing[Models]:
    return closing(Models(ModelChoice(model=options.model, base_url=options.base_url), options.progress))


def _usable(text: str, may_be_empty: bool = False) -> str:
    if len(text) > MAX_TASK_CHARACTERS:
        raise InputError(f"The task has {len(text):,} characters, and the limit is {MAX_TASK_CHARACTERS:,}.")
    text = "".join(c if c.isprintable() or c in "\n\t" else " " for c in tidy(text).replace("\u200b", "")).strip()
    if not WORD.search(text) and not may_be_empty:
        raise InputError("The task is empty. Say how things stand, and what you want done.")
    return text


def _named_folders() -> Iterator[DomainFolder]:
    for path in named_domains().values():
        folder, faults = open_domain(path)
        if folder and not has_errors(faults):
            yield folder
