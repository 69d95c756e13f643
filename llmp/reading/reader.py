"""From a task's text to a checked problem, or to the questions that stand in the way."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace

from llmp.domain.building import Draft, Question
from llmp.domain.folder import DomainFolder
from llmp.domain.statements import Passage
from llmp.errors import Issue
from llmp.llm.protocol import Model
from llmp.reading import claims, lessons
from llmp.reading.aliases import unify_names
from llmp.reading.care import Budget
from llmp.reading.claims import Finding, Part
from llmp.reading.neighbours import with_neighbours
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

    def extend(self, on_part: Callable[[Part], None], earlier: claims.Reading, text: str, asked: str) -> claims.Reading:
        typed, doubts, by_model = as_typed(text, self.folder), list[str](), list[int]()
        if typed and not typed.prose:
            passages, doubts = typed.passages, [each.text for each in typed.slips]
            if "lessons" in self.care and typed.draft(self.folder).scene:
                lessons.learn_from_edits(self.folder.name, typed.passages)
        elif earlier.parts:
            route = self._route(self.model)
            route.read([Sentence(f"{asked} Answer: {text}" if asked else text)], earlier.passages)
            passages, doubts, by_model = [Passage(text, route.passages[-1].statements)], route.doubts, [0]
        else:
            route = self._read_prose(text, typed)
            doubts, by_model = self._doubts(route, route.passages)[0], route.read_by_model
            passages = self._assess(route.passages, []).passages
        whole, parts = earlier.text, list(earlier.parts)
        for index, passage in enumerate(passages):
            part = Part.of(passage, (len(whole), len(whole) + len(passage.sentence)))
            parts.append(replace(part, by="model") if index in by_model else part)
            whole += f"{passage.sentence}\n"
            on_part(parts[-1])
        findings = [Finding(len(parts) - 1, doubt, blocks=True) for doubt in doubts]
        return claims.Reading(whole, tuple(parts), (*earlier.findings, *findings))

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


def _parts(sentences: Sequence[Sentence]) -> Iterator[list[Sentence]]:
    """A heading stays with the lines under it, as they need it to be understood."""
    part: list[Sentence] = []
    for sentence in sentences:
        if sum(len(each.text) for each in part) > _PART_CHARACTERS and not sentence.heading:
            yield part
            part = []
        part.append(sentence)
    yield part
