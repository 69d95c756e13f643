"""Group a plan's steps into a few phases, each of which ends with part of the goal reached."""

from collections.abc import Sequence
from dataclasses import dataclass

from llmp.domain.scene import Scene
from llmp.pddl.logic import conjuncts
from llmp.pddl.model import Atom, Fact, PlanStep
from llmp.pddl.states import World

MAX_PHASES = 6


@dataclass(frozen=True)
class Phase:
    """`goals` are those that the steps with these indices bring about for the last time."""

    steps: range
    goals: tuple[Fact, ...] = ()


def phases_of(scene: Scene, plan: Sequence[PlanStep]) -> list[Phase]:
    """They cover the plan, in order."""
    goals = {(goal.predicate, *goal.terms) for goal in conjuncts(scene.problem.goal) if isinstance(goal, Atom)}
    world = World(scene.folder.pddl, scene.problem)
    state, reached_at = world.mutable(), dict[Fact, int]()
    for number, step in enumerate(plan if all(step.start is None for step in plan) else (), 1):
        changes = world.changes(step, state)
        reached_at |= {fact: number for fact in sorted(changes.added & goals) if fact not in state.facts}
        state.commit(changes)
    ends = sorted({*reached_at.values(), len(plan)})
    if len(ends) > MAX_PHASES:
        ends = [ends[len(ends) * part // MAX_PHASES - 1] for part in range(1, MAX_PHASES + 1)]
    in_order = sorted(reached_at, key=reached_at.__getitem__)
    return [
        Phase(range(start, end), tuple(goal for goal in in_order if start < reached_at[goal] <= end))
        for start, end in zip([0, *ends], ends, strict=False)
        if end > start
    ]
