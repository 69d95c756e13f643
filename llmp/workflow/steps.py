"""Bind each step of a workflow to its tool, or to a loop that thinks."""

import hashlib
import threading
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

from llmp.errors import LlmpError, StepFailed
from llmp.execution.bindings import Binding, Bindings
from llmp.execution.calls import Calls, storable
from llmp.execution.report import total_usage
from llmp.execution.state import RunState
from llmp.execution.task import Task
from llmp.execution.tools import Tool
from llmp.llm.models import Models
from llmp.llm.usage import Usage
from llmp.pddl.model import PlanStep
from llmp.stopping import check_stop
from llmp.workflow.catalogue import KEY, Catalogue, Source, defaults_of
from llmp.workflow.figures import Evidence, figures_in
from llmp.workflow.graph import Graph, Job
from llmp.workflow.prompting import Finding
from llmp.workflow.replies import Call
from llmp.workflow.thinking import Loop, StepError, briefing, judge


class OutcomeUnknown(Exception):
    """A call within a thinking step may have had its effect, so the step cannot go on."""


class Work:
    """A run's graph and outputs, and what its models have cost in this process."""

    def __init__(self, request: str, graph: Graph, catalogue: Catalogue, state: RunState) -> None:
        self.request, self.graph, self.catalogue, self.state = request, graph, catalogue, state
        self.usage: dict[str, dict[str, float]] = {}
        self._lock = threading.Lock()

    def made(self) -> dict[str, tuple[Job, Any]]:
        """The job that made each result, and its output."""
        done = [(self.graph.jobs[entry.step.args[0]], entry.output) for entry in list(self.state.finished)]
        return {job.gives: (job, output) for job, output in done}

    def findings(self, results: Iterable[str]) -> list[Finding]:
        made, findings = self.made(), []
        for job, output in (made[label] for label in dict.fromkeys(results) if label in made):
            if job.tool is None:
                findings.append(Finding(job.gives, output and output["answer"], job.label))
            else:
                (offer,) = self.catalogue.offers([self.catalogue.sources[job.tool].gives]).values()
                call = Call(offer.name, {**defaults_of(offer.arguments), **job.args})
                findings.append(Finding(str(call), output, offer.summary))
        return findings

    def evidence(self, results: Iterable[str], more: Iterable[Any] = ()) -> Evidence:
        """What tools returned for these results. A thinking step's own words vouch for nothing.

        An argument counts too, if it is the request's: "the top 3" may be told as such.
        """
        made, outputs, given = self.made(), list(more), []
        left, asked = {label for label in results if label in made}, {each.value for each in figures_in(self.request)}
        for label in (queue := list(left)):
            job, output = made[label]
            if job.tool is None:
                outputs += [call["output"] for call in (output or {}).get("calls", ())]
                queue += [need for need in job.needs.values() if need not in queue]
            else:
                outputs.append(output)
                given += [value for value in job.args.values() if {f.value for f in figures_in(str(value))} <= asked]
        return Evidence([*outputs, *given])

    @contextmanager
    def metered(self) -> Iterator[Usage]:
        """A Usage for one thread, whose figures join the run's."""
        usage = Usage()
        try:
            yield usage
        finally:
            with self._lock:
                self.usage = total_usage([self.usage, usage.to_dict()])


class StepBindings(Bindings):
    """Each step has the options of its own tool. `attach` comes before the first call."""

    def __init__(self, task: Task, models: Models) -> None:
        super().__init__(task, None)
        self._models = models

    def attach(self, work: Work, calls: Calls) -> None:
        self._work, self._calls = work, calls

    def of(self, step: PlanStep) -> Binding:
        job = self._work.graph.jobs[step.args[0]]
        if job.tool is not None:
            source = self._work.catalogue.sources[job.tool]
            own = source.tool
            tool = Tool(own.name, partial(self._call, job, source), own.timeout, own.idempotent, own.retries)
        else:
            # The loop has turns of its own, and a second one would repeat the calls of the first.
            is_harmless = all(source.tool.idempotent for source in self._work.catalogue.behind(job.tools))
            tool = Tool(job.gives, partial(self._think, job), None, is_harmless, retries=0)
        return Binding(tool, 0, (KEY,), gives_value=True)

    def _call(self, job: Job, source: Source, idempotency_key: str) -> Any:
        made = self._work.made()
        return source.call({**job.args, **{name: made[label][1] for name, label in job.needs.items()}}, idempotency_key)

    def _think(self, job: Job, idempotency_key: str) -> Mapping[str, Any]:
        work = self._work
        made = work.made()
        fetcher = _Fetcher(work, self._calls, idempotency_key, {label: made[label][1] for label in job.needs})
        with work.metered() as usage:
            model = usage.meter(self._models.step, "think")
            loop = Loop(model, work.catalogue.offers(job.tools), fetcher.fetch)

            def objection(answer: str) -> str | None:
                evidence = work.evidence(job.needs.values(), [output for _, output in loop.seen.values()])
                return "; ".join(evidence.faults(answer)) or judge(model, job.label, job.done_when, answer)

            task, cut = briefing(job.label, job.done_when, work.findings(job.needs.values()), model)
            try:
                answer = loop.run(task, objection)
            except LlmpError as error:
                # The step did not happen, but these calls did.
                raise StepFailed(f"{error}; it had called {', '.join(loop.seen) or 'no tool'}") from None
        calls = [{"tool": call.name, "args": call.args, "output": output} for call, output in loop.seen.values()]
        return {"answer": answer, "calls": calls, "seen_in_part": cut + loop.cut}


@dataclass
class _Fetcher:
    """Makes a thinking step's calls. Each goes to the first tool that works, after those that give its needs."""

    work: Work
    calls: Calls
    step_key: str
    outputs: dict[str, Any]

    def fetch(self, call: Call, above: Collection[str] = ()) -> Any:
        error = f"no tool that is allowed gives {call}"
        for way in self.work.catalogue.ways(call.name, call.args) if str(call) not in self.outputs else ():
            tool = way.source.tool
            if tool.name in self.work.state.settings.forbid or not way.needs.keys().isdisjoint(above):
                continue
            try:
                inputs = {need: self.fetch(Call(need, args), [*above, call.name]) for need, args in way.needs.items()}
            except StepError as failure:
                error = str(failure)
                continue
            check_stop()
            key = f"{self.step_key}-{hashlib.sha256(str(call).encode()).hexdigest()[:12]}"
            ending = self.calls.wait_for(partial(way.source.call, {**way.args, **inputs}, key), tool.timeout)
            if ending.kind == "returned":
                self.outputs[str(call)] = storable(ending.value)
                break
            if ending.kind != "failed" and not tool.idempotent:
                raise OutcomeUnknown(f"{call}: {ending.error}")
            error = ending.error
        if str(call) not in self.outputs:
            raise StepError(error)
        return self.outputs[str(call)]
