"""Group a plan's steps into a few phases, each of which ends with part of the goal reached."""

from collections.abc import Sequence

from llmp.domain.scene import Scene
from llmp.pddl.model import Add, And, Atom, PlanStep

MAX_PHASES = 6


def phases_of(scene: Scene, plan: Sequence[PlanStep]) -> list[range]:
    """Ranges of step indices that cover the plan, in order."""
    goal = scene.problem.goal
    goals = set(goal.parts if isinstance(goal, And) else (goal,))
    reached_at = {atom: index for index, step in enumerate(plan) for atom in _added(scene, step) if atom in goals}
    ends = sorted({index + 1 for index in reached_at.values()} | {len(plan)})
    if len(ends) > MAX_PHASES:
        ends = [ends[len(ends) * part // MAX_PHASES - 1] for part in range(1, MAX_PHASES + 1)]
    return [range(start, end) for start, end in zip([0, *ends], ends, strict=False) if end > start]


def _added(scene: Scene, step: PlanStep) -> list[Atom]:
    action = scene.folder.pddl.actions.get(step.action)
    if action is None:
        return []
    binding = {parameter.name: name for parameter, name in zip(action.parameters, step.args, strict=True)}
    atoms = [effect.change.atom for effect in action.effects if isinstance(effect.change, Add)]
    return [Atom(atom.predicate, tuple(binding.get(term, term) for term in atom.terms)) for atom in atoms]
