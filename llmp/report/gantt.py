"""A timetable as a Gantt chart."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element

from llmp.language.times.units import DAY, HOUR, MINUTE
from llmp.report.markup import tag
from llmp.scheduling.timetable import Timetable

_COLOURS = 6
_MOST_TICKS = 7
_TICK_SECONDS = (
    *(1, 5, 15, 30),
    *(count * MINUTE for count in (1, 2, 5, 10, 15, 30)),
    *(count * HOUR for count in (1, 2, 3, 6, 12)),
    *(count * DAY for count in (1, 2, 7, 14, 28)),
)


def gantt_chart(timetable: Timetable, numbers: Sequence[int]) -> Element:
    """`numbers` are those of the steps that the entries stand for. Entries of one job share a colour."""
    opens = min(timetable.opens, *(entry.start for entry in timetable.entries))
    span = max(timetable.closes - opens, 1)
    colours = {name: index % _COLOURS for index, name in enumerate(dict.fromkeys(e.name for e in timetable.entries))}

    def share(seconds: int) -> str:
        return f"{100 * seconds / span:.3f}%"

    step = next((each for each in _TICK_SECONDS if span < each * _MOST_TICKS), span // (5 * DAY) * DAY)
    ticks = range(-(-opens // step) * step, opens + span + 1, step)
    labels = [tag("span", timetable.calendar.say(time), style=f"left:{share(time - opens)}") for time in ticks]
    chart = tag("div.gantt", tag("div"), tag("div.axis", labels))
    for name, entries in timetable.lanes():
        lane = tag("div.lane", [tag("i", style=f"left:{share(time - opens)}") for time in ticks])
        for position, entry in entries:
            number = numbers[position - 1]
            lane.append(
                tag(
                    f"div.bar.c{colours[entry.name]}",
                    tag("b", str(number)),
                    f" {entry.name}",
                    style=f"left:{share(entry.start - opens)};width:{share(entry.end - entry.start)}",
                    title=f"{number}. {timetable.when(entry)} {entry.title}",
                )
            )
        chart.extend([tag("div.name", name, title=name), lane])
    return chart
