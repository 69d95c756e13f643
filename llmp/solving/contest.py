"""Give one problem to every backend that takes it, one after another so that their times compare."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace

from llmp.errors import UnavailableError
from llmp.pddl.constraints.presence import uses_pddl3
from llmp.pddl.model import Domain, Problem
from llmp.results import Attempt
from llmp.solving.catalogue import Entry
from llmp.solving.features import profile_of
from llmp.solving.protocol import Outcome
from llmp.solving.race import rank


def try_all(domain: Domain, problem: Problem, entries: Sequence[Entry], solve: Callable[[str], Outcome]) -> Outcome:
    """The best of their outcomes, which lists them all."""
    from llmp.pddl.constraints.compiler import compile_away

    taking = [entry for entry in entries if entry.recognises and entry.recognises(domain, problem)]
    if not taking:
        task = compile_away(domain, problem)[0] if uses_pddl3(domain, problem) else (domain, problem)
        profile = profile_of(*task)
        taking = [entry for entry in entries if entry.takes(*task, profile)]
    outcomes, attempts = [], []
    for entry in taking:
        started = time.monotonic()
        try:
            outcomes.append(outcome := solve(entry.name))
        except UnavailableError as error:
            attempts.append(Attempt(backend=entry.name, status="unavailable", message=str(error)))
            continue
        attempts.append(_attempt(entry.name, outcome, time.monotonic() - started))
    if not outcomes:
        raise UnavailableError("; ".join(each.message for each in attempts) or "no backend supports this problem")
    plans = sorted(
        (each for each in outcomes if each.status == "solved"), key=lambda e: (rank(problem, e), not e.optimal)
    )
    proofs = [each for each in outcomes if each.status == "unsolvable"]
    best = (*plans, *proofs, Outcome(status="gave_up", message="no backend found a plan or a proof"))[0]
    return replace(best, attempts=tuple(attempts))


def _attempt(name: str, outcome: Outcome, seconds: float) -> Attempt:
    cost, makespan = (None if each is None else float(each) for each in (outcome.cost, outcome.makespan))
    return Attempt(
        backend=name,
        status=outcome.status,
        cost=cost,
        makespan=makespan,
        optimal=outcome.optimal,
        seconds=round(seconds, 2),
        message=outcome.message,
    )
