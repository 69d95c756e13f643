"""Give a run the overseer that it needs. For a run that is no workflow, that is one which adds nothing."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import replace
from typing import Any

from llmp.errors import InputError
from llmp.execution.runs import Driver
from llmp.execution.store import read_events
from llmp.results import Result
from llmp.workflow.models import ModelChoice, Models
from llmp.workflow.overseeing import WorkflowOverseer
from llmp.workflow.reading import Workflow

FORMAT = 1


def starting(solution: Result, driver: Driver, models: Models, reflect: bool) -> Driver:
    if not (isinstance(solution, Workflow) and solution.ok):
        return driver
    record = {
        "format": FORMAT,
        "request": solution.request,
        "graph": solution.graph.to_dict(),
        "later": list(dict.fromkeys(call.name for call in solution.outline.later)),
        "cannot": solution.outline.cannot,
        "models": models.choice.stored(),
        "reflect": reflect,
    }
    return replace(driver, overseer=WorkflowOverseer(record, driver.tools, models, reflect))


def models_for(solution: Result, choice: ModelChoice) -> Models:
    """By default, the model that read the request."""
    return Models(choice.over(solution.models) if isinstance(solution, Workflow) else choice)


@contextmanager
def resuming(
    run_id: str, driver: Driver, choice: ModelChoice, reflect: bool, progress: Callable[[str], None] = lambda line: None
) -> Iterator[Driver]:
    """By default, with the models that the run began with."""
    record: Mapping[str, Any] | None = read_events(run_id.strip().lower())[0].data.get("workflow")
    if record is None or driver.tools is None:
        yield driver
        return
    if record["format"] > FORMAT:
        raise InputError(f"Run {run_id} holds a workflow in format {record['format']}, which needs a newer llmp.")
    with closing(Models(choice.over(ModelChoice(**record["models"])), progress)) as models:
        yield replace(driver, overseer=WorkflowOverseer(record, driver.tools, models, reflect or record["reflect"]))
