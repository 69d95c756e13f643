"""From a task's text to a checked problem, or to the questions that stand in the way."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from llmp.domain.building import Draft, Question
from llmp.domain.folder import DomainFolder
from llmp.domain.statements import Passage
from llmp.errors import Issue
from llmp.llm.protocol import Model
from llmp.reading import lessons
from llmp.reading.aliases import unify_names
from llmp.reading.care import Budget
from llmp.reading.neighbours import with_neighbours
from llmp.reading.options import Ask
from llmp.reading.route import Route
from llmp.reading.sentences import Sentence, split_sentences
from llmp.reading.typed import Typed, as_typed, build_from

_MAX_ANSWERS = 8
_PART_CHARACTERS = 600
_YES = ("y", "yes", "ok", "nothing", "是", "可以")


@dataclass(frozen=True)
class Reading:
    """`by_model` counts the sentences that took a call to the model."""

    passages: list[Passage]
    draft: Draft
    warnings: list[Issue] = field(default_factory=list)
    by_model: int = 0


@dataclass(frozen=True)
class Reader:
    """`care` names the kinds of extra work that are on."""

    folder: DomainFolder
    model: Model
    progress: Callable[[str], None]
    care: Collection[str] = ()

    def read(self, text: str, ask: Ask | None = None, rivals: Iterable["Reader"] = ()) -> Reading:
        """Where prose raises questions, a rival's reading that raises none takes its place."""
        typed = as_typed(text, self.folder)
        if typed and not typed.prose:
            reading, route, doubts = Reading(typed.passages, typed.draft(self.folder)), None, list[str]()
            if typed.slips:
                return reading
            if "lessons" in self.care and reading.draft.scene:
                lessons.learn_from_edits(self.folder.name, typed.passages)
        else:
            route = self._read_prose(text, typed)
            doubts, warnings = self._doubts(route, route.passages)
            reading = replace(self._assess(route.passages, doubts), warnings=warnings)
            reading = replace(reading, by_model=len(route.read_by_model))
            for rival in rivals if reading.draft.questions else ():
                if (other := rival.read(text)).draft.scene:
                    return other
        return self._with_answers(reading, route, doubts, ask) if ask else reading

    def _read_prose(self, text: str, typed: Typed | None) -> Route:
        from llmp.reading.mending import Mender
        from llmp.reading.second_looks import criticise, think, vote

        sentences = split_sentences("\n".join(typed.prose) if typed else text)
        learned = lessons.recall(self.folder, [each.text for each in sentences]) if "lessons" in self.care else []
        budget = Budget(self.model)
        route = self._route(budget, learned)
        for number, part in enumerate(_parts(sentences) if "parts" in self.care else [sentences]):
            route.read(part, typed.passages if typed and not number else (), afresh=number > 0)
        budget.end_first_pass()
        mender = Mender(route, lambda passages: self._assess(passages, []).draft.questions, budget.may_spend)
        if "think" in self.care:
            think(mender)
        if "vote" in self.care:
            vote(mender)
        unmended = route.passages
        mender.repair()
        if "search" in self.care:
            mender.search()
        mended = [new for old, new in zip(unmended, route.passages, strict=True) if new != old]
        if "critic" in self.care:
            criticise(mender, budget)
        if "lessons" in self.care:
            lessons.remember_reading(self.folder.name, self._assess(route.passages, []).passages)
            if not mender.faults(route.passages):
                lessons.learn(self.folder.name, mended[:3], "checker")
        return route

    def _route(self, model: Model, learned: Sequence[Passage] = ()) -> Route:
        if model.takes_grammar:
            from llmp.reading.stepwise import StepwiseReader

            own = tuple(form for form in self.folder.forms if not form.is_general)
            return StepwiseReader(replace(self.folder, forms=own), model, self.progress, learned)
        from llmp.reading.whole import WholeReader

        return WholeReader(self.folder, model, self.progress, learned)

    def _doubts(self, route: Route, passages: list[Passage]) -> tuple[list[str], list[Issue]]:
        from llmp.reading.omissions import omissions

        questions, warnings = omissions(unify_names(passages, self.folder)[0], route.read_by_model, self.folder)
        return [*route.doubts, *questions], warnings

    def _assess(self, passages: list[Passage], doubts: Sequence[str]) -> Reading:
        passages, guesses = unify_names(passages, self.folder)
        draft = build_from(self.folder, passages)
        if draft.questions and (fuller := with_neighbours(passages, self.folder)) != passages:
            passages, draft = fuller, build_from(self.folder, fuller)
        questions = (*map(Question, doubts), *draft.questions)
        return Reading(passages, Draft(None if questions else draft.scene, questions, (*guesses, *draft.assumptions)))

    def _with_answers(self, reading: Reading, route: Route | None, doubts: list[str], ask: Ask) -> Reading:
        for _ in range(_MAX_ANSWERS):
            if not reading.draft.questions or not (answer := ask(question := reading.draft.questions[0].text).strip()):
                break
            if question in doubts and answer.casefold().rstrip(".!。") in _YES:
                stated = []
            elif typed := as_typed(answer, self.folder):
                stated = typed.passages
            else:
                route = route or self._route(self.model)
                # An answer such as "in the hall" means something only beside its question.
                route.read([Sentence(f"{question} Answer: {answer}")])
                stated = route.passages[-1:]
            additions = [each for passage in stated for each in passage.statements]
            if additions or not stated:
                doubts = [doubt for doubt in doubts if doubt != question]
            # An answer adds to what was said. It replaces something only if that leaves fewer questions.
            corrections = [replace(each, is_correction=True) for each in additions]
            trials = [self._assess([*reading.passages, Passage(answer, x)], doubts) for x in (additions, corrections)]
            best = min(trials, key=lambda trial: len(trial.draft.questions))
            reading = replace(reading, passages=best.passages, draft=best.draft)
        return reading


def _parts(sentences: Sequence[Sentence]) -> Iterator[list[Sentence]]:
    """A heading stays with the lines under it, as they need it to be understood."""
    part: list[Sentence] = []
    for sentence in sentences:
        if sum(len(each.text) for each in part) > _PART_CHARACTERS and not sentence.heading:
            yield part
            part = []
        part.append(sentence)
    yield part
