"""A timetable that is best shown as tables, and perhaps a map."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from llmp.scheduling.timetable import Timetable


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
    """`tables` stand in for the list of entries and the Gantt chart. `title` says what kind of schedule it is."""

    title: str
    tables: tuple[Table, ...]
    notes: tuple[str, ...] = ()
    route_map: RouteMap | None = field(default=None, compare=False)

    def remarks(self) -> list[str]:
        return [*self.notes, *([f"Left out: {', '.join(self.left_out)}."] if self.left_out else [])]
