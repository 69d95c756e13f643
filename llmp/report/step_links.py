"""What each step changes and waits for, and when it happens. A plan is traced just as a run would trace it."""

from dataclasses import asdict, dataclass, replace

from llmp.domain.scene import Scene
from llmp.execution.records import Run, RunStep
from llmp.execution.schedules import SchedulePlanner
from llmp.execution.sequences import SequencePlanner
from llmp.execution.state import RunState
from llmp.pddl.model import PlanStep
from llmp.results import Result
from llmp.scheduling.kinds import kind_of
from llmp.scheduling.shared.overview import Overview
from llmp.scheduling.timetable import Entry, Timetable, seconds
from llmp.solution import Solution


@dataclass(frozen=True)
class Trace:
    """A timetable has an entry for each step, in the same order. Steps that `is_linked` say what they wait for."""

    steps: list[RunStep]
    timetable: Timetable | None = None
    is_linked: bool = True


def trace(result: Result) -> Trace:
    if isinstance(result, Run) and result.events:
        if all(step.start is None for step in result.steps):
            return Trace(result.steps)
        state = RunState(result.events)
        return _timed(result.steps, state.knowledge.scene, [state.entries[step.id].step for step in result.steps])
    steps = [RunStep(id=number, **asdict(step)) for number, step in enumerate(result.steps, 1)]
    timetable = result.timetable if isinstance(result, Solution) else None
    if not (isinstance(result, Solution) and result.scene and len(result.plan) == len(steps) > 0) or isinstance(
        timetable, Overview
    ):
        return Trace(steps, timetable, is_linked=False)
    linked = _linked(steps, result.scene, list(result.plan))
    found = Trace(linked or steps) if steps[0].start is None else _timed(linked or steps, result.scene, [*result.plan])
    return replace(found, timetable=timetable or found.timetable, is_linked=bool(linked))


def _linked(steps: list[RunStep], scene: Scene, plan: list[PlanStep]) -> list[RunStep] | None:
    state = RunState.unstarted(scene)
    task = state.task
    planner = (SchedulePlanner if task.is_timed else SequencePlanner)(state, task.actions, None)
    if (proposal := planner.adopt(plan)) is None:
        return None
    # A schedule's moves come in order of start, which a plan file's steps need not.
    order = sorted(range(len(plan)), key=lambda index: (plan[index].start or 0) if task.is_timed else 0)
    moves = {index + 1: move for index, move in zip(order, proposal.moves, strict=True)}
    links, say = planner.link(moves), state.knowledge.say_changes
    return [
        replace(step, depends_on=tuple(links[step.id]), done_when=tuple(say(moves[step.id].changes))) for step in steps
    ]


def _timed(steps: list[RunStep], scene: Scene, plan: list[PlanStep]) -> Trace:
    if kind := kind_of(scene.folder.pddl):
        # The scheduling model's own facts would mean nothing to the user.
        steps, timetable = [replace(step, done_when=()) for step in steps], kind.lay_out(scene, plan)[0]
        if len(timetable.entries) == len(steps):
            return Trace(steps, timetable)
    entries = tuple(
        Entry(start=seconds(start), end=seconds(start + (planned.duration or 0)), name=step.text, title=step.text)
        for step, planned in zip(steps, plan, strict=True)
        for start in [planned.start or 0]
    )
    opens = min(entry.start for entry in entries) if scene.calendar.has_clock else 0
    return Trace(steps, Timetable(entries=entries, calendar=scene.calendar, opens=opens, left_out=()))
