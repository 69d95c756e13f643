"""The files that the page offers."""

from collections.abc import Callable
from dataclasses import dataclass

from llmp.conversation.saving import dumps
from llmp.domain.statements import write_readback
from llmp.report.exports import to_csv, to_ical
from llmp.report.page import page
from llmp.solution import Solution


@dataclass(frozen=True)
class Download:
    label: str
    media_type: str
    content: Callable[[Solution], str | bytes]


def downloads(solution: Solution) -> dict[str, Download]:
    """By file name. A plan leaves as a calendar or a spreadsheet only once it is confirmed."""
    offered = {}
    if solution.status == "solved":
        if solution.timetable:
            offered["plan.ics"] = Download("Calendar", "text/calendar", to_ical)
        offered["plan.csv"] = Download("Spreadsheet", "text/csv", to_csv)
    offered["report.html"] = Download("Report", "text/html", page)
    if solution.folder and solution.understood.parts:
        offered["statements.txt"] = Download("Statements", "text/plain", lambda each: write_readback(each.passages))
        offered["result.json"] = Download("Saved result", "application/json", dumps)
    return offered
