"""The times for which an iCalendar file is booked."""

import datetime as dt
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import icalendar
import recurring_ical_events

from llmp.errors import InputError
from llmp.inputs.attachments import Attachment

MAX_BOOKINGS = 5_000

_LINE = "X-LLMP-LINE"
_TIMES = ("DTSTART", "DTEND", "DURATION", "RRULE", "RDATE", "EXDATE", "RECURRENCE-ID")


@dataclass(frozen=True)
class Booking:
    """Whole days are dates, of which `end` is the first free one. `line` is where the event begins in the file."""

    start: dt.date
    end: dt.date
    line: int
    title: str = ""


class Events:
    """`zone` is the calendar's own, if it names one."""

    def __init__(self, file: Attachment) -> None:
        self._file = file
        try:
            with warnings.catch_warnings(action="ignore"):
                self._calendars: list[Any] = icalendar.Calendar.from_ical(
                    "\n".join(map(str.rstrip, file.text.strip().split("\n"))), multiple=True
                )
        except Exception as error:
            raise InputError(f"{file.name}: this cannot be read as a calendar: {str(error)[:200]}") from None
        if not self._calendars or not file.text.rstrip().upper().endswith("END:VCALENDAR"):
            raise InputError(f"{file.name}: this is no whole calendar, from BEGIN:VCALENDAR to END:VCALENDAR")
        self.zone = str(self._calendars[0].get("X-WR-TIMEZONE", ""))
        openings = [
            n for n, line in enumerate(file.text.split("\n"), 1) if re.match("(?i)BEGIN:V(EVENT|FREEBUSY)", line)
        ]
        parts: list[Any] = [
            part for each in self._calendars for part in each.walk() if part.name in ("VEVENT", "VFREEBUSY")
        ]
        seen = set()
        self._single: dict[int, tuple[dt.date, dt.date]] = {}
        for line, part in zip(openings, parts, strict=False):
            part[_LINE] = line
            self._check(part, line)
            # Laid out in the calendar's zone, a time in UTC would lose its place in an hour that the clocks repeat.
            if {"DTSTART", "DTEND"} <= part.keys() and not {"RRULE", "RDATE", "RECURRENCE-ID"} & part.keys():
                ends = part["DTSTART"].dt, part["DTEND"].dt
                if all(getattr(each, "tzinfo", None) for each in ends):
                    self._single[line] = min(ends), max(ends)
            # Events that merely share a UID are not versions of one event.
            version = (part.get("UID"), part.get("SEQUENCE"), repr(part.get("RECURRENCE-ID")))
            if version in seen and "RECURRENCE-ID" not in part:
                part["UID"] = f"line {line}"
            seen.add(version)

    def between(self, start: dt.datetime, end: dt.datetime) -> list[Booking]:
        bookings: list[Booking] = []
        try:
            for calendar in self._calendars:
                bookings += _free_busy(calendar, start, end)
                for event in recurring_ical_events.of(calendar).between(start, end):
                    if self._takes_time(event, str(calendar.get("X-WR-CALNAME", ""))):
                        is_public = str(event.get("CLASS", "PUBLIC")).upper() == "PUBLIC"
                        title = " ".join(str(event.get("SUMMARY", "")).split())[:80] if is_public else ""
                        since, until = self._single.get(
                            line := int(event[_LINE]), (event["DTSTART"].dt, event["DTEND"].dt)
                        )
                        bookings.append(Booking(since, until, line, title))
        except Exception as error:
            raise InputError(f"{self._file.name}: its events cannot be laid out: {str(error)[:200]}") from None
        if len(bookings) > MAX_BOOKINGS:
            raise InputError(
                f"{self._file.name}: more than the limit of {MAX_BOOKINGS:,} events fall in the task's days"
            )
        return [each for each in bookings if each.end != each.start]

    def _check(self, event: Any, line: int) -> None:
        """The library passes over these, which would leave someone free who is not."""
        place = f"{self._file.name}, line {line}"
        for name, cause in event.errors:
            if name is None or name.upper() in (*_TIMES, "FREEBUSY"):
                raise InputError(f"{place}: the event's {name or 'text'} cannot be read: {cause[:200]}")
        if event.name == "VFREEBUSY":
            return
        if "DTSTART" not in event:
            raise InputError(f"{place}: the event has no DTSTART")
        for time in (each for name in ("DTSTART", "DTEND") for each in _all(event, name)):
            if "TZID" in time.params and isinstance(time.dt, dt.datetime) and time.dt.tzinfo is None:
                raise InputError(f'{place}: the time zone "{time.params["TZID"]}" is not known')
        for rule in _all(event, "RRULE"):
            daily = len(rule.get("BYHOUR", [0])) * len(rule.get("BYMINUTE", [0])) * len(rule.get("BYSECOND", [0]))
            if {"SECONDLY", "MINUTELY"} & {*rule.get("FREQ", ())} or daily > 24:
                raise InputError(f"{place}: the event repeats more often than the limit of once an hour")

    def _takes_time(self, event: Any, owner: str) -> bool:
        marks = (("STATUS", "CANCELLED"), ("TRANSP", "TRANSPARENT"), ("X-MICROSOFT-CDO-BUSYSTATUS", "FREE"))
        has_declined = any(
            each.params.get("PARTSTAT", "").upper() == "DECLINED" and str(each).lower() == f"mailto:{owner.lower()}"
            for each in _all(event, "ATTENDEE")
        )
        return not has_declined and not any(str(event.get(name, "")).upper() == mark for name, mark in marks)


def _free_busy(calendar: Any, start: dt.datetime, end: dt.datetime) -> Iterator[Booking]:
    for part in calendar.walk("VFREEBUSY"):
        for period in _all(part, "FREEBUSY"):
            if period.params.get("FBTYPE", "").upper() != "FREE" and period.start < end and start < period.end:
                yield Booking(period.start, period.end, int(part[_LINE]))


def _all(component: Any, name: str) -> list[Any]:
    found = component.get(name, [])
    return found if isinstance(found, list) else [found]
