"""What the same model achieves without llmp's reading: planning by itself, and LLM+P's recipe (Liu et al. 2023)."""

import json
import re
import tempfile
from pathlib import Path

import llmp
from benchmarks.task_sets import Task
from llmp.domain.scene import Scene
from llmp.llm.protocol import Message, Model, Request
from llmp.pddl.model import PlanStep
from llmp.pddl.validator import validate
from llmp.pddl_files import open_problem
from llmp.solution import Solution

_REASONING_TOKENS = 200
_PLAN_TOKENS = (80, 2000)
_ACTION = re.compile(r"\(\s*([\w-]+)((?:\s+[\w-]+)*)\s*\)")
_PLANNING = "The user gives a task in this planning domain:\n{domain}"
_REASONING = "Think step by step about how to do it, in at most 100 words."
_STEPS = "Now send only the plan: one action a line, with its objects, in round brackets."
_WRITING = "Write the PDDL problem file for the user's planning task. Send the file and nothing else."


def folder_of(task: Task) -> Path:
    if task.reference is None:
        raise SystemExit("This method needs a set whose tasks have reference problems.")
    return task.reference.parent


def plan_directly(task: Task, model: Model) -> llmp.Result:
    """The model reasons, and then writes the plan. Nothing checks that, so one that fails is wrong but accepted."""
    domain = folder_of(task) / "domain.pddl"
    scene = open_problem(domain, task.reference).scene
    assert scene
    pddl = " ".join(re.sub(";.*", "", domain.read_text(encoding="utf-8")).split())
    asked = (Message("system", _PLANNING.format(domain=pddl)), Message("user", f"{task.text}\n{_REASONING}"))
    thought = model.complete(Request(messages=asked, max_tokens=_REASONING_TOKENS, fixed_messages=1))
    messages = (*asked, Message("assistant", thought.text), Message("user", _STEPS))
    for limit in _PLAN_TOKENS:
        reply = model.complete(Request(messages=messages, max_tokens=limit, grammar=_grammar(scene), fixed_messages=1))
        steps = tuple(PlanStep(name, tuple(args.split())) for name, args in _ACTION.findall(reply.text.lower()))
        # No ending can save a plan with a step that fails, so only the others are written in full.
        if not reply.cut_off or any(each.step for each in validate(scene.folder.pddl, scene.problem, steps).issues):
            return Solution(status="solved", scene=scene, plan=steps)
    return Solution(status="gave_up")


def _grammar(scene: Scene) -> str:
    """Holds a small model to the domain's actions and the reference's objects, so that only its planning can fail."""
    pddl = scene.folder.pddl
    objects = {**pddl.constants, **scene.problem.objects}

    def argument(types: tuple[str, ...]) -> str:
        fitting = [name for name, its in objects.items() if any(pddl.ancestors(each) & set(types) for each in its)]
        return f'" " ({" | ".join(map(json.dumps, fitting))})'

    steps = [
        " ".join([json.dumps(name), *(argument(each.types) for each in action.parameters)])
        for name, action in pddl.actions.items()
    ]
    return f'root ::= step ("\\n" step)*\nstep ::= "(" ({" | ".join(steps)}) ")"'


def write_the_problem(task: Task, model: Model) -> llmp.Result:
    """One worked example, the model writes the PDDL, and a planner solves that."""
    folder = folder_of(task)
    text, problem = ((folder / name).read_text(encoding="utf-8") for name in ("example.txt", "example.pddl"))
    shown = (Message("system", _WRITING), Message("user", text), Message("assistant", problem))
    # A problem half as long again as the reference, at two characters a token, is a model that repeats itself.
    limit = 3 * len(Path(str(task.reference)).read_bytes()) // 4
    reply = model.complete(Request(messages=(*shown, Message("user", task.text)), max_tokens=limit, fixed_messages=3))
    if reply.cut_off or not (written := re.search(r"\(define.*\)", reply.text, re.DOTALL | re.IGNORECASE)):
        return Solution(status="gave_up")
    with tempfile.TemporaryDirectory() as scratch:
        (file := Path(scratch) / "problem.pddl").write_text(written[0], encoding="utf-8")
        return llmp.solve(folder / "domain.pddl", file, quality="fast")
