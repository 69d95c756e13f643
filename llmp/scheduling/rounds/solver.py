"""PyVRP finds the routes. Where the task is small, CP-SAT then proves them the best, betters them or rules all out."""

import time
from collections.abc import Sequence
from dataclasses import replace

from llmp.domain.timed_literals import minutes
from llmp.pddl.model import PlanStep, Problem
from llmp.scheduling.rounds.data import Fleet, Routes, read_fleet
from llmp.scheduling.rounds.obstacles import first_obstacle
from llmp.scheduling.rounds.timing import cost, timed
from llmp.scheduling.shared.cpsat import Patience, run
from llmp.scheduling.timetable import seconds
from llmp.solving.protocol import Limits, Outcome
from llmp.solving.race import available_cores

# The default quality looks for a proof up to the first number of calls. Up to the second, one is looked for when it is
# asked for, or when there seem to be no routes.
_SMALL = 15
_PROVABLE = 60
_NO_ROUTES = Outcome(status="gave_up", message="it found no routes that make every call in time and within the loads")


def solve(problem: Problem, limits: Limits, earlier: Sequence[PlanStep] | None) -> Outcome:
    deadline, fleet = time.monotonic() + limits.seconds, read_fleet(problem)
    if first_obstacle(fleet):
        return Outcome(status="unsolvable")
    size = len(fleet.calls)
    if size <= _SMALL and earlier is not None:
        return _prove(fleet, limits, None, earlier)
    routes: Routes | None = [[] for _ in fleet.vehicles]
    if any(call.starts and call.vehicles for call in fleet.calls):
        from llmp.scheduling.rounds.search import search

        share = replace(limits, seconds=(deadline - time.monotonic()) / (2 if size <= _PROVABLE else 1))
        routes = search(fleet, share, earlier or (), persists=size > _PROVABLE)
    liked = {(step.action, *step.args): seconds(step.start or 0) for step in earlier or ()}
    steps = None if routes is None else timed(fleet, routes, liked)
    found = _NO_ROUTES if steps is None else Outcome(status="solved", steps=steps)
    wants_proof = limits.quality == "optimal" or (limits.quality == "default" and size <= _SMALL)
    if size > _PROVABLE or not (steps is None or (wants_proof and earlier is None)):
        return found
    first = None if steps is None else routes
    proven = _prove(fleet, replace(limits, seconds=deadline - time.monotonic()), first, earlier)
    return found if proven.status == "gave_up" else proven


def _prove(fleet: Fleet, limits: Limits, first: Routes | None, earlier: Sequence[PlanStep] | None) -> Outcome:
    from llmp.scheduling.rounds.exact import Circuit

    if not fleet.vehicles:
        return Outcome(status="solved", optimal=True)
    circuit = Circuit(fleet)
    objective = circuit.objective
    if first is not None:
        circuit.hint(first)
        circuit.model.add(objective <= cost(fleet, first) - fleet.base_cost)
    if earlier:
        longest = max(each for row in fleet.travel for each in row if each < 10**9)
        weight = longest * (len(fleet.calls) + len(fleet.vehicles)) + sum(call.worth for call in fleet.calls) + 1
        objective -= weight * circuit.kept(earlier)
    circuit.model.minimize(objective)
    workers = 1 if len(fleet.calls) <= _SMALL else min(max(available_cores(), 2), 8)
    status, solver = run(
        circuit.model, limits, Patience(), has_answer=first is not None, num_workers=workers, linearization_level=2
    )
    if status == "infeasible":
        return Outcome(status="unsolvable")
    bound = None if earlier else minutes(max(fleet.base_cost + round(solver.best_objective_bound), 0))
    if status == "unknown":
        steps = None if first is None else timed(fleet, first, {})
        return _NO_ROUTES if steps is None else Outcome(status="solved", steps=steps)
    steps = timed(fleet, circuit.routes(solver), circuit.kept_times(solver))
    assert steps is not None, "the circuit holds the same hours"
    return Outcome(status="solved", steps=steps, optimal=status == "optimal", bound=bound)
