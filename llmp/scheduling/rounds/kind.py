"""This kind of schedule, as `scheduling.kinds.Kind` asks for it."""

from dataclasses import replace

from llmp.domain.scene import Scene
from llmp.pddl.model import Fact, Number, Problem
from llmp.scheduling.rounds.data import read_fleet
from llmp.scheduling.rounds.layout import lay_out
from llmp.scheduling.rounds.obstacles import first_obstacle
from llmp.scheduling.rounds.solver import solve
from llmp.scheduling.shared.contents import Contents
from llmp.scheduling.shared.easing import Easing
from llmp.scheduling.shared.modelled import Modelled
from llmp.scheduling.shared.progress import Progress, closed_until


def _rest(problem: Problem, progress: Progress) -> Problem:
    """A vehicle that has left has on board just the goods that it was to deliver. The depot can replace them."""
    contents = Contents(problem)
    vehicles, out = contents.named("vehicle"), {name for (name,) in contents.facts("out")}
    carriers = {step.args[1]: step.args[0] for step in progress.waiting if step.action == "serve"}
    facts = {*problem.facts, *(("barred", *ban) for ban in progress.banned("serve"))}
    facts |= {("blocked", *ban) for ban in progress.banned("drive")}
    for (call,) in contents.facts("pending"):
        if any(contents.number("brought", call, measure) for measure in contents.named("measure")):
            facts |= {("barred", name, call) for name in out if name != carriers.get(call)}
    if progress.is_live:
        facts |= {("may-leave", name) for name in vehicles}
    ready: dict[Fact, Number] = {("on-duty", name): progress.clock for name in vehicles}
    for step in progress.started:
        ready["on-duty", step.args[0]] = max(ready["on-duty", step.args[0]], (step.start or 0) + (step.duration or 0))
    return closed_until(replace(problem, facts=frozenset(facts)), ready)


def _obstacles(scene: Scene) -> list[str]:
    obstacle = first_obstacle(read_fleet(scene.problem))
    return [obstacle[0].format(scene.label(obstacle[1]))] if obstacle else []


KIND = Modelled(
    folder="rounds",
    solve=solve,
    lay_out=lay_out,
    rest=_rest,
    obstacles=_obstacles,
    easing=Easing(
        spare=lambda _: ("call", "place", "measure"),
        permits=("on-duty", "open", "standing"),
        obliges=("barred", "limited", "made", "ends-at"),
        ceilings=("capacity", "speed", "x", "y", "z"),
        floors=("travel", "service", "brought", "x", "y", "z"),
    ),
    enablers={"drive": "on-duty", "serve": "open"},
    binding_assumptions=("one round", "km/h", "midnight"),
)
