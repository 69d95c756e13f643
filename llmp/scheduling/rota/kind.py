"""This kind of schedule, as `scheduling.kinds.Kind` asks for it."""

from dataclasses import replace

from llmp.domain.scene import Scene
from llmp.pddl.model import Fact, Number, Problem
from llmp.scheduling.rota.data import ANYONE, read_rota
from llmp.scheduling.rota.layout import lay_out
from llmp.scheduling.rota.solver import solve
from llmp.scheduling.shared.contents import Contents
from llmp.scheduling.shared.easing import Easing
from llmp.scheduling.shared.modelled import Modelled
from llmp.scheduling.shared.progress import Progress, closed_until

_MAX_OBSTACLES = 3


def _rest(problem: Problem, progress: Progress) -> Problem:
    barred = {("barred", *pair) for pair in progress.banned("work")}
    running: dict[Fact, Number] = {("running", slot): progress.clock for slot in Contents(problem).named("slot")}
    return closed_until(replace(problem, facts=problem.facts | barred), running)


def _obstacles(scene: Scene) -> list[str]:
    """Shifts and days for which too few people are free."""
    rota, reasons = read_rota(scene.problem), []
    days: dict[int, tuple[int, set[str]]] = {}
    for need in sorted(rota.needs, key=lambda need: rota.slots[need.slot].start):
        able = {
            name for name, each in rota.people.items() if need.skill in each.skills and need.slot in each.open_slots
        }
        if len(able) < need.fewest:
            skill = "" if need.skill == ANYONE else f" with {scene.label(need.skill)}"
            reasons.append(f"{scene.label(need.slot)} needs {need.fewest}{skill}, and {len(able)} can work it.")
        if need.skill == ANYONE:
            count, people = days.get(day := rota.slots[need.slot].day, (0, set()))
            days[day] = count + need.fewest, people | able
    short = [
        f"The shifts of {scene.calendar.day(day - 1)} need {count} people, and {len(people)} can work them."
        for day, (count, people) in days.items()
        if len(people) < count
    ]
    return (reasons or short)[:_MAX_OBSTACLES]


def _spare(contents: Contents) -> tuple[str, ...]:
    """With fewer slots, a least amount of work or length of run is harder to reach."""
    least = {"floor": 0, "shortest-run": 1, "shortest-break": 1}
    has_floors = any(value > least[key[0]] for key, value in contents.problem.values.items() if key[0] in least)
    return "need", "tally", "wish", "skill", *([] if has_floors else ["slot"])


KIND = Modelled(
    folder="rota",
    solve=solve,
    lay_out=lay_out,
    rest=_rest,
    obstacles=_obstacles,
    easing=Easing(
        spare=_spare,
        permits=("running", "has"),
        obliges=("barred", "bars", "apart", "asks"),
        ceilings=("most", "ceiling", "longest-run", "most-weekends"),
        floors=("fewest", "floor", "rest", "shortest-run", "shortest-break"),
        assumptions=("between shifts", "one shift a day", "A week runs", "Time off"),
    ),
    enablers={"work": "running"},
)
