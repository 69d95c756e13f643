"""A timetable in the user's words, whatever its kind."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from llmp.domain.timeline.calendar import Calendar
from llmp.language.times.saying import say_duration
from llmp.language.times.units import MINUTE, Span
from llmp.pddl.model import Number, PlanStep

_MAX_TOLD_ENTRIES = 30


@dataclass(frozen=True, kw_only=True)
class Entry:
    """One line of a timetable. Times are in seconds, and `resources` are only those that the user named.

    `pieces` are the worked stretches of work that pauses, and `plan` has the PDDL steps behind the line.
    An entry `is_critical` if it lies on an unbroken chain of work that decides the finish.
    """

    start: int
    end: int
    name: str
    title: str
    resources: tuple[str, ...] = ()
    place: str = ""
    pieces: tuple[Span, ...] = ()
    is_critical: bool = False
    plan: tuple[PlanStep, ...] = ()
    identity: str = ""

    @property
    def stretches(self) -> tuple[Span, ...]:
        return self.pieces or ((self.start, self.end),)

    @property
    def key(self) -> str:
        """Names alone, so that it stays the same when the entry moves."""
        return self.identity or self.title


Numbered = tuple[int, Entry]


@dataclass(frozen=True, kw_only=True)
class Timetable:
    """`opens` is the schedule's start, and `left_out` names the optional activities that did not fit.

    `breaks` are the times outside the working hours, and `scores` say how it fares by an aim other than time.
    """

    entries: tuple[Entry, ...]
    calendar: Calendar
    opens: int
    left_out: tuple[str, ...]
    breaks: tuple[Span, ...] = ()
    scores: tuple[str, ...] = ()

    @property
    def closes(self) -> int:
        return max((entry.end for entry in self.entries), default=self.opens)

    def when(self, entry: Entry) -> str:
        other_day = (
            not self.calendar.has_clock or self.calendar.split(entry.start)[0] != self.calendar.split(entry.end)[0]
        )
        return f"{self.calendar.say(entry.start)}-{self.calendar.say(entry.end, with_day=other_day)}"

    def lanes(self) -> Iterator[tuple[str, list[Numbered]]]:
        """A row for each resource, and more where it serves several entries at once. An entry with none has its own."""
        lanes: dict[str, list[list[Numbered]]] = defaultdict(list)
        for number, entry in enumerate(self.entries, 1):
            for name in entry.resources or (entry.name,):
                if (row := next((each for each in lanes[name] if each[-1][1].end <= entry.start), None)) is None:
                    lanes[name].append(row := [])
                row.append((number, entry))
        for name, rows in lanes.items():
            yield from (("" if index else name, row) for index, row in enumerate(rows))

    def account(self) -> str:
        """An explanation that needs no model."""
        told = [f"{self.when(entry)}: {entry.title}." for entry in self.entries]
        if len(told) > _MAX_TOLD_ENTRIES:
            told = [f"The timetable has {len(told)} entries."]
        return " ".join([*told, *self.remarks()])

    def remarks(self) -> list[str]:
        remarks = [] if self.entries else ["Nothing fits."]
        if len(self.entries) > 1:
            remarks.append(f"Everything is done {say_finish(self.calendar, self.opens, self.closes)}.")
        remarks += self.scores
        return [*remarks, f"Left out: {', '.join(self.left_out)}."] if self.left_out else remarks


def say_finish(calendar: Calendar, opens: int, closes: int) -> str:
    length = f"{say_duration(closes - opens)} after the start"
    return f"at {calendar.say(closes)}, {length}" if calendar.has_clock else length


def seconds(minutes: Number) -> int:
    return round(minutes * MINUTE)
