"""Plan from statements alone. Where a model would read a stray line, the caller is told how to mend it."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from llmp import pipeline
from llmp.domain.folder import DomainFolder
from llmp.domain.library import open_domain
from llmp.domain.statements import nearest_form, parse_readback
from llmp.domain.timeline.anchor import Anchor
from llmp.errors import InputError, Issue, has_errors
from llmp.files import tidy
from llmp.inputs.attachments import Attachment
from llmp.inputs.pasted import split_tables
from llmp.language.words import mentioned
from llmp.llm.protocol import Reply, Request
from llmp.reading.options import MAX_TASK_CHARACTERS, ReadOptions
from llmp.reading.typed import build_from
from llmp.results import Result
from llmp.solution import SolveOptions

_MOST_STRAYS, _MOST_LINES_CITED = 30, 6
_HOW = 'Keep its fixed words, fill each {slot}, and put a name in double quotes if it has a word such as "and" or "in".'


class _NoModel:
    name, takes_grammar = "none", False

    def complete(self, request: Request) -> Reply:
        raise InputError("A part of this text is prose. Write one statement a line, as describe_domain shows.")

    def close(self) -> None:
        pass


def plan_statements(
    text: str, domain: Path, solving: SolveOptions, files: Sequence[Attachment], anchor: Anchor
) -> Result:
    folder, faults = open_domain(domain)
    if folder is None or has_errors(faults):
        return Result(status="invalid", issues=faults)
    if len(text) <= MAX_TASK_CHARACTERS and (
        strays := parse_readback(split_tables(text := tidy(text), folder)[0], folder.forms)[1]
    ):
        issues = [_stray(number, line, folder) for number, line in strays[:_MOST_STRAYS]]
        return Result(status="invalid", domain=folder.name, issues=issues)
    result = pipeline.plan(text, ReadOptions(domain=domain, model=_NoModel(), files=files, anchor=anchor), solving)
    if result.questions:
        names = {
            each.text: each.names
            for each in build_from(replace(folder, anchor=anchor), list(result.passages)).questions
        }
        result.issues += [_objection(question, names.get(question, ()), text) for question in result.questions]
    return result


def _stray(number: int, line: str, folder: DomainFolder) -> Issue:
    message = f'"{line[:200]}" fits no form. The nearest is "{nearest_form(line, folder.forms)}". {_HOW}'
    return Issue(code="no-statement", message=message, line=number)


def _objection(question: str, names: tuple[str, ...], text: str) -> Issue:
    lines = [number for number, line in enumerate(text.split("\n"), 1) if mentioned(line, names)][:_MOST_LINES_CITED]
    change = f", or change line {' or '.join(map(str, lines))}" if lines else ""
    message = f"{question} Add a statement, in one of the `forms`, that answers this{change}."
    return Issue(code="objection", message=message, line=lines[0] if lines else None)
