"""A plan of the activities model as a timetable in the user's words."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from llmp.domain.scene import Scene, plain_number
from llmp.domain.timeline.windows import common, gaps, merged
from llmp.language.times.units import FOREVER, Span
from llmp.pddl.model import Fact, Number, PlanStep, Problem
from llmp.results import Step
from llmp.scheduling.activities.critical import Link, critical
from llmp.scheduling.activities.scores import scores
from llmp.scheduling.timetable import Entry, Timetable, seconds


@dataclass(frozen=True)
class Doing:
    """An activity with all its pieces, or a trip."""

    steps: tuple[PlanStep, ...]
    start: Number
    end: Number

    @property
    def trip(self) -> tuple[str, ...]:
        return self.steps[0].args[1:] if self.steps[0].action == "travel" else ()

    @property
    def activity(self) -> str:
        return "" if self.trip else self.steps[0].args[0]

    @property
    def choice(self) -> str | None:
        return None if self.trip else next((name for name in self.steps[0].args[1:]), None)


def doings(plan: Sequence[PlanStep]) -> list[Doing]:
    """Changeovers and timers are none."""
    groups: dict[object, list[PlanStep]] = defaultdict(list)
    for number, step in enumerate(plan):
        if step.action not in ("change-over", "measure"):
            groups[step.args[0] if step.action == "work" else number].append(step)
    return [
        Doing(tuple(steps), min(s.start or 0 for s in steps), max(s.end for s in steps)) for steps in groups.values()
    ]


class Names:
    """A scene's objects by what stays the same when its statements change, as their PDDL names do not."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._related: dict[tuple[str, str], list[str]] = defaultdict(list)
        positions = {name: position for position, name in enumerate(scene.problem.objects)}
        pairs = [fact for fact in scene.problem.facts if fact[0] in ("needs", "held-at", "includes")]
        for predicate, subject, other in sorted(pairs, key=lambda fact: positions.get(fact[2], 0)):
            self._related[predicate, subject].append(other)
        seen: Counter[tuple[str, ...]] = Counter()
        self._keys = {}
        # Of two steps with one label, the later has the longer or the higher name.
        for name in sorted(positions, key=lambda name: (len(name), name)):
            seen[label := (*scene.problem.objects[name], scene.label(name))] += 1
            self._keys[name] = (*label, str(seen[label]))
        self._names = {key: name for name, key in self._keys.items()}

    def key(self, name: str) -> tuple[str, ...]:
        return self._keys.get(name, (name,))

    def find(self, key: tuple[str, ...]) -> str | None:
        return self._names.get(key)

    def labels(self, names: Iterable[str]) -> set[str]:
        return {self._scene.label(name) for name in names if name not in self._scene.made_from}

    def members(self, choice: str | None) -> list[str]:
        return [] if choice is None or choice not in self._keys else self._related.get(("includes", choice)) or [choice]

    def resources(self, activity: str, choice: str | None) -> list[str]:
        return [*self.members(choice), *self._related["needs", activity]]

    def places(self, activity: str) -> list[str]:
        return self._related["held-at", activity]


def lay_out(scene: Scene, plan: Sequence[PlanStep]) -> tuple[Timetable, list[Step]]:
    """The timetable, and its entries as steps. A step's arguments are what the user named in it."""
    problem, names, done = scene.problem, Names(scene), doings(plan)
    described = [_describe(scene, each, names) for each in done]
    entries, windows = [entry for entry, _ in described], _windows(problem)
    working = windows.get(("working",), [])
    is_backward = bool(problem.metric and problem.metric.direction == "maximize" and ("score",) in problem.values)
    opens = min(entry.start for entry in entries) if is_backward and entries else working[0][0] if working else 0
    if len(entries) > 1 and not any(fact[0] == "traveller" for fact in problem.facts):
        chain = critical(_links(problem, plan, done, entries, names, windows))
        entries = [replace(entry, is_critical=index in chain) for index, entry in enumerate(entries)]
    closes, begun = max((entry.end for entry in entries), default=opens), {each.activity for each in done}
    timetable = Timetable(
        entries=tuple(entries),
        calendar=scene.calendar,
        opens=opens,
        left_out=tuple(
            scene.label((scene.made_from.get(name) or (name,))[0])
            for name in problem.objects
            if ("pending", name) in problem.facts and name not in begun
        ),
        breaks=tuple(common(gaps(working, closes), [(opens, closes)])),
        scores=scores(scene, plan),
    )
    steps = [
        Step(
            action="travel" if each.trip else "do-with" if names.members(each.choice) else "do",
            args=args,
            text=f"{timetable.when(entry)}: {entry.title}",
            start=plain_number(float(each.start)),
            end=plain_number(float(each.end)),
        )
        for each, (entry, args) in zip(done, described, strict=True)
    ]
    return timetable, steps


