"""Read a task one sentence at a time, under a grammar. This is the route for small models."""

import re
from collections.abc import Callable, Sequence

from llmp.domain.building import Question
from llmp.domain.folder import DomainFolder
from llmp.domain.forms import Form, Statement, list_forms
from llmp.domain.statements import Passage, parse_statement
from llmp.domain.words import mentioned, name_key, words_of
from llmp.llm.protocol import Message, Model, Request
from llmp.prompts import prompt
from llmp.reading.grammar import NOTHING, reply_grammar, without_counts
from llmp.reading.guards import grounded, left_out, names_in
from llmp.reading.runs import shorten
from llmp.reading.sentences import split_clauses
from llmp.reading.shapes import Shape, learn_shape

_NEW_TASK = "New task. "
# The conversation is cut back to half of this, so that the engine can reuse its work between cuts.
_MAX_HISTORY_CHARACTERS = 7000
_MAX_SENTENCE_CHARACTERS = 2000
_FORCED = 0.01
_TAKES_BACK = re.compile(
    r"\b(?:actually|sorry|instead|rather|correction|no wait|wait,|scratch that|make (?:that|it)|i mean[t]?|oops"
    r"|changed?|has since|on second thoughts?)\b|其实|不对|改成|改为|更正|说错",
    re.IGNORECASE,
)


class StepwiseReader:
    """One conversation for each task, so that a sentence is read in the light of those before it."""

    def __init__(self, folder: DomainFolder, model: Model, progress: Callable[[str], None]) -> None:
        self.passages: list[Passage] = []
        self.doubts: list[str] = []
        self._folder, self._model, self._progress = folder, model, progress
        self._prefix = _prefix(folder)
        self._history: list[Message] = []
        self._shapes: list[Shape] = []
        self._given = 0
        self._known: dict[str, str] = {}

    def read(self, sentences: Sequence[str], given: Sequence[Passage] = ()) -> None:
        self._given += len(given)
        self.passages += given
        self._known |= {name_key(name): name for name in names_in(given)}
        for passage in given:
            self._history += [self._question(passage.sentence), Message("assistant", _as_reply(passage.statements))]
        for number, sentence in enumerate(sentences, 1):
            shortened = shorten(sentence, self._folder.forms)
            statements = self._by_shape(shortened.sentence)
            if statements is None:
                self._progress(f"Reading sentence {number} of {len(sentences)}")
                statements = self._by_model(shortened.sentence)
            self.passages.append(Passage(sentence, shortened.restore(statements)))
            self._known |= {name_key(name): name for statement in statements for name in statement.names()}

    def repair(self, questions: Sequence[Question], faults: Callable[[list[Passage]], int]) -> None:
        """Read again the sentences that the questions point to, and keep a new reading only if it has fewer faults."""
        known = list(self._known.values())
        for index, passage in self._suspects(questions):
            self._progress("Reading a doubtful sentence again")
            about = [each.text for each in questions if not each.names or mentioned(passage.sentence, each.names)]
            note = f"{' '.join(about[:2])} Read again: " if about else "Read again: "
            shortened = shorten(passage.sentence, self._folder.forms)
            statements = shortened.restore(self._ask(note + shortened.sentence, shortened.sentence) or [])
            again = Passage(passage.sentence, statements)
            trial = [*self.passages[:index], again, *self.passages[index + 1 :]]
            if _is_faithful(again, passage, known) and (remaining := faults(trial)) < faults(self.passages):
                # A question invites invention, so a new statement stays only if it answers one.
                for added in [each for each in statements if each not in passage.statements]:
                    kept, again.statements = again.statements, [each for each in again.statements if each != added]
                    if faults(trial) > remaining or not _is_faithful(again, passage, known):
                        again.statements = kept
                self.passages = trial
                return

    def _suspects(self, questions: Sequence[Question]) -> list[tuple[int, Passage]]:
        names = {name for question in questions for name in question.names}
        scores = [
            (len({*mentioned(passage.sentence, names), *names.intersection(names_in([passage]))}), index)
            for index, passage in enumerate(self.passages)
        ]
        ranked = sorted((-score, index) for score, index in scores if score)
        indices = [index for _, index in ranked] or [i for i, each in enumerate(self.passages) if not each.statements]
        return [(index, self.passages[index]) for index in indices if index >= self._given][:2]

    def _by_shape(self, sentence: str) -> list[Statement] | None:
        readings = (shape.read(sentence, self._known) for shape in reversed(self._shapes))
        return next((statements for statements in readings if statements is not None), None)

    def _by_model(self, sentence: str) -> list[Statement]:
        statements = self._ask(sentence, sentence)
        if statements is None:
            statements = self._by_clauses(sentence)
        known = [*self._known.values(), *names_in([Passage(sentence, statements)])]
        if missing := left_out(Passage(without_counts(sentence, self._folder.forms), statements), known):
            added = self._ask(f"What does that sentence say about {', '.join(missing[:12])}?", sentence) or []
            statements += [each for each in added if each not in statements and mentioned(str(each), missing)]
        # The same words can mean something else under a new heading, or once the goal has begun.
        had_goal = any(each.form.is_goal for passage in self.passages for each in passage.statements)
        if not statements or (not had_goal and any(each.form.is_goal for each in statements)):
            self._shapes.clear()
        if not missing and (shape := learn_shape(sentence, statements)):
            self._shapes.append(shape)
        return statements

    def _by_clauses(self, sentence: str) -> list[Statement]:
        clauses = split_clauses(sentence)
        readings = [self._ask(clause, clause) for clause in clauses] if len(clauses) > 1 else [None]
        if None in readings:
            self.doubts.append(f'Could you say this in shorter sentences? "{sentence[:200]}"')
        return [statement for reading in readings for statement in reading or []]

    def _ask(self, message: str, sentence: str) -> list[Statement] | None:
        """None if the reply ran past its limit, since a cut reply is never a whole reading."""
        if len(sentence) > _MAX_SENTENCE_CHARACTERS:
            return None
        self._trim_history()
        question = self._question(message)
        answer = self._answer(question, sentence, self._folder.forms)
        if answer and not all(self._is_cued(each.form, sentence) for each in answer[1]):
            answer = self._answer(question, sentence, [f for f in self._folder.forms if self._is_cued(f, sentence)])
        if answer is None:
            # A model runs on when it has nothing to say, too. Held to one statement, it shows which case this is.
            answer = self._answer(question, sentence, self._folder.forms, only_one=True)
            if answer is None or answer[1]:
                return None
        self._history += [question, Message("assistant", answer[0])]
        return answer[1]

    def _is_cued(self, form: Form, sentence: str) -> bool:
        """A heading's cue holds for the lines under it."""
        headings = [each.sentence for each in self.passages if each.sentence.endswith((":", "："))]
        return not form.cues or bool(mentioned(" ".join([*headings[-1:], sentence]), form.cues))

    def _question(self, text: str) -> Message:
        return Message("user", text if self._history else _NEW_TASK + text)

    def _answer(
        self, question: Message, sentence: str, forms: Sequence[Form], only_one: bool = False
    ) -> tuple[str, list[Statement]] | None:
        """The reply as the conversation should remember it, and the statements in it that the sentence supports."""
        context = " ".join([*list(self._known.values())[-200:], *(each.sentence for each in self.passages[-12:])])
        if self._folder.speaker:
            # "I'm busy" and "my diary" speak of the user, with no bare "I" to copy.
            context += " I"
        may_correct = bool(_TAKES_BACK.search(sentence))
        reply = self._model.complete(
            Request(
                messages=(*self._prefix, *self._history, question),
                max_tokens=60 + 5 * len(words_of(sentence)) + len(sentence) // 4,
                grammar=reply_grammar(forms, sentence, context, may_correct, only_one),
                fixed_messages=len(self._prefix),
            )
        )
        lines = [line for line in dict.fromkeys(reply.text.strip().split("\n")) if line != NOTHING]
        kept = [statement for line in lines if (statement := parse_statement(line, self._folder.forms))]
        if reply.cut_off or len(kept) < len(lines):
            return None
        if reply.confidence is not None and reply.confidence < _FORCED:
            # The grammar bent the reply, and can have strung stray words into a name.
            text = f"{context} {sentence}"
            kept = [each for each in kept if all(mentioned(text, [name]) for name in each.names())]
        kept = grounded(kept, sentence)
        # What was made up must not become the model's own example.
        return reply.text if len(kept) == len(lines) else _as_reply(kept), kept

    def _trim_history(self) -> None:
        if _size(self._history) > _MAX_HISTORY_CHARACTERS:
            while _size(self._history) > _MAX_HISTORY_CHARACTERS // 2:
                del self._history[:2]
            if self._history:
                self._history[0] = Message("user", _NEW_TASK + self._history[0].text)


