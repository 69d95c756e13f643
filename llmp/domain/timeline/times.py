"""Settle from the whole task what each time's words leave open, and place it on the timeline."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from llmp.domain.timeline.anchor import Anchor
from llmp.domain.timeline.calendar import Calendar
from llmp.domain.timeline.dates import Dates
from llmp.domain.timeline.half_days import HalfDays
from llmp.domain.timeline.lengths import Lengths
from llmp.domain.timeline.mentions import Doubts, Mention
from llmp.domain.timeline.spells import MONTH, Spell, Times, monthly
from llmp.domain.timeline.windows import common, narrowed, total
from llmp.domain.timeline.wordings import Wording, is_on_the_clock, wordings
from llmp.domain.timeline.zones import Zones
from llmp.language.times.days import Date, Day, DayRange, NamedDay, Repeat
from llmp.language.times.durations import parse_duration
from llmp.language.times.hours import Hours
from llmp.language.times.periods import Period, Stretch
from llmp.language.times.saying import say_clock
from llmp.language.times.units import DAY, HOUR, WEEK, Span

# An hour that is at most so long before the start is on the same day, and one that is at least so long on the next.
_SAME_DAY, _NEXT_DAY = 8 * HOUR, 13 * HOUR
# A period with no end is taken to name so many days.
_OPEN_DAYS = 14


class Timeline:
    """`doubts` is complete once every mention has been converted.

    Without `has_zone`, days have 24 hours, as rules that work out times by themselves expect.
    """

    def __init__(self, mentions: Sequence[Mention], anchor: Anchor, has_zone: bool = True) -> None:
        self.doubts = doubts = Doubts()
        self.lengths = Lengths(mentions, doubts)
        self.zones = Zones(mentions, anchor.zone, doubts)
        is_abstract = not self.lengths.used_units and not any(each.kind in ("time", "period") for each in mentions)
        self._words = {each: wordings(each, self.zones) for each in mentions if is_on_the_clock(each, is_abstract)}
        self._times: dict[Mention, Times] = {}
        self._lead = 0
        # A stated start decides the first day, whatever the working week is.
        self._framing = sorted((m for m in self._words if m.role == "calendar"), key=lambda m: m.kind == "period")
        framing = [each for mention in self._framing for each in self._words[mention]]
        every = [each for words in self._words.values() for each in words]
        starts = [day for m in self._framing if m.kind != "period" for each in self._words[m] for day in each.days]
        stated = starts or [day for each in framing for day in each.first_days]
        roles = {each.role for each in mentions if each in self._words or each.role == "backward"}
        self.dates = Dates([day for each in every for day in each.days], stated, roles, anchor, doubts)
        # What is said in one zone settles am or pm only for that zone.
        self._half_days = {
            zone: HalfDays(_hours_in(zone, every), _hours_in(zone, framing), doubts) for zone in {w.zone for w in every}
        }
        zone = self.zones.home if self.dates.date and has_zone else None
        self.calendar = Calendar(bool(self._words), self.dates.first_day, zone)
        abroad = (s for each in self._framing for s in self.times(each).spells if (s.zone or s.lead) and s.day >= 0)
        if (first := min((s.on(s.day, self.calendar)[0] for s in abroad if not s.every), default=0)) < 0:
            self.dates.begin_earlier(-(first // DAY))
            self.calendar = replace(self.calendar, first_day=self.dates.first_day)
            self._times.clear()
        self._let_days_hold_their_nights()
        self.lengths.has_clock = self.calendar.has_clock
        self.lengths.working = self._working_time()
        if "backward" in roles and all(each.kind == "period" for each in self._framing):
            self._make_room_before_deadline(mentions)

    def has_clock(self, mention: Mention) -> bool:
        return mention in self._words

    def names_both_ends(self, mention: Mention) -> bool:
        """As "noon to midnight" does, and "after noon", "evening" and "Monday" do not."""
        words = self._words[mention]
        exact = (not (h.side or h.is_vague or h.options == ((0, DAY),)) for each in words for h in each.hours)
        return all(each.hours and isinstance(each.period, Period) for each in words) and all(exact)

    def times(self, mention: Mention) -> Times:
        if mention not in self._times:
            words = self._words[mention]
            spells = (self.zoned(s, each.zone) for each in words for s in self._spells(each, mention))
            has_hours = any(hours.options != ((0, DAY),) for each in words for hours in each.hours)
            names_days = any(each.days for each in words)
            self._times[mention] = Times(
                tuple(spells), "both" if has_hours == names_days else "hours" if has_hours else "days"
            )
        return self._times[mention]

    @cached_property
    def start(self) -> int:
        """The stated start, or else the first opening on or after the stated day."""
        points = [self.times(each).spells[0] for each in self._framing if each.kind != "period"]
        first = next((each.day for each in points if not each.every), 0)
        if exact := [each for each in points if each.start == each.end]:
            return max(exact[0].on(first if exact[0].every else exact[0].day, self.calendar)[0], 0)
        hours = [self.times(each) for each in self._framing if each.kind == "period"]
        last = max([first, *(spell.day for each in hours for spell in each.spells)]) + MONTH
        spans = [[(s, e) for day, s, e in each.spans(last, True, self.calendar) if day >= first] for each in hours]
        return max(next((start for start, _ in narrowed(spans)), 0) if hours else 0, self.calendar.at(first), 0)

    def moment(self, mention: Mention) -> Span:
        """A time as a start, and as a deadline. A time of day alone lies on the day of the start, or on the next."""
        words = mention.words[0]
        if not self.has_clock(mention):
            if (duration := parse_duration(words)) and duration.is_working and self.calendar.has_clock:
                self.doubts.ask(f'Which day is "{words}" after the start?')
            return (self.start + self.lengths.seconds(mention),) * 2
        spell = self.times(mention).spells[0]
        if not spell.every:
            if spell.start == spell.end and spell.is_skipped(self.calendar):
                self.doubts.ask(f'Which time is "{words}"? The clocks go forward then, and leave it out.')
            return spell.on(spell.day, self.calendar)
        day = self.calendar.split(self.start)[0] + self._lead
        time, later = (spell.on(day + days, self.calendar)[0] for days in (0, 1))
        return later if self.start - time >= _NEXT_DAY else time, later if time <= self.start else time

    def question_day(self, mention: Mention) -> None:
        """Say or ask on which day a time of day was put, where that is not the day of the start."""
        spell = self.times(mention).spells[0]
        early = self.start - spell.on(self.calendar.split(self.start)[0], self.calendar)[0]
        if not spell.every or mention.role == "calendar" or early < 0:
            return
        if mention.role == "deadline" or early >= _NEXT_DAY:
            self.doubts.guess(mention.words[0], f"{say_clock(spell.start % DAY)} on the day after the start")
        elif early > _SAME_DAY:
            self.doubts.ask(f'Is "{mention.words[0]}" on the day of the start, or on the next day?')

    def zoned(self, spell: Spell, zone: str) -> Spell:
        if not zone or self.calendar.zone:
            return replace(spell, zone=zone)
        return replace(spell, lead=self.zones.lead(zone, has_date=bool(self.dates.date)))

    def _let_days_hold_their_nights(self) -> None:
        """With "Mon-Fri" and "10pm-6am" in two statements, Friday's shift still ends on Saturday."""
        stated = {each: self.times(each) for each in self._framing if each.kind == "period"}
        ends = [spell.end or 0 for times in stated.values() if times.names == "hours" for spell in times.spells]
        if (dawn := max(ends, default=0) - DAY) > 0:
            for mention, times in stated.items():
                spells = tuple(replace(each, start=dawn, end=each.end and DAY + dawn) for each in times.spells)
                self._times[mention] = replace(times, spells=spells) if times.names == "days" else times

    def _make_room_before_deadline(self, mentions: Sequence[Mention]) -> None:
        """With no date and no start, the deadline is so far off that all the work fits before it in turn."""
        first, (day, week) = self.calendar.first_day, self.lengths.working or (DAY, WEEK)
        dues = [self.times(each).spells[0] for each in self._words if each.role == "deadline"]
        if not dues or (first and first.family != "weekday"):
            return
        lengths = (each for each in mentions if each.kind == "duration")
        work = sum(self.lengths.seconds(each, index) for each in lengths for index in range(len(each.words)))
        due = min(dues, key=lambda each: (each.day, each.start))
        hours = [[span[1:] for span in self.times(each).spans(due.day, True, self.calendar)] for each in self._framing]
        lacking = max(work - total(common(narrowed(hours), [(self.start, due.on(due.day, self.calendar)[1])])), 0)
        if first and not due.every:
            self.dates.weeks_ahead = -(-lacking // week)
            self._times = {each: times for each, times in self._times.items() if each in self._framing}
        else:
            self._lead = -(-lacking // day)

    def _spells(self, wording: Wording, mention: Mention) -> Iterator[Spell]:
        half_days, period = self._half_days[wording.zone], wording.period
        if isinstance(period, Stretch):
            yield from self._stretch(period, half_days, mention.role)
        elif mention.kind != "period":
            day, span = period.days[0] if period.days else None, self._clock(period, half_days, mention.role)
            if isinstance(day, Repeat):
                self.doubts.ask(f'Which one day is "{mention.words[0]}"?')
            index = self.dates.index(day, is_one_time=True) if isinstance(day, Day | Date) else 0
            yield Spell(index, *span, every=int(day is None))
        else:
            spans = [half_days.span(hours, mention.role) for hours in period.hours] or [(0, DAY)]
            days = [each for day in period.days for each in self._days(day)] if period.days else [Spell(0, every=1)]
            yield from (replace(day, start=start, end=end) for day in days for start, end in spans)

    def _clock(self, time: Period, half_days: HalfDays, role: str) -> Span:
        if not time.hours:
            return 0, DAY
        hours = time.hours[0]
        span = half_days.span(hours, role)
        if span[0] == DAY and (hours.opens_day if time.days else role == "calendar"):
            span = (0, 0)
        if time.days and hours.options[0][0] == DAY and not hours.is_24_hour:
            self.doubts.guess(hours.words, f"the {'end' if span[0] else 'start'} of that day")
        return span

    def _days(self, day: NamedDay) -> Iterator[Spell]:
        if isinstance(day, DayRange):
            yield from map(Spell, self._range(*self.dates.between(day.first, day.last)))
        elif not isinstance(day, Repeat):
            yield Spell(self.dates.index(day), is_bare=isinstance(day, Day) and day.is_bare)
        elif not day.nth:
            index = self.dates.index(Day("weekday", day.weekday))
            if day.weeks > 1:
                self.doubts.note(f"What comes every other week starts on {self.calendar.day(index)}.")
            yield Spell(index, every=7 * day.weeks)
        elif self.dates.date:
            yield Spell(max(monthly(self.dates.date, day.weekday, day.nth, 35)[:1]), nth=day.nth)
        else:
            self.doubts.ask("On which date does it start? Days of the month depend on that.")

    def _range(self, first: int, last: int) -> range:
        if last < first:
            self.doubts.ask(
                f"Is {self.calendar.day(first)} to {self.calendar.day(last)} right? It ends before it starts."
            )
        return range(max(first, min(last, -2)), last + 1)

    def _stretch(self, stretch: Stretch, half_days: HalfDays, role: str) -> Iterator[Spell]:
        """A spell for each day of it."""
        ends = [each for each in (stretch.start, stretch.end) if each]
        days = [day for each in ends for day in each.days if isinstance(day, Day | Date)]
        clocks = [self._clock(each, half_days, role) for each in ends]
        first, last = self.dates.between(*days) if days[1:] else (self.dates.index(days[0], is_one_time=True),) * 2
        start, end = clocks[0][stretch.leaves_day_out], clocks[-1][not stretch.leaves_day_out]
        if stretch.start is None:
            first, start = min(-1, last - 1), 0
            if not stretch.leaves_day_out and not ends[0].hours:
                self.doubts.guess(stretch.words, "taking in that day")
        elif stretch.end is None:
            last, end = max(first, 0) + _OPEN_DAYS, DAY
        if (first, start) > (last, end):
            self.doubts.ask(f'Is "{stretch.words}" right? It ends before it starts.')
        for day in self._range(first, last):
            span = (start if day == first else 0), (end if day == last else DAY)
            if span[0] < span[1]:
                yield Spell(day, span[0], None if day == last and stretch.end is None else span[1])

    def _working_time(self) -> tuple[int, int] | None:
        """The usual day's working hours, and a week's."""
        hours = [self.times(each) for each in self._framing if each.kind == "period"]
        plain = [Times(tuple(replace(s, zone="", nth=0) for s in each.spells), each.names) for each in hours]
        first = min((spell.day for each in plain for spell in each.spells), default=0)
        first = max(first, 0) + 7 * all(each.cycles(True) for each in plain)
        windows = narrowed([[(s, e) for _, s, e in each.spans(first + 7, True, Calendar())] for each in plain])
        days = [sum(e - s for s, e in common(windows, [(d * DAY, (d + 1) * DAY)])) for d in range(first, first + 7)]
        if not hours or not 0 < sum(days) < WEEK:
            return None
        counts = Counter(filter(None, days))
        return max(counts, key=lambda length: (counts[length], length)), sum(days)


def _hours_in(zone: str, words: Sequence[Wording]) -> list[Hours]:
    return [hours for each in words if each.zone == zone for hours in each.hours]
