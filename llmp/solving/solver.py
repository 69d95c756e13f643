"""Choose the planners for a problem, run them, and let out only what the validator accepts."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import get_args

from llmp.errors import InputError, LlmpError, UnavailableError
from llmp.pddl.constraints.presence import uses_pddl3
from llmp.pddl.model import Domain, Problem
from llmp.pddl.validator import validate
from llmp.solving import catalogue
from llmp.solving.choice import ALL, Entries, default_heats, fits, named_searches
from llmp.solving.features import SHARES_WORK, profile_of
from llmp.solving.metrics import LEAST_TIME
from llmp.solving.protocol import Backend, Limits, Outcome, Quality
from llmp.solving.race import Race
from llmp.solving.searches import Job, SearchError
from llmp.solving.workspace import Workspace

# An endless timeout still has to fit the system's timers.
_LONGEST_SECONDS = 30 * 24 * 3600


def solve(
    domain: Domain,
    problem: Problem,
    *,
    backend: str | Backend | None = None,
    timeout: float = 60,
    quality: Quality = "default",
    specialists: Sequence[catalogue.Entry] = (),
) -> Outcome:
    """A validated plan, a proof that there is none, or the reason for giving up. Safe to call from several threads.

    `fast` takes the first plan. `default` waits a few seconds more for a better one or a proof. `optimal` gives a
    proven best plan or gives up. Raises InputError for an unknown backend, and UnavailableError when the named
    backend, or else every backend, is missing or refuses the problem. `specialists` join the catalogue.
    """
    if not timeout > 0:
        raise InputError(f"the timeout must be more than 0 seconds, not {timeout}")
    if quality not in get_args(Quality):
        raise InputError(f"the quality must be one of {', '.join(get_args(Quality))}, not {quality!r}")
    entries = (*specialists, *catalogue.ENTRIES)
    if backend == ALL:
        from llmp.solving.contest import try_all

        again = partial(solve, domain, problem, timeout=timeout, quality=quality, specialists=specialists)
        return try_all(domain, problem, entries, lambda name: again(backend=name))
    if SHARES_WORK in domain.predicates:
        from llmp.solving import sharing

        if sharing.workers_of(domain, problem):
            cheapest = partial(solve, backend=backend, specialists=specialists)
            return sharing.soonest(domain, problem, cheapest, min(timeout, _LONGEST_SECONDS), quality)
    if uses_pddl3(domain, problem) and not any(e.recognises(domain, problem) for e in specialists if e.recognises):
        from llmp.solving.constrained import solve_constrained

        plainly = partial(solve, backend=backend, timeout=timeout, quality=quality, specialists=specialists)
        return solve_constrained(domain, problem, quality, plainly)
    limits = Limits(seconds=min(timeout, _LONGEST_SECONDS), quality=quality)
    workspace = Workspace(limits.seconds)
    job = Job(domain, problem, profile_of(domain, problem), limits, workspace, backend is not None, solve)
    race = Race(job, partial(_replay, job, entries))
    try:
        heats = default_heats(job, entries) if backend is None else [named_searches(job, entries, backend)]
        if _needs_no_steps(job):
            return _replay(job, entries, Outcome(status="solved", optimal=True))
        for searches in heats:
            if race.run(searches):
                break
        return _at_quality(job, race.best) if race.best else _give_up(job, entries, race.failures)
    finally:
        job.workspace.close()
        race.join()


def _needs_no_steps(job: Job) -> bool:
    """Whether the empty plan is valid, and no other can be better."""
    metric = job.problem.metric
    if job.profile.ranking == "other" and metric not in (None, LEAST_TIME):
        return False
    return validate(job.domain, job.problem, ()).valid


def _replay(job: Job, entries: Entries, outcome: Outcome) -> Outcome:
    steps = tuple(outcome.steps)
    back_to_back = any(entry.back_to_back and fits(entry, job) for entry in entries)
    verdict = validate(job.domain, job.problem, steps, back_to_back=back_to_back)
    if not verdict.valid:
        fault = next(issue.message for issue in verdict.issues if issue.severity == "error")
        raise SearchError(f"its plan is not valid, and was discarded: {fault}")
    return replace(outcome, steps=steps, cost=verdict.cost, makespan=verdict.makespan)


def _at_quality(job: Job, outcome: Outcome) -> Outcome:
    if job.limits.quality != "optimal" or outcome.status != "solved" or outcome.optimal:
        return outcome
    message = f"{outcome.backend} found a plan, but no proof that it is the best; ask without 'optimal' to get it"
    return Outcome(status="gave_up", bound=outcome.bound, backend=outcome.backend, message=message)


def _give_up(job: Job, entries: Entries, failures: dict[str, Exception]) -> Outcome:
    for error in failures.values():
        if isinstance(error, InputError):
            raise error
    reasons = [
        f"{name}: {error}" if isinstance(error, SearchError | LlmpError) else f"{name}: it failed with {error!r}"
        for name, error in failures.items()
    ]
    absent = [entry for entry in entries if fits(entry, job) and not entry.installed]
    advice = [f"{entry.name} may do better: {entry.install}" for entry in absent[:2]]
    if job.seconds_left <= 0:
        wanted = "proven best plan" if job.limits.quality == "optimal" else "plan"
        reasons.insert(0, f"no {wanted} was found within {job.limits.seconds:g} s")
    elif all(isinstance(error, UnavailableError) for error in failures.values()):
        raise UnavailableError("; ".join(reasons + advice))
    return Outcome(status="gave_up", message="; ".join(reasons + advice))
