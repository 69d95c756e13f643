"""A task with some of its statements, compared with the whole task."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from llmp.domain.scene import Scene
from llmp.domain.timeline.windows import common, merged
from llmp.language.times.units import Span
from llmp.scheduling.activities.layout import Names
from llmp.scheduling.activities.modes import NEVER, Mode
from llmp.scheduling.activities.workload import Activity, Workload


@dataclass(frozen=True)
class Variant:
    """`assumed` has the keys of its assumptions."""

    scene: Scene
    workload: Workload
    assumed: frozenset[str]

    @cached_property
    def names(self) -> Names:
        return Names(self.scene)

    def freed_from(self, whole: "Variant") -> list[str]:
        """The activities that can run at times at which they cannot in the whole task."""
        freed = []
        for name, activity in self.workload.activities.items():
            original = whole.workload.activities.get(whole.names.find(self.names.key(name)) or "")
            if original and not _lies_within(self._open(activity), whole._open(original), NEVER):
                freed.append(name)
        return freed

    def asks_no_more(self, whole: "Variant") -> bool:
        """Whether this is the easier task. Dropping "there are two ovens" leaves one oven, and a false conflict."""
        part, full = self.workload, whole.workload
        if self.assumed - whole.assumed or self.scene.calendar.first_day not in (None, whole.scene.calendar.first_day):
            return False
        named = [*part.activities, *part.capacities, *(each.place for each in part.activities.values() if each.place)]
        named += [place for trip in part.route.distances for place in trip] if part.route else []
        same = {name: whole.names.find(self.names.key(name)) or "" for name in named}
        if not all(same.values()):
            return False
        successors: dict[str, set[str]] = defaultdict(set)
        for first, second in full.precedences:
            successors[first].add(second)
        longest = {(wait.first, wait.second): wait.longest * full.tick for wait in full.waits}
        return (
            all(
                self._is_as_easy(each, full.activities[same[name]], whole, same)
                for name, each in part.activities.items()
            )
            and self._travels_as_easily(whole, same)
            and all(_leads_to(successors, same[first], same[second]) for first, second in part.precedences)
            and all(capacity >= full.capacities[same[name]] for name, capacity in part.capacities.items())
            and all(w.longest * part.tick >= longest.get((same[w.first], same[w.second]), NEVER) for w in part.waits)
            and all(
                same[resource] in full.changeovers
                and each.between(a, b) * part.tick
                <= full.changeovers[same[resource]].between(same[a], same[b]) * full.tick
                for resource, each in part.changeovers.items()
                for a in each.setups
                for b in each.setups
            )
        )

    def _is_as_easy(self, activity: Activity, original: Activity, whole: "Variant", same: Mapping[str, str]) -> bool:
        # Repeating hours are laid out for as many days as a task could need, so with less work they simply stop sooner.
        horizon = self._horizon if len(whole.workload.activities) > 1 and not whole.workload.route else NEVER

        def covers(mode: Mode, other: Mode) -> bool:
            return (
                mode.length * self.workload.tick == other.length * whole.workload.tick
                and mode.pauses >= other.pauses
                and all(amount <= other.needs.get(same[each], 0) for each, amount in mode.needs.items())
                and _lies_within(whole._seconds(other.windows.spans), self._seconds(mode.windows.spans), horizon)
            )

        return (
            activity.is_required <= original.is_required
            and (same[activity.place] if activity.place else None) == original.place
            and all(any(covers(mode, other) for mode in activity.modes) for other in original.modes)
            and (
                activity.starts is None
                or (
                    original.starts is not None
                    and _lies_within(whole._seconds(original.starts), self._seconds(activity.starts), horizon)
                )
            )
        )

    def _travels_as_easily(self, whole: "Variant", same: Mapping[str, str]) -> bool:
        route, full = self.workload.route, whole.workload.route
        if not (route and full):
            return not route
        return _lies_within(whole._seconds(full.windows), self._seconds(route.windows), NEVER) and all(
            distance * self.workload.tick == full.distances.get((same[a], same[b]), -1) * whole.workload.tick
            for (a, b), distance in route.distances.items()
        )

    def _open(self, activity: Activity) -> list[Span]:
        return self._seconds(merged(span for mode in activity.modes for span in mode.windows.spans))

    @cached_property
    def _horizon(self) -> int:
        return round(max((each.time for each in self.scene.problem.timed_literals), default=0) * 60) or NEVER

    def _seconds(self, spans: Sequence[Span]) -> list[Span]:
        tick = self.workload.tick * 60
        return [(round(start * tick), NEVER if end >= NEVER - 1 else round(end * tick)) for start, end in spans]


def _lies_within(inner: Sequence[Span], outer: Sequence[Span], horizon: int) -> bool:
    """Up to the horizon. A span may be a single time."""
    inner = [(start, min(end, horizon) + 1) for start, end in inner if start < horizon]
    return merged(inner) == common(inner, [(start, end + 1) for start, end in outer])


def _leads_to(successors: Mapping[str, set[str]], first: str, last: str) -> bool:
    seen, pending = set[str](), [first]
    while pending and last not in seen:
        new = successors[pending.pop()] - seen
        seen |= new
        pending += new
    return last in seen
