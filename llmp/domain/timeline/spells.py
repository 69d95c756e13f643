"""A period as hours of the clock on certain days, and the real times that this comes to."""

import datetime as dt
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal
from zoneinfo import ZoneInfo

from llmp.domain.timeline.calendar import Calendar
from llmp.language.times.units import DAY, FOREVER, Span

MONTH = 31


@dataclass(frozen=True)
class Spell:
    """From `start` to `end` on the clock of `zone`, counted from the midnight of `day`, and again `every` so many days.

    An `end` of None never comes. With `nth`, it is that one of this weekday in every month. A bare weekday comes again
    only where the period is one of hours. `lead` is how far the clock is ahead, in a task without dates.
    """

    day: int
    start: int = 0
    end: int | None = DAY
    every: int = 0
    nth: int = 0
    is_bare: bool = False
    zone: str = ""
    lead: int = 0

    def cycle(self, weekly: bool) -> int:
        return MONTH if self.nth else self.every or (7 if weekly and self.is_bare else 0)

    def on(self, day: int, calendar: Calendar) -> Span:
        zone = ZoneInfo(self.zone) if self.zone else None
        start, end = (calendar.at(day, clock or 0, zone) - self.lead for clock in (self.start, self.end))
        return start, FOREVER if self.end is None else end

    def is_skipped(self, calendar: Calendar) -> bool:
        """Whether it starts in the hour that the clocks leave out."""
        moment = calendar.datetime(self.on(self.day, calendar)[0])
        shown = moment and moment.astimezone(ZoneInfo(self.zone) if self.zone else moment.tzinfo)
        return shown is not None and (shown.hour * 60 + shown.minute) * 60 != self.start % DAY

    def days(self, last: int, weekly: bool, calendar: Calendar) -> Iterator[int]:
        """From the day before the first, whose night may reach into it."""
        if self.nth:
            assert calendar.date
            yield from monthly(calendar.date, (calendar.date.weekday() + self.day) % 7, self.nth, last)
        elif step := self.cycle(weekly):
            yield from range((self.day + 1) % step - 1, last + 1, step)
        else:
            yield from (-1, 6) if self.is_bare and self.day == 6 else (self.day,)


@dataclass(frozen=True)
class Times:
    """A period in full. It `names` only days, only hours or both."""

    spells: tuple[Spell, ...]
    names: Literal["days", "hours", "both"]

    def cycles(self, weekly: bool) -> set[int]:
        return {spell.cycle(weekly) for spell in self.spells} - {0}

    def spans(self, last: int, weekly: bool, calendar: Calendar) -> Iterator[tuple[int, int, int]]:
        """A day, a start and an end for each time that it holds. What repeats does so up to the `last` day."""
        for spell in self.spells:
            for day in spell.days(last, weekly, calendar):
                start, end = spell.on(day, calendar)
                if end > 0 or start >= 0:
                    yield day, start, end


def monthly(first: dt.date, weekday: int, nth: int, last: int) -> Sequence[int]:
    from dateutil.rrule import MONTHLY, rrule, weekdays

    since, until = (dt.datetime.combine(first + dt.timedelta(day), dt.time()) for day in (-1, last))
    return [(each.date() - first).days for each in rrule(MONTHLY, since, byweekday=weekdays[weekday](nth), until=until)]
