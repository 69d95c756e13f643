"""When there is no schedule: which wishes have to go, which sentences conflict, and how early the work could end."""

import time
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from llmp.domain.building import Draft, build
from llmp.domain.forms import Statement
from llmp.domain.scene import Scene
from llmp.domain.statements import Passage
from llmp.domain.timeline.windows import common
from llmp.errors import UnavailableError
from llmp.language.times.units import Span
from llmp.scheduling.activities.cpsat import Answer, schedule
from llmp.scheduling.activities.data import NEVER, Workload, read_workload
from llmp.scheduling.timetable import say_finish, seconds
from llmp.solving.protocol import Limits, Quality

_MAX_CITED_SENTENCES = 20


@dataclass(frozen=True)
class _Variant:
    """The task with some of its statements."""

    scene: Scene
    workload: Workload

    def names(self) -> dict[tuple[str, ...], str]:
        """PDDL names can shift when a statement goes. Types and labels stay."""
        return {(*types, self.scene.label(name)): name for name, types in self.scene.problem.objects.items()}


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
        core = self._shrink(whole, [each for each in passages if each.statements])
        cited = [f'"{each.sentence}"' for each in core[:_MAX_CITED_SENTENCES]]
        cited += [f"and {len(core) - len(cited)} more"] if len(core) > len(cited) else []
        caveat = "" if self._is_thorough else " (fewer may do: there was no time to try them all)"
        return [f"These cannot all hold{caveat}: {' '.join(cited)}", *finish]

    def _shrink(self, whole: _Variant, passages: list[Passage]) -> list[Passage]:
        """Drop ever smaller runs of sentences, and then single ones until none can go."""
        size = len(passages)
        while True:
            size, start, before = (size + 1) // 2, 0, len(passages)
            while start < len(passages):
                if time.monotonic() > self._deadline:
                    self._is_thorough = False
                    return passages
                rest = passages[:start] + passages[start + size :]
                if self._still_conflicts(rest, whole):
                    passages = rest
                else:
                    start += size
            if size <= 1 and len(passages) == before:
                return passages

    def _still_conflicts(self, passages: Sequence[Passage], whole: _Variant) -> bool:
        part = self._variant(_statements(passages))
        if part is None or not _asks_no_more(part, whole):
            return False
        status = self._solve(part.workload).status
        self._is_thorough &= status != "unknown"
        return status == "infeasible"

    def _earliest_finish(self, whole: _Variant, statements: Sequence[Statement]) -> list[str]:
        """Each deadline is lifted alone first, since the answer is most useful when the others stand."""
        deadlines = self._in_role("deadline", statements)
        for lifted in [[each] for each in deadlines[:8]] + [deadlines] * (len(deadlines) > 1):
            eased = self._variant(_without(statements, lifted))
            if eased is None or eased.scene.calendar.first_day not in (None, whole.scene.calendar.first_day):
                continue
            workload, names = eased.workload, whole.names()
            freed = [
                name
                for key, name in eased.names().items()
                if name in workload.activities and key in names
                if not _lies_within(
                    workload.activities[name].windows,
                    workload,
                    whole.workload.activities[names[key]].windows,
                    whole.workload,
                )
            ]
            answer = self._solve(replace(workload, objective="earliest"), "default", freed)
            counted = [
                each for each in answer.bookings if each.activity in freed or len(freed) == len(workload.activities)
            ]
            if counted:
                closes = seconds(workload.minutes(max(each.start + each.length for each in counted)))
                best = "the earliest possible" if answer.status == "optimal" else "the earliest found"
                when = say_finish(whole.scene.calendar, seconds(workload.minutes(workload.opens)), closes)
                return [f"Without {', '.join(_quoted(lifted))}, {best} finish is {when}."]
        return []

    def _works(self, statements: Sequence[Statement]) -> bool:
        variant = self._variant(statements)
        return variant is not None and self._solve(variant.workload).status in ("optimal", "feasible")

    def _variant(self, statements: Sequence[Statement]) -> _Variant | None:
        scene = build(self._scene.folder, statements).scene
        try:
            return _Variant(scene, read_workload(scene.problem)) if scene else None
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


def _asks_no_more(part: _Variant, whole: _Variant) -> bool:
    """Whether the part is the easier task. Dropping "there are two ovens" leaves one oven, and a false conflict."""
    names, workload, full = whole.names(), part.workload, whole.workload
    same = {name: names.get(key, "") for key, name in part.names().items()}
    if not all(same.values()):
        return False
    # Daily hours are laid out for as many days as a task could need, so with less work they simply stop sooner.
    times = [each.time for each in part.scene.problem.timed_literals]
    horizon = max(times) * full.ticks if times and not full.route and len(full.activities) > 1 else NEVER

    def is_as_open(name: str, choice: str | None) -> bool:
        windows = common(full.windows_with(same[name], choice and same[choice]), [(0, int(horizon))])
        return _lies_within(windows, full, workload.windows_with(name, choice), workload)

    for name, activity in workload.activities.items():
        original = full.activities[same[name]]
        if not (
            workload.minutes(activity.length) == full.minutes(original.length)
            and activity.is_required <= original.is_required
            and all(is_as_open(name, choice) for choice in (None, *activity.choices))
            and all(amount <= original.needs.get(same[each], 0) for each, amount in activity.needs.items())
            and (not activity.choices or set() < set(original.choices) <= {same[each] for each in activity.choices})
            and (same[activity.place] if activity.place else None) == original.place
        ):
            return False
    if workload.route and not (
        full.route
        and _lies_within(full.route.windows, full, workload.route.windows, workload)
        and all(
            workload.minutes(distance) == full.minutes(full.route.distances.get((same[a], same[b]), -1))
            for (a, b), distance in workload.route.distances.items()
        )
    ):
        return False
    successors: dict[str, set[str]] = defaultdict(set)
    for first, second in full.precedences:
        successors[first].add(second)
    return all(_leads_to(successors, same[first], same[second]) for first, second in workload.precedences) and all(
        capacity >= full.capacities[same[name]] for name, capacity in workload.capacities.items()
    )


def _lies_within(
    inner: Sequence[Span], inner_workload: Workload, outer: Sequence[Span], outer_workload: Workload
) -> bool:
    """The two workloads may count in different ticks."""
    scale, outer_scale = outer_workload.ticks, inner_workload.ticks
    return all(
        any(a * outer_scale <= start * scale and (b == NEVER or end * scale <= b * outer_scale) for a, b in outer)
        for start, end in inner
    )


def _leads_to(successors: Mapping[str, set[str]], first: str, last: str) -> bool:
    seen, pending = set[str](), [first]
    while pending and last not in seen:
        new = successors[pending.pop()] - seen
        seen |= new
        pending += new
    return last in seen
