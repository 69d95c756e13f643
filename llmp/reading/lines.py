"""Have a small model write a sentence's statements a line at a time, with code judging each line before the next.

The model goes on with a read-back: `# sentence`, its statements, the next `# sentence`. That spares each sentence the
dozen tokens of a chat turn.
"""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

from llmp.domain.folder import DomainFolder
from llmp.domain.forms import Statement, list_forms
from llmp.domain.statements import Passage, parse_statement, write_readback
from llmp.domain.values import TIME_KINDS
from llmp.domain.words import mentioned, name_key, name_words
from llmp.llm.protocol import Message, Model, Reply, Request
from llmp.prompts import prompt
from llmp.reading.evidence import Evidence, cued
from llmp.reading.grammar import NEXT_SENTENCE, Wording, line_grammar
from llmp.reading.guards import borrowed, left_out, points_elsewhere, unused_values
from llmp.reading.moods import fitting
from llmp.reading.route import Manner
from llmp.reading.spans import stated_times

_NEXT_TASK = Message("user", "Next task.")
# A line with a token less likely than this was bent by the grammar: the model wanted to write something else.
_BENT = 0.01
# A line that uses nothing new of the sentence needs a model that is this sure of it.
_SURE = 0.35
# What a line needs that takes some of its names from earlier sentences, and one that takes all.
_PLAUSIBLE, _CERTAIN = 0.05, 0.5
_MAX_LINES = 80
_THOUGHT_TOKENS = 60
_TAKES_BACK = re.compile(
    r"\b(?:actually|sorry|instead|correction|no wait|wait,|scratch that|make (?:that|it)|i mean[t]?|oops"
    r"|changed?|has since|on second thoughts?)\b|其实|不对|改成|改为|更正|说错",
    re.IGNORECASE,
)


