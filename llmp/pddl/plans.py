"""Plan files to steps."""

import re

from llmp.errors import Issue
from llmp.pddl.model import PlanStep
from llmp.pddl.tokens import Faults, Word, code_lines, to_number

_STEP = re.compile(r"\s*(?:([0-9.]+)\s*:)?\s*\(([^()]+)\)\s*(?:\[\s*([0-9.]+)\s*\])?\s*")


def read_plan(text: str, file: str | None = None) -> tuple[list[PlanStep], list[Issue]]:
    faults = Faults(file)
    steps = []
    for number, code in code_lines(text, faults):
        if (match := _STEP.fullmatch(code.lower())) and (words := match[2].split()):
            steps.append(
                PlanStep(words[0], tuple(words[1:]), to_number(match[1] or ""), to_number(match[3] or ""), number)
            )
        elif code.strip():
            faults.expected(Word(code, number, 1), "a step")
    return steps, faults.issues()
