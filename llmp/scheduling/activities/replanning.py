"""What is left of a timetable once some of its steps have started."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from llmp.pddl.logic import conjuncts
from llmp.pddl.model import And, Atom, Fact, Number, PlanStep, Problem, TimedLiteral


class Remaining:
    """A problem of the scheduling model under change. Its backend takes no other domain, so all goes into the facts."""

    def __init__(self, problem: Problem, clock: Number) -> None:
        self._problem, self._clock = problem, clock
        self._facts, self._values = set(problem.facts), {**problem.values, ("completed",): 0}
        self._literals: dict[Fact, list[TimedLiteral]] = {}
        for literal in problem.timed_literals:
            self._literals.setdefault(literal.fact, []).append(literal)

    def remainder(
        self, started: Sequence[PlanStep], bans: Collection[tuple[str, ...]], allowed: Collection[str]
    ) -> tuple[Problem, tuple[PlanStep, ...]]:
        facts, problem = self._facts, self._problem
        activities = {name for name, types in problem.objects.items() if "activity" in types}
        over = {name for name in activities if ("done", name) in facts}
        stand_ins = [held for step in started if (held := self._reserve(step))]
        gone = over - {step.args[0] for step in stand_ins}
        # What had to come before a finished activity, and was left out, can no longer happen.
        for fact in [fact for fact in facts if fact[0] == "precedes" and fact[2] in over]:
            facts.discard(fact)
            if fact[1] not in over:
                self._close(("open", fact[1]))
        facts -= {fact for fact in facts if fact[0] in ("done", "may-leave") or not gone.isdisjoint(fact[1:])}
        facts |= {("pending", name) for name in activities - gone}
        facts |= {("may-leave", fact[1]) for fact in facts if fact[0] == "here"}
        self._rule_out(activities - over, bans, allowed)
        self._close(("working",), until=self._clock)
        met = {Atom("done", (name,)) for name in over}
        goals = [goal for goal in conjuncts(problem.goal) if goal not in met]
        rest = replace(
            problem,
            objects={name: types for name, types in problem.objects.items() if name not in gone},
            facts=frozenset(facts),
            values={key: value for key, value in self._values.items() if gone.isdisjoint(key[1:])},
            timed_literals=tuple(
                each for fact, literals in self._literals.items() if gone.isdisjoint(fact[1:]) for each in literals
            ),
            goal=And((*goals, *(Atom("done", step.args) for step in stand_ins))),
        )
        return rest, tuple(stand_ins)

    def _reserve(self, step: PlanStep) -> PlanStep | None:
        """Keep others off what a started step uses until it ends. Its part of a shared resource gets a stand-in."""
        facts, values, name = self._facts, self._values, step.args[0]
        is_trip = step.action == "travel"
        end = (step.start or 0) + values.get(("distance", *step.args[1:]) if is_trip else ("length", name), 0)
        if end <= self._clock or not (is_trip or ("done", name) in facts):
            return None
        about = [fact for fact in facts if len(fact) == 3 and fact[1] == name and not is_trip]
        used = {fact[2]: values[("amount", *fact[1:])] for fact in about if fact[0] == "needs"}
        used |= dict.fromkeys(step.args[:1] if is_trip else step.args[1:], 1)
        facts -= {*about, ("needs-one", name)}
        for fact in about:
            if fact[0] == "precedes":
                self._close(("open", fact[2]), until=end)
        shared = {}
        for resource, amount in used.items():
            if amount < values["free", resource] and self._lasts(("available", resource), end):
                shared[resource] = amount
        shared = shared if self._lasts(("working",), end) and not is_trip else {}
        for resource in used.keys() - shared.keys():
            self._close(("available", resource), until=end)
        if not shared:
            return None
        facts |= {("open", name), *(("needs", name, resource) for resource in shared)}
        values |= {("amount", name, resource): amount for resource, amount in shared.items()}
        values["length", name] = end - self._clock
        self._literals["open", name] = [TimedLiteral(end, ("open", name), False)]
        return PlanStep("do", (name,), self._clock, end - self._clock)

    def _rule_out(self, activities: set[str], bans: Collection[tuple[str, ...]], allowed: Collection[str]) -> None:
        for name in activities:
            action = "do-with" if ("needs-one", name) in self._facts else "do"
            if action not in allowed or (action, name) in bans:
                self._close(("open", name))
        self._facts -= {("can-do", ban[2], ban[1]) for ban in bans if ban[0] == "do-with"}
        self._facts -= {("road", *ban[2:]) for ban in bans if ban[0] == "travel"}
        if "travel" not in allowed:
            self._facts -= {fact for fact in self._facts if fact[0] == "road"}

    def _lasts(self, fact: Fact, end: Number) -> bool:
        return fact in self._facts and all(each.holds or each.time >= end for each in self._literals.get(fact, ()))

    def _close(self, fact: Fact, until: Number | None = None) -> None:
        """Make the fact false until then, or for good."""
        if until == 0:
            return
        literals, holds = self._literals.pop(fact, []), fact in self._facts
        self._facts.discard(fact)
        if until is not None:
            for literal in sorted(literals, key=lambda each: (each.time, each.holds)):
                holds = literal.holds if literal.time <= until else holds
            reopening = [TimedLiteral(until, fact, True)] if holds else []
            self._literals[fact] = reopening + [each for each in literals if each.time > until]
