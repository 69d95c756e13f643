"""When there is no schedule: which wishes have to go, which sentences conflict, and how early the work could end."""

import time
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial

from llmp.domain.building import Draft, build
from llmp.domain.forms import Statement
from llmp.domain.scene import Scene
from llmp.domain.statements import Passage
from llmp.errors import UnavailableError
from llmp.scheduling.activities.cpsat import Answer, schedule
from llmp.scheduling.activities.problems import read_workload
from llmp.scheduling.activities.variants import Variant
from llmp.scheduling.activities.workload import Workload
from llmp.scheduling.shared.cores import say_conflict, shrink
from llmp.scheduling.timetable import say_finish, seconds
from llmp.solving.protocol import Limits, Quality

_LIFTING_SECONDS = 3
# How the assumptions begin that say how words were read.
_READINGS = ("Read ", "Durations without", "A day ", "Times are in")


class Conflicts:
    """Experiments on a task that has no schedule, all within one allowance of time."""

    def __init__(self, scene: Scene, passages: Sequence[Passage], seconds: float) -> None:
        self._scene, self._passages = scene, [each for each in passages if each.statements]
        self._deadline = time.monotonic() + seconds
        self._is_thorough = True

    def without_wishes(self) -> tuple[Draft, list[Statement]] | None:
        """The task less the wishes that cannot be met, and those wishes. The earlier of two rivals is kept."""
        statements = _statements(self._passages)
        dropped = self._in_role("wish", statements)
        if not dropped or not self._works(_without(statements, dropped)):
            return None
        for wish in list(dropped):
            if self._works(_without(statements, others := _without(dropped, [wish]))):
                dropped = others
        return build(self._scene.folder, _without(statements, dropped)), dropped

    def reasons(self) -> list[str]:
        passages = [
            Passage(each.sentence, _without(each.statements, self._in_role("wish", each.statements)))
            for each in self._passages
        ]
        if not (whole := self._variant(_statements(passages))) or self._solve(whole.workload).status != "infeasible":
            passages, whole = self._passages, self._variant(_statements(self._passages))
        if whole is None:
            return []
        finish = self._earliest_finish(whole, _statements(passages))
        core, had_time = shrink(
            [p for p in passages if p.statements], partial(self._still_conflicts, whole), self._deadline
        )
        return [say_conflict(core, had_time and self._is_thorough), *finish, *self._assumed(_statements(core))]

    def _assumed(self, core: Sequence[Statement]) -> list[str]:
        """What llmp assumed in these statements, and without which they might hold."""
        draft = build(self._scene.folder, core)
        self._deadline = max(self._deadline, time.monotonic() + _LIFTING_SECONDS)
        lifted = {key: self._variant(core, [key]) for key in draft.liftable}
        # An assumption that the rules cannot lift cannot be cleared either.
        stuck = [
            key for key, each in lifted.items() if each and draft.scene and each.scene.problem == draft.scene.problem
        ]
        guilty = [key for key in lifted if key not in stuck and self._works(core, [key])]
        if not guilty and len(lifted) > 1 and self._works(core, list(lifted)):
            guilty = list(lifted)
        guesses = [each for each in draft.assumptions if each.startswith(_READINGS)]
        named = [*guesses, *(text for key in dict.fromkeys([*guilty, *stuck]) for text in draft.liftable[key])]
        return [f"This rests on what was assumed: {' '.join(named)}"] if named else []

    def _still_conflicts(self, whole: Variant, passages: Sequence[Passage]) -> bool:
        part = self._variant(_statements(passages))
        if part is None or not part.asks_no_more(whole):
            return False
        status = self._solve(part.workload).status
        self._is_thorough &= status != "unknown"
        return status == "infeasible"

    def _earliest_finish(self, whole: Variant, statements: Sequence[Statement]) -> list[str]:
        """Each deadline is lifted alone first, since the answer is most useful when the others stand."""
        deadlines = self._in_role("deadline", statements)
        for lifted in [[each] for each in deadlines[:8]] + [deadlines] * (len(deadlines) > 1):
            eased = self._variant(_without(statements, lifted))
            if eased is None or eased.scene.calendar.first_day not in (None, whole.scene.calendar.first_day):
                continue
            workload, freed = eased.workload, eased.freed_from(whole)
            answer = self._solve(replace(workload, objective="earliest", targets=()), "default", freed)
            counted = [
                each for each in answer.bookings if each.activity in freed or len(freed) == len(workload.activities)
            ]
            if counted:
                closes = seconds(workload.minutes(max(each.end for each in counted)))
                best = "the earliest possible" if answer.status == "optimal" else "the earliest found"
                when = say_finish(whole.scene.calendar, seconds(workload.minutes(workload.opens)), closes)
                return [f"Without {', '.join(_quoted(lifted))}, {best} finish is {when}."]
        return []

    def _works(self, statements: Sequence[Statement], lifted: Sequence[str] = ()) -> bool:
        variant = self._variant(statements, lifted)
        return variant is not None and self._solve(variant.workload).status in ("optimal", "feasible")

    def _variant(self, statements: Sequence[Statement], lifted: Sequence[str] = ()) -> Variant | None:
        draft = build(self._scene.folder, statements, lifted)
        scene = draft.scene
        try:
            return (
                Variant(scene, read_workload(scene.problem, endless=True), frozenset(draft.liftable)) if scene else None
            )
        except UnavailableError:
            return None

    def _solve(self, workload: Workload, quality: Quality = "fast", watched: Sequence[str] = ()) -> Answer:
        return schedule(workload, Limits(seconds=(self._deadline - time.monotonic()) / 2, quality=quality), watched)

    def _in_role(self, role: str, statements: Sequence[Statement]) -> list[Statement]:
        return [each for each in statements if self._scene.folder.roles.get(each.form.name) == role]


def _statements(passages: Sequence[Passage]) -> list[Statement]:
    return [statement for passage in passages for statement in passage.statements]


def _without(statements: Sequence[Statement], dropped: Collection[Statement]) -> list[Statement]:
    return [each for each in statements if not any(each is other for other in dropped)]


def _quoted(statements: Sequence[Statement]) -> list[str]:
    return [f'"{each}"' for each in statements]
