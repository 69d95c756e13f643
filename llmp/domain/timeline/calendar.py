"""The days of a task: between seconds on its timeline, the clock on the wall, and words for people."""

import datetime as dt
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any
from zoneinfo import ZoneInfo

from llmp.language.times.days import Day
from llmp.language.times.saying import say_clock, say_date, say_day
from llmp.language.times.units import DAY, HOUR

_USUAL_START = 9 * HOUR


@dataclass(frozen=True)
class Calendar:
    """With a clock, times are the seconds that have passed since the midnight that begins `first_day`.

    Without one, they count from the start of the work, which on a date is 09:00. Only a task with dates has a `zone`,
    and so days of 23 or 25 hours.
    """

    has_clock: bool = False
    first_day: Day | None = None
    zone: str | None = None

    @property
    def date(self) -> dt.date | None:
        first = self.first_day
        return dt.date.fromordinal(first.number) if first and first.family == "date" else None

    def weekday(self, day: int) -> int | None:
        """Monday is 0."""
        if self.date:
            return (self.date.weekday() + day) % 7
        return (self.first_day.number + day) % 7 if self.first_day and self.first_day.family == "weekday" else None

    def at(self, day: int, clock: int = 0, zone: dt.tzinfo | None = None) -> int:
        """When a clock, by default the task's, shows this on that day. An hour that repeats is the first of the two."""
        if not (self.has_clock and self.date and self.zone):
            return day * DAY + clock
        midnight = dt.datetime.combine(self.date, dt.time(), zone or ZoneInfo(self.zone))
        return round((midnight + dt.timedelta(day, clock)).timestamp() - self._origin())

    def split(self, seconds: int) -> tuple[int, int]:
        """The day, and what the clock shows."""
        if not (self.has_clock and self.date and (moment := self.datetime(seconds))):
            return divmod(seconds, DAY)
        return (moment.date() - self.date).days, (moment.hour * 60 + moment.minute) * 60 + moment.second

    def datetime(self, seconds: float) -> dt.datetime | None:
        return dt.datetime.fromtimestamp(self._origin() + round(seconds), ZoneInfo(self.zone)) if self.zone else None

    def say(self, seconds: int, with_day: bool = True) -> str:
        day, time = self.split(seconds)
        if not self.has_clock:
            return f"{day}d {say_clock(time)}".removesuffix(" 00:00") if day else say_clock(time).removeprefix("0")
        clock = say_clock(time)
        if (moment := self.datetime(seconds)) and moment.replace(fold=1 - moment.fold).dst() != moment.dst():
            clock += f" {moment.tzname()}"
        return f"{self.day(day)} {clock}" if with_day and (self.first_day or day) else clock

    def day(self, index: int) -> str:
        first = self.first_day or Day("numbered", 0)
        if self.date:
            date = self.date + dt.timedelta(index)
            return say_date(date, with_year=date.year != self.date.year)
        week = f" (week {index // 7 + 1})" if first.family == "weekday" and index >= 7 else ""
        return f"{say_day(first.plus(index))}{week}"

    def to_dict(self) -> dict[str, Any]:
        first = self.first_day
        return {"has_clock": self.has_clock, "first_day": first and (first.family, first.number), "zone": self.zone}

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> "Calendar":
        """What was stored without a zone has days of 24 hours."""
        return cls(stored["has_clock"], stored["first_day"] and Day(*stored["first_day"]), stored.get("zone"))

    def _origin(self) -> float:
        assert self.date and self.zone
        midnight = dt.datetime.combine(self.date, dt.time(), ZoneInfo(self.zone))
        return (midnight + dt.timedelta(seconds=0 if self.has_clock else _USUAL_START)).timestamp()
