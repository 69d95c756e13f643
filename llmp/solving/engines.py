"""Any installed unified-planning engine, run in a worker process with a folder of its own."""

from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from threading import Event

from llmp.errors import UnavailableError
from llmp.solving.protocol import Outcome
from llmp.solving.searches import Job, Search, SearchError
from llmp.solving.worker import call_in_worker
from llmp.solving.workspace import Workspace

_WORKER = "llmp.solving.engine_worker"
_SECONDS_TO_ASK = 60


def named_engine(job: Job, name: str) -> Search:
    """Raises InputError for a name that nobody knows, and UnavailableError for an engine that is not installed."""
    # Asking unified-planning takes seconds. Where the engine's usual package is there, its own worker checks the name.
    family = name.partition("-")[0]
    if not (family.isidentifier() and find_spec(f"up_{family}")):
        asking = replace(job, workspace=Workspace(_SECONDS_TO_ASK))
        try:
            call_in_worker(asking, f"{_WORKER}:require_engine", name, cap=False)
        except SearchError as error:
            raise UnavailableError(f"cannot ask unified-planning for the backend {name}: {error}") from None
        finally:
            asking.workspace.close()
    return engine_search(job, name)


def engine_search(job: Job, name: str) -> Search:
    return Search(partial(_search, job, name), proves=True)


def _search(job: Job, name: str, stop: Event) -> Outcome:
    task = job.plain_task()
    arguments = (name, task.domain, task.problem, job.seconds_left, job.limits.memory_mb)
    outcome: Outcome = call_in_worker(job, f"{_WORKER}:solve", *arguments, stop=stop, cap=False)
    return replace(outcome, steps=task.restore(outcome.steps), optimal=outcome.optimal and task.same_ranking)
