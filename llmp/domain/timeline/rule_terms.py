"""The timeline as the rules see it. docs/scheduling.md lists these facts."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from llmp.domain.symbols import Constant
from llmp.domain.timeline.anchor import Anchor
from llmp.domain.timeline.mentions import Mention
from llmp.domain.timeline.spells import Spell, Times
from llmp.domain.timeline.times import Timeline
from llmp.domain.values import Term
from llmp.language.times.durations import parse_duration
from llmp.language.times.units import DAY, HOUR

Fact = tuple[str, tuple[Term, ...]]

_RESOLVED = (
    r"\b(during|weekly|occurs|time_from|time_by|noon|calendar_day|schedule_start|only_in_period|never_in_period)\("
)


class TimeTerms:
    """Turns mentions into terms, and then says what those terms come to. `periods` holds each list's meaning."""

    def __init__(self, mentions: Sequence[Mention], anchor: Anchor, rules: str) -> None:
        self._wanted = set(re.findall(_RESOLVED, rules))
        self.mentions = mentions
        self.timeline = Timeline(mentions, anchor, has_zone=bool(self._wanted))
        self.periods: dict[int, tuple[Mention, Times]] = {}
        self.last_day = 0
        """The last day that the task names."""
        self._points: dict[Term, Mention] = {}
        self._extra: list[Fact] = []

    def terms(self, mention: Mention) -> tuple[Term, ...]:
        """A duration is its seconds. A time or a period is `(Day,Start,End)`, and the day may be `any` or `elapsed`."""
        timeline, calendar = self.timeline, self.timeline.calendar
        if mention.kind == "unit":
            return mention.words
        if mention.kind == "time-zone":
            return (timeline.zones.named(mention.words[0]),)
        if mention.kind == "duration":
            return self._lengths(mention)
        if timeline.has_clock(mention):
            spells = timeline.times(mention).spells
            terms: tuple[Any, ...] = tuple(map(self._triple, spells))
            self.last_day = max(
                [self.last_day, *(spell.day for spell in spells), *(day for day, *_ in terms if day != "any")]
            )
        else:
            seconds = timeline.lengths.seconds(mention)
            terms = ((Constant("elapsed"), seconds, seconds),)
            self.last_day = max(self.last_day, calendar.split(timeline.moment(mention)[1])[0])
        if mention.kind != "period":
            self._points.setdefault(terms[0], mention)
            if "time_by" in self._wanted and mention.role == "deadline":
                self.last_day = max(self.last_day, calendar.split(timeline.moment(mention)[1] - 1)[0])
            if timeline.has_clock(mention) and "time_from" in self._wanted:
                timeline.question_day(mention)
        return terms

    def facts(self, zones: dict[str, str]) -> Iterator[Fact]:
        """Once every mention has its terms. `zones` has the zone of each object that is said to be in one."""
        timeline, calendar, last = self.timeline, self.timeline.calendar, self.last_day
        yield from self._extra
        yield "schedule_start", (timeline.start,)
        if calendar.has_clock:
            yield "clock", (Constant(calendar.first_day.family if calendar.first_day else "undated"),)
        if not timeline.dates.knows_start:
            yield "first_day_unknown", ()
        for term, mention in self._points.items():
            since, until = timeline.moment(mention)
            yield from (("time_from", (term, since)), ("time_by", (term, until)))
            if "occurs" in self._wanted and timeline.has_clock(mention):
                yield from (
                    ("occurs", (term, *each)) for each in timeline.times(mention).spans(last + 1, False, calendar)
                )
        for number, (mention, times) in self.periods.items():
            if timeline.names_both_ends(mention):
                yield "names_both_ends", (number,)
            if times.cycles(weekly=True):
                yield "recurs" if times.cycles(weekly=False) else "by_weekday", (number,)
            if any(spell.zone or spell.lead for spell in times.spells):
                yield "in_other_zone", (number,)
            for name in sorted(self._wanted & {"during", "weekly"}):
                yield from ((name, (number, *each)) for each in times.spans(last + 1, name == "weekly", calendar))
        for day in range(last + 1 if "calendar_day" in self._wanted else 0):
            weekday = calendar.weekday(day)
            yield (
                "calendar_day",
                (day, Constant("none") if weekday is None else weekday, *map(calendar.at, (day, day + 1))),
            )
        abroad = [(who, zone) for who, zone in zones.items() if timeline.zones.other(zone)]
        for who, zone in [(Constant("here"), ""), *abroad] if "noon" in self._wanted else ():
            noon = timeline.zoned(Spell(0, 12 * HOUR), zone)
            yield from (("noon", (who, day, noon.on(day, calendar)[0])) for day in range(-1, last + 2))

    def _lengths(self, mention: Mention) -> tuple[int, ...]:
        lengths = tuple(self.timeline.lengths.seconds(mention, index) for index in range(len(mention.words)))
        if (duration := parse_duration(mention.words[0])) and duration.is_working:
            self._extra.append(("in_working_time", (mention.position,)))
        if mention.role == "calendar":
            first = self.timeline.calendar.split(self.timeline.start)[0]
            self.last_day = max(self.last_day, first + (lengths[0] - 1) // DAY)
        return lengths

    def _triple(self, spell: Spell) -> Term:
        """Its first time, on the task's own clock."""
        day, start, end = spell.day, spell.start, spell.end or (DAY if spell.end is None else 0)
        if spell.zone or spell.lead:
            day, clock = self.timeline.calendar.split(spell.on(day, self.timeline.calendar)[0])
            start, end = clock, clock + end - start
        return Constant("any") if spell.every == 1 else day, start, end
