"""A trip in the user's words."""

from collections.abc import Sequence
from dataclasses import dataclass

from llmp.domain.scene import Scene
from llmp.pddl.model import PlanStep
from llmp.results import Step
from llmp.scheduling.shared.overview import Overview, Table, as_steps, counted
from llmp.scheduling.timetable import Entry

_OUTSET = "outset"


@dataclass(frozen=True, kw_only=True)
class Itinerary(Overview):
    def when(self, entry: Entry) -> str:
        first, last = (self.calendar.day(self.calendar.split(time)[0]) for time in (entry.start, entry.end - 1))
        return first if first == last else f"{first} to {last}"


def lay_out(scene: Scene, plan: Sequence[PlanStep]) -> tuple[Overview, list[Step]]:
    values, calendar = scene.problem.values, scene.calendar
    has_fares = any(value for key, value in values.items() if key[0] == "fare")
    entries, rows, told = [], [], []
    for step in plan:
        source, city = scene.label(step.args[0]), scene.label(step.args[1])
        first, last = (int(values["number", day]) - 1 for day in (step.args[2], step.args[-1]))
        is_stay, is_first = step.action == "stay", step.args[0] == _OUTSET
        title = f"stay in {city}" + ("" if is_first else f", from {source}") if is_stay else f"{source} to {city}"
        start, end, identity = calendar.at(first), calendar.at(last + 1), f"{step.action} {city}"
        entries.append(Entry(start=start, end=end, name=city, title=title, place=city, plan=(step,), identity=identity))
        days = (calendar.day(first), calendar.day(last)) if is_stay else (calendar.day(first),)
        told.append((f"{' to '.join(dict.fromkeys(days))}: {title}", (*([] if is_first else [source]), city, *days)))
        fare = [str(values["fare", *step.args[:2]] or "")] if has_fares else []
        rows.append((city, *days, str(last - first + 1), *fare) if is_stay else (city, *days, "", "", *fare))
    measure = f"takes {counted(last + 1 if plan else 0, 'day')}"
    measure += f" and costs {sum(values['fare', *step.args[:2]] for step in plan)}" if has_fares else ""
    ends = ("Arrive", "Leave") if values["overlap",] else ("First day", "Last day")
    headings = ("City", *ends, "Days", *["Fare"] * has_fares)
    itinerary = Itinerary(
        entries=tuple(entries),
        calendar=calendar,
        opens=0,
        left_out=(),
        title="Trip",
        tables=(Table("", headings, tuple(rows)),),
        notes=(f"The trip {measure}.",),
        measure=measure,
        is_by_days=True,
    )
    return itinerary, as_steps(plan, entries, told)
