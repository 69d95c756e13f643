"""A plan of the scheduling model as a timetable in the user's words."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from llmp.domain.scene import Scene, plain_number
from llmp.domain.times.calendar import Calendar, say_duration
from llmp.domain.times.units import DAY, MINUTE
from llmp.pddl.model import Number, PlanStep
from llmp.results import Step

_MAX_TOLD_ENTRIES = 30


@dataclass(frozen=True, kw_only=True)
class Entry:
    """One line of a timetable. Times are in seconds, and `resources` are only those that the user named."""

    start: int
    end: int
    name: str
    title: str
    resources: tuple[str, ...] = ()
    place: str = ""


Numbered = tuple[int, Entry]


@dataclass(frozen=True, kw_only=True)
class Timetable:
    """`opens` is the schedule's start, and `left_out` names the optional activities that did not fit."""

    entries: tuple[Entry, ...]
    calendar: Calendar
    opens: int
    left_out: tuple[str, ...]

    @property
    def closes(self) -> int:
        return max((entry.end for entry in self.entries), default=self.opens)

    def when(self, entry: Entry) -> str:
        other_day = not self.calendar.has_clock or entry.start // DAY != entry.end // DAY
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
        return [*remarks, f"Left out: {', '.join(self.left_out)}."] if self.left_out else remarks


def say_finish(calendar: Calendar, opens: int, closes: int) -> str:
    length = f"{say_duration(closes - opens)} after the start"
    return f"at {calendar.say(closes)}, {length}" if calendar.has_clock else length


def seconds(minutes: Number) -> int:
    return round(minutes * MINUTE)


def lay_out(scene: Scene, plan: Sequence[PlanStep]) -> tuple[Timetable, list[Step]]:
    """The timetable, and its entries as steps. A step's arguments are what the user named in it."""
    problem = scene.problem
    related: dict[tuple[str, str], list[str]] = defaultdict(list)
    positions = {name: position for position, name in enumerate(problem.objects)}
    pairs = [fact for fact in problem.facts if fact[0] in ("needs", "held-at")]
    for predicate, activity, other in sorted(pairs, key=lambda fact: positions[fact[2]]):
        related[predicate, activity].append(other)
    described = [_describe(scene, step, related) for step in plan]
    openings = [each.time for each in problem.timed_literals if each.fact == ("working",) and each.holds]
    done = {step.args[0] for step in plan}
    timetable = Timetable(
        entries=tuple(entry for entry, _ in described),
        calendar=scene.calendar,
        opens=0 if ("working",) in problem.facts else seconds(min(openings, default=0)),
        left_out=tuple(
            scene.label((scene.made_from.get(name) or (name,))[0])
            for name in problem.objects
            if ("pending", name) in problem.facts and name not in done
        ),
    )
    steps = [
        Step(
            action=step.action,
            args=args,
            text=f"{timetable.when(entry)}: {entry.title}",
            start=plain_number(float(step.start or 0)),
            end=plain_number(float((step.start or 0) + (step.duration or 0))),
        )
        for step, (entry, args) in zip(plan, described, strict=True)
    ]
    return timetable, steps


def _describe(scene: Scene, step: PlanStep, related: dict[tuple[str, str], list[str]]) -> tuple[Entry, tuple[str, ...]]:
    start, end = seconds(step.start or 0), seconds((step.start or 0) + (step.duration or 0))
    if step.action == "travel":
        source, target = map(scene.label, step.args[1:])
        return Entry(start=start, end=end, name="travel", title=f"travel from {source} to {target}"), (source, target)
    activity, *chosen = step.args
    resources = [name for name in (*chosen, *related["needs", activity]) if name not in scene.made_from]
    named, places = scene.made_from.get(activity, (activity,)), related["held-at", activity]
    helpers = [
        scene.label(name) + (f" x{amount}" if amount > 1 else "")
        for name in resources
        if name not in named and (amount := scene.problem.values.get(("amount", activity, name), 1))
    ]
    title = scene.label(activity) + "".join(f" at {scene.label(name)}" for name in places if name not in named)
    entry = Entry(
        start=start,
        end=end,
        name=scene.label(named[0] if named else activity),
        title=f"{title} ({', '.join(helpers)})" if helpers else title,
        resources=tuple(map(scene.label, resources)),
        place="".join(map(scene.label, places)),
    )
    return entry, tuple(map(scene.label, dict.fromkeys([*named, *resources, *places])))
