"""`runs`."""

import time
from argparse import Namespace
from dataclasses import asdict

from llmp.cli import terminal
from llmp.errors import InputError
from llmp.execution.records import RunSummary
from llmp.execution.store import list_runs
from llmp.results import Status

_GOAL_WIDTH = 70


def runs(options: Namespace) -> Status:
    """Showing a run succeeds, whatever became of that run."""
    if options.run_id is not None:
        _show(options)
    elif options.html:
        raise InputError("--html writes the report of one run. Give its ID, as 'llmp runs' lists it.")
    elif options.json:
        terminal.print_json({"status": "done", "runs": [asdict(summary) for summary in list_runs()]})
    else:
        terminal.show("\n".join(map(_line, list_runs())) or "There are no runs yet.")
    return "done"


def _show(options: Namespace) -> None:
    from llmp.cli.exports import check_exports, write_report
    from llmp.execution.runs import show

    check_exports(options)
    run = show(options.run_id)
    write_report(options, run)
    if run.status == "error":
        raise InputError(run.issues[-1].message)
    if options.json:
        terminal.print_json(run.to_dict())
        return
    log = [f"  {_clock(event.time)}  {event.text}".replace("\n", "\n" + " " * 23) for event in run.events]
    heading = f"Run {run.run_id} ({run.domain}), for the goal: {'; '.join(run.goal)}"
    terminal.show("\n".join([heading, run.explanation or "", *run.questions, "", "Log:", *log]))


def _line(summary: RunSummary) -> str:
    goal = summary.goal if len(summary.goal) <= _GOAL_WIDTH else summary.goal[: _GOAL_WIDTH - 3] + "..."
    about = summary.message or f"{summary.domain}{' (simulated)' if summary.simulated else ''}: {goal}"
    return f"{summary.run_id}  {_clock(summary.created)}  {summary.status:<11}  {summary.steps_done:>3} done  {about}"


def _clock(seconds: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(seconds))
