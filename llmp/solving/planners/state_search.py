"""Search on the validator's own semantics, in exact arithmetic.

If no step can improve the metric, the cheapest state goes first, and the first plan is the best. Otherwise the
shortest goes first, a state is opened again when it is reached more cheaply, and the proof comes with the last one.
"""

import time
from collections.abc import Hashable, Iterator
from heapq import heappop, heappush
from math import inf

from llmp.pddl.analysis.reachability import Reachability, changing_predicates, ground
from llmp.pddl.evaluation import Situation, UndefinedError
from llmp.pddl.logic import Binding, fluents
from llmp.pddl.model import Domain, Fact, Number, PlanStep, Problem
from llmp.pddl.queries import Universe
from llmp.pddl.states import State, World
from llmp.solving import metrics
from llmp.solving.protocol import Outcome

# A step, its binding, and changing facts that it needs, which are quicker to test than its precondition.
_Candidate = tuple[PlanStep, Binding, frozenset[Fact]]
_Trail = tuple[PlanStep, "_Trail"] | None


def solve(domain: Domain, problem: Problem, seconds_to_improve: float = inf) -> Outcome:
    """Runs in a worker. With endless states and no plan, it runs until it is stopped."""
    reachable = Reachability(domain, problem, inf)
    if not reachable.possible(problem.goal, {}):
        return Outcome(status="unsolvable")
    world, candidates = World(domain, problem), list(_candidates(domain, problem, reachable))
    scorer = _Scorer(domain, problem)
    frontier: list[tuple[Number, int, int, State, _Trail]] = [(0, 0, 0, world.initial, None)]
    lowest: dict[Hashable, Number] = {}
    best: tuple[Number, _Trail] | None = None
    deadline, pushed = inf, 0
    while frontier and time.monotonic() < deadline:
        _, length, _, state, trail = heappop(frontier)
        key, cost = scorer.key(state, length), scorer.cost_so_far(state, length)
        if lowest.get(key, inf) <= cost:
            continue
        lowest[key] = cost
        if world.holds(problem.goal, state) and (score := scorer.score(state, length)) is not None:
            if scorer.only_worsens:
                return Outcome(status="solved", steps=_unwind(trail), optimal=True)
            deadline = min(deadline, time.monotonic() + seconds_to_improve)
            best = best if best and best[0] <= score else (score, trail)
        for step, binding, needs in candidates:
            if needs <= state.facts and world.holds(domain.actions[step.action].precondition, state, binding):
                try:
                    after = world.apply(step, state)
                except UndefinedError:
                    continue
                pushed += 1
                rank = scorer.cost_so_far(after, length + 1) if scorer.only_worsens else 0
                heappush(frontier, (rank, length + 1, pushed, after, (step, trail)))
    if best is None:
        return Outcome(status="unsolvable")
    return Outcome(status="solved", steps=_unwind(best[1]), optimal=not frontier)


class _Scorer:
    """Of two states with one key, all that follows is the same, so the one with the lower cost so far is better."""

    def __init__(self, domain: Domain, problem: Problem) -> None:
        self._metric, self._universe = problem.metric or metrics.LEAST_TIME, Universe(domain, problem)
        defined = self.score(State(problem.facts, problem.values), 0) is not None
        weights = metrics.weights_of(domain, problem) if defined else None
        self._is_sum = weights is not None
        self.only_worsens = weights is not None and metrics.only_worsens(domain, problem, weights)
        self._told_apart = {update.fluent.function for update in metrics.updates_of(domain)}
        self._told_apart -= metrics.running_totals(domain, problem)
        if weights is None:
            self._told_apart |= {fluent.function for fluent in fluents(self._metric.expression)}

    def key(self, state: State, length: int) -> Hashable:
        values = frozenset(item for item in state.values.items() if item[0][0] in self._told_apart)
        return state.facts, values, length if "total-time" in self._told_apart else 0

    def cost_so_far(self, state: State, length: int) -> Number:
        return (self.score(state, length) or 0) if self._is_sum else 0

    def score(self, state: State, length: int) -> Number | None:
        """Lower is better. A plan that leaves the metric without a value is not valid."""
        situation = Situation(self._universe, state.facts, state.values)
        situation.clock = length
        try:
            value = situation.value(self._metric.expression, {})
        except UndefinedError:
            return None
        return value if self._metric.direction == "minimize" else -value


def _candidates(domain: Domain, problem: Problem, reachable: Reachability) -> Iterator[_Candidate]:
    stored = changing_predicates(domain, problem) - {axiom.predicate for axiom in domain.axioms}
    for rule, objects in reachable.steps:
        if rule.kind == "action":
            binding = rule.bind(objects)
            needs = frozenset(ground(atom, binding) for atom in rule.atoms if atom.predicate in stored)
            yield PlanStep(rule.name, objects), binding, needs


def _unwind(trail: _Trail) -> tuple[PlanStep, ...]:
    steps = []
    while trail:
        step, trail = trail
        steps.append(step)
    return tuple(reversed(steps))
