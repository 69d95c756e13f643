"""Say more than the steps do: what each stretch of a long plan achieves, or the plan in the user's language."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from llmp.domain.scene import Scene
from llmp.errors import Issue, UnavailableError
from llmp.language.words import fold, words_of
from llmp.llm.profile import profile_of
from llmp.llm.protocol import Message, Model, Request
from llmp.llm.usage import Usage
from llmp.pddl.model import PlanStep
from llmp.prompts import prompt
from llmp.report.phases import Phase, phases_of
from llmp.report.retelling_checks import UnfaithfulError, can_check_verbs, check_names, check_verbs
from llmp.results import Result
from llmp.solution import Solution

MAX_RETOLD_STEPS = 60
_SHORT_PLAN = 6
_MAX_GOALS_TOLD = 4
_REQUEST_EXCERPT = 60
_ENGLISH = frozenset(
    ("the", "and", "is", "are", "to", "on", "of", "from", "at", "with", "it", "has", "please", "needs")
)
_EXAMPLES = (
    (
        "Request: Kannst du die Lampe reparieren?\n1. Carry Lampe from Keller to Werkbank; Rewire Lampe\n2. Test Lampe",
        "1. Trag die Lampe vom Keller zur Werkbank und verkable sie neu.\n2. Dann teste die Lampe.",
    ),
    ("Request: 请把花浇一下。\n1. Fill 水壶 at 水池; Water 花 with 水壶", "1. 先在水池把水壶装满，再用水壶浇花。"),
)


def explained(solution: Solution, request: str, model: Model, progress: Callable[[str], None]) -> Solution:
    """The steps are in English, so only a request in another language needs the model. Its failure is a warning."""
    if solution.status != "solved" or solution.timetable or solution.scene is None:
        return solution
    scene, usage, texts = solution.scene, Usage(), [step.text for step in solution.steps]
    solution = replace(solution, explanation=summary(scene, solution.plan) or plain_account(texts))
    if _is_english(request) or not (solution.usage["read"]["calls"] and 0 < len(texts) <= MAX_RETOLD_STEPS):
        return solution
    progress("Retelling the plan")
    try:
        solution = replace(solution, explanation=retell(request, scene, solution.plan, usage.meter(model, "explain")))
    except (UnfaithfulError, UnavailableError) as fault:
        message = f"The model's retelling was set aside, and the steps stand: {fault}"
        solution = solution.with_issues(Issue(severity="warning", code="retelling-rejected", message=message))
    return replace(solution, usage=solution.usage | usage.to_dict())


def says_more(result: Result) -> bool:
    """Whether the explanation of a sequence of steps is worth showing beside them."""
    is_sequence = result.status == "solved" and not getattr(result, "timetable", None)
    return is_sequence and result.explanation not in (None, plain_account([step.text for step in result.steps]))


def plain_account(texts: Sequence[str]) -> str:
    """The steps as one text, for a caller that shows nothing else."""
    if not texts:
        return "The goal already holds, so there is nothing to do."
    if len(texts) > MAX_RETOLD_STEPS:
        return f"The plan has {len(texts)} steps. First: {texts[0]}. Last: {texts[-1]}."
    return " ".join(f"{text}." for text in texts)


def summary(scene: Scene, plan: Sequence[PlanStep]) -> str | None:
    """Which goals each phase meets for good. A short plan, or one with a single phase, speaks for itself."""
    phases = [phase for phase in phases_of(scene, plan) if phase.goals] if len(plan) > _SHORT_PLAN else []
    lines = []
    for phase in phases:
        more = f"; and {len(phase.goals) - _MAX_GOALS_TOLD} more" * (len(phase.goals) > _MAX_GOALS_TOLD)
        said = "; ".join(map(scene.say_fact, phase.goals[:_MAX_GOALS_TOLD]))
        lines.append(f"After step{'s' * (len(phase.steps) > 1)} {_numbers(phase)}: {said}{more}.")
    return "\n".join(lines) if len(lines) > 1 else None


def retell(request: str, scene: Scene, plan: Sequence[PlanStep], model: Model) -> str:
    """One line for each phase. Raises UnfaithfulError if a line has other names, verbs or directions than its steps."""
    phases = phases_of(scene, plan)
    steps = [[plan[index] for index in phase.steps] for phase in phases]
    parts = ["; ".join(scene.say_step(step).text for step in some) for some in steps]
    fixed = [Message("system", prompt("retelling"))]
    for question, answer in _EXAMPLES:
        fixed += [Message("user", question), Message("assistant", answer)]
    lines = _lines(model, fixed, [f"Request: {' '.join(request.split())[:_REQUEST_EXCERPT]}"], parts, len(plan))
    everywhere = set.intersection(*(set(step.args) for step in plan)) if len(plan) > 2 else set()
    for line, some in zip(lines, steps, strict=True):
        check_names(line, some, scene, everywhere)
    checked = lines
    if not all(can_check_verbs(line, some, scene) for line, some in zip(lines, steps, strict=True)):
        # The model does not see the steps here, so it cannot mend a wrong verb on the way back.
        checked = _lines(model, [Message("system", prompt("retelling_back"))], [], lines, len(plan))
    for line, some in zip(checked, steps, strict=True):
        check_verbs(line, some, scene)
    if len(phases) == 1:
        return lines[0]
    return "\n".join(f"{_numbers(phase)}: {line}" for line, phase in zip(lines, phases, strict=True))


def _lines(model: Model, fixed: Sequence[Message], opening: list[str], parts: Sequence[str], size: int) -> list[str]:
    """A line of the model's for each of the parts."""
    numbered = [f"{number}. {part}" for number, part in enumerate(parts, 1)]
    reply = model.complete(
        Request(
            messages=(*fixed, Message("user", "\n".join([*opening, *numbered]))),
            max_tokens=40 + 25 * size + 2000 * profile_of(model).strong,
            grammar="root ::= " + ' "\\n" '.join(f'"{number}. " [^\\n]+' for number in range(1, len(parts) + 1)),
            fixed_messages=len(fixed),
        )
    )
    lines: list[str] = re.findall(r"^\W*\d+[.)、]\s*(.+)", reply.text, re.MULTILINE)
    if reply.cut_off or len(lines) != len(parts):
        raise UnfaithfulError("it was cut off" if reply.cut_off else "it does not have one line for each phase")
    return lines


def _is_english(text: str) -> bool:
    words = [fold(word) for word in words_of(text)]
    return 10 * sum(word in _ENGLISH for word in words) >= len(words)


def _numbers(phase: Phase) -> str:
    return f"{phase.steps.start + 1}-{phase.steps.stop}" if len(phase.steps) > 1 else str(phase.steps.stop)
