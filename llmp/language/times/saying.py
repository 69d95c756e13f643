"""Times of day and durations in words for people."""

from llmp.language.times.units import DAY, HOUR, MINUTE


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
