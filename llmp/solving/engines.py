"""Any installed unified-planning engine, run in a worker process with a folder of its own."""

from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches
from functools import partial
from threading import Event

from llmp.errors import InputError, UnavailableError
from llmp.solving.protocol import Outcome
from llmp.solving.searches import Job, Search
from llmp.solving.worker import call_in_worker

_WORKER = "llmp.solving.engine_worker"


def named_engine(job: Job, name: str, own_names: Sequence[str]) -> Search:
    """Raises InputError for a name that nobody knows, and UnavailableError for an engine that is not installed."""
    installed, packages = call_in_worker(job, f"{_WORKER}:list_engines", cap=False)
    if name in installed:
        return engine_search(job, name)
    if name in packages:
        raise UnavailableError(f"the backend {name} is not installed: pip install {packages[name]}")
    names = sorted({*own_names, *installed})
    near = "".join(f" Did you mean {match}?" for match in get_close_matches(name.lower(), names, n=1))
    raise InputError(f"there is no backend called {name!r}.{near} The backends are: {', '.join(names)}")


def engine_search(job: Job, name: str) -> Search:
    return Search(partial(_search, job, name), proves=True)


def _search(job: Job, name: str, stop: Event) -> Outcome:
    task = job.plain_task()
    arguments = (name, task.domain, task.problem, job.seconds_left, job.limits.memory_mb)
    outcome: Outcome = call_in_worker(job, f"{_WORKER}:solve", *arguments, stop=stop, cap=False)
    return replace(outcome, steps=task.restore(outcome.steps), optimal=outcome.optimal and task.same_ranking)
