"""Results as text for people."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from llmp.errors import InputError, Issue
from llmp.files import read_text
from llmp.pddl.formulas import counted
from llmp.results import Result

_SOURCE_WIDTH = 120
_SHORT_READ_BACK = 40
_UNREAD = {"aside": "no bearing on the plan", "replaced": "corrected later", "inexpressible": "no way to say it"}


def describe_result(result: Result) -> Iterator[str]:
    """A short read-back leads up to the answer. A long one would bury it, and so comes last."""
    answer = [*describe_outcome(result), *describe_issues(result.issues)]
    if has_long_reading(result):
        yield from [*answer, *[""] * bool(answer), *_doubts(result), *_read_back(result)]
    else:
        yield from [*describe_reading(result), *answer]


def has_long_reading(result: Result) -> bool:
    return sum(1 for _ in _read_back(result)) > _SHORT_READ_BACK


def describe_reading(result: Result) -> Iterator[str]:
    yield from _read_back(result)
    yield from _doubts(result)


def _read_back(result: Result) -> Iterator[str]:
    """The statements are printed so that they can be saved, corrected and planned again."""
    if result.reading:
        yield f"Understood ({result.domain}):"
        for entry in result.reading:
            if entry.statements != (entry.sentence,):
                yield f"  # {entry.sentence}"
            yield from (f"  {statement}" for statement in entry.statements)
        yield ""


def _doubts(result: Result) -> Iterator[str]:
    unread = [f'"{each.text}" ({_UNREAD[each.reason]})' for each in result.unread if each.reason in _UNREAD]
    yield from _section("Set aside:", unread)
    yield from _section("Assumed:", result.assumptions)
    unknown = [f'"{each.text}"' for each in result.unread if each.reason == "unknown" and not result.provisional]
    yield from _section("Not understood:", unknown)
    yield from _section("To confirm:" if result.provisional else "Before there can be a plan:", result.questions)


def describe_outcome(result: Result) -> Iterator[str]:
    from llmp.solution import Solution

    if isinstance(result, Solution) and result.status_if_confirmed in ("solved", "unsolvable"):
        yield "Provisional: this holds only if the task was understood rightly."
        result = result.confirmed()
    if result.status == "solved" and (timetable := getattr(result, "timetable", None)):
        from llmp.report.text_gantt import describe_timetable

        yield f"{getattr(timetable, 'title', 'Timetable')} (validated, {_proof(result)}):"
        yield from describe_timetable(timetable)
    elif result.status == "solved":
        yield f"Plan ({describe_quality(result)}):"
        width = len(str(len(result.steps)))
        for number, (step, when) in enumerate(zip(result.steps, _shared_times(result), strict=True), 1):
            yield f"  {number:>{width}}. {when}{step.text}"
    elif result.status == "unsolvable":
        yield "There is no plan for the task as understood." if result.reading else "There is no plan."
    elif result.status == "gave_up":
        yield "No plan was found, though one may exist."


def describe_quality(result: Result) -> str:
    if not result.steps:
        return "no steps: the goal already holds"
    return f"{describe_size(result)}, validated, {_proof(result)}"


def describe_size(result: Result) -> str:
    size = counted(len(result.steps), "step")
    if result.makespan is not None:
        return f"{size}, makespan {result.makespan}"
    return size if result.cost == len(result.steps) else f"{size}, cost {result.cost}"


def describe_issues(issues: Sequence[Issue]) -> Iterator[str]:
    """As a compiler does: the place, the fault, then the source line with a mark under the column."""
    for issue in issues:
        place = "".join(f"{part}:" for part in (issue.file, issue.line, issue.column) if part is not None)
        yield f"{place} {issue.severity}: {issue.message}".lstrip()
        lines = _lines_of(issue.file) if issue.file and issue.line else []
        if issue.line and issue.line <= len(lines):
            start = max((issue.column or 1) - _SOURCE_WIDTH * 2 // 3, 0)
            yield "    " + lines[issue.line - 1][start : start + _SOURCE_WIDTH].replace("\t", " ")
            if issue.column:
                yield "    " + " " * (issue.column - 1 - start) + "^"


def _shared_times(result: Result) -> list[str]:
    """Where workers act side by side, when each step starts and ends."""
    scene, plan = getattr(result, "scene", None), getattr(result, "plan", ())
    if scene is None or result.makespan is None:
        return [""] * len(result.steps)
    from llmp.solving.sharing import times_of

    spans = [
        f"{float(start):g}-{float(end):g}" for start, end in times_of(scene.folder.pddl, scene.problem, plan) or ()
    ]
    return [f"{span:<{max(map(len, spans))}}  " for span in spans] or [""] * len(result.steps)


def _proof(result: Result) -> str:
    return "proven best" if result.optimal else "the best found, not proven best"


def _section(title: str, entries: Sequence[str]) -> Iterator[str]:
    if entries:
        yield from [title, *(f"  - {entry}" for entry in entries), ""]


@lru_cache(maxsize=4)
def _lines_of(file: str) -> list[str]:
    try:
        return read_text(file).split("\n")
    except InputError:
        return []
