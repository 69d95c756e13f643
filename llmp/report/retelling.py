"""Have the model retell a plan in the user's language, and check the retelling against the steps."""

import itertools
import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from llmp.domain.scene import Scene
from llmp.errors import Issue, UnavailableError
from llmp.language.words import mentioned, mentions
from llmp.llm.protocol import Message, Model, Request
from llmp.llm.usage import Usage
from llmp.pddl.model import PlanStep
from llmp.prompts import prompt
from llmp.report.phases import phases_of
from llmp.solution import Solution

MAX_RETOLD_STEPS = 60
_REQUEST_EXCERPT = 60
_EXAMPLES = (
    (
        "Request: Could you get the lamp fixed?\n1. Carry lamp from attic to bench; Rewire lamp\n2. Switch on lamp",
        "1. Carry the lamp from the attic to the bench and rewire it.\n2. Then switch the lamp on.",
    ),
    ("Request: 请把花浇一下。\n1. Fill 水壶 at 水池; Water 花 with 水壶", "1. 先在水池把水壶装满，再用水壶浇花。"),
)


class UnfaithfulError(Exception):
    """The retelling does not match the steps. The message says how."""


def explained(solution: Solution, request: str, model: Model, progress: Callable[[str], None]) -> Solution:
    """The plan is proven already, so a failed retelling is only a warning."""
    if solution.status != "solved" or solution.timetable or solution.scene is None:
        return solution
    scene, usage = solution.scene, Usage()
    solution = replace(solution, explanation=plain_account([step.text for step in solution.steps]))
    if not (solution.usage["read"]["calls"] and 0 < len(solution.steps) <= MAX_RETOLD_STEPS):
        return solution
    progress("Retelling the plan")
    try:
        solution = replace(solution, explanation=retell(request, scene, solution.plan, usage.meter(model, "explain")))
    except (UnfaithfulError, UnavailableError) as fault:
        message = f"The model's retelling was set aside, and the steps stand: {fault}"
        solution = solution.with_issues(Issue(severity="warning", code="retelling-rejected", message=message))
    return replace(solution, usage=solution.usage | usage.to_dict())


def plain_account(texts: Sequence[str]) -> str:
    """An explanation that needs no model."""
    if not texts:
        return "The goal already holds, so there is nothing to do."
    if len(texts) > MAX_RETOLD_STEPS:
        return f"The plan has {len(texts)} steps. First: {texts[0]}. Last: {texts[-1]}."
    return " ".join(f"{text}." for text in texts)


def retell(request: str, scene: Scene, plan: Sequence[PlanStep], model: Model) -> str:
    """One line for each phase. Raises UnfaithfulError if a line drops, adds or swaps a name."""
    phases = phases_of(scene, plan)
    texts = [scene.say_step(step).text for step in plan]
    parts = [f"{number}. {'; '.join(texts[i] for i in phase)}" for number, phase in enumerate(phases, 1)]
    fixed = [Message("system", prompt("retelling"))]
    for question, answer in _EXAMPLES:
        fixed += [Message("user", question), Message("assistant", answer)]
    excerpt = " ".join(request.split())[:_REQUEST_EXCERPT]
    reply = model.complete(
        Request(
            messages=(*fixed, Message("user", "\n".join([f"Request: {excerpt}", *parts]))),
            max_tokens=40 + 25 * len(plan) + (0 if model.takes_grammar else 2000),
            grammar="root ::= " + ' "\\n" '.join(f'"{number}. " [^\\n]+' for number in range(1, len(phases) + 1)),
            fixed_messages=len(fixed),
        )
    )
    lines = re.findall(r"^\W*\d+[.)、]\s*(.+)", reply.text, re.MULTILINE)
    if reply.cut_off or len(lines) != len(phases):
        raise UnfaithfulError("it was cut off" if reply.cut_off else "it does not have one line for each phase")
    everywhere = set.intersection(*(set(step.args) for step in plan)) if len(plan) > 2 else set()
    for line, phase in zip(lines, phases, strict=True):
        _check(line, [plan[index] for index in phase], scene, everywhere)
    if len(phases) == 1:
        return str(lines[0])
    return "\n".join(f"{_numbers(phase)}: {line}" for line, phase in zip(lines, phases, strict=True))


def _check(line: str, steps: Sequence[PlanStep], scene: Scene, everywhere: set[str]) -> None:
    """An actor in every step may go unnamed, and so may a place that an earlier step of the phase named."""
    labels = {scene.label(name): name for name in scene.problem.objects}
    told = [labels[label] for label in mentions(line, labels)]
    if invented := set(told) - {name for step in steps for name in step.args}:
        raise UnfaithfulError(f"it brings in {scene.label(min(invented))} where the steps do not")
    for position, step in enumerate(steps):
        text = scene.say_step(step).text
        shown = [labels[label] for label in mentioned(text, labels)]
        pairs = [
            (first, second)
            for first, second in itertools.combinations(shown, 2)
            if scene.problem.objects[first] == scene.problem.objects[second]
        ]
        # "Go to the hall" is a fair telling of "Move from the porch to the hall" when that is where the phase starts.
        optional = everywhere | {first for first, _ in pairs if position == 0}
        if set(shown) - set(told) - optional:
            raise UnfaithfulError(f'it leaves out "{text}"')
        for first, second in pairs:
            if first in told and second in told and second not in told[told.index(first) :]:
                raise UnfaithfulError(f'it turns "{text}" around')


def _numbers(phase: range) -> str:
    return f"{phase.start + 1}-{phase.stop}" if len(phase) > 1 else str(phase.stop)
