"""The outcome of replaying a plan, and the words for what went wrong."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from llmp.errors import Issue
from llmp.pddl import model as m
from llmp.pddl.constraints.presence import uses_pddl3
from llmp.pddl.evaluation import Changes, Situation, UndefinedError
from llmp.pddl.logic import dependencies, fluents, walk
from llmp.pddl.states import World
from llmp.pddl.tokens import MAX_ISSUES
from llmp.pddl.writer import write_fact, write_formula, write_number, write_step

if TYPE_CHECKING:
    from llmp.pddl.constraints.monitor import Monitor


@dataclass(frozen=True, kw_only=True)
class Verdict:
    """`cost` is the metric's value, or with no metric the number of steps. `makespan` is when a timed plan ends.

    Both are None for an invalid plan. An issue's `step` is None when only the goal fails. `violations` has a
    warning for each name of a preference that a valid plan violates.
    """

    valid: bool
    cost: m.Number | None = None
    makespan: m.Number | None = None
    issues: tuple[Issue, ...] = ()
    violations: tuple[Issue, ...] = ()


class Replay:
    """A plan under way, which remembers what last changed each fact. Steps are numbered from 1."""

    def __init__(self, world: World, steps: Sequence[m.PlanStep], file: str | None, *, strict: bool) -> None:
        self.world = world
        self.steps = steps
        self.file = file
        self.state: Situation = world.mutable()
        self.state.strict = strict
        self.monitor: Monitor | None = None
        if uses_pddl3(world.domain, world.problem):
            from llmp.pddl.constraints import monitor

            self.monitor = monitor.Monitor(self.state, world.problem, steps)
        self._derived = dependencies(world.domain.axioms)
        self._changed_by: dict[m.Fact, int | str] = {}

    def commit(self, changes: Changes, cause: int | str) -> None:
        """`cause` is a step's number, or words for something else."""
        facts = self.state.facts
        flipped = [fact for fact in changes.added if fact not in facts]
        flipped += [fact for fact in changes.deleted if fact in facts]
        flipped += changes.values
        self._changed_by.update(dict.fromkeys(flipped, cause))
        if self.monitor:
            self.monitor.touch(flipped, cause)
        self.state.commit(changes)

    def name(self, cause: int | str) -> str:
        if isinstance(cause, str):
            return cause
        step = self.steps[cause - 1]
        return f"step {cause} {write_step(m.PlanStep(step.action, step.args))}"

    def issue(self, number: int | None, code: str, message: str) -> Issue:
        if number is None:
            return Issue(code=code, message=message, file=self.file)
        line = self.steps[number - 1].line
        return Issue(code=code, message=f"{self.name(number)}: {message}", file=self.file, line=line, step=number)

    def malformed(self, number: int) -> list[Issue]:
        return [self.issue(number, *fault) for fault in self.world.step_faults(self.steps[number - 1])]

    def failures(self, number: int | None, code: str, unmet: Sequence[m.Formula], wording: str) -> list[Issue]:
        """An issue for each false part, which takes the place of `{}` in the wording."""
        issues = [
            self.issue(number, code, wording.replace("{}", write_formula(part)) + self._reason(part))
            for part in unmet[:MAX_ISSUES]
        ]
        return issues + self._more(number, len(unmet))

    def _more(self, number: int | None, count: int) -> list[Issue]:
        return [self.issue(number, "too-many-faults", f"{count - MAX_ISSUES} more are not shown")] * (
            count > MAX_ISSUES
        )

    def _breaches(self, *, ended: bool) -> list[Issue]:
        broken = self.monitor.broken(ended=ended) if self.monitor else []
        issues = [
            self.issue(cause, "constraint", message)
            if not isinstance(cause, str)
            else self.issue(None, "constraint", f"{cause}: {message}")
            for cause, message in broken[:MAX_ISSUES]
        ]
        return issues + self._more(None, len(broken))

    def reject(self, issues: Sequence[Issue]) -> Verdict:
        """The verdict on a plan that cannot go on. Constraints that it broke on the way come first."""
        return _rejected([*self._breaches(ended=False), *issues])

    def conclude(self, makespan: m.Number | None = None) -> Verdict:
        """The verdict on a plan whose steps all worked."""
        problem = self.world.problem
        unmet = [] if self.state.test(problem.goal, {}) else self.state.unmet(problem.goal, {})
        if issues := self._breaches(ended=True) + self.failures(
            None, "goal", unmet, "the goal {} is not met at the end"
        ):
            return _rejected(issues)
        violations = self.monitor.violations() if self.monitor else {}
        if problem.metric:
            scored = [each.terms for each in fluents(problem.metric.expression) if each.function == "is-violated"]
            counts: dict[m.Fact, m.Number] = {
                ("is-violated", *terms): violations.get(terms[0], 0) for terms in scored if len(terms) == 1
            }
            self.state.commit(Changes(frozenset(), frozenset(), counts))
        self.state.clock = len(self.steps) if makespan is None else makespan
        try:
            cost = self.state.value(problem.metric.expression, {}) if problem.metric else len(self.steps)
        except UndefinedError as error:
            return _rejected([self.issue(None, "undefined-value", f"the metric cannot be worked out: {error}")])
        warnings = tuple(self._violation(*entry) for entry in sorted(violations.items()))
        return Verdict(valid=True, cost=cost, makespan=makespan, violations=warnings)

    def _violation(self, name: str, times: int) -> Issue:
        which = f"the preference '{name}'" if name else "a preference without a name"
        message = f"the plan violates {which}{f' {times} times' * (times > 1)}"
        return Issue(severity="warning", code="preference", message=message, file=self.file)

    def _reason(self, formula: m.Formula) -> str:
        """How the false formula came to be so."""
        reasons: dict[str, None] = {}
        for part, positive in walk(formula):
            if isinstance(part, m.Comparison):
                keys = [(fluent.function, *fluent.terms) for fluent in fluents(part.left, part.right)]
                reasons.update(dict.fromkeys(self._value(key) for key in keys if _is_ground(key)))
            elif isinstance(part, m.Atom) and part.predicate != "=":
                fact = (part.predicate, *part.terms)
                alone = formula in (part, m.Not(part))
                if part.predicate in self._derived:
                    reasons[f"'{part.predicate}' is derived from other facts"] = None
                elif fact in self._changed_by and (fact in self.state.facts) != positive:
                    verb = "made it false" if alone else f"{'deleted' if positive else 'added'} {write_fact(fact)}"
                    reasons[f"{self.name(self._changed_by[fact])} {verb}"] = None
                elif alone:
                    reasons["it has been false from the start"] = None
        return "".join(f"; {reason}" for reason in list(reasons)[:6])

    def _value(self, key: m.Fact) -> str:
        try:
            value = self.state.value(m.Fluent(key[0], key[1:]), {})
        except UndefinedError as error:
            return str(error)
        since = f" since {self.name(self._changed_by[key])}" if key in self._changed_by else ""
        return f"{write_fact(key)} is {write_number(value)}{since}"


def _rejected(issues: Sequence[Issue]) -> Verdict:
    return Verdict(valid=False, issues=tuple(issues))


def _is_ground(key: m.Fact) -> bool:
    return all(term[0] != "?" for term in key)
