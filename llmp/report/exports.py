"""A plan as CSV, and a timetable as iCalendar. Users' words stay text in both."""

import csv
import hashlib
import io
from datetime import UTC, date, datetime, time, timedelta

from llmp.domain.timeline.calendar import Calendar
from llmp.scheduling.timetable import Timetable
from llmp.solution import Solution

_COLUMNS = ("step", "activity", "start", "end", "start_minute", "end_minute", "resources", "place")
_FORMULA_SIGNS = ("=", "+", "-", "@", "\t", "\r", "＝", "＋", "－", "＠")
_USUAL_START = time(9)


def to_csv(solution: Solution) -> bytes:
    """One row for each step. A plan that is no timetable leaves the columns that it cannot fill empty."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(_COLUMNS)
    timetable = solution.timetable
    for number, step in enumerate(solution.steps, 1):
        cells = [step.text, "", "", "", ""]
        if timetable:
            entry, say = timetable.entries[number - 1], timetable.calendar.say
            cells = [entry.title, say(entry.start), say(entry.end), "; ".join(entry.resources), entry.place]
        cells = [f"'{cell}" if cell.lstrip(" ").startswith(_FORMULA_SIGNS) else cell for cell in cells]
        writer.writerow([number, *cells[:3], step.start, step.end, *cells[3:]])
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


def to_ical(timetable: Timetable, zero: datetime) -> bytes:
    """Times have no zone, so a calendar shows them as the task gave them. The same entry always gets the same UID."""
    import icalendar

    calendar = icalendar.Calendar()
    calendar.add("prodid", "-//llmp//timetable//EN")
    calendar.add("version", "2.0")
    for number, entry in enumerate(timetable.entries):
        event, start = icalendar.Event(), zero + timedelta(seconds=entry.start)
        event.add("uid", f"{hashlib.sha256(f'{number} {start} {entry.title}'.encode()).hexdigest()[:32]}@llmp")
        event.add("dtstamp", datetime.now(UTC))
        event.add("dtstart", start)
        if entry.end > entry.start:
            event.add("dtend", zero + timedelta(seconds=entry.end))
        event.add("summary", entry.title)
        if entry.place:
            event.add("location", entry.place)
        calendar.add_component(event)
    return bytes(calendar.to_ical())
