"""Times of day: "2pm", "14:00", "half past nine", "a quarter to one", "noon", "下午三点半"."""

import re
from dataclasses import dataclass

from llmp.language.numbers import whole_number
from llmp.language.times import lexicon
from llmp.language.times.lexicon import NAMED_HOURS, compiled, either, ungrouped
from llmp.language.times.units import DAY, HOUR, MINUTE

_BODY = ungrouped(either(*lexicon.CLOCKS))
_PARTS = (
    f"(?P<before>{lexicon.BEFORE_CLOCK} ?)?(?P<body>{_BODY})(?:{lexicon.O_CLOCK})?(?P<after>{lexicon.AFTER_CLOCK})?"
)

CLOCK = either(ungrouped(_PARTS), *NAMED_HOURS)
"""A pattern without groups, to be compiled with `re.IGNORECASE`."""


@dataclass(frozen=True)
class Clock:
    """`options` are seconds after midnight. Where the words leave am or pm open there are two, as written first.

    `is_24_hour` marks a time that only the 24-hour clock has, and `is_digital` one written with its minutes.
    "12am" ends a day that is not named, as "midnight" does, but it `opens_day` if the day is named.
    """

    options: tuple[int, ...]
    is_24_hour: bool = False
    is_digital: bool = False
    opens_day: bool = False


def parse_clock(text: str) -> Clock | None:
    text = text.strip().casefold().replace("’", "'")
    if text in NAMED_HOURS:
        return Clock((NAMED_HOURS[text] * HOUR,))
    if not (found := compiled(_PARTS).fullmatch(text)):
        return None
    body, mark = found["body"], (found["before"] or "") + (found["after"] or "").removesuffix("h")
    parts = next(each for pattern in lexicon.CLOCKS if (each := compiled(pattern).fullmatch(body))).groupdict()
    hour = _number(parts["hour"])
    minutes = _number(parts.get("short") or parts.get("lead") or parts.get("minutes") or "0")
    minutes = -minutes if parts.get("short") or parts.get("less") else minutes
    if hour > 24 or abs(minutes) > 59 or (hour == 24 and minutes > 0 and parts["hour"] not in NAMED_HOURS):
        return None
    is_digital = any(compiled(pattern).fullmatch(body) for pattern in lexicon.DIGITAL)
    is_plain = not mark and is_digital and (body[0] == "0" or body.isdecimal())
    if not 1 <= hour <= 12 or is_plain or parts["hour"] in NAMED_HOURS:
        hours: tuple[int, ...] = (hour,)
    else:
        hours = (_marked(hour, mark),) if mark else (hour, hour + 12)
    options = tuple(each * HOUR + minutes * MINUTE for each in hours)
    is_twelve_am = hour == 12 and bool(re.fullmatch(lexicon.AM, mark))
    if is_twelve_am:
        options = (options[0] % DAY or DAY,)
    is_24_hour = len(hours) == 1 and parts["hour"] not in NAMED_HOURS and (hour > 12 or (is_digital and not mark))
    return Clock(options, is_24_hour, is_digital, is_twelve_am and not minutes) if options[0] >= 0 else None


def _marked(hour: int, mark: str) -> int:
    if re.search(lexicon.NIGHT, mark):
        return hour + 24 if hour < 5 else hour + 12
    if re.search(lexicon.NOON, mark):
        return hour if hour > 10 else hour + 12
    return hour % 12 + (12 if re.search(lexicon.PM, mark) else 0)


def _number(words: str) -> int:
    words = re.sub(lexicon.AROUND_MINUTES, "", words)
    return (lexicon.NAMED_MINUTES | NAMED_HOURS).get(words) or whole_number(words) or 0
