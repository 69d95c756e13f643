"""This kind of schedule, as `scheduling.kinds.Kind` asks for it."""

from dataclasses import replace

from llmp.domain.scene import Scene
from llmp.domain.timed_literals import minutes
from llmp.language.times.units import DAY
from llmp.pddl.model import Number, PlanStep, Problem, TimedLiteral
from llmp.scheduling.shared.contents import Contents
from llmp.scheduling.shared.easing import Easing
from llmp.scheduling.shared.modelled import Modelled
from llmp.scheduling.shared.progress import Progress
from llmp.scheduling.trip.layout import lay_out
from llmp.scheduling.trip.solver import solve


def _rest(problem: Problem, progress: Progress) -> Problem:
    """Only the days that have not begun are left."""
    contents, day = Contents(problem), minutes(DAY)
    facts = {fact for fact in problem.facts if fact[0] != "today"}
    literals = []
    for name in contents.named("day"):
        if (start := (contents.number("number", name) - 1) * day) >= progress.clock:
            literals += [TimedLiteral(start, ("today", name), True), TimedLiteral(start + day, ("today", name), False)]
    facts |= {each.fact for each in literals if each.time == 0}
    facts |= {("ruled-out", *ban[1:4], ban[-1]) for ban in progress.bans}
    return replace(problem, facts=frozenset(facts), timed_literals=tuple(each for each in literals if each.time))


def _go_on(problem: Problem, stay: PlanStep, now: Number) -> Problem:
    """The stay that is under way comes next, and lasts until today at least."""
    here, city = stay.args[:2]
    others = {fact for fact in problem.facts if fact[:2] == ("link", here) and fact[2] != city}
    shortest = max(problem.values["shortest", city], (now - (stay.start or 0)) // minutes(DAY) + 1)
    return replace(problem, facts=problem.facts - others, values={**problem.values, ("shortest", city): shortest})


def _obstacles(scene: Scene) -> list[str]:
    contents = Contents(scene.problem)
    cities, overlap = [city for (city,) in contents.facts("pending")], contents.whole("overlap")
    least, most = (
        sum(contents.whole(key, city) - overlap for city in cities) + overlap for key in ("shortest", "longest")
    )
    if least > len(contents.named("day")):
        return [f"The stays need {least} days, and the trip has {len(contents.named('day'))}."]
    if most < contents.whole("fewest-days"):
        return [f"The stays fill {most} days, and the trip has {contents.whole('fewest-days')}."]
    reached = {target for _, target in contents.facts("link")}
    return [f"No connection leads to {scene.label(city)}." for city in cities if city not in reached][:3]


KIND = Modelled(
    folder="trip",
    solve=solve,
    lay_out=lay_out,
    rest=_rest,
    obstacles=_obstacles,
    easing=Easing(
        spare=lambda _: ("event",),
        permits=("link", "suits"),
        obliges=("barred", "attended"),
        ceilings=("longest", "overlap"),
        floors=("shortest", "fewest-days", "overlap"),
        assumptions=("travel day", "once"),
    ),
    reopen={"stay": _go_on},
    enablers={"stay": "today", "return": "home"},
)
