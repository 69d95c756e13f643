"""This kind of schedule, as `scheduling.kinds.Kind` asks for it."""

from collections.abc import Collection, Sequence

from llmp.domain.building import Draft
from llmp.domain.forms import Statement
from llmp.domain.scene import Scene
from llmp.domain.statements import Passage
from llmp.pddl.model import Number, PlanStep, Problem
from llmp.scheduling.activities.closest import closest as closest
from llmp.scheduling.activities.conflicts import Conflicts
from llmp.scheduling.activities.cpsat import searches as searches
from llmp.scheduling.activities.layout import lay_out as lay_out
from llmp.scheduling.activities.problems import FLEXIBLE
from llmp.scheduling.activities.replanning import Remaining, RemainingWork


def without_wishes(scene: Scene, passages: Sequence[Passage], seconds: float) -> tuple[Draft, list[Statement]] | None:
    return Conflicts(scene, passages, seconds).without_wishes()


def conflicts(scene: Scene, passages: Sequence[Passage], seconds: float) -> list[str]:
    return Conflicts(scene, passages, seconds).reasons()


def remainder(
    problem: Problem,
    clock: Number,
    started: Sequence[PlanStep],
    bans: Collection[tuple[str, ...]],
    allowed: Collection[str],
    planned: Sequence[PlanStep] = (),
) -> tuple[Problem, tuple[PlanStep, ...]]:
    if problem.domain_name == FLEXIBLE:
        return RemainingWork(problem, clock).remainder(started, bans, allowed)
    return Remaining(problem, clock).remainder(started, bans, allowed)
