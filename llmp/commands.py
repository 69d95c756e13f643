"""What the API and the command line share above the pipeline: the retelling, and the one choice of workflows."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from llmp import pipeline
from llmp.domain.folder import DomainFolder
from llmp.domain.library import open_domain
from llmp.errors import InputError
from llmp.llm.models import ModelChoice, Models
from llmp.reading.options import ReadOptions
from llmp.report.retelling import explained
from llmp.results import Result
from llmp.solution import Solution, SolveOptions

if TYPE_CHECKING:
    from llmp.execution.runs import Driver
    from llmp.execution.tools import Tools

WORKFLOW_DOMAIN = "workflow"


def plan(
    text: str,
    reading: ReadOptions,
    solving: SolveOptions,
    explain: bool = True,
    on_solved: Callable[[Solution], None] = lambda solution: None,
    confirm: Callable[[Solution], Solution] = lambda solution: solution,
) -> Solution:
    """`on_solved` sees the outcome at once, and `confirm` may then settle it, before the model retells it."""
    with closing(Models(ModelChoice(model=reading.model, base_url=reading.base_url), reading.progress)) as models:
        solution = pipeline.plan(text, replace(reading, model=models.main), solving)
        if solution.confirmed().status == "unsolvable":
            from llmp.conversation.suggesting import with_suggestions

            solution = with_suggestions(solution, solving)
        on_solved(solution)
        solution = confirm(solution)
        return explained(solution, text, models.main, reading.progress) if explain else solution


def is_workflow(domain: str | Path | None) -> bool:
    return domain is not None and _serves_workflows(open_domain(domain)[0])


def plan_workflow(text: str, domain: str | Path, tools: "Tools", models: Models, solving: SolveOptions) -> Solution:
    from llmp.workflow.reading import plan

    folder, _ = open_domain(domain)
    if folder is None or not _serves_workflows(folder):
        raise InputError(
            f'Tools are needed for planning only in the domain "{WORKFLOW_DOMAIN}". Give them to the run instead.'
        )
    return plan(text, folder, tools, models, solving)


def starting(solution: Result, driver: "Driver", models: Models, reflect: bool) -> "Driver":
    if not (isinstance(solution, Solution) and solution.scene and _serves_workflows(solution.scene.folder)):
        return driver
    from llmp.workflow import runs

    return runs.starting(solution, driver, models, reflect)


@contextmanager
def resuming(
    run_id: str,
    driver: "Driver",
    choice: ModelChoice,
    reflect: bool,
    progress: Callable[[str], None] = lambda line: None,
) -> Iterator["Driver"]:
    """A workflow goes on, by default, with the models that it began with."""
    from llmp.execution.store import read_events

    record = read_events(run_id.strip().lower())[0].data.get("workflow")
    if record is None or driver.tools is None:
        yield driver
        return
    from llmp.workflow import runs

    runs.check_format(run_id, record)
    with closing(Models(choice.over(ModelChoice(**record["models"])), progress)) as models:
        yield runs.resuming(record, driver, models, reflect)


def _serves_workflows(folder: DomainFolder | None) -> bool:
    return folder is not None and folder.pddl.name == "llmp-workflow"
