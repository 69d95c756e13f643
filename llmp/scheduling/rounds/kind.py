"""This kind of schedule, as `scheduling.kinds.Kind` asks for it."""

from collections.abc import Sequence
from dataclasses import replace

from llmp.domain.scene import Scene
from llmp.domain.timed_literals import minutes
from llmp.domain.timeline.windows import common, gaps
from llmp.language.times.units import FOREVER, MINUTE
from llmp.pddl.model import Fact, Number, PlanStep, Problem, TimedLiteral
from llmp.scheduling.rounds.data import read_fleet
from llmp.scheduling.rounds.layout import lay_out
from llmp.scheduling.rounds.obstacles import first_obstacle
from llmp.scheduling.rounds.solver import solve
from llmp.scheduling.shared.contents import Contents
from llmp.scheduling.shared.easing import Easing
from llmp.scheduling.shared.modelled import Modelled
from llmp.scheduling.shared.progress import Progress, closed_until
from llmp.scheduling.timetable import seconds


def _rest(problem: Problem, progress: Progress) -> Problem:
    """A vehicle that has left has on board just the goods that it was to deliver. The depot can replace them."""
    contents = Contents(problem)
    vehicles, out = contents.named("vehicle"), {name for (name,) in contents.facts("out")}
    carriers = {step.args[1]: step.args[0] for step in progress.waiting if step.action == "serve"}
    facts = {*problem.facts, *(("barred", *ban) for ban in progress.banned("serve"))}
    facts |= {("blocked", *ban) for ban in progress.banned("drive")}
    loaded = progress.planned_with or problem.values
    for (call,) in contents.facts("pending"):
        goods = {key: contents.number(*key) for key in (("brought", call, each) for each in contents.named("measure"))}
        has_grown = any(amount > loaded.get(key, 0) for key, amount in goods.items())
        if any(goods.values()):
            facts |= {("barred", name, call) for name in out if has_grown or name != carriers.get(call)}
    if progress.is_live:
        facts |= {("may-leave", name) for name in vehicles}
    ready: dict[Fact, Number] = {("on-duty", name): progress.clock for name in vehicles}
    for step in progress.started:
        ready["on-duty", step.args[0]] = max(ready["on-duty", step.args[0]], step.end)
    return closed_until(replace(problem, facts=frozenset(facts)), ready)


def _unlike(problem: Problem, steps: Sequence[PlanStep]) -> Problem:
    """No other vehicle drives the same leg, or makes the same call at the same time."""
    contents = Contents(problem)
    legs = [step.args[1:] for step in steps if step.action == "drive"]
    facts = {*problem.facts, *(("blocked", name, *leg) for name in contents.named("vehicle") for leg in legs)}
    literals = list(problem.timed_literals)
    for step in (step for step in steps if step.action == "serve"):
        fact, start = ("open", step.args[1]), seconds(step.start or 0)
        taken = start - MINUTE, start + max(seconds(step.duration or 0), MINUTE)
        windows = common(contents.windows(*fact), gaps([(max(taken[0], 0), taken[1])], FOREVER))
        facts.discard(fact)
        facts |= {fact for first, _ in windows if first == 0}
        edges = [(edge, side == 0) for window in windows for side, edge in enumerate(window) if 0 < edge < FOREVER]
        literals = [each for each in literals if each.fact != fact]
        literals += [TimedLiteral(minutes(edge), fact, holds) for edge, holds in edges]
    return replace(problem, facts=frozenset(facts), timed_literals=tuple(literals))


def _obstacles(scene: Scene) -> list[str]:
    obstacle = first_obstacle(read_fleet(scene.problem))
    return [obstacle[0].format(scene.label(obstacle[1]))] if obstacle else []


def _hindrance(scene: Scene, rest: Problem) -> str:
    reason, call = first_obstacle(read_fleet(rest)) or ("The vehicles cannot make all of the calls that are left.", "")
    # The bars that `_rest` adds are all for goods that are not on board.
    bars = [fact[1:] for fact in rest.facts - scene.problem.facts if fact[0] == "barred"]
    out = ", ".join(sorted({scene.label(vehicle) for vehicle, barred in bars if call in (barred, "")}))
    loads = f" A vehicle that has left delivers only the goods that it loaded, which holds for {out}." if out else ""
    opening = "There would be rounds from the start, but there are none from now on."
    return f"{opening} {reason.format(scene.label(call))}{loads}"


KIND = Modelled(
    folder="rounds",
    solve=solve,
    lay_out=lay_out,
    rest=_rest,
    unlike=_unlike,
    hindrance=_hindrance,
    obstacles=_obstacles,
    easing=Easing(
        spare=lambda _: ("call", "place", "measure"),
        permits=("on-duty", "open", "standing"),
        obliges=("barred", "limited", "made", "ends-at"),
        ceilings=("capacity", "speed", "x", "y", "z"),
        floors=("travel", "service", "brought", "x", "y", "z"),
        assumptions=("one round", "km/h", "midnight", "rounds are those of"),
    ),
    enablers={"drive": "on-duty", "serve": "open"},
)
