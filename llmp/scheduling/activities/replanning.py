"""What is left of a timetable once some of its steps have started."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from llmp.pddl.logic import conjuncts
from llmp.pddl.model import And, Atom, Fact, Number, PlanStep, Problem, TimedLiteral
from llmp.scheduling.activities.problems import NOBODY, SECOND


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


class RemainingWork(Remaining):
    """The same for the flexible model. Paused work becomes an activity as long as what is left of it.

    What a started step uses is closed to others until it ends, and then for its longest changeover.
    """

    def remainder(
        self, started: Sequence[PlanStep], bans: Collection[tuple[str, ...]], allowed: Collection[str]
    ) -> tuple[Problem, tuple[PlanStep, ...]]:
        facts, values = self._facts, self._values
        del values["completed",]
        ends = {step.args[0]: step.end for step in started if step.action == "work"}
        over = {fact[1] for fact in facts if fact[0] == "done"}
        stand_ins = self._hold_resources([step for step in started if step.action == "work"], ends, over)
        for _, name, who in [fact for fact in facts if fact[0] == "paused"]:
            self._resume(name, who, ends.get(name, self._clock))
        for _, first, second in [fact for fact in facts if fact[0] == "precedes" and fact[1] in over]:
            self._close(("open", second), until=ends.get(first, 0))
        gone = (over - {step.args[0] for step in stand_ins}) | self._spent_timers(ends, over)
        facts -= {f for f in facts if f[0] in ("done", "paused", "measured", "left-in", "ready-for")}
        facts -= {
            fact
            for fact in facts
            if not gone.isdisjoint(fact[1:]) or (fact[0] == "precedes" and not over.isdisjoint(fact[1:]))
        }
        facts -= {("can-do", ban[2], ban[1]) for ban in bans if ban[0] == "work"}
        for _, name in [fact for fact in facts if fact[0] == "pending"]:
            self._close(("may-start", name), until=self._clock if "work" in allowed else None)
        goals = [
            goal for goal in conjuncts(self._problem.goal) if not (isinstance(goal, Atom) and gone & {*goal.terms})
        ]
        is_backward = self._problem.metric is not None and self._problem.metric.direction == "maximize"
        rest = replace(
            self._problem,
            objects={name: types for name, types in self._problem.objects.items() if name not in gone},
            facts=frozenset(facts),
            values={key: value for key, value in values.items() if gone.isdisjoint(key[1:])} | {("score",): 0},
            timed_literals=tuple(e for fact, each in self._literals.items() if gone.isdisjoint(fact[1:]) for e in each),
            goal=And(tuple(goals)),
            metric=None if is_backward and ends else self._problem.metric,
        )
        return rest, stand_ins

    def _used(self, name: str, who: str) -> dict[str, Number]:
        used = {f[2]: self._values[("amount", *f[1:])] for f in self._facts if f[0] == "needs" and f[1] == name}
        return used | {fact[2]: 1 for fact in self._facts if fact[0] == "includes" and fact[1] == who}

    def _hold_resources(
        self, started: Sequence[PlanStep], ends: dict[str, Number], over: set[str]
    ) -> tuple[PlanStep, ...]:
        """A running last piece that leaves part of a resource to others gets a stand-in."""
        facts, values, stand_ins = self._facts, self._values, []
        changes = [fact for fact in facts if fact[0] == "slow-change"]
        for name, who in dict.fromkeys((step.args[0], step.args[1]) for step in started):
            end, used = ends[name], self._used(name, who)
            shares = name in over and end > self._clock and self._lasts(("working",), end)
            shared = {
                r: n for r, n in used.items() if shares and n < values["free", r] and self._lasts(("available", r), end)
            }
            for resource in used.keys() - shared.keys():
                own = [f for f in changes if f[1] == resource and ("set-up-as", name, resource, f[2]) in facts]
                gap = max((values[("changeover", *fact[1:])] for fact in own if name in over), default=0)
                self._close(("available", resource), until=end + gap if end + gap > self._clock else 0)
            if shared:
                facts -= {
                    fact for fact in facts if name in fact[1:] and fact[0] not in ("precedes", "done", "from-end-of")
                }
                facts |= {("pending", name), ("open", name), ("may-start", name), ("can-do", NOBODY, name)}
                facts |= {("needs", name, resource) for resource in shared}
                values |= {("amount", name, resource): amount for resource, amount in shared.items()}
                values |= {
                    ("left", name, NOBODY): end - self._clock,
                    ("hourly", name, NOBODY): 0,
                    ("price", name, NOBODY): 0,
                }
                self._literals |= {("open", name): [TimedLiteral(end, ("open", name), False)], ("may-start", name): []}
                stand_ins.append(PlanStep("work", (name, NOBODY), self._clock, end - self._clock))
        return tuple(stand_ins)

    def _resume(self, name: str, who: str, since: Number) -> None:
        for resource, amount in self._used(name, who).items():
            self._values["free", resource] += amount
        self._facts -= {fact for fact in self._facts if fact[0] == "can-do" and fact[2] == name and fact[1] != who}
        self._facts -= {("starts-on-mark", name)}
        self._facts |= {("pending", name), ("may-start", name)}
        self._literals["may-start", name] = []
        self._close(("open", name), until=since)

    def _spent_timers(self, ends: dict[str, Number], over: set[str]) -> set[str]:
        """A longest wait that has begun becomes a latest start. Lateness that has begun counts on from now."""
        spent = set()
        for timer in (name for name, types in self._problem.objects.items() if "timer" in types):
            links = {fact[0]: fact[2] for fact in self._facts if len(fact) == 3 and fact[1] == timer}
            first, second = links.get("from-end-of"), links.get("to-start-of")
            awaited = {fact[2] for fact in self._facts if fact[:2] == ("to-end-of", timer)}
            if first in over and second and second not in ends:
                latest = ends.get(first or "", self._clock) + self._values["longest", timer]
                earlier = [each for each in self._literals.get(("may-start", second), ()) if each.time < latest]
                self._literals["may-start", second] = [*earlier, TimedLiteral(latest, ("may-start", second), False)]
            if first in over or (awaited and awaited <= over) or ("ahead-of" in links and ends):
                spent.add(timer)
            elif ("in-time", timer) not in self._facts:
                self._facts.add(("in-time", timer))
                self._literals["in-time", timer] = [TimedLiteral(self._clock + SECOND, ("in-time", timer), False)]
            self._facts -= {("to-end-of", timer, name) for name in awaited & over}
        return spent
