"""A plan of the activities model as a timetable in the user's words."""

from collections import defaultdict
from collections.abc import Sequence

from llmp.domain.scene import Scene, plain_number
from llmp.pddl.model import PlanStep
from llmp.results import Step
from llmp.scheduling.timetable import Entry, Timetable, seconds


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
