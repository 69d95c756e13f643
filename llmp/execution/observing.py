"""Ask the sensor, settle the steps whose calls have ended, and take in what else it shows."""

from collections.abc import Callable, Iterator
from functools import partial

from llmp.errors import InputError
from llmp.execution.bindings import Bindings
from llmp.execution.calls import Calls
from llmp.execution.derived_facts import DerivedFacts, derived_facts
from llmp.execution.journal import Journal
from llmp.execution.knowledge import literal_goal, write_changes
from llmp.execution.planning import Planner
from llmp.execution.records import Evidence, Trigger
from llmp.execution.sensing import Interpreter, Sighting
from llmp.execution.state import Entry
from llmp.pddl.evaluation import Changes
from llmp.pddl.logic import conjuncts, walk
from llmp.pddl.model import Atom, Comparison, Fact, Formula
from llmp.pddl.writer import write_number
from llmp.stopping import check_stop

_MOST_SAID = 12


class SensorError(Exception):
    """The sensor gave no usable report."""


class Observer:
    def __init__(self, journal: Journal, planner: Planner, bindings: Bindings, calls: Calls) -> None:
        self._journal, self._planner, self._bindings, self._calls = journal, planner, bindings, calls
        self._state, self._knowledge = journal.state, journal.state.knowledge
        self._sensor = bindings.sensor
        self._interpreter = self._sensor and Interpreter(self._knowledge, self._sensor.sees_all)
        self._seen: Sighting | None = None
        self._followers = self._state.task.bookkeeping_predicates | planner.counters
        self._derived = derived_facts(self._knowledge) if self._sensor else DerivedFacts()
        self._followers |= self._derived.predicates

    def look(self) -> Trigger | None:
        """Why the plan needs checking, if it does."""
        seen = self._seen = self._sense()
        is_stale = False
        for entry in list(self._state.open.values()):
            if entry.status != "running":
                # Something that was seen while the step ran may have put its bookkeeping arguments out of date.
                is_stale |= bool(seen and self._planner.obstacle(entry))
                (self._verify if entry.status == "returned" else self._settle)(entry, seen)
        trigger = self._take_in(seen, is_stale) if seen else None
        self._journal.commit()
        return trigger

    def unseen_goals(self) -> list[str]:
        """The parts of the goal for which the last report does not vouch."""
        goals = conjuncts(self._knowledge.scene.problem.goal)
        return [self._knowledge.say(goal) for goal in goals if not self._is_seen(goal)]

    def finish(self, entry: Entry, evidence: Evidence) -> None:
        changes = write_changes(self._planner.effects(entry))
        how = {"observed": "seen by the sensor", "assumed": "effects assumed", "user": "on the user's word"}[evidence]
        if evidence == "assumed" and (binding := self._bindings.of(entry.step)) and binding.gives_value:
            how = "its result is stored"
        self._journal.add("done", f"Step {entry.id} is done ({how}).", entry, evidence=evidence, **changes)

    def retries_for(self, entry: Entry) -> int:
        binding = self._bindings.of(entry.step)
        own = binding.tool.retries if binding else None
        return self._state.settings.retries if own is None else own

    def _sense(self) -> Sighting | None:
        if not (self._sensor and self._interpreter):
            return None
        self._journal.commit()
        for _ in range(self._state.settings.retries + 1):
            check_stop()
            ending = self._calls.wait_for(partial(_whole_report, self._sensor.function), self._sensor.timeout)
            if ending.kind == "returned":
                try:
                    return self._interpreter.read(ending.value)
                except (InputError, TypeError, ValueError) as error:
                    raise SensorError(f"The sensor's report cannot be used: {error}") from None
        check_stop()
        raise SensorError(f"The sensor failed: {ending.error}")

    def _verify(self, entry: Entry, seen: Sighting | None) -> None:
        """The tool says that the step happened, and that stands unless the sensor shows otherwise."""
        if seen is None:
            return self.finish(entry, "assumed")
        effects = self._planner.effects(entry)
        missing = Changes(
            frozenset(fact for fact in effects.added if seen.shows(fact) is False),
            frozenset(fact for fact in effects.deleted if seen.shows(fact)),
            {},
        )
        signs = set(self._signs(effects, seen))
        if any(missing) or signs == {False}:
            expected = "; ".join(self._knowledge.say_changes(missing if any(missing) else effects))
            error = f"its tool returned, but the sensor does not show: {expected}"
            text = f"Step {entry.id} failed: {error}"
            return self._journal.add("failed", text, entry, error=error, trigger="effect_missing")
        return self.finish(entry, "observed" if signs == {True} else "assumed")

    def _settle(self, entry: Entry, seen: Sighting | None) -> None:
        """The step was cut off. It stays unknown unless every sign agrees, or a second call does no harm."""
        signs = set(self._signs(self._planner.effects(entry), seen)) if seen else set()
        binding = self._bindings.of(entry.step)
        if signs == {True}:
            self.finish(entry, "observed")
        elif signs == {False} and not entry.abandoned:
            text = f"The sensor shows that step {entry.id} did not happen."
            self._journal.add("released", text, entry, because="sensor", failed=self._state.failures_of(entry) > 0)
        elif binding and binding.tool.idempotent and self._state.failures_of(entry) <= self.retries_for(entry):
            text = f"Step {entry.id} is idempotent, so it may be repeated."
            self._journal.add("released", text, entry, because="idempotent")

    def _signs(self, effects: Changes, seen: Sighting) -> Iterator[bool | None]:
        """For each thing that the step would change: whether it is seen changed, seen unchanged, or neither."""
        flips = self._knowledge.flips(effects)
        for fact in flips.added | flips.deleted:
            shown = seen.shows(fact)
            if shown is not None or fact[0] not in self._followers:
                yield None if shown is None else shown == (fact in flips.added)
        for key, value in flips.values.items():
            if key[0] not in self._followers:
                readings = {self._knowledge.now.values.get(key): False, value: True}
                yield readings.get(seen.values[key]) if key in seen.values else None

    def _take_in(self, seen: Sighting, is_stale: bool) -> Trigger | None:
        knowledge = self._knowledge
        unsettled: set[Fact] = set()
        for entry in self._state.open.values():
            unsettled.update(*self._planner.effects(entry))
        if seen.objects:
            said = [f"{label} is a new {type_name}" for label, type_name in seen.objects.values()]
            self._journal.add("observed", _seen(said), objects=seen.objects, added=[], deleted=[], values=[])
        is_later = seen.clock is not None and self._state.task.is_timed and seen.clock > self._state.clock
        if is_later and seen.clock:
            text = f"Seen: it is minute {write_number(seen.clock)}"
            self._journal.add("observed", text, objects={}, clock=str(seen.clock), added=[], deleted=[], values=[])
        if any(news := seen.news(knowledge, unsettled)):
            self._journal.add("observed", _seen(knowledge.say_changes(news)), objects={}, **write_changes(news))
        trigger: Trigger | None = "observation" if any(news) or seen.objects or is_later else None
        if any(news) or seen.objects or is_stale or self._derived.assumptions:
            trigger = self._keep_up(seen) or trigger
        if seen.goal and set(conjuncts(literal_goal(seen.goal))) != set(conjuncts(knowledge.scene.problem.goal)):
            change_goal(self._journal, seen.goal)
            return "goal_changed"
        return trigger

    def _keep_up(self, seen: Sighting) -> Trigger | None:
        try:
            derived = self._derived = derived_facts(self._knowledge)
        except InputError as error:
            raise SensorError(f"The sensor's report cannot be used: {error}") from None
        added = frozenset(fact for fact in derived.changes.added if seen.shows(fact) is not False)
        changes = Changes(added, derived.changes.deleted - seen.true, {})
        if not (any(changes) or derived.objects):
            return None
        said = [*self._knowledge.say_changes(changes), *derived.assumptions]
        text = f"It follows: {'; '.join(said)}" if said else "The bookkeeping follows."
        data = write_changes(changes)
        self._journal.add("observed", text, objects=derived.objects, assumptions=derived.assumptions, **data)
        return "observation"

    def _is_seen(self, goal: Formula) -> bool:
        if self._seen is None:
            return False
        leaves = [part for part, _ in walk(goal) if isinstance(part, Atom | Comparison)]
        return all(
            isinstance(leaf, Atom) and self._seen.shows((leaf.predicate, *leaf.terms)) is not None for leaf in leaves
        )


def change_goal(journal: Journal, literals: list[tuple[Fact, bool]]) -> None:
    words = "; ".join(map(journal.state.knowledge.say, conjuncts(literal_goal(literals))))
    journal.add("goal_changed", f"The goal is now: {words}", goal=literals, words=words)


def _whole_report(sensor: Callable[[], object]) -> object:
    """A generator's body must run within the call, and so within its timeout."""
    report = sensor()
    return list(report) if isinstance(report, Iterator) else report


def _seen(things: list[str]) -> str:
    more = f"; and {len(things) - _MOST_SAID} more" if len(things) > _MOST_SAID else ""
    return f"Seen: {'; '.join(things[:_MOST_SAID])}{more}"
