"""What a timetable costs, and what is late in it, in words."""

from collections.abc import Sequence

from llmp.domain.scene import Scene
from llmp.language.times.saying import say_duration
from llmp.pddl.model import PlanStep
from llmp.scheduling.timetable import seconds

_MAX_LISTED = 8


def scores(scene: Scene, plan: Sequence[PlanStep]) -> tuple[str, ...]:
    values, said = scene.problem.values, []
    targets = {fact[1] for fact in scene.problem.facts if fact[0] == "to-end-of"}
    timers = {step.args[0]: step.duration or 0 for step in plan if step.action == "measure" and step.args[0] in targets}
    overruns = sorted((seconds(values["grace", timer] - length), timer) for timer, length in timers.items())
    late = [
        f"{scene.label((scene.made_from.get(t) or (t,))[0])} by {say_duration(-early)}"
        for early, t in overruns
        if early
    ]
    if timers:
        more = f", and {len(late) - _MAX_LISTED} more" if late[_MAX_LISTED:] else ""
        said.append(f"Late: {', '.join(late[:_MAX_LISTED])}{more}." if late else "Nothing is late.")
    work = [step for step in plan if step.action == "work"]
    cost = sum(float((step.duration or 0) * values.get(("hourly", *step.args), 0)) / 60 for step in work)
    cost += sum(float(values.get(("price", *args), 0)) for args in {step.args for step in work})
    if any(value for key, value in values.items() if key[0] in ("hourly", "price")):
        said.append(f"It costs {f'{cost:,.2f}'.removesuffix('.00')}.")
    return tuple(said)
