"""A timetable that is best shown as tables, and perhaps a map."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from llmp.domain.scene import plain_number
from llmp.language.times.units import MINUTE
from llmp.pddl.model import PlanStep
from llmp.results import Step
from llmp.scheduling.timetable import Entry, Timetable


@dataclass(frozen=True)
class Table:
    title: str
    headings: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]


@dataclass(frozen=True)
class RouteMap:
    """`places` are in kilometres east and north. `routes` gives the places that each vehicle passes, in order."""

    places: Mapping[str, tuple[float, float]]
    routes: Mapping[str, tuple[str, ...]]
    depots: frozenset[str] = frozenset()


@dataclass(frozen=True, kw_only=True)
class Overview(Timetable):
    """`tables` stand in for the list of entries and the Gantt chart. `title` says what kind of schedule it is.

    `measure` says how good it is, in words that follow "the plan", where the bare cost would say little.
    """

    title: str
    tables: tuple[Table, ...]
    notes: tuple[str, ...] = ()
    measure: str = ""
    is_by_days: bool = False
    route_map: RouteMap | None = field(default=None, compare=False)

    def remarks(self) -> list[str]:
        return [*self.notes, *([f"Left out: {', '.join(self.left_out)}."] if self.left_out else [])]


def as_steps(
    plan: Sequence[PlanStep], entries: Sequence[Entry], told: Iterable[tuple[str, tuple[str, ...]]]
) -> list[Step]:
    """`told` has each step's text, and its arguments in the user's words."""
    return [
        Step(
            action=step.action,
            args=args,
            text=text,
            start=plain_number(entry.start / MINUTE),
            end=plain_number(entry.end / MINUTE),
        )
        for step, entry, (text, args) in zip(plan, entries, told, strict=True)
    ]


def counted(number: float, noun: str) -> str:
    return f"{number:g} {noun}" + ("" if number == 1 else "s")
