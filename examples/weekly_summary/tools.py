"""Tools over a team's SQLite database, which is built from team.sql.

    llmp run examples/weekly_summary/request.txt --domain workflow --tools examples/weekly_summary/tools.py --parallel 4

To see a source fail, name tables to drop: with TEAM_DROP=timesheets the hours come from payroll instead, and with
TEAM_DROP=timesheets,payroll the summary says that they are missing.
"""

import os
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Annotated, Literal

import llmp

Week = Literal["this", "last"]
TODAY = "2026-03-13"

tools = llmp.Tools(timeout=30)


def query(sql, *values):
    """Each call has a database of its own, so that steps can run side by side and leave no file behind."""
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript(Path(__file__).with_name("team.sql").read_text(encoding="utf-8"))
        for table in {"tasks", "timesheets", "payroll"} & set(os.environ.get("TEAM_DROP", "").split(",")):
            database.execute(f"DROP TABLE {table}")
        database.row_factory = sqlite3.Row
        return [dict(row) for row in database.execute(sql, values)]


@tools.action(idempotent=True)
def finished_tasks(week: Week = "this"):
    """The tasks finished in a week"""
    rows = query("SELECT title FROM tasks JOIN weeks ON finished BETWEEN monday AND sunday WHERE name = ?", week)
    return [row["title"] for row in rows]


@tools.action(idempotent=True)
def due_count(week: Week = "this"):
    """How many tasks were due in a week"""
    return len(query("SELECT id FROM tasks JOIN weeks ON due BETWEEN monday AND sunday WHERE name = ?", week))


@tools.action(idempotent=True)
def completion_rate(finished_tasks, due_count):
    """Finished tasks as a share of those due"""
    return f"{len(finished_tasks) / due_count:.0%}"


@tools.action(idempotent=True)
def hours_logged(week: Week = "this"):
    """The hours that each person logged in a week"""
    rows = query(
        "SELECT person, SUM(hours) AS hours FROM timesheets JOIN weeks ON day BETWEEN monday AND sunday"
        " WHERE name = ? GROUP BY person",
        week,
    )
    return with_total(rows)


@tools.action(idempotent=True)
def hours_from_payroll(week: Week = "this") -> Annotated[dict, "hours_logged"]:
    """Payroll's copy of the hours logged"""
    return with_total(query("SELECT person, hours FROM payroll WHERE week = ?", week))


@tools.action(idempotent=True)
def blocked_tasks():
    """The tasks that wait for another"""
    return query("SELECT id, title, waits_for FROM tasks WHERE waits_for AND finished IS NULL")


@tools.action(idempotent=True)
def overdue_tasks():
    """The open tasks that are past their date"""
    return query("SELECT id, title FROM tasks WHERE due < ? AND finished IS NULL", TODAY)


@tools.action(idempotent=True)
def open_tasks(owner: str):
    """The tasks that a person has yet to finish"""
    return [row["title"] for row in query("SELECT title FROM tasks WHERE owner LIKE ? AND finished IS NULL", owner)]


@tools.action(idempotent=True)
def task_details(task_id: int):
    """A task's title, owner and date, and the task that it waits for"""
    rows = query("SELECT id, title, owner, due, waits_for FROM tasks WHERE id = ?", task_id)
    if not rows:
        raise LookupError(f"there is no task {task_id}")
    return rows[0]


def with_total(rows):
    hours = {row["person"]: row["hours"] for row in rows}
    return {**hours, "total": sum(hours.values())}
