"""Plan files to steps, in the formats that planners and people write."""

import re
from dataclasses import replace
from typing import NamedTuple

from llmp.errors import Issue
from llmp.pddl.limits import refuse_wordy
from llmp.pddl.model import PlanStep
from llmp.pddl.tokens import Faults, Word, code_lines, show, to_number

_NUMBER = r"-?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:e[-+]?[0-9]{1,2})?"
_NAME = r"\w(?:[\w\-]|\.(?=\w))*+"
_PLAIN = re.compile(r"\((\w[\w-]*+(?: \w[\w-]*+)*+) ?\)\s*+")
# The rest are compiled on first use, which a planner's plain output never comes to.
_LABEL = rf"\s*+(?:[-*•]\s++)?(?:(?:step\s*+)?(?:(?P<time>{_NUMBER})\s*+:|[0-9]++[.)](?![0-9]))\s*+)?"
_DURATION = rf"\s*+(?:\[\s*+(?:d:)?\s*+(?P<duration>{_NUMBER})\s*+\]?)?\s*+"
_SHAPES = {
    "bracketed": rf"`?\(\s*+(?P<words>{_NAME}(?:[\s,]++{_NAME})*+)\s*+\)`?{_DURATION},?",
    # Fast Downward's log puts a space, and then the cost in brackets, after the words.
    "bare": rf"(?P<words>{_NAME}(?:\s++{_NAME})*+)(?:\s++\([0-9.]++\))?{_DURATION}$",
    "call": rf"(?P<words>{_NAME}\((?:[\s,]*+{_NAME})*+\s*+\)){_DURATION},?",
}
_COMMENT = re.compile(r"(?:^|\s)(?:#|//).*")
_FF_START = "found legal plan as follows"
_FF_END = re.compile(r"\s*(?:time spent|plan cost)")
_FF_EMPTY = "the empty plan solves it"


class _Line(NamedTuple):
    number: int
    text: str


def read_plan(text: str, file: str | None = None, *, timed: bool = False) -> tuple[list[PlanStep], list[Issue]]:
    """Whatever might be a mistyped step is an error. Sentences around the plan are only a warning.

    `3:` before a step is its start time, unless such labels merely count the steps of a plan without durations,
    and the problem is not `timed`.
    """
    faults = Faults(file)
    faults.check_size(text)
    refuse_wordy(text, faults)
    lines = _joined([_Line(number, _COMMENT.sub("", code.lower())) for number, code in code_lines(text, faults)])
    lines = _without_ff_log(lines)
    lines = _without_fence(lines, faults)
    parsed = [(line, _steps(line)) for line in lines]
    if any(found and found[0][2] == "bracketed" for _, found in parsed):
        # Among bracketed steps, plain words without a number are more likely a remark or a slip than a step.
        parsed = [(line, [] if found and found[0][1:] == ("", "bare") else found) for line, found in parsed]
    numbers = [line.number for line, found in parsed if found]
    for line, found in parsed:
        if not found:
            _report(line, bool(numbers) and not numbers[0] < line.number < numbers[-1], faults)
    steps = [step for _, found in parsed for step, _, _ in found]
    labels = [label for _, found in parsed for _, label, _ in found]
    counting = any(labels == [str(first + index) for index in range(len(labels))] for first in (0, 1))
    if counting and not timed and all(step.duration is None for step in steps):
        steps = [replace(step, start=None) for step in steps]
    return steps, faults.issues()


def _steps(line: _Line) -> list[tuple[PlanStep, str, str]]:
    """Each step with its label and its shape, or none unless the whole line is made of steps."""
    if plain := _PLAIN.fullmatch(line.text):
        action, *args = plain[1].split()
        return [(PlanStep(action, tuple(args), line=line.number), "", "bracketed")]
    found: list[tuple[PlanStep, str, str]] = []
    at, text = 0, line.text.rstrip()
    while at < len(text):
        label = re.compile(_LABEL).match(text, at)
        assert label
        shapes = ((shape, re.compile(pattern).match(text, label.end())) for shape, pattern in _SHAPES.items())
        shape, match = next(((shape, match) for shape, match in shapes if match), ("", None))
        if not match or (found and shape == "bare"):
            return []
        action, *args = re.findall(_NAME, match["words"])
        times = to_number(label["time"] or ""), to_number(match["duration"] or "")
        found.append((PlanStep(action, tuple(args), *times, line.number), label["time"] or label[0].strip(), shape))
        at = match.end()
    return found


def _report(line: _Line, outside: bool, faults: Faults) -> None:
    text = line.text.strip()
    word = Word(text, line.number, len(line.text) - len(line.text.lstrip()) + 1)
    if text.count("(") != text.count(")") and not re.match(r"[0-9]+\)", text):
        faults.error(
            word, "bracket", f"a '{')' if text.count('(') > text.count(')') else '('}' is missing in {show(word)}"
        )
    elif outside and text[0].isalpha() and "(" not in text and (text[-1] in ".!:" or ": " in text):
        faults.warning(word, "chatter", f"{show(word)} is not a step, and was ignored")
    else:
        faults.expected(word, "a step such as (action object ...)")


def _joined(lines: list[_Line]) -> list[_Line]:
    """The lines that say something, with a step that runs over a few of them made into one."""
    joined: list[_Line] = []
    for line in lines:
        last = joined[-1].text if joined else ""
        if len(last) < 2000 and last.rfind("(") > last.rfind(")") and "(" not in line.text:
            joined[-1] = _Line(joined[-1].number, f"{last} {line.text}")
        elif line.text.strip():
            joined.append(line)
    return joined


def _without_ff_log(lines: list[_Line]) -> list[_Line]:
    if any(line.text.startswith("ff:") and _FF_EMPTY in line.text for line in lines):
        return []
    start = next((index + 1 for index, line in enumerate(lines) if _FF_START in line.text), None)
    if start is None:
        return lines
    end = next((index for index in range(start, len(lines)) if _FF_END.match(lines[index].text)), len(lines))
    # FF closes some plans with a step of its own making.
    return [line for line in lines[start:end] if not line.text.rstrip().endswith(": reach-goal")]


def _without_fence(lines: list[_Line], faults: Faults) -> list[_Line]:
    """Around a single fenced block, whatever is not a step is dropped."""
    fences = [line for line in lines if line.text.lstrip().startswith(("```", "~~~"))]
    if not fences:
        return lines
    faults.warning(Word("", fences[0].number, 1), "code-fence", "the code fence and the text around it were ignored")
    if len(fences) > 2:
        faults.error(Word("", fences[2].number, 1), "syntax", "a second code block starts here; keep only the plan")
    first, last = (fences[0].number, fences[1].number) if len(fences) > 1 else (0, lines[-1].number + 1)
    marks = {line.number for line in fences}
    return [
        line
        for line in lines
        if line.number not in marks and (first < line.number < last or line.text.lstrip().startswith("("))
    ]
