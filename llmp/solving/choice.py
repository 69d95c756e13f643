"""Which backends get a problem: the one that is named, or else those that fit, a group at a time."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from math import inf

from llmp.errors import InputError, UnavailableError
from llmp.solving.catalogue import Entry
from llmp.solving.protocol import Backend
from llmp.solving.searches import Job, Search, as_search

ALL = "all"
"""In the place of a backend's name, this asks for every one that takes the problem."""

Entries = Sequence[Entry]


def default_heats(job: Job, entries: Entries) -> Iterator[list[Search]]:
    """Groups of searches to race, each tried only if the one before settled nothing."""
    fitting = [entry for entry in entries if fits(entry, job)]
    usable = [entry for entry in fitting if entry.installed]
    if not usable:
        features = ", ".join(sorted(job.profile.features)) or "typed STRIPS"
        advice = f"; {fitting[0].name} does: {fitting[0].install}" if fitting else ""
        raise UnavailableError(f"no installed backend supports this problem ({features}){advice}")
    if specialists := [entry for entry in usable if entry.recognises]:
        yield from (entry.named_searches(job) for entry in specialists)
        return
    for role in ("before", "first", "fallback"):
        group = [entry for entry in usable if entry.role == role]
        searches = [search for entry in group for search in entry.named_searches(job)]
        # A late search that never gives up its core goes last, or those behind it would never run.
        yield sorted(searches, key=lambda search: inf if search.after and search.patience == inf else search.after)


def fits(entry: Entry, job: Job) -> bool:
    """Whether the entry is tried when no backend is named."""
    return (entry.role != "named" or bool(entry.recognises)) and entry.takes(job.domain, job.problem, job.profile)


def require_backend(name: str, entries: Entries) -> Entry | None:
    """The installed entry of that name, or None for an engine of unified-planning.

    Raises InputError for a name that nobody knows, and UnavailableError for a backend that is not installed.
    """
    entry = next((entry for entry in entries if entry.name == name.lower().replace("_", "-")), None)
    if entry is None:
        from llmp.solving.planners import unified

        unified.require_engine(name, [each.name for each in entries])
    elif not entry.installed:
        raise UnavailableError(f"the backend {entry.name} is not installed: {entry.install}")
    return entry


def named_searches(job: Job, entries: Entries, backend: str | Backend) -> list[Search]:
    if not isinstance(backend, str):
        if not all(hasattr(backend, member) for member in ("name", "supports", "solve")):
            raise InputError("a backend is a name, or an object with `name`, `supports` and `solve`")
        _require_support(job, entries, backend.name, backend.supports)
        return [replace(as_search(backend, job), backend=backend.name)]
    entry = require_backend(backend, entries)
    if entry is None:
        from llmp.solving.planners import unified

        return [replace(unified.search(job, backend), backend=backend)]
    if entry.recognises is None:
        _require_support(job, entries, entry.name, entry.supports)
    if not entry.takes(job.domain, job.problem, job.profile):
        other = _alternative(job, entries)
        raise UnavailableError(f"the backend {entry.name} does not take this kind of problem{other}")
    return entry.named_searches(job)


def _require_support(job: Job, entries: Entries, name: str, supports: Collection[str]) -> None:
    if missing := sorted(job.profile.features.difference(supports)):
        raise UnavailableError(f"the backend {name} does not support {', '.join(missing)}{_alternative(job, entries)}")


def _alternative(job: Job, entries: Entries) -> str:
    for entry in entries:
        if fits(entry, job):
            return f"; use {entry.name}" + ("" if entry.installed else f" ({entry.install})")
    return ""
