"""Durations: "45 min", "an hour and a half", "1h30", "一个半小时", or a bare "20"."""

import re
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache

from llmp.language.numbers import NUMBER, whole_number
from llmp.language.times import lexicon
from llmp.language.times.clocks import CLOCK
from llmp.language.times.days import ONE_DAY
from llmp.language.times.lexicon import HOURS_AND, HOURS_MINUTES, UNITS, compiled, either
from llmp.language.times.units import CLOSES, DAY, LONGEST, MINUTE, OPENS, WEEK, Span

_SIGNS = {"½": "1/2", "¼": "1/4", "¾": "3/4"}
_ANY_UNIT = rf"{either(*UNITS)}(?![a-z])"
_UNIT = rf"{either(*(word for word in UNITS if len(word) > 1 or not word.isascii()))}(?![a-z])"
_DIGITS = r"(?:\d{1,4} )?[13]/[24]|\d{0,4} ?[½¼¾](?<! .)|\d{1,4} [½¼¾]|\d{0,6}\.\d{1,3}|\d{1,6},\d{1,2}(?!\d)|\d{10,40}"
_AMOUNT = either(_DIGITS, NUMBER)
_PART = lexicon.LENGTHS.replace("<unit>", _UNIT).replace("<letter>", _ANY_UNIT).replace("<amount>", _AMOUNT)
_HEADED = rf"(?:\(({_ANY_UNIT})\)|({_UNIT})\)?) ?[:：] ?({_AMOUNT})"
_ESTIMATE = rf"({_AMOUNT}){lexicon.OR_UP_TO}({_PART})"
_ENDS = rf"(?![a-z0-9]|[.:]\d| ?{_UNIT})"
_WHOLE = rf"{OPENS}(?:{HOURS_MINUTES}{_ENDS}|{HOURS_AND}{_ENDS}|{_HEADED}{_ENDS}|{_ESTIMATE})"
_BARE = rf"{OPENS}(?<![a-z0-9]-){_AMOUNT}(?![a-z0-9]|[.:：-]\d|{lexicon.AFTER_HOUR})"
_TIME_OR_DAY = rf"{OPENS}(?:{ONE_DAY}|{CLOCK}){CLOSES}|{ONE_DAY}|{lexicon.BEFORE_MINUTES}{NUMBER}"


@dataclass(frozen=True)
class Duration:
    """`unit` is in seconds, or None for a bare number. Of an estimate such as "20-30 minutes", this is the longer.

    `larger` holds the parts before the last, as amounts and units. `is_working` marks "working days" and the like.
    """

    amount: Fraction
    unit: int | None
    is_estimate: bool = False
    larger: tuple[tuple[Fraction, int], ...] = ()
    is_working: bool = False

    def seconds(self, unit: int = MINUTE, day: int = DAY, week: int = WEEK) -> int:
        parts = (*self.larger, (self.amount, self.unit or unit))
        return round(sum(amount * {DAY: day, WEEK: week}.get(each, each) for amount, each in parts))


@lru_cache(maxsize=4096)
def parse_duration(text: str) -> Duration | None:
    text = text.strip().casefold()
    hedge = compiled(f"{lexicon.HEDGES} ?").match(text)
    duration = _parse(text[hedge.end() if hedge else 0 :]) if len(text) < 80 else None
    return duration and replace(duration, is_working=bool(re.search(lexicon.WORKING, text)))


def find_durations(text: str, bare: bool = True) -> list[Span]:
    spans = [found.span() for found in compiled(_WHOLE).finditer(text) if parse_duration(found[0])]
    keeps_apart = compiled(lexicon.RESPECTIVELY).search(text)
    parts: list[Span] = []
    for found in compiled(rf"(?:{OPENS}|(?<=\d[hd])){_PART}").finditer(text):
        if parts and not keeps_apart and parse_duration(text[parts[-1][0] : found.end()]):
            parts[-1] = (parts[-1][0], found.end())
        elif not _touches(found.span(), spans) and not re.search(f"{lexicon.BEFORE_MINUTES}$", text[: found.start()]):
            parts.append(found.span())
    spans += parts
    if bare:
        others = (each for each in compiled(_TIME_OR_DAY).finditer(text) if not compiled(_AMOUNT).fullmatch(each[0]))
        taken = [*spans, *(found.span() for found in others)]
        numbers = (found for found in compiled(_BARE).finditer(text) if not _touches(found.span(), taken))
        spans += [each.span() for each in numbers if (one := parse_duration(each[0])) and one.seconds() <= LONGEST]
    return sorted(span for span in spans if parse_duration(text[slice(*span)]))


