"""`revise` and `ask`, and the same at the terminal once a plan is shown."""

from argparse import Namespace
from dataclasses import replace

from llmp.cli import terminal
from llmp.cli.exports import check_exports, write_exports
from llmp.cli.pddl_files import solve_options
from llmp.cli.prose import confirmed, read_options, task_text
from llmp.conversation import asking, revising, saving
from llmp.conversation.changes import describe_changes
from llmp.errors import LlmpError
from llmp.reading.options import ReadOptions
from llmp.report.text import describe_issues, describe_outcome, describe_reading
from llmp.results import Status
from llmp.solution import Solution

_INVITATION = '\nChange something, or ask "why not: ...", "what if: ..." or "why: step N". Enter alone ends.'


def revise(options: Namespace) -> Status:
    return _command(options, task_text(options.text), is_question=False)


def ask(options: Namespace) -> Status:
    return _command(options, task_text("-") if options.text == "-" else options.text, is_question=True)


def converse(current: Solution, options: Namespace, reading: ReadOptions) -> Solution:
    """Only a revision that has a confirmed plan takes the present one's place, and is exported."""
    reading, latest = replace(reading, files=(), answers=(), accept=False), current
    while text := terminal.ask(_INVITATION + _offers(latest, current)):
        earlier, is_question = current, asking.is_question(text)
        if text.isdecimal() and 0 < int(text) <= len(latest.suggestions):
            earlier, text = latest, "\n".join(latest.suggestions[int(text) - 1].statements)
        if text.casefold() == "keep" and latest.status == "solved":
            is_question = False
        else:
            try:
                latest = _turn(earlier, text, is_question, options, reading)
            except LlmpError as error:
                terminal.note(f"llmp: {error}")
                continue
        if latest.status == "solved" and not is_question:
            current, shown = latest, len(latest.issues)
            write_exports(options, current)
            for line in describe_issues(current.issues[shown:]):
                terminal.note(line)
        elif not is_question and current.status == "solved":
            terminal.note("The earlier plan stands.")
    return current


def _offers(latest: Solution, current: Solution) -> str:
    if latest.suggestions:
        return " A change's number makes it."
    return ' "keep" takes this plan.' if latest is not current and latest.status == "solved" else ""


def _command(options: Namespace, text: str, is_question: bool) -> Status:
    earlier = saving.load(options.saved, options.domain)
    check_exports(options, *([earlier.folder.path] if earlier.folder and earlier.folder.path else []))
    result = _turn(earlier, text, is_question, options, read_options(options))
    shown = len(result.issues)
    write_exports(options, result)
    if options.json:
        terminal.print_json(result.to_dict())
    elif later_issues := result.issues[shown:]:
        terminal.show("\n".join(["", *describe_issues(later_issues)]))
    return result.status


def _turn(earlier: Solution, text: str, is_question: bool, options: Namespace, reading: ReadOptions) -> Solution:
    result = (asking.ask if is_question else revising.revise)(earlier, text, reading, solve_options(options))
    if not options.json:
        terminal.show("\n".join(_lines(earlier, result, is_question)).strip("\n"))
    return confirmed(result, options)


def _lines(earlier: Solution, result: Solution, is_question: bool) -> list[str]:
    """What was shown before is left out, unless it still has to be confirmed."""
    news = replace(
        result,
        reading=result.reading[len(earlier.reading) :],
        unread=[each for each in result.unread if each not in earlier.unread],
        assumptions=[each for each in result.assumptions if each not in earlier.assumptions],
    )
    lines = list(describe_reading(result if earlier.provisional else news))
    is_solved = result.confirmed().status == "solved"
    if is_question and is_solved:
        lines += [result.explanation or "", ""]
    lines += [*describe_outcome(result), *describe_issues(result.issues), *describe_changes(result)]
    is_same = is_solved and not result.changes and (earlier.baseline or earlier).steps
    return [*lines, "", "No step changes."] if is_same and not is_question else lines
