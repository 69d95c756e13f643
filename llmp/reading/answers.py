"""Take the user's answers into a reading, without reading the task again."""

from collections.abc import Callable
from dataclasses import replace

from llmp.domain.building import Question
from llmp.domain.statements import Passage
from llmp.language.words import yes_or_no
from llmp.reading.claims import Part, Reading
from llmp.reading.options import Given, ReadOptions
from llmp.reading.understanding import Understanding, understand

ReadMore = Callable[[Reading, str, str], Reading]
"""From a reading, more text, and the question that the text answers, to the longer reading."""

_MAX_ASKED = 8


def with_answers(understood: Understanding, options: ReadOptions, given: Given, read_more: ReadMore) -> Understanding:
    """An answer that no question waits for is read as more of the task, so that none is lost."""
    for answer in filter(str.strip, [options.answers] if isinstance(options.answers, str) else options.answers):
        understood = _answered(understood, answer.strip(), given, read_more)
    for _ in range(_MAX_ASKED):
        if not (options.ask and understood.draft.questions):
            break
        if not (answer := options.ask(understood.draft.questions[0].text).strip()):
            break
        understood = _answered(understood, answer, given, read_more)
    return understood


def _answered(understood: Understanding, answer: str, given: Given, read_more: ReadMore) -> Understanding:
    folder, reading = understood.folder, understood.reading
    question = next(iter(understood.draft.questions), Question(""))
    others = tuple(each for each in reading.findings if each.question != question.text)
    if (is_yes := yes_or_no(answer)) is not None:
        if meant := question.if_yes if is_yes else question.if_no:
            part = Part.of(Passage(str(meant), [meant]))
            return understand(folder, replace(reading, parts=(*reading.parts, part)), given)
        if is_yes and others != reading.findings:
            return understand(folder, replace(reading, findings=others), given)
        if not question.text:
            return understand(folder, replace(reading, findings=()), given) if is_yes else understood
        if others != reading.findings:
            return understood
    longer = read_more(reading, answer, question.text)
    added = longer.parts[len(reading.parts) :]
    if any(part.claims for part in added):
        longer = replace(longer, findings=tuple(each for each in longer.findings if each.question != question.text))
    # An answer adds to what was said. It replaces something only if that leaves fewer questions.
    trials = [longer, replace(longer, parts=(*reading.parts, *map(_as_correction, added)))]
    return min((understand(folder, each, given) for each in trials), key=lambda trial: len(trial.draft.questions))


def _as_correction(part: Part) -> Part:
    claims = (replace(each, statement=replace(each.statement, is_correction=True)) for each in part.claims)
    return replace(part, claims=tuple(claims))
