"""Run CP-SAT within llmp's limits."""

import time
from dataclasses import dataclass
from threading import Event, Thread
from typing import TYPE_CHECKING, Any, Literal

from llmp.errors import UnavailableError
from llmp.solving.protocol import Limits
from llmp.solving.race import PROOF_SECONDS

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpModel, CpSolver

Status = Literal["optimal", "feasible", "infeasible", "unknown"]


@dataclass(frozen=True)
class Patience:
    """The default quality stops `since_last` seconds after the last improvement, or `since_first` after the first."""

    since_last: float = PROOF_SECONDS
    since_first: float = 12


def run(
    model: "CpModel", limits: Limits, patience: Patience, *, has_answer: bool = False, **parameters: Any
) -> tuple[Status, "CpSolver"]:
    """`has_answer` says that the caller has one already, so the wait begins at once. `parameters` are CP-SAT's."""
    from llmp.scheduling.shared.sat import cp_model

    found_at = [time.monotonic()] if has_answer else []

    class Listener(cp_model.CpSolverSolutionCallback):
        def on_solution_callback(self) -> None:
            found_at.append(time.monotonic())

    solver = cp_model.CpSolver()
    solver.parameters.max_time_in_seconds = max(limits.seconds, 0.01)
    solver.parameters.stop_after_first_solution = limits.quality == "fast"
    # Its own handler would swallow the user's Ctrl-C.
    solver.parameters.catch_sigint_signal = False
    for name, value in parameters.items():
        if isinstance(value, list):
            getattr(solver.parameters, name).extend(value)
        else:
            setattr(solver.parameters, name, value)
    finished = Event()

    def watch() -> None:
        while not finished.wait(0.05):
            waits = limits.quality == "default" and found_at
            until = min(found_at[-1] + patience.since_last, found_at[0] + patience.since_first) if waits else None
            if limits.stop.is_set() or (until and time.monotonic() > until):
                solver.stop_search()

    Thread(target=watch, daemon=True).start()
    try:
        status = solver.solve(model, Listener())
    finally:
        finished.set()
    if status == cp_model.MODEL_INVALID:
        raise UnavailableError(f"it cannot hold this problem: {model.validate()}")
    if status in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        return "optimal" if status == cp_model.OPTIMAL else "feasible", solver
    return "infeasible" if status == cp_model.INFEASIBLE else "unknown", solver
