"""From a request and the user's tools to a proven plan."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from llmp import pipeline
from llmp.domain.folder import DomainFolder
from llmp.errors import InputError, Issue
from llmp.execution.tools import Tools
from llmp.files import tidy
from llmp.llm.models import ModelChoice, Models
from llmp.llm.usage import Usage
from llmp.pddl.writer import write_problem
from llmp.reading.options import MAX_TASK_CHARACTERS
from llmp.results import SentenceReading
from llmp.solution import Solution, SolveOptions
from llmp.workflow.catalogue import Catalogue
from llmp.workflow.graph import Builder, Graph
from llmp.workflow.outline import Outline, Outliner
from llmp.workflow.problems import scene_of
from llmp.workflow.provenance import guesses


@dataclass(kw_only=True, repr=False)
class Workflow(Solution):
    """A plan for a request, with what its run needs besides. These extra fields are not public."""

    request: str = ""
    graph: Graph = field(default_factory=Graph)
    outline: Outline = field(default_factory=Outline)
    models: ModelChoice = field(default_factory=ModelChoice)


def plan(text: str, folder: DomainFolder, tools: Tools, models: Models, solving: SolveOptions) -> Solution:
    """One model call, or two if the first outline has faults. No tool is called."""
    request, catalogue, usage = _usable(text), Catalogue(tools), Usage()
    outliner = Outliner(usage.meter(models.main, "read"), catalogue.offers(), request)
    models.progress("Reading the request")
    outline, builder = _outlined(outliner, request, catalogue)
    # What the request does not say, a second call could only make up.
    if faults := [fault.message for fault in builder.faults if fault.code != "missing-argument"]:
        outline, builder = _outlined(outliner, f"That cannot be used. {' '.join(faults)} Mend it.", catalogue)
    workflow = Workflow(
        status="valid",
        domain=folder.name,
        reading=[SentenceReading(sentence=" ".join(request.split()), statements=tuple(_read_back(outline)))],
        assumptions=list(guesses(outline.get, request, "the request")),
        request=request,
        graph=builder.graph,
        outline=outline,
        models=models.choice,
    )
    if builder.faults:
        workflow.questions = [fault.message for fault in builder.faults if fault.code == "missing-argument"]
        workflow.issues = [fault for fault in builder.faults if fault.code != "missing-argument"]
        workflow.status = "invalid" if workflow.issues else "needs_input"
    elif not builder.graph.wanted:
        message = f"No tool serves this request. The tools give: {', '.join(catalogue.givers)}."
        workflow.status, workflow.issues = "out_of_scope", [Issue(code="out-of-scope", message=message)]
    else:
        workflow.scene = scene_of(builder.graph, folder)
        workflow.problem_pddl = write_problem(workflow.scene.problem)
    workflow.usage = usage.to_dict()
    return pipeline.solve(workflow, solving) if workflow.scene else workflow


def _outlined(outliner: Outliner, text: str, catalogue: Catalogue) -> tuple[Outline, Builder]:
    outline, builder = outliner.ask(text), Builder(catalogue, Graph())
    builder.add(outline)
    return outline, builder


def _read_back(outline: Outline) -> Iterator[str]:
    yield from (f"get: {call}" for call in outline.get)
    for step in outline.steps:
        parts = {"tools": ", ".join(step.tools), "after": ", ".join(step.depends_on), "done when": step.done_when}
        about = "; ".join(f"{name}: {words}" for name, words in parts.items() if words)
        yield f"step {step.name}: {step.goal} ({about})"
    yield from (f"then, with arguments from the results: {call}" for call in outline.later)
    yield from (f"no tool for: {words}" for words in outline.cannot)


def _usable(text: str) -> str:
    if len(text) > MAX_TASK_CHARACTERS:
        raise InputError(f"The request has {len(text):,} characters, and the limit is {MAX_TASK_CHARACTERS:,}.")
    if not (request := tidy(text).strip()):
        raise InputError("The request is empty. Say what you want done.")
    return request
