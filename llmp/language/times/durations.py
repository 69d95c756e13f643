"""Durations: "45 min", "an hour and a half", "1h30", "一个半小时", or a bare "20"."""

import re
from dataclasses import dataclass
from fractions import Fraction

from llmp.language.numbers import NUMBER, whole_number
from llmp.language.times.clocks import CLOCK
from llmp.language.times.days import ONE_DAY
from llmp.language.times.units import CLOSES, DAY, HOUR, LONGEST, MINUTE, OPENS, WEEK, Span
from llmp.language.words import FUNCTION_WORDS

_UNIT_WORDS = {
    1: "seconds second secs sec s 秒钟 秒",
    MINUTE: "minutes minute mins min m 分钟 分",
    HOUR: "hours hour hrs hr h 小时 钟头",
    DAY: "days day d 天",
    WEEK: "weeks week wks wk w 星期 周",
}
_UNITS = {word: seconds for seconds, words in _UNIT_WORDS.items() for word in words.split()}
_FRACTIONS = {"half": "1/2", "半": "1/2", "½": "1/2", "quarter": "1/4", "¼": "1/4", "¾": "3/4"}

_ANY_UNIT = rf"(?:{'|'.join(_UNITS)})(?![a-z])"
_UNIT = rf"(?:{'|'.join(word for word in _UNITS if len(word) > 1 or not word.isascii())})(?![a-z])"
_DIGITS = r"(?:(?:\d{1,4} )?[13]/[24]|\d{0,4} ?[½¼¾](?<! .)|\d{1,4} [½¼¾]|\d{0,6}\.\d{1,3}|\d{1,6},\d{1,2}(?!\d))"
_AMOUNT = rf"(?:{_DIGITS}|{NUMBER})"
_AND_A_BIT = r"(?:[ -]and[ -]a[ -](?:half|quarter))"
_STRESSES = "full|whole|entire|good|solid|clear|straight|uninterrupted|unbroken|continuous|single|further|extra|short"
_PART = (
    rf"(?:(?:an? )?half[ -](?:an?[ -])?{_UNIT}|半个?{_UNIT}|[一两三]刻钟"
    r"|(?:an? |one |three[ -])?quarters?[ -](?:of )?(?:an )?hour"
    rf"|(?:{_AMOUNT}(?: of)?|an?(?! second)(?: (?:{_STRESSES})){{0,2}}){_AND_A_BIT}?[ -]?个?半?(?:working |business )?"
    rf"(?:{_UNIT}|(?:(?<=[\d½¼¾])|(?<=[\d½¼¾] )){_ANY_UNIT})(?:{_AND_A_BIT}(?! (?:of )?(?:an? )?{_UNIT})|半)?"
    rf"|hour{_AND_A_BIT}|hour(?=[ -]long))"
)
_ONE_PART = re.compile(_PART, re.IGNORECASE)
_JOIN = re.compile(r" and | ?|零|又", re.IGNORECASE)
_HOURS_MINUTES = r"(\d{1,2})(?: ?h(?:rs?|ours?)? ?([0-5]\d)|:([0-5]\d) ?h(?:rs?|ours?)?)"
# The number is minutes only if it counts nothing else, as it does in "an hour and twenty chairs".
_HOURS_AND = rf"(an|{NUMBER}) hours? and ({NUMBER})(?=[^\w -]|$| (?:{'|'.join(sorted(FUNCTION_WORDS))})\b)"
_HEADED = rf"(?:\(({_ANY_UNIT})\)|({_UNIT})\)?) ?[:：] ?({_AMOUNT})"
_ESTIMATE = rf"({_AMOUNT})(?: ?[-–~到至] ?| to | or )({_PART})"
_ENDS = rf"(?![a-z0-9]|[.:]\d| ?{_UNIT})"
_WHOLE = rf"(?i){OPENS}(?:{_HOURS_MINUTES}{_ENDS}|{_HOURS_AND}{_ENDS}|{_HEADED}{_ENDS}|{_ESTIMATE})"
_BARE = rf"(?i){OPENS}(?<![a-z0-9]-){_AMOUNT}(?![a-z0-9点]|[.:：-]\d| ?[ap]\.?m\b| o'clock)"
_TIME_OR_DAY = rf"(?i){OPENS}(?:{ONE_DAY}|{CLOCK}){CLOSES}|{ONE_DAY}|[点點]{NUMBER}"
_HEDGE = re.compile(r"(?:about|around|roughly|approximately|at least|~|大约|大概|约) ?", re.IGNORECASE)


@dataclass(frozen=True)
class Duration:
    """`unit` is in seconds, or None for a bare number. Of an estimate such as "20-30 minutes", this is the longer."""

    amount: Fraction
    unit: int | None
    is_estimate: bool = False

    def seconds(self, unit: int = MINUTE) -> int:
        return round(self.amount * (self.unit or unit))


