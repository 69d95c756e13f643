"""Times of day: "2pm", "14:00", "half past nine", "a quarter to one", "noon", "下午三点半"."""

import re
from dataclasses import dataclass

from llmp.language.numbers import whole_number
from llmp.language.times.units import DAY, HOUR, MINUTE

_NOON = 12 * HOUR
_NAMED = {"noon": _NOON, "midday": _NOON, "中午": _NOON, "正午": _NOON, "midnight": DAY, "午夜": DAY}
_ONES = "one|two|three|four|five|six|seven|eight|nine"
_HOUR_WORD = rf"(?:{_ONES}|ten|eleven|twelve)(?![a-z])"
_MINUTE_WORD = rf"(?:(?:twenty|thirty|forty|fifty)(?:[ -](?:{_ONES}))?|fifteen|ten|oh[ -](?:{_ONES}))(?![a-z])"
_HAN = "[零〇一二两三四五六七八九十]{1,3}"
_HAN_NUMBER = rf"(?:\d{{1,2}}|{_HAN})"
_HOUR = rf"(?:\d{{1,2}}|{_HOUR_WORD}|noon|midday|midnight)"
_OFFSET = (
    r"(half|(?:a )?quarter|(?:five|ten|twenty(?:[ -]five)?)(?: minutes)?|\d\d? min(?:ute)?s|\d\d?(?= past))"
    rf"[ -](past|after|to|till|before)[ -]({_HOUR})"
)
_DIGITAL = r"(\d{1,2})[:.：h]([0-5]\d)(?::00)?|([01]\d|2[0-3])([0-5]\d)"
_CHINESE = rf"(?:差(一刻|{_HAN_NUMBER})分?)?({_HAN_NUMBER}) ?[点點时](?:钟|整|(差)?(半|[一三]刻|{_HAN_NUMBER})分?)?"
_SPOKEN = rf"(half )?({_HOUR_WORD}|\d{{1,2}}|{_HAN}(?=[到至~-]|$))(?:[ -]({_MINUTE_WORD}))?"
_BEFORE = r"(?:凌晨|清晨|早上|早晨|上午|中午|下午|傍晚|晚上|今晚|夜里|(?:morning|afternoon|evening|night|tonight) at) ?"
_AFTER = (
    r"(?: ?o'?clock)?(?: ?(?:[ap]\.m\.?|[ap]m)(?![a-z])|(?<=\d)[aph](?![a-z0-9])| (?:noon|midnight|at night|tonight)"
    r"| (?:in the|this) (?:morning|afternoon|evening))?"
)
_BODY = f"{_OFFSET}|{_DIGITAL}|{_CHINESE}|{_SPOKEN}"
_PARTS = re.compile(f"(?P<before>{_BEFORE})?(?P<body>{_BODY})(?P<after>{_AFTER})")

CLOCK = re.sub(r"\((?!\?)", "(?:", f"(?:(?:{_BEFORE})?(?:{_BODY}){_AFTER}|{'|'.join(_NAMED)})")
"""A pattern without groups, to be compiled with `re.IGNORECASE`."""


@dataclass(frozen=True)
class Clock:
    """`options` are seconds after midnight. Where the words leave am or pm open there are two, as written first.

    `is_24_hour` marks a time that only the 24-hour clock has, and `is_digital` one written with its minutes.
    """

    options: tuple[int, ...]
    is_24_hour: bool = False
    is_digital: bool = False


def parse_clock(text: str) -> Clock | None:
    text = text.strip().casefold().replace("’", "'")
    if text in _NAMED:
        return Clock((_NAMED[text],))
    if not (found := _PARTS.fullmatch(text)):
        return None
    body, mark = found["body"], (found["before"] or "") + re.sub(" ?o'?clock|(?<![a-z])h$", "", found["after"])
    hour, minutes = _hour_and_minutes(body)
    if hour > 24 or abs(minutes) > 59 or (hour == 24 and minutes > 0):
        return None
    is_digital = bool(re.fullmatch(_DIGITAL, body))
    if not 1 <= hour <= 12 or (not mark and is_digital and (body[0] == "0" or body.isdecimal())):
        hours: tuple[int, ...] = (hour,)
    elif mark:
        hours = (_marked(hour, mark),)
    elif named := re.search("noon|midday|midnight", body):
        hours = (_NAMED[named[0]] // HOUR,)
    else:
        hours = (hour, hour + 12)
    options = tuple(each * HOUR + minutes * MINUTE for each in hours)
    if re.fullmatch(r" ?a\.?m?\.?", mark) and hour == 12:
        options = (options[0] % DAY or DAY,)
    is_24_hour = len(hours) == 1 and (hour > 12 or (is_digital and not mark))
    return Clock(options, is_24_hour, is_digital) if options[0] >= 0 else None


def _marked(hour: int, mark: str) -> int:
    if re.search("night|晚上|今晚|夜里", mark):
        return hour + 24 if hour < 5 else hour + 12
    if re.search("中午|(?<!after)noon", mark):
        return hour if hour > 10 else hour + 12
    return hour % 12 + (12 if re.search("p|afternoon|evening|下午|傍晚", mark) else 0)


def _hour_and_minutes(body: str) -> tuple[int, int]:
    """The minutes are negative in "ten to two"."""
    if found := re.fullmatch(_OFFSET, body):
        return _number(found[3]), _number(found[1]) * (1 if found[2] in ("past", "after") else -1)
    if found := re.fullmatch(_DIGITAL, body):
        return int(found[1] or found[3]), int(found[2] or found[4])
    if found := re.fullmatch(_CHINESE, body):
        return _number(found[2]), _number(found[1] or found[4] or "0") * (-1 if found[1] or found[3] else 1)
    found = re.fullmatch(_SPOKEN, body)
    assert found
    return _number(found[2]), 30 if found[1] else _number(found[3] or "0")


def _number(words: str) -> int:
    words = re.sub(r"^(?:a |oh[ -])| min\w+$", "", words)
    named = {"half": 30, "半": 30, "quarter": 15, "一刻": 15, "三刻": 45} | dict.fromkeys(_NAMED, 12)
    return named.get(words) or whole_number(words) or 0
