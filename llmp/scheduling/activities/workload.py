"""Activities, resources and windows, with time in whole ticks."""

from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal

from llmp.language.times.units import Span
from llmp.pddl.model import Number
from llmp.pddl.tokens import simplest
from llmp.scheduling.activities.modes import Mode, Windows

Objective = Literal["earliest", "latest", "most", "cheapest", "backward"]
"""The earliest or the latest finish, the most activities, the least cost and lateness, or the latest start."""


@dataclass(frozen=True, kw_only=True)
class Activity:
    """It is done in one of its `modes`. `starts` has the first and last of each run of times at which it may begin."""

    modes: tuple[Mode, ...]
    starts: list[Span] | None = None
    place: str | None = None
    is_required: bool = True
    may_be_skipped: bool = False

    def earliest(self, mode: Mode, time: int) -> Span | None:
        while (found := mode.earliest(time)) and self.starts is not None:
            index = bisect_left(self.starts, found[0], key=lambda run: run[1])
            if index == len(self.starts):
                return None
            if (time := self.starts[index][0]) <= found[0]:
                break
        return found


@dataclass(frozen=True, kw_only=True)
class Route:
    traveller: str
    start: str
    end: str | None
    distances: Mapping[tuple[str, str], int]
    windows: list[Span]

    def mode(self, trip: tuple[str, str]) -> Mode:
        return Mode(choice=None, length=self.distances[trip], needs={self.traveller: 1}, windows=Windows(self.windows))


@dataclass(frozen=True)
class Wait:
    """At most `longest` from the end of `first` to the start of `second`."""

    timer: str
    first: str
    second: str
    longest: int


@dataclass(frozen=True)
class Target:
    """Each minute by which the last of the activities ends after `due` adds `rate` to the score."""

    timer: str
    activities: tuple[str, ...]
    due: int
    rate: Fraction
    grace: Number


@dataclass(frozen=True)
class Changeovers:
    """What one resource needs between two activities, by their setups."""

    setups: Mapping[str, str]
    gaps: Mapping[tuple[str, str], int]

    def between(self, first: str | None, second: str | None) -> int:
        return self.gaps.get((self.setups.get(first or "", ""), self.setups.get(second or "", "")), 0)


@dataclass(frozen=True, kw_only=True)
class Workload:
    """`opens` is when work can first happen, and `tick` is in minutes. The timer `lead` runs until work starts."""

    activities: Mapping[str, Activity]
    precedences: tuple[tuple[str, str], ...]
    capacities: Mapping[str, int]
    objective: Objective
    opens: int
    tick: Fraction
    route: Route | None = None
    is_flexible: bool = False
    waits: tuple[Wait, ...] = ()
    targets: tuple[Target, ...] = ()
    changeovers: Mapping[str, Changeovers] = field(default_factory=dict)
    sizes: Mapping[str, Number] = field(default_factory=dict)
    lead: str | None = None

    def minutes(self, ticks: int) -> Number:
        return simplest(ticks * self.tick)


@dataclass(frozen=True)
class Booking:
    """An activity in one of its modes, or with `activity` None a trip between two places."""

    start: int
    end: int
    activity: str | None
    mode: Mode
    trip: tuple[str, str] | None = None
