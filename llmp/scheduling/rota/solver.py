"""The best rota, by CP-SAT."""

import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from llmp.domain.timed_literals import minutes
from llmp.pddl.model import PlanStep, Problem
from llmp.scheduling.rota.data import Rota, Shifts, read_rota
from llmp.scheduling.shared.cpsat import Patience, Status, run
from llmp.solving.protocol import Limits, Outcome
from llmp.solving.race import available_cores

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpSolver

    from llmp.scheduling.rota.encoding import Encoding

_PATIENCE = Patience(since_last=12, since_first=35)
# In pairs of a person and a slot. A small rota is proven at once by one worker, which always gives the same one.
_SMALL = 250
_LARGE = 1200


def solve(problem: Problem, limits: Limits, earlier: Sequence[PlanStep] | None) -> Outcome:
    from llmp.scheduling.rota.encoding import Encoding
    from llmp.scheduling.rota.groups import improve

    deadline = time.monotonic() + limits.seconds

    def left() -> Limits:
        return replace(limits, seconds=deadline - time.monotonic())

    encoding = Encoding(rota := read_rota(problem))
    by_groups = earlier is None and limits.quality == "default" and _size(encoding) > _LARGE
    if earlier is None:
        encoding.model.minimize(encoding.objective)
        status, solver = _run(encoding, replace(left(), quality="fast") if by_groups else left())
    else:
        status, solver = _closest(encoding, earlier, left)
    if status == "infeasible":
        return Outcome(status="unsolvable")
    if status == "unknown":
        return Outcome(status="gave_up", message="it found no rota in time")
    shifts, bound, is_best = encoding.shifts(solver), encoding.cost(solver.best_objective_bound), status == "optimal"
    if by_groups and not is_best:
        shifts, is_best = improve(encoding, shifts, bound, left(), _PATIENCE)
    return Outcome(status="solved", steps=_steps(rota, shifts), optimal=is_best, bound=bound if bound > 0 else None)


def _closest(
    encoding: "Encoding", earlier: Sequence[PlanStep], left: Callable[[], Limits]
) -> tuple[Status, "CpSolver"]:
    """The fewest changes first, and then the best rota with so many."""
    model, shifts = encoding.model, defaultdict[str, set[str]](set)
    for step in earlier:
        shifts[step.args[0]].add(step.args[1])
    model.minimize(changes := encoding.changes(shifts))
    encoding.hint(shifts)
    status, fewest = _run(encoding, replace(left(), seconds=left().seconds * 2 / 3))
    if status in ("infeasible", "unknown"):
        return status, fewest
    model.add(changes <= round(fewest.objective_value))
    model.minimize(encoding.objective)
    encoding.hint(encoding.shifts(fewest))
    outcome, best = _run(encoding, left(), Patience())
    return status, best if outcome in ("optimal", "feasible") else fewest


def _size(encoding: "Encoding") -> int:
    return sum(map(len, encoding.works.values()))


def _run(encoding: "Encoding", limits: Limits, patience: Patience = _PATIENCE) -> tuple[Status, "CpSolver"]:
    # Bounds come from the full linear relaxation, without which hardly any rota is proven.
    if _size(encoding) <= _SMALL:
        return run(encoding.model, limits, patience, num_workers=1, linearization_level=2)
    cores = min(max(available_cores(), 2), 8)
    return run(
        encoding.model, limits, patience, num_workers=cores, subsolvers=["max_lp", "quick_restart"][: cores // 2]
    )


def _steps(rota: Rota, shifts: Shifts) -> tuple[PlanStep, ...]:
    steps = [
        PlanStep("work", (name, slot), minutes(rota.slots[slot].start), minutes(rota.slots[slot].length))
        for name, person in rota.people.items()
        for slot in person.open_slots
        if slot in shifts[name]
    ]
    return tuple(sorted(steps, key=lambda step: (step.start or 0, step.args[1])))
