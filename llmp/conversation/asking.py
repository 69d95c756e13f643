"""Answer "why not", "what if" and "why this step" by solving."""

import re
from dataclasses import replace

from llmp.conversation.amending import amended, revisable, said_since
from llmp.conversation.changes import count_changes, measure
from llmp.conversation.progress import UnclearProgressError, steps_named
from llmp.conversation.revising import asking_back, solved_again
from llmp.domain.folder import DomainFolder
from llmp.domain.forms import quote
from llmp.domain.plan_rules.events import UnclearRuleError, Vocabulary
from llmp.domain.plan_rules.forms import rule_forms
from llmp.domain.plan_rules.wordings import usual_wordings
from llmp.domain.statements import parse_readback, parse_statement
from llmp.errors import InputError
from llmp.language.words import name_key
from llmp.reading.options import ReadOptions
from llmp.results import Result
from llmp.solution import Solution, SolveOptions

_OPENING = re.compile(
    r"\s*(why not|what if|why|为什么不|为何不|如果|要是|为什么)(?:[:：,]|\b|(?<![a-z]))\s*", re.IGNORECASE
)
_WHY = ("why", "为什么")
_WHAT_IF = ("what if", "如果", "要是")
_STEP = re.compile(r"\bstep ?(\d+)\b|第(\d+)步", re.IGNORECASE)
_DENIAL = re.compile(r"n['’]t\b|\b(?:not|cannot|no)\b", re.IGNORECASE)
_USAGE = 'Ask "why not: STATEMENT", "what if: STATEMENT" or "why: step N".'


def is_question(text: str) -> bool:
    return bool(_OPENING.match(text)) or text.rstrip().endswith(("?", "？"))


def ask(earlier: Result, question: str, reading: ReadOptions, solving: SolveOptions) -> Solution:
    """The alternative, or else the reason why there is none. The answer in words is the `explanation`."""
    earlier, folder = revisable(earlier)
    opening = _OPENING.match(question)
    supposed = question[opening.end() if opening else 0 :].strip().rstrip("?？").strip()
    if not supposed:
        raise InputError(f"The question is empty. {_USAGE}")
    if opening and opening[1].casefold() in _WHY and not _DENIAL.search(supposed):
        return _why(earlier, supposed, reading, solving)
    is_wish = not (opening and opening[1].casefold() in _WHAT_IF)
    text = (
        _as_statements(supposed, earlier, folder, is_wish)
        or f"Suppose, as a fact or a rule, what this asks for: {question}"
    )
    posed = amended(earlier, text, reading)
    if not said_since(earlier, posed) and posed.scene:
        asked = asking_back(posed, f"What should be different? The question gave no statement. {_USAGE}")
        return replace(asked, baseline=earlier.baseline or earlier)
    result = solved_again(earlier, posed, "best", reading, solving)
    if result.confirmed().status != "solved":
        return result
    if earlier.confirmed().status != "solved":
        return replace(result, explanation=f"Then there is a plan, which {measure(result)}.")
    if not result.changes:
        return replace(result, explanation="The plan allows for that as it is: nothing would change.")
    return replace(result, explanation=f"That can be done. {_comparison(result, earlier)}")


def _comparison(result: Solution, earlier: Solution) -> str:
    new, old = measure(result), measure(earlier)
    against = ", like the present one" if new == old else f"; the present one {old}"
    best = "The best such plan" if result.optimal else "The best such plan that was found"
    return f"{best} {new}{against}. Steps that change: {count_changes(result.changes)}."


def _why(earlier: Solution, words: str, reading: ReadOptions, solving: SolveOptions) -> Solution:
    """A step is explained by what happens without it."""
    numbered = _STEP.search(words)
    try:
        is_only = len(earlier.steps) == 1 and not numbered
        index, *more = [0] if is_only else steps_named(numbered[1] or numbered[2] if numbered else words, earlier)
        if more:
            raise UnclearProgressError("Which one of these steps is meant?")
        if index in earlier.progress.started:
            raise UnclearProgressError(
                f"Step {index + 1} has started, so there is no plan without it. Which other step?"
            )
    except UnclearProgressError as unclear:
        return replace(asking_back(earlier, f"{unclear} {_USAGE}"), baseline=earlier.baseline or earlier)
    assert earlier.scene is not None
    scene, told = earlier.scene, f"step {index + 1} ({earlier.steps[index].text})"
    text = ""
    if not earlier.timetable:
        step = earlier.plan[index]
        wording = next(each for each in usual_wordings(scene.folder) if each.is_action and each.name == step.action)
        text = f"# Do without step {index + 1}.\nnever: {wording.say([quote(scene.label(name)) for name in step.args])}"
    posed = amended(earlier, text, replace(reading, answers=(), ask=None))
    result = solved_again(earlier, posed, "best", reading, solving, [index])
    match result.confirmed().status:
        case "solved":
            opening = f"There is a plan without {told}{' as it stands' * bool(earlier.timetable)}."
            return replace(result, explanation=f"{opening} {_comparison(result, earlier)}")
        case "unsolvable":
            reason = f"There is no way round {told}: {result.explanation}"
            issues = [replace(each, message=reason) if each.code == "unsolvable" else each for each in result.issues]
            return replace(result, explanation=reason, issues=issues)
    return result


def _as_statements(supposed: str, earlier: Solution, folder: DomainFolder, is_wish: bool) -> str | None:
    """None for prose. A bare fact or action that is wished for should come about. In "what if" it may be the start."""
    if is_wish and earlier.scene and rule_forms(folder):
        try:
            Vocabulary(earlier.scene, {}, {}).events(supposed)
        except UnclearRuleError:
            pass
        else:
            return f"# Suppose: {supposed}\nat some point: {supposed}"
    passages, strays = parse_readback(supposed, folder.forms)
    return supposed if passages and not strays else _as_start(supposed, earlier, folder)


def _as_start(supposed: str, earlier: Solution, folder: DomainFolder) -> str | None:
    """A time, after a step's name unless the timetable has only one step, is when that step should start."""
    names = [entry.name for entry in earlier.timetable.entries] if earlier.timetable else []
    stated = {name_key(name) for each in earlier.understood.statements for name in each.names()}
    for name in dict.fromkeys(names):
        subject = rf"(?:(?:the )?{re.escape(name)} ){'?' * (len(names) == 1)}"
        if found := re.fullmatch(rf"{subject}(?:at |on )?(.+)", supposed, re.IGNORECASE):
            # A step that the user never named, as "the meeting", is part of its form's wording.
            text = f"{quote(name) if name_key(name) in stated else f'the {name}'} starts at {found[1]}"
            if parse_statement(text, folder.forms):
                return text
    return None
