"""A plan as CSV, and a timetable as iCalendar. Users' words stay text in both."""

import csv
import hashlib
import io
from collections import Counter
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from llmp.domain.timeline.calendar import Calendar
from llmp.language.words import name_key
from llmp.scheduling.shared.overview import Overview
from llmp.scheduling.timetable import Timetable
from llmp.solution import Solution

_COLUMNS = ("step", "activity", "start", "end", "start_minute", "end_minute", "resources", "place")
_FORMULA_SIGNS = ("=", "+", "-", "@", "\t", "\r", "＝", "＋", "－", "＠")
_USUAL_START = time(9)
_FIRST_SEQUENCE = datetime(2025, 1, 1, tzinfo=UTC)
_NAMING_ACTIVITIES = 5


def to_csv(solution: Solution) -> bytes:
    """One row for each step. A plan that is no timetable leaves the columns that it cannot fill empty."""
    text = io.StringIO()
    writer = csv.writer(text)
    timetable, dates = solution.timetable, ("starts_at", "ends_at") if any(s.starts_at for s in solution.steps) else ()
    writer.writerow([*_COLUMNS, *dates])
    for number, step in enumerate(solution.steps, 1):
        cells = [step.text, "", "", "", ""]
        if timetable:
            entry, say = timetable.entries[number - 1], timetable.calendar.say
            cells = [entry.title, say(entry.start), say(entry.end), "; ".join(entry.resources), entry.place]
        cells = [f"'{cell}" if cell.lstrip(" ").startswith(_FORMULA_SIGNS) else cell for cell in cells]
        writer.writerow(
            [number, *cells[:3], step.start, step.end, *cells[3:], *(getattr(step, each) for each in dates)]
        )
    # Excel garbles other scripts unless the file begins with a byte order mark.
    return text.getvalue().encode("ascii" if text.getvalue().isascii() else "utf-8-sig")


def time_zero(calendar: Calendar, first_day: date | None, today: date) -> datetime:
    """What the timetable's times count from.

    A task's own date wins. A weekday is the next such day from `first_day` or today on, and a timetable without clock
    times starts at 09:00.
    """
    day, stated = first_day or today, calendar.first_day
    if stated and stated.family == "date":
        day = date.fromordinal(stated.number)
    elif stated and stated.family == "weekday":
        is_next_week = stated.number >= 7 and not first_day
        day += timedelta(stated.number - day.weekday() if is_next_week else (stated.number - day.weekday()) % 7)
    elif stated and not first_day:
        day += timedelta(stated.number)
    return datetime.combine(day, time() if calendar.has_clock else _USUAL_START)


def to_ical(solution: Solution, resource: str | None = None) -> bytes:
    """One event for each entry, or for each of one person's. A task without dates is placed by `time_zero`."""
    import icalendar

    timetable, now = solution.timetable, datetime.now(UTC)
    assert timetable and solution.scene
    zero, task = first_moment(solution), _task_name(solution, timetable)

    def moment(seconds: int) -> datetime:
        local = timetable.calendar.datetime(seconds) or zero + timedelta(seconds=seconds)
        # An hour that the clocks repeat can be named only in UTC.
        return local.astimezone(UTC) if local.fold else local

    calendar = icalendar.Calendar()
    calendar.add("prodid", "-//llmp//timetable//EN")
    calendar.add("version", "2.0")
    seen: Counter[str] = Counter()
    for entry in timetable.entries:
        seen[entry.key] += 1
        if resource is not None and resource not in entry.resources:
            continue
        event = icalendar.Event()
        event.add("uid", f"{hashlib.sha256(repr((task, entry.key, seen[entry.key])).encode()).hexdigest()[:32]}@llmp")
        event.add("dtstamp", now)
        # Calendars replace an event only with one of a higher number.
        event.add("sequence", max(round((now - _FIRST_SEQUENCE).total_seconds()), 0))
        start, end = moment(entry.start), moment(entry.end)
        is_by_days = isinstance(timetable, Overview) and timetable.is_by_days
        event.add("dtstart", start.date() if is_by_days else start)
        if entry.end > entry.start:
            event.add("dtend", end.date() if is_by_days else end)
        event.add("summary", entry.title)
        if entry.place:
            event.add("location", entry.place)
        if entry.pieces:
            worked = (timetable.when(replace(entry, start=start, end=end)) for start, end in entry.pieces)
            event.add("description", "\n".join(["Worked:", *worked]))
        calendar.add_component(event)
    last = moment(timetable.closes).date()
    calendar.add_missing_timezones(first_date=zero.date() - timedelta(366), last_date=last + timedelta(366))
    return bytes(calendar.to_ical())


def first_moment(solution: Solution) -> datetime:
    assert solution.timetable and solution.scene
    if moment := solution.timetable.calendar.datetime(0):
        return moment
    anchor = solution.scene.folder.anchor.pinned()
    first_day = date.fromisoformat(anchor.date) if anchor.date else None
    zero = time_zero(solution.timetable.calendar, first_day, date.fromisoformat(str(anchor.today)))
    return zero.replace(tzinfo=ZoneInfo(str(anchor.zone)))


def _task_name(solution: Solution, timetable: Timetable) -> list[str]:
    """What tells this task from others, in names alone: its first few activities, so that more can be added.

    A task with fewer, such as one meeting, is known by all of its names.
    """
    statements = [each for passage in solution.passages for each in passage.statements if not each.form.is_general]
    names = list(dict.fromkeys(name_key(name) for each in statements for name in each.names()))
    activities = {name_key(entry.name) for entry in timetable.entries}
    first = [name for name in names if name in activities][:_NAMING_ACTIVITIES]
    return [str(solution.domain), *sorted(first if len(first) == _NAMING_ACTIVITIES else names)]
