"""What a workflow adds to a run: it goes on without a lost result, takes in new steps, and ends with an answer."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from llmp.errors import InputError, UnavailableError
from llmp.execution.bindings import Bindings
from llmp.execution.calls import Calls
from llmp.execution.hooks import RunHooks
from llmp.execution.journal import Journal
from llmp.execution.knowledge import literal_goal, write_changes
from llmp.execution.observing import change_goal
from llmp.execution.revising import Stop
from llmp.execution.task import Task
from llmp.execution.tools import Tools
from llmp.llm.models import Models
from llmp.pddl.evaluation import Changes
from llmp.pddl.logic import conjuncts
from llmp.workflow.answering import Writer
from llmp.workflow.catalogue import Catalogue
from llmp.workflow.graph import Builder, Graph
from llmp.workflow.outline import Outline, ask_for_more
from llmp.workflow.problems import encode, goal_of
from llmp.workflow.prompting import show
from llmp.workflow.provenance import guesses, unmatched
from llmp.workflow.replies import as_json
from llmp.workflow.steps import StepBindings, Work


class WorkflowHooks(RunHooks):
    """`record` is what the run's first event holds of the workflow. Later notes hold each change to it."""

    owns_goal = True

    def __init__(self, record: Mapping[str, Any], tools: Tools | None, models: Models, reflect: bool) -> None:
        if tools is None:
            raise InputError("A workflow needs its tools, and cannot be simulated.")
        self._record, self._catalogue, self._models, self._reflect = record, Catalogue(tools), models, reflect

    def origin(self) -> Mapping[str, Any]:
        return {"workflow": self._record}

    def bind(self, task: Task, tools: Tools | None) -> Bindings:
        self._bindings = StepBindings(task, self._models)
        return self._bindings

    def tool_names(self) -> Collection[str]:
        return self._catalogue.sources.keys()

    def begin(self, journal: Journal, calls: Calls) -> None:
        self._journal, self._state, self._obstacle = journal, journal.state, ""
        graph = Graph.from_dict([self._record, *self._state.notes][-1]["graph"])
        self._check_tools(graph)
        self._work = Work(self._record["request"], graph, self._catalogue, self._state)
        self._bindings.attach(self._work, calls)
        self._fit_problem()

    def narrow(self) -> bool:
        return self._fit_problem()

    def extend(self) -> bool:
        """Only the tools that were named before any output was seen can be added."""
        work, notes, findings = self._work, self._state.notes, self._work.findings(self._work.graph.wanted)
        if not (self._unused() and findings) or (notes and notes[-1]["seen"] == len(findings)):
            return False
        self._journal.commit()
        try:
            with work.metered() as usage:
                model = usage.meter(self._models.main, "replan")
                results, cut = show(findings, model)
                calls = ask_for_more(model, self._catalogue.offers(self._unused()), work.request, results)
        except UnavailableError as error:
            self._obstacle = f"The calls that depend on the results could not be planned: {error}"
            return False
        added = []
        for call in calls:
            builder = Builder(self._catalogue, Graph.from_dict(work.graph.to_dict()))
            builder.add(Outline(get=(call,)))
            if not builder.faults and str(call) not in work.graph.wanted:
                work.graph = builder.graph
                added.append(call)
        self._journal.add(
            "noted",
            f"The results call for: {', '.join(map(str, added))}" if added else "The results call for nothing more.",
            graph=work.graph.to_dict(),
            added=[call.name for call in added],
            seen=len(findings),
            seen_in_part=cut,
            assumptions=list(guesses(added, f"{work.request}\n{results}", "the request or the results")),
        )
        return self._fit_problem()

    def conclude(self, stop: Stop) -> Stop:
        work = self._work
        if stop.status not in ("done", "failed"):
            return replace(stop, usage=work.usage)
        self._journal.commit()
        wanted, made = work.graph.wanted, work.made()
        missing, findings = [label for label in wanted if label not in made], work.findings(wanted)
        reasons = [f"{label} could not be had" for label in missing] + ([self._obstacle] if self._obstacle else [])
        if reasons and stop.status == "done":
            stop = Stop("failed", "result-missing", reasons)
        text, cut, warnings = "There is no answer, as no result could be had.", [], []
        if findings:
            self._models.progress("Writing the answer")
            with work.metered() as usage:
                is_worth_a_critic = self._reflect and len(made) + len(missing) > 1
                critic = usage.meter(self._models.main, "reflect") if is_worth_a_critic else None
                model = usage.meter(self._models.main, "answer")
                writer = Writer(work.request, findings, missing, work.evidence(wanted), model, critic)
                text, cut, warnings = writer.write(), writer.cut, writer.warnings
        answer = "\n\n".join(filter(None, [text, "\n".join(self._remarks(missing, cut))]))
        return replace(stop, answer=answer, warnings=warnings, usage=work.usage)

    def _unused(self) -> list[str]:
        """The tools that wait for arguments from the results."""
        added = {name for note in self._state.notes for name in note["added"]}
        return [name for name in self._record["later"] if name not in added]

    def _remarks(self, missing: Sequence[str], cut: Sequence[str]) -> Iterator[str]:
        """What the reader must know, whatever the model wrote."""
        yield from (f"Missing: {label}." for label in missing)
        yield from self._failures()
        yield from (f"No tool for: {words}" for words in self._record["cannot"])
        yield from (f"Not called, as no arguments for it were found: {name}." for name in self._unused())
        yield from (f"Assumed: {assumption}" for assumption in self._state.assumptions)
        work = self._work
        done = [f"{each.label} {each.summary} {as_json(each.output)}" for each in work.findings(work.made())]
        if words := unmatched(work.request, "\n".join([*done, *missing, *self._record["cannot"]]).replace("\\n", " ")):
            yield f"In the request, but in no call or result: {', '.join(words)}."
        thoughts = [output for job, output in work.made().values() if job.tool is None and output]
        earlier = [label for each in [*thoughts, *self._state.notes] for label in each["seen_in_part"]]
        for label in dict.fromkeys([*cut, *earlier]):
            yield f"Too long, so the model saw only its beginning: {label}."

    def _failures(self) -> Iterator[str]:
        """The last word on each step that did not work."""
        state, graph, made = self._state, self._work.graph, self._work.made()
        last = {entry.step.args[0]: entry for entry in state.entries.values()}
        for name, entry in sorted(last.items(), key=lambda pair: pair[1].id):
            job, is_banned = graph.jobs[name], state.bans.get(state.task.signature(entry.step))
            instead = f" {made[job.gives][0].label} gave the result instead." if job.gives in made else ""
            if entry.status == "failed":
                yield f"Failed: step {entry.id}, {entry.text} ({entry.error}).{instead}"
            elif entry.status == "done" and entry.evidence == "user":
                yield f"Lost: the output of step {entry.id}, {entry.text}."
            elif is_banned:
                yield f"Banned: step {entry.id}, {entry.text}.{instead}"

    def _check_tools(self, graph: Graph) -> None:
        catalogue = self._catalogue
        named = [*self._record["later"], *(name for job in graph.jobs.values() for name in job.tools)]
        faults = [f'The plan needs a tool that gives "{name}".' for name in named if name not in catalogue.givers]
        for job in graph.jobs.values():
            if job.tool is None:
                continue
            if (source := catalogue.sources.get(job.tool)) is None:
                faults.append(f'The plan needs the tool "{job.tool}".')
            elif source.needs.keys() != job.needs.keys() or job.args.keys() - catalogue.arguments(source).keys():
                faults.append(f'The tool "{job.tool}" takes other parameters than when the plan was made.')
        if faults:
            raise InputError("\n".join(dict.fromkeys(faults)))

    def _fit_problem(self) -> bool:
        """Bring the problem in line with the graph, and the goal with what can be reached. True if the goal changed."""
        state, graph, knowledge = self._state, self._work.graph, self._state.knowledge
        forbid, encoding = state.settings.forbid, encode(graph)
        barred = {name for name, job in graph.jobs.items() if job.tool in forbid}
        facts = {fact for fact in encoding.facts if fact[0] != "gives" or fact[1] not in barred}
        objects = {name: each for name, each in encoding.objects.items() if name not in knowledge.scene.problem.objects}
        values = {key: value for key, value in encoding.values.items() if key[1] in objects}
        believed = encoding.facts.intersection(knowledge.now.facts)
        if any(changes := Changes(frozenset(facts - believed), frozenset(believed - facts), values)) or objects:
            text = "New steps are possible." if objects else f"Forbidden: {', '.join(forbid)}"
            self._journal.add("observed", text, objects=objects, **write_changes(changes))
        barred |= {name for name, job in graph.jobs.items() if ("call" if job.tool else "think") in forbid}
        reached = graph.reachable(without=[*barred, *(ban[1] for ban in state.bans)], made=self._work.made())
        goal = goal_of(graph, [label for label in graph.wanted if label in reached])
        if set(conjuncts(literal_goal(goal))) == set(conjuncts(knowledge.scene.problem.goal)):
            return False
        change_goal(self._journal, goal)
        return True
