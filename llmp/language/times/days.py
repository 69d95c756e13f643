"""Days as the words give them: "Tuesday", "Mon-Fri", "tomorrow", "day 2", "3 March", "every Friday", "下周三"."""

import re
from dataclasses import dataclass, field, replace
from typing import Literal

from llmp.language.numbers import whole_number
from llmp.language.times import lexicon
from llmp.language.times.lexicon import compiled, either, ungrouped

_DATE = f"(?:{lexicon.BEFORE_DATE})?{either(*lexicon.DATES)}"
ONE_DAY = ungrouped(either(_DATE, *lexicon.WEEKDAYS, *lexicon.RELATIVE_DAYS, *lexicon.NUMBERED_DAYS))
_RANGE = f"({ONE_DAY}){lexicon.TO}({ONE_DAY})"
_SEVERAL = either(f"{ONE_DAY}(?:{lexicon.TO}{ONE_DAY})?", lexicon.WORKING_WEEK, lexicon.WEEKEND)
DAYS = ungrouped(either(lexicon.MONTHLY, *lexicon.DATE_RANGES, f"{lexicon.EVERY}?{_SEVERAL}"))
"""Patterns without groups, to be compiled with `re.IGNORECASE`."""

_MONTH_LENGTHS = (31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)
_LONGEST_RANGE = 3650


@dataclass(frozen=True, order=True)
class Day:
    """Days compare only within a family.

    `number` counts weekdays from this week's Monday, relative days from today and numbered ones from day 1, each as
    0. For a date it is the ordinal. A weekday `is_bare` unless the words say which week's it is.
    """

    family: Literal["weekday", "relative", "numbered", "date"]
    number: int
    is_bare: bool = field(default=False, compare=False)

    def plus(self, days: int) -> "Day":
        return replace(self, number=self.number + days)


@dataclass(frozen=True)
class Date:
    """`weekday` is the one that the words claim. If it `may_swap`, as 3/4 may, either number is the month."""

    words: str = field(compare=False)
    year: int | None
    month: int
    day: int
    weekday: int | None = field(default=None, compare=False)
    may_swap: bool = False

    @property
    def exists(self) -> bool:
        return 1 <= self.month <= 12 and 1 <= self.day <= _MONTH_LENGTHS[self.month - 1]

    def swapped(self) -> "Date":
        return replace(self, month=self.day, day=self.month)


@dataclass(frozen=True)
class DayRange:
    """Both ends are in it. A range within one family of days, other than dates, is a list of them instead."""

    first: Day | Date
    last: Day | Date


@dataclass(frozen=True)
class Repeat:
    """A weekday every so many `weeks`, or the `nth` one of every month. "Every" `spreads` to the weekdays after it."""

    weekday: int
    weeks: int = 1
    nth: int = 0
    spreads: bool = field(default=False, compare=False)


NamedDay = Day | Date | DayRange | Repeat


def parse_days(text: str) -> tuple[NamedDay, ...]:
    """Empty for words that name no day."""
    text = text.strip().casefold()
    if found := compiled(lexicon.MONTHLY).fullmatch(text):
        return (Repeat(_weekday(found["weekday"]), nth=lexicon.ORDINALS[found["nth"]]),)
    every = compiled(lexicon.EVERY).match(text)
    days = _days(text[every.end() :] if every else text)
    if not every and not compiled(lexicon.PLURAL).search(text):
        return days
    weekdays = [day.number % 7 for day in days if isinstance(day, Day) and day.is_bare]
    if len(weekdays) < len(days):
        return () if every else days
    weeks = 2 if every and any(every.groups()) else 1
    return tuple(Repeat(each, weeks, spreads=bool(every)) for each in weekdays)


def _days(text: str) -> tuple[NamedDay, ...]:
    if day := _one(text):
        return (day,)
    for pattern, numbers in ((lexicon.WORKING_WEEK, range(5)), (lexicon.WEEKEND, (5, 6))):
        if compiled(pattern).fullmatch(text):
            week = 7 if re.match(lexicon.NEXT, text) else 0
            is_bare = not week and (not re.match(lexicon.THIS, text) or bool(re.search(lexicon.PLURAL, text)))
            return tuple(Day("weekday", number + week, is_bare) for number in numbers)
    for pattern in lexicon.DATE_RANGES:
        if (found := compiled(pattern).fullmatch(text)) and (start := _date(text, found.groupdict())):
            end = replace(start, day=whole_number(found["last"]) or 0)
            return (DayRange(start, end),) if end.exists and start.day <= end.day else ()
    found = compiled(_RANGE).fullmatch(text)
    if not found or not (first := _one(found[1])) or not (last := _one(found[2])):
        return ()
    if isinstance(first, Date) or isinstance(last, Date) or first.family != last.family:
        return (DayRange(first, last),)
    length = last.number - first.number
    length = length % 7 if first.family == "weekday" and length < 0 else length
    if length > _LONGEST_RANGE:
        return (DayRange(first, last),)
    return tuple(replace(first.plus(offset), is_bare=first.is_bare and last.is_bare) for offset in range(length + 1))


def _one(text: str) -> Day | Date | None:
    if text in lexicon.RELATIVE_DAYS:
        return Day("relative", lexicon.RELATIVE_DAYS[text])
    for pattern in lexicon.DATES:
        if found := compiled(f"(?:{lexicon.BEFORE_DATE})?{pattern}").fullmatch(text):
            return _date(text, found.groupdict())
    for pattern in lexicon.WEEKDAYS:
        if found := compiled(pattern).fullmatch(text):
            number = _weekday(found["weekday"]) + (7 if found["next"] else 0)
            return Day("weekday", number, is_bare=not (found["next"] or found["this"]))
    for pattern in lexicon.NUMBERED_DAYS:
        if (found := compiled(pattern).fullmatch(text)) and (count := whole_number(found["number"])):
            return Day("numbered", count - 1)
    return None


def _weekday(words: str) -> int:
    return lexicon.WEEKDAY_NUMBERS[words[:3]]


def _date(words: str, parts: dict[str, str | None]) -> Date | None:
    month, day = parts.get("month") or parts["other"] or "", parts.get("day") or parts["one"] or ""
    year, weekday = whole_number(parts.get("year") or ""), parts.get("weekday") or parts.get("named")
    date = Date(
        words,
        year and (year if year > 99 else 2000 + year),
        lexicon.MONTH_NUMBERS.get(month[:3]) or whole_number(month) or 0,
        whole_number(day) or 0,
        _weekday(weekday) if weekday else None,
        may_swap="one" in parts,
    )
    return date if date.exists or (date.may_swap and date.swapped().exists) else None
