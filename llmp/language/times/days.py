"""Days: "Tuesday", "Mon-Fri", "tomorrow", "day 2", "3 March", "下周三"."""

import re
from dataclasses import dataclass, replace
from datetime import date
from typing import Literal

from llmp.language.numbers import whole_number

WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905

_RELATIVE = {"the day after tomorrow": 2, "day after tomorrow": 2, "today": 0, "tomorrow": 1}
_RELATIVE |= {"今天": 0, "今日": 0, "明天": 1, "明日": 1, "后天": 2}
_WEEKDAY = r"(?:(?:mon|tues|wednes|thurs|fri|satur|sun)days?|mon|tues?|weds?|thu(?:rs?)?|fri|sat|sun)(?![a-z])"
_HAN_WEEKDAY = "(?:周|星期|礼拜)[一二三四五六日天]"
_MONTH = rf"(?:{'|'.join([*MONTHS, 'sept', *(month[:3] for month in MONTHS)]).lower()})(?![a-z])"
_ORDINAL = r"\d{1,2}(?:st|nd|rd|th)?"
_HAN_NUMBER = r"(?:\d{1,2}|[一二三四五六七八九十]{1,3})"
_DATE = (
    rf"(?:{_WEEKDAY},? )?(?:(?:the )?{_ORDINAL} (?:of )?{_MONTH}|{_MONTH} (?:the )?{_ORDINAL}(?![\d:]| ?[ap]m))"
    rf"(?: 20\d\d)?|20\d\d-\d\d-\d\d|{_HAN_NUMBER}月{_HAN_NUMBER}[日号]"
)
_ONE = (
    rf"(?:{_DATE}|(?:(?:next|this) )?{_WEEKDAY}|(?:下个?|这个?|本)?{_HAN_WEEKDAY}|{'|'.join(_RELATIVE)}"
    rf"|day \d{{1,3}}(?![\d:]| ?[ap]m)|第{_HAN_NUMBER}天)"
)
_RANGE = rf"({_ONE})(?: ?[-–—~到至] ?| (?:to|through|thru|till|until) )({_ONE})"
_SEVERAL = r"weekdays?|(?:next|this) week(?!end)|(?:(?:next|this|the) )?weekends?|工作日|周末|下周|本周|这周"

ONE_DAY = _ONE
DAYS = re.sub(r"\((?!\?)", "(?:", f"(?:{_RANGE}|{_ONE}|{_SEVERAL})")
"""Patterns without groups, to be compiled with `re.IGNORECASE`."""


@dataclass(frozen=True, order=True)
class Day:
    """Days compare only within a family.

    `number` counts weekdays from this week's Monday, relative days from today and numbered ones from day 1, each as
    0. For a date it is the ordinal; one without a year is the nearest such date that is at most two months past.
    """

    family: Literal["weekday", "relative", "numbered", "date"]
    number: int

    def plus(self, days: int) -> "Day":
        return replace(self, number=self.number + days)

    def __str__(self) -> str:
        if self.family == "weekday":
            return WEEKDAYS[self.number % 7]
        if self.family == "date":
            day = date.fromordinal(self.number)
            return f"{day.day} {MONTHS[day.month - 1]}"
        if self.family == "relative":
            return ("today", "tomorrow")[self.number] if self.number < 2 else f"in {self.number} days"
        return f"day {self.number + 1}"


def parse_days(text: str) -> tuple[Day, ...]:
    """Empty for words that name no day."""
    text = text.strip().casefold()
    if re.fullmatch(_ONE, text):
        return (day,) if (day := _one(text)) else ()
    if re.fullmatch(_SEVERAL, text):
        numbers = (5, 6) if re.search("end|末", text) else range(5)
        return tuple(Day("weekday", number + _week(text)) for number in numbers)
    if not (found := re.fullmatch(_RANGE, text)):
        return ()
    first, last = _one(found[1]), _one(found[2])
    if not first or not last or first.family != last.family:
        return ()
    length = last.number - first.number
    length = length % 7 if first.family == "weekday" and length < 0 else length
    return tuple(first.plus(offset) for offset in range(length + 1)) if length <= 366 else ()


def _one(text: str) -> Day | None:
    if text in _RELATIVE:
        return Day("relative", _RELATIVE[text])
    if re.fullmatch(_DATE, text):
        return _date(text)
    if found := re.search(_WEEKDAY, text):
        return Day("weekday", [name[:3].lower() for name in WEEKDAYS].index(found[0][:3]) + _week(text))
    if found := re.search(_HAN_WEEKDAY, text):
        return Day("weekday", min("一二三四五六日天".index(found[0][-1]), 6) + _week(text))
    number = whole_number(text.removeprefix("day ").strip("第天"))
    return Day("numbered", number - 1) if number else None


def _week(text: str) -> int:
    return 7 if text.startswith(("next", "下")) else 0


def _date(text: str) -> Day | None:
    numbers = [whole_number(each) or 0 for each in re.findall(r"\d+|[一二三四五六七八九十]+", text)]
    years = [number for number in numbers if number > 99]
    month_and_day = [number for number in numbers if number <= 99]
    if named := re.search(rf"(?<![a-z]){_MONTH}", text):
        month_and_day.insert(0, [month[:3].lower() for month in MONTHS].index(named[0][:3]) + 1)
    today = date.today()
    for year in years or range(today.year - 1, today.year + 5):
        try:
            ordinal = date(year, month_and_day[0], month_and_day[1]).toordinal()
        except ValueError:
            continue
        if years or ordinal >= today.toordinal() - 61:
            return Day("date", ordinal)
    return None
