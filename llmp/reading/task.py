"""The way in to reading: check the text, open or pick its domain, and read it."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace

from llmp.domain.folder import DomainFolder
from llmp.domain.library import named_domains, open_domain
from llmp.errors import InputError, Issue, has_errors
from llmp.files import tidy
from llmp.language.words import WORD
from llmp.llm.models import ModelChoice, Models
from llmp.llm.usage import Usage
from llmp.reading.care import parse_care
from llmp.reading.options import MAX_TASK_CHARACTERS, ReadOptions
from llmp.reading.picking import pick_domains
from llmp.reading.reader import Reader, Reading
from llmp.results import Result


def read_task(text: str, options: ReadOptions, usage: Usage) -> tuple[DomainFolder, Reading] | Result:
    """A result says why there is no domain to read the text in."""
    text, care = _usable(text), parse_care(options.care)
    with closing(Models(ModelChoice(model=options.model, base_url=options.base_url), options.progress)) as models:
        choices = iter(list[DomainFolder]())
        if options.domain is None:
            choices = pick_domains(text, list(_named_folders()), usage.meter(models.main, "pick"))
            if (folder := next(choices, None)) is None:
                message = f"No domain fits this task. The domains are {', '.join(named_domains())}; name one to insist."
                return Result(status="out_of_scope", issues=[Issue(code="out-of-scope", message=message)])
        else:
            folder, faults = open_domain(options.domain)
            if folder is None or has_errors(faults):
                return Result(status="invalid", issues=faults)
        with usage.timing("read"):
            reader = Reader(folder, usage.meter(models.main, "read"), options.progress, care)
            reading = reader.read(text, options.ask, (replace(reader, folder=rival) for rival in choices))
    usage.note("read", sentences=len(reading.passages), sentences_by_model=reading.by_model)
    return reading.draft.scene.folder if reading.draft.scene else folder, reading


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
