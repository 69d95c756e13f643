"""A run's state as the user sees it, with a report that is built from the record alone."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise

from llmp.errors import Issue
from llmp.execution.records import Event, Run, RunStatus, RunStep
from llmp.execution.state import RunState
from llmp.pddl.formulas import counted
from llmp.results import SentenceReading

_OUTPUT_WIDTH = 200
_HEADLINES = {
    "failed": "The run failed",
    "unsolvable": "There is no plan",
    "gave_up": "No plan was found",
    "needs_input": "The run waits for you",
    "unavailable": "The run is stopped",
    "running": "The run is under way",
    "interrupted": "The run was interrupted",
}


def snapshot(
    run_id: str, state: RunState, events: Sequence[Event], otherwise: RunStatus, warnings: Sequence[str] = ()
) -> Run:
    """`otherwise` is the status of a run that has not stopped."""
    origin, knowledge, stop = state.origin, state.knowledge, state.stop or {}
    status: RunStatus = stop.get("status", otherwise)
    reasons = list(stop.get("reasons", ()))
    issues = [Issue(**issue) for issue in origin["issues"]]
    issues += [Issue(severity="warning", code="unused-tool", message=warning) for warning in warnings]
    issues += [Issue(severity="warning", code=code, message=text) for code, text in stop.get("warnings", ())]
    issues += [Issue(code=stop["code"], message=reason) for reason in reasons if status != "needs_input"]
    hidden = state.task.bookkeeping_predicates
    run = Run(
        status=status,
        run_id=run_id,
        domain=origin["task"]["name"],
        problem_pddl=origin["task"]["problem_pddl"],
        reading=[SentenceReading(sentence=sentence, statements=tuple(said)) for sentence, said in origin["reading"]],
        assumptions=list(state.assumptions),
        usage=total_usage(event.data["usage"] for event in events if "usage" in event.data),
        questions=reasons if status == "needs_input" else [],
        issues=issues,
        steps=[state.shown(entry) for entry in [*state.finished, *state.plan.values()]],
        dropped=[state.shown(e) for e in state.entries.values() if e.status != "done" and e.id not in state.plan],
        cost=state.planned.get("cost"),
        makespan=state.planned.get("makespan"),
        backend=state.planned.get("backend"),
        optimal=state.planned.get("optimal", False),
        simulated=state.settings.simulated,
        goal=knowledge.say_goal(),
        facts=sorted((f[0], *map(knowledge.scene.label, f[1:])) for f in knowledge.now.facts if f[0] not in hidden),
        revision=state.revision,
        spent={"calls": state.calls, "retries": state.retries, "replans": state.replans, "seconds": _seconds(events)},
        events=list(events),
        answer=stop.get("answer"),
    )
    run.explanation = "\n".join(_report(run, state, reasons, stop.get("unseen", ())))
    if run.answer is not None:
        run.explanation += f"\n\n{run.answer}"
    return run


def total_usage(parts: Iterable[Mapping[str, Mapping[str, float]]]) -> dict[str, dict[str, float]]:
    total: dict[str, dict[str, float]] = {}
    for part in parts:
        for stage, costs in part.items():
            before = total.get(stage, {})
            total[stage] = {name: round(before.get(name, 0) + cost, 3) for name, cost in costs.items()}
    return total


def _seconds(events: Sequence[Event]) -> float:
    """The time between a stop or a crash and the next resume does not count."""
    pairs = pairwise(events)
    return round(sum(max(later.time - earlier.time, 0) for earlier, later in pairs if later.kind != "resumed"), 3)


def _report(run: Run, state: RunState, reasons: Sequence[str], unseen: Sequence[str]) -> Iterator[str]:
    done = [step for step in run.steps if step.status == "done"]
    counts = [counted(len(done), "step") + " done"]
    counts += [f"{state.retries} retried"] * bool(state.retries)
    counts += [counted(state.replans, "replan")] * bool(state.replans)
    yield f"{_HEADLINES.get(run.status, 'The goal is reached')}: {', '.join(counts)}."
    if run.simulated:
        yield "This is a simulation: no tool is called, and nothing changes in the world."
    elif run.answer is not None:
        pass  # A workflow's results are its outputs, which need no sensor.
    elif unseen:
        yield f"Assumed from the tools' success, as no sensor shows it: {_some(unseen)}."
    elif run.status == "done":
        yield "The sensor shows the goal."
    yield from _listed("Done:", done)
    yield from _listed("Failed, and left out:", [step for step in run.dropped if step.status == "failed"])
    left = [step for step in run.steps if step.status != "done"]
    title = "To do:" if run.status in ("needs_input", "running", "interrupted") else "Not done:"
    yield from _listed(title, left, mark_new=any(step.approved for step in run.steps))
    if run.status not in ("done", "needs_input") and reasons:
        unmet = state.knowledge.now.unmet(state.knowledge.scene.problem.goal, {})
        yield from ["Goals not met:", *(f"  - {state.knowledge.say(goal)}" for goal in unmet)] if unmet else ()
        yield from ["Why:", *(f"  - {reason}" for reason in reasons)]


def _listed(title: str, steps: Sequence[RunStep], mark_new: bool = False) -> Iterator[str]:
    if steps:
        width = max(len(str(step.id)) for step in steps)
        yield from [title, *(f"  {step.id:>{width}}. {step.text}{_remark(step, mark_new)}" for step in steps)]


def _remark(step: RunStep, mark_new: bool) -> str:
    if step.status == "done":
        if step.output is None:
            return " [on the user's word]" if step.evidence == "user" else ""
        text = " ".join(
            (step.output if isinstance(step.output, str) else json.dumps(step.output, ensure_ascii=False)).split()
        )
        return f" -> {text[:_OUTPUT_WIDTH]}{'...' if len(text) > _OUTPUT_WIDTH else ''}"
    if step.status in ("pending", "dropped"):
        return " [not approved]" if mark_new and not step.approved else ""
    return f" [{step.status}: {step.error}]" if step.error else f" [{step.status}]"


def _some(words: Sequence[str]) -> str:
    return "; ".join(words[:5]) + (f"; and {len(words) - 5} more" if len(words) > 5 else "")
