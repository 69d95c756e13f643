"""Settle from the whole task what a time's words leave open: am or pm, a bare number's unit, which day is first."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from llmp.domain.timeline.calendar import Calendar
from llmp.language.times.days import Day
from llmp.language.times.durations import Duration, parse_duration, parse_unit
from llmp.language.times.periods import Hours, Period, group_periods, parse_period, parse_time
from llmp.language.times.saying import say_clock, say_duration
from llmp.language.times.units import DAY, HOUR, LONGEST, MINUTE, WEEK, Span

_UNIT_NAMES = {1: "seconds", MINUTE: "minutes", HOUR: "hours", DAY: "days", WEEK: "weeks"}
_MAX_SHOWN = 12
_EARLY = 7 * HOUR
# How many times shorter or longer than all the others a duration may be, and still be taken without a question.
_PLAUSIBLE = 3


@dataclass(frozen=True)
class Mention:
    """The words in one slot. A `calendar` mention says when the schedule runs; a `deadline` lies after its start."""

    kind: str
    words: tuple[str, ...]
    role: str
    position: int


Stretch = tuple[int | str, int, int]
"""A day's index, "any" or "elapsed", then a start and an end in seconds."""


class TimeContext:
    """`assumptions` and `questions` are complete once every mention has been converted."""

    def __init__(self, mentions: Sequence[Mention]) -> None:
        self.questions: list[str] = []
        self._guesses: dict[str, None] = {}
        self._notes: dict[str, None] = {}
        self._lengths: list[Duration] = []
        self._unit_before: dict[tuple[Mention, int], int | None] = {}
        unit = None
        for mention in (each for each in mentions if each.kind == "duration"):
            for index, duration in enumerate(filter(None, map(parse_duration, mention.words))):
                self._lengths.append(duration)
                unit = self._unit_before[mention, index] = duration.unit or unit
        self._length_units = {each.unit for each in self._lengths if each.unit}
        self._known = sorted(each.seconds() for each in self._lengths if each.unit and each.seconds())
        self._units = {parse_unit(each.words[0]) or MINUTE for each in mentions if each.kind == "unit"}
        self._is_abstract = not self._length_units and not any(each.kind in ("time", "period") for each in mentions)
        self._periods = {each: self._parse(each) for each in mentions if self._is_on_the_clock(each)}
        self._hours = [hours for periods in self._periods.values() for each in periods for hours in each.hours]
        self._is_24_hour = any(hours.is_24_hour for hours in self._hours)
        self._certain = _settled(self._hours)
        # A stated start decides the first day, whatever the working week is.
        framing = sorted((each for each in self._periods if each.role == "calendar"), key=lambda e: e.kind == "period")
        anchors = [period for mention in framing for period in self._periods[mention]]
        self._anchors = [hours for each in anchors for hours in each.hours if hours.options != ((0, DAY),)]
        self._frame = self._settle_frame()
        self.calendar = Calendar(bool(self._periods), self._first_day(anchors))

    @property
    def assumptions(self) -> list[str]:
        guesses = list(self._guesses)
        more = f", and {len(guesses) - _MAX_SHOWN} more" if len(guesses) > _MAX_SHOWN else ""
        return [*([f"Read {', '.join(guesses[:_MAX_SHOWN])}{more}."] if guesses else []), *self._notes]

    def seconds(self, mention: Mention, index: int = 0) -> int:
        words = mention.words[index]
        duration = parse_duration(words)
        assert duration, "a statement holds only values that parse"
        unit = duration.unit or self._unit_of(words, duration, self._unit_before.get((mention, index)))
        if duration.is_estimate:
            self._guesses[f'"{words}" as {say_duration(duration.seconds())}'] = None
        if unit >= DAY and (self.calendar.has_clock or self._length_units - {unit}):
            self._notes["A day counts as 24 hours, and a week as 7 days."] = None
        if duration.seconds(unit) > LONGEST:
            self._ask(f'Is "{words}" right? The limit is {LONGEST // DAY:,} days.')
        return min(duration.seconds(unit), LONGEST)

    def stretches(self, mention: Mention) -> Iterator[Stretch]:
        if mention not in self._periods:
            seconds = self.seconds(mention)
            yield "elapsed", seconds, seconds
            return
        for period in self._periods[mention]:
            spans = [self._span(hours, mention.role) for hours in period.hours] or [(0, DAY)]
            days: list[int | str] = [self._index(day) for day in period.days]
            yield from ((day, start, end) for day in days or ["any"] for start, end in spans)

    def _is_on_the_clock(self, mention: Mention) -> bool:
        """A moment that could be either, such as "12", is a duration only where nothing else has a unit or a clock."""
        if mention.kind != "moment":
            return mention.kind in ("time", "period")
        duration = parse_duration(mention.words[0])
        is_length = duration and (self._is_abstract or duration.unit) and mention.words[0][0] != "0"
        return not is_length and parse_time(mention.words[0]) is not None

    def _parse(self, mention: Mention) -> list[Period]:
        if mention.kind == "period":
            return group_periods([atom for words in mention.words for atom in parse_period(words) or ()])
        return [parse_time(mention.words[0]) or Period()]

    def _unit_of(self, words: str, duration: Duration, last_unit: int | None) -> int:
        """The stated unit, the last one used if that is plausible, or the one that best fits the other durations."""
        if len(self._units) == 1:
            return min(self._units)
        units = self._units or self._length_units or {MINUTE}
        units = units | {MINUTE} if HOUR in units and not self._units else units

        def distance(unit: int) -> float:
            seconds = max(duration.seconds(unit), 1)
            return max(1, self._known[0] / seconds, seconds / self._known[-1]) if self._known else 1

        best, *rest = sorted(units, key=distance)
        is_plausible = last_unit in units and distance(last_unit or best) <= _PLAUSIBLE
        best = last_unit if is_plausible and last_unit else best
        if rest and duration.amount and not is_plausible and distance(rest[0]) < _PLAUSIBLE * distance(best):
            self._ask(f'Is "{words}" in {_UNIT_NAMES[best]} or in {_UNIT_NAMES[rest[0]]}?')
        elif rest:
            self._guesses[f'"{words}" as {say_duration(duration.seconds(best))}'] = None
        else:
            self._notes[f"Durations without a unit are in {_UNIT_NAMES[best]}."] = None
        return best

    def _settle_frame(self) -> tuple[int, int | None] | None:
        """The earliest start and the latest end of the schedule's day. A mere starting time gives no end."""
        spans = [(hours, self._choose_anchor(hours)) for hours in self._anchors]
        if not spans:
            return None
        starts = [0 if hours.side == "before" else span[0] for hours, span in spans]
        ends = [span[1] for hours, span in spans if hours.side == "before" or span[0] < span[1]]
        return min((start for start in starts if start), default=_EARLY), max(ends, default=None)

    def _choose_anchor(self, hours: Hours) -> Span:
        if len(hours.options) == 1 or (self._is_24_hour and hours.is_digital):
            return hours.options[0]
        settled = _settled(self._anchors)
        fitting = [option for option in hours.options if any(_meets(option, each) for each in settled)]
        if len(fitting) != 1:
            # A start comes before what the task says of later times.
            latest = max((end for _, end in self._certain), default=0)
            fitting = [option for option in hours.options if 5 * HOUR <= option[0] == option[1] < latest]
        return fitting[0] if len(fitting) == 1 else self._by_daytime(hours)

    def _span(self, hours: Hours, role: str) -> Span:
        start, end = self._choose_anchor(hours) if role == "calendar" else self._choose(hours, role)
        if end > DAY and end - start >= 20 * HOUR:
            self._ask(f'Is "{hours.words}" right? It ends before it starts.')
        as_written = self._is_24_hour and hours.is_digital and (start, end) == hours.options[0]
        if hours.is_vague or (len(hours.options) > 1 and not as_written):
            self._guesses[f'"{hours.words}" as {_say(hours, (start, end))}'] = None
        return (0 if hours.side == "before" else start), (max(DAY, end) if hours.side == "after" else end)

    def _choose(self, hours: Hours, role: str) -> Span:
        options = hours.options
        if len(options) == 1:
            return options[0]
        as_written = self._is_24_hour and hours.is_digital
        if self._frame is None:
            hull = (min(self._certain)[0], max(end for _, end in self._certain)) if self._certain else (0, 0)
            fitting = [option for option in options if _meets(option, hull)]
            return fitting[0] if len(fitting) == 1 else options[0] if as_written else self._by_daytime(hours)
        opening, closing = self._frame
        if closing is not None:
            fitting = [option for option in options if opening <= option[0] and option[1] <= closing]
            if len(fitting) == 2:
                return options[0] if as_written else self._undecided(hours)
            return min(fitting or options, key=lambda option: max(opening - option[1], option[0] - closing))
        if as_written and hours.options[0][0] >= 6 * HOUR:
            return options[0]
        is_start = options[0][0] == options[0][1] and role != "deadline" and hours.side != "before"
        same_day = [option for option in options if option[1] <= DAY or opening >= 18 * HOUR] or list(options)
        later = [option for option in same_day if option[1] > opening - (HOUR + 1 if is_start else 0)]
        return min(later or same_day)

    def _by_daytime(self, hours: Hours) -> Span:
        """With nothing else to go by, people mean the working day. Six and seven o'clock could be either."""
        fitting = [
            (start, end)
            for start, end in hours.options
            if (8 * HOUR <= start < 18 * HOUR) or (start < 8 * HOUR and 12 * HOUR <= end <= 18 * HOUR)
        ]
        return fitting[0] if len(fitting) == 1 else self._undecided(hours)

    def _undecided(self, hours: Hours) -> Span:
        self._ask(f'Does "{hours.words}" mean {" or ".join(_say(hours, option) for option in hours.options)}?')
        return hours.options[0]

    def _first_day(self, anchors: Sequence[Period]) -> Day | None:
        days = [day for periods in self._periods.values() for each in periods for day in each.days]
        if not days:
            return None
        if other := next((day for day in days if day.family != days[0].family), None):
            self._ask(f'How do "{days[0]}" and "{other}" relate? Please name all days in the same way.')
        stated = [day for each in anchors for day in each.days]
        if days[0].family == "weekday" and stated:
            return stated[0]
        # Work that starts at 9 and is due tomorrow starts today.
        starts_at_once = not stated and any(mention.role == "deadline" for mention in self._periods)
        if days[0].family == "numbered" or (days[0].family == "relative" and starts_at_once):
            return Day(days[0].family, 0)
        return min(stated or days)

    def _index(self, day: Day) -> int:
        first = self.calendar.first_day
        assert first
        if day.family != first.family:
            return 0
        offset = day.number - first.number
        return (
            offset % 7 if day.family == "weekday" and (offset < 0 or day.number < 7) else max(-3650, min(offset, 3650))
        )

    def _ask(self, question: str) -> None:
        if question not in self.questions:
            self.questions.append(question)


def _settled(hours: Sequence[Hours]) -> list[Span]:
    """The times that say something about the rest. "Morning" is no reason to read "1-2" as the small hours."""
    spans = [(each.options[0], each.is_vague) for each in hours if len(each.options) == 1]
    return [(max(span[0], _EARLY) if is_vague else span[0], span[1]) for span, is_vague in spans if span != (0, DAY)]


def _meets(option: Span, other: Span) -> bool:
    if option[0] == option[1]:
        return other[0] <= option[0] <= other[1]
    return option[0] < other[1] and other[0] < option[1]


def _say(hours: Hours, span: Span) -> str:
    start, end = (say_clock(time if time == DAY else time % DAY) for time in span)
    return f"{hours.side} {start}".strip() if span[0] == span[1] else f"{start}-{end}"