def parse_duration(text: str) -> Duration | None:
    text = text.strip().casefold()
    duration = _parse(text[hedge.end() :] if (hedge := _HEDGE.match(text)) else text) if len(text) < 80 else None
    return duration if duration and duration.seconds() <= LONGEST else None


def find_durations(text: str, bare: bool = True) -> list[Span]:
    spans = [found.span() for found in re.finditer(_WHOLE, text) if parse_duration(found[0])]
    keeps_apart = re.search("respectively|分别", text, re.IGNORECASE)
    parts: list[Span] = []
    for found in re.finditer(OPENS + _PART + r"|(?<=\d[hd])" + _PART, text, re.IGNORECASE):
        if parts and not keeps_apart and parse_duration(text[parts[-1][0] : found.end()]):
            parts[-1] = (parts[-1][0], found.end())
        elif not _touches(found.span(), spans) and not text[: found.start()].endswith("点"):
            parts.append(found.span())
    spans += parts
    if bare:
        taken = [
            *spans,
            *(found.span() for found in re.finditer(_TIME_OR_DAY, text) if not re.fullmatch(_AMOUNT, found[0].lower())),
        ]
        spans += [found.span() for found in re.finditer(_BARE, text) if not _touches(found.span(), taken)]
    return sorted(span for span in spans if parse_duration(text[slice(*span)]))


def parse_unit(text: str) -> int | None:
    return _UNITS.get(text.strip().casefold())


def find_units(text: str) -> list[Span]:
    """Units that stand alone, as in "all times are in hours"."""
    used = find_durations(text, bare=False)
    found = re.finditer(rf"(?i)(?:\b(?:in|are|units?:) |[(（以按]|单位[是为：:]? ?)({_ANY_UNIT})", text)
    return [each.span(1) for each in found if parse_unit(each[1]) and not _touches(each.span(1), used)]


def _touches(span: Span, others: list[Span]) -> bool:
    return any(span[0] < end and start < span[1] for start, end in others)


def _parse(text: str) -> Duration | None:
    if re.fullmatch(_AMOUNT, text):
        return Duration(_amount(text), None)
    if found := re.fullmatch(_HOURS_MINUTES, text):
        return Duration(Fraction(int(found[1]) * 60 + int(found[2] or found[3])), MINUTE)
    if (found := re.fullmatch(_HOURS_AND, text)) and 5 <= (minutes := whole_number(found[2]) or 0) < 60:
        return Duration(Fraction((whole_number(found[1]) or 1) * 60 + minutes), MINUTE)
    if found := re.fullmatch(_HEADED, text):
        return Duration(_amount(found[3]), _UNITS[found[1] or found[2]])
    if summed := _sum_of_parts(text):
        return summed
    if (found := re.fullmatch(_ESTIMATE, text)) and _amount(found[1]) < (longer := _part(found[2])).amount:
        return Duration(longer.amount, longer.unit, is_estimate=True)
    return None


def _sum_of_parts(text: str) -> Duration | None:
    """Each part has a smaller unit than the one before, and is less than one of that."""
    total, unit, position = Fraction(0), 0, 0
    while position < len(text):
        join = _JOIN.match(text, position) if unit else None
        start = join.end() if join else position
        found = _ONE_PART.match(text, start + (unit > 0 and text[start : start + 1] in ("零", "又")))
        if not found:
            return None
        part = _part(found[0])
        assert part.unit
        if unit and (part.unit >= unit or part.seconds() >= unit):
            return None
        total, unit, position = total + part.amount * part.unit, part.unit, found.end()
    return Duration(total / unit, unit) if unit else None


def _part(text: str) -> Duration:
    if text.endswith("刻钟"):
        return Duration(15 * _amount(text[0]), MINUTE)
    bit = re.search(rf"{_AND_A_BIT}|(?<=.)半", text)
    extra = Fraction(0) if not bit else Fraction(1, 4) if "quarter" in bit[0] else Fraction(1, 2)
    text = text.replace(bit[0], "") if bit else text
    unit = re.search(rf"(?<![a-z]){_ANY_UNIT}$|(?:{'|'.join(word for word in _UNITS if not word.isascii())})$", text)
    assert unit
    words = re.sub(rf"\b(?:of|{_STRESSES}|working|business)\b|个", "", text[: unit.start()]).strip(" -")
    if fraction := re.search("half|半|quarter", words):
        amount = Fraction(_FRACTIONS[fraction[0]]) * (3 if "three" in words else 1)
        amount = amount if words != "half a dozen" else Fraction(6)
    else:
        amount = Fraction(1) if words in ("", "a", "an") else _amount(words)
    return Duration(amount + extra, _UNITS[unit[0]])


def _amount(text: str) -> Fraction:
    if (whole := whole_number(text)) is not None:
        return Fraction(whole)
    text = re.sub("[½¼¾]", lambda sign: " " + _FRACTIONS[sign[0]], text.replace(",", "."))
    return sum(map(Fraction, text.split()), Fraction(0))
