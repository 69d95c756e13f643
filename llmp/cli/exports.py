"""`--csv`, `--ical` and `--html`."""

import glob
import os
import re
import stat
from argparse import Namespace
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from llmp.cli import terminal
from llmp.domain.library import files_of, locate, named_domains
from llmp.errors import InputError, Issue
from llmp.folders import cache_folder, home_folder
from llmp.results import Result
from llmp.solution import Solution

_EXPORTS = ("csv", "ical", "html", "save")
_NAME = "{name}"


def check_exports(options: Namespace, *domains: str | Path) -> None:
    """Refuses a bad path at once. `domains` are those that the command reads though no option names them."""
    given = vars(options)
    taken: set[object] = set()
    for option in _EXPORTS:
        if not (name := given.get(option)):
            continue
        path = Path(name).expanduser()
        if os.path.isdir(path) or not os.path.isdir(path.parent):  # noqa: PTH112
            raise InputError(f"{name}: cannot be written: it is a folder, or its folder does not exist")
        # A revision may be saved over the result that it revises.
        inputs = _inputs({**given, "saved": None} if option == "save" else given, domains)
        identity = _identity(path)
        if (identity or os.path.realpath(path)) in taken or (identity and identity in map(_identity, inputs)):
            raise InputError(f"{name}: this file is an input or another export, and would be overwritten")
        taken.add(identity or os.path.realpath(path))


def write_report(options: Namespace, result: Result) -> None:
    """There is a report of every outcome, since questions and faults are worth a look too."""
    if options.html:
        from llmp.report.page import page

        _write(options.html, page(result).encode(), "", result)


def write_exports(options: Namespace, solution: Solution) -> None:
    """A file that cannot be written makes the status `error`, and the steps stay."""
    from llmp.report.exports import to_csv

    is_solved, is_provisional = solution.status == "solved", bool(solution.steps)
    if not is_solved:
        for name in filter(None, (options.csv, options.ical)):
            if is_provisional:
                _not_written(name, "the plan is not confirmed", solution)
            elif _exists(name):
                _not_written(name, "there is no plan", solution)
    write_report(options, solution)
    if options.save:
        _save(options.save, solution)
    if not is_solved:
        return
    if options.csv:
        _write(options.csv, to_csv(solution), "", solution)
    if options.ical and solution.timetable:
        _write_calendars(options, solution)
    elif options.ical:
        _not_written(options.ical, "this plan has no times", solution)


def _write_calendars(options: Namespace, solution: Solution) -> None:
    """With `{name}` in the file's name, each person, machine or vehicle gets a calendar of their own."""
    from llmp.report.exports import first_moment, to_ical

    assert solution.timetable
    calendar, zero = solution.timetable.calendar, first_moment(solution)
    start = "" if calendar.has_clock else f", starting at {zero:%H:%M}"
    remark = f", with {zero:%Y-%m-%d} as the first day{start}, in {zero.tzinfo} time"
    if _NAME not in options.ical:
        _write(options.ical, to_ical(solution), remark, solution)
        return
    files: dict[str, str] = {}
    for resource in dict.fromkeys(name for entry in solution.timetable.entries for name in entry.resources):
        stem = re.sub(r"\W+", "-", resource).strip("-")
        stem = stem if stem and stem.casefold() not in map(str.casefold, files) else f"{stem}-{len(files) + 1}"
        files[stem] = resource
        name = options.ical.replace(_NAME, stem)
        try:
            check_exports(Namespace(**{**vars(options), "ical": name}))
        except InputError as error:
            _fail(str(error), solution)
        else:
            _write(name, to_ical(solution, resource), remark, solution)
    if not files:
        _not_written(options.ical, "no step needs anyone", solution)


def _save(name: str, solution: Solution) -> None:
    from llmp.conversation.saving import save

    if not (solution.folder and solution.understood.parts):
        return _not_written(name, "no task was read", solution)
    try:
        save(solution, name)
    except InputError as error:
        return _fail(str(error), solution)
    return terminal.note(f"Wrote {name}.")


def _not_written(name: str, cause: str, result: Result) -> None:
    stale = " The file of that name is from before, and is now out of date." if _exists(name) else ""
    message = f"{name} was not written, as {cause}.{stale}"
    result.issues.append(Issue(severity="warning", code="not-exported", message=message))


def _exists(name: str) -> bool:
    path = Path(name).expanduser()
    return any(map(_identity, path.parent.glob(glob.escape(path.name).replace(_NAME, "*"))))


def _inputs(given: Mapping[str, object], domains: Sequence[str | Path]) -> Iterator[str | Path | int]:
    """All that the command may read. Any option's value may name a file, so a new option needs no entry here."""
    for option, value in given.items():
        for each in value if isinstance(value, list) else [value]:
            if isinstance(each, str) and option not in _EXPORTS:
                yield from (0 if each == "-" else each, each.partition("=")[2])
    yield from (os.environ.get("LLMP_MODEL", ""), home_folder() / "lessons.sqlite")
    for folder in (home_folder() / "runs", cache_folder() / "models"):
        yield from folder.rglob("*")
    for domain in filter(None, (given.get("domain"), *domains, *named_domains().values())):
        # The command itself reports a domain that is missing or has faults.
        with suppress(InputError):
            yield from files_of(locate(str(domain)))


def _identity(file: str | Path | int) -> tuple[int, int] | None:
    """The same for every name of a plain file: links, hard links, and other letter case where that is ignored."""
    try:
        status = os.stat(file if isinstance(file, int) else os.path.expanduser(file))  # noqa: PTH111, PTH116
    except (OSError, ValueError):
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def _write(name: str, content: bytes, remark: str, result: Result) -> None:
    try:
        Path(name).expanduser().write_bytes(content)
    except OSError as error:
        _fail(f"{name}: cannot be written: {error.strerror}", result)
    else:
        terminal.note(f"Wrote {name}{remark}.")


def _fail(message: str, result: Result) -> None:
    result.status = "error"
    result.issues.append(Issue(code="not-exported", message=message))
