"""Why a rota, rounds or a trip has no schedule, in the user's sentences."""

import time
from collections.abc import Callable, Sequence

from llmp.domain.building import Draft, build
from llmp.domain.scene import Scene
from llmp.domain.statements import Passage
from llmp.pddl.model import PlanStep, Problem
from llmp.scheduling.shared.cores import cite, say_conflict, shrink
from llmp.scheduling.shared.easing import Easing
from llmp.solving.protocol import Limits, Outcome

Solver = Callable[[Problem, Limits, Sequence[PlanStep] | None], Outcome]
"""It is given the steps of an earlier plan, if it is to keep as many as it can."""


class Conflict:
    """Experiments on a task that has no schedule, all within one allowance of time."""

    def __init__(self, scene: Scene, solve: Solver, easing: Easing, seconds: float) -> None:
        self._scene, self._solve, self._easing, self._deadline = scene, solve, easing, time.monotonic() + seconds
        self._verdicts: dict[tuple[int, ...], str] = {}

    def reasons(self, passages: Sequence[Passage]) -> list[str]:
        """Sentences without which there is a schedule are told apart from those that only set the scene."""
        core, is_whole = shrink([each for each in passages if each.statements], self._still_conflicts, self._deadline)
        is_thorough = is_whole and "gave_up" not in self._verdicts.values()
        culprits = [each for each in core if is_thorough and self._restricts(each, core, passages)]
        reasons = [say_conflict(core, is_thorough)]
        if 0 < len(culprits) < len(core):
            given = cite([each for each in core if not any(each is culprit for culprit in culprits)])
            opening = say_conflict(culprits, True) if culprits[1:] else f"This cannot hold: {cite(culprits)}"
            reasons = [opening, f"That is so given: {given}"]
        shown = self._draft(passages).assumptions
        assumed = [each for each in self._draft(core).assumptions if each in shown]
        binding = [each for each in assumed if any(words in each for words in self._easing.assumptions)]
        return [*reasons, *(f"This was assumed, and may take part: {each}" for each in binding)]

    def _still_conflicts(self, passages: Sequence[Passage]) -> bool:
        if (key := tuple(map(id, passages))) not in self._verdicts:
            part, self._verdicts[key] = self._draft(passages).scene, "no easier"
            if part and self._easing.asks_no_more(part, self._scene):
                limits = Limits(seconds=(self._deadline - time.monotonic()) / 4, quality="fast")
                self._verdicts[key] = self._solve(part.problem, limits, None).status
        return self._verdicts[key] == "unsolvable"

    def _restricts(self, passage: Passage, core: Sequence[Passage], passages: Sequence[Passage]) -> bool:
        """In the core it may be the last to name someone, and so look like part of the scene."""
        if self._verdicts.get(tuple(id(each) for each in core if each is not passage)) == "solved":
            return True
        others = [each for each in passages if each is not passage]
        part = self._draft(others).scene if time.monotonic() < self._deadline else None
        return part is not None and self._easing.asks_no_more(part, self._scene)

    def _draft(self, passages: Sequence[Passage]) -> Draft:
        return build(self._scene.folder, [statement for each in passages for statement in each.statements])
