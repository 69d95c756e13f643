"""A graph in the terms of the workflow domain."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from llmp.domain.folder import DomainFolder
from llmp.domain.scene import Scene
from llmp.execution.knowledge import literal_goal
from llmp.pddl.model import Fact, Fluent, Metric, Number, Problem
from llmp.workflow.graph import Graph


@dataclass
class Encoding:
    """`objects` has each object's label and type."""

    objects: dict[str, tuple[str, str]] = field(default_factory=dict)
    facts: set[Fact] = field(default_factory=set)
    values: dict[Fact, Number] = field(default_factory=dict)


def encode(graph: Graph) -> Encoding:
    encoding = Encoding({name: (label, "result") for label, name in graph.results.items()})
    for name, job in graph.jobs.items():
        encoding.objects[name] = job.label, "thought" if job.tool is None else "tool"
        encoding.facts |= {("needs", name, graph.results[need]) for need in job.needs.values()}
        encoding.facts.add(("gives", name, graph.results[job.gives]))
        encoding.values["effort", name] = job.effort
        if job.tool is None:
            encoding.objects[f"{name}-test"] = job.done_when, "criterion"
            encoding.facts.add(("judged-by", name, f"{name}-test"))
    return encoding


def goal_of(graph: Graph, results: Iterable[str]) -> list[tuple[Fact, bool]]:
    return [(("made", graph.results[label]), True) for label in results]


def scene_of(graph: Graph, folder: DomainFolder) -> Scene:
    encoding = encode(graph)
    problem = Problem(
        name="request",
        domain_name=folder.pddl.name,
        objects={name: (kind,) for name, (_, kind) in encoding.objects.items()},
        facts=frozenset(encoding.facts),
        values={("total-cost",): 0, **encoding.values},
        goal=literal_goal(goal_of(graph, graph.wanted)),
        metric=Metric("minimize", Fluent("total-cost")),
    )
    return Scene(folder, problem, {name: label for name, (label, _) in encoding.objects.items()})