def parse_unit(text: str) -> int | None:
    return UNITS.get(text.strip().casefold())


def find_units(text: str) -> list[Span]:
    """Units that stand alone, as in "all times are in hours"."""
    used = find_durations(text, bare=False)
    found = compiled(f"{lexicon.BEFORE_UNIT}({_ANY_UNIT})").finditer(text)
    return [each.span(1) for each in found if parse_unit(each[1]) and not _touches(each.span(1), used)]


def _touches(span: Span, others: list[Span]) -> bool:
    return any(span[0] < end and start < span[1] for start, end in others)


def _parse(text: str) -> Duration | None:
    if compiled(_AMOUNT).fullmatch(text):
        return Duration(_amount(text), None)
    if found := compiled(HOURS_MINUTES).fullmatch(text):
        return Duration(Fraction(int(found[1]) * 60 + int(found[2] or found[3])), MINUTE)
    if summed := _sum_of_parts(text):
        return summed
    if (found := compiled(HOURS_AND).fullmatch(text)) and 5 <= (minutes := whole_number(found[2]) or 0) < 60:
        return Duration(Fraction((whole_number(found[1]) or 1) * 60 + minutes), MINUTE)
    if (found := compiled(_HEADED).fullmatch(text)) and (unit := UNITS.get(found[1] or found[2])):
        return Duration(_amount(found[3]), unit)
    if (found := compiled(_ESTIMATE).fullmatch(text)) and _amount(found[1]) < (longer := _part(found[2]))[0]:
        return Duration(*longer, is_estimate=True)
    return None


def _sum_of_parts(text: str) -> Duration | None:
    """Each part has a smaller unit than the one before, and is less than one of that."""
    parts: list[tuple[Fraction, int]] = []
    position = 0
    while position < len(text):
        join = compiled(lexicon.BETWEEN_LENGTHS).match(text, position) if parts else None
        if not (found := compiled(_PART).match(text, join.end() if join else position)):
            return None
        amount, unit = _part(found[0])
        if parts and (unit >= parts[-1][1] or amount * unit >= parts[-1][1]):
            return None
        parts.append((amount, unit))
        position = found.end()
    return Duration(*parts[-1], larger=tuple(parts[:-1])) if parts else None


def _part(text: str) -> tuple[Fraction, int]:
    if text.endswith(lexicon.QUARTER_HOUR):
        return 15 * _amount(text[0]), MINUTE
    bit = re.search(lexicon.AND_A_BIT, text)
    text = text.replace(bit[0], "") if bit else text
    unit = re.search(rf"(?<![a-z]){_ANY_UNIT}$", text) or re.search(f"{_UNIT}$", text)
    assert unit
    words = re.sub(lexicon.NOT_AMOUNT, "", text[: unit.start()]).strip(" -")
    amount = _fraction(words) or (Fraction(1) if words in ("", *lexicon.ONE) else _amount(words))
    return amount + (_fraction(bit[0]) if bit else 0), UNITS[unit[0]]


def _fraction(words: str) -> Fraction:
    return next((Fraction(value) for name, value in lexicon.FRACTIONS.items() if re.search(name, words)), Fraction(0))


def _amount(text: str) -> Fraction:
    if (whole := whole_number(text)) is not None:
        return Fraction(whole)
    text = re.sub("[½¼¾]", lambda sign: " " + _SIGNS[sign[0]], text.replace(",", "."))
    return sum(map(Fraction, text.split()), Fraction(0))
