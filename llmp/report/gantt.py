"""A timetable as Gantt charts."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from xml.etree.ElementTree import Element

from llmp.language.times.units import DAY, HOUR, MINUTE
from llmp.report.markup import Content, tag
from llmp.report.scale import Scale, task_rows
from llmp.scheduling.timetable import Entry, Numbered, Timetable

COLOURS = 6

_MOST_TICKS = 7
_MOST_DAYS_NAMED = 35
_TICK_SECONDS = (
    *(1, 5, 15, 30),
    *(count * MINUTE for count in (1, 2, 5, 10, 15, 30)),
    *(count * HOUR for count in (1, 2, 3, 6, 12)),
    *(count * DAY for count in (1, 2, 7, 14, 28)),
)


def gantt_charts(timetable: Timetable, numbers: Sequence[int]) -> Iterator[Element]:
    """`numbers` are those of the steps that the entries stand for. A plan of days has its tasks, then its people."""
    scale = Scale(timetable)
    lanes, tasks = list(timetable.lanes()), task_rows(timetable, scale)
    chart = _Chart(timetable, scale, numbers, by_resource=bool(tasks))
    yield chart.drawn(tasks or lanes, is_numbered=bool(tasks))
    yield tag("p.legend", chart.legend())
    if tasks and any(entry.resources for entry in timetable.entries):
        yield tag("h3", "Who does what")
        yield chart.drawn([lane for lane in lanes if lane[1][0][1].resources])


class _Chart:
    """Entries of one job share a colour or, where each task has a row, those of one person."""

    def __init__(self, timetable: Timetable, scale: Scale, numbers: Sequence[int], by_resource: bool) -> None:
        self._timetable, self._scale, self._numbers, self._by_resource = timetable, scale, numbers, by_resource
        groups = dict.fromkeys(map(self._group, timetable.entries))
        self._colours: Mapping[str, int] = {name: index % COLOURS for index, name in enumerate(groups)}
        shares = ((scale.share(start), scale.share(end)) for start, end in timetable.breaks)
        # In a long plan, lunch breaks would be a blur.
        self._breaks = [(left, right) for left, right in shares if right - left > 0.003]
        self._marks_path = len({entry.is_critical for entry in timetable.entries}) > 1

    def drawn(self, rows: Iterable[tuple[str, list[Numbered]]], is_numbered: bool = False) -> Element:
        axis, lines = self._day_axis() if self._scale.days else self._clock_axis()
        shades = [tag("i.break", style=_between(*each)) for each in self._breaks]
        names, lanes = [], []
        for name, entries in rows:
            number = tag("b", f"{self._numbers[entries[0][0] - 1]} ") if is_numbered else None
            names.append(tag("div.name", number, name, title=name))
            lanes.append(tag("div.lane", [self._bar(self._numbers[n - 1], e, is_numbered) for n, e in entries]))
        chart = tag(
            "div.gantt.days" if self._scale.days else "div.gantt",
            tag("div.names", tag("div.axis"), names),
            tag("div.lanes", axis, tag("div.backdrop", shades, lines), lanes),
            role="img",
            aria_label="A Gantt chart. The table of steps says the same.",
        )
        return tag("div.wide", chart, tabindex=0)

    def legend(self) -> Iterator[Element]:
        if self._marks_path:
            yield tag("span", tag("i.key.critical"), "critical path")
        if self._breaks or any(day.is_off for day in self._scale.days):
            yield tag("span", tag("i.key.break"), "breaks and days off")
        if self._scale.days and (day := self._scale.days[0]).end - day.start < DAY - HOUR:
            opens, closes = (self._scale.calendar.say(time, with_day=False) for time in (day.start, day.end))
            yield tag("span", f"each day is drawn from {opens} to {closes}")

    def _group(self, entry: Entry) -> str:
        return ", ".join(entry.resources) if self._by_resource else entry.name

    def _bar(self, number: int, entry: Entry, has_own_row: bool) -> Iterator[Element]:
        style = f".c{self._colours[self._group(entry)]}" + ".critical" * (entry.is_critical and self._marks_path)
        title = f"{number}. {self._timetable.when(entry)} {entry.title}"
        pieces = self._scale.pieces(entry, least_gap=0.009)
        left, right = pieces[0][0], pieces[-1][1]
        if pieces[1:]:
            yield tag("i.pause", style=_between(left, right))
        widest = max(pieces, key=lambda piece: piece[1] - piece[0])
        for piece in pieces:
            label: Content = None if has_own_row or piece is not widest else [tag("b", str(number)), f" {entry.name}"]
            yield tag(f"div.bar{style}", label, style=_between(*piece), title=title, data_step=number)
        if has_own_row:
            side = f"left:{right:.3%}" if right < 0.8 or left < 0.2 else f"right:{1 - left:.3%}"
            yield tag("span.who", ", ".join(entry.resources), style=side)

    def _clock_axis(self) -> tuple[Element, list[Element]]:
        scale, span = self._scale, self._scale.closes - self._scale.opens
        step = next((each for each in _TICK_SECONDS if span < each * _MOST_TICKS), span // (5 * DAY) * DAY)
        labels, lines, days = [], [], set()
        for time in range(-(-scale.opens // step) * step, scale.closes + 1, step):
            day, left = scale.calendar.split(time)[0], f"left:{scale.share(time):.3%}"
            labels.append(tag("span.tick", scale.calendar.say(time, with_day=day not in days), style=left))
            lines.append(tag("i", style=left))
            days.add(day)
        return tag("div.axis", labels), lines

    def _day_axis(self) -> tuple[Element, list[Element]]:
        scale = self._scale
        edges = [edge / scale.edges[-1] for edge in scale.edges]
        periods = dict(scale.periods())
        ends = dict(pairwise([*periods, len(scale.days)]))
        labels = [tag("span.week", name, style=_between(edges[at], edges[ends[at]])) for at, name in periods.items()]
        lines = [tag("i.week", style=f"left:{edges[at]:.3%}") for at in periods]
        for at, day in enumerate(scale.days):
            place = _between(edges[at], edges[at + 1])
            if day.is_off and not self._timetable.breaks:
                lines.append(tag("i.break", style=place))
            if len(scale.days) <= _MOST_DAYS_NAMED:
                moment = scale.calendar.datetime(day.start)
                name = scale.day_name(day)[: 3 if len(scale.days) < 12 else 2] + (f" {moment.day}" if moment else "")
                labels.append(tag("span.day", "" if day.is_off else name, style=place))
                lines.append(tag("i", style=f"left:{edges[at]:.3%}"))
        return tag("div.axis", labels), lines


def _between(left: float, right: float) -> str:
    return f"left:{left:.3%};width:{right - left:.3%}"
