"""A timetable as text: a line for each entry, then a Gantt chart whose bars carry the lines' numbers."""

from collections.abc import Iterator
from itertools import pairwise

from wcwidth import wcswidth

from llmp.report.scale import Scale, task_rows
from llmp.scheduling.shared.overview import Overview, Table
from llmp.scheduling.timetable import Timetable

_COLUMNS = 60
_DAY_COLUMNS = 56
_MAX_ROWS = 40
_MAX_NAME_WIDTH = 19


def describe_timetable(timetable: Timetable) -> Iterator[str]:
    if isinstance(timetable, Overview):
        for index, table in enumerate(timetable.tables):
            yield from [*[""] * bool(index), *_table(table)]
    else:
        yield from _entries(timetable)
    if remarks := timetable.remarks():
        yield from ["", *remarks]


def _entries(timetable: Timetable) -> Iterator[str]:
    times = [timetable.when(entry) for entry in timetable.entries]
    digits, width = len(str(len(times))), max(map(len, times), default=0)
    for number, (when, entry) in enumerate(zip(times, timetable.entries, strict=True), 1):
        yield f"  {number:>{digits}}. {when:<{width}}  {entry.title}"
    if len(times) > 1 and timetable.closes > timetable.opens:
        yield from ["", *_chart(timetable)]


def _table(table: Table) -> Iterator[str]:
    widths = [max(map(wcswidth, column)) for column in zip(table.headings, *table.rows, strict=False)]
    yield from [f"  {table.title}"] if table.title else []
    for row in (table.headings, *table.rows):
        yield "  " + "  ".join(map(_fitted, row, widths)).rstrip()


def _chart(timetable: Timetable) -> Iterator[str]:
    scale = Scale(timetable)
    if scale.days:
        off = sum(day.is_off for day in scale.days)
        scale = Scale(timetable, max((_DAY_COLUMNS - off) // max(len(scale.days) - off, 1), 1))
    columns = min(scale.edges[-1], _DAY_COLUMNS) if scale.days else _COLUMNS
    tasks = task_rows(timetable, scale) if len(timetable.entries) <= _MAX_ROWS else None
    digits = len(str(len(timetable.entries)))
    rows = [(f"{row[0][0]:>{digits}} {name}", row) for name, row in tasks] if tasks else list(timetable.lanes())
    margin = min(max(wcswidth(name) for name, _ in rows), _MAX_NAME_WIDTH + digits * bool(tasks))
    marks_path = bool(scale.days) and len({entry.is_critical for entry in timetable.entries}) > 1

    def cell(seconds: int) -> int:
        return round(scale.share(seconds) * columns)

    blank = [" "] * columns
    days_off = [(day.start, day.end) for day in scale.days if day.is_off]
    for start, end in days_off if scale.days and columns == scale.edges[-1] else () if scale.days else timetable.breaks:
        blank[cell(start) : cell(end)] = "." * (cell(end) - cell(start))
    yield from (f"  {'':<{margin}}  {line}".rstrip() for line in _axis(scale, columns))
    for name, entries in rows[:_MAX_ROWS]:
        cells = list(blank)
        for number, entry in entries:
            mark = "#" if entry.is_critical and marks_path else "="
            for index, (since, until) in enumerate(scale.pieces(entry, least_gap=0.9 / columns)):
                left = min(round(since * columns), columns - 1)
                size = max(round(until * columns) - left, 1)
                # A number needs a mark after it, or two neighbours would read as one.
                label = str(number) if len(str(number)) < size and not (tasks or index) else ""
                cells[left : left + size] = label.ljust(size, mark)
        yield f"  {_fitted(name, margin)} |{''.join(cells)}|"
    if len(rows) > _MAX_ROWS:
        yield f"  ... and {len(rows) - _MAX_ROWS} more rows"
    if legend := ["# critical path"] * marks_path + [". break or day off"] * ("." in blank):
        yield f"  {'':<{margin}}  {'   '.join(legend)}"


def _axis(scale: Scale, columns: int) -> Iterator[str]:
    if not scale.days:
        first, last = (scale.calendar.say(time) for time in (scale.opens, scale.closes))
        yield f"{first}{last:>{columns - len(first)}}"
        return
    edges = [round(edge / scale.edges[-1] * columns) for edge in scale.edges]
    line = ""
    for position, name in scale.periods():
        if not line or len(line) < edges[position]:
            line = line.ljust(edges[position]) + name
    yield line
    if columns == scale.edges[-1]:
        widths = (right - left for left, right in pairwise(edges))
        names = ("" if day.is_off else scale.day_name(day) for day in scale.days)
        yield "".join(name[: max(width - 1, 1)].ljust(width) for name, width in zip(names, widths, strict=True))


def _fitted(name: str, width: int) -> str:
    if wcswidth(name) > width:
        while wcswidth(name) >= width:
            name = name[:-1]
        name += "~"
    return name + " " * (width - wcswidth(name))
