"""Choose the planners for a problem, run them, and let out only what the validator accepts."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial
from math import inf
from typing import get_args

from llmp.errors import InputError, LlmpError, UnavailableError
from llmp.pddl.model import Domain, Fluent, Metric, Problem
from llmp.pddl.validator import validate
from llmp.solving import catalogue
from llmp.solving.features import profile_of
from llmp.solving.protocol import Backend, Limits, Outcome, Quality
from llmp.solving.race import Race
from llmp.solving.searches import Job, Search, SearchError, as_search
from llmp.solving.workspace import Workspace

# An endless timeout still has to fit the system's timers.
_LONGEST_SECONDS = 30 * 24 * 3600

Entries = Sequence[catalogue.Entry]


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
    limits = Limits(seconds=min(timeout, _LONGEST_SECONDS), quality=quality)
    job = Job(domain, problem, profile_of(domain, problem), limits, Workspace(limits.seconds))
    entries, races = (*specialists, *catalogue.ENTRIES), list[Race]()
    try:
        heats = _default_heats(job, entries) if backend is None else [_named_searches(job, entries, backend)]
        if _needs_no_steps(job):
            return _replay(job, entries, Outcome(status="solved", optimal=True))
        for searches in heats:
            races.append(Race(job, searches, partial(_replay, job, entries)))
            if outcome := races[-1].run():
                return _at_quality(job, outcome)
            if job.seconds_left <= 0:
                break
        return _give_up(job, entries, {name: error for race in races for name, error in race.failures.items()})
    finally:
        job.workspace.close()
        for race in races:
            race.join()


def _default_heats(job: Job, entries: Entries) -> Iterator[list[Search]]:
    """Groups of searches to race, each tried only if the one before came to nothing."""
    fitting = [entry for entry in entries if _fits(entry, job)]
    usable = [entry for entry in fitting if entry.installed]
    if not usable:
        features = ", ".join(sorted(job.profile.features)) or "typed STRIPS"
        advice = f"; {fitting[0].name} does: {fitting[0].install}" if fitting else ""
        raise UnavailableError(f"no installed backend supports this problem ({features}){advice}")
    yield from (entry.searches(job) for entry in usable if entry.recognises)
    general = [entry for entry in usable if not entry.recognises]
    first = [search for entry in general if entry.role == "first" for search in entry.searches(job)]
    # A late search that never gives up its core goes last, or those behind it would never run.
    yield sorted(first, key=lambda search: inf if search.after and search.patience == inf else search.after)
    yield from (entry.searches(job) for entry in general if entry.role == "fallback")


def _fits(entry: catalogue.Entry, job: Job) -> bool:
    if entry.recognises:
        return entry.recognises(job.domain, job.problem)
    return entry.role != "named" and job.profile.features <= set(entry.supports)


def _named_searches(job: Job, entries: Entries, backend: str | Backend) -> list[Search]:
    if not isinstance(backend, str):
        if not all(hasattr(backend, member) for member in ("name", "supports", "solve")):
            raise InputError("a backend is a name, or an object with `name`, `supports` and `solve`")
        _require_support(job, entries, backend.name, backend.supports)
        return [replace(as_search(backend, job), backend=backend.name)]
    entry = next((entry for entry in entries if entry.name == backend.lower().replace("_", "-")), None)
    if entry is None:
        from llmp.solving.engines import named_engine

        return [replace(named_engine(job, backend), backend=backend)]
    if not entry.installed:
        raise UnavailableError(f"the backend {entry.name} is not installed: {entry.install}")
    if entry.recognises is None:
        _require_support(job, entries, entry.name, entry.supports)
    elif not entry.recognises(job.domain, job.problem):
        raise UnavailableError(
            f"the backend {entry.name} does not take this kind of problem{_alternative(job, entries)}"
        )
    return entry.searches(job)


def _require_support(job: Job, entries: Entries, name: str, supports: Collection[str]) -> None:
    if missing := sorted(job.profile.features.difference(supports)):
        raise UnavailableError(f"the backend {name} does not support {', '.join(missing)}{_alternative(job, entries)}")


def _alternative(job: Job, entries: Entries) -> str:
    for entry in entries:
        if _fits(entry, job):
            return f"; use {entry.name}" + ("" if entry.installed else f" ({entry.install})")
    return ""


def _needs_no_steps(job: Job) -> bool:
    """Whether the empty plan is valid, and no other can be better."""
    metric = job.problem.metric
    if job.profile.ranking == "other" and metric not in (None, Metric("minimize", Fluent("total-time"))):
        return False
    return validate(job.domain, job.problem, ()).valid


def _replay(job: Job, entries: Entries, outcome: Outcome) -> Outcome:
    steps = tuple(outcome.steps)
    back_to_back = any(entry.back_to_back and _fits(entry, job) for entry in entries)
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
    if job.seconds_left <= 0:
        wanted = "proven best plan" if job.limits.quality == "optimal" else "plan"
        reasons.insert(0, f"no {wanted} was found within {job.limits.seconds:g} s")
        stronger = [entry for entry in entries if _fits(entry, job) and not entry.installed]
        reasons += [f"{entry.name} may do better: {entry.install}" for entry in stronger[:1]]
    elif all(isinstance(error, UnavailableError) for error in failures.values()):
        raise UnavailableError("; ".join(reasons))
    return Outcome(status="gave_up", message="; ".join(reasons))
