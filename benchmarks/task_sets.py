"""The public task sets, each task with the judge of its answers."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Literal

import llmp
from benchmarks import natural_plan
from benchmarks.everyday import SCHEDULING_WORLDS, WORLDS, statements_for
from llmp.domain.scene import Scene
from llmp.domain.words import name_key, name_words
from llmp.pddl.model import PlanStep
from llmp.pddl.validator import validate
from llmp.pipeline import prose
from llmp.pipeline.pddl_files import open_problem

Verdict = Literal["right", "wrong", "declined"]


@dataclass(frozen=True)
class Task:
    name: str
    text: str
    domain: str
    judge: Callable[[llmp.Result], Verdict]


def with_reference_problems(folder: str, domain: str, data: Path) -> Iterator[Task]:
    for text in sorted((data / folder).glob("p*.txt")):
        judge = partial(_judge_by_reference, text.with_name("domain.pddl"), text.with_suffix(".pddl"))
        yield Task(text.stem, text.read_text(encoding="utf-8"), domain, judge)


def everyday(data: Path, as_statements: bool = False) -> Iterator[Task]:
    def rank(task: dict[str, Any]) -> tuple[int, bool]:
        return ["easy", "medium", "hard"].index(task["level"]), task["world"] in SCHEDULING_WORLDS

    for task in sorted(_lines_of(data / "everyday/tasks.jsonl"), key=rank):
        if task["world"] in WORLDS:
            text = statements_for(task) if as_statements else task["text"]
            yield Task(task["id"], text, task["world"], partial(_judge_everyday, task))


def natural_plan_tasks(kind: Literal["calendar", "visits"], data: Path, as_statements: bool = False) -> Iterator[Task]:
    domain, statements, is_right = {
        "calendar": ("meeting", natural_plan.calendar_statements, natural_plan.calendar_is_right),
        "visits": ("visits", natural_plan.visits_statements, natural_plan.visits_is_right),
    }[kind]
    for task in _lines_of(data / f"natural-plan/{kind}.jsonl"):
        text = statements(task) if as_statements else task["text"]
        yield Task(task["id"].rpartition("_")[2], text, domain, partial(_judge_solvable, partial(is_right, task)))


SETS: dict[str, Callable[[Path], Iterator[Task]]] = {
    "llm-p/blocksworld": partial(with_reference_problems, "llm-p/blocksworld", "blocks"),
    "natural/blocks": partial(with_reference_problems, "natural/blocks", "blocks"),
    "natural/logistics": partial(with_reference_problems, "natural/logistics", "logistics"),
    "everyday": everyday,
    "everyday-statements": partial(everyday, as_statements=True),
    "natural-plan/calendar": partial(natural_plan_tasks, "calendar"),
    "natural-plan/calendar-statements": partial(natural_plan_tasks, "calendar", as_statements=True),
    "natural-plan/visits": partial(natural_plan_tasks, "visits"),
    "natural-plan/visits-statements": partial(natural_plan_tasks, "visits", as_statements=True),
}


def _lines_of(file: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()]


def _judge_solvable(is_right: Callable[[llmp.Result], bool], result: llmp.Result) -> Verdict:
    if result.status != "solved":
        return "wrong" if result.status == "unsolvable" else "declined"
    return "right" if is_right(result) else "wrong"


def _judge_by_reference(domain: Path, problem: Path, result: llmp.Result) -> Verdict:
    if result.status != "solved":
        return "wrong" if result.status == "unsolvable" else "declined"
    reference = open_problem(domain, problem).scene
    assert reference
    return "right" if _works_on(reference, result, loose_names=False) else "wrong"


def _judge_everyday(task: dict[str, Any], result: llmp.Result) -> Verdict:
    if result.status not in ("solved", "unsolvable"):
        asked = (
            task["outcome"] == "clarify" and task["must_mention"].casefold() in " ".join(result.questions).casefold()
        )
        return "right" if asked else "declined"
    if task["outcome"] != "plan" or result.status == "unsolvable":
        return "right" if task["outcome"] == result.status else "wrong"
    if task["world"] == "meeting":
        hour, minute = map(int, task["start"].split(":"))
        slot = (hour * 60 + minute, hour * 60 + minute + task["model"]["duration_minutes"])
        return "right" if [(step.start, step.end) for step in result.steps] == [slot] else "wrong"
    if task["world"] in SCHEDULING_WORLDS:
        return "right" if result.makespan == task["makespan_minutes"] else "wrong"
    reference = prose.translate(statements_for(task), prose.ReadOptions(domain=task["world"])).scene
    assert reference
    is_best = len(result.steps) == task["steps"]
    return "right" if is_best and _works_on(reference, result, loose_names=True) else "wrong"


def _works_on(reference: Scene, result: llmp.Result, loose_names: bool) -> bool:
    """With `loose_names`, "red block" stands for "red", and any name for the only object of its type."""
    pddl, objects = reference.folder.pddl, reference.problem.objects

    def counterpart(label: str, types: tuple[str, ...]) -> str:
        fitting = {reference.label(name): name for name, its in objects.items() if pddl.ancestors(its[0]) & set(types)}
        matches = [name for each, name in fitting.items() if name_key(each) == name_key(label)]
        if loose_names and not matches:
            words = set(name_words(label))
            nested = [n for each, n in fitting.items() if words <= (w := set(name_words(each))) or w <= words]
            matches = nested or list(fitting.values())
        return matches[0] if len(matches) == 1 else label

    steps = []
    for step in result.steps:
        parameters = pddl.actions[step.action].parameters
        args = (counterpart(label, each.types) for label, each in zip(step.args, parameters, strict=True))
        steps.append(PlanStep(step.action, tuple(args)))
    return validate(pddl, reference.problem, steps).valid
