"""Rounds in the user's words: a table for each vehicle, and a map."""

from collections.abc import Iterator, Sequence
from math import atan2, cos, dist, hypot, remainder, tau

from llmp.domain.measures import EARTH_RADIUS
from llmp.domain.scene import Scene
from llmp.language.times.saying import say_duration
from llmp.language.times.units import MINUTE
from llmp.pddl.model import PlanStep
from llmp.results import Step
from llmp.scheduling.shared.contents import Contents
from llmp.scheduling.shared.overview import Overview, RouteMap, Table, as_steps, counted
from llmp.scheduling.timetable import Entry, seconds


def lay_out(scene: Scene, plan: Sequence[PlanStep]) -> tuple[Overview, list[Step]]:
    sheet = _Sheet(scene, plan)
    entries = [sheet.entry(step) for step in plan]
    made = {step.args[1] for step in plan if step.action == "serve"}
    overview = Overview(
        entries=tuple(entries),
        calendar=scene.calendar,
        opens=min((entry.start for entry in entries), default=0),
        left_out=tuple(sheet.site(call) for call in sheet.contents.named("call") if call not in made),
        title="Rounds",
        tables=tuple(sheet.tables()),
        notes=tuple(sheet.notes()),
        measure=f"has {sheet.summary(plan)}",
        route_map=sheet.route_map(),
    )
    told = [
        (f"{overview.when(entry)}: {entry.title}", sheet.arguments(step))
        for step, entry in zip(plan, entries, strict=True)
    ]
    return overview, as_steps(plan, entries, told)


class _Sheet:
    def __init__(self, scene: Scene, plan: Sequence[PlanStep]) -> None:
        self._scene, self.contents = scene, Contents(scene.problem)
        self._sites = {call: places[0] for call, places in self.contents.grouped("site").items()}
        self._rounds: dict[str, list[PlanStep]] = {name: [] for name in self.contents.named("vehicle")}
        for step in plan:
            self._rounds[step.args[0]].append(step)
        self._points = {
            name: [self.contents.whole(axis, name) for axis in "xyz"] for (name,) in self.contents.facts("mapped")
        }
        self._has_shipments = bool(self.contents.facts("follows"))

    def site(self, call: str) -> str:
        return self._scene.label(self._sites[call])

    def arguments(self, step: PlanStep) -> tuple[str, ...]:
        """A pick-up or a delivery is told from other calls at its place by its own words."""
        if step.action == "drive":
            return tuple(map(self._scene.label, step.args))
        vehicle, call = step.args
        is_plain = len(self._scene.made_from.get(call, ())) < 2
        return self._scene.label(vehicle), self.site(call), *([] if is_plain else [self._scene.label(call)])

    def entry(self, step: PlanStep) -> Entry:
        vehicle, *others = map(self._scene.label, step.args)
        start, is_drive = seconds(step.start or 0), step.action == "drive"
        return Entry(
            start=start,
            end=start + seconds(step.duration or 0),
            name="drive" if is_drive else self.site(step.args[1]),
            title=f"{vehicle}: " + (f"drive from {others[0]} to {others[1]}" if is_drive else others[0]),
            resources=(vehicle,),
            plan=(step,),
            place="" if is_drive else self.site(step.args[1]),
        )

    def tables(self) -> Iterator[Table]:
        measures = self.contents.named("measure")
        headings = ["Place", "Arrive", "Start", "Leave", *["Call"] * self._has_shipments]
        headings += [f"On board ({self._scene.label(each)})".replace(" (units)", "") for each in measures]
        for vehicle, steps in self._rounds.items():
            if steps:
                title = f"{self._scene.label(vehicle)}: {self.summary(steps)}"
                yield Table(title, tuple(headings), tuple(self._rows(steps, measures)))

    def notes(self) -> Iterator[str]:
        steps = [step for steps in self._rounds.values() for step in steps]
        unused = [self._scene.label(name) for name, steps in self._rounds.items() if not steps]
        if len(self._rounds) - len(unused) > 1:
            yield f"In all: {self.summary(steps)}."
        if unused:
            yield f"Not needed: {', '.join(unused)}."

    def route_map(self) -> RouteMap | None:
        if not self._points or len(self._points) < len(self.contents.named("place")):
            return None
        label = self._scene.label
        depots = [place for key in ("standing", "ends-at") for _, place in self.contents.facts(key)]
        drives = {name: [step.args for step in steps if step.action == "drive"] for name, steps in self._rounds.items()}
        return RouteMap(
            places=dict(zip(map(label, self._points), _flattened(list(self._points.values())), strict=True)),
            routes={
                label(name): (label(legs[0][1]), *(label(leg[2]) for leg in legs))
                for name, legs in drives.items()
                if legs
            },
            depots=frozenset(map(label, depots)),
        )

    def _rows(self, steps: Sequence[PlanStep], measures: Sequence[str]) -> Iterator[tuple[str, ...]]:
        whole, label = self.contents.whole, self._scene.label
        calls = [step.args[1] for step in steps if step.action == "serve"]
        loads = {measure: sum(whole("brought", call, measure) for call in calls) for measure in measures}

        def row(place: str, times: Sequence[int | None], call: str = "") -> tuple[str, ...]:
            amounts = (f"{each / 1000:.12g}" for each in loads.values())
            return label(place), *map(self._clock, times), *[call] * self._has_shipments, *amounts

        arrives = None
        for index, step in enumerate(steps):
            start, end = seconds(step.start or 0), seconds(step.end)
            if step.action == "drive":
                yield from [row(step.args[1], (None, None, start))] if index == 0 else ()
                yield from [row(step.args[2], (end, None, None))] if index == len(steps) - 1 else ()
                arrives = end
                continue
            call = step.args[1]
            for measure in measures:
                loads[measure] += whole("gained", call, measure) - whole("brought", call, measure)
            leaves = seconds(steps[index + 1].start or 0) if index + 1 < len(steps) else end
            yield row(self._sites[call], (arrives, start, leaves), label(call))
            arrives = None

    def _clock(self, time: int | None) -> str:
        """To the minute, as a driver reads it. The steps have the seconds."""
        if time is None:
            return ""
        calendar = self._scene.calendar
        return calendar.say(time - time % MINUTE, with_day=calendar.split(time)[0] > 0)

    def summary(self, steps: Sequence[PlanStep]) -> str:
        drives = [step for step in steps if step.action == "drive"]
        driving = sum(seconds(step.duration or 0) for step in drives)
        parts = [
            counted(len(steps) - len(drives), "call"),
            f"{say_duration(round(driving / MINUTE) * MINUTE or driving)} of driving",
        ]
        if drives and self._points.keys() >= {place for step in drives for place in step.args[1:]}:
            metres = sum(dist(self._points[step.args[1]], self._points[step.args[2]]) for step in drives)
            parts.append(f"{metres / 1000:.1f} km in straight lines")
        return ", ".join(parts)


def _flattened(points: Sequence[Sequence[int]]) -> list[tuple[float, float]]:
    """Points on the globe are laid flat around the first."""
    if not all(abs(hypot(*point) - EARTH_RADIUS) < 2 for point in points):
        return [(x / 1000, y / 1000) for x, y, _ in points]
    angles = [(atan2(y, x), atan2(z, hypot(x, y))) for x, y, z in points]
    (around, up), radius = angles[0], EARTH_RADIUS / 1000
    return [(radius * remainder(east - around, tau) * cos(up), radius * (north - up)) for east, north in angles]
