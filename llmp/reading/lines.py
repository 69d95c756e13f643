"""Have a small model write a sentence's statements a line at a time, with code judging each line before the next.

The model goes on with a read-back: `# sentence`, its statements, the next `# sentence`. That spares each sentence the
dozen tokens of a chat turn.
"""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial

from llmp.domain.folder import DomainFolder
from llmp.domain.forms import list_forms
from llmp.domain.statements import Passage, parse_statement, write_readback
from llmp.domain.values import TIME_KINDS
from llmp.language.words import name_words
from llmp.llm.protocol import Message, Model, Reply, Request
from llmp.prompts import prompt
from llmp.reading.evidence import cued
from llmp.reading.grammar import NEXT_SENTENCE, Wording, choice_grammar, without_stop
from llmp.reading.guards import points_elsewhere
from llmp.reading.judging import BENT, PLAUSIBLE, Attempt
from llmp.reading.moods import around_retraction, fitting
from llmp.reading.route import Manner
from llmp.reading.slips import mended
from llmp.reading.spans import stated_times
from llmp.reading.steering import Steering

_NEXT_TASK = Message("user", "Next task.")
_MAX_LINES = 80
_THOUGHT_TOKENS = 60
_REFERENTS, _LIKELY = 20, 0.2
# In "one thing at a time", no thing is named.
_ANY_ONE = re.compile(r"\b(?:thing|item|piece|object|job|task)s?(?= (?:at a time|at once|per trip)\b)")


class LineWriter:
    """`lessons` are worked examples for this task alone."""

    def __init__(self, folder: DomainFolder, model: Model, lessons: Sequence[Passage] = ()) -> None:
        self._folder, self._model = folder, model
        system = Message("system", prompt("stepwise", summary=folder.summary, forms=list_forms(folder.forms)))
        self._prefix = (system, *(turn for example in folder.examples for turn in _turns(example)))
        self._lessons = _turns(lessons) if lessons else ()
        self.has_times = any(slot.value_kind in TIME_KINDS for form in folder.forms for slot in form.slots)

    def write(
        self, sentence: str, heading: str, before: Sequence[Passage], known: Collection[str], manner: Manner
    ) -> Attempt | None:
        """None if a line ran past its limit, since a cut reply is never a whole reading."""
        forms = cued(fitting(self._folder.forms, sentence, heading, before), f"{heading} {sentence}")
        forms = [form for form in forms if form not in manner.without]
        wording = replace(self._wording(sentence, before, known), has_lists=not manner.one_by_one)
        steering = Steering(sentence, forms, wording, before, known)
        opening = f"{write_readback(before)}\n# {sentence} {manner.note}".strip() + "\n"
        if manner.thinks:
            opening += "In plain words, this means:"
            opening += f"{self._complete(opening, _THOUGHT_TOKENS, 'root ::= [^#]+', manner).text.rstrip()}\n"
        for _ in range(_MAX_LINES):
            if not (grammar := steering.grammar()):
                break
            text, size = opening + "".join(f"{each}\n" for each in steering.attempt.statements), len(sentence.encode())
            reply = self._complete(text, 12 + size // 3 if steering.is_urged else 30 + 2 * size // 3, grammar, manner)
            line, chance = reply.text.strip(), 1.0 if reply.confidence is None else reply.confidence
            has_stopped = line in ("", NEXT_SENTENCE)
            statement = None if reply.cut_off or has_stopped else parse_statement(line, forms)
            # A model that was made to go on may have nothing to say, and then says it at length.
            if not statement and not has_stopped and chance >= BENT and not steering.is_urged:
                return None
            statement = statement and mended(statement, sentence, self._folder, before)
            would_write = partial(self._would_write, text, grammar, manner)
            if not (
                steering.goes_on_after(line, statement, chance)
                or steering.urges(has_stopped, would_write, is_objected_to=bool(manner.note))
            ):
                break
        else:
            return None
        return steering.attempt.without_echoes(sentence)

    def referent(self, sentence: str, before: Sequence[Passage], pronoun: str, names: Sequence[str]) -> str | None:
        """The name that a pronoun stands for, if the model is fairly sure."""
        opening = f'{write_readback(before)}\n# {sentence}\nHere "{pronoun}" is:'.strip()
        wordings = {f"{article}{name}": name for name in names[-_REFERENTS:] for article in ("", "the ")}
        # The reply has to end as the model would end it, or a forced last token would hide its confidence.
        grammar = choice_grammar(wordings).replace("root", 'root ::= " " name "\\n"\nname', 1)
        reply = self._complete(opening, 20, grammar, Manner())
        is_sure = reply.confidence is None or reply.confidence >= _LIKELY
        return wordings.get(reply.text.strip()) if is_sure else None

    def _would_write(self, text: str, grammar: str, manner: Manner) -> bool:
        """Stopping is one token, while the chance of a fact is split among its openings. So a stop can win unfairly."""
        chance = self._complete(text, 1, without_stop(grammar), manner).confidence
        return chance is not None and chance >= PLAUSIBLE

    def _complete(self, text: str, max_tokens: int, grammar: str, manner: Manner) -> Reply:
        return self._model.complete(
            Request(
                messages=(*self._prefix, *self._lessons, _NEXT_TASK, Message("assistant", text)),
                max_tokens=max_tokens,
                grammar=grammar,
                fixed_messages=len(self._prefix),
            ).sampled(manner.seed)
        )

    def _wording(self, sentence: str, before: Sequence[Passage], known: Collection[str]) -> Wording:
        own = self._nameable(sentence)
        recent = list(known)[-200:]
        # "I'm busy" and "my diary" speak of the user, with no bare "I" to copy.
        speaker = ["I"] if self._folder.speaker else []
        shared = " ".join([own, *speaker, *recent, *(self._nameable(each.sentence) for each in before[-3:])])
        words = set(name_words(own))
        longer = [name for name in recent if words & set(name_words(name))]
        own = shared if points_elsewhere(sentence) else " ".join([own, *longer])
        return Wording(own, shared, may_correct=len(around_retraction(sentence)) > 1)

    def _nameable(self, sentence: str) -> str:
        sentence = _ANY_ONE.sub(",", sentence)
        for start, end in stated_times(sentence) if self.has_times else ():
            sentence = sentence[:start] + "," * (end - start) + sentence[end:]
        return sentence


def _turns(example: Sequence[Passage]) -> tuple[Message, Message]:
    return _NEXT_TASK, Message("assistant", write_readback(example) + "\n")
