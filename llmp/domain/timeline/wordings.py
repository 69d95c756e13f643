"""A mention's words as periods, each with its zone."""

from dataclasses import dataclass, replace
from itertools import groupby

from llmp.domain.timeline.mentions import Mention
from llmp.domain.timeline.zones import Zones
from llmp.language.times.days import Date, NamedDay
from llmp.language.times.durations import parse_duration
from llmp.language.times.hours import TWO_DIGITS, Hours
from llmp.language.times.periods import Period, Stretch, group_periods, own_words, parse_period, parse_time
from llmp.language.times.zones import split_zone


@dataclass(frozen=True)
class Wording:
    """`zone` is empty for the task's own."""

    period: Period | Stretch
    zone: str

    @property
    def days(self) -> list[NamedDay]:
        return [day for each in self._parts for day in each.days]

    @property
    def first_days(self) -> list[NamedDay]:
        """Those on which it may begin."""
        if isinstance(self.period, Stretch):
            return self.period.start.days if self.period.start else []
        return self.period.days

    @property
    def hours(self) -> list[Hours]:
        return [hours for each in self._parts for hours in each.hours]

    @property
    def _parts(self) -> list[Period]:
        period = self.period
        return [each for each in (period.start, period.end) if each] if isinstance(period, Stretch) else [period]


def is_on_the_clock(mention: Mention, is_abstract: bool) -> bool:
    """A moment that could be either, such as "12", is a duration only where nothing else has a unit or a clock."""
    if mention.kind != "moment":
        return mention.kind in ("time", "period")
    words = mention.words[0]
    duration = parse_duration(words)
    is_length = duration and (duration.unit or (is_abstract and "/" not in words)) and words[0] != "0"
    return not is_length and parse_time(words) is not None


def wordings(mention: Mention, zones: Zones) -> list[Wording]:
    """A zone holds for what comes before it in a list, and the last one also for what follows."""
    named = [split_zone(own_words(words))[1] for words in mention.words]
    last = next(filter(None, reversed(named)), mention.zone)
    spoken = [last := name or last for name in reversed(named)][::-1]
    if mention.kind != "period":
        return [Wording(_as_written(parse_time(mention.words[0]) or Period()), zones.other(spoken[0]))]
    result = []
    for zone, run in groupby(zip(spoken, mention.words, strict=True), key=lambda pair: pair[0]):
        atoms = [atom for _, words in run for atom in parse_period(words) or ()]
        plain = [atom for atom in atoms if not isinstance(atom, Stretch)]
        periods = [*(group_periods(plain) if plain else ()), *(each for each in atoms if isinstance(each, Stretch))]
        result += [Wording(_as_written(period), zones.other(zone)) for period in periods]
    return result


def _as_written(period: Period | Stretch) -> Period | Stretch:
    """Beside a date such as 2027-03-03, "10:30" is on the 24-hour clock."""

    def settled(each: Period) -> Period:
        if not any(isinstance(day, Date) and day.words[:4].isdecimal() for day in each.days):
            return each
        is_plain = [hours.is_digital and hours.options[0][0] >= TWO_DIGITS for hours in each.hours]
        hours = [
            replace(h, options=h.options[:1]) if plain else h for h, plain in zip(each.hours, is_plain, strict=True)
        ]
        return replace(each, hours=hours)

    if isinstance(period, Period):
        return settled(period)
    return replace(period, start=period.start and settled(period.start), end=period.end and settled(period.end))
