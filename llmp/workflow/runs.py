"""Give a workflow's run its hooks, and the record from which they are made again."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from llmp.errors import InputError
from llmp.execution.runs import Driver
from llmp.llm.models import Models
from llmp.results import Result
from llmp.workflow.reading import Workflow
from llmp.workflow.run_hooks import WorkflowHooks

FORMAT = 1


def starting(solution: Result, driver: Driver, models: Models, reflect: bool) -> Driver:
    if not (isinstance(solution, Workflow) and solution.ok):
        return driver
    # By default, the model that read the request answers it.
    models.choice = models.choice.over(solution.models)
    record = {
        "format": FORMAT,
        "request": solution.request,
        "graph": solution.graph.to_dict(),
        "later": list(dict.fromkeys(call.name for call in solution.outline.later)),
        "cannot": solution.outline.cannot,
        "models": models.choice.stored(),
        "reflect": reflect,
    }
    return replace(driver, hooks=WorkflowHooks(record, driver.tools, models, reflect))


def check_format(run_id: str, record: Mapping[str, Any]) -> None:
    if record["format"] > FORMAT:
        raise InputError(f"Run {run_id} holds a workflow in format {record['format']}, which needs a newer llmp.")


def resuming(record: Mapping[str, Any], driver: Driver, models: Models, reflect: bool) -> Driver:
    return replace(driver, hooks=WorkflowHooks(record, driver.tools, models, reflect or record["reflect"]))
