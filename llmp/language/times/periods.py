"""Periods ("Tuesday 9-10", "Friday 5pm to Monday 9am") and points in time ("Friday at 5"), as the words give them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import pairwise, product

from llmp.language.times import lexicon
from llmp.language.times.clocks import CLOCK, parse_clock
from llmp.language.times.days import DAYS, ONE_DAY, Day, NamedDay, Repeat, parse_days
from llmp.language.times.durations import Duration, find_durations, parse_duration
from llmp.language.times.hours import HOURS, RANGE, Hours, parse_hours, point
from llmp.language.times.lexicon import JOINING, compiled
from llmp.language.times.units import CLOSES, OPENS, Span
from llmp.language.times.zones import split_zone, with_zone

_ATOM = rf"(?:{OPENS}|(?![ -~]))(?:(?P<days>{DAYS})|{HOURS})(?:{CLOSES}|(?<![ -~]))"
_POINT = rf"(?:{OPENS}|(?![ -~]))(?:(?P<day>{ONE_DAY})|{CLOCK})(?:{CLOSES}|(?<![ -~]))"
_LEAD = (
    f"(?:(?P<since>{lexicon.SINCE})|(?P<after>{lexicon.AFTER})"
    f"|(?P<until>{lexicon.UNTIL})|(?P<before>{lexicon.BEFORE})) ?"
)
_TAIL = f"(?P<since>{lexicon.ONWARDS})|(?P<after>{lexicon.ENDS_AFTER})|(?P<before>{lexicon.ENDS_BEFORE})"


@dataclass(frozen=True)
class Days:
    """`looks_back` marks days that are tied to the hours before them, as in "9-10 on Monday".

    `follows_break` marks those after a semicolon, whose hours do not reach back to the days before it.
    """

    words: str
    days: tuple[NamedDay, ...]
    looks_back: bool = False
    follows_break: bool = False


@dataclass
class Period:
    """These hours on each of these days. No days means any day, and no hours the whole day."""

    days: list[NamedDay] = field(default_factory=list)
    hours: list[Hours] = field(default_factory=list)
    is_closed: bool = False


@dataclass(frozen=True)
class Stretch:
    """From one time to another, each on a named day. One end may be open. "After" and "before" leave the day out."""

    words: str
    start: Period | None
    end: Period | None
    leaves_day_out: bool = False


Atom = Hours | Days | Stretch


@lru_cache(maxsize=4096)
def parse_period(text: str) -> tuple[Atom, ...] | None:
    """The days and hours that make up the text, in order. Its zone, and what it stands "instead of", are left out."""
    text, *replaced = compiled(lexicon.INSTEAD_OF).split(text, maxsplit=1)
    if replaced and not parse_period(replaced[0]):
        return None
    text = split_zone(text)[0]
    if atoms := _atoms(text):
        return atoms
    return (stretch,) if (stretch := _stretch(text)) else None


def own_words(text: str) -> str:
    """Less what a correction stands "instead of"."""
    return compiled(lexicon.INSTEAD_OF).split(text, maxsplit=1)[0]


def find_periods(text: str) -> list[Span]:
    """Each day and each stretch of hours, and the two together where they are neighbours. Never half of a range."""
    atoms = _found_atoms(text)
    spans = [found.span() for found in atoms]
    for found in atoms:
        if compiled(RANGE).fullmatch(found[0]) and (lead := compiled(lexicon.FROM).match(found[0])):
            spans.append((found.start() + lead.end(), found.end()))
    spans += [*_pairs(text, atoms, "days"), *_stretches(text)]
    return sorted(span for span in {with_zone(text, each) for each in spans} if parse_period(text[slice(*span)]))


def find_stretches(text: str) -> list[list[Span]]:
    """Days and hours that follow each other with only joining words between, and so make one claim."""
    stretches: list[list[Span]] = []
    for found in _found_atoms(text):
        if stretches and compiled(JOINING).fullmatch(text, stretches[-1][-1][1], found.start()):
            stretches[-1].append(found.span())
        else:
            stretches.append([found.span()])
    return stretches


def group_periods(atoms: Sequence[Hours | Days]) -> list[Period]:
    """Hours belong to the days before them, unless the list is written the other way round."""
    periods = [Period()]
    ends_in_days = isinstance(atoms[-1], Days)
    for index, atom in enumerate(_with_every_spread(atoms)):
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
    period, position, text = Period(), 0, split_zone(text)[0]
    for found in compiled(_POINT).finditer(text):
        if not compiled(JOINING).fullmatch(text[position : found.start()]):
            return None
        position = found.end()
        if found["day"] and (days := parse_days(found[0])):
            period.days += days
        elif not found["day"] and (clock := parse_clock(found[0])):
            period.hours.append(point(found[0], clock))
        else:
            return None
    return period if 0 < position == len(text) and len(period.days) < 2 and len(period.hours) < 2 else None


def find_times(text: str) -> list[Span]:
    lengths = find_durations(text, bare=False)
    points = [found for found in compiled(_POINT).finditer(text) if not _lies_in_length(found, lengths)]
    spans = {*(found.span() for found in points), *_pairs(text, points, "day")}
    # "Ten to two" may be two times as well as one.
    for found in points:
        if both := compiled(rf"(\w+)(?= ){lexicon.TO}(.+)").fullmatch(found[0]):
            spans |= {(found.start() + both.start(group), found.start() + both.end(group)) for group in (1, 2)}
    return sorted(span for span in {with_zone(text, each) for each in spans} if parse_time(text[slice(*span)]))


def parse_moment(text: str) -> Period | Duration | None:
    return parse_time(text) or parse_duration(text)


def find_moments(text: str) -> list[Span]:
    times = find_times(text)
    lengths = [span for span in find_durations(text) if not any(s <= span[0] and span[1] <= e for s, e in times)]
    return sorted([*times, *lengths])


def _atoms(text: str) -> tuple[Atom, ...] | None:
    atoms: list[Atom] = []
    position, runs_on = 0, False
    for found in compiled(_ATOM).finditer(text):
        gap, position = text[position : found.start()], found.end()
        if not compiled(JOINING).fullmatch(gap) or not (atom := _atom(found)) or (runs_on and isinstance(atom, Days)):
            return None
        # "From Monday" is more than that one day.
        runs_on = bool(compiled(f"{lexicon.FROM}$").search(gap) and compiled(ONE_DAY).fullmatch(found[0]))
        if isinstance(atom, Days) and atoms and isinstance(atoms[-1], Hours) and _ties_back(gap):
            atom = replace(atom, looks_back=lexicon.ON in gap or len(atoms) == 1)
        atoms.append(replace(atom, follows_break=True) if isinstance(atom, Days) and ";" in gap else atom)
    return tuple(atoms) if position == len(text) and not runs_on else None


def _ties_back(gap: str) -> bool:
    return bool(compiled(lexicon.HOURS_THEN_DAY).fullmatch(gap))


def _stretch(text: str) -> Stretch | None:
    def on_a_day(words: str) -> Period | None:
        time = parse_time(words)
        return time if time and time.days and not isinstance(time.days[0], Repeat) else None

    if len(text) > 120:
        return None
    for dash in sorted(compiled(lexicon.TO).finditer(text), key=lambda found: -len(found[0])):
        if (start := on_a_day(text[: dash.start()])) and (end := on_a_day(text[dash.end() :])):
            # "Mon-Fri 9am" is a time on five days.
            return Stretch(text, start, end) if start.hours or dash[0].strip().isalpha() else None
    lead, tail = compiled(_LEAD).match(text), compiled(f"(?:{_TAIL})$").search(text)
    side = lead.lastgroup if lead else tail.lastgroup if tail else None
    if side and (time := on_a_day(text[lead.end() if lead else 0 : tail.start() if tail else None])):
        start, end = (time, None) if side in ("since", "after") else (None, time)
        return Stretch(text, start, end, leaves_day_out=side in ("after", "before"))
    return None


def _stretches(text: str) -> list[Span]:
    times = [span for span in find_times(text) if (time := parse_time(text[slice(*span)])) and time.days]
    spans = [(a[0], b[1]) for a, b in product(times, times) if compiled(lexicon.TO).fullmatch(text, a[1], b[0])]
    inner = {edge for span in spans for edge in span}
    for start, end in (span for span in times if inner.isdisjoint(span)):
        lead, tail = compiled(f"{OPENS}{_LEAD}$").search(text, 0, start), compiled(_TAIL).match(text, end)
        spans += [(lead.start() if lead else start, tail.end() if tail else end)] if lead or tail else []
    return spans


def _with_every_spread(atoms: Sequence[Hours | Days]) -> list[Hours | Days]:
    """In "every Monday and Friday", both repeat."""
    result: list[Hours | Days] = []
    every: Repeat | None = None
    for atom in atoms:
        if isinstance(atom, Days):
            if isinstance(first := atom.days[0], Repeat):
                every = first if first.spreads else None
            elif every and isinstance(first, Day) and first.is_bare:
                days = tuple(replace(every, weekday=day.number % 7) for day in atom.days if isinstance(day, Day))
                atom = replace(atom, days=days)
        result.append(atom)
    return result


def _narrows(exact: Hours, vague: Hours) -> bool:
    """In "this evening, 7pm-9pm" the hours say which part of the evening."""
    (start, end), (opens, closes) = exact.options[0], vague.options[0]
    return vague.is_vague and not exact.is_vague and len(exact.options) == 1 and start < closes and opens < end


def _pairs(text: str, atoms: Sequence[re.Match[str]], day_group: str) -> list[Span]:
    joins = {True: compiled(lexicon.DAY_THEN_HOURS), False: compiled(lexicon.HOURS_THEN_DAY)}
    return [
        (first.start(), second.end())
        for first, second in pairwise(atoms)
        if bool(first[day_group]) != bool(second[day_group])
        and joins[bool(first[day_group])].fullmatch(text, first.end(), second.start())
    ]


def _found_atoms(text: str) -> list[re.Match[str]]:
    lengths = find_durations(text, bare=False)
    return [found for found in compiled(_ATOM).finditer(text) if _atom(found) and not _lies_in_length(found, lengths)]


def _lies_in_length(found: re.Match[str], lengths: Sequence[Span]) -> bool:
    """As "after 2" does in "after 2 hours", and "working days" in "3 working days"."""
    return any(start < found.end() < end or start < found.start() < found.end() == end for start, end in lengths)


def _atom(found: re.Match[str]) -> Hours | Days | None:
    if found["days"]:
        return Days(found[0], days) if (days := parse_days(found[0])) else None
    return parse_hours(found[0])
