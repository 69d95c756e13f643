"""Any installed unified-planning engine, run in a worker process with a folder of its own."""

from collections.abc import Sequence
from functools import partial
from threading import Event

from llmp.errors import UnavailableError
from llmp.solving.costs import LARGEST_PATH_COST, path_cost
from llmp.solving.protocol import Outcome
from llmp.solving.searches import Job, Search, SearchError
from llmp.solving.worker import call_in_worker
from llmp.solving.workspace import Workspace

_SECONDS_TO_ASK = 60
_installed: set[str] = set()


def require_engine(name: str, other_names: Sequence[str]) -> None:
    """Asking unified-planning takes a second or two, so a yes is remembered."""
    from llmp.solving.planners import unified_worker

    if name in _installed:
        return
    workspace = Workspace(_SECONDS_TO_ASK)
    try:
        call_in_worker(workspace, partial(unified_worker.require_engine, name, other_names))
    except SearchError as error:
        raise UnavailableError(f"cannot ask unified-planning for the backend {name}: {error}") from None
    finally:
        workspace.close()
    _installed.add(name)


def search(job: Job, name: str) -> Search:
    return Search(partial(_search, job, name), proves=True)


def _search(job: Job, name: str, stop: Event) -> Outcome:
    from llmp.solving.planners import unified_worker

    task = job.plain_task()
    work = partial(unified_worker.solve, name, task.domain, task.problem, job.seconds_left, job.limits.memory_mb)
    outcome = call_in_worker(job.workspace, work, stop)
    if outcome.status != "solved":
        return outcome
    is_small = (
        outcome.optimal and path_cost(task.domain, task.problem, outcome.steps, spare_steps=1) <= LARGEST_PATH_COST
    )
    return task.outcome(outcome.steps, optimal=is_small)
