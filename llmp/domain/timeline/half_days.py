"""Am or pm, in the light of the whole task."""

from collections.abc import Sequence
from dataclasses import replace

from llmp.domain.timeline.mentions import Doubts
from llmp.language.times.hours import TWO_DIGITS, Hours
from llmp.language.times.saying import say_clock
from llmp.language.times.units import DAY, HOUR, Span

_EARLY = 7 * HOUR


class HalfDays:
    """`anchors` are those of the hours that say when the schedule runs."""

    def __init__(self, hours: Sequence[Hours], anchors: Sequence[Hours], doubts: Doubts) -> None:
        self._doubts = doubts
        self._is_24_hour = any(each.is_24_hour for each in hours)
        self._certain = _settled(hours)
        self._anchors = [each for each in anchors if each.options != ((0, DAY),)]
        self._frame = self._settle_frame()

    def span(self, hours: Hours, role: str) -> Span:
        if self._is_24_hour and hours.is_digital and hours.options[0][0] >= TWO_DIGITS:
            hours = replace(hours, options=hours.options[:1])
        start, end = self._choose_anchor(hours) if role == "calendar" else self._choose(hours, role)
        if end > DAY and end - start >= 20 * HOUR:
            self._doubts.ask(f'Is "{hours.words}" right? It ends before it starts.')
        as_written = self._is_24_hour and hours.is_digital and (start, end) == hours.options[0]
        if hours.is_vague or (len(hours.options) > 1 and not as_written):
            self._doubts.guess(hours.words, _say(hours, (start, end)))
        if hours.side == "after" and start >= DAY:
            self._doubts.guess(hours.words, "until 06:00")
            return start, DAY + 6 * HOUR
        return (0 if hours.side == "before" else start), (DAY if hours.side == "after" else end)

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
        self._doubts.ask(f'Does "{hours.words}" mean {" or ".join(_say(hours, option) for option in hours.options)}?')
        return hours.options[0]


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
