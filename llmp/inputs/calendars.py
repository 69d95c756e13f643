"""From someone's calendar to statements that they are busy, on the days that the task could use."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

from llmp.domain.facts import standing, time_context
from llmp.domain.folder import DomainFolder
from llmp.domain.forms import Form, Statement
from llmp.domain.statements import Passage
from llmp.domain.timeline.zones import zones_called
from llmp.domain.values import TIME_KINDS
from llmp.errors import InputError
from llmp.inputs.attachments import Attachment
from llmp.inputs.unread_days import say_days_read
from llmp.language.times.units import DAY, HOUR

if TYPE_CHECKING:
    from llmp.inputs.events import Booking

# Work with no set end gets a day for every so many seconds of it, within these bounds.
_WORK_A_DAY, _FEWEST_DAYS, _MOST_DAYS = 2 * HOUR, 42, 731


def busy_form(folder: DomainFolder) -> Form | None:
    fits = (form for form in folder.forms if [slot.value_kind for slot in form.slots] == [None, "period"])
    return next((form for form in fits if form.name == "busy"), None)


class Calendars:
    def __init__(self, files: Sequence[Attachment]) -> None:
        from llmp.inputs.events import Events

        self._events = {file: Events(file) for file in files}
        for file in files:
            if not file.person:
                raise InputError(f"{file.name}: say whose calendar this is, as in --with Ana={file.name}")
        self._read: dict[tuple[str, dt.datetime, dt.datetime], list[Passage]] = {}

    def passages(self, folder: DomainFolder, said: Sequence[Statement]) -> list[Passage]:
        form, (start, end) = busy_form(folder), _days(folder, said)
        assert form
        if (key := (folder.name, start, end)) not in self._read:
            if _has_no_set_end(folder):
                end += dt.timedelta(min(self._days_away(start, end), _MOST_DAYS))
            self._read[key] = [each for file in self._events for each in self._passages(file, form, start, end)]
        return self._read[key]

    def _days_away(self, start: dt.datetime, end: dt.datetime) -> int:
        """Work may have to wait for each absence in turn."""
        zone = ZoneInfo(str(start.tzinfo))
        bookings = (each for events in self._events.values() for each in events.between(start, end))
        return sum((_instant(each.end, zone) - max(_instant(each.start, zone), start)).days for each in bookings)

    def _passages(self, file: Attachment, form: Form, start: dt.datetime, end: dt.datetime) -> Iterator[Passage]:
        def busy(*periods: str) -> list[Statement]:
            return [Statement.plain(form, {form.slots[0].name: (file.person,), form.slots[1].name: periods})]

        events = self._events[file]
        zone = ZoneInfo(str(start.tzinfo))
        own = next(iter(zones_called(events.zone)), "") if events.zone else ""
        series: dict[tuple[int, str], list[str]] = defaultdict(list)
        # A day or a time with no zone may lie on either side of the task's own midnight.
        margin = dt.timedelta(1)
        for each in events.between(start - margin, end + margin):
            since, until = (_instant(time, ZoneInfo(own) if own else zone) for time in (each.start, each.end))
            if since < end and start < until:
                series[each.line, each.title].append(_period(each, start - margin, end + margin, zone, own))
        for (line, title), periods in sorted(series.items()):
            yield Passage(
                f"{file.name}, line {line}: {title or 'an event'}",
                [each for run in _in_runs(periods) for each in busy(*run)],
            )
        read = f"{start:%Y-%m-%d} to {end - margin:%Y-%m-%d}"
        yield Passage(
            say_days_read(file.name, read),
            busy(f"until {_clock(start, zone)}", f"from {_clock(end, zone)} on"),
        )


def _days(folder: DomainFolder, said: Sequence[Statement]) -> tuple[dt.datetime, dt.datetime]:
    """From the task's first midnight to the end of the last day that it names, or that its work might reach."""
    claims = standing(said)
    times = time_context(folder, claims)
    terms = [term for each in times.mentions if each.kind in TIME_KINDS for term in times.terms(each)]
    work = sum(each for each in terms if isinstance(each, int))
    calendar, last = times.timeline.calendar, times.last_day
    # The last day's night reaches into the next.
    last += any(isinstance(each, tuple) and isinstance(each[-1], int) and each[-1] > DAY for each in terms)
    if _has_no_set_end(folder):
        last += min(max(work // _WORK_A_DAY, _FEWEST_DAYS), _MOST_DAYS)
    start, end = (calendar.datetime(calendar.at(day)) for day in (0, last + 1))
    if start is None or end is None:
        raise InputError("A calendar needs a task with dates. Name the first day, or give it with --date.")
    return start, end


def _has_no_set_end(folder: DomainFolder) -> bool:
    return "work" in folder.roles.values()


def _instant(time: dt.date, zone: ZoneInfo) -> dt.datetime:
    moment = time if isinstance(time, dt.datetime) else dt.datetime.combine(time, dt.time())
    return moment if moment.tzinfo else moment.replace(tzinfo=zone)


def _period(booking: "Booking", earliest: dt.datetime, latest: dt.datetime, zone: ZoneInfo, own: str) -> str:
    """Times without a zone are the calendar's, if it names one, or else their owner's."""
    is_zoned = getattr(booking.start, "tzinfo", None) is not None
    shown = zone if is_zoned or not own else ZoneInfo(own)
    start = max(_instant(booking.start, shown), earliest).astimezone(shown)
    end = min(_instant(booking.end, shown), latest).astimezone(dt.UTC)
    # Seconds are rounded outwards.
    end = (end + dt.timedelta(seconds=-end.second % 60)).astimezone(shown)
    if start.fold or end.fold:
        shown = ZoneInfo("UTC")
    start, end = start.astimezone(shown), end.astimezone(shown)
    times = f"{start:%Y-%m-%d %H:%M}" + (f"-{end:%H:%M}" if end.date() == start.date() else f" to {end:%Y-%m-%d %H:%M}")
    return f"{times} {shown.key}" if is_zoned or own else times


def _in_runs(periods: Sequence[str]) -> list[list[str]]:
    """The same hours on three or more days in a row become one range of days, in a statement of its own."""

    def run_of(numbered: tuple[int, str]) -> object:
        index, (day, _, hours) = numbered[0], numbered[1].partition(" ")
        return index if " to " in hours else (dt.date.fromisoformat(day).toordinal() - index, hours)

    runs = [[period for _, period in run] for _, run in groupby(enumerate(periods), run_of)]
    ranges = [[f"{run[0][:10]} to {run[-1][:10]},{run[0][10:]}"] for run in runs if run[2:]]
    return list(filter(None, [*ranges, [period for run in runs if not run[2:] for period in run]]))


def _clock(moment: dt.datetime, zone: ZoneInfo) -> str:
    return f"{moment:%Y-%m-%d %H:%M} {zone.key}"
