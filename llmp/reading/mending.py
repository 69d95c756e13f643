"""Read again the sentences that the rules object to. A new reading stays if it is faithful and has fewer faults."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from llmp.domain.building import Question
from llmp.domain.forms import Statement
from llmp.domain.statements import Passage
from llmp.language.words import mentioned
from llmp.reading.guards import claims_of, is_faithful, left_out, names_in
from llmp.reading.moods import around_retraction, is_retraction
from llmp.reading.route import Manner, Route

_ROUNDS = 4
_SUSPECTS = 2
_DEEPEST = 4


@dataclass(frozen=True)
class Mender:
    """`objections` gives the questions that a reading raises. `may_spend` is false once the budget is used up."""

    route: Route
    objections: Callable[[list[Passage]], Sequence[Question]]
    may_spend: Callable[[], bool]

    def faults(self, passages: list[Passage]) -> int:
        return sum(max(len(question.names), 1) for question in self.objections(passages))

    def repair(self) -> None:
        """Shows the model the objection beside the sentence that it points to."""
        self._take_corrections()
        self._drop_hunches()
        tried = set[tuple[int, str]]()
        for _ in range(_ROUNDS):
            before, attempts = self.route.passages, len(tried)
            questions = self.objections(before)
            for index in self.suspects(questions)[:_SUSPECTS]:
                # Names that only later sentences gave may be all that this one needs.
                is_premature = (index, "") not in tried and self.route.lacked_names(index)
                note = "" if is_premature else note_for(before[index], questions)
                if (index, note) in tried or not self.may_spend():
                    continue
                tried.add((index, note))
                manner = Manner(note=note, one_by_one=_has_overgrown_list(before[index], questions))
                trial = self.trial(before, index, self.route.again(index, manner))
                if trial and self.faults(trial) < self.faults(before):
                    self.route.passages = self._without_extras(before, index, trial[index].statements)
                    break
            if self.route.passages is before and len(tried) == attempts:
                return

    def search(self) -> None:
        """Tries other readings of several sentences together, depth first, and goes back from dead ends."""
        start = self.route.passages
        if not (questions := self.objections(start)):
            return
        indices = list(dict.fromkeys([*self.suspects(questions), *self.route.doubtful()]))[:_DEEPEST]
        readings: dict[tuple[int, Manner], list[Statement] | None] = {}

        def candidates(index: int) -> Iterator[list[Statement] | None]:
            weakest = self.route.weakest_form(index)
            for manner in (Manner(without=(weakest,) if weakest else ()), Manner(seed=1)):
                if (index, manner) not in readings and self.may_spend():
                    readings[index, manner] = self.route.again(index, manner)
                yield readings.get((index, manner))

        def descend(passages: list[Passage], rest: Sequence[int]) -> list[Passage] | None:
            if not (faults := self.faults(passages)):
                return passages
            if not rest:
                return None
            for statements in candidates(rest[0]):
                trial = self.trial(passages, rest[0], statements)
                if trial and self.faults(trial) <= faults and (found := descend(trial, rest[1:])):
                    return found
            return descend(passages, rest[1:])

        self.route.passages = descend(start, indices) or start

    def trial(self, passages: list[Passage], index: int, statements: list[Statement] | None) -> list[Passage] | None:
        """The passages with one read anew, or None if that is the same reading, or an unfaithful one."""
        old = passages[index]
        if statements is None or statements == old.statements:
            return None
        changed = self.route.with_reading(passages, index, statements)
        # A name that only this sentence has may be dropped, but not as a way to be rid of an objection.
        known = names_in(changed if self.faults(changed) == self.faults(passages) else passages)
        return changed if is_faithful(changed[index], old, known) else None

    def suspects(self, questions: Sequence[Question]) -> list[int]:
        """The sentences that speak most of what the questions are about, or else those that gave no statement."""
        if not questions:
            return []
        names = {name for question in questions for name in question.names}
        passages = {index: self.route.passages[index] for index in self.route.read_by_model}
        scores = {
            index: len({*mentioned(each.sentence, names), *names.intersection(names_in([each]))})
            + 2 * len(names.intersection(left_out(each, names)))
            for index, each in passages.items()
        }
        doubtful = self.route.doubtful()
        ranked = sorted((index for index in scores if scores[index]), key=lambda i: (-scores[i], i not in doubtful))
        return ranked or doubtful or [index for index, each in passages.items() if not each.statements]

    def _take_corrections(self) -> None:
        """A small model reads the new value after "scratch that", but rarely marks it as replacing the old one."""
        for index in self.route.read_by_model:
            before = self.route.passages
            if not is_retraction(sentence := before[index].sentence):
                continue
            newer = around_retraction(sentence)[-1]
            marked = [
                replace(each, is_correction=True) if mentioned(newer, [w for _, w in each.filled()][-1:]) else each
                for each in before[index].statements
            ]
            trial = self.route.with_reading(before, index, marked)
            if self.faults(trial) < self.faults(before):
                self.route.passages = trial

    def _drop_hunches(self) -> None:
        """What the model added by itself gives way to the rules, which costs no call."""
        hunches = {index: self.route.hunches(index) for index in self.route.read_by_model}
        singles = [(index, [each]) for index, its in hunches.items() for each in its]
        singles.sort(key=lambda single: hunches[single[0]][single[1][0]])
        together = [(index, list(its)) for index, its in hunches.items() if len(its) > 1]
        for index, dropped in [*singles, *together]:
            before = self.route.passages
            if not (faults := self.faults(before)):
                return
            trial = self.route.with_reading(before, index, [x for x in before[index].statements if x not in dropped])
            # A goal may not go merely because its thing has no start.
            wanted = {name for each in dropped if each.form.is_goal for name in each.names()[:1]}
            if wanted <= set(names_in(trial)) and self.faults(trial) < faults:
                self.route.passages = trial

    def _without_extras(self, before: list[Passage], index: int, statements: list[Statement]) -> list[Passage]:
        """A question invites invention, so a new claim stays only if it answers one, or takes another's place."""
        best = self.route.with_reading(before, index, statements)
        first = claims_of([*before[index].statements, *self.route.hunches(index)])
        replaced = {claim[1:2] for claim in claims_of(before[index].statements) - claims_of(statements)}
        for added in statements:
            if all(claim in first or claim[1:2] in replaced for claim in claims_of([added])):
                continue
            trial = self.trial(before, index, [each for each in best[index].statements if each != added])
            if trial and self.faults(trial) <= self.faults(best):
                best = trial
        return best


def _has_overgrown_list(passage: Passage, questions: Sequence[Question]) -> bool:
    """Once a model has opened a list, it tends to sweep in names of which the sentence says something else."""
    disputed = {name for question in questions for name in question.names}
    lists = [each for each in passage.statements if len(list(each.split())) > 1]
    return any(
        disputed & set(listed.names()) & set(other.names())
        for listed in lists
        for other in passage.statements
        if other is not listed
    )


def note_for(passage: Passage, questions: Sequence[Question]) -> str:
    about = [each.text for each in questions if not each.names or mentioned(passage.sentence, each.names)]
    return f"({' '.join(about[:2])})" if about else ""
