"""Periods ("9-10", "after 2pm", "Tuesday morning") and points in time ("Friday at 5"), with am and pm still open."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Literal

from llmp.language.times.clocks import CLOCK, Clock, parse_clock
from llmp.language.times.days import DAYS, ONE_DAY, Day, parse_days
from llmp.language.times.durations import Duration, find_durations, parse_duration
from llmp.language.times.units import CLOSES, DAY, HOUR, OPENS, Span

_PARTS_OF_DAY = {
    "morning|上午|早上|早晨": (0, 12 * HOUR),
    "afternoon|下午": (12 * HOUR, 18 * HOUR),
    "evening|tonight|night|晚上|今晚": (18 * HOUR, DAY),
    "lunchtime|中午|午休": (12 * HOUR, 13 * HOUR),
}
_PART = rf"(?:(?:all|this|the whole|the entire) |整个)?(?:{'|'.join(_PARTS_OF_DAY)})s?"
_ALWAYS = r"(?:all|the (?:whole|entire)) (?:day|week)|(?:every|each|any) ?day|daily|any ?time|全天|整天|一整天|每天"
_DASH = r"(?: ?(?:[-–—~～到至]|--) ?| (?:to|until|till|til|through) )"
_HALF = r"(?:(morning|afternoon|evening),? )?"
_RANGE = rf"{_HALF}(?:between ({CLOCK}) and ({CLOCK})|(?:from |从|between )?({CLOCK}){_DASH}({CLOCK}))"
_ABOUT = "(?:about |around )?"
_BEFORE = (
    rf"(?:before|until|till|til|up to|by|earlier than|no later than|直到|到) ?{_ABOUT}({CLOCK})|({CLOCK})[之以]?前"
)
_AFTER = (
    rf"(?:after|from|since|past|later than|no earlier than|starting(?: at| from)?|从) ?{_ABOUT}({CLOCK})"
    rf"(?: onwards?| on(?![ a-z]))?|({CLOCK})(?: onwards?| or later|[之以]?后|起|开始)"
)
_HOURS = re.sub(r"\((?!\?)", "(?:", f"{_RANGE}|{_BEFORE}|{_AFTER}|{_PART}|{_ALWAYS}")
_ATOM = re.compile(rf"(?:{OPENS}|(?![ -~]))(?:(?P<days>{DAYS})|{_HOURS})(?:{CLOSES}|(?<![ -~]))", re.IGNORECASE)
_POINT = re.compile(rf"(?:{OPENS}|(?![ -~]))(?:(?P<day>{ONE_DAY})|{CLOCK})(?:{CLOSES}|(?<![ -~]))", re.IGNORECASE)
_FILLER = re.compile(r"(?i)(?:[\s,;:，、：的和或在从]|\b(?:and|or|on|at|in|the|during|from|of|either|both)\b)*")
_DAY_THEN_HOURS = re.compile(r"[:：的]? ?(?:(?:at|during|from|in the) )?", re.IGNORECASE)
_HOURS_THEN_DAY = re.compile(r" (?:on )?(?:either |both )?", re.IGNORECASE)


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


@dataclass(frozen=True)
class Days:
    """`looks_back` marks days that are tied to the hours before them, as in "9-10 on Monday".

    `follows_break` marks those after a semicolon, whose hours do not reach back to the days before it.
    """

    days: tuple[Day, ...]
    looks_back: bool = False
    follows_break: bool = False


@dataclass
class Period:
    """These hours on each of these days. No days means any day, and no hours the whole day."""

    days: list[Day] = field(default_factory=list)
    hours: list[Hours] = field(default_factory=list)
    is_closed: bool = False


def parse_period(text: str) -> list[Hours | Days] | None:
    """The days and hours that make up the text, in order."""
    atoms: list[Hours | Days] = []
    position = 0
    for found in _ATOM.finditer(text):
        gap, position = text[position : found.start()], found.end()
        if not _FILLER.fullmatch(gap) or not (atom := _atom(found)):
            return None
        if isinstance(atom, Days) and atoms and isinstance(atoms[-1], Hours) and _HOURS_THEN_DAY.fullmatch(gap):
            atom = replace(atom, looks_back="on" in gap or len(atoms) == 1)
        atoms.append(replace(atom, follows_break=True) if isinstance(atom, Days) and ";" in gap else atom)
    return atoms if atoms and position == len(text) else None


def find_periods(text: str) -> list[Span]:
    """Each day and each stretch of hours, and the two together where they are neighbours. Never half of a range."""
    lengths = find_durations(text, bare=False)
    atoms = [found for found in _ATOM.finditer(text) if _atom(found) and not _ends_in_length(found, lengths)]
    spans = [found.span() for found in atoms]
    for found in atoms:
        if re.fullmatch(_RANGE, found[0], re.IGNORECASE) and (lead := re.match("from |从", found[0], re.IGNORECASE)):
            spans.append((found.start() + lead.end(), found.end()))
    return sorted(span for span in {*spans, *_pairs(text, atoms, "days")} if parse_period(text[slice(*span)]))


def find_stretches(text: str) -> list[list[Span]]:
    """Days and hours that follow each other with only joining words between, and so make one claim."""
    lengths = find_durations(text, bare=False)
    stretches: list[list[Span]] = []
    for found in _ATOM.finditer(text):
        if not _atom(found) or _ends_in_length(found, lengths):
            continue
        if stretches and _FILLER.fullmatch(text, stretches[-1][-1][1], found.start()):
            stretches[-1].append(found.span())
        else:
            stretches.append([found.span()])
    return stretches


def group_periods(atoms: Sequence[Hours | Days]) -> list[Period]:
    """Hours belong to the days before them, unless the list is written the other way round."""
    periods = [Period()]
    ends_in_days = isinstance(atoms[-1], Days)
    for index, atom in enumerate(atoms):
        last = periods[-1]
        if isinstance(atom, Hours):
            if last.is_closed:
                periods.append(Period())
            elif last.hours and _narrows(atom, last.hours[-1]):
                last.hours.pop()
            periods[-1].hours.append(atom)
        elif atom.follows_break and not last.hours:
            periods.append(Period(list(atom.days)))
        elif not last.hours or (last.is_closed and (ends_in_days or isinstance(atoms[index + 1], Days))):
            last.days += atom.days
        elif not last.days and (atom.looks_back or ends_in_days):
            last.days, last.is_closed = list(atom.days), True
        elif atom.looks_back:
            periods.append(Period(list(atom.days), [last.hours.pop()], is_closed=True))
        else:
            periods.append(Period(list(atom.days)))
    return periods


def parse_time(text: str) -> Period | None:
    """A day, a time of day, or one of each."""
    period, position = Period(), 0
    for found in _POINT.finditer(text):
        if not _FILLER.fullmatch(text[position : found.start()]):
            return None
        position = found.end()
        if found["day"] and (days := parse_days(found[0])):
            period.days += days
        elif not found["day"] and (clock := parse_clock(found[0])):
            period.hours.append(_point(found[0], clock))
        else:
            return None
    return period if 0 < position == len(text) and len(period.days) < 2 and len(period.hours) < 2 else None


def find_times(text: str) -> list[Span]:
    lengths = find_durations(text, bare=False)
    points = [found for found in _POINT.finditer(text) if not _ends_in_length(found, lengths)]
    spans = {*(found.span() for found in points), *_pairs(text, points, "day")}
    # "Ten to two" may be two times as well as one.
    for found in points:
        if both := re.fullmatch(r"(\w+) (?:to|till) (.+)", found[0]):
            spans |= {(found.start() + both.start(group), found.start() + both.end(group)) for group in (1, 2)}
    return sorted(span for span in spans if parse_time(text[slice(*span)]))


def parse_moment(text: str) -> Period | Duration | None:
    return parse_time(text) or parse_duration(text)


def find_moments(text: str) -> list[Span]:
    times = find_times(text)
    lengths = [span for span in find_durations(text) if not any(s <= span[0] and span[1] <= e for s, e in times)]
    return sorted([*times, *lengths])


def restates(later: Sequence[str], earlier: Sequence[str]) -> bool:
    """Whether the later list of periods covers every day of the earlier, and keeps an edge of each of its hours."""
    new, old = ([atom for words in texts for atom in parse_period(words) or ()] for texts in (later, earlier))

    def marks(atom: Hours | Days) -> set[object]:
        if isinstance(atom, Days):
            return set(atom.days)
        return {(side, time % (12 * HOUR)) for side, time in enumerate(atom.options[0])}

    kept = {mark for atom in new for mark in marks(atom)}
    return all(marks(atom) <= kept if isinstance(atom, Days) else marks(atom) & kept for atom in old)


def left_standing(later: Sequence[str], earlier: Sequence[str]) -> tuple[str, ...]:
    """The earlier days, if the later periods name only hours, and the earlier hours, if they name only days."""
    new, old = ([found for words in texts for found in _ATOM.finditer(words)] for texts in (later, earlier))
    aspects = {bool(found["days"]) for found in new}
    return tuple(found[0] for found in old if bool(found["days"]) not in aspects)


def _narrows(exact: Hours, vague: Hours) -> bool:
    """In "this evening, 7pm-9pm" the hours say which part of the evening."""
    (start, end), (opens, closes) = exact.options[0], vague.options[0]
    return vague.is_vague and not exact.is_vague and len(exact.options) == 1 and start < closes and opens < end


def _pairs(text: str, atoms: Sequence[re.Match[str]], day_group: str) -> list[Span]:
    return [
        (first.start(), second.end())
        for first, second in pairwise(atoms)
        if bool(first[day_group]) != bool(second[day_group])
        and (_DAY_THEN_HOURS if first[day_group] else _HOURS_THEN_DAY).fullmatch(text, first.end(), second.start())
    ]


def _ends_in_length(found: re.Match[str], lengths: Sequence[Span]) -> bool:
    """As "after 2" does in "after 2 hours"."""
    return any(start < found.end() < end for start, end in lengths)


def _atom(found: re.Match[str]) -> Hours | Days | None:
    if found["days"]:
        return Days(days) if (days := parse_days(found[0])) else None
    words = found[0]
    if parts := re.fullmatch(_RANGE, words, re.IGNORECASE):
        first, last = parts[2] or parts[4], parts[3] or parts[5]
        start, end = (parts[1] and parse_clock(f"{parts[1]} at {first}")) or parse_clock(first), parse_clock(last)
        return _range(words, start, end) if start and end else None
    if re.fullmatch(_ALWAYS, words, re.IGNORECASE):
        return Hours(words, ((0, DAY),))
    sides: dict[Literal["before", "after"], str] = {"before": _BEFORE, "after": _AFTER}
    for side, pattern in sides.items():
        if parts := re.fullmatch(pattern, words, re.IGNORECASE):
            clock = parse_clock(parts[1] or parts[2])
            return replace(_point(words, clock), side=side) if clock else None
    span = next(span for names, span in _PARTS_OF_DAY.items() if re.search(names, words, re.IGNORECASE))
    return Hours(words, (span,), is_vague=True)


def _point(words: str, clock: Clock) -> Hours:
    options = tuple((option, option) for option in clock.options)
    return Hours(words, options, is_24_hour=clock.is_24_hour, is_digital=clock.is_digital)


def _range(words: str, start: Clock, end: Clock) -> Hours:
    """An end is the first such time after the start. In "1-2pm" the end settles the start."""
    starts = [option % DAY for option in start.options[: 1 if end.is_24_hour else 2]]
    ends = end.options[:1] if start.is_24_hour and end.options[0] > starts[0] else end.options
    options = [(each, each + min((option - each - 1) % DAY + 1 for option in ends)) for each in starts]
    if len(end.options) == 1:
        options = [min(options, key=lambda span: span[1] - span[0])]
    return Hours(words, tuple(options), "", start.is_24_hour or end.is_24_hour, start.is_digital and end.is_digital)
