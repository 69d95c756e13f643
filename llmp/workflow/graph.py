"""Every way to the results that a request wants: the steps among which the planner picks."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from llmp.errors import Issue
from llmp.pddl.tokens import suggestion
from llmp.workflow.catalogue import Catalogue, Way, reachable
from llmp.workflow.outline import Outline, Thought
from llmp.workflow.replies import Call, lacking

# More than any route by preferred tools takes.
_STANDBY_EFFORT = 1000


@dataclass(frozen=True, kw_only=True)
class Job:
    """A call of `tool`, or else a thinking step. `gives` and the values of `needs` are the labels of results."""

    gives: str
    label: str
    needs: Mapping[str, str]
    effort: int = 1
    tool: str | None = None
    args: Mapping[str, Any] = field(default_factory=dict)
    tools: tuple[str, ...] = ()
    done_when: str = ""


@dataclass
class Graph:
    """`jobs` go by their PDDL names, and `results` gives each result's PDDL name by its label."""

    jobs: dict[str, Job] = field(default_factory=dict)
    results: dict[str, str] = field(default_factory=dict)
    wanted: list[str] = field(default_factory=list)

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> "Graph":
        jobs = {name: Job(**{**job, "tools": tuple(job["tools"])}) for name, job in data["jobs"].items()}
        return cls(jobs, dict(data["results"]), list(data["wanted"]))

    def reachable(self, without: Iterable[str] = (), made: Iterable[str] = ()) -> set[str]:
        usable = self.jobs.keys() - set(without)
        return reachable(((self.jobs[name].gives, self.jobs[name].needs.values()) for name in usable), made)

    def behind(self, results: Iterable[str]) -> set[str]:
        """These results, and all that some way to them needs."""
        found = set(results)
        while new := {need for job in self.jobs.values() if job.gives in found for need in job.needs.values()} - found:
            found |= new
        return found


class Builder:
    """Adds an outline to a graph. With any `faults`, the graph is not to be used."""

    def __init__(self, catalogue: Catalogue, graph: Graph) -> None:
        self._catalogue, self.graph = catalogue, graph
        self._unknown_arguments: dict[str, str] = {}
        self.faults: list[Issue] = []

    def add(self, outline: Outline) -> None:
        wanted = [self._result(call) for call in outline.get]
        known: dict[str, list[str]] = {}
        for call in outline.get:
            known.setdefault(call.name, []).append(str(call))
        for step in outline.steps:
            if step.name in known or step.name in self.graph.results or step.name in self._catalogue.givers:
                self._fault("duplicate-step", f'The step "{step.name}" needs a name that no tool or other step has.')
            known[step.name] = [step.name]
        wanted += [self._thought(step, known) for step in outline.steps]
        self.graph.wanted = list(dict.fromkeys([*self.graph.wanted, *wanted]))
        reached = self.graph.reachable()
        if stuck := self.graph.behind(set(wanted) - reached) - reached:
            self._explain(stuck)

    def _result(self, call: Call) -> str:
        label = str(call)
        if self._name(label):
            for way in self._catalogue.ways(call.name, call.args):
                self._call(way, call)
        return label

    def _call(self, way: Way, call: Call) -> None:
        own = Call(way.source.tool.name, way.args)
        if names := lacking(own, way.source.arguments):
            self._unknown_arguments.setdefault(str(call), f"What is the {' and the '.join(names)} for {call.name}?")
            return
        needs = {need: self._result(Call(need, args)) for need, args in way.needs.items()}
        effort = 1 + way.rank * _STANDBY_EFFORT
        self._job(Job(gives=str(call), label=str(own), needs=needs, effort=effort, tool=own.name, args=own.args))

    def _thought(self, step: Thought, known: Mapping[str, list[str]]) -> str:
        # The step waits for the planned calls of its own tools, so that it does not make them a second time.
        shared = [label for each in self._catalogue.behind(step.tools) for label in known.get(each.gives, ())]
        needs = {label: label for label in [*self._dependencies(step, known), *shared]}
        self._name(step.name)
        self._job(Job(gives=step.name, label=step.goal, needs=needs, tools=step.tools, done_when=step.done_when))
        return step.name

    def _dependencies(self, step: Thought, known: Mapping[str, list[str]]) -> Iterator[str]:
        for name in step.depends_on:
            if name in known:
                yield from known[name]
            elif name in self._catalogue.givers:
                yield self._result(Call(name))
            else:
                near = suggestion(name, [*known, *self._catalogue.givers]) or "."
                self._fault("missing-input", f'The step "{step.name}" depends on "{name}", which nothing gives{near}')

    def _explain(self, stuck: set[str]) -> None:
        questions = [text for label, text in self._unknown_arguments.items() if label in stuck]
        for question in dict.fromkeys(questions):
            self._fault("missing-argument", question)
        if not questions:
            jobs = [job for job in self.graph.jobs.values() if job.gives in stuck]
            links = "; ".join(
                f"{job.gives} needs {need}" for job in jobs for need in job.needs.values() if need in stuck
            )
            self._fault("cycle", f"These steps wait for each other in a cycle: {links}.")

    def _name(self, label: str) -> bool:
        """True if the result is new."""
        is_new = label not in self.graph.results
        self.graph.results.setdefault(label, f"result{len(self.graph.results) + 1}")
        return is_new

    def _job(self, job: Job) -> None:
        self.graph.jobs[f"step{len(self.graph.jobs) + 1}"] = job

    def _fault(self, code: str, message: str) -> None:
        self.faults.append(Issue(code=code, message=message))
