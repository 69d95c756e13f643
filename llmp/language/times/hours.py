"""Parts of a day: "9-10", "after 2pm", "morning", "all day", with am and pm still open."""

from dataclasses import dataclass, replace
from typing import Literal

from llmp.language.times import lexicon
from llmp.language.times.clocks import CLOCK, Clock, parse_clock
from llmp.language.times.lexicon import compiled, either, ungrouped
from llmp.language.times.units import DAY, HOUR, Span

TWO_DIGITS = 10 * HOUR
"""From this hour on, "10:30" is just how the 24-hour clock writes it."""

_PART = f"{lexicon.WHOLE}?{either(*lexicon.PARTS_OF_DAY)}s?"
RANGE = (
    f"(?:({lexicon.HALF_OF_DAY}),? )?"
    f"(?:({lexicon.BETWEEN})|{lexicon.FROM})?({CLOCK})(?(2)(?:{lexicon.AND}|{lexicon.TO})|{lexicon.TO})({CLOCK})"
)
_ABOUT = f" ?(?:{lexicon.ABOUT})?"
_BEFORE = f"{either(lexicon.UNTIL, lexicon.BEFORE)}{_ABOUT}({CLOCK})|({CLOCK}){lexicon.ENDS_BEFORE}"
_AFTER = (
    f"{either(lexicon.SINCE, lexicon.AFTER)}{_ABOUT}({CLOCK}){lexicon.ONWARDS}?"
    f"|({CLOCK}){either(lexicon.ONWARDS, lexicon.ENDS_AFTER)}"
)
_RANGES = f"{lexicon.BETWEEN}{CLOCK}{lexicon.AND}|{either(lexicon.BETWEEN, lexicon.FROM)}?{CLOCK}{lexicon.TO}"

HOURS = ungrouped(
    either(f"(?:(?:{lexicon.HALF_OF_DAY}),? )?(?:{_RANGES}){CLOCK}", _BEFORE, _AFTER, _PART, lexicon.ALWAYS)
)
"""A pattern without groups, to be compiled with `re.IGNORECASE`."""


@dataclass(frozen=True)
class Hours:
    """Part of a day. `options` holds a start and an end in seconds for each way to read the words, as written first.

    With a `side`, the period runs from or up to one time, and start and end are both that time.
    """

    words: str
    options: tuple[Span, ...]
    side: Literal["", "before", "after"] = ""
    is_24_hour: bool = False
    is_digital: bool = False
    is_vague: bool = False
    opens_day: bool = False


def parse_hours(words: str) -> Hours | None:
    """`words` match HOURS."""
    if parts := compiled(RANGE).fullmatch(words):
        start = (parts[1] and parse_clock(f"{parts[1]}{lexicon.AT}{parts[3]}")) or parse_clock(parts[3])
        return _range(words, start, end) if start and (end := parse_clock(parts[4])) else None
    if compiled(lexicon.ALWAYS).fullmatch(words):
        return Hours(words, ((0, DAY),))
    sides: dict[Literal["before", "after"], str] = {"before": _BEFORE, "after": _AFTER}
    for side, pattern in sides.items():
        if parts := compiled(pattern).fullmatch(words):
            clock = parse_clock(parts[1] or parts[2])
            return replace(point(words, clock), side=side) if clock else None
    first, last = next(hours for names, hours in lexicon.PARTS_OF_DAY.items() if compiled(names).search(words))
    return Hours(words, ((first * HOUR, last * HOUR),), is_vague=True)


def point(words: str, clock: Clock) -> Hours:
    options = tuple((option, option) for option in clock.options)
    return Hours(words, options, "", clock.is_24_hour, clock.is_digital, opens_day=clock.opens_day)


def _range(words: str, start: Clock, end: Clock) -> Hours:
    """An end is the first such time after the start. In "1-2pm" the end settles the start."""
    starts = [option % DAY for option in start.options[: 1 if end.is_24_hour else 2]]
    is_alike = start.is_digital and end.is_digital and end.options[0] >= TWO_DIGITS
    ends = end.options[:1] if start.is_24_hour and (is_alike or end.options[0] > starts[0]) else end.options
    options = [(each, each + min((option - each - 1) % DAY + 1 for option in ends)) for each in starts]
    if len(end.options) == 1:
        options = [min(options, key=lambda span: span[1] - span[0])]
    return Hours(words, tuple(options), "", start.is_24_hour or end.is_24_hour, start.is_digital and end.is_digital)
