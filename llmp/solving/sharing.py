"""The soonest finish, where several workers act side by side and a step lasts as long as it costs.

A problem asks for it with a fact `(shares-work W)` for each worker. The plan is still a sequence, in order of start:
a step begins once its worker is free and every earlier step that it depends on has ended.
"""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from math import gcd, inf, lcm

from llmp.domain.plan_rules.order import Watched
from llmp.errors import UnavailableError
from llmp.pddl import model as m
from llmp.pddl.logic import conjuncts, ground, walk
from llmp.pddl.states import World, bind
from llmp.pddl.validator import validate
from llmp.solving.features import SHARES_WORK
from llmp.solving.protocol import Outcome, Quality
from llmp.solving.race import PROOF_SECONDS
from llmp.solving.ticks import TICK, with_ticks

_MAX_PROVEN_STEPS = 60
_MAX_TICKS = 500

Solve = Callable[..., Outcome]
Span = tuple[m.Number, m.Number]
Share = tuple[m.Formula, ...]


def workers_of(domain: m.Domain, problem: m.Problem) -> list[str]:
    if SHARES_WORK not in domain.predicates or problem.metric != m.Metric("minimize", m.Fluent("total-cost")):
        return []
    return [name for name in problem.objects if (SHARES_WORK, name) in problem.facts]


def soonest(domain: m.Domain, problem: m.Problem, solve: Solve, timeout: float, quality: Quality) -> Outcome:
    """`solve` finds cheap plans. It is used on each worker's share of the goal, and on a task that counts time."""
    team = _Team(domain, problem, solve, time.monotonic() + timeout)
    first = solve(domain, team.problem, timeout=timeout, quality="fast")
    if first.status != "solved":
        return first
    best = team.timed(first)
    assert best is not None
    if quality == "optimal" or (quality == "default" and len(first.steps) <= _MAX_PROVEN_STEPS):
        best = _sooner(best, team.exact(best, team.seconds_left if quality == "optimal" else 2 * PROOF_SECONDS))
    if best.optimal:
        return best
    if quality == "optimal":
        return Outcome(status="gave_up", message="no plan was proven to finish soonest; ask without 'optimal' for one")
    return _sooner(best, team.balanced(first))


def makespan_of(domain: m.Domain, problem: m.Problem, steps: Sequence[m.PlanStep]) -> m.Number | None:
    return (
        max((end for _, end in times), default=0) if (times := times_of(domain, problem, steps)) is not None else None
    )


def times_of(domain: m.Domain, problem: m.Problem, steps: Sequence[m.PlanStep]) -> list[Span] | None:
    """When each step starts and ends. None unless the problem shares its work, and the plan is valid."""
    if not (workers := workers_of(domain, problem)) or not validate(domain, problem, steps).valid:
        return None
    world, watched = World(domain, problem), Watched(domain, problem.constraints)
    state, times = world.mutable(), list[Span]()
    written: dict[m.Fact, m.Number] = {}
    used: dict[m.Fact, m.Number] = {}
    for step in steps:
        action, changes = domain.actions[step.action], world.changes(step, state)
        atoms = [part for part, _ in walk(action.precondition) if isinstance(part, m.Atom)]
        reads = {ground(atom.predicate, atom.terms, bind(action, step)) for atom in atoms}
        writes = {*changes.added, *changes.deleted}
        writes |= watched.touched_by(writes) | {(SHARES_WORK, name) for name in step.args if name in workers}
        start = max([0, *(written.get(key, 0) for key in reads), *(used.get(key, 0) for key in writes)])
        end = start + changes.values.get(("total-cost",), spent := state.values["total-cost",]) - spent
        used |= {key: max(end, used.get(key, 0)) for key in reads | writes}
        written |= dict.fromkeys(writes, end)
        times.append((start, end))
        state.commit(changes)
    return times


def _sooner(best: Outcome, other: Outcome | None) -> Outcome:
    ranked = [each for each in (other, best) if each]
    return min(ranked, key=lambda each: (each.makespan or 0, not each.optimal, each.cost or 0))


