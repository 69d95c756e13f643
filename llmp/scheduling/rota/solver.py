"""The best rota, by CP-SAT."""

import time
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from llmp.domain.timed_literals import minutes
from llmp.pddl.model import PlanStep, Problem
from llmp.scheduling.rota.data import Rota, read_rota
from llmp.scheduling.shared.cpsat import Patience, Status, run
from llmp.solving.protocol import Limits, Outcome
from llmp.solving.race import available_cores

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpSolver

    from llmp.scheduling.rota.encoding import Encoding

_PATIENCE = Patience(since_last=12, since_first=35)
# Up to this many pairs of a person and a slot, one worker proves at once, and always gives the same rota.
_SMALL = 250


def solve(problem: Problem, limits: Limits, earlier: Sequence[PlanStep] | None) -> Outcome:
    from llmp.scheduling.rota.encoding import Encoding

    deadline = time.monotonic() + limits.seconds
    encoding = Encoding(rota := read_rota(problem))
    if earlier is None:
        encoding.model.minimize(encoding.objective)
        status, solver = _run(encoding, replace(limits, seconds=deadline - time.monotonic()))
    else:
        status, solver = _closest(encoding, earlier, limits, deadline)
    if status == "infeasible":
        return Outcome(status="unsolvable")
    if status == "unknown":
        return Outcome(status="gave_up", message="it found no rota in time")
    bound = max(encoding.cost(solver.best_objective_bound), 0) if rota.base_cost >= 0 else None
    return Outcome(status="solved", steps=_steps(rota, encoding, solver), optimal=status == "optimal", bound=bound)


def _closest(
    encoding: "Encoding", earlier: Sequence[PlanStep], limits: Limits, deadline: float
) -> tuple[Status, "CpSolver"]:
    """The fewest changes first, and then the best rota with so many."""
    model, pairs = encoding.model, {step.args for step in earlier}
    choices = [(name, slot, each) for name, works in encoding.works.items() for slot, each in works.items()]
    model.minimize(changes := encoding.changes(pairs))
    status, fewest = _run(encoding, replace(limits, seconds=(deadline - time.monotonic()) * 2 / 3))
    if status in ("infeasible", "unknown"):
        return status, fewest
    model.add(changes <= round(fewest.objective_value))
    model.minimize(encoding.objective)
    for *_, each in choices:
        model.add_hint(each, fewest.value(each))
    outcome, best = _run(encoding, replace(limits, seconds=deadline - time.monotonic()), Patience())
    return status, best if outcome in ("optimal", "feasible") else fewest


def _run(encoding: "Encoding", limits: Limits, patience: Patience = _PATIENCE) -> tuple[Status, "CpSolver"]:
    # Bounds come from the full linear relaxation, without which hardly any rota is proven.
    if sum(map(len, encoding.works.values())) <= _SMALL:
        return run(encoding.model, limits, patience, num_workers=1, linearization_level=2)
    workers = min(max(available_cores(), 2), 8)
    return run(
        encoding.model, limits, patience, num_workers=workers, extra_subsolvers=["max_lp"], subsolvers=["max_lp"]
    )


def _steps(rota: Rota, encoding: "Encoding", solver: "CpSolver") -> tuple[PlanStep, ...]:
    steps = [
        PlanStep("work", (name, slot), minutes(rota.slots[slot].start), minutes(rota.slots[slot].length))
        for name, person in rota.people.items()
        for slot in person.open_slots
        if solver.value(encoding.works[name][slot])
    ]
    return tuple(sorted(steps, key=lambda step: (step.start or 0, step.args[1])))
