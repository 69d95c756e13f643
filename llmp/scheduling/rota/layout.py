"""A rota in the user's words: a grid for each week, everyone's totals, and what could not be had."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from llmp.domain.scene import Scene
from llmp.language.times.units import HOUR
from llmp.pddl.model import PlanStep
from llmp.results import Step
from llmp.scheduling.rota.data import ANYONE
from llmp.scheduling.shared.contents import Contents
from llmp.scheduling.shared.overview import Overview, Table, as_steps, counted
from llmp.scheduling.timetable import Entry, seconds

_WEEK = 7


def lay_out(scene: Scene, plan: Sequence[PlanStep]) -> tuple[Overview, list[Step]]:
    sheet = _Sheet(scene, plan)
    entries = [sheet.entry(step) for step in plan]
    tables = (*sheet.grids(), sheet.totals(), sheet.cover(), sheet.wishes())
    overview = Overview(
        entries=tuple(entries),
        calendar=scene.calendar,
        opens=min((entry.start for entry in entries), default=0),
        left_out=(),
        title="Rota",
        tables=tuple(table for table in tables if table.rows),
        notes=tuple(sheet.notes()),
        measure=sheet.measure(),
    )
    told = [
        (f"{overview.when(entry)}: {entry.title}", (*entry.resources, entry.name, sheet.day(step.args[1])))
        for step, entry in zip(plan, entries, strict=True)
    ]
    return overview, as_steps(plan, entries, told)


class _Sheet:
    def __init__(self, scene: Scene, plan: Sequence[PlanStep]) -> None:
        self._scene, self._contents = scene, Contents(scene.problem)
        self._worked: dict[str, list[str]] = {name: [] for name in self._contents.named("person")}
        for step in plan:
            self._worked[step.args[0]].append(step.args[1])

    def shift(self, slot: str) -> str:
        return self._scene.label((self._scene.made_from.get(slot) or (slot,))[0])

    def day(self, slot: str) -> str:
        return self._scene.calendar.day(self._contents.whole("day", slot) - 1)

    def entry(self, step: PlanStep) -> Entry:
        who, shift, start = self._scene.label(step.args[0]), self.shift(step.args[1]), seconds(step.start or 0)
        end = start + seconds(step.duration or 0)
        title, identity = f"{who} works {shift}", f"{who} on {self.day(step.args[1])}"
        return Entry(start=start, end=end, name=shift, title=title, resources=(who,), plan=(step,), identity=identity)

    def grids(self) -> Iterator[Table]:
        days, calendar = self._contents.whole("days"), self._scene.calendar
        shifts = {
            name: {self._contents.whole("day", slot) - 1: self.shift(slot) for slot in slots}
            for name, slots in self._worked.items()
        }
        for first in range(0, days, _WEEK):
            week = range(first, min(first + _WEEK, days))
            headings = tuple(calendar.day(day).partition(" (week")[0] for day in week)
            rows = [(self._scene.label(name), *(own.get(day, "-") for day in week)) for name, own in shifts.items()]
            yield Table(f"Week {first // _WEEK + 1}" if days > _WEEK else "", ("", *headings), tuple(rows))

    def totals(self) -> Table:
        contents = self._contents
        slots = sorted(
            contents.named("slot"), key=lambda slot: self._scene.calendar.split(contents.seconds("begins", slot))[1]
        )
        shifts = list(dict.fromkeys(map(self.shift, slots)))
        rows = []
        for name, worked in self._worked.items():
            counts, days = Counter(map(self.shift, worked)), sorted(contents.whole("day", slot) for slot in worked)
            runs = [len(list(run)) for _, run in groupby(day - index for index, day in enumerate(days))]
            is_contracted = contents.holds("contracted", name)
            rows.append(
                {
                    "": self._scene.label(name),
                    "Shifts": len(worked),
                    "Hours": _hours(sum(contents.seconds("length", slot) for slot in worked)),
                    "Contract": _hours(contents.seconds("contract", name)) if is_contracted else "",
                    **{f"{shift} ": counts[shift] for shift in shifts if len(shifts) > 1},
                    "Weekends": len({contents.whole("weekend", slot) for slot in worked} - {0}),
                    "Most days in a row": max(runs, default=0),
                }
            )
        keys = [key for key in next(iter(rows), ()) if any(row[key] for row in rows)]
        cells = tuple(tuple(str(row[key]) for key in keys) for row in rows)
        return Table("Totals", tuple(key.strip() for key in keys), cells)

    def cover(self) -> Table:
        contents, rows = self._contents, []
        staffed = Counter(
            (slot, skill)
            for name, skills in contents.grouped("has").items()
            for slot in self._worked[name]
            for skill in skills
        )
        for slot, skill, need in sorted(contents.facts("asks"), key=lambda each: contents.number("begins", each[0])):
            count, wanted = staffed[slot, skill], contents.whole("wanted", need)
            if count < wanted or (count > wanted and skill == ANYONE):
                shift = self.shift(slot) + ("" if skill == ANYONE else f", with {self._scene.label(skill)}")
                rows.append((self.day(slot), shift, str(wanted), str(count)))
        return Table("Cover that is short or over", ("Day", "Shift", "Needs", "Has"), tuple(rows))

    def wishes(self) -> Table:
        rows = [(self._scene.label(wish), str(abs(self._contents.whole("price", wish)))) for wish in self._unmet()]
        return Table("Wishes that are not met", ("Wish", "Weight"), tuple(rows))

    def notes(self) -> Iterator[str]:
        people = sum(map(bool, self._worked.values()))
        yield f"{counted(sum(map(len, self._worked.values())), 'shift')} for {people} of {len(self._worked)} people."
        if wishes := len(self._contents.named("wish")):
            yield f"Wishes met: {wishes - len(self._unmet())} of {wishes}."

    def measure(self) -> str:
        words = f"has {counted(sum(map(len, self._worked.values())), 'shift')}"
        if gaps := sum(int(has) < int(needs) for *_, needs, has in self.cover().rows):
            words += f" with {counted(gaps, 'gap')} in the cover"
        wishes = len(self._contents.named("wish"))
        return f"{words} and meets {wishes - len(self._unmet())} of {wishes} wishes" if wishes else words

    def _unmet(self) -> list[str]:
        contents = self._contents
        touched = {wish for name, slot, wish in contents.facts("touches") if slot in self._worked[name]}
        unmet = [wish for wish in contents.named("wish") if (wish in touched) == (contents.number("price", wish) > 0)]
        return sorted(unmet, key=lambda wish: self._scene.made_from.get(wish, ())[:1])


def _hours(length: int) -> str:
    return f"{round(length / HOUR, 2):g}"