def _as_reply(statements: Sequence[Statement]) -> str:
    return "\n".join(map(str, statements)) or NOTHING


def _size(messages: Sequence[Message]) -> int:
    return sum(len(message.text.encode()) + 20 for message in messages)


def _is_faithful(again: Passage, before: Passage, known: list[str]) -> bool:
    """A second reading may not clear an objection by dropping a name or a goal, or by inventing one."""

    def goal_names(passage: Passage) -> set[str]:
        return {name_key(name) for each in passage.statements if each.form.is_goal for name in each.names()}

    new_names = set(names_in([again])) - set(names_in([before]))
    return (
        set(left_out(again, known)) <= set(left_out(before, known))
        and len(goal_names(again)) >= len(goal_names(before))
        and len(mentioned(again.sentence, new_names)) == len(new_names)
    )


def _prefix(folder: DomainFolder) -> tuple[Message, ...]:
    messages = [
        Message("system", prompt("stepwise", summary=folder.summary, forms=list_forms(folder.forms), nothing=NOTHING))
    ]
    for example in folder.examples:
        for position, passage in enumerate(example):
            messages.append(Message("user", ("" if position else _NEW_TASK) + passage.sentence))
            messages.append(Message("assistant", "\n".join(map(str, passage.statements)) or NOTHING))
    return tuple(messages)
