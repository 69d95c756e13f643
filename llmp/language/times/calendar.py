"""Times and durations in words for people."""

from dataclasses import dataclass

from llmp.language.times.days import Day
from llmp.language.times.units import DAY, HOUR, MINUTE


@dataclass(frozen=True)
class Calendar:
    """With a clock, times count from the midnight that begins `first_day`. Without one, from the start of the work."""

    has_clock: bool = False
    first_day: Day | None = None

    def say(self, seconds: int, with_day: bool = True) -> str:
        day, time = divmod(seconds, DAY)
        if not self.has_clock:
            return f"{day}d {say_clock(time)}".removesuffix(" 00:00") if day else say_clock(time).removeprefix("0")
        return f"{self.day(day)} {say_clock(time)}" if with_day and (self.first_day or day) else say_clock(time)

    def day(self, index: int) -> str:
        first = self.first_day or Day("numbered", 0)
        week = f" (week {index // 7 + 1})" if first.family == "weekday" and index >= 7 else ""
        return f"{first.plus(index)}{week}"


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
