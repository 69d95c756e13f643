"""Replay a timed plan, by the semantics of PDDL 2.1 or with the events of one instant put in order."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import chain

from llmp.pddl import model as m
from llmp.pddl.evaluation import UndefinedError
from llmp.pddl.footprints import Readers, footprint
from llmp.pddl.logic import Binding, ground
from llmp.pddl.timeline import LITERAL, Event, FailureError, Instant, Timeline
from llmp.pddl.verdicts import Replay, Verdict
from llmp.pddl.writer import write_fact

# Planners print three decimals, so a duration such as 10/3 cannot be written exactly.
_ROUNDING = Fraction(1, 1000)


def validate_timed(replay: Replay, back_to_back: bool, tolerance: m.Number) -> Verdict:
    timeline = _BackToBack(replay) if back_to_back else _Simultaneous(replay, tolerance)
    try:
        return replay.conclude(timeline.run())
    except FailureError as failure:
        return replay.reject(failure.issues)


class _Simultaneous(Timeline):
    """All events of an instant see the state before it, and none may touch what another reads or changes.

    As in VAL, an instant takes in all that follows within a tenth of the tolerance, and every timed literal happens.
    """

    def __init__(self, replay: Replay, tolerance: m.Number) -> None:
        super().__init__(replay)
        self.tolerance = tolerance

    def literals(self, makespan: m.Number) -> Sequence[m.TimedLiteral]:
        return self.replay.world.problem.timed_literals

    def instant_of(self, times: set[m.Number]) -> dict[m.Number, m.Number]:
        instants: dict[m.Number, m.Number] = {}
        first = min(times, default=0)
        for time in sorted(times):
            instants[time] = first = first if 10 * (time - first) <= self.tolerance else time
        return instants

    def excuses(self, duration: m.Number, limit: m.Number) -> bool:
        return self.tolerance > 0 and abs(Fraction(limit - duration)) <= self.tolerance

    def happen(self, instant: Instant) -> None:
        events = sorted([*instant.ends, *chain(*instant.brief), *instant.starts], key=lambda event: event.number)
        if len(events) + bool(instant.literals) > 1:
            self._check_interference(events, instant.literals)
        for event in events:
            self.require(event)
            self.score(event)
        planned = [self.changes(event) for event in events]
        before = {key: self.state.values.get(key, 0) for changes in planned for key in changes.values}
        for event, changes in zip(events, planned, strict=True):
            # Only increases and decreases can meet on one value, and they add up.
            values = {key: new + self.state.values.get(key, 0) - before[key] for key, new in changes.values.items()}
            self.replay.commit(changes._replace(values=values), event.number)
        planned.append(self.commit_literals(instant.literals))
        self.check_running(fact for changes in planned for part in changes for fact in part)

    def _check_interference(self, events: Sequence[Event], literals: Sequence[m.TimedLiteral]) -> None:
        readers = Readers(self.state.universe)
        writes = [(-1, literal.fact, "adds" if literal.holds else "deletes") for literal in literals]
        for index, event in enumerate(events):
            readers.add(index, footprint([event.condition, event.bounds, *event.effects], event.binding, self.domain))
            writes += [(index, *write) for write in self._writes(event)]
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
                    culprit = LITERAL if second < 0 else self.replay.name(events[second].number)
                    message = f"it {does} {write_fact(fact)}, which {culprit} {did} at the same instant"
                    raise self.fail(events[first].number, "interference", f"{message}; leave a small gap between them")

    def _writes(self, event: Event) -> list[tuple[m.Fact, str]]:
        """An event that deletes a fact and adds it again only adds it."""
        self.state.clock = event.duration
        try:
            writes = dict.fromkeys(_write(*firing) for firing in self.state.firing(event.effects, event.binding))
        except UndefinedError as error:
            raise self.fail(event.number, "undefined-value", str(error)) from None
        return [(fact, verb) for fact, verb in writes if verb != "deletes" or (fact, "adds") not in writes]


class _BackToBack(Timeline):
    """Ends, then timed literals, then starts, one event at a time.

    Within a group, an event whose condition is false waits for the others, so the order of a plan's lines matters
    little. A step that takes no time happens, whole, at the first chance after the ends. The plan ends with its last
    step: later timed literals do not happen.
    """

    def literals(self, makespan: m.Number) -> Sequence[m.TimedLiteral]:
        return [literal for literal in self.replay.world.problem.timed_literals if literal.time <= makespan]

    def instant_of(self, times: set[m.Number]) -> dict[m.Number, m.Number]:
        return {time: time for time in times}

    def excuses(self, duration: m.Number, limit: m.Number) -> bool:
        return limit % _ROUNDING != 0 and abs(Fraction(limit - duration)) < _ROUNDING

    def happen(self, instant: Instant) -> None:
        self._insist([(event,) for event in instant.ends])
        waiting = self._drain(instant.brief)
        self.check_running(chain(*self.commit_literals(instant.literals)))
        self._insist([*self._drain(waiting), *((event,) for event in instant.starts)])

    def _insist(self, groups: list[tuple[Event, ...]]) -> None:
        for events in self._drain(groups):
            self._perform(events)

    def _drain(self, groups: list[tuple[Event, ...]]) -> list[tuple[Event, ...]]:
        """Perform all that can be, and return the rest."""
        while True:
            waiting = []
            for events in groups:
                if self._is_ready(events):
                    self._perform(events, is_ready=True)
                else:
                    waiting.append(events)
            if len(waiting) == len(groups):
                return waiting
            groups = waiting

    def _is_ready(self, events: tuple[Event, ...]) -> bool:
        first = events[0]
        if not self.holds(first):
            return False
        if len(events) == 1:
            return True
        with self.state.supposing(self.changes(first)):
            return self.holds(self._invariants[first.number]) and self.holds(events[1])

    def _perform(self, events: tuple[Event, ...], *, is_ready: bool = False) -> None:
        for index, event in enumerate(events):
            if index:
                self.require(self._invariants[event.number], "over-all")
            if not is_ready:
                self.require(event)
            self.score(event)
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
