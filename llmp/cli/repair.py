"""`repair`, and `domains new --describe`."""

import shlex
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from llmp.cli import terminal
from llmp.cli.pddl_files import solve_options
from llmp.cli.prose import task_text
from llmp.drafting import repair as repairing
from llmp.drafting.domains import DomainDraft, draft_domain
from llmp.llm.models import ModelChoice, Models
from llmp.report.text import describe_issues
from llmp.results import Status


def repair(options: Namespace) -> Status:
    """The problem alone goes to standard output, so that it can be saved."""
    task = None if options.task is None else task_text(options.task)
    with _models(options) as models:
        result = repairing.repair(options.domain, options.problem, task, models, solve_options(options), options.accept)
    if options.json:
        terminal.print_json(result.to_dict())
        return result.status
    if result.problem_pddl:
        terminal.show(result.problem_pddl.rstrip("\n"))
    lines = [*_listed("Changes:", result.edits), *_listed("Assumed:", result.assumptions)]
    lines += [*describe_issues(result.issues), *result.questions]
    if result.provisional:
        lines.append("If the problem is right as it is printed, keep it; --accept takes it without asking.")
    elif result.ok:
        lines.append("Mended." if result.diff else "There was nothing to mend.")
    terminal.note(result.diff + "\n".join(lines))
    return result.status


def describe(options: Namespace) -> Status:
    """With nobody to ask, the folder is written, and the question is left open."""
    path, description = Path(options.name).expanduser(), task_text(options.describe)
    may_ask = terminal.is_interactive() and not (options.json or options.yes)
    with _models(options) as models:
        draft = draft_domain(path, description, models, _ask if may_ask else lambda draft: True)
    if draft.ok and not (may_ask or options.yes):
        question = f"Is this the world that you meant? If not, edit or delete {path}."
        draft = replace(draft, status="needs_input", provisional=True, questions=[question])
    if options.json:
        terminal.print_json(draft.to_dict())
        return draft.status
    lines = [] if may_ask and draft.status != "invalid" else _account(draft)
    if draft.path:
        quoted = shlex.quote(draft.path)
        lines.append(f"Wrote {path}. 'llmp domains {quoted}' lists its statements; plan with --domain {quoted}.")
    terminal.show("\n".join([*lines, *draft.questions]))
    return draft.status


def _ask(draft: DomainDraft) -> bool | str:
    terminal.show("\n".join(_account(draft)))
    answer = terminal.ask("Is this the world that you meant? yes, no, or a correction")
    return answer.lower() in ("y", "yes") or (answer.lower() not in ("n", "no") and answer)


def _account(draft: DomainDraft) -> list[str]:
    told = [draft.explanation, ""] if draft.explanation and draft.status != "invalid" else []
    return [*told, *_listed("Assumed:", draft.assumptions), *describe_issues(draft.issues)]


def _listed(title: str, lines: Sequence[str]) -> Iterator[str]:
    yield from [title, *(f"  - {line}" for line in lines)] if lines else ()


def _models(options: Namespace) -> closing[Models]:
    return closing(Models(ModelChoice(model=options.model, base_url=options.base_url), terminal.note))
