"""Follow a plan's states, and find the constraints that it breaks and the preferences that it violates."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from llmp.pddl import model as m
from llmp.pddl.constraints.instances import Taken, bindings, bound, instances
from llmp.pddl.constraints.judging import Stretch, extend, judge
from llmp.pddl.evaluation import Situation
from llmp.pddl.footprints import Readers, footprint
from llmp.pddl.logic import Binding, without
from llmp.pddl.writer import name_rule, write_formula


class Broken(NamedTuple):
    """`cause` is the number of the step to blame, words for something else, or None."""

    cause: int | str | None
    message: str


@dataclass(slots=True)
class _Watch:
    """`culprit` is the part of an `always` that was first false."""

    rule: m.PlanRule
    history: list[Stretch] = field(default_factory=list)
    culprit: m.Formula | None = None


class Monitor:
    """A condition is tested again only after something that it reads has changed."""

    def __init__(self, state: Situation, problem: m.Problem, steps: Sequence[m.PlanStep]) -> None:
        self._state, self._steps = state, steps
        self._now: m.Number = 0
        self._taken: list[int] = []
        self._readers = Readers(state.universe)
        self._watches: list[_Watch] = []
        self._stale: dict[int, int | str | None] = {}
        self._violations: Counter[str] = Counter()
        domain = state.universe.domain
        self._hard = self._watch([*domain.constraints, *problem.constraints])
        self._soft = [
            (preference.name, self._watch(bound(part, without(binding, part.parameters)) for part in preference.parts))
            for preference in (*domain.preferences, *problem.preferences)
            for binding in bindings(preference.parameters, state.universe)
        ]
        self.settle(0)

    def take(self, number: int) -> None:
        self._taken.append(number)

    def touch(self, facts: Iterable[m.Fact], cause: int | str) -> None:
        self._stale.update((index, cause) for fact in facts for index in self._readers.of(fact))

    def settle(self, now: m.Number) -> None:
        """All that happens at this time has happened."""
        self._now = now
        for index, cause in self._stale.items():
            watch = self._watches[index]
            assert isinstance(watch.rule, m.Constraint)
            truths = tuple([self._state.test(condition, {}) for condition in watch.rule.conditions])
            extend(watch.history, Stretch(now, truths, cause))
            if watch.rule.operator == "always" and not truths[0] and not watch.culprit:
                watch.culprit = next(iter(self._state.unmet(watch.rule.conditions[0], {})), None)
        self._stale.clear()

    def unmet(self, preferences: Iterable[m.SoftCondition], binding: Binding) -> set[tuple[int, tuple[str, ...]]]:
        """The instances that are false now, each as the position of its preference and its objects."""
        return {
            (at, tuple([inner[parameter.name] for parameter in soft.parameters]))
            for at, soft in enumerate(preferences)
            for inner in self._state.bindings(soft.parameters, soft.condition, binding, failing=True)
        }

    def count(self, preferences: Sequence[m.SoftCondition], unmet: Iterable[tuple[int, object]]) -> None:
        self._violations.update(preferences[at].name for at, _ in unmet)

    def broken(self, *, ended: bool) -> list[Broken]:
        """The earliest step comes first."""
        taken = Taken(self._steps[number - 1] for number in self._taken) if self._hard else Taken(())
        found = [broken for watch in self._hard if (broken := self._judge(watch, taken, ended))]
        order: dict[int | str | None, int] = {number: at for at, number in enumerate(self._taken)}
        return sorted(found, key=lambda broken: order.get(broken.cause, len(order)))

    def violations(self) -> Counter[str]:
        """How often the whole plan violates the preferences of each name."""
        taken = Taken(self._steps if self._soft else ())
        names = [name for name, watches in self._soft if any(self._judge(watch, taken, True) for watch in watches)]
        return self._violations + Counter(names)

    def _watch(self, rules: Iterable[m.PlanRule]) -> list[_Watch]:
        universe = self._state.universe
        watches = [_Watch(instance) for rule in rules for instance in instances(rule, universe)]
        for index, watch in enumerate(watches, len(self._watches)):
            if isinstance(watch.rule, m.Constraint):
                self._readers.add(index, footprint(watch.rule.conditions, {}, universe.domain))
                self._stale[index] = None
        self._watches += watches
        return watches

    def _judge(self, watch: _Watch, taken: Taken, ended: bool) -> Broken | None:
        rule = watch.rule
        if isinstance(rule, m.StepLimit) and rule.is_floor:
            is_short = ended and len(taken.counted_by(rule)) < rule.most
            return Broken(None, f"{name_rule(rule)} is broken: the plan has too few such steps") if is_short else None
        if isinstance(rule, m.StepLimit):
            if not (extra := taken.counted_by(rule)[rule.most :]):
                return None
            cause, why = self._taken[extra[0]], "this step is one too many" if rule.most else "this step is forbidden"
            return Broken(cause, f"{name_rule(rule)} is broken: {why}")
        if not (breach := judge(rule, watch.history, self._now, ended=ended)):
            return None
        why = breach.why.format(*map(write_formula, [watch.culprit] if watch.culprit else rule.conditions))
        start = "at the start, " if breach.stretch is watch.history[0] and not rule.operator.startswith("hold") else ""
        return Broken(breach.stretch.cause if breach.stretch else None, f"{name_rule(rule)} is broken: {start}{why}")
