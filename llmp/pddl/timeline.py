"""A timed plan as events at instants, and what both ways to replay it share."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

from llmp.errors import Issue
from llmp.pddl import model as m
from llmp.pddl.constraints.monitor import Monitor
from llmp.pddl.evaluation import Changes, UndefinedError
from llmp.pddl.footprints import Readers, footprint
from llmp.pddl.logic import Binding, conjuncts
from llmp.pddl.states import bind
from llmp.pddl.tokens import simplest
from llmp.pddl.verdicts import Replay
from llmp.pddl.writer import write_number

_DURATION = m.Fluent("?duration")
LITERAL = "a timed literal"
_MOMENTS = ("at start", "over all", "at end")


class Event(NamedTuple):
    """The start or the end of step `number`, or all of an instantaneous one. A start also tests `bounds`."""

    number: int
    label: str
    condition: m.Formula
    effects: tuple[m.Effect, ...]
    binding: Binding
    duration: m.Number
    bounds: m.Formula = m.TRUE
    soft: Sequence[m.SoftCondition] = ()


class Instant(NamedTuple):
    """What happens at one time. Each of `brief` is a step that takes no time, as its one or two events."""

    ends: list[Event]
    brief: list[tuple[Event, ...]]
    literals: list[m.TimedLiteral]
    starts: list[Event]


class FailureError(Exception):
    def __init__(self, *issues: Issue) -> None:
        self.issues = issues


class Timeline:
    def __init__(self, replay: Replay) -> None:
        self.replay = replay
        self.state = replay.state
        self.domain = replay.world.domain
        self.now: m.Number = 0
        self._invariants: dict[int, Event] = {}
        self._running = Readers(self.state.universe)
        self._unmet_meanwhile: dict[int, set[tuple[int, tuple[str, ...]]]] = {}

    def run(self) -> m.Number:
        spans = [self._span(number, step) for number, step in enumerate(self.replay.steps, 1)]
        makespan = max((end for _, end in spans), default=0)
        instants = self._instants(spans, self.literals(makespan))
        for self.now in sorted(instants):
            instant = instants[self.now]
            # An over-all condition holds on the open interval: not at its step's end, and only after its start.
            for event in instant.ends:
                self._running.remove(event.number)
            self.happen(instant)
            for event in instant.starts:
                invariant = self._invariants[event.number]
                self.require(invariant, "over-all")
                self._running.add(event.number, footprint([invariant.condition], event.binding, self.domain))
            if self.replay.monitor:
                self._settle(instant, self.replay.monitor)
        return makespan

    def happen(self, instant: Instant) -> None:
        raise NotImplementedError

    def literals(self, makespan: m.Number) -> Sequence[m.TimedLiteral]:
        """Those that happen."""
        raise NotImplementedError

    def instant_of(self, times: set[m.Number]) -> dict[m.Number, m.Number]:
        raise NotImplementedError

    def excuses(self, duration: m.Number, limit: m.Number) -> bool:
        """Whether a duration on the wrong side of its limit is near enough."""
        raise NotImplementedError

    def _settle(self, instant: Instant, monitor: Monitor) -> None:
        for event in (*(events[0] for events in instant.brief), *instant.starts):
            monitor.take(event.number)
        monitor.settle(self.now)
        for event in instant.ends:
            monitor.count(self._invariants[event.number].soft, self._unmet_meanwhile.pop(event.number, ()))
        self._unmet_meanwhile.update((e.number, set()) for e in instant.starts if self._invariants[e.number].soft)
        for number, unmet in self._unmet_meanwhile.items():
            invariant = self._invariants[number]
            self.state.clock = invariant.duration
            unmet |= monitor.unmet(invariant.soft, invariant.binding)

    def _instants(
        self, spans: Sequence[tuple[m.Number, m.Number]], literals: Sequence[m.TimedLiteral]
    ) -> dict[m.Number, Instant]:
        times = self.instant_of({*chain(*spans), *(literal.time for literal in literals)})
        instants = {time: Instant([], [], [], []) for time in times.values()}
        for literal in literals:
            instants[times[literal.time]].literals.append(literal)
        for number, (step, span) in enumerate(zip(self.replay.steps, spans, strict=True), 1):
            first, last = instants[times[span[0]]], instants[times[span[1]]]
            if plain := self.domain.actions.get(step.action):
                event = Event(number, "precondition", plain.precondition, plain.effects, bind(plain, step), 0)
                first.brief.append((event._replace(soft=plain.preferences),))
                continue
            action = self.domain.durative_actions[step.action]
            common = bind(action, step), step.duration or 0
            early, during, late = ([each for each in action.preferences if each.moment == at] for at in _MOMENTS)
            begin = Event(
                number, "start condition", action.at_start, action.start_effects, *common, action.duration, early
            )
            end = Event(number, "end condition", action.at_end, action.end_effects, *common, soft=late)
            self._invariants[number] = Event(number, "over-all condition", action.over_all, (), *common, soft=during)
            if first is last:
                first.brief.append((begin, end))
            else:
                first.starts.append(begin)
                last.ends.append(end)
        return instants

    def _span(self, number: int, step: m.PlanStep) -> tuple[m.Number, m.Number]:
        if issues := self.replay.malformed(number):
            raise FailureError(*issues)
        if step.start is None:
            fault = "the problem is timed, so each step needs a start time, as in '1.0: (action ...) [2.5]'"
        elif step.duration is None and step.action not in self.domain.actions:
            fault = "the action is durative, so the step needs a duration, as in '1.0: (action ...) [2.5]'"
        elif step.start < 0 or (step.duration or 0) < 0:
            fault = "a start time or a duration cannot be negative"
        else:
            lasts = 0 if step.action in self.domain.actions else step.duration or 0
            return step.start, simplest(step.start + lasts)
        raise FailureError(self.replay.issue(number, "timing", fault))

    def fail(self, number: int, code: str, message: str) -> FailureError:
        return FailureError(self.replay.issue(number, code, f"at time {write_number(self.now)}, {message}"))

    def holds(self, event: Event) -> bool:
        self.state.clock = event.duration
        return self.state.test(event.condition, event.binding) and not self._broken_bound(event)

    def require(self, event: Event, code: str = "precondition") -> None:
        if self.holds(event):
            return
        if broken := self._broken_bound(event):
            raise self.fail(event.number, "duration", broken)
        wording = f"at time {write_number(self.now)}, the {event.label} {{}} is false"
        unmet = self.state.unmet(event.condition, event.binding)
        raise FailureError(*self.replay.failures(event.number, code, unmet, wording))

    def _broken_bound(self, event: Event) -> str | None:
        for bound in conjuncts(event.bounds):
            if self.state.test(bound, event.binding):
                continue
            lasts = f"the duration is {write_number(event.duration)}"
            if not isinstance(bound, m.Comparison) or _DURATION not in (bound.left, bound.right):
                return f"{lasts}, which the action does not allow"
            mirrored = bound.left != _DURATION
            try:
                limit = self.state.value(bound.left if mirrored else bound.right, event.binding)
            except UndefinedError as error:
                return f"the duration cannot be worked out: {error}"
            if not self.excuses(event.duration, limit):
                sign = bound.operator.translate(str.maketrans("<>", "><")) if mirrored else bound.operator
                words = {"=": "", "<": "under ", "<=": "at most ", ">=": "at least ", ">": "over "}[sign]
                return f"{lasts}, but must be {words}{write_number(limit)}"
        return None

    def score(self, event: Event) -> None:
        if event.soft and self.replay.monitor:
            self.state.clock = event.duration
            self.replay.monitor.count(event.soft, self.replay.monitor.unmet(event.soft, event.binding))

    def changes(self, event: Event) -> Changes:
        self.state.clock = event.duration
        try:
            return self.state.changes(event.effects, event.binding)
        except UndefinedError as error:
            raise self.fail(event.number, "undefined-value", str(error)) from None

    def commit_literals(self, literals: Sequence[m.TimedLiteral]) -> Changes:
        added = frozenset(literal.fact for literal in literals if literal.holds)
        changes = Changes(added, frozenset(literal.fact for literal in literals if not literal.holds) - added, {})
        if literals:
            self.replay.commit(changes, f"{LITERAL} at time {write_number(self.now)}")
        return changes

    def check_running(self, touched: Iterable[m.Fact]) -> None:
        for number in sorted({number for fact in touched for number in self._running.of(fact)}):
            self.require(self._invariants[number], "over-all")
