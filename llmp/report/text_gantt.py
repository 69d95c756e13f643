"""A timetable as text: a line for each entry, then a Gantt chart whose bars carry the lines' numbers."""

from collections.abc import Iterator

from wcwidth import wcswidth

from llmp.scheduling.timetable import Numbered, Timetable

_COLUMNS = 60
_MAX_ROWS = 40
_MAX_NAME_WIDTH = 18


def describe_timetable(timetable: Timetable) -> Iterator[str]:
    times = [timetable.when(entry) for entry in timetable.entries]
    digits, width = len(str(len(times))), max(map(len, times), default=0)
    for number, (when, entry) in enumerate(zip(times, timetable.entries, strict=True), 1):
        yield f"  {number:>{digits}}. {when:<{width}}  {entry.title}"
    if len(times) > 1 and timetable.closes > timetable.opens:
        yield from ["", *_chart(timetable)]
    if remarks := timetable.remarks():
        yield from ["", *remarks]


def _chart(timetable: Timetable) -> Iterator[str]:
    rows = list(timetable.lanes())
    margin = min(max(wcswidth(name) for name, _ in rows), _MAX_NAME_WIDTH)
    first, last = (timetable.calendar.say(time) for time in (timetable.opens, timetable.closes))
    yield f"  {'':<{margin}}  {first}{last:>{_COLUMNS - len(first)}}"
    for name, entries in rows[:_MAX_ROWS]:
        yield f"  {_fitted(name, margin)} |{_bars(entries, timetable)}|"
    if len(rows) > _MAX_ROWS:
        yield f"  ... and {len(rows) - _MAX_ROWS} more rows"


def _bars(entries: list[Numbered], timetable: Timetable) -> str:
    cells = [" "] * _COLUMNS
    scale = _COLUMNS / (timetable.closes - timetable.opens)
    for number, entry in entries:
        start = min(round((entry.start - timetable.opens) * scale), _COLUMNS - 1)
        size = max(round((entry.end - timetable.opens) * scale) - start, 1)
        # A number needs a mark after it, or two neighbours would read as one.
        cells[start : start + size] = (str(number) if len(str(number)) < size else "").ljust(size, "=")
    return "".join(cells)


def _fitted(name: str, width: int) -> str:
    if wcswidth(name) > width:
        while wcswidth(name) >= width:
            name = name[:-1]
        name += "~"
    return name + " " * (width - wcswidth(name))