def _describe(scene: Scene, doing: Doing, names: Names) -> tuple[Entry, tuple[str, ...]]:
    pieces = merged((seconds(step.start or 0), seconds(step.end)) for step in doing.steps)
    entry = Entry(start=seconds(doing.start), end=seconds(doing.end), name="travel", title="", plan=doing.steps)
    if doing.trip:
        source, target = map(scene.label, doing.trip)
        return replace(entry, title=f"travel from {source} to {target}"), (source, target)
    activity, values = doing.activity, scene.problem.values
    resources = [name for name in names.resources(activity, doing.choice) if name not in scene.made_from]
    named, places = scene.made_from.get(activity, (activity,)), names.places(activity)
    helpers = [
        scene.label(name) + (f" x{amount}" if amount > 1 else "")
        for name in resources
        if name not in named and (amount := values.get(("amount", activity, name), 1))
    ]
    title = scene.label(activity) + "".join(f" at {scene.label(name)}" for name in places if name not in named)
    entry = replace(
        entry,
        name=scene.label(named[0] if named else activity),
        title=f"{title} ({', '.join(helpers)})" if helpers else title,
        resources=tuple(map(scene.label, resources)),
        place=", ".join(map(scene.label, [*places, *(name for name in resources if ("size", name) in values)])),
        pieces=tuple(pieces) if pieces[1:] else (),
        identity=" ".join(names.key(activity)[-2:]),
    )
    return entry, tuple(map(scene.label, dict.fromkeys([*named, *resources, *places])))


def _links(
    problem: Problem,
    plan: Sequence[PlanStep],
    done: Sequence[Doing],
    entries: Sequence[Entry],
    names: Names,
    windows: dict[Fact, list[Span]],
) -> list[Link]:
    numbers = {each.activity: number for number, each in enumerate(done)}
    waits_for: dict[str, list[int]] = defaultdict(list)
    for fact in problem.facts:
        if fact[0] == "precedes" and fact[1] in numbers:
            waits_for[fact[2]].append(numbers[fact[1]])
    changeovers = {(s.args[0], seconds(s.start or 0)): seconds(s.end) for s in plan if s.action == "change-over"}
    links = []
    for each, entry in zip(done, entries, strict=True):
        resources = names.resources(each.activity, each.choice)
        gates: list[Fact] = [("available", name) for name in resources]
        gates += [] if ("unattended", each.activity) in problem.facts else [("working",)]
        may_pause = ("may-pause", each.activity, each.choice) in problem.facts
        frees = {name: changeovers.get((name, entry.end), entry.end) for name in resources}
        least = 1 if may_pause else max(entry.end - entry.start, 1)
        links.append(
            Link(entry.start, entry.end, waits_for[each.activity], frees, [windows.get(g, []) for g in gates], least)
        )
    return links


def _windows(problem: Problem) -> dict[Fact, list[Span]]:
    """When work may happen and each resource is there, in seconds."""
    windows = {fact: [(0, FOREVER)] for fact in problem.facts if fact[0] in ("working", "available")}
    for literal in sorted(problem.timed_literals, key=lambda each: (each.time, each.holds)):
        if literal.fact[0] in ("working", "available"):
            spans = windows.setdefault(literal.fact, [])
            if literal.holds and (not spans or spans[-1][1] < FOREVER):
                spans.append((seconds(literal.time), FOREVER))
            elif not literal.holds and spans and spans[-1][1] == FOREVER:
                spans[-1] = (spans[-1][0], seconds(literal.time))
    return windows
