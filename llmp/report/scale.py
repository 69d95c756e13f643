"""Where a time stands on a chart. Over several days, nights take no room and days off take little."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

from llmp.language.times.english import WEEKDAYS
from llmp.language.times.units import DAY, Span
from llmp.scheduling.timetable import Entry, Numbered, Timetable

_MOST_TASK_ROWS = 120


@dataclass(frozen=True)
class DayColumn:
    """`start` and `end` bound the hours that are drawn."""

    index: int
    start: int
    end: int
    is_off: bool


class Scale:
    """Without `days`, time runs evenly from the timetable's start to its end."""

    def __init__(self, timetable: Timetable, day_width: int = 4) -> None:
        """A working day is `day_width` times as wide as a day off."""
        self.calendar = timetable.calendar
        self.opens = min([timetable.opens, *(entry.start for entry in timetable.entries)])
        self.closes = max(timetable.closes, self.opens + 1)
        is_long = self.calendar.has_clock and self.closes - self.opens > DAY
        self.days = list(self._days(timetable)) if is_long else []
        self._spans: list[Span] = [(day.start, day.end) for day in self.days] or [(self.opens, self.closes)]
        self.edges = [0, *accumulate([1 if day.is_off else day_width for day in self.days] or [1])]

    def share(self, seconds: int) -> float:
        """From 0 at the chart's left edge to 1 at its right."""
        index = max(bisect_right(self._spans, seconds, key=lambda span: span[0]) - 1, 0)
        (start, end), left, right = self._spans[index], self.edges[index], self.edges[index + 1]
        return (left + (right - left) * min(max((seconds - start) / (end - start), 0), 1)) / self.edges[-1]

    def pieces(self, entry: Entry, least_gap: float) -> list[tuple[float, float]]:
        """Where its work is drawn. A pause too short to show, such as lunch in a plan of weeks, is left out."""
        pieces: list[tuple[float, float]] = []
        for start, end in entry.stretches:
            is_joined = pieces and self.share(start) - pieces[-1][1] < least_gap
            pieces.append((pieces.pop()[0] if is_joined else self.share(start), self.share(end)))
        return pieces

    def periods(self) -> Iterator[tuple[int, str]]:
        """The position among `days` at which each week begins, or each month of a long plan, with its name."""
        for position, day in enumerate(self.days):
            moment = self.calendar.datetime(day.start)
            if moment and len(self.days) > 70:
                if moment.day == 1 or not position:
                    yield position, f"{moment:%b %Y}" if moment.month == 1 or not position else f"{moment:%b}"
            elif not position or not (day.index % 7 if (n := self.calendar.weekday(day.index)) is None else n):
                yield position, self.calendar.day(day.index)

    def day_name(self, day: DayColumn) -> str:
        weekday = self.calendar.weekday(day.index)
        return str(day.index + 1) if weekday is None else WEEKDAYS[weekday][:3]

    def _days(self, timetable: Timetable) -> Iterator[DayColumn]:
        split, at = self.calendar.split, self.calendar.at
        worked = [(split(s), split(max(s, e - 1))) for entry in timetable.entries for s, e in entry.stretches]
        used = {day for (first, _), (last, _) in worked for day in range(first, last + 1)}
        opens, closes = 0, DAY
        if worked and all(first == last for (first, _), (last, _) in worked):
            opens, closes = min(start for (_, start), _ in worked), max(end for _, (_, end) in worked) + 1
        for index in range(split(self.opens)[0], split(self.closes - 1)[0] + 1):
            start, end = at(index, opens), max(at(index, closes), at(index, opens) + 1)
            is_closed = any(low <= start and end <= high for low, high in timetable.breaks)
            is_weekend = not timetable.breaks and self.calendar.weekday(index) in (5, 6)
            yield DayColumn(index, start, end, index not in used and (is_closed or is_weekend))


def task_rows(timetable: Timetable, scale: Scale) -> list[tuple[str, list[Numbered]]] | None:
    """Over days, bars are too short to hold their names, so each has a row, unless there are too many."""
    if not scale.days or len(timetable.entries) > _MOST_TASK_ROWS:
        return None
    return [(entry.name, [(number, entry)]) for number, entry in enumerate(timetable.entries, 1)]
