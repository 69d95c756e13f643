"""`plan` and `translate`."""

import os
import re
import sys
from argparse import Namespace
from contextlib import closing
from dataclasses import replace
from functools import partial

from llmp import commands, pipeline
from llmp.cli import terminal
from llmp.cli.exports import check_exports, write_exports
from llmp.cli.pddl_files import solve_options
from llmp.conversation.changes import describe_changes
from llmp.domain.timeline.anchor import Anchor
from llmp.errors import InputError
from llmp.files import MAX_FILE_BYTES, decode, read_text
from llmp.llm.models import ModelChoice, Models
from llmp.reading.options import ReadOptions
from llmp.report.retelling import says_more
from llmp.report.text import describe_issues, describe_reading, describe_result
from llmp.results import Status
from llmp.solution import Solution

_FILE_NAME = re.compile(r"\S*[/\\]\S*|[^\n]{1,200}\.(?:txt|md|pddl|text|csv|json)", re.IGNORECASE)


def plan(options: Namespace) -> Status:
    check_exports(options)
    text, reading = task_text(options.task), read_options(options)
    with closing(Models(ModelChoice(model=reading.model, base_url=reading.base_url), reading.progress)) as models:
        result = _plan(text, reading := replace(reading, model=models.main), options)
        if reading.ask and sys.stdout.isatty() and result.status in ("solved", "unsolvable"):
            from llmp.cli.conversation import converse

            result = converse(result, options, reading)
    return result.status


def _plan(text: str, reading: ReadOptions, options: Namespace) -> Solution:
    issues_shown = 0

    def show_steps(result: Solution) -> None:
        nonlocal issues_shown
        issues_shown = len(result.issues)
        if not options.json:
            terminal.show("\n".join([*describe_result(result), *describe_changes(result)]).rstrip())

    solving = solve_options(options)
    result = commands.plan(
        text, reading, solving, not options.no_explain, show_steps, partial(confirmed, options=options)
    )
    write_exports(options, result)
    if options.json:
        terminal.print_json(result.to_dict())
    elif later_issues := result.issues[issues_shown:]:
        terminal.show("\n".join(["", *describe_issues(later_issues)]))
    elif says_more(result):
        terminal.show(f"\n{result.explanation}")
    return result


def translate(options: Namespace) -> Status:
    result = pipeline.translate(task_text(options.task), read_options(options))
    if options.json:
        terminal.print_json(result.to_dict())
        return result.status
    terminal.note("\n".join([*describe_reading(result), *describe_issues(result.issues)]).rstrip())
    result = confirmed(result, options)
    if result.problem_pddl:
        terminal.show(result.problem_pddl.rstrip())
    return result.status


def task_text(task: str) -> str:
    """What looks like a file's name is read as one, so that a mistyped path is not planned as prose."""
    if task == "-":
        return decode(sys.stdin.buffer.read(MAX_FILE_BYTES + 1), "standard input")
    if task.lower().endswith((".xlsx", ".ics")) and os.path.exists(task):  # noqa: PTH110
        raise InputError(f"{task}: give a workbook as --with FILE, and a calendar as --with NAME=FILE.")
    return read_text(task) if os.path.exists(task) or _FILE_NAME.fullmatch(task) else task  # noqa: PTH110


def read_options(options: Namespace) -> ReadOptions:
    may_ask = terminal.is_interactive() and not options.json
    return ReadOptions(
        domain=options.domain,
        model=options.model,
        base_url=options.base_url,
        progress=terminal.note,
        ask=terminal.ask if may_ask else None,
        answers=options.answer,
        accept=options.accept,
        files=options.files,
        care=options.care,
        anchor=Anchor(vars(options).get("date"), vars(options).get("zone")),
    )


def confirmed(result: Solution, options: Namespace, may_ask: bool = True) -> Solution:
    """At a terminal, one key settles a provisional result that has been shown."""
    if not result.provisional or options.json:
        return result
    may_ask = may_ask and terminal.is_interactive()
    if may_ask and terminal.ask_key("Is the task understood rightly? [y/N] ").lower() == "y":
        return result.confirmed()
    terminal.note("If the reading is right, add --accept. If not, add --answer TEXT, or plan the edited statements.")
    return result