@dataclass
class Attempt:
    """`chances` holds, for each statement, the probability of its least likely token."""

    statements: list[Statement] = field(default_factory=list)
    chances: list[float] = field(default_factory=list)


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
        forms = [form for form in forms if form != manner.without]
        wording, evidence, attempt = self._wording(sentence, before, known), Evidence(sentence), Attempt()
        text = f"{write_readback(before)}\n# {sentence} {manner.note}".strip() + "\n"
        if manner.thinks:
            text += "In plain words, this means:"
            text += f"{self._complete(text, _THOUGHT_TOKENS, 'root ::= [^#]+', manner).text.rstrip()}\n"
        judge = _Judge(sentence, wording.shared, evidence, {_claim(s) for each in before for s in each.statements})
        is_last_try = False
        for _ in range(_MAX_LINES):
            so_far = Passage(sentence, attempt.statements)
            missing = left_out(so_far, known)
            may_stop = not missing and (bool(attempt.statements) or not any(map(evidence.spells_out, forms)))
            offered = [form for form in forms if any(slot.value_kind for slot in form.slots)] if is_last_try else forms
            if not (grammar := line_grammar(offered, wording, evidence, may_stop)):
                return attempt
            reply = self._complete(text, 30 + 2 * len(sentence.encode()) // 3, grammar, manner)
            line, chance = reply.text.strip(), 1.0 if reply.confidence is None else reply.confidence
            if line in ("", NEXT_SENTENCE):
                return attempt
            statement = None if reply.cut_off else parse_statement(line, forms)
            # A model that was made to go on may have nothing to say, and then says it at length.
            if statement is None and chance >= _BENT:
                return None
            statement = statement and self._right_way_round(_without_repeats(statement))
            if statement and judge.accepts(statement, chance, attempt.statements, missing):
                evidence.use(statement)
                attempt.statements.append(statement)
                attempt.chances.append(chance)
                text, is_last_try = f"{text}{statement}\n", False
            elif is_last_try or not unused_values(so_far, known):
                return attempt
            else:
                is_last_try = True
        return None

    def _complete(self, text: str, max_tokens: int, grammar: str, manner: Manner) -> Reply:
        return self._model.complete(
            Request(
                messages=(*self._prefix, *self._lessons, _NEXT_TASK, Message("assistant", text)),
                max_tokens=max_tokens,
                grammar=grammar,
                fixed_messages=len(self._prefix),
            ).sampled(manner.seed)
        )

    def _right_way_round(self, statement: Statement) -> Statement:
        """A name such as "job B" says what it is. In a slot of another type, it has changed places."""
        slots = [slot for slot in statement.template.slots if not slot.value_kind]
        if len(slots) != 2 or any(len(statement.fillers[slot.name]) > 1 for slot in slots):
            return statement
        for slot, other in (slots, slots[::-1]):
            labelled = re.fullmatch(r"([^\W\d]{3,})(?: ?\d+| [A-Z])", statement.fillers[slot.name][0])
            noun = labelled[1].casefold() if labelled else ""
            if noun in other.types and not self._folder.ancestors(noun) & set(slot.types):
                swapped = {slot.name: statement.fillers[other.name], other.name: statement.fillers[slot.name]}
                return replace(statement, fillers={**statement.fillers, **swapped})
        return statement

    def _wording(self, sentence: str, before: Sequence[Passage], known: Collection[str]) -> Wording:
        own = self._without_times(sentence)
        recent = list(known)[-200:]
        # "I'm busy" and "my diary" speak of the user, with no bare "I" to copy.
        speaker = ["I"] if self._folder.speaker else []
        shared = " ".join([own, *speaker, *recent, *(self._without_times(each.sentence) for each in before[-3:])])
        words = set(name_words(own))
        longer = [name for name in recent if words & set(name_words(name))]
        own = shared if points_elsewhere(sentence) else " ".join([own, *longer])
        return Wording(own, shared, may_correct=bool(_TAKES_BACK.search(sentence)))

    def _without_times(self, sentence: str) -> str:
        for start, end in stated_times(sentence) if self.has_times else ():
            sentence = sentence[:start] + "," * (end - start) + sentence[end:]
        return sentence


@dataclass(frozen=True)
class _Judge:
    """`context` has the words that names may be made of, and `earlier` the claims of the sentences before."""

    sentence: str
    context: str
    evidence: Evidence
    earlier: Collection[tuple[str, ...]]

    def accepts(self, statement: Statement, chance: float, kept: Sequence[Statement], missing: Sequence[str]) -> bool:
        is_fresh = self.evidence.is_fresh(statement)
        if _claim(statement) in {*map(_claim, kept), *(() if is_fresh else self.earlier)}:
            return False
        if chance < _BENT and not _is_called_for(statement, missing, f"{self.context} {self.sentence}"):
            return False
        return _is_grounded(statement, self.sentence, chance) and (is_fresh or not kept or chance >= _SURE)


def _turns(example: Sequence[Passage]) -> tuple[Message, Message]:
    return _NEXT_TASK, Message("assistant", write_readback(example) + "\n")


def _claim(statement: Statement) -> tuple[str, ...]:
    return (statement.form.name, *(name_key(words) for _, words in statement.filled()))


def _without_repeats(statement: Statement) -> Statement:
    """Equal durations in a row mean something. A name twice in one list does not."""
    lists = [slot.name for slot in statement.template.slots if slot.shape == "each"]
    once = {name: tuple(dict.fromkeys(statement.fillers[name])) for name in lists}
    return replace(statement, fillers={**statement.fillers, **once})


def _is_grounded(statement: Statement, sentence: str, chance: float) -> bool:
    """The less of a statement is in the sentence, the surer the model has to be. It makes things up after a heading."""
    outside = borrowed(statement, sentence)
    if not any(outside):
        return True
    if all(outside):
        return points_elsewhere(sentence, plainly=len(outside) > 1) and chance >= _CERTAIN
    return points_elsewhere(sentence) or chance >= _PLAUSIBLE


def _is_called_for(statement: Statement, missing: Sequence[str], text: str) -> bool:
    """A bent line stays only if it takes up a value that was left over, and strings no stray words into a name."""
    values = {word for slot, words in statement.filled() if slot.value_kind for word in name_words(words)}
    takes_up = any(values & set(name_words(each)) for each in missing)
    text = re.sub(r"\b(?:the|a|an|my|our) ", "", text)
    return takes_up and all(mentioned(text, [name]) for name in statement.names())
