"""Which day is the first, and how far from it every named day lies."""

import datetime as dt
from collections.abc import Collection, Iterator, Sequence

from llmp.domain.timeline.anchor import Anchor
from llmp.domain.timeline.mentions import Doubts
from llmp.errors import InputError
from llmp.language.times.days import Date, Day, DayRange, NamedDay, Repeat
from llmp.language.times.english import MONTHS, WEEKDAYS
from llmp.language.times.saying import say_date, say_day
from llmp.language.times.units import DAY, LONGEST

_FURTHEST = LONGEST // DAY
# A date without a year that is at most this many days past may well mean the past.
_RECENT = 61
# Work that is planned backwards, and has no stated start, may begin so many days before the first date named.
_LEAD = 180


class Dates:
    """`stated` are the days that say when the schedule runs: those of its start, if it has one.

    `roles` are those of the task's times. `knows_start` is false if nothing made the first day the start.
    """

    def __init__(
        self,
        days: Sequence[NamedDay],
        stated: Sequence[NamedDay],
        roles: Collection[str],
        anchor: Anchor,
        doubts: Doubts,
    ) -> None:
        self._doubts, self._roles = doubts, roles
        self._given = dt.date.fromisoformat(anchor.date) if anchor.date else None
        self._today = dt.date.fromisoformat(anchor.today) if anchor.today else dt.date.today()
        self._singles = [each for day in days for each in _ends(day)]
        dates = [day for day in self._singles if isinstance(day, Date)]
        self._swaps = {not day.exists for day in dates if day.may_swap and day.exists != day.swapped().exists}
        starts = [next(_ends(day)) for day in stated]
        self._named: dict[str, int] = {"numbered": 0}
        """The first day's number in each family of days."""
        self.date: dt.date | None = None
        self.knows_start = True
        self.weeks_ahead = 0
        """Planned backwards, the week that the task speaks of may not be the first."""
        if dates or self._given:
            self.date = self._first_date(starts, dates)
            self._named.setdefault("weekday", self.date.weekday())
            self.first_day: Day | None = Day("date", self.date.toordinal())
        else:
            self.first_day = self._first_day(starts)

    def index(self, day: Day | Date, is_one_time: bool = False) -> int:
        """A date without a year is the next such. For a start or a deadline, that must not be in doubt."""
        if isinstance(day, Date):
            assert self.date
            index = (self._settle(day, self.date) - self.date).days
            if is_one_time and day.year is None and day.weekday is None and index > 365 - _RECENT:
                self._doubts.ask(f'In which year is "{day.words}"? The first day is {say_date(self.date)}.')
        elif day.family not in self._named:
            self._doubts.ask(f'Which date is "{say_day(day)}"? Name the date, or give the first day with --date.')
            index = 0
        else:
            index = day.number - self._named[day.family]
            index = index % 7 if day.family == "weekday" and (index < 0 or day.number < 7) else index
            index += 7 * self.weeks_ahead
        if index > _FURTHEST:
            words = day.words if isinstance(day, Date) else say_day(day)
            raise InputError(f'"{words}" is too far off: the limit is {_FURTHEST:,} days after the first day.')
        return max(index, -_FURTHEST)

    def begin_earlier(self, days: int) -> None:
        """A morning in Tokyo is the evening before in New York."""
        assert self.first_day
        self.first_day, self.date = self.first_day.plus(-days), self.date and self.date - dt.timedelta(days)
        self._named = {family: number - days for family, number in self._named.items()}

    def between(self, first: Day | Date, last: Day | Date) -> tuple[int, int]:
        """The indexes of a range's ends. One that is under way on the first day has begun before it."""
        if isinstance(first, Date) and first.year is None and self.date:
            end = self.index(last)
            start = (self._settle(first, self.date + dt.timedelta(end - 364)) - self.date).days
            return start, end
        start = self.index(first)
        if isinstance(last, Date) and self.date:
            end = (self._settle(last, self.date + dt.timedelta(start)) - self.date).days
            return start, self.index(Day("numbered", end))
        end = self.index(last)
        return start, start + (end - start) % 7 if isinstance(last, Day) and last.is_bare else end

    def _first_date(self, starts: Sequence[Day | Date], dates: Sequence[Date]) -> dt.date:
        years = sorted(self._settle(day, self._today) for day in dates if day.year is not None)
        since = self._given or self._today - dt.timedelta(_RECENT)
        if not self._given and years and not since <= years[-1] < since + dt.timedelta(365):
            # The task is about some other year than this one.
            since = years[-1] - dt.timedelta(364)
        if stated := [self._settle(day, since) for day in starts if isinstance(day, Date)]:
            first = min(stated)
        elif self._given:
            first = self._from_given(self._given, [day for day in starts if isinstance(day, Day)])
        else:
            self.knows_start = False
            first = min(self._settle(day, since) for day in dates)
            if "backward" in self._roles:
                earliest = first - dt.timedelta(_LEAD)
                first = self._today if earliest < self._today <= first else earliest
            elif starts or any(isinstance(day, Day) for day in self._singles):
                self._doubts.ask("On which date does it start? Name the date, or give it with --date.")
        if self._given:
            self._named.setdefault("relative", (first - self._given).days)
        if not self._given and not years:
            self._doubts.note(f"The first day is {say_date(first)}.")
        return first

    def _from_given(self, given: dt.date, starts: Sequence[Day]) -> dt.date:
        if weekdays := [day for day in starts if day.family == "weekday"]:
            first = min(weekdays, key=lambda day: (day.number >= 7, (day.number - given.weekday()) % 7))
            self._named["weekday"] = first.number
            return given + dt.timedelta((first.number - given.weekday()) % 7)
        relative = [day for day in self._singles if isinstance(day, Day) and day.family == "relative"]
        if relative and len(relative) == len(self._singles) and starts:
            self._named["relative"] = min(relative).number
            self._doubts.guess(say_day(min(relative)), say_date(given))
        elif relative:
            self._doubts.guess("today", say_date(given))
        return given

    def _first_day(self, starts: Sequence[Day | Date]) -> Day | None:
        days, stated = ([day for day in each if isinstance(day, Day)] for each in (self._singles, starts))
        named = [day for day in days if day.family != "numbered"]
        if not named:
            return Day("numbered", 0) if days else None
        family = named[0].family
        stated = [day for day in stated if day.family == family]
        # Day 1 is the first day whatever it is called, but only a stated start says what it is called.
        if other := next((day for day in (named if stated else days) if day.family != family), None):
            pair = f'"{say_day(named[0])}" and "{say_day(other)}"'
            self._doubts.ask(f"How do {pair} relate? Name all days in the same way, or give today's date with --date.")
            self._named[other.family] = 0
        if family == "weekday" and stated:
            first = stated[0]
        elif family == "weekday" and "backward" in self._roles:
            first = Day("weekday", (max(named).number + 1) % 7)
        elif family == "relative" and not stated and "deadline" in self._roles:
            # Work that starts at 9 and is due tomorrow starts today.
            first = Day("relative", 0)
        else:
            first = min(stated or named)
        self._named[family] = first.number
        self.knows_start = bool(stated) or family == "relative"
        return Day(first.family, first.number)

    def _settle(self, day: Date, since: dt.date) -> dt.date:
        options = [day, day.swapped()] if day.may_swap and day.day != day.month else [day]
        options = [options[min(self._swaps)]] if len(options) > len(self._swaps) == 1 else options
        found = [date for each in options if each.exists and (date := _next(each, since))]
        if not found:
            self._doubts.ask(f'Is "{day.words}" right? There is no such day.')
            return since
        fitting = [date for date in found if day.weekday in (None, date.weekday())]
        # "Monday 22 February", in a task that starts on 1 March, is past.
        past = day.year is None and _next(options[0], since - dt.timedelta(_RECENT))
        if not fitting and past and past.weekday() == day.weekday:
            return past
        if not fitting:
            is_a = f"{say_date(found[0])[4:]} is a {WEEKDAYS[found[0].weekday()]}"
            self._doubts.ask(f'Which day is "{day.words}"? {is_a}.')
        elif len(fitting) > 1:
            self._doubts.ask(f'Is "{day.words}" {" or ".join(f"{d.day} {MONTHS[d.month - 1]}" for d in fitting)}?')
        return (fitting or found)[0]


def _ends(day: NamedDay) -> Iterator[Day | Date]:
    if isinstance(day, DayRange):
        yield from (day.first, day.last)
    else:
        yield Day("weekday", day.weekday, is_bare=True) if isinstance(day, Repeat) else day


def _next(day: Date, since: dt.date) -> dt.date | None:
    for year in [day.year] if day.year else range(since.year, since.year + 9):
        try:
            date = dt.date(year, day.month, day.day)
        except ValueError:
            continue
        if day.year or date >= since:
            return date
    return None
