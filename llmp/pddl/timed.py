"""Replay a timed plan, by the semantics of PDDL 2.1 or with the events of one instant put in order."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import chain
from typing import NamedTuple

from llmp.errors import Issue
from llmp.pddl import model as m
from llmp.pddl.evaluation import Changes, UndefinedError
from llmp.pddl.footprints import Readers, footprint
from llmp.pddl.logic import Binding, conjuncts, ground
from llmp.pddl.states import bind
from llmp.pddl.tokens import simplest
from llmp.pddl.verdicts import Replay, Verdict, rejected
from llmp.pddl.writer import write_fact, write_number

# Planners print three decimals, so a duration such as 10/3 cannot be written exactly.
_ROUNDING = Fraction(1, 1000)
_DURATION = m.Fluent("?duration")
_LITERAL = "a timed literal"


class _Event(NamedTuple):
    """The start or the end of step `number`, or all of an instantaneous one. A start also tests `bounds`."""

    number: int
    label: str
    condition: m.Formula
    effects: tuple[m.Effect, ...]
    binding: Binding
    duration: m.Number
    bounds: m.Formula = m.TRUE


class _Instant(NamedTuple):
    """What happens at one time. Each of `brief` is a step that takes no time, as its one or two events."""

    ends: list[_Event]
    brief: list[tuple[_Event, ...]]
    literals: list[m.TimedLiteral]
    starts: list[_Event]


class _FailureError(Exception):
    def __init__(self, *issues: Issue) -> None:
        self.issues = issues


def validate_timed(replay: Replay, back_to_back: bool) -> Verdict:
    """The plan ends with its last step: later timed literals do not happen."""
    timeline = _BackToBack(replay) if back_to_back else _Simultaneous(replay)
    try:
        return replay.conclude(timeline.run())
    except _FailureError as failure:
        return rejected(failure.issues)


class _Timeline:
    def __init__(self, replay: Replay) -> None:
        self.replay = replay
        self.state = replay.state
        self.domain = replay.world.domain
        self.now: m.Number = 0
        self._invariants: dict[int, _Event] = {}
        self._running = Readers(self.state.universe)

    def run(self) -> m.Number:
        instants = self._instants()
        makespan = max(instants, default=0)
        for literal in self.replay.world.problem.timed_literals:
            if literal.time <= makespan:
                instants.setdefault(literal.time, _Instant([], [], [], [])).literals.append(literal)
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
        return makespan

    def happen(self, instant: _Instant) -> None:
        raise NotImplementedError

    def _instants(self) -> dict[m.Number, _Instant]:
        instants: dict[m.Number, _Instant] = {}
        for number, step in enumerate(self.replay.steps, 1):
            start, duration = self._times(number, step)
            first = instants.setdefault(start, _Instant([], [], [], []))
            if plain := self.domain.actions.get(step.action):
                event = _Event(number, "precondition", plain.precondition, plain.effects, bind(plain, step), 0)
                first.brief.append((event,))
                continue
            action = self.domain.durative_actions[step.action]
            common = bind(action, step), duration
            begin = _Event(number, "start condition", action.at_start, action.start_effects, *common, action.duration)
            end = _Event(number, "end condition", action.at_end, action.end_effects, *common)
            self._invariants[number] = _Event(number, "over-all condition", action.over_all, (), *common)
            if duration:
                first.starts.append(begin)
                instants.setdefault(simplest(start + duration), _Instant([], [], [], [])).ends.append(end)
            else:
                first.brief.append((begin, end))
        return instants

    def _times(self, number: int, step: m.PlanStep) -> tuple[m.Number, m.Number]:
        if issues := self.replay.malformed(number):
            raise _FailureError(*issues)
        if step.start is None:
            fault = "the problem is timed, so each step needs a start time, as in '1.0: (action ...) [2.5]'"
        elif step.duration is None and step.action not in self.domain.actions:
            fault = "the action is durative, so the step needs a duration, as in '1.0: (action ...) [2.5]'"
        elif step.start < 0 or (step.duration or 0) < 0:
            fault = "a start time or a duration cannot be negative"
        else:
            return step.start, step.duration or 0
        raise _FailureError(self.replay.issue(number, "timing", fault))

    def fail(self, number: int, code: str, message: str) -> _FailureError:
        return _FailureError(self.replay.issue(number, code, f"at time {write_number(self.now)}, {message}"))

    def holds(self, event: _Event) -> bool:
        self.state.clock = event.duration
        return self.state.test(event.condition, event.binding) and not self._broken_bound(event)

    def require(self, event: _Event, code: str = "precondition") -> None:
        if self.holds(event):
            return
        if broken := self._broken_bound(event):
            raise self.fail(event.number, "duration", broken)
        wording = f"at time {write_number(self.now)}, the {event.label} {{}} is false"
        unmet = self.state.unmet(event.condition, event.binding)
        raise _FailureError(*self.replay.failures(event.number, code, unmet, wording))

    def _broken_bound(self, event: _Event) -> str | None:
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
            if limit % _ROUNDING == 0 or abs(Fraction(limit - event.duration)) >= _ROUNDING:
                sign = bound.operator.translate(str.maketrans("<>", "><")) if mirrored else bound.operator
                words = {"=": "", "<": "under ", "<=": "at most ", ">=": "at least ", ">": "over "}[sign]
                return f"{lasts}, but must be {words}{write_number(limit)}"
        return None

    def changes(self, event: _Event) -> Changes:
        self.state.clock = event.duration
        try:
            return self.state.changes(event.effects, event.binding)
        except UndefinedError as error:
            raise self.fail(event.number, "undefined-value", str(error)) from None

    def commit_literals(self, literals: Sequence[m.TimedLiteral]) -> Changes:
        added = frozenset(literal.fact for literal in literals if literal.holds)
        changes = Changes(added, frozenset(literal.fact for literal in literals if not literal.holds) - added, {})
        if literals:
            self.replay.commit(changes, f"{_LITERAL} at time {write_number(self.now)}")
        return changes

    def check_running(self, touched: Iterable[m.Fact]) -> None:
        for number in sorted({number for fact in touched for number in self._running.of(fact)}):
            self.require(self._invariants[number], "over-all")


class _Simultaneous(_Timeline):
    """All events of an instant see the state before it, and none may touch what another reads or changes."""

    def happen(self, instant: _Instant) -> None:
        events = sorted([*instant.ends, *chain(*instant.brief), *instant.starts], key=lambda event: event.number)
        if len(events) + bool(instant.literals) > 1:
            self._check_interference(events, instant.literals)
        for event in events:
            self.require(event)
        planned = [self.changes(event) for event in events]
        before = {key: self.state.values.get(key, 0) for changes in planned for key in changes.values}
        for event, changes in zip(events, planned, strict=True):
            # Only increases and decreases can meet on one value, and they add up.
            values = {key: new + self.state.values.get(key, 0) - before[key] for key, new in changes.values.items()}
            self.replay.commit(changes._replace(values=values), event.number)
        planned.append(self.commit_literals(instant.literals))
        self.check_running(fact for changes in planned for part in changes for fact in part)

    def _check_interference(self, events: Sequence[_Event], literals: Sequence[m.TimedLiteral]) -> None:
        readers = Readers(self.state.universe)
        writes = [(-1, literal.fact, "adds" if literal.holds else "deletes") for literal in literals]
        for index, event in enumerate(events):
            readers.add(index, footprint([event.condition, event.bounds, *event.effects], event.binding, self.domain))
            self.state.clock = event.duration
            writes += [(index, *_write(*firing)) for firing in self.state.firing(event.effects, event.binding)]
        writers: dict[m.Fact, dict[str, set[int]]] = {}
        for index, fact, verb in writes:
            rivals = [(other, "depends on") for other in readers.of(fact)]
            for other_verb, others in writers.setdefault(fact, {}).items():
                if other_verb != verb or verb == "sets":
                    rivals += [(other, other_verb) for other in others]
            writers[fact].setdefault(verb, set()).add(index)
            for other, other_verb in sorted(rivals):
                if other != index:
                    (first, does), (second, did) = sorted([(index, verb), (other, other_verb)], reverse=True)
                    culprit = _LITERAL if second < 0 else self.replay.name(events[second].number)
                    message = f"it {does} {write_fact(fact)}, which {culprit} {did} at the same instant"
                    raise self.fail(events[first].number, "interference", f"{message}; leave a small gap between them")


class _BackToBack(_Timeline):
    """Ends, then timed literals, then starts, one event at a time.

    Within a group, an event whose condition is false waits for the others, so the order of a plan's lines matters
    little. A step that takes no time happens, whole, at the first chance after the ends.
    """

    def happen(self, instant: _Instant) -> None:
        self._insist([(event,) for event in instant.ends])
        waiting = self._drain(instant.brief)
        self.check_running(chain(*self.commit_literals(instant.literals)))
        self._insist([*self._drain(waiting), *((event,) for event in instant.starts)])

    def _insist(self, groups: list[tuple[_Event, ...]]) -> None:
        for events in self._drain(groups):
            self._perform(events)

    def _drain(self, groups: list[tuple[_Event, ...]]) -> list[tuple[_Event, ...]]:
        """Perform all that can be, and return the rest."""
        while True:
            waiting = []
            for events in groups:
                if self._is_ready(events):
                    self._perform(events)
                else:
                    waiting.append(events)
            if len(waiting) == len(groups):
                return waiting
            groups = waiting

    def _is_ready(self, events: tuple[_Event, ...]) -> bool:
        first = events[0]
        if not self.holds(first):
            return False
        if len(events) == 1:
            return True
        with self.state.supposing(self.changes(first)):
            return self.holds(self._invariants[first.number]) and self.holds(events[1])

    def _perform(self, events: tuple[_Event, ...]) -> None:
        for index, event in enumerate(events):
            if index:
                self.require(self._invariants[event.number], "over-all")
            self.require(event)
            changes = self.changes(event)
            self.replay.commit(changes, event.number)
            self.check_running(chain(*changes))


def _write(effect: m.Effect, binding: Binding) -> tuple[m.Fact, str]:
    """What the effect touches, and a verb for how. Only effects with the same verb commute, and 'sets' never does."""
    change = effect.change
    if isinstance(change, m.Update):
        verb = "adjusts" if change.operator in ("increase", "decrease") else "sets"
        return ground(change.fluent.function, change.fluent.terms, binding), verb
    return ground(change.atom.predicate, change.atom.terms, binding), "adds" if isinstance(change, m.Add) else "deletes"
