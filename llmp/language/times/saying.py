"""Days, times of day and durations in words for people."""

import datetime as dt

from llmp.language.times.days import Day
from llmp.language.times.english import MONTHS, WEEKDAYS
from llmp.language.times.units import DAY, HOUR, MINUTE


def say_day(day: Day) -> str:
    if day.family == "weekday":
        return WEEKDAYS[day.number % 7]
    if day.family == "date":
        return say_date(dt.date.fromordinal(day.number))
    if day.family == "relative":
        return ("yesterday", "today", "tomorrow")[day.number + 1] if -2 < day.number < 2 else f"in {day.number} days"
    return f"day {day.number + 1}"


def say_date(date: dt.date, with_year: bool = True) -> str:
    return f"{WEEKDAYS[date.weekday()][:3]} {date.day} {MONTHS[date.month - 1]}{f' {date.year}' * with_year}"


def say_clock(seconds: int) -> str:
    text = f"{seconds // HOUR:02}:{seconds % HOUR // MINUTE:02}"
    return f"{text}:{seconds % MINUTE:02}" if seconds % MINUTE else text


def say_duration(seconds: int) -> str:
    if seconds and seconds % DAY == 0:
        return "1 day" if seconds == DAY else f"{seconds // DAY} days"
    if seconds > 2 * DAY:
        return f"{seconds // DAY} days {say_duration(seconds % DAY)}"
    parts = ((seconds // HOUR, "h"), (seconds % HOUR // MINUTE, "min"), (seconds % MINUTE, "s"))
    return " ".join(f"{amount} {unit}" for amount, unit in parts if amount) or "0 min"
