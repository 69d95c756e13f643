"""What the same model achieves without llmp's reading: planning by itself, and LLM+P's recipe (Liu et al. 2023)."""

import re
import tempfile
from pathlib import Path

import llmp
from benchmarks.task_sets import Task
from llmp.llm.protocol import Message, Model, Request
from llmp.pddl.model import PlanStep
from llmp.pipeline.pddl_files import open_problem
from llmp.pipeline.solution import Solution

_PLAN_TOKENS = 1000
_ACTION = re.compile(r"\(\s*([\w-]+)((?:\s+[\w-]+)*)\s*\)")
_PLANNING = """Here is a planning domain:
{domain}
The user gives a task. Reason briefly, step by step. Then write the line PLAN, and under it one action a line, \
as (action object object)."""
_WRITING = "Write the PDDL problem file for the user's planning task. Send the file and nothing else."


def folder_of(task: Task) -> Path:
    if task.reference is None:
        raise SystemExit("This method needs a set whose tasks have reference problems.")
    return task.reference.parent


def plan_directly(task: Task, model: Model) -> llmp.Result:
    """Nothing checks the plan, so one that fails on the reference is wrong but accepted."""
    domain = folder_of(task) / "domain.pddl"
    pddl = " ".join(re.sub(";.*", "", domain.read_text(encoding="utf-8")).split())
    messages = (Message("system", _PLANNING.format(domain=pddl)), Message("user", task.text))
    reply = model.complete(Request(messages=messages, max_tokens=_PLAN_TOKENS, fixed_messages=1))
    actions = _ACTION.findall(reply.text.lower().rpartition("plan")[2])
    if reply.cut_off or not actions:
        return Solution(status="gave_up")
    steps = tuple(PlanStep(name, tuple(arguments.split())) for name, arguments in actions)
    return Solution(status="solved", scene=open_problem(domain, task.reference).scene, plan=steps)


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
