"""`--csv`, `--ical`, `--date` and `--html`."""

import os
from argparse import Namespace
from datetime import date
from pathlib import Path

from llmp.cli import terminal
from llmp.errors import InputError, Issue
from llmp.results import Result
from llmp.solution import Solution

# Leaves room for the longest timetable before the year 9999.
_LAST_YEAR = 9000


def check_exports(options: Namespace) -> None:
    """Refuses a bad date or path at once, before any time goes into reading the task."""
    given = vars(options)
    if given.get("date") is not None and _first_day(options) and not options.ical:
        raise InputError("--date is the first day of the calendar that --ical writes; give --ical FILE too.")
    inputs = filter(None, map(given.get, ("task", "domain", "problem")))
    taken = {os.path.realpath(name) for name in inputs if os.path.isfile(name)}  # noqa: PTH113
    for name in filter(None, map(given.get, ("csv", "ical", "html"))):
        path = Path(name).expanduser()
        if os.path.isdir(path) or not os.path.isdir(path.parent):  # noqa: PTH112
            raise InputError(f"{name}: cannot be written: it is a folder, or its folder does not exist")
        if os.path.realpath(path) in taken:
            raise InputError(f"{name}: this file is an input or another export, and would be overwritten")
        taken.add(os.path.realpath(path))


def write_report(options: Namespace, result: Result) -> None:
    """There is a report of every outcome, since questions and faults are worth a look too."""
    if options.html:
        from llmp.report.page import page

        _write(options.html, page(result).encode(), "", result)


def write_exports(options: Namespace, solution: Solution) -> None:
    """A file that cannot be written makes the status `error`, and the steps stay."""
    from llmp.report.exports import time_zero, to_csv, to_ical

    is_solved = solution.status == "solved"
    write_report(options, solution)
    if not is_solved:
        return
    if options.csv:
        _write(options.csv, to_csv(solution), "", solution)
    if options.ical and solution.timetable:
        timetable = solution.timetable
        zero = time_zero(timetable.calendar, _first_day(options), date.today())
        start = "" if timetable.calendar.has_clock else f", starting at {zero:%H:%M}"
        _write(options.ical, to_ical(timetable, zero), f", with {zero:%Y-%m-%d} as the first day{start}", solution)
    elif options.ical:
        message = f"{options.ical} was not written, as this plan has no times."
        solution.issues.append(Issue(severity="warning", code="not-exported", message=message))


def _first_day(options: Namespace) -> date | None:
    if options.date is None:
        return None
    try:
        if (day := date.fromisoformat(options.date)).year < _LAST_YEAR:
            return day
    except ValueError:
        pass
    raise InputError(f"--date takes a day such as 2027-03-01, not '{options.date}'.")


def _write(name: str, content: bytes, remark: str, result: Result) -> None:
    try:
        Path(name).expanduser().write_bytes(content)
    except OSError as error:
        result.status = "error"
        result.issues.append(Issue(code="not-exported", message=f"{name}: cannot be written: {error.strerror}"))
    else:
        terminal.note(f"Wrote {name}{remark}.")
