"""From a task's text to a checked problem, or to the questions that stand in the way."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol

from llmp.domain.building import Draft, Question
from llmp.domain.folder import DomainFolder
from llmp.domain.statements import Passage
from llmp.errors import Issue
from llmp.llm.protocol import Model
from llmp.reading.aliases import unify_names
from llmp.reading.grammar import without_counts
from llmp.reading.guards import left_out, names_in
from llmp.reading.sentences import split_sentences
from llmp.reading.typed import as_typed, build_from

_REPAIR_ROUNDS = 2
_MAX_ANSWERS = 8

Ask = Callable[[str], str]
"""Puts a question to the user. An empty answer gives up."""


class Route(Protocol):
    """A way for a model to read. `doubts` are questions for the user about sentences that could not be read."""

    passages: list[Passage]
    doubts: list[str]

    def read(self, sentences: Sequence[str], given: Sequence[Passage] = ()) -> None:
        """`given` are the user's own statements, which come first and are not read again."""

    def repair(self, questions: Sequence[Question], faults: Callable[[list[Passage]], int]) -> None: ...


@dataclass(frozen=True)
class Reading:
    passages: list[Passage]
    draft: Draft
    warnings: list[Issue] = field(default_factory=list)


def read_task(
    text: str, folder: DomainFolder, model: Model, progress: Callable[[str], None], ask: Ask | None = None
) -> Reading:
    typed = as_typed(text, folder)
    if typed and not typed.prose:
        reading, route = Reading(typed.passages, typed.draft(folder)), None
        if typed.slips:
            return reading
    else:
        route = _route(folder, model, progress)
        route.read(split_sentences("\n".join(typed.prose) if typed else text), typed.passages if typed else ())
        reading = _repaired(route, folder)
    passages, doubts = reading.passages, list(route.doubts) if route else []
    for _ in range(_MAX_ANSWERS):
        if not ask or not reading.draft.questions:
            break
        question = reading.draft.questions[0].text
        if not (answer := ask(question).strip()):
            break
        if typed := as_typed(answer, folder):
            stated = typed.passages
        else:
            route = route or _route(folder, model, progress)
            # An answer such as "in the hall" means something only beside its question.
            route.read([f"{question} Answer: {answer}"])
            stated = route.passages[-1:]
        doubts = [doubt for doubt in doubts if doubt != question]
        # An answer adds to what was said. It replaces something only if that leaves fewer questions.
        additions = [each for passage in stated for each in passage.statements]
        corrections = [replace(each, is_correction=True) for each in additions]
        trials = [_assess([*passages, Passage(answer, each)], doubts, folder) for each in (additions, corrections)]
        reading = min(trials, key=lambda trial: len(trial.draft.questions))
        passages = reading.passages
    return reading


def _route(folder: DomainFolder, model: Model, progress: Callable[[str], None]) -> Route:
    if model.takes_grammar:
        from llmp.reading.stepwise import StepwiseReader

        return StepwiseReader(folder, model, progress)
    from llmp.reading.whole import WholeReader

    return WholeReader(folder, model, progress)


def _repaired(route: Route, folder: DomainFolder) -> Reading:
    def faults(passages: list[Passage]) -> int:
        questions = _assess(passages, [], folder).draft.questions
        return sum(max(len(question.names), 1) for question in questions)

    for _ in range(_REPAIR_ROUNDS):
        before = route.passages
        if not (questions := _assess(before, [], folder).draft.questions):
            break
        route.repair(questions, faults)
        if route.passages is before:
            break
    return _assess(route.passages, route.doubts, folder)


def _assess(passages: list[Passage], doubts: list[str], folder: DomainFolder) -> Reading:
    known = names_in(passages)
    warnings = [
        Issue(severity="warning", code="unused-words", message=f'Not used: {", ".join(missing)}, in "{each.sentence}"')
        for each in passages
        if (missing := left_out(Passage(without_counts(each.sentence, folder.forms), each.statements), known))
    ]
    passages, guesses = unify_names(passages, folder)
    draft = build_from(folder, passages)
    questions = (*map(Question, doubts), *draft.questions)
    draft = Draft(None if questions else draft.scene, questions, (*guesses, *draft.assumptions))
    return Reading(passages, draft, warnings)