class _Team:
    def __init__(self, domain: m.Domain, problem: m.Problem, solve: Solve, deadline: float) -> None:
        self._domain, self._solve, self._deadline = domain, solve, deadline
        self._shared, self._workers = problem, workers_of(domain, problem)
        self.problem = replace(problem, facts=frozenset(fact for fact in problem.facts if fact[0] != SHARES_WORK))
        self._world = World(domain, self.problem)
        self._alone: dict[tuple[str, Share], Outcome] = {}

    @property
    def seconds_left(self) -> float:
        return self._deadline - time.monotonic()

    def timed(self, outcome: Outcome) -> Outcome | None:
        """The plan in order of start, with its makespan, if it is valid."""
        if (times := times_of(self._domain, self._shared, outcome.steps)) is None:
            return None
        steps = tuple(step for _, step in sorted(zip(times, outcome.steps, strict=True), key=lambda pair: pair[0][0]))
        if not (verdict := validate(self._domain, self.problem, steps)).valid:
            steps, verdict = outcome.steps, validate(self._domain, self.problem, outcome.steps)
        finish = max((end for _, end in times), default=0)
        return replace(outcome, steps=steps, cost=verdict.cost, makespan=finish, optimal=False)

    def exact(self, known: Outcome, seconds: float) -> Outcome | None:
        """Counting ticks, nobody waits for another's step to end. So its best time is a bound, which is often met."""
        charges = [
            effect.change.value
            for action in self._domain.actions.values()
            for effect in action.effects
            if isinstance(effect.change, m.Update)
        ]
        tables = {each.function for each in charges if isinstance(each, m.Fluent)}
        lengths = [each for each in charges if isinstance(each, int | Fraction)]
        lengths += [value for key, value in self.problem.values.items() if key[0] in tables]
        unit = Fraction(gcd(*(each.numerator for each in lengths)), lcm(*(each.denominator for each in lengths)))
        if not unit or max(lengths) / unit > _MAX_TICKS:
            return None
        # One tick fewer outweighs all the work that any plan as good as the known one holds.
        price = len(self._workers) * (known.makespan or 0) + 1
        found = self._try(*with_ticks(self._domain, self.problem, self._workers, unit, price), seconds, "optimal")
        steps = tuple(step for step in found.steps if step.action != TICK)
        if found.status != "solved" or (timed := self.timed(replace(found, steps=steps))) is None:
            return None
        return replace(timed, optimal=timed.makespan == (len(found.steps) - len(steps)) * unit)

    def balanced(self, first: Outcome) -> Outcome | None:
        """Hand runs of goals from the busiest worker to the others, for as long as that ends the work sooner."""
        shares = self._shares(first.steps)
        best, patience = self._joined(shares), time.monotonic() + 2 * PROOF_SECONDS
        improved = best is not None
        while improved:
            improved, loads = False, self._loads(shares)
            for trial in self._handovers(shares):
                if self.seconds_left < 1 or time.monotonic() > patience + (self._deadline - patience) / 4:
                    return best
                if self._loads(trial) < loads and (joined := self._joined(trial)) and best:
                    shares, best, improved = trial, _sooner(best, joined), True
                    break
        return best

    def _shares(self, plan: Sequence[m.PlanStep]) -> dict[str, Share]:
        """The goals that each worker is the last to bring about, in that order."""
        goals = set(conjuncts(self.problem.goal))
        state, doers = self._world.mutable(), dict[m.Formula, str]()
        for step in plan:
            changes = self._world.changes(step, state)
            state.commit(changes)
            for goal in goals & {m.Atom(fact[0], fact[1:]) for fact in changes.added}:
                doers.pop(goal, None)
                doers[goal] = next((name for name in step.args if name in self._workers), self._workers[0])
        return {name: tuple(goal for goal in doers if doers[goal] == name) for name in self._workers}

    def _handovers(self, shares: dict[str, Share]) -> list[dict[str, Share]]:
        *others, busiest = sorted(shares, key=lambda name: self._load(name, shares[name]))
        own = [goal for goal in shares[busiest] if not (isinstance(goal, m.Atom) and busiest in goal.terms)]
        sizes = dict.fromkeys(max(len(own) >> halvings, 1) for halvings in range(1, len(own).bit_length() + 1))
        runs = [own[start : start + size] for size in sizes for start in range(len(own) - size, -1, -size)]
        return [
            {**shares, busiest: tuple(goal for goal in shares[busiest] if goal not in run), name: (*shares[name], *run)}
            for run in runs
            for name in others
        ]

    def _loads(self, shares: dict[str, Share]) -> list[m.Number | float]:
        return sorted((self._load(name, share) for name, share in shares.items()), reverse=True)

    def _load(self, worker: str, share: Share) -> m.Number | float:
        outcome = self._plan_alone(worker, share)
        return outcome.cost or 0 if outcome.status == "solved" else inf

    def _joined(self, shares: dict[str, Share]) -> Outcome | None:
        parts = [self._plan_alone(name, share) for name, share in shares.items()]
        steps = tuple(step for part in parts for step in part.steps)
        backend = next((part.backend for part in parts if part.backend), None)
        return self.timed(Outcome(status="solved", steps=steps, backend=backend))

    def _plan_alone(self, worker: str, share: Share) -> Outcome:
        """The others are left out of the problem, and so are rules that ask for something to happen."""
        if (worker, share) not in self._alone:
            problem, others = self.problem, set(self._workers) - {worker}
            start = self._world.initial
            home = [g for g in conjuncts(problem.goal) if isinstance(g, m.Atom) and worker in g.terms]
            goal = m.And((*share, *(each for each in home if self._world.holds(each, start))))
            rules = [r for r in problem.constraints if r.operator in ("always", "at-most-steps")]
            facts = frozenset(fact for fact in problem.facts if others.isdisjoint(fact[1:]))
            alone = replace(problem, facts=facts, goal=goal, constraints=tuple(rules))
            quality: Quality = "default" if len(share) <= 3 else "fast"
            self._alone[worker, share] = self._try(self._domain, alone, self.seconds_left / 2, quality)
        return self._alone[worker, share]

    def _try(self, domain: m.Domain, problem: m.Problem, seconds: float, quality: Quality) -> Outcome:
        seconds = min(seconds, self.seconds_left)
        try:
            return self._solve(domain, problem, timeout=max(seconds, 0.01), quality=quality)
        except UnavailableError:
            return Outcome(status="gave_up")
